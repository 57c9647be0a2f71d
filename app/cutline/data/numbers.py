"""Text as numbers. The decimal mark is decided for a whole column, never for a cell."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

# Never a value.
MISSING_MARKS = frozenset(
    {"", "?", ".", "<na>", "\\n", "#n/a", "#na", "#nv", "#n/d", "#n/b", "#null!", "#div/0!", "#value!", "#wert!"}
    | {"#ref!", "#name?", "#num!", "#valeur!", "#¡valor!", "#zahl!", "#bezug!", "(blank)", "(missing)"}
)
# Missing among numbers; among labels, each could be a class.
MISSING_WORDS = frozenset(
    {"na", "n/a", "n.a.", "nan", "null", "none", "nil", "missing", "-", "--", "–", "—", "..", "k.a.", "n.d.", "nd"}
)

_GROUPING = "[ '’\xa0\u202f\u2009{}]"
_FORM = (
    r"[*']?(?P<bound>[<>]=?|[≤≥])?\s*(?P<sign>[-+−–]?)[$€£]?\s*(?=[{mark}]?\d)"
    r"(?P<whole>[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+|\d*)(?:[{mark}](?P<fraction>\d*))?"
    r"(?:[eE](?P<power>[-+]?\d{{1,4}}))?\s*(?P<unit>[%$€£]?)"
)
EITHER_MARK = ".,"
SWAPPED_MARKS = str.maketrans(".,", ",.")
_FORMS = {
    mark: re.compile(_FORM.format(mark=mark, grouping=_GROUPING.format(other)), re.ASCII)
    for mark, other in ((".", ","), (",", "."), (EITHER_MARK, ""))
}
_INFINITE = re.compile(r"([-+]?)(inf|infinity|∞)", re.IGNORECASE)
_PLAIN_LINES = re.compile(r"(?:-?\d++(?:\.\d++)?+(?:e[-+]\d\d)?+\0)*+", re.ASCII)
# A laboratory's limit of detection or of quantification, named but not given.
_LIMIT = r"(?:[a-z]{0,2}lo[dq]|[a-z]?[dqr]l|n?[wb]g|ld|lq|lc|(?:\w+ ){0,3}(?:limit|detection|range)(?: \w+){0,3})"
_BELOW_LIMIT = re.compile(rf"(?:<=?|≤|below|under)\s*{_LIMIT}|b[dq]l|bl{{1,2}}o?[dq]", re.IGNORECASE)
_ABOVE_LIMIT = re.compile(rf"(?:>=?|≥|above|over)\s*{_LIMIT}|alo?q", re.IGNORECASE)
_LONGEST_NUMBER = 400
# For each binary exponent of single precision, the most decimals whose step is wider than its spacing.
_DECIMALS = np.ceil((150 - np.arange(256).clip(1)) * math.log10(2) - 1).clip(0).astype(np.intp)
_POWERS_OF_TEN = np.array([float(10**power) for power in range(_DECIMALS.max() + 2)])
_CODE = re.compile(r"0\d+|\d{16,}")  # a number would lose its zeros or its last digits
_COULD_BE_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
WITH_POINT = "-"  # the style of the shortest text that has a decimal point, as in 3.0
_FEWEST_FOR_ARROW = 200
_MOST_EXAMINED = 5_000
# No-break spaces, and the full-width digits and signs of East Asian keyboards.
_NARROWED = {0xA0: 0x20, 0x202F: 0x20} | {0xFEE0 + code: code for code in range(0x21, 0x7F)}


@dataclass(frozen=True, eq=False)
class Parsed:
    """Texts as numbers, with the places of those that were more than plain digits."""

    numbers: NDArray[np.float64]  # NaN where missing or a word
    words: list[int]  # neither a number nor a mark for 'missing'
    below: list[int]  # '<0.01', whose number is the limit, and '<LOD', which has none
    above: list[int]
    percentages: int


def number_text(number: float) -> str:
    """The shortest text that gives the number back."""
    return repr(number + 0.0).removesuffix(".0")


def number_texts(numbers: NDArray[np.float64], style: str = "") -> list[str]:
    """In a style such as '.4f' where that loses nothing, else at their shortest. NaN is empty."""
    if style in ("", WITH_POINT):
        texts = _shortest_texts(numbers + 0.0)
        for place in [] if style else np.flatnonzero(numbers == np.floor(numbers)).tolist():
            texts[place] = texts[place].removesuffix(".0")
    else:
        values = (numbers + 0.0).tolist()
        styled = zip(map(format, values, repeat(style)), values, strict=True)
        texts = [text if float(text) == value else number_text(value) for text, value in styled]
    for place in np.flatnonzero(np.isnan(numbers)).tolist():
        texts[place] = ""
    return texts


def _shortest_texts(numbers: NDArray[np.float64]) -> list[str]:
    """As `repr` gives them. Arrow is several times as quick, and differs only where either would use an exponent."""
    if len(numbers) < _FEWEST_FOR_ARROW:
        return list(map(repr, numbers.tolist()))
    from arro3.core import Array, DataType

    texts = list(Array(numbers).cast(DataType.string()).to_pylist())
    sizes = np.abs(numbers)
    for place in np.flatnonzero(~((sizes >= 1e-4) & (sizes < 1e15))).tolist():
        texts[place] = repr(float(numbers[place]))
    return texts


def is_missing(text: str) -> bool:
    key = text.casefold()
    return key in MISSING_MARKS or key in MISSING_WORDS


def are_mostly_numbers(texts: Sequence[str]) -> bool:
    return 2 * sum(map(is_number, texts)) > len(texts)


def is_number(text: str) -> bool:
    if text.isascii() and text.removeprefix("-").replace(".", "", 1).isdecimal():  # most are, and this is quick
        return len(text) < _LONGEST_NUMBER
    return _match(text, ".") is not None or _match(text, ",") is not None


def is_reading(text: str) -> bool:
    """A number, or what an instrument gives in place of one: <LOD."""
    return is_number(text) or bool(_BELOW_LIMIT.fullmatch(text) or _ABOVE_LIMIT.fullmatch(text))


def is_code(text: str) -> bool:
    return _CODE.fullmatch(text) is not None


def evident_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that these texts prove, if they do: '0,435' does and '1,435' does not."""
    marked = [text for text in texts if "." in text or "," in text]
    marked = marked[:: len(marked) // _MOST_EXAMINED + 1]
    if "," not in "".join(marked):
        return "." if any(_proves(text, ".") for text in marked) else None
    points = sum(_proves(text, ".") for text in marked)
    commas = sum(_proves(text, ",") for text in marked)
    if points and commas and not any(map(could_be_thousands, marked)):
        return EITHER_MARK
    if commas > points:
        return ","
    return "." if points else None


def _proves(text: str, mark: str) -> bool:
    return _match(text, mark) is not None and _match(text, mark.translate(SWAPPED_MARKS)) is None


def with_mark(text: str, own: str, wanted: str) -> str:
    """A number that was written with one decimal mark, with the other."""
    if own == wanted or not is_number(text):
        return text
    return re.sub("[.,]", wanted, text) if own == EITHER_MARK else text.translate(SWAPPED_MARKS)


def shortest_decimals(singles: NDArray[np.number]) -> NDArray[np.float64]:
    """Single precision as it was meant: 0.7, not 0.699999988.

    Rounded to the power of ten just above its spacing, a number is its shortest decimal if it survives. If not, it
    needs one decimal more.
    """
    with np.errstate(all="ignore"):
        exponents = (singles.view(np.uint32) - 1) >> 23 & 0xFF  # less 1, as the spacing halves below a power of two
        places = _DECIMALS.take(exponents)
        places += _rounded(singles, places).astype(np.float32) != singles
        return _rounded(singles, places)


def _rounded(singles: NDArray[np.number], places: NDArray[np.intp]) -> NDArray[np.float64]:
    scale, rounded = _POWERS_OF_TEN.take(places), singles.astype(np.float64)
    rounded *= scale
    np.rint(rounded, out=rounded)
    rounded /= scale
    return rounded


def could_be_thousands(text: str) -> bool:
    return _COULD_BE_THOUSANDS.fullmatch(text) is not None


def parse(texts: Sequence[str], mark: str) -> Parsed:
    if mark == "." and _PLAIN_LINES.fullmatch("\0".join(texts) + "\0"):
        with suppress(ValueError):  # a NUL inside a text
            return Parsed(np.array(texts, dtype=np.float64), [], [], [], 0)
    numbers, words, percentages = [], [], 0
    bounded: dict[str, list[int]] = {"<": [], ">": []}
    for place, text in enumerate(texts):
        number = math.nan
        if match := _match(text, mark):
            bound, sign, whole, fraction, power, unit = match.groups("")
            digits = whole if whole.isdecimal() else re.sub(r"\D", "", whole)
            # Shifting the exponent gives the nearest float to 7.3%; dividing by 100 does not.
            shift = int(power or 0) - 2 * (unit == "%")
            number = float(f"{'' if sign in '+' else '-'}{digits}.{fraction}e{shift}")
            percentages += unit == "%"
            bounded.get(bound, []).append(place)
        elif infinite := _INFINITE.fullmatch(text):
            number = float(infinite[1] + "inf")
        elif _BELOW_LIMIT.fullmatch(text):
            bounded["<"].append(place)
        elif _ABOVE_LIMIT.fullmatch(text):
            bounded[">"].append(place)
        elif not is_missing(text):
            words.append(place)
        numbers.append(number)
    return Parsed(np.array(numbers, dtype=np.float64), words, bounded["<"], bounded[">"], percentages)


def just_beyond(limit: float, side: int, others: NDArray[np.float64]) -> float:
    """A number for '<limit' (side -1) or '>limit' (side 1) that ranks next to the limit, among the other values."""
    farther = others[others * side > limit * side]
    if len(farther):
        return (limit + side * float((farther * side).min())) / 2
    if side < 0:
        return limit / 2 if limit > 0 else limit - max(1.0, abs(limit) / 100)
    return (limit + 1) / 2 if 0 <= limit < 1 else limit + max(1.0, abs(limit) / 100)


def _match(text: str, mark: str) -> re.Match[str] | None:
    if len(text) >= _LONGEST_NUMBER:
        return None
    return _FORMS[mark].fullmatch(text if text.isascii() else text.translate(_NARROWED))
