"""Whether a figure really differs among groups, which are taken to be independent of one another."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cutline.stats import intervals
from cutline.stats.areas import Auc
from cutline.stats.cases import Floats, Ints
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.intervals import SEED
from cutline.stats.scores import Scores
from cutline.stats.shares import Share
from cutline.work.memo import spend

_LEAST_EXPECTED = 5  # in every cell, for chi-squared to be trusted (Cochran)
_FEWEST_TABLES, _MOST_TABLES, _MOST_DRAWS = 500, 2_000, 200_000
_TIE = 1e-7
_NEEDS_TWO = "It needs at least two groups."
_GAP_METHOD = "hybrid score interval, made to hold for every pair of groups at once (Šidák)"


def shares_differ(shares: Sequence[Share]) -> float | None:
    """The p-value of R's prop.test: Pearson's chi-squared, with Yates's correction for two shares."""
    filled = _shares(shares)
    if len(filled) < 2:
        return None
    parts, wholes = np.array(filled, dtype=np.float64).T
    pooled = parts.sum() / wholes.sum()
    if not 0 < pooled < 1:
        return 1.0
    gaps = np.maximum(np.abs(parts - pooled * wholes) - (0.5 if len(filled) == 2 else 0), 0)
    return intervals.chi_squared_p(float((gaps * gaps / wholes).sum() / (pooled * (1 - pooled))), len(filled) - 1)


def any_shares_differ(shares: Sequence[Share]) -> float | None:
    """As `shares_differ`, but where a group is too small for that, Fisher's exact test on whole effective cases."""
    parts, wholes = np.array(_shares(shares), dtype=np.float64).reshape(-1, 2).T
    if len(wholes) < 2 or wholes.min() * min(parts.sum(), (wholes - parts).sum()) >= _LEAST_EXPECTED * wholes.sum():
        return shares_differ(shares)
    rounded = np.maximum(np.rint(wholes), 1)
    return _exact_p(np.rint(parts / wholes * rounded).astype(np.int64), rounded.astype(np.int64))


def aucs_differ(groups: Sequence[tuple[Scores, int]]) -> float | None:
    """The p-value of Cochran's Q, with each class's spread of placements pooled over the groups.

    A group's own variance shrinks when luck raises its AUC, which is what makes the usual test too eager.
    """
    aucs = _aucs(groups)
    if len(aucs) < 2:
        return None
    values, sizes = np.array([auc.value for auc in aucs]), np.array([auc.sizes for auc in aucs], dtype=np.float64)
    spreads = (np.array([auc.spreads for auc in aucs]) * sizes).sum(axis=0) / np.maximum(sizes - 1, 0.5).sum(axis=0)
    if not spreads.any():
        return 1.0 if values.min() == values.max() else None
    weights = 1 / (spreads / sizes).sum(axis=1)
    return intervals.chi_squared_p(intervals.weighted_variance(values, weights) * float(weights.sum()), len(aucs) - 1)


def widest_gap(shares: Sequence[Share]) -> Estimate:
    """The highest less the lowest, with an interval that allows for their having been picked as such."""
    return _widest([(share.part / share.whole, share.wilson) for share in _shares(shares)])


def widest_auc_gap(groups: Sequence[tuple[Scores, int]]) -> Estimate:
    return _widest([(auc.value, auc.estimate) for auc in _aucs(groups)])


def _widest(figures: Sequence[tuple[float, Callable[[float], Estimate]]]) -> Estimate:
    """Each figure comes with its interval for any number of standard errors."""
    from scipy.special import ndtri

    if len(figures) < 2:
        return undefined(_NEEDS_TWO)
    pairs = math.comb(len(figures), 2)
    z = -float(ndtri(-math.expm1(math.log1p(-2 * intervals.TAIL) / pairs) / 2))
    ranked = sorted(figures, key=lambda figure: figure[0])
    return intervals.difference(ranked[-1][1](z), ranked[0][1](z), _GAP_METHOD)


def _aucs(groups: Sequence[tuple[Scores, int]]) -> list[Auc]:
    aucs = [auc for scores, index in groups if (auc := scores.areas(index).auc) is not None]
    factors = _trusted([auc.sizes[0] for auc in aucs], [auc.units for auc in aucs])
    return [replace(auc, sizes=(auc.sizes[0] * by, auc.sizes[1] * by)) for auc, by in zip(aucs, factors, strict=True)]


def _shares(shares: Sequence[Share]) -> list[Share]:
    filled = [share for share in shares if share.whole]
    factors = _trusted([share.whole for share in filled], [share.units for share in filled])
    return [Share(share.part * by, share.whole * by) for share, by in zip(filled, factors, strict=True)]


def _trusted(sizes: Sequence[float], units: Sequence[float]) -> list[float]:
    """How much of each group's effective size counts: no unit is worth more than it is in all groups together.

    Luck that makes a group's figure extreme also makes its variance look small. Independent, equal cases all count.
    """
    effects = [count / size for size, count in zip(sizes, units, strict=True)]
    if not effects:
        return []
    pooled = float(np.average(effects, weights=units))
    return [min(effect / pooled, 1.0) for effect in effects]


def _exact_p(parts: Ints, wholes: Ints) -> float:
    """The chance of a table with these margins that is no likelier than this one, as in R's fisher.test.

    For two groups every table is counted. For more, they are drawn at random.
    """
    from scipy.special import gammaln, softmax

    def log_ways(tables: Ints) -> Floats:
        return np.asarray(-(gammaln(tables + 1) + gammaln(wholes - tables + 1)).sum(axis=-1))

    order = np.lexsort((parts, wholes))  # so that the groups' names change no draw
    parts, wholes, total = parts[order], wholes[order], int(parts.sum())
    observed = log_ways(parts) + _TIE
    if len(parts) == 2:
        firsts = np.arange(max(0, total - wholes[1]), min(total, wholes[0]) + 1)
        ways = log_ways(np.column_stack([firsts, total - firsts]))
        return min(float(softmax(ways)[ways <= observed].sum()), 1.0)
    count = min(max(_MOST_DRAWS // len(parts), _FEWEST_TABLES), _MOST_TABLES)
    spend(count * len(parts))
    tables = np.random.default_rng(SEED).multivariate_hypergeometric(wholes, total, count)
    return (1 + int(np.count_nonzero(log_ways(tables) <= observed))) / (1 + count)
