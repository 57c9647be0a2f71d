"""Numbers and names as people read and type them."""

import math
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from cutline.text.problems import Problem

DASH = "–"
_NOISE = 1e-12  # of floating point: a mean of ones may fall this short of 1
_HALF_UP = 1 + 5e-16  # makes a half round up, as people and spreadsheets do, whatever its binary fraction
_SMALLEST_P = 0.0001
_marks = {ord("."): ".", ord(","): ","}


def use_marks(decimal: str, thousands: str) -> None:
    """Follow the system's number format from here on. Files are never read by it."""
    _marks.update({ord("."): decimal, ord(","): thousands})


def count(number: float) -> str:
    return f"{round(number):,}".translate(_marks)


def counted(number: float, noun: str, plural: str = "") -> str:
    """'1 case', '1,200 cases'."""
    return f"{count(number)} {noun if number == 1 else plural or noun + 's'}"


def fixed(number: float, places: int = 3) -> str:
    return f"{number * _HALF_UP:z,.{places}f}".translate(_marks)


def brief(number: float, digits: int = 3) -> str:
    """A few significant digits, for numbers of any size."""
    return count(number) if 10**digits <= abs(number) < 1e12 else f"{number * _HALF_UP:z.{digits}g}".translate(_marks)


def money(amount: float) -> str:
    """A small amount keeps its cents."""
    return fixed(amount, 2) if abs(amount) < 1_000 and round(amount, 2) != round(amount) else count(amount)


def percent(share: float, places: int = 1) -> str:
    """More places are added where rounding would turn 'nearly none' into 0% or 'nearly all' into 100%."""
    while _NOISE < share < 1 - _NOISE and round(100 * share * _HALF_UP, places) in (0, 100) and places < 8:
        places += 1
    return fixed(100 * share, places) + "%"


def share_text(share: float) -> str:
    """As it was typed: 1%, 0.25%."""
    return f"{brief(100 * share, 6)}%"


def p_value(p: float) -> str:
    if p < _SMALLEST_P:
        return f"< {fixed(_SMALLEST_P, 4)}"
    return fixed(p, 4 if p < 0.01 else 3)


def exact(number: float) -> str:
    """The shortest text that `parse_number` turns back into this very number."""
    text = repr(float(number) + 0.0)
    if 1e-7 <= abs(number) < 1e-4:
        text = format(Decimal(text), "f")
    return text.removesuffix(".0").translate(_marks)


def parse_number(text: str) -> float:
    """A typed number with either decimal mark and no thousands mark; '35%' is 0.35."""
    bare = re.sub(r"\s", "", text).replace("−", "-").replace(",", ".")
    try:
        number = float(Decimal(bare[:-1]) / 100 if bare.endswith("%") else Decimal(bare))
    except (ArithmeticError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise Problem(f"{quoted(text.strip())} is not a number.", f"Type one such as {fixed(0.35, 2)}.")
    return number


def list_separator() -> str:
    """Between numbers, which may have a decimal comma."""
    return ";" if _marks[ord(".")] == "," else ","


def number_list(numbers: Iterable[float]) -> str:
    return f"{list_separator()} ".join(map(exact, numbers))


def split_numbers(text: str) -> tuple[str, ...]:
    """At blanks, semicolons and commas. A comma is a decimal mark where the system or '0,05' says so."""
    decimal = r"[-−+]?\d+,\d+%?" if list_separator() == ";" else r"[-−+]?\d+,0\d+%?"
    parts: list[str] = []
    for word in re.split(r"[;\s]+", text):
        bare = word.strip(",")
        parts += [bare] if re.fullmatch(decimal, bare) else bare.split(",")
    return tuple(filter(None, parts))


def parse_count(text: str) -> int:
    """A typed number of cases. The system's thousands mark is allowed where it really groups thousands."""
    bare = text.strip()
    thousands = re.escape(_marks[ord(",")] or " ")
    if re.fullmatch(rf"[1-9]\d{{0,2}}((\s|'|{thousands})\d{{3}})+", bare):
        return int(re.sub(r"\D", "", bare))
    if re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", bare):
        raise Problem(f"{quoted(bare)} could be a fraction or thousands.", "Type the digits alone.")
    try:
        number = parse_number(bare)
    except Problem as problem:
        raise Problem(problem.what, "Type a count of cases, such as 120.") from None
    if number < 0:
        raise Problem("A count cannot be negative.", "Type 0 or more.")
    if bare.endswith("%") or not number.is_integer():
        raise Problem("A count must be a whole number.", "For percentages, use “Fill from rates”.")
    return int(number)


def shortened(name: str, longest: int) -> str:
    """The middle goes: long names often differ only in how they end."""
    tail = longest // 3
    return name if len(name) <= longest else f"{name[: longest - tail - 1]}…{name[len(name) - tail :]}"


def quoted(name: str, longest: int = 60) -> str:
    name = shortened(name, longest)
    # Without a left-to-right mark, an Arabic or Hebrew name turns the numbers that follow it round.
    leftwards = not name.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name)
    return f"“{name}”\u200e" if leftwards else f"“{name}”"


def listed(names: Iterable[str], most: int = 6) -> str:
    """“a”, “b” and “c”, cut short after `most`."""
    every = list(names)
    words = [quoted(name) for name in every[:most]]
    if len(every) > most:
        words.append(f"{count(len(every) - most)} more")
    return joined(words)


def joined(words: list[str]) -> str:
    """a, b and c."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
