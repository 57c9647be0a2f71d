"""One column of a table as a predictor: numbers, categories or dates."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from cutline.crossval import findings
from cutline.crossval.cases import Feature
from cutline.data import numbers
from cutline.data.cases.classes import class_key, classes_of
from cutline.data.codes import Codes, code_type, encode_numbers, first_seen, recode, tally
from cutline.data.dates import Dates, day_text, looks_like_date, read_dates
from cutline.data.packed_texts import MOST_UNPACKED, PackedTexts
from cutline.data.read.columns import as_text, numbers_of
from cutline.data.table import Column
from cutline.stats.matrix import MOST_CLASSES
from cutline.text import formats
from cutline.text.findings import Finding
from cutline.text.problems import Problem

NUMBER, CATEGORY, DATE = "Number", "Category", "Date"
_MOSTLY = 0.9  # of the filled cells must be numbers or dates, for the column to count as such
_MOST_GRADES = 12  # up to this many values such as 1, 2, 3 and "4+" are categories
_SAMPLE = 200
_BARS = 16
_MOST_EXAMPLES = 4


@dataclass(frozen=True, eq=False)
class Predictor:
    feature: Feature
    notes: tuple[Finding, ...] = ()
    dates: Dates | None = None
    clock: NDArray[np.float64] | None = None  # each row's date and time of day, in days

    @property
    def name(self) -> str:
        return self.feature.name

    @property
    def kind(self) -> str:
        if self.feature.is_date:
            return DATE
        return NUMBER if self.feature.levels is None else CATEGORY

    @property
    def _known(self) -> NDArray[np.float64]:
        values = self.feature.values
        return values[~np.isnan(values)] if self.feature.levels is None else np.empty(0)

    @cached_property
    def counts(self) -> NDArray[np.integer]:
        """How often each distinct value occurs."""
        if self.feature.levels is not None:
            return tally(self.feature.values, len(self.feature.levels))
        counts = np.unique(self._known, return_counts=True)[1]
        return counts.astype(code_type(counts.max(initial=0) + 1))  # or it could be as large as the column

    @property
    def distinct(self) -> int:
        return len(self.counts)

    @cached_property
    def filled(self) -> int:
        return int(self.counts.sum())

    @property
    def missing_share(self) -> float:
        return 1 - self.filled / max(1, len(self.feature.values))

    @cached_property
    def is_whole(self) -> bool:
        return self.kind == NUMBER and not (np.floor(self.feature.values) < self.feature.values).any()

    @cached_property
    def lowest(self) -> float:
        return float(self._known.min(initial=np.inf))

    @cached_property
    def highest(self) -> float:
        return float(self._known.max(initial=-np.inf))

    @property
    def span(self) -> float:
        return max(0.0, self.highest - self.lowest)

    def codes(self) -> Codes:
        """Each row's place among the distinct values; -1 where missing."""
        return encode_numbers(self.feature.values)[1] if self.feature.levels is None else self.feature.values

    @property
    def moments(self) -> NDArray[np.float64]:
        """Its values as times to order the rows by, with the time of day that a predictor leaves out."""
        return self.feature.values if self.clock is None else self.clock

    @cached_property
    def bars(self) -> tuple[float, ...]:
        """Its distribution, as heights up to 1."""
        if self.feature.levels is not None or self.distinct <= _BARS:
            heights = np.sort(self.counts)[::-1][:_BARS] if self.feature.levels is not None else self.counts
        else:
            places = (self._known - self.lowest) / self.span * _BARS
            heights = np.bincount(np.minimum(places, _BARS - 1).astype(np.intp))
        return tuple((heights / heights.max(initial=1)).tolist())

    @cached_property
    def summary(self) -> str:
        if not self.filled:
            return ""
        if self.feature.levels is not None:
            commonest = ", ".join(
                self.feature.levels[code][:40] for code in np.argsort(-self.counts, kind="stable")[:4]
            )
            return commonest if self.distinct <= 4 else f"{formats.count(self.distinct)} values: {commonest}…"
        ends = (day_text(end) if self.kind == DATE else formats.brief(end) for end in (self.lowest, self.highest))
        return " to ".join(dict.fromkeys(ends))

    @property
    def date_problem(self) -> Problem | None:
        """Why these dates cannot be put in order, if they cannot."""
        if self.dates and self.dates.mixed:
            one, other = map(formats.quoted, self.dates.mixed)
            return Problem(
                f"{formats.quoted(self.name)} mixes day-first dates, such as {one}, with month-first ones, such as "
                f"{other}.",
                "Write them all one way, such as 2024-03-25.",
            )
        return Ambiguous(self.name, self.dates.ambiguous) if self.dates and self.dates.ambiguous else None


class Ambiguous(Problem):
    def __init__(self, name: str, example: str) -> None:
        super().__init__(
            f"The dates in {formats.quoted(name)}, such as {formats.quoted(example)}, could be day-first or "
            "month-first, which changes their order.",
            "Say which they are.",
            "--dates day-first or --dates month-first",
        )


def profile(column: Column, day_first: bool | None = None) -> Predictor:
    column = column.by_labels()
    if column.levels is None:
        return _compact_dates(column) or as_numbers(column)
    sample = [text.strip() for text in _sample(column)]
    sample = [text for text in sample if not numbers.is_missing(text)]
    if sample and np.mean(list(map(looks_like_date, sample))) >= _MOSTLY * _MOSTLY:
        dated = as_dates(column, day_first)
        are_most_rows = dated.filled >= _MOSTLY * len(column.values)  # which spares looking at every text again
        if are_most_rows or dated.filled >= _MOSTLY * _filled(column):
            return dated
    mostly_numbers = sample and np.mean([numbers.is_number(text) for text in sample]) >= _MOSTLY
    if mostly_numbers and len(column.levels) > _MOST_GRADES and not any(map(numbers.is_code, sample)):
        return as_numbers(column)
    return as_categories(column)


def as_categories(column: Column) -> Predictor:
    column = column.by_labels()
    if column.levels is None:
        levels, codes = as_text(column)
    elif len(column.levels) <= MOST_CLASSES:
        levels, codes = classes_of(column)
    else:
        return Predictor(_as_names(column), column.notes)
    return Predictor(Feature(column.name, codes, tuple(levels)), column.notes)


def _as_names(column: Column) -> Feature:
    """Ids and free text, for which a lighter tidying will do. There may be millions, so no list of them is made."""

    def key(text: str) -> int:
        return 0 if numbers.is_missing(text) else hash(" ".join(text.split()).casefold())

    assert column.levels is not None
    keys = np.fromiter(map(key, column.levels), np.int64, len(column.levels))
    is_first, places = first_seen(np.append(0, keys))
    if is_first.all():
        return Feature(column.name, column.values, column.levels)
    kept = compress(column.levels, is_first[1:])
    levels = PackedTexts(iter(lambda: list(islice(kept, MOST_UNPACKED)), []))
    return Feature(column.name, recode(column.values, places[1:] - 1), levels)


def as_numbers(column: Column) -> Predictor:
    column = numbers_of(column)
    values, notes, absurd = column.values, column.notes, np.abs(column.values) > 1e150  # their squares would overflow
    if absurd.any():
        values = np.where(absurd, np.nan, values)
        notes += (findings.huge_values(column.name, int(absurd.sum())),)
    return Predictor(Feature(column.name, values), notes)


def as_dates(column: Column, day_first: bool | None) -> Predictor:
    if column.levels is None:
        return _compact_dates(column) or Predictor(
            Feature(column.name, np.full(len(column.values), np.nan), None, True)
        )
    dates = read_dates(list(column.levels), day_first)
    feature = Feature(column.name, np.append(dates.days, np.nan)[column.values], is_date=True)
    notes, (count, texts) = column.notes, unreadable(column, dates.days)
    if count:
        notes += (findings.unreadable_dates(column.name, count, tuple(texts[:_MOST_EXAMPLES])),)
    if dates.day_first is not None:
        notes += (findings.date_order(column.name, dates.day_first),)
    return Predictor(feature, notes, dates, np.append(dates.moments, np.nan)[column.values])


def unreadable(column: Column, values: NDArray[np.float64]) -> tuple[int, list[str]]:
    """How many rows hold something whose value, by level, is NaN, and those texts, commonest first."""
    assert column.levels is not None
    counts = tally(column.values, len(column.levels))
    codes = [
        code
        for code in np.flatnonzero(np.isnan(values)).tolist()
        if not numbers.is_missing(column.levels[code].strip())
    ]
    codes.sort(key=lambda code: -counts[code])
    return int(counts[codes].sum()), [column.levels[code] for code in codes]


def appended(own: Predictor, rows: NDArray[np.intp], column: Column, file: str) -> tuple[Feature, tuple[Finding, ...]]:
    """These rows of a predictor, followed by the same column of another file, read in the same way."""
    feature, where = own.feature, f"{formats.quoted(column.name)} in {formats.quoted(file)}"
    if feature.levels is None:
        other = as_dates(column, own.dates.day_first if own.dates else None) if feature.is_date else as_numbers(column)
        if problem := other.date_problem:
            raise problem
        if other.filled < _filled(column) / 2:
            raise Problem(f"{where} does not hold {own.kind.lower()}s.", "It must be like the column that was learnt.")
        return replace(feature, values=np.concatenate([feature.values[rows], other.feature.values])), other.notes
    theirs = as_categories(column).feature
    assert theirs.levels is not None
    place = {class_key(level): code for code, level in enumerate(feature.levels)}
    place |= {level: code for code, level in enumerate(feature.levels)}
    new = [level for level in theirs.levels if level not in place and class_key(level) not in place]
    place |= {level: code for code, level in enumerate(new, len(feature.levels))}
    codes = recode(theirs.values, [place[level if level in place else class_key(level)] for level in theirs.levels])
    notes = (findings.unseen_values(column.name, file, tuple(new[:_MOST_EXAMPLES])),)
    joined = Feature(feature.name, np.concatenate([feature.values[rows], codes]), (*feature.levels, *new))
    return joined, notes if new else ()


def _compact_dates(column: Column) -> Predictor | None:
    """Numbers such as 20240325."""
    if not ((np.abs(column.values[:_SAMPLE] - 2e7) < 1e6).any()):
        return None
    distinct, codes = encode_numbers(column.values)
    if len(distinct) > 80_000:
        return None
    days = read_dates([numbers.number_text(number) for number in distinct.tolist()]).days
    return None if np.isnan(days).any() else Predictor(Feature(column.name, np.append(days, np.nan)[codes], None, True))


def _sample(column: Column) -> list[str]:
    assert column.levels is not None
    codes = column.values[column.values >= 0]
    return [column.levels[code] for code in codes[:: len(codes) // _SAMPLE + 1].tolist()]


def _filled(column: Column) -> int:
    if column.levels is None:
        return int(np.count_nonzero(~np.isnan(column.values)))
    return unreadable(column, np.full(len(column.levels), np.nan))[0]
