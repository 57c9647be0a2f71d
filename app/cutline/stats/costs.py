"""The expected cost of a case, given what each cell of the matrix costs."""

import numpy as np

from cutline.stats import intervals
from cutline.stats.cases import Amounts, Floats, Mask
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.intervals import SEED
from cutline.stats.matrix import Matrix
from cutline.stats.shares import effective_size

METHOD = f"Bayesian bootstrap with Jeffreys’s prior, seed {SEED}"
DRAWS = 2_000
PRIOR, _MOST_PRIOR = 0.5, 2  # cases for each price, and for all prices together


def expected_cost(matrix: Matrix, costs: Floats, shares: Floats | None = None) -> Estimate:
    """`shares` puts other sizes in place of the actual classes' own; the uncertainty stays that of the real counts."""
    everything = np.ones(costs.shape, bool)
    if shares is None:
        strata = [(everything, 1.0)]
    else:
        strata = [(everything & (np.arange(len(costs)) == row)[:, None], share) for row, share in enumerate(shares)]
    if not all(matrix.counts[cells].any() for cells, _ in strata):
        return undefined(intervals.NO_CASES if shares is None else "It needs cases of both classes.")
    random = np.random.default_rng(SEED)
    value, draws = 0.0, np.zeros(DRAWS)
    for cells, share in strata:
        prices, which = np.unique(costs[cells], return_inverse=True)
        amounts = np.bincount(which, matrix.cells[cells])
        value += float(share * prices @ amounts / amounts.sum())
        if not matrix.is_simple:
            amounts = amounts * _effective_cases(matrix, costs, cells, prices, amounts) / amounts.sum()
        # The prior keeps a dear mistake that happened not to occur from counting as impossible.
        likely = random.dirichlet(amounts + min(PRIOR, _MOST_PRIOR / len(prices)), DRAWS)
        draws += share * (likely * prices).sum(axis=1)
    return intervals.percentile(value, draws, METHOD)


def cost_of_always(matrix: Matrix, costs: Floats, shares: Floats | None = None) -> Floats:
    """For each class, the cost a case of predicting it for everyone."""
    if shares is None:
        shares = matrix.margins[0] / (matrix.weighted_total or 1)
    return shares @ costs


def _effective_cases(matrix: Matrix, costs: Floats, cells: Mask, prices: Floats, amounts: Amounts) -> float:
    total = float(amounts.sum())
    errors = cells * (costs - prices @ amounts / total) * matrix.weighted_total / total
    variance = matrix.variance(lambda rows, columns: errors[rows, columns])
    spread, rarity = intervals.weighted_variance(prices, amounts), 1 - amounts.max() / total
    return effective_size(variance, spread, matrix.even_units(cells), rarity, matrix.is_uneven)
