"""Testing the models' differences, each pair on the cases that it shares."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cutline.analyses.calls import calls
from cutline.analyses.compare.contenders import Contender, are_cut_alike
from cutline.analyses.needs import dataset_of
from cutline.analyses.subsets import on_cases
from cutline.data.dataset import Predictions
from cutline.stats import differences
from cutline.stats.cases import Mask
from cutline.stats.count_metrics import NO_TEST
from cutline.stats.differences import Difference
from cutline.stats.estimate import undefined
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.from_crossval import quoted_difference
from cutline.study.pairing import side_by_side

MOST_FOR_ALL_PAIRS = 12
AUC = "roc_auc"
_MEASURES = (AUC, "accuracy", "sensitivity", "specificity")
_PAIRS_KEPT = 200


class Obstacle(Enum):
    """Why a difference, however clear, says nothing of which model is better. The values are for JSON."""

    DIRECTION = "direction_unconfirmed"
    CUTOFFS = "cutoffs_chosen_differently"
    SHARED_TRAINING = "shared_training_rows"


class Pair(NamedTuple):
    first: Contender
    second: Contender
    shared: tuple[Evaluation, Evaluation] | None  # both on the cases that they share; None if the cases are different

    @property
    def shared_cases(self) -> int | None:
        return None if self.shared is None else self.shared[0].matrix.total


class Comparison(NamedTuple):
    pair: Pair
    measure: str  # a metric's key
    difference: Difference
    obstacle: Obstacle | None
    adjusted: float | None = None  # by Holm's method, over the pairs tested on this measure


def comparisons(evaluation: Evaluation, models: list[Contender], only_auc: bool = False) -> list[Comparison]:
    made = [comparison for pair in pairs_of(evaluation, models) for comparison in _compared(pair, only_auc)]
    result = []
    for measure in _MEASURES:
        family = [each for each in made if each.measure == measure]
        adjusted = differences.holm([each.difference.p for each in family])
        result += [each._replace(adjusted=p) for each, p in zip(family, adjusted, strict=True)]
    return result


def pairs_of(evaluation: Evaluation, models: list[Contender]) -> list[Pair]:
    """Every pair with the same classes; of very many models, the one on show against each other one."""
    chosen = list(combinations(models, 2))
    if len(models) > MOST_FOR_ALL_PAIRS:
        shown = models[evaluation.index]
        chosen = [(shown, other) for other in models if other is not shown]
    return [
        pair_of(first, second)
        for first, second in chosen
        if set(first.evaluation.matrix.classes) == set(second.evaluation.matrix.classes)
    ]


def pair_of(first: Contender, second: Contender) -> Pair:
    return Pair(first, second, _on_shared_cases(first, second) if are_paired(first, second) else None)


def are_paired(first: Contender, second: Contender) -> bool:
    is_one_file = first.source == second.source
    return first.has_cases and second.has_cases and (is_one_file or (first.same_cases and second.same_cases))


def _on_shared_cases(first: Contender, second: Contender) -> tuple[Evaluation, Evaluation] | None:
    a, b, is_one_file = first.evaluation, second.evaluation, first.source == second.source
    if is_one_file and a.own.truth is b.own.truth:
        return a, b

    def shared() -> Predictions | None:
        own = dataset_of(a.study)
        both = own.predictions if is_one_file else side_by_side(own, dataset_of(b.study))
        if both is None:
            return None
        part = both.shared_by(a.index, b.index if is_one_file else len(own.predictions.models) + b.index)
        # Copies, since what is kept with a model must not refer to it.
        return replace(part, models=tuple(map(replace, part.models)))

    part = a.remembered("shared cases", b.identity, shared, 2 * len(a.own.truth), keep=_PAIRS_KEPT)
    return None if part is None or not len(part) else (on_cases(a, part, 0), on_cases(b, part, 1))


def _compared(pair: Pair, only_auc: bool) -> Iterator[Comparison]:
    first, second = pair.first, pair.second
    obstacle = Obstacle.DIRECTION if first.seems_reversed or second.seems_reversed else None
    over_splits = _crossval_difference(first, second)
    if first.is_scored and second.is_scored:
        yield Comparison(pair, AUC, over_splits or _auc_difference(pair), obstacle)
    if only_auc:
        return
    if over_splits is not None:
        obstacle = Obstacle.SHARED_TRAINING
    elif obstacle is None and not are_cut_alike([first, second]):
        obstacle = Obstacle.CUTOFFS
    for measure in _MEASURES[1:] if first.evaluation.is_binary else ("accuracy",):
        yield Comparison(pair, measure, _share_difference(pair, measure), obstacle)


def _crossval_difference(first: Contender, second: Contender) -> Difference | None:
    if first.source is not None or second.source is not None or not (first.has_cases and second.has_cases):
        return None
    return quoted_difference(first.evaluation.study, first.evaluation.index, second.evaluation.index)


def _auc_difference(pair: Pair) -> Difference:
    """Of several classes, in the AUC averaged over them."""
    a, b = pair.shared or (pair.first.evaluation, pair.second.evaluation)
    ours, theirs = a.scores, b.scores
    assert ours is not None and theirs is not None
    own, other = (each.positive_index if each.is_binary else None for each in (a, b))
    test = differences.unpaired_auc if pair.shared is None else differences.paired_auc
    key, work = (b.identity, own, pair.shared is None), 2 * ours.values.size
    return ours.memo.get("auc difference", key, lambda: test(ours, own, theirs, other), work, _PAIRS_KEPT)


def _share_difference(pair: Pair, measure: str) -> Difference:
    first, second = pair.first.evaluation, pair.second.evaluation
    if measure == "accuracy" and first.evidence.prevalence is not None:
        return Difference(undefined(NO_TEST), "")
    if pair.shared is None:
        return differences.two_shares(METRICS[measure].share(first.evidence), METRICS[measure].share(second.evidence))
    a, b = pair.shared
    key = (b.identity, a.decision, b.decision)
    work = len(a.own.truth) // (8 if a.own.cases.is_plain else 1)
    return a.remembered("paired shares", key, lambda: _paired_shares(a, b), work, keep=_PAIRS_KEPT)[measure]


def _paired_shares(a: Evaluation, b: Evaluation) -> dict[str, Difference]:
    """For each measure, on the cases that it is a share of."""
    (actual, predicted), cases = calls(a), a.own.cases
    ours, theirs = actual == predicted, np.equal(*calls(b))
    among = {"accuracy": np.ones(len(actual), bool)}
    if a.is_binary:
        is_positive = actual == a.matrix.classes.index(a.positive)
        among |= {"sensitivity": is_positive, "specificity": ~is_positive}

    def test(rows: Mask) -> Difference:
        if not cases.is_plain:
            return differences.paired_shares(ours[rows], theirs[rows], cases.take(rows))
        # Counting is many times quicker than picking the rows out.
        only_ours, only_theirs = (np.count_nonzero(only & rows) for only in (ours > theirs, ours < theirs))
        return differences.mcnemar(int(only_ours), int(only_theirs), int(np.count_nonzero(rows)))

    return {measure: test(rows) for measure, rows in among.items()}
