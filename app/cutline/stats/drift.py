"""How far the spread of a model's output has moved from a first set of cases: the population stability index."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.stats.cases import Cases, Codes, Floats
from cutline.stats.intervals import chi_squared_p

NOTABLE = 0.1  # the index at which, by custom, a shift is worth a look
_TENTHS = np.arange(1, 10) / 10
_FEWEST_CASES = 30  # in either set, to compare them at all


@dataclass(frozen=True)
class Drift:
    edges: tuple[float, ...]  # each band but the highest ends at one
    before: tuple[float, ...]  # the share of the cases in each band
    now: tuple[float, ...]
    stability_index: float
    p: float | None  # that luck alone would move it so far; None where the cases are too few


class Stability(NamedTuple):
    psi: float
    p: float  # that luck alone would move it so far


def drift_of(before: Floats, before_cases: Cases, now: Floats, now_cases: Cases) -> Drift:
    edges = tenths(before, before_cases)
    sets = (edges.searchsorted(before), before_cases), (edges.searchsorted(now), now_cases)
    old, new = (cases.weigh_by(bands, len(edges) + 1) / cases.weighted_total(len(bands)) for bands, cases in sets)
    found = stability(*sets)
    is_enough = min(cases.even_units(len(bands)) for bands, cases in sets) >= _FEWEST_CASES
    shares = tuple(old.tolist()), tuple(new.tolist())
    return Drift(tuple(edges.tolist()), *shares, found.psi, found.p if is_enough else None)


def tenths(values: Floats, cases: Cases) -> Floats:
    """The highest value in each tenth but the last. Tied tenths are one."""
    return np.unique(np.quantile(values, _TENTHS, weights=cases.mass, method="inverted_cdf"))


def stability(first: tuple[Codes, Cases], later: tuple[Codes, Cases]) -> Stability:
    """From each row's bin. An empty bin is given half a case, where the index would otherwise be infinite."""
    size = int(max(first[0].max(), later[0].max())) + 1
    shares = np.array([cases.weigh_by(bins, size) / cases.weighted_total(len(bins)) for bins, cases in (first, later)])
    is_filled = shares.any(axis=0)
    shares = shares[:, is_filled]
    units = np.array([[cases.even_units(len(bins))] for bins, cases in (first, later)])
    before, after = np.where(shares > 0, shares, np.minimum(0.5 / units, shares.max(axis=0)))
    index = float(((after - before) * np.log(after / before)).sum())
    # Pearson's statistic is tested in its place, since a nearly empty bin inflates the index.
    both = first[1].joined(later[1])
    spreads = _spreads(np.concatenate([first[0], later[0]]), both, size)[is_filled]
    pearson = ((shares[1] - shares[0]) ** 2 / spreads).sum() / (1 / units).sum()
    return Stability(index, chi_squared_p(pearson, max(len(before) - 1, 1)))


def _spreads(bins: Codes, cases: Cases, size: int) -> Floats:
    """Each bin's part of the variance: its share of the cases, or more where its cases weigh more."""
    squares = cases.weigh_by(bins, size, cases.weights)
    return np.asarray(squares / squares.sum())
