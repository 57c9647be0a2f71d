"""How far a rule's cut-off wanders, and how much it flatters the cases that chose it (Harrell's bootstrap)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.stats.estimate import Estimate
from cutline.stats.prevalence import SEED, reweighted
from cutline.stats.search import Goal, optima
from cutline.stats.sweep import Floats, Ints, Sweep

RESAMPLES = 1_000
METHOD = f"bootstrap correction for optimism, {RESAMPLES:,} resamples within each class, seed {SEED}"
_BATCH = 250  # resamples searched at once, which bounds the memory


@dataclass(frozen=True, eq=False)
class Rechosen:
    """The rule's choice in each resample where it could be met."""

    sweep: Sweep
    drawn: Floats  # tp and fp in the resample, 2 x resamples
    real: Ints  # the same cut-off applied to the real cases

    def __len__(self) -> int:
        return self.real.shape[1]

    def thresholds(self) -> Floats:
        cuts, which = np.unique(self.real, axis=1, return_inverse=True)
        return np.array([self.sweep.threshold_for(tp, fp) for tp, fp in cuts.T.tolist()])[which.ravel()]

    def corrected(
        self,
        apparent: Estimate,
        of_counts: Callable[..., Any],
        bounds: tuple[float, float],
        prevalence: float | None = None,
        ratio: bool = False,
    ) -> Estimate:
        """The figure and its interval, moved by the mean amount that a resample overrates its own choice."""
        if apparent.value is None:
            return apparent
        m, n = len(self.sweep.positives), len(self.sweep.negatives)
        with np.errstate(divide="ignore", invalid="ignore"):
            own, real = (
                of_counts(*reweighted(tp, m - tp, fp, n - fp, prevalence)) for tp, fp in (self.drawn, self.real)
            )
            gaps = np.log(own / real) if ratio else own - real
        gaps = gaps[np.isfinite(gaps)]
        if len(gaps) < RESAMPLES / 2:
            return Estimate(None, reason="It is undefined in most resamples, so it cannot be corrected.")
        optimism = float(gaps.mean())
        floor, ceiling = bounds
        start = apparent.value
        value = float(np.clip(start * np.exp(-optimism) if ratio else start - optimism, floor, ceiling))
        if apparent.low is None or apparent.high is None:
            return Estimate(value, reason=apparent.reason)

        def moved(end: float) -> float:
            """An end close to the edge of the range moves less, in proportion, so that the edge stays possible."""
            edge = ceiling if end > start else floor
            if not np.isfinite(edge):
                return end * value / start if ratio else end + value - start
            return end if start == edge else edge + (end - edge) * (value - edge) / (start - edge)

        return Estimate(value, moved(apparent.low), moved(apparent.high), f"{apparent.method}, moved by the {METHOD}")


def rechoose(sweep: Sweep, goal: Goal) -> Rechosen:
    random = np.random.default_rng(SEED)
    drawn, real = [], []
    for _ in range(RESAMPLES // _BATCH):
        best = optima(sweep, goal, _BATCH, random)
        # Cases that a resample lacks leave a run of equal cuts; a threshold would fall in the middle of it.
        _, first, count = np.unique(best.resample, return_index=True, return_counts=True)
        middle = first + (count - random.integers(2, size=len(first))) // 2
        drawn.append(best.drawn[:, middle])
        real.append(best.real[:, middle])
    return Rechosen(sweep, np.hstack(drawn), np.hstack(real))
