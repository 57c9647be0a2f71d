"""Whether a column's texts are numbers, and the numbers that they then stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cutline.data import numbers
from cutline.data.codes import Codes, looked_up, recode, tally
from cutline.data.read import findings
from cutline.data.table import Column, Written
from cutline.text.findings import Finding

Floats = NDArray[np.float64]

_MOST_VALUES_SEEN = 100_000
_MOST_EXAMINED = 1_000
_MOST_WORDS_QUOTED = 3
_MOST_WORD_SHARE = 0.4
_FEWEST_MEASUREMENTS = 3
_MOST_GRADES = 10
_MOST_RANGES = 12


class NumberCells:
    """A column as codes into `texts`, with `values` for the cells that came as numbers."""

    def __init__(self, texts: Sequence[str], codes: Codes, mark: str, values: Floats | None = None) -> None:
        self._texts, self._codes, self._mark, self._values = texts, codes, mark, values
        self._parsed = numbers.parse(texts, mark)

    def are_numbers(self) -> bool:
        texts, parsed = self._texts, self._parsed
        bounds = [place for place, text in enumerate(texts) if text[0] in "<>≤≥"]
        seen = self._distinct_numbers(bounds)
        has_fractions = bool((seen != np.floor(seen)).any())
        if not has_fractions and any(map(numbers.is_code, texts)):
            return False
        if parsed.words:
            # A few words among measurements are gaps; among whole numbers they may be classes.
            share = tally(self._codes, len(texts))[parsed.words].sum() / len(self._codes)
            return has_fractions and len(seen) >= _FEWEST_MEASUREMENTS and bool(share <= _MOST_WORD_SHARE)
        if np.isnan(parsed.numbers[parsed.below + parsed.above]).any():  # <LOD
            return len(seen) >= _FEWEST_MEASUREMENTS
        if bounds:  # among few whole numbers, <5 and >10 name ranges
            return len(seen) > len(bounds) and (has_fractions or len(seen) > _MOST_RANGES)
        return not self._missing_word_could_be_class(len(seen), has_fractions)

    def column(self, name: str, usual: Written, mark_is_assumed: bool = False) -> Column:
        """Text that is no number becomes missing. `usual` is how the cells without a text were written."""
        lookup = self._with_bounds_placed()
        values = self._values
        if values is None:
            values = looked_up(lookup, self._codes)
        else:
            rows = np.flatnonzero(self._codes >= 0)
            values[rows] = lookup[self._codes[rows]]
        notes = (*self._conversions(name, lookup), *self._doubts_on_mark(name, mark_is_assumed))
        return without_infinities(Column(name, values, notes=notes, written=self._written(lookup[:-1], usual)))

    def _distinct_numbers(self, without: list[int]) -> Floats:
        seen = np.delete(self._parsed.numbers, without)
        if self._values is not None:
            seen = np.concatenate([seen, self._values[:: len(self._values) // _MOST_VALUES_SEEN + 1]])
        return np.unique(seen[~np.isnan(seen)])

    def _missing_word_could_be_class(self, distinct: int, has_fractions: bool) -> bool:
        words = numbers.MISSING_WORDS.intersection(map(str.casefold, self._texts))
        is_a_grade = "none" in words and distinct <= _MOST_GRADES and not has_fractions
        return bool(words) and (distinct < 2 or is_a_grade)

    def _with_bounds_placed(self) -> Floats:
        """Each text's number, and NaN for the code -1."""
        parsed = self._parsed
        lookup = np.append(parsed.numbers, np.nan)
        if not parsed.below and not parsed.above:
            return lookup
        others = lookup if self._values is None else np.concatenate([lookup, self._values])
        others = others[np.isfinite(others)]
        for places, side in ((parsed.below, -1), (parsed.above, 1)):
            outermost = side * float((side * others).max()) if len(others) else np.nan
            for place in places[:_MOST_EXAMINED]:
                limit = outermost if np.isnan(lookup[place]) else lookup[place]
                lookup[place] = numbers.just_beyond(limit, side, others)
        return lookup

    def _conversions(self, name: str, lookup: Floats) -> Iterator[Finding]:
        texts, parsed = self._texts, self._parsed
        bounds = parsed.below + parsed.above
        if bounds:
            yield findings.beyond_limit(name, self._rows_with(bounds), texts[bounds[0]], float(lookup[bounds[0]]))
        if parsed.words:
            words = tuple(texts[place] for place in parsed.words[:_MOST_WORDS_QUOTED])
            yield findings.words_among_numbers(name, self._rows_with(parsed.words), words, len(parsed.words))
        if parsed.percentages:
            yield findings.percent_signs(name)

    def _doubts_on_mark(self, name: str, is_assumed: bool) -> Iterator[Finding]:
        if self._mark == numbers.EITHER_MARK:
            yield findings.both_decimal_marks(name)
        elif is_assumed:
            doubtful = (text for text in self._texts[:_MOST_EXAMINED] if "," in text)
            if example := next(filter(numbers.could_be_thousands, doubtful), None):
                yield findings.comma_assumed(name, self._mark == ",", example)

    def _rows_with(self, places: list[int]) -> int:
        return int(tally(self._codes, len(self._texts))[places].sum())

    def _written(self, lookup: Floats, usual: Written) -> Written | None:
        """Only the texts that their numbers would not give back are kept."""
        spelt = usual.spell(lookup)
        odd = [place for place, text in enumerate(self._texts) if text != spelt[place]]
        if not odd:
            return None if usual.is_plain else usual
        places = np.full(len(lookup), -1)
        places[odd] = np.arange(len(odd))
        return replace(usual, texts=tuple(self._texts[place] for place in odd), codes=recode(self._codes, places))


def without_infinities(column: Column) -> Column:
    infinite = np.isinf(column.values)
    if not infinite.any():
        return column
    finite = column.values[np.isfinite(column.values)]
    reach = min(2 * float(np.abs(finite).max(initial=0)) + 1, float(np.finfo(float).max))
    note = findings.infinite_values(column.name, int(infinite.sum()), reach)
    written = column.written or Written()
    codes = np.full(len(infinite), -1, np.int32) if written.codes is None else written.codes.astype(np.int32)
    unspelt = infinite & (codes < 0)
    codes[unspelt] = len(written.texts) + (column.values[unspelt] < 0)
    written = replace(written, texts=(*written.texts, "inf", "-inf"), codes=codes)
    return replace(column, values=np.clip(column.values, -reach, reach), notes=(*column.notes, note), written=written)
