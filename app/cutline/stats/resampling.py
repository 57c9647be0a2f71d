"""The bootstrap of whole clusters, or of weighted cases, as sums over units, so that no resample is ever laid out."""

from dataclasses import dataclass

import numpy as np

from cutline.stats.cases import Cases, Codes, Floats, Ints, Mask
from cutline.stats.intervals import SEED
from cutline.stats.sweep import Cuts, Sweep

_MOST_UNITS = 500  # more are pooled at random into this many, which keeps their variance
_MOST_PIECES = 200_000


@dataclass(frozen=True, eq=False)
class Resamples:
    rows: Ints  # the row of each real case
    weights: Floats
    units: Ints
    times: Floats  # that each unit is drawn, resamples x units

    @classmethod
    def of(cls, cases: Cases, size: int, resamples: int) -> "Resamples":
        random = np.random.default_rng(SEED)
        rows, weights = cases.spelt_out(size, _MOST_PIECES)
        if cases.clusters is None:
            count, owners = len(rows), np.arange(len(rows))
        else:
            is_used = np.bincount(cases.clusters) > 0
            count, owners = int(is_used.sum()), (np.cumsum(is_used) - 1)[cases.clusters[rows]]
        pools = min(count, _MOST_UNITS)
        units = (random.permutation(count) % pools)[owners]
        drawn = random.integers(pools, size=(resamples, pools)) + pools * np.arange(resamples)[:, None]
        times = np.bincount(drawn.ravel(), minlength=resamples * pools).reshape(resamples, pools)
        return cls(rows, weights, units, times.astype(np.float64))

    @property
    def left_out(self) -> Floats:
        """1 for each unit that a resample lacks."""
        return np.where(self.times, 0.0, 1.0)

    def totals(self, codes: Codes | Mask, size: int, values: Floats | None = None) -> Floats:
        """Each unit's weighted total for each code, of cases or of `values`: units x size."""
        weights = self.weights if values is None else self.weights * values[self.rows]
        pools = self.times.shape[1]
        totals = np.bincount(self.units * size + codes[self.rows], weights, pools * size)
        return totals.astype(np.float64, copy=False).reshape(pools, size)


def called_by_unit(sweep: Sweep, cuts: Cuts, count: int, in_real_cases: bool = False) -> tuple[Resamples, Floats]:
    """`count` resamples, and each unit's tp and fp at cuts that run from nobody to everybody: 2 x units x cuts."""
    size = len(cuts.tp)
    codes = []
    for place, (side, amounts) in enumerate(zip(sweep.sides, cuts, strict=True)):
        rows = np.append(side.rows_within(amounts[:-1]), len(side.scores))
        codes.append(np.repeat(np.arange(size) + place * size, np.diff(rows, prepend=0))[::-1])
    cases = sweep.positive_cases.joined(sweep.negative_cases)
    resamples = Resamples.of(cases.unweighted() if in_real_cases else cases, sweep.rows, count)
    totals = resamples.totals(np.concatenate(codes), 2 * size)
    return resamples, totals.reshape(-1, 2, size).cumsum(axis=2).transpose(1, 0, 2)


def drawn_rates(resamples: Resamples, called: Floats) -> Floats:
    """The true and false positive rates in each resample: 2 x resamples x cuts. NaN where it lacks the class."""
    drawn = resamples.times @ called
    with np.errstate(invalid="ignore"):
        return np.asarray(drawn / drawn[:, :, -1:])
