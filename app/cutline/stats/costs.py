"""The expected cost of a case, given what each cell of the matrix costs."""

import numpy as np
from numpy.typing import NDArray

from cutline.stats import intervals
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.overall import NO_CASES
from cutline.stats.prevalence import RESAMPLES, SEED
from cutline.stats.sweep import Floats

METHOD = f"Bayesian bootstrap with Jeffreys’s prior, seed {SEED}"


def expected_cost(counts: NDArray[np.int64], costs: Floats, shares: Floats | None = None) -> Estimate:
    """`shares` puts other sizes in place of the actual classes' own; the uncertainty stays that of the real counts."""
    strata = [(counts, costs, 1.0)] if shares is None else list(zip(counts, costs, shares, strict=True))
    if not all(cells.any() for cells, _, _ in strata):
        return undefined(NO_CASES if shares is None else "It needs cases of both classes.")
    random = np.random.default_rng(SEED)
    value, draws = 0.0, np.zeros(RESAMPLES)
    for cells, prices, share in strata:
        levels, which = np.unique(prices, return_inverse=True)
        cases = np.bincount(which.ravel(), cells.ravel())
        value += share * float(levels @ cases / cases.sum())
        # The prior keeps a dear mistake that happened not to occur from counting as impossible.
        draws += share * (random.dirichlet(cases + min(0.5, 2 / len(levels)), RESAMPLES) * levels).sum(axis=1)
    around = intervals.percentile(float(value), draws, METHOD)
    if around.low is None or around.high is None:
        return around
    return Estimate(float(value), min(around.low, float(value)), max(around.high, float(value)), METHOD)


def cost_of_always(counts: NDArray[np.int64], costs: Floats, shares: Floats | None = None) -> Floats:
    """For each class, the cost a case of predicting it for everyone."""
    return (counts.sum(axis=1) / max(counts.sum(), 1) if shares is None else shares) @ costs
