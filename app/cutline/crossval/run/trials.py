"""One grid on one split, and what a run of such trials says about its candidates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.crossval.cases import Rows
from cutline.crossval.learners.base import Trouble
from cutline.crossval.learners.catalogue import ModelGrid
from cutline.crossval.results.outcome import EVEN
from cutline.crossval.run import cutoffs, measures
from cutline.crossval.run.job import RunPlan
from cutline.crossval.run.measures import Floats, HeldOut
from cutline.crossval.schemes import SCHEMES
from cutline.stats.estimate import Estimate
from cutline.stats.intervals import Z
from cutline.stats.metrics import METRICS

_TRAINING_SPLITS = 10  # the most in which the training error is measured
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Trial:
    repeat: int
    values: Floats  # candidates x metrics
    overlap: float  # tested rows / training rows
    held_out: HeldOut | None = None  # kept where they are pooled or handed on
    training: HeldOut | None = None
    troubles: tuple[tuple[int, Trouble], ...] = ()
    failed: tuple[int, ...] = ()

    def only(self, candidate: int) -> "Trial":
        held_out = self.held_out and self.held_out.only(candidate)
        return Trial(self.repeat, self.values[candidate, None], self.overlap, held_out)


@dataclass(frozen=True)
class Tuning:
    candidate: int
    merit: float  # its mean metric, signed so that higher is better


def on_split(model: int, index: int, job: RunPlan) -> Trial:
    split = job.splits[index]
    train, test = job.sides(split)
    sample = None
    if len(job.grids[model].candidates) > 1 and index % -(-len(job.splits) // _TRAINING_SPLITS) == 0:
        size = min(len(train), job.grids[model].learner.load().training_sample)
        sample = np.random.default_rng((job.plan.seed, 5, index)).choice(train, size, replace=False)
    trial = _trial(job, model, train, test, job.metrics, job.pooled, sample)
    repeat = 0 if SCHEMES[job.design.scheme].overlapping else split.repeat
    needed = job.pooled or (split.repeat == 0 and not job.has_test_cases) or len(job.splits) == 1
    return replace(trial, repeat=repeat, held_out=trial.held_out if needed else None)


def search_inside(model: int, index: int, job: RunPlan) -> Tuning:
    """The candidate that one split's training rows alone would choose."""
    grid, sides = job.grids[model], job.inner_sides(job.sides(job.splits[index])[0])
    if not sides:
        return Tuning(grid.simplest_first()[len(grid.candidates) // 2], -np.inf)
    pooled = any(job.lacks_a_class(test) for _, test in sides)
    trials = [_trial(job, model, train, test, job.metrics[:1], pooled) for train, test in sides]
    return choose(job, grid, trials, pooled)


def _trial(
    job: RunPlan, model: int, train: Rows, test: Rows, keys: Sequence[str], pooled: bool, sample: Rows | None = None
) -> Trial:
    cases, fit = job.cases, job.fit(model, train)
    only_ranks = all(METRICS[key].needs_scores for key in keys)
    cuts = np.full(len(fit.settings), EVEN) if only_ranks else cutoffs.learn(fit, job.plan)
    held_out = HeldOut.of(cases, test, fit.predict(test), cuts)
    values = np.full((len(fit.settings), len(keys)), np.nan)
    if len(test) > 1:
        values = measures.measure(cases, held_out, keys)
    if cases.layout.time is None or (pooled and not job.quotes_latest):
        held_out = held_out.levelled(fit.shares, job.shares, pooled and fit.follows_shares)
    elif not fit.coding:
        held_out = held_out.levelled(fit.shares, job.shares, False)  # the baseline ranks no period above another
    training = None if sample is None else HeldOut.of(cases, sample, fit.predict(sample), cuts)
    return Trial(0, values, len(test) / len(train), held_out, training, tuple(fit.troubles.items()), tuple(fit.failed))


def pool(trials: Sequence[Trial]) -> list[HeldOut]:
    """Each repeat's predictions together."""
    repeats = defaultdict(list)
    for trial in trials:
        if trial.held_out:
            repeats[trial.repeat].append(trial.held_out)
    return [HeldOut.joined(parts) for parts in repeats.values()]


def figures(job: RunPlan, trials: Sequence[Trial], pooled: bool) -> Floats:
    """Splits (or repeats, if pooled) x candidates x metrics."""
    if not pooled:
        return np.array([trial.values for trial in trials])
    keys = job.metrics[: trials[0].values.shape[1]]
    return np.array([measures.measure(job.cases, held_out, keys) for held_out in pool(trials)])


def choose(job: RunPlan, grid: ModelGrid, trials: Sequence[Trial], pooled: bool) -> Tuning:
    """The best candidate, or the simplest near it. Ties go to the simpler, and gaps in the figures count against."""
    values = job.sign * figures(job, trials, pooled)[:, :, 0]
    means = measures.mean_and_sd(values)[0]
    failures = [candidate for trial in trials for candidate in trial.failed]
    gaps = np.isnan(values).sum(axis=0) + np.bincount(failures, minlength=len(means))
    is_whole = gaps == gaps.min()
    merits = np.where(is_whole & ~np.isnan(means), means, -np.inf)
    best, slack = int(merits.argmax()), _ROUNDING
    if job.plan.one_se and len(merits) > 1 and np.isfinite(merits[best]):
        slack = max(slack, _standard_error(job, [trial.only(best) for trial in trials], pooled))
    good_enough = is_whole & (merits >= merits[best] - slack)
    chosen = next(index for index in grid.simplest_first() if good_enough[index])
    return Tuning(chosen, float(merits[chosen]))


def _standard_error(job: RunPlan, trials: Sequence[Trial], pooled: bool) -> float:
    if not pooled and len(trials) > 1:
        spread = measures.mean_and_sd(figures(job, trials, pooled)[:, 0, 0])[1]
        return float(np.nan_to_num(spread) / len(trials) ** 0.5)
    estimate = next(iter(honest(job, trials, pooled)), Estimate(None))
    return 0.0 if estimate.low is None or estimate.high is None else (estimate.high - estimate.low) / (2 * Z)


def honest(job: RunPlan, trials: Sequence[Trial], pooled: bool) -> tuple[Estimate, ...]:
    """The figures of trials that have one candidate each, with intervals."""
    keys, values = job.metrics[: trials[0].values.shape[1]], figures(job, trials, pooled)[:, 0]
    if np.isnan(values).all():
        return ()
    if not pooled and len(trials) > 1:
        overlap = float(np.mean([trial.overlap for trial in trials]))
        columns = zip(keys, values.T, strict=True)
        return tuple(measures.corrected_mean(column, overlap, METRICS[key].range)[0] for key, column in columns)
    # Repeats see the same cases, so they steady the figure but do not narrow its interval.
    first = measures.estimates(job.cases, pool(trials)[0], keys)
    return tuple(map(_centred, first, measures.mean_and_sd(values)[0].tolist(), keys))


def _centred(estimate: Estimate, value: float, key: str) -> Estimate:
    if estimate.value is None or abs(value - estimate.value) < _ROUNDING:
        return estimate
    if estimate.low is None or estimate.high is None:
        return replace(estimate, value=value)
    shift, (floor, ceiling) = value - estimate.value, METRICS[key].range
    return Estimate(value, max(estimate.low + shift, floor), min(estimate.high + shift, ceiling), estimate.method)
