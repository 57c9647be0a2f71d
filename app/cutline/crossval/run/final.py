"""The tuned model, refitted once: its test, and what can be said about how it works."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.crossval.cases import Rows
from cutline.crossval.learners.base import Fit, Floats, Params, Trouble
from cutline.crossval.learners.explanation import Effect, Explanation
from cutline.crossval.run import cutoffs, measures
from cutline.crossval.run.job import RunPlan
from cutline.crossval.run.measures import HeldOut
from cutline.stats.estimate import Estimate

_IMPORTANCE_ROWS = 1_000
_SHUFFLES, _FEW_PREDICTORS = 3, 12  # with more predictors, each is shuffled once
_COPIES_AT_ONCE = 16
_MOST_SHUFFLED = 200  # predictors; with more, importance would cost many times the run itself


@dataclass(frozen=True, eq=False)
class FinalModel:
    explanation: Explanation
    cutoff: float | None  # None with three or more classes
    trouble: Trouble | None
    held_out: HeldOut | None  # for the test cases


def refit(model: int, candidate: int, job: RunPlan) -> FinalModel:
    params, test = job.grids[model].candidates[candidate], job.parts[1]
    fit = job.fit(model, job.final_rows, params)
    cuts, explanation = cutoffs.learn(fit, job.plan), fit.explain()
    if explanation is None and fit.coding and not fit.failed and len(job.cases.features) <= _MOST_SHUFFLED:
        tested = [(fit, test)] if len(test) else _inner_fits(job, model, params)
        explanation = Explanation(importances=_importances(job, tested, cuts) if tested else ())
    held_out = HeldOut.of(job.cases, test, fit.predict(test), cuts) if len(test) and not fit.failed else None
    cutoff = float(cuts[0]) if len(job.cases.classes) == 2 else None
    return FinalModel(explanation or Explanation(), cutoff, fit.troubles.get(0), held_out)


def _inner_fits(job: RunPlan, model: int, params: Params) -> list[tuple[Fit, Rows]]:
    """Fits, each with rows that it has not seen, until there are enough such rows. The latest period comes first."""
    sides = job.inner_sides(job.parts[0])[::-1]
    enough = 1 + sum(np.cumsum([len(rows) for _, rows in sides]) < _IMPORTANCE_ROWS / 2)
    return [(job.fit(model, train, params), rows) for train, rows in sides[:enough]]


def _importances(job: RunPlan, tested: list[tuple[Fit, Rows]], cuts: Floats) -> tuple[Effect, ...]:
    """How much worse the optimised metric gets, on held-out rows, when one predictor is shuffled."""
    cases, random = job.cases, np.random.default_rng((job.plan.seed, 6))
    tested = [(fit, random.permutation(rows)[: _IMPORTANCE_ROWS // len(tested)]) for fit, rows in tested]
    shuffles = _SHUFFLES if len(cases.features) <= _FEW_PREDICTORS else 1
    shuffled = [None, *np.repeat(range(len(cases.features)), shuffles).tolist()]
    merits: list[float] = []
    for start in range(0, len(shuffled), _COPIES_AT_ONCE):
        batch = shuffled[start : start + _COPIES_AT_ONCE]
        parts = [HeldOut.of(cases, rows, _with_shuffles(fit, rows, batch, random), cuts) for fit, rows in tested]
        merits += measures.measure(cases, HeldOut.joined(parts), job.metrics[:1])[:, 0].tolist()
    losses = job.sign * (merits[0] - np.reshape(merits[1:], (-1, shuffles)).mean(axis=1))
    ranked = sorted(zip(losses.tolist(), cases.features, strict=True), key=lambda pair: -pair[0])
    return tuple(Effect(feature.name, Estimate(loss)) for loss, feature in ranked if not np.isnan(loss))


def _with_shuffles(fit: Fit, rows: Rows, shuffled: list[int | None], random: np.random.Generator) -> Floats:
    """Copies x rows x classes, each copy of the rows with one predictor shuffled. One call predicts them all."""
    features = []
    for index, feature in enumerate(fit.cases.features):
        copies = [random.permutation(rows) if index == which else rows for which in shuffled]
        features.append(replace(feature, values=feature.values[np.concatenate(copies)]))
    return fit.predict(np.arange(len(shuffled) * len(rows)), features).reshape(len(shuffled), len(rows), -1)
