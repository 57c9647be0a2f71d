"""Each fold's figures, for any file of predictions that has a fold column."""

from dataclasses import dataclass

import numpy as np

from cutline.analyses.analysis import COMPARE, Analysis, Part
from cutline.analyses.calls import calls
from cutline.analyses.needs import dataset_of
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.section import Cell, Grid, Section, bare
from cutline.crossval.cases import Rows
from cutline.crossval.results import split_charts as plots
from cutline.crossval.results.wording import lower
from cutline.crossval.run.measures import Floats, mean_and_sd, shown_metrics
from cutline.crossval.setup.columns import as_categories
from cutline.stats.matrix import Matrix
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.metrics import METRICS
from cutline.stats.scores import Scores
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.problems import Problem

_MOST_FOLDS = 500
_FOLD_WORK = 4_000  # the fixed cost of a fold, in rows


@dataclass(frozen=True, eq=False)
class _Fold:
    name: str
    cases: Rows
    scores: Scores | None


def fold_metrics(evaluation: Evaluation) -> tuple[str, ...]:
    keys = shown_metrics(len(evaluation.matrix.classes))
    return tuple(key for key in keys if evaluation.scores is not None or not METRICS[key].needs_scores)


def per_fold(evaluation: Evaluation, plotted: str | None = None) -> Section:
    """The table is for the model on show, and the dots are every model's `plotted` metric, each at its own cut-off."""
    cautions, evaluation = real_cases_only(evaluation), on_file(evaluation)
    folds, keys = _folds(evaluation), fold_metrics(evaluation)
    values = _values(evaluation, keys)
    (means, sds), styles = mean_and_sd(values), [METRICS[key].style for key in keys]
    rows: list[list[Cell]] = [["Average", "", *map(bare, means, styles)], ["SD", "", *map(bare, sds, styles)]]
    for fold, own in zip(folds, values, strict=True):
        size = evaluation.own.cases.take(fold.cases).real_total(len(fold.cases))
        rows.append([fold.name, size, *map(bare, own, styles)])
    note = "A dash means that the fold lacks a class; it is left out of the average." if np.isnan(values).any() else ""
    grid = Grid(f"{evaluation.name}, fold by fold", ("Fold", "Cases", *(METRICS[key].name for key in keys)), rows, note)
    metric, models = METRICS[plotted if plotted in keys else keys[0]], evaluation.models
    dots = [_values(model, (metric.key,))[:, 0] for model in models]
    mean = bare(means[keys.index(metric.key)], metric.style)
    sentence = (
        f"Over {formats.counted(len(folds), 'fold')}, the average {lower(metric.name)} is {mean}. The other pages "
        "pool all the cases, so they can differ a little."
    )
    chart = plots.split_dots("Each fold", metric, [model.name for model in models], dots)
    return Section("folds", "Folds", (sentence,), (grid,), (chart,), cautions)


def _folds(evaluation: Evaluation) -> list[_Fold]:
    dataset, scores = dataset_of(evaluation.study), evaluation.scores
    name = dataset.roles.fold
    if name is None:
        raise Problem("This needs a column that says which fold each case was tested in.")

    def split() -> list[_Fold]:
        feature = as_categories(dataset.table.column(name)).feature
        codes, levels = evaluation.own.of_rows(feature.values), feature.levels or ()
        if len(levels) > min(_MOST_FOLDS, len(codes) / 2):
            raise Problem(
                f"{formats.quoted(name)} has {formats.count(len(levels))} folds, which are too many or too small to "
                "judge one by one.",
                "The other pages pool them.",
            )
        parts = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes.astype(np.intp) + 1))[:-1])
        return [
            _Fold(level, cases, scores and scores.take(cases))
            for level, cases in zip(("(none)", *levels), parts, strict=False)
            if len(cases)
        ]

    return evaluation.remembered("folds", (name, scores and scores.points_to), split, 2 * len(dataset.predictions))


def _values(evaluation: Evaluation, keys: tuple[str, ...]) -> Floats:
    """Folds x metrics."""
    folds, (actual, predicted), classes = _folds(evaluation), calls(evaluation), evaluation.matrix.classes

    def measure(fold: _Fold) -> list[float | None]:
        matrix = Matrix.tally(classes, actual[fold.cases], predicted[fold.cases], evaluation.own.cases.take(fold.cases))
        evidence = MetricInputs(
            matrix, evaluation.positive, fold.scores, evaluation.data_classes, ordered=evaluation.is_ordered
        )
        return [METRICS[key].value(evidence) for key in keys]

    key = keys, evaluation.decision, dataset_of(evaluation.study).roles.fold
    work = len(actual) // 8 + len(folds) * _FOLD_WORK // (1 if len(keys) > 1 else 4)
    return evaluation.remembered("fold values", key, lambda: np.array(list(map(measure, folds)), np.float64), work)


def _has_folds(evaluation: Evaluation) -> bool:
    dataset = evaluation.study.data
    return dataset is not None and dataset.roles.fold is not None


ANALYSIS = Analysis(
    key="folds",
    title="Folds",
    page=COMPARE,
    parts=(Part("folds", "Each fold", per_fold),),
    is_supported=_has_folds,
    optional=True,
)
