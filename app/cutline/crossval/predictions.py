"""A cross-validation's held-out predictions, each case once, as a Dataset."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cutline.crossval import findings
from cutline.crossval.results import wording
from cutline.crossval.results.outcome import EVEN, ModelOutcome
from cutline.crossval.results.result import CrossValidation
from cutline.crossval.schemes import SCHEMES
from cutline.data.dataset import Choices, Dataset, Model, ModelRoles, Predictions, Roles
from cutline.data.table import Column, Source, Table
from cutline.text.findings import Finding

_ACTUAL = "truth"  # a name by which any file's column of actual classes is recognised


def dataset_of(crossval: CrossValidation) -> Dataset:
    """For the window. It has the cases' other columns too, by which the results can be broken down."""
    setup, order = crossval.setup, np.argsort(crossval.predicted_rows)
    cases = crossval.cases.take(order)
    columns, roles = _case_columns(crossval, order, _ACTUAL if setup.target in ("row", "fold") else setup.target)
    models, model_roles = [], []
    for model in crossval.outcome.fitted:
        assert model.probabilities is not None
        scores = model_columns(crossval, model, model.probabilities[order])
        columns += scores
        model_roles.append(ModelRoles(None, tuple(column.name for column in scores)))
        if setup.positive is None:
            models.append(Model(model.name, class_scores=model.probabilities[order], is_probability=True))
        else:
            models.append(Model(model.name, score=scores[0].values, points_to=crossval.positive, is_probability=True))
    shown = {setup.target, roles.weight, roles.cluster}
    rows = crossval.predicted_rows[order]
    others = [column.take(rows) for column in crossval.predicted_table.columns if column.name not in shown]
    source = Source(f"{crossval.predicted_table.sources[0].name}, cross-validated")
    choices = Choices(
        roles.truth,
        scores=tuple(name for each in model_roles for name in each.scores),
        positive=setup.positive,
        weight=roles.weight or "",
        cluster=roles.cluster or "",
    )
    notes = tuple(_notes(crossval))
    predictions = Predictions(
        crossval.classes, crossval.truth[order], tuple(models), setup.positive, notes=notes, cases=cases
    )
    table = Table(tuple(joined(columns, others)), (source,))
    return Dataset(table, choices, replace(roles, models=tuple(model_roles)), predictions)


def predictions_table(crossval: CrossValidation) -> Table:
    """For a file. It holds no cut-off, so it has the predicted classes wherever 0.5 would not give them."""
    order = np.argsort(crossval.predicted_rows)
    columns, _ = _case_columns(crossval, order, _ACTUAL)
    for model in crossval.outcome.fitted:
        assert model.probabilities is not None and model.predicted is not None
        columns += model_columns(crossval, model, model.probabilities[order])
        if crossval.setup.positive is not None and not crossval.gives_its_classes(model, EVEN):
            columns.append(Column(f"{_prefix(model)}predicted", model.predicted[order], crossval.classes))
    return Table(tuple(columns), ())


def model_behind(crossval: CrossValidation, columns: tuple[str, ...]) -> int | None:
    """The place of the model that gave these columns of `dataset_of`, if one did."""
    none = np.empty((0, len(crossval.classes)))
    for place, model in enumerate(crossval.outcome.models):
        own = {column.name for column in model_columns(crossval, model, none)}
        if columns and model.probabilities is not None and own.issuperset(columns):
            return place
    return None


def model_columns(crossval: CrossValidation, model: ModelOutcome, probabilities: NDArray[np.float64]) -> list[Column]:
    return score_columns(crossval, _prefix(model), probabilities)


def score_columns(crossval: CrossValidation, prefix: str, probabilities: NDArray[np.float64]) -> list[Column]:
    return [
        Column(f"{prefix}prob_{name}", np.ascontiguousarray(probabilities[:, index]))
        for index, name in enumerate(crossval.classes)
        if crossval.setup.positive in (None, name)
    ]


def joined(first: list[Column], second: list[Column]) -> list[Column]:
    """Where names clash, the second's give way."""
    columns, taken = list(first), {column.name for column in first}
    for column in second:
        name = column.name
        while name in taken:
            name += " (2)"
        taken.add(name)
        columns.append(replace(column, name=name))
    return columns


def _prefix(model: ModelOutcome) -> str:
    number = model.name.removeprefix(model.grid.learner.name).strip()
    return f"{model.grid.key}{number}_"


def _case_columns(crossval: CrossValidation, order: NDArray[np.intp], actual: str) -> tuple[list[Column], Roles]:
    """Each case's row, class, fold, weight and cluster, and the roles that they play."""
    folds, rows = crossval.outcome.folds, crossval.predicted_rows[order]
    cases = crossval.cases.take(order)
    columns = [Column("row", rows + 1.0), Column(actual, crossval.truth[order], crossval.classes)]
    roles = Roles(actual, (), id="row")
    if folds is not None and len(rows) > folds.max():
        columns.append(Column("fold", folds[order].astype(np.float64)))
        roles = replace(roles, fold="fold")
    if cases.weights is not None:
        columns = joined(columns, [Column(crossval.setup.weight or "weight", cases.weights)])
        roles = replace(roles, weight=columns[-1].name)
    if cases.clusters is not None:
        group, table = crossval.setup.group, crossval.predicted_table
        # Copies of a row have no column of their own.
        named = table.column(group).take(rows) if group in table.names else Column("cluster_id", cases.clusters + 1.0)
        columns = joined(columns, [named])
        roles = replace(roles, cluster=columns[-1].name)
    return columns, roles


def _notes(crossval: CrossValidation) -> Iterator[Finding]:
    outcome, setup = crossval.outcome, crossval.setup
    yield from crossval.cautions
    yield from wording.provenance(crossval)
    if outcome.is_averaged and (not outcome.pooled or setup.design.repeats > 1):
        yield findings.one_pass(len(outcome.rows), SCHEMES[setup.design.scheme].overlapping)
    if setup.positive is not None and setup.plan.cutoff is None:
        yield findings.learnt_cutoff()
    if any(model.grid.key == "svm" for model in outcome.models):
        yield findings.uncalibrated()
