"""What an analysis needs of the data. Each function gives it, or raises a Problem that says what is missing."""

from cutline.data.cases.classes import classes_of
from cutline.data.dataset import Dataset
from cutline.stats.areas import NEEDS_BOTH
from cutline.stats.sweep import Sweep
from cutline.study.evaluation import Evaluation
from cutline.study.matching import column_named
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.problems import Problem


def is_scored(evaluation: Evaluation) -> bool:
    """Whether `sweep_of` would succeed."""
    return evaluation.has_curve


def has_probabilities(evaluation: Evaluation) -> bool:
    return evaluation.scores is not None and evaluation.scores.is_probability and evaluation.has_curve


def sweep_of(evaluation: Evaluation) -> Sweep:
    if evaluation.scores is None:
        raise Problem("This needs a score for each case.", "Labels or counts alone have no cut-off to move.")
    if evaluation.sweep is None:
        raise Problem(f"There is no score for {formats.quoted(evaluation.positive)}.")
    if not evaluation.sweep.has_both_classes:
        raise Problem(NEEDS_BOTH)
    return evaluation.sweep


def probabilities_of(evaluation: Evaluation) -> Sweep:
    if evaluation.scores is None or not evaluation.scores.is_probability:
        given = "there are only labels or counts" if evaluation.scores is None else "these scores are not"
        raise Problem(f"This needs probabilities from 0 to 1, and {given}.")
    return sweep_of(evaluation)


def dataset_of(study: Study) -> Dataset:
    if study.data is None:
        raise Problem("This needs a file with a row for each case.", "A matrix alone has no cases behind it.")
    return study.data


def values_of(evaluation: Evaluation, name: str) -> tuple[str, ...]:
    """The different values in a column."""
    column = column_named(dataset_of(evaluation.study), name)
    return evaluation.remembered("values", column, lambda: classes_of(column)[0], len(column.values) // 2)


def spare_columns(dataset: Dataset) -> list[str]:
    """Those that hold neither the truth nor a model."""
    roles = dataset.roles
    outputs = (name for model in roles.models for name in (model.predicted, *model.scores))
    used = {roles.truth, roles.count, roles.id, roles.weight, *outputs}
    return [name for name in dataset.table.names if name not in used]
