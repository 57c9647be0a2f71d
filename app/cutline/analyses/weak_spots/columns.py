"""Which columns are searched, and each of them cut into a few bins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.analyses.attributes import attribute, describing_columns, kind_of, range_words
from cutline.analyses.needs import dataset_of
from cutline.crossval.setup.columns import CATEGORY, DATE, NUMBER, Predictor
from cutline.data import vocabulary
from cutline.data.dataset import Dataset
from cutline.data.dates import day_text
from cutline.data.numbers import number_text
from cutline.data.table import Column
from cutline.stats.cases import Amounts, Cases, Codes, Floats
from cutline.stats.matrix import MOST_CLASSES
from cutline.stats.segments.binned import Binned
from cutline.stats.segments.halves import shuffled
from cutline.study.evaluation import Evaluation
from cutline.text.formats import shortened
from cutline.work.progress import Progress

_QUANTILES = np.array([0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95])
_SLACK = 0.015  # of the cases, by which an edge may move to be a round number
_MOST_VALUES = 60  # of a category; rarer ones are not searched
_FEWEST_CASES = 10  # with a value, for it to be searched and named: a rarer one may be somebody's name
_MOST_UNORDERED = 2  # different numbers
_MOST_COMPARED = 20_000  # rows, to tell whether a column follows from the output
_FOLLOWS, _FOLLOWS_IF_NAMED = 0.1, 0.9  # changes of value along the scores, as a share of what chance gives
_OUTPUT_WORDS = ("correctness", "confidence", "predicted", "probability", "side_figure", "truth_mark")


@dataclass(frozen=True, eq=False)
class Searched:
    name: str
    binned: Binned
    values: tuple[str, ...] = ()  # of a category, by code
    edges: tuple[float, ...] = ()  # of numbers or dates
    is_date: bool = False

    def words(self, first: int, stop: int) -> str:
        name = shortened(self.name, 30)
        if first == self.binned.filled:
            return f"{name} is empty"
        if self.values:
            return f"{name} is {shortened(self.values[first], 30)}"
        if not self.is_date or stop - first > len(self.edges):
            return f"{name} is {range_words(self.edges, first, stop)}"
        since = f" from {day_text(self.edges[first - 1])}" if first else ""
        until = f" up to {day_text(self.edges[stop - 1] - 1)}" if stop <= len(self.edges) else ""
        return f"{name} is{since}{until}"


class SearchColumns(NamedTuple):
    searched: list[Searched]
    ids: tuple[str, ...]  # or free text
    derived: tuple[str, ...]  # from the actual class or the model's output
    unread: tuple[str, ...]  # dates that could be day-first or month-first
    contents: list[Amounts]  # all that tells one row from another


def candidates(dataset: Dataset) -> list[str]:
    roles = dataset.roles
    return [name for name in describing_columns(dataset) if name not in (roles.cluster, roles.fold, roles.split)]


def search_columns(evaluation: Evaluation, day_first: bool | None, progress: Progress) -> SearchColumns:
    dataset = dataset_of(evaluation.study)
    names, cases = set(candidates(dataset)), evaluation.own.cases
    binned, ids, unread = [], [], []
    for done, column in enumerate(each for each in dataset.table.columns if each.name in names):
        progress(done / len(names), "Reading the columns")
        own = None if _is_free_text(column) else attribute(evaluation, column, day_first)
        if own is None or _is_id(own, cases):
            ids.append(column.name)
        elif own.date_problem:
            unread.append(column.name)
        elif (searched := _binned(own, cases)) is not None:
            binned.append(searched)
    output = _output(evaluation)
    contents = [*output, *(each.binned.codes for each in binned)]
    rows = shuffled(contents, cases)[:_MOST_COMPARED]
    rows = rows[np.lexsort([values[rows] for values in reversed(output)])]
    derived = tuple(each.name for each in binned if _follows(each, rows, evaluation.own.truth))
    kept = [each for each in binned if each.name not in derived]
    return SearchColumns(kept, tuple(ids), derived, tuple(unread), contents)


def _is_free_text(column: Column) -> bool:
    is_varied = len(column.levels or ()) > max(MOST_CLASSES, len(column.values) // _FEWEST_CASES)
    return is_varied and kind_of(column) == CATEGORY


def _is_id(own: Predictor, cases: Cases) -> bool:
    if own.kind == CATEGORY and own.distinct > min(_MOST_VALUES, own.filled / 2):
        return not _common_codes(own.codes(), cases)
    if own.kind != NUMBER or own.distinct <= _MOST_VALUES:
        return False
    is_counter = own.distinct == own.filled and own.span < 2 * own.filled
    return own.is_whole and (is_counter or _is_named_id(own.name))


def _is_named_id(name: str) -> bool:
    """By its last word. An index is more often a measurement."""
    last = " ".join(vocabulary.words(name)[-1:])
    return vocabulary.is_word(name, "id", "person") or (last != "index" and vocabulary.is_word(last, "id"))


def _binned(own: Predictor, cases: Cases) -> Searched | None:
    """None if its cases are all alike, or every value is rare."""
    values = own.feature.values
    if own.distinct + (own.filled < len(values)) < 2:
        return None
    if own.feature.levels is not None:
        return _by_value(own.name, own.feature.levels, values, cases)
    distinct = np.unique(values[~np.isnan(values)])
    if own.kind != DATE and (own.distinct <= _MOST_UNORDERED or (own.is_whole and _is_named_id(own.name))):
        return _by_value(own.name, tuple(map(number_text, distinct.tolist())), own.codes(), cases)
    edges = _edges(distinct, own.counts.cumsum() / own.filled, own.kind == DATE)
    codes = np.zeros(len(values), np.uint8)
    for edge in edges:
        codes += values >= edge
    codes[np.isnan(values)] = len(edges) + 1
    return Searched(own.name, Binned(codes, len(edges) + 1, True), edges=edges, is_date=own.kind == DATE)


def _common_codes(codes: Codes, cases: Cases) -> dict[int, int]:
    """The real cases with each code that enough of them have."""
    counts = cases.count_by(codes.astype(np.intp) + 1, 1)[1:]
    return {code: int(counts[code]) for code in np.flatnonzero(counts >= _FEWEST_CASES).tolist()}


def _by_value(name: str, levels: Sequence[str], codes: Codes, cases: Cases) -> Searched | None:
    counts = _common_codes(codes, cases)
    if not counts:
        return None
    common = sorted(counts, key=lambda code: (-counts[code], levels[code]))[:_MOST_VALUES]
    places = np.full(len(levels) + 1, len(common) + 1, np.uint8)
    places[common], places[-1] = np.arange(len(common)), len(common)
    return Searched(name, Binned(places[codes], len(common), False), tuple(levels[code] for code in common))


def _edges(distinct: Floats, shares: Floats, is_date: bool) -> tuple[float, ...]:
    """Round numbers near the quantiles. `shares` is of the cases up to and including each distinct value."""
    if len(distinct) <= len(_QUANTILES) + 1:
        return tuple(distinct[1:].tolist())
    around = shares.searchsorted([_QUANTILES - _SLACK, _QUANTILES, _QUANTILES + _SLACK])
    lowest, middle, highest = distinct[np.minimum(around + 1, len(distinct) - 1)].tolist()
    rounded = _first_of_month if is_date else _roundest
    return tuple(sorted(set(map(rounded, lowest, middle, highest))))


def _roundest(low: float, middle: float, high: float) -> float:
    for digits in range(1, 16):
        for scale in (1, 2):  # 35 is rounder than 34
            if low <= (number := float(f"{middle * scale:.{digits}g}") / scale) <= high:
                return number
    return middle


def _first_of_month(low: float, middle: float, high: float) -> float:
    first = float(np.datetime64(int(high), "D").astype("datetime64[M]").astype("datetime64[D]").astype(np.int64))
    return first if first >= low else middle


def _output(evaluation: Evaluation) -> list[Amounts]:
    """The actual class, and then what the model says of each case."""
    model = evaluation.model
    assert model is not None
    said = [model.score, model.predicted]
    if model.class_scores is not None:
        said += [model.class_scores.argmax(axis=1), model.class_scores.max(axis=1)]
    return [evaluation.own.truth, *(each for each in said if each is not None)]


def _follows(column: Searched, rows: Codes, truth: Codes) -> bool:
    """Along `rows`, which are in order of class and score, a column that is made from those hardly ever changes."""
    codes, classes, size = column.binned.codes[rows], truth[rows].astype(np.intp), column.binned.size
    counts = np.bincount(classes * size + codes, minlength=(classes[-1] + 1) * size).reshape(-1, size)
    counts = counts[counts.any(axis=1)]
    totals, fewest = counts.sum(axis=1), np.count_nonzero(counts) - len(counts)
    by_chance = (totals - (counts * counts).sum(axis=1) / totals).sum()
    changes = np.count_nonzero((codes[1:] != codes[:-1]) & (classes[1:] == classes[:-1]))
    if fewest and by_chance - fewest < _FEWEST_CASES:  # too few cases to tell
        return False
    most = _FOLLOWS_IF_NAMED if vocabulary.mentions(column.name, *_OUTPUT_WORDS) else _FOLLOWS
    return bool(changes - fewest <= most * (by_chance - fewest))
