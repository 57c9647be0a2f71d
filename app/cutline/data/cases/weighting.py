"""What each row stands for: its count, its sampling weight and its cluster."""

from collections.abc import Iterable

import numpy as np

from cutline.data.cases import findings
from cutline.data.cases.scores import read_numbers
from cutline.data.cases.sieve import Sieve
from cutline.data.codes import Codes, encode_numbers, recode
from cutline.data.dataset import Dataset
from cutline.data.numbers import is_missing, is_number
from cutline.data.table import Column
from cutline.stats.cases import PLAIN, Cases, Floats
from cutline.stats.matrix import MOST_CASES
from cutline.text import formats
from cutline.text.findings import Finding
from cutline.text.problems import Problem

_MOST_IDS_TIDIED = 200_000
_WEIGHT_RANGE = (1e-100, 1e100)  # their squares must neither vanish nor overflow
_STAND_INS = ("infinite_values", "beyond_limit")  # notes of numbers that only keep a score's rank


def is_inexact(notes: Iterable[Finding]) -> bool:
    """Whether a cell such as 'inf' or '<5' was given a number, which is no amount to add up."""
    return any(note.kind in _STAND_INS for note in notes)


class Weighting:
    def __init__(self, count: Column | None, weight: Column | None, cluster: Column | None, sieve: Sieve) -> None:
        """Leaves out, in `sieve`, the rows that have no count or no weight."""
        self.notes: list[Finding] = []
        self._weight, self._cluster = weight, cluster
        self._counts = self._read_counts(count, sieve) if count else None
        self._weights = self._read_weights(weight, sieve) if weight else None

    def with_cases(self, rows: Codes | None) -> Codes | None:
        """Without the rows whose count is 0."""
        if self._counts is None:
            return rows
        every = np.arange(len(self._counts)) if rows is None else rows
        filled = every[self._counts[every] > 0]
        if not len(filled):
            raise Problem("The counts add up to no cases at all.", "Check that the right column is taken as the count.")
        return filled

    def cases(self, rows: Codes | None) -> Cases:
        """Equal weights and clusters of one case are dropped, so that the exact methods apply."""
        chosen = slice(None) if rows is None else rows
        counts = None if self._counts is None else self._counts[chosen].astype(np.int64)
        weights = None if self._weights is None else self._weights[chosen]
        if self._weight and weights is not None and weights.min() == weights.max():
            self.notes.append(findings.weights_are_equal(self._weight.name))
            weights = None
        clusters = self._read_clusters(self._cluster.take(chosen)) if self._cluster else None
        if clusters is not None and np.bincount(clusters, counts).max() == 1:
            clusters = None
        return PLAIN if counts is None and weights is None and clusters is None else Cases(weights, counts, clusters)

    def _read_counts(self, column: Column, sieve: Sieve) -> Floats:
        values = self._numbers(column)
        if words := [text for text in column.levels or () if not (is_number(text) or is_missing(text))]:
            what = f"{formats.quoted(column.name)} holds {formats.quoted(words[0])}, which is no count of cases."
            raise Problem(what, "Put a whole number in its place.", "--count COLUMN")
        wrong = values[(values < 0) | (values % 1 > 0)]
        if len(wrong) or np.nansum(values) > MOST_CASES:
            raise Problem(
                f"{formats.quoted(column.name)} holds {formats.exact(wrong[0] if len(wrong) else np.nanmax(values))}, "
                "which is no count of cases.",
                "Choose a column of whole numbers, 0 or more, or use this one as weights.",
                "--count COLUMN or --weight COLUMN",
            )
        sieve.leave_out(np.isnan(values), findings.cell_is_missing("count", column.name))
        self.notes.append(findings.rows_are_counted(column.name))
        return values

    def _read_weights(self, column: Column, sieve: Sieve) -> Floats:
        values = self._numbers(column)
        least, most = _WEIGHT_RANGE
        wrong = values[(values != 0) & ((values < least) | (values > most))]
        if len(wrong):
            raise Problem(
                f"{formats.quoted(column.name)} holds {formats.exact(wrong[0])}, which is no weight.",
                "A weight says how many cases a row stands for. Mend it, or choose another column or none.",
                "--weight COLUMN",
            )
        sieve.leave_out(np.isnan(values), findings.cell_is_missing("weight", column.name))
        sieve.leave_out(values == 0, findings.weight_is_zero(column.name))
        return values

    def _numbers(self, column: Column) -> Floats:
        numbers = read_numbers(column)
        if is_inexact(numbers.notes):
            what = f"{formats.quoted(column.name)} holds a limit or an infinity, which cannot be added up."
            raise Problem(what, "Put an exact number in its place.")
        self.notes += numbers.notes
        return numbers.values

    def _read_clusters(self, column: Column) -> Codes:
        codes = _id_codes(column).astype(np.int32)
        missing = np.flatnonzero(codes < 0)
        if len(missing):
            codes[missing] = codes.max() + 1 + np.arange(len(missing))
            self.notes.append(findings.cluster_is_missing(column.name, len(missing)))
        places = np.cumsum(np.bincount(codes) > 0, dtype=np.int32) - 1
        if places[-1] == 0 and len(codes) > 1:
            raise Problem(
                f"All cases have the same {formats.quoted(column.name)}, and one person gives no interval.",
                "Choose another column for the person, or none.",
                "--cluster COLUMN",
            )
        return places[codes]


def cases_in_rows(dataset: Dataset, rows: Codes) -> Cases:
    """What these rows of the table stand for. Each is a case of some reading of it."""
    roles, table = dataset.roles, dataset.table
    count, weight, cluster = (
        table.column(name).take(rows) if name else None for name in (roles.count, roles.weight, roles.cluster)
    )
    return Weighting(count, weight, cluster, Sieve(table, rows)).cases(None)


def _id_codes(column: Column) -> Codes:
    """P01 and p01 are one person, and NA is nobody."""
    if column.levels is None:
        return encode_numbers(column.values)[1]
    if len(column.levels) > _MOST_IDS_TIDIED:
        return column.values
    places: dict[str, int] = {}
    new = [-1 if is_missing(text) else places.setdefault(text.casefold(), len(places)) for text in column.levels]
    return recode(column.values, new)
