"""How much a choice flatters the cases that made it, found by choosing in resamples and judging on what they lack."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.stats import resampling
from cutline.stats.areas import NEEDS_BOTH
from cutline.stats.cases import Amounts, Floats, Ints
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.intervals import SEED, TAIL
from cutline.stats.prevalence import reweighted
from cutline.stats.resampling import Resamples
from cutline.stats.scores import Scores
from cutline.stats.search import Goal, optima, resampled_optima
from cutline.stats.sweep import Sweep

RESAMPLES = 500
METHOD = f"out-of-bag correction for optimism, {RESAMPLES:,} resamples, seed {SEED}"
_BATCH = 250  # resamples searched at once, which bounds the memory
POINTS = 120  # of each class, among which a resample of clusters or weighted cases chooses
_MOST_STRETCH = 2.5
_ROUNDING = 1e-9
_MARKER_LEVELS = 128


class ResampledChoices(NamedTuple):
    real: Amounts  # tp and fp of each resample's cut among all the cases, 2 x resamples
    called: Floats  # the positives and negatives that resamples lack, and their cuts call positive
    lacking: Floats  # all that they lack


@dataclass(frozen=True, eq=False)
class Rechosen:
    """The rule's choice in each resample where it could be met."""

    sweep: Sweep
    real: Amounts  # tp and fp of each choice among all the cases, 2 x resamples
    apparent: Floats  # tp and fp of the real choice
    honest: Floats  # what as many new cases would give

    def __len__(self) -> int:
        return int(self.real.shape[1])

    def thresholds(self) -> Floats:
        cuts, which = np.unique(self.real, axis=1, return_inverse=True)
        return np.array([self.sweep.threshold_for(tp, fp) for tp, fp in cuts.T.tolist()])[which.ravel()]

    def corrected(
        self,
        apparent: Estimate,
        of_counts: Callable[..., Floats],
        bounds: tuple[float, float],
        prevalence: float | None = None,
        ratio: bool = False,
    ) -> Estimate:
        """The figure and its interval, moved to what new cases would give. `of_counts` takes tp, fn, fp and tn."""
        if apparent.value is None:
            return apparent
        if len(self) < RESAMPLES / 2:
            return undefined("The rule cannot be met in most resamples, so it cannot be corrected.")
        tp, fp = np.column_stack([self.apparent, self.honest])
        outcomes = reweighted(tp, self.sweep.positive_total - tp, fp, self.sweep.negative_total - fp, prevalence)
        with np.errstate(divide="ignore", invalid="ignore"):
            own, new = of_counts(*outcomes).tolist()
        if not np.isfinite([own, new]).all():
            return undefined("It is undefined on the cases that resamples leave out.")
        return moved(apparent, apparent.value + new - own, bounds, ratio)


def middle_of(thresholds: Floats) -> tuple[float, float]:
    """The ends of the middle 95% of them."""
    low, high = np.quantile(thresholds, [TAIL, 1 - TAIL], method="closest_observation").tolist()
    return low, high


def cost_on_new_cases(apparent: Estimate, resamples: Resamples, extra: Floats, sizes: Floats) -> Estimate:
    """`extra` is what each resample's cut costs each unit beyond the real cut, and `sizes` are the units'."""
    assert apparent.value is not None
    regret, unseen = float((resamples.left_out * extra).sum()), float(resamples.left_out.sum(axis=0) @ sizes)
    return moved(apparent, apparent.value + (max(regret, 0) / unseen if unseen else 0), (-np.inf, np.inf))


def moved(
    apparent: Estimate, value: float, bounds: tuple[float, float], ratio: bool = False, method: str = METHOD
) -> Estimate:
    """To a corrected value. A limit near the edge of the range moves less, so that the edge stays possible."""
    floor, ceiling = bounds
    start, value = apparent.value, min(max(value, floor), ceiling)
    if start is None or apparent.low is None or apparent.high is None:
        return Estimate(value, reason=apparent.reason)

    def limit(end: float, edge: float) -> float:
        if not np.isfinite(edge):
            return end * value / start if ratio and start and value else end + value - start
        return end if start == edge else edge + (end - edge) * (value - edge) / (start - edge)

    low, high = limit(apparent.low, floor), limit(apparent.high, ceiling)
    if not ratio:  # the correction is itself uncertain, by about its own size
        low = max(value - math.hypot(value - low, value - start), floor)
        high = min(value + math.hypot(high - value, value - start), ceiling)
    return Estimate(value, low, high, f"{apparent.method}, moved by the {method}", moved_from=apparent.method)


def rechoose(sweep: Sweep, goal: Goal) -> Rechosen:
    choices = _choices_of_cases(sweep, goal) if sweep.is_simple else _choices_of_units(sweep, goal)
    return judged(sweep, choices, _real_choice(sweep, goal), goal)


def judged(sweep: Sweep, choices: ResampledChoices, apparent: Floats, goal: Goal | None = None) -> Rechosen:
    """`apparent` is the tp and fp of the real choice."""
    totals = np.array([sweep.positive_total, sweep.negative_total], dtype=np.float64)
    if not (choices.real.size and choices.lacking.all()):
        return Rechosen(sweep, choices.real, apparent, apparent)
    out_of_bag = choices.called / choices.lacking * totals
    loss = out_of_bag - choices.real.mean(axis=1)
    loss = np.array([min(loss[0], 0), max(loss[1], 0)])  # a gain on new cases can only be noise
    if goal is not None and goal.is_trade_off:
        # Resamples' cuts are also worse than the real one on all the cases. That loss falls on the classes alike.
        own, shifted, unseen = goal.merit(*np.column_stack([apparent, apparent + loss, out_of_bag])).tolist()
        if own > shifted:
            loss *= np.clip((own - unseen) / (own - shifted), 1, _MOST_STRETCH)
    return Rechosen(sweep, choices.real, apparent, np.clip(apparent + loss, 0, totals))


def _real_choice(sweep: Sweep, goal: Goal) -> Floats:
    searched = sweep.unweighted if goal.in_real_cases else sweep
    cuts = optima(searched, goal).real
    if not cuts.size:
        return np.zeros(2)
    threshold = searched.threshold_for(*cuts[:, -1 if sweep.low_is_positive else 0].tolist())
    return np.ravel(sweep.cuts_at(np.array([threshold]))).astype(np.float64)


def _choices_of_cases(sweep: Sweep, goal: Goal) -> ResampledChoices:
    random = np.random.default_rng(SEED)
    real, called, lacking = [], np.zeros(2), np.zeros(2)
    for _ in range(RESAMPLES // _BATCH):
        best, left_out = resampled_optima(sweep, goal, _BATCH, random)
        met, chosen = _middle_of_each(best.resample, random)
        real.append(best.real[:, chosen])
        reach = np.full(_BATCH, -1)
        reach[met] = real[-1].sum(axis=0)
        reach = reach[left_out.resample]
        called += np.einsum("ij,j->i", left_out.cases, left_out.end <= reach)
        lacking += np.einsum("ij,j->i", left_out.cases, reach >= 0)
    return ResampledChoices(np.hstack(real), called, lacking)


def _choices_of_units(sweep: Sweep, goal: Goal) -> ResampledChoices:
    cuts = sweep.thinned_cuts(POINTS)
    resamples, called = resampling.called_by_unit(sweep, cuts, RESAMPLES)
    counted = resampling.called_by_unit(sweep, cuts, RESAMPLES, in_real_cases=True)[1] if goal.in_real_cases else called
    with np.errstate(invalid="ignore"):
        merit = goal.merit(*resampling.drawn_rates(resamples, counted) * counted[:, :, -1].sum(axis=1)[:, None, None])
    return choices_by_merit(resamples, np.array(cuts), called, merit)


def choices_by_merit(resamples: Resamples, cuts: Amounts, called: Floats, merit: Floats) -> ResampledChoices:
    """`called` is each unit's tp and fp at each of the cuts, and `merit` each cut's in each resample."""
    with np.errstate(invalid="ignore"):
        best = merit.max(axis=1, keepdims=True)
        is_best = (merit >= best - _ROUNDING * np.abs(best)) & np.isfinite(best)
    is_best &= ((resamples.times @ called[:, :, -1].T) > 0).all(axis=1, keepdims=True)
    resample, cut = np.nonzero(is_best)
    met, chosen = _middle_of_each(resample, np.random.default_rng(SEED))
    left_out = resamples.left_out[met]
    unseen = np.einsum("ru,cur->c", left_out, called[:, :, cut[chosen]])
    return ResampledChoices(cuts[:, cut[chosen]], unseen, called[:, :, -1] @ left_out.sum(axis=0))


def _middle_of_each(resample: Ints, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Cases that a resample lacks leave a run of equal cuts; a threshold would fall in the middle of it."""
    met, first, count = np.unique(resample, return_index=True, return_counts=True)
    return met, first + (count - random.integers(2, size=len(first))) // 2


def best_of(markers: Sequence[tuple[Scores, int]]) -> Estimate:
    """The ROC AUC to expect of whichever marker has the highest, as Tsamardinos (2018). All are on the same rows."""
    apparent = [scores.areas(index).roc_auc for scores, index in markers]
    if any(each.value is None for each in apparent):
        return undefined(NEEDS_BOTH)
    winner = int(np.argmax([each.value or 0 for each in apparent]))
    resamples = Resamples.of(markers[0][0].cases, len(markers[0][0]), RESAMPLES)
    weights = np.array([resamples.times, resamples.left_out])
    drawn, unseen = np.stack([_aucs(weights @ _levels_by_unit(resamples, *marker)) for marker in markers], axis=2)
    usable = np.isfinite(drawn[:, 0]) & np.isfinite(unseen[:, 0])
    if not usable.any():
        return undefined("There are too few cases to correct it.")
    drawn, unseen = drawn[usable], unseen[usable]
    # Judging the real winner on the same left-out cases takes out most of the resampling's noise.
    optimism = float(np.mean(unseen[:, winner] - unseen[np.arange(len(drawn)), drawn.argmax(axis=1)]))
    method = f"out-of-bag correction for choosing the best, {RESAMPLES} resamples, seed {SEED}"
    return moved(apparent[winner], (apparent[winner].value or 0) - max(optimism, 0), (0, 1), method=method)


def _levels_by_unit(resamples: Resamples, scores: Scores, index: int) -> Floats:
    """Each unit's negatives at each level of the score, rising, and then its positives."""
    sweep = scores.sweep(index)
    shares = np.linspace(0, 1, _MARKER_LEVELS // 2)
    levels = np.unique([side.last_within(shares * side.total) for side in sweep.sides])
    level = levels.searchsorted(-scores.column(index) if sweep.low_is_positive else scores.column(index), "right")
    return resamples.totals(level + (len(levels) + 1) * (scores.truth == index), 2 * (len(levels) + 1))


def _aucs(amounts: Floats) -> Floats:
    negatives, positives = np.split(amounts, 2, axis=-1)
    wins = (positives * (negatives.cumsum(axis=-1) - negatives / 2)).sum(axis=-1)
    with np.errstate(invalid="ignore"):
        return np.asarray(wins / (positives.sum(axis=-1) * negatives.sum(axis=-1)))
