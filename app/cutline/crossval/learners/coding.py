"""Turns predictors into a matrix of numbers. Everything is learnt from the training rows alone."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cutline.crossval.cases import Feature, LearningCases, Rows

MOST_LEVELS = 50  # a category's rarer levels share one column
MISSING = "(missing)"
_SPARSE_FROM = 8  # columns for each predictor
_FEW_LEVELS = 10  # so few cannot be ranked into a good split by luck
_FEWEST_TO_RANK = 10  # rows of one level
_BEYOND_LUCK = 4  # standard errors
_CELLS_AT_ONCE = 100_000


def width(features: Sequence[Feature]) -> int:
    """About how many columns `Scaled` makes."""
    return sum(min(len(feature.levels), MOST_LEVELS) if feature.levels else 1 for feature in features)


def sparse_width(features: Sequence[Feature]) -> int:
    """About how many numbers `Sparse` holds for each row."""
    return min(width(features), _SPARSE_FROM * len(features))


def level_name(feature: Feature, code: int) -> str:
    assert feature.levels is not None
    return feature.levels[code] if 0 <= code < len(feature.levels) else MISSING


def _slots(feature: Feature, rows: Rows) -> tuple[NDArray[np.intp], int]:
    """Codes with 'missing' as a last level of its own, which is also where -1 points."""
    assert feature.levels is not None
    size = len(feature.levels) + 1
    return feature.values[rows].astype(np.intp) % size, size


def _numbers(features: Sequence[Feature], rows: Rows) -> Iterator[tuple[list[int], NDArray[np.float64]]]:
    """Some numeric predictors' places, and their values as predictors x rows. One by one, thousands would be slow."""
    numeric = [index for index, feature in enumerate(features) if feature.levels is None]
    step = _CELLS_AT_ONCE // len(rows) + 1
    for start in range(0, len(numeric), step):
        places = numeric[start : start + step]
        yield places, np.array([features[index].values[rows] for index in places])


class CodedColumn(NamedTuple):
    """One column of `Scaled`: a number, the mark that it was missing, or the mark of some levels."""

    feature: int
    kind: str  # "number", "missing" or "levels"
    centre: float = 0.0
    scale: float = 1.0
    fill: float = 0.0
    members: NDArray[np.bool_] | None = None  # by code
    reference: int = 0  # the commonest level


def _number_terms(places: list[int], values: NDArray[np.float64]) -> Iterator[CodedColumn]:
    missing, ordered, each = np.isnan(values), np.sort(values), np.arange(len(places))
    known = np.count_nonzero(~missing, axis=1)
    medians = (ordered[each, (known - 1) // 2] + ordered[each, known // 2]) / 2
    np.copyto(values, medians[:, None], where=missing)
    means, sds, spans = values.mean(axis=1), values.std(axis=1, ddof=1), np.ptp(values, axis=1)
    for at, index in enumerate(places):
        if spans[at] > 0:
            yield CodedColumn(index, "number", float(means[at]), float(sds[at]), float(medians[at]))
        if 0 < known[at] < values.shape[1]:
            yield CodedColumn(index, "missing")


def _level_terms(index: int, counts: NDArray[np.intp], reference: bool) -> Iterator[CodedColumn]:
    seen = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    if len(seen) < 2:
        return
    for codes in [*np.sort(seen[reference:MOST_LEVELS])[:, None], seen[MOST_LEVELS:]]:
        if len(codes):
            members = np.zeros(len(counts), bool)
            members[codes] = True
            yield CodedColumn(index, "levels", members=members, reference=int(seen[0]))


def _coded(terms: Sequence[CodedColumn], features: Sequence[Feature], rows: Rows) -> NDArray[np.float64]:
    matrix, taken = np.empty((len(rows), len(terms)), order="F"), -1
    values: NDArray[Any]
    for column, term in enumerate(terms):
        if term.feature != taken:
            taken, values = term.feature, features[term.feature].values[rows]
        if term.members is not None:
            matrix[:, column] = term.members[values]
        else:
            matrix[:, column] = np.isnan(values) if term.kind == "missing" else values
    np.copyto(matrix, [term.fill for term in terms], where=np.isnan(matrix))
    matrix -= [term.centre for term in terms]
    matrix /= [term.scale for term in terms]
    return matrix


class Scaled:
    """Standardised numbers, with the median and a mark for a missing one, and a 0/1 column for each level.

    With `reference`, the commonest level gets no column. A level that training never saw gets none either.
    """

    def __init__(self, cases: LearningCases, rows: Rows, reference: bool = False) -> None:
        self.terms = [term for block in _numbers(cases.features, rows) for term in _number_terms(*block)]
        for index, feature in enumerate(cases.features):
            if feature.levels is not None:
                slots, size = _slots(feature, rows)
                self.terms += _level_terms(index, np.bincount(slots, minlength=size), reference)
        self.terms.sort(key=lambda term: term.feature)

    def __len__(self) -> int:
        return len(self.terms)

    def matrix(self, features: Sequence[Feature], rows: Rows) -> NDArray[Any]:
        return _coded(self.terms, features, rows)


class Sparse(Scaled):
    """`Scaled`, without the zeros where nearly all of it is zeros."""

    def matrix(self, features: Sequence[Feature], rows: Rows) -> Any:
        if len(self.terms) <= _SPARSE_FROM * len(features):
            return super().matrix(features, rows)
        from scipy.sparse import csr_array

        # A row has one entry for each numeric column, and one for each category.
        numeric = [column for column, term in enumerate(self.terms) if term.members is None]
        columns_of: dict[int, NDArray[np.int32]] = {}  # by code; -1 for a level without a column
        for column, term in enumerate(self.terms):
            if term.members is not None:
                columns_of.setdefault(term.feature, np.full(len(term.members), -1, np.int32))[term.members] = column
        columns = np.empty((len(rows), len(numeric) + len(columns_of)), np.int32)
        values = np.ones(columns.shape)
        columns[:, : len(numeric)] = numeric
        values[:, : len(numeric)] = _coded([self.terms[column] for column in numeric], features, rows)
        for place, (feature, by_code) in enumerate(columns_of.items(), len(numeric)):
            columns[:, place] = by_code[features[feature].values[rows]]
        kept = columns >= 0
        starts = np.append(0, kept.sum(axis=1).cumsum()).astype(np.int32)
        return csr_array((values[kept], columns[kept], starts), (len(rows), len(self.terms)))


class Ordered:
    """For trees: one column a predictor, with levels ranked by their class rates and missing numbers left as NaN.

    Trees work in float32, so numbers are shifted and scaled by a power of two, which keeps whole numbers exact.
    """

    def __init__(self, cases: LearningCases, rows: Rows) -> None:
        self.ranks: dict[int, NDArray[np.float32]] = {}  # by code; NaN for a level that training never saw
        self.middles, self.scales = np.zeros((2, len(cases.features)))
        for places, sample in _numbers(cases.features, rows[:: max(1, len(rows) // 256)]):
            sample.sort()
            each, known = np.arange(len(places)), np.count_nonzero(~np.isnan(sample), axis=1)
            spreads = np.nan_to_num(sample[each, known - 1] - sample[:, 0])
            self.middles[places] = np.nan_to_num(sample[each, known // 2])
            self.scales[places] = 2.0 ** (np.minimum(np.frexp(spreads)[1], 10) - 10)
        for index, feature in enumerate(cases.features):
            if feature.levels is not None:
                slots, size = _slots(feature, rows)
                classes = len(cases.classes)
                counts = np.bincount(slots * classes + cases.truth[rows], minlength=size * classes)
                self.ranks[index] = _ranks(counts.reshape(size, classes))

    def __len__(self) -> int:
        return len(self.scales)

    def matrix(self, features: Sequence[Feature], rows: Rows) -> NDArray[Any]:
        matrix = np.empty((len(rows), len(features)), np.float32, order="F")
        for index, ranks in self.ranks.items():
            matrix[:, index] = ranks[features[index].values[rows]]
        for places, values in _numbers(features, rows):
            matrix[:, places] = np.clip((values.T - self.middles[places]) / self.scales[places], -1e30, 1e30)
        return matrix


def _ranks(counts: NDArray[np.intp]) -> NDArray[np.float32]:
    """Of levels x classes. Among many levels, those whose rates could be luck share one rank, with any unseen."""
    sizes = counts.sum(axis=1)
    seen = np.flatnonzero(sizes)
    direction = _telling_direction(counts[seen])
    position = counts[seen] @ direction / sizes[seen]
    ranks = np.full(len(counts), np.nan, np.float32)
    if len(seen) <= _FEW_LEVELS:
        ranks[seen[np.argsort(position, kind="stable")]] = np.arange(len(seen))
        return ranks
    shares = counts.sum(axis=0) / sizes.sum()
    centre = shares @ direction
    effects = np.zeros(len(counts))
    effects[seen] = _shrunk(position - centre, sizes[seen], float(shares @ (direction - centre) ** 2))
    return np.unique(effects, return_inverse=True)[1].astype(np.float32)


def _telling_direction(counts: NDArray[np.intp]) -> NDArray[np.float64]:
    """The mix of classes in which the levels' rates differ most."""
    if counts.shape[1] == 2:
        return np.array([1.0, 0.0])
    sizes = counts.sum(axis=1, keepdims=True)
    centred = counts / sizes - counts.sum(axis=0) / sizes.sum()
    direction = np.linalg.eigh((centred * sizes).T @ centred)[1][:, -1]
    return np.asarray(direction * np.sign(direction[np.abs(direction).argmax()]))


def _shrunk(effects: NDArray[np.float64], sizes: NDArray[np.intp], variance: float) -> NDArray[np.float64]:
    """Empirical Bayes: each level's distance from the overall rate, or 0 where that is more luck than substance.

    A tree sees only the order, and a level ranked by a few rows would hand it those very rows' classes.
    """
    large = sizes >= _FEWEST_TO_RANK
    if not large.any() or not variance:
        return np.zeros(len(effects))
    squares, count = sizes * effects**2 / variance, large.sum()
    # The levels' true variance over one row's, less a standard error so that pure noise seldom shows any.
    between = max(squares[large].sum() - count - math.sqrt(2 * count), 0) / sizes[large].sum()
    reliability = sizes * between / (sizes * between + 1)
    stands_out = squares > _BEYOND_LUCK**2
    return np.where(large & (stands_out | (reliability >= 0.5)), effects * np.maximum(reliability, 0.5), 0)
