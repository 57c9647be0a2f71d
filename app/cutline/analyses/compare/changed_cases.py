"""The cases that another model fixed or broke, with what both models said of each."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from cutline.analyses.calls import calls
from cutline.analyses.compare.flips import are_right, pairs_with, rivals_of
from cutline.analyses.needs import dataset_of
from cutline.data.table import Column
from cutline.stats.cases import Codes, Mask
from cutline.study.evaluation import Evaluation
from cutline.text.formats import quoted
from cutline.work.memo import spend


@dataclass(frozen=True)
class Changed:
    kind: Literal["fixed", "broken"]
    by: str  # the other model's name

    def __str__(self) -> str:
        return f"{self.kind} by {quoted(self.by, 24)}"


class ChangedCases(NamedTuple):
    members: Mask  # among the cases of the model on show
    columns: tuple[Column, ...] = ()  # likewise
    key: Hashable = None  # what they depend on, beside the model on show


def changes_on_offer(evaluation: Evaluation) -> list[Changed]:
    return [change for name in rivals_of(evaluation) for change in (Changed("fixed", name), Changed("broken", name))]


def changed_cases(evaluation: Evaluation, changed: Changed) -> ChangedCases:
    size, pair = len(evaluation.own.truth), next(pairs_with(evaluation, [changed.by]), None)
    members = np.zeros(size, bool)
    if pair is None or pair.shared is None:
        return ChangedCases(members)
    spend(size // 4)
    first, second = pair.shared
    places = _places(evaluation, first)
    better, worse = (second, first) if changed.kind == "fixed" else (first, second)
    members[places] = are_right(better) & ~are_right(worse)
    predicted = np.full(size, -1, np.int32)
    predicted[places] = calls(second)[1]
    columns = [Column(f"Predicted by {changed.by}", predicted, second.matrix.classes)]
    for name, model in ((pair.first.name, first), (changed.by, second)):
        if (scores := model.scores) is not None:
            values = np.full(size, np.nan)
            values[places] = scores.values[np.arange(len(scores)), scores.truth] if scores.per_class else scores.values
            columns.append(Column(f"{'Actual class’s score' if scores.per_class else 'Score'}: {name}", values))
    return ChangedCases(members, tuple(columns), (second.identity, second.decision))


def _places(whole: Evaluation, part: Evaluation) -> Codes | slice:
    """Where the part's cases are among the whole's."""
    own, shared = whole.own.rows, part.own.rows
    if shared is None or shared is own:
        return slice(None)
    if own is None:
        return shared
    place_of_row = np.zeros(len(dataset_of(whole.study).table), np.intp)
    place_of_row[own] = np.arange(len(own))
    return place_of_row[shared]
