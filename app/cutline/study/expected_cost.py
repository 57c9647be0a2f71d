"""What the model's calls cost, and what giving everyone the same call would."""

from functools import partial
from typing import NamedTuple

import numpy as np

from cutline.stats import costs as cost_stats
from cutline.stats import optimism
from cutline.stats.areas import NEEDS_BOTH
from cutline.stats.cases import Floats
from cutline.stats.estimate import Estimate, undefined
from cutline.study.evaluation import Evaluation
from cutline.text.formats import brief, quoted
from cutline.text.problems import Problem
from cutline.work.memo import spend

_MOST_BASELINES = 5
_ROUNDING = 1e-12


class Baseline(NamedTuple):
    """Giving everyone one class."""

    name: str
    predicted: str
    cost: float  # per case


def expected_cost(evaluation: Evaluation, beyond: str | None = None) -> Estimate:
    """Per case. With `beyond`, less what predicting that class for everyone would cost."""
    spend(evaluation.matrix.counts.size)
    try:
        prices = evaluation.pricing.of_cells(evaluation.matrix.classes)
    except Problem as problem:  # another file lacks a column of costs
        return undefined(problem.what)
    if not evaluation.pricing.columns or evaluation.is_what_if:
        if beyond is not None:
            prices = prices - prices[:, [evaluation.matrix.classes.index(beyond)]]
        return cost_stats.expected_cost(evaluation.matrix, prices, _shares(evaluation))
    if evaluation.evidence.prevalence is not None and not evaluation.matrix.actual_totals.all():
        return undefined(NEEDS_BOTH)
    assert evaluation.memo is not None
    costs = evaluation.pricing.of_cases(evaluation.positive, of_labels=evaluation.threshold is None)
    if beyond is not None:
        lessened = partial(costs.beyond, flagging_all=beyond == evaluation.positive)
        costs = evaluation.memo.get("costs beyond", (costs, beyond), lessened, len(evaluation.own.truth), keep=2)
    threshold = 1 if evaluation.threshold is None else evaluation.threshold
    return evaluation.memo.get("cost by case", (costs, threshold), lambda: costs.estimate(threshold), 0, keep=2)


def baselines(evaluation: Evaluation) -> list[Baseline]:
    """Of several classes, only the few that are cheapest."""
    matrix = evaluation.matrix
    costs = cost_stats.cost_of_always(matrix, evaluation.pricing.of_cells(matrix.classes), _shares(evaluation)).tolist()
    if evaluation.is_binary:
        positive = matrix.classes.index(evaluation.positive)
        places = {"Flag everyone": positive, "Flag no one": 1 - positive}
        return [Baseline(name, matrix.classes[place], costs[place]) for name, place in places.items()]
    every = (
        Baseline(f"Always predict {quoted(name, 30)}", name, cost)
        for name, cost in zip(matrix.classes, costs, strict=True)
    )
    return sorted(every, key=lambda baseline: baseline.cost)[:_MOST_BASELINES]


def cost_finding(evaluation: Evaluation, apparent: Estimate) -> tuple[str, ...]:
    """One sentence, or none where there is no cost to give."""
    if apparent.value is None:
        return ()
    corrected = corrected_cost(evaluation, apparent)
    cost = apparent.value if corrected is None or corrected.value is None else corrected.value
    name, predicted, best = min(baselines(evaluation), key=lambda baseline: baseline.cost)
    start = f"The expected cost is {brief(cost)} per case"
    without = f"the best without a model ({name[0].lower()}{name[1:]}: {brief(best)})"
    saving = best - cost
    if abs(saving) < _ROUNDING:
        return (f"{start}, the same as {without}.",)
    # The cost without a model comes from the same cases, and is as uncertain as they are.
    excess = optimism.moved(expected_cost(evaluation, beyond=predicted), -saving, (-np.inf, np.inf))
    could_be_luck = excess.low is None or excess.high is None or excess.low <= 0 <= excess.high
    doubt = ", which could be luck" if could_be_luck else ""
    return (f"{start}, {brief(abs(saving))} {'less' if saving > 0 else 'more'} than {without}{doubt}.",)


def _shares(evaluation: Evaluation) -> Floats | None:
    share = evaluation.evidence.prevalence
    if share is None:
        return None
    return np.array([share if name == evaluation.positive else 1 - share for name in evaluation.matrix.classes])


def corrected_cost(evaluation: Evaluation, apparent: Estimate) -> Estimate | None:
    """What a rule's cut-off would cost on new cases, where it chose on these."""
    rule, scores, name = evaluation.rule, evaluation.scores, evaluation.cut_class
    if not evaluation.is_flattered or rule is None or scores is None or apparent.value is None:
        return None
    if evaluation.needs_every_cell(rule):
        prices, key = evaluation.pricing.of_cells(evaluation.data_classes), (name, evaluation.study.costs)
        rest = evaluation.rest_of_matrix(name)
        return scores.memo.get("corrected cost", key, lambda: rest.corrected_cost(apparent, prices), 3 * len(scores))
    if not evaluation.is_binary or evaluation.rechosen is None:
        return None
    if evaluation.pricing.columns and rule.key == "cost" and (threshold := evaluation.threshold) is not None:
        costs, work = evaluation.pricing.of_cases(name), 3 * len(scores)
        return scores.memo.get("corrected cost", costs, lambda: costs.corrected(apparent, threshold), work, keep=2)
    per_case = evaluation.pricing.of_outcomes(name).per_case
    return evaluation.rechosen.corrected(apparent, per_case, (-np.inf, np.inf), evaluation.prevalence_of(name))
