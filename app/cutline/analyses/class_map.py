"""Many classes at a glance: the whole matrix with confused classes together, and each class's figures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cutline.analyses.analysis import OVERVIEW, Analysis, window_part
from cutline.analyses.cases import Selection
from cutline.analyses.what_if import on_file
from cutline.charts.lazy_rows import LazyRows
from cutline.charts.matrix import MatrixFigure
from cutline.charts.section import Cell, Grid, bare
from cutline.stats.cases import Floats
from cutline.stats.class_order import by_confusion
from cutline.stats.metrics import METRICS
from cutline.study.agreement import side_names
from cutline.study.evaluation import Evaluation
from cutline.study.study import Cutoff
from cutline.text.formats import count, counted, percent, quoted
from cutline.work.memo import QUICK_WORK, spend

FEW_CLASSES = 5  # up to here, the matrix beside the pages shows them whole
_LONGEST_SCALE = 9  # more classes that are merely numbered, as digits and products are, have no real order
METRIC_KEYS = {"Precision": "ppv", "Sensitivity": "sensitivity", "F1": "f1"}
HEADERS = ("Class", "Cases", *METRIC_KEYS)


@dataclass(frozen=True, eq=False)
class ClassMap:
    sentences: tuple[str, ...]
    figure: MatrixFigure
    values: Floats  # a row for each of the table's columns but the names; NaN where undefined

    def grid(self, sort: int, descending: bool) -> Grid:
        """Classes without a value come last either way."""
        classes = self.figure.matrix.classes
        keys = self.values[sort - 1] if sort else np.argsort(np.argsort([name.casefold() for name in classes]))
        order = np.argsort(-keys if descending else keys, kind="stable").tolist()

        def row(place: int) -> tuple[Cell, ...]:
            cases, *shares = self.values[:, order[place]].tolist()
            return classes[order[place]], int(cases), *map(bare, shares)

        headers = tuple(f"{name} {'▴▾'[descending]}" if at == sort else name for at, name in enumerate(HEADERS))
        return Grid("Each class", headers, LazyRows(len(order), row))


def is_mapped(evaluation: Evaluation) -> bool:
    return len(evaluation.matrix.classes) > FEW_CLASSES or not (evaluation.is_binary or evaluation.has_curve)


def map_figure(evaluation: Evaluation) -> MatrixFigure:
    return MatrixFigure(
        evaluation.matrix.arranged(_order(evaluation)), evaluation.positive, sides=side_names(evaluation)
    )


def _order(evaluation: Evaluation) -> tuple[str, ...]:
    """The classes' own, if they have one. It follows the file as it was opened, so that no cut-off reshuffles it."""
    classes, study = evaluation.matrix.classes, evaluation.study
    is_arranged = study.data is None or study.order != evaluation.data_classes or bool(study.data.choices.order)
    is_scale = evaluation.is_ordered and (is_arranged or len(classes) <= _LONGEST_SCALE)
    if is_scale or len(classes) <= FEW_CLASSES or set(classes) != set(study.order):
        return classes

    def find() -> tuple[str, ...]:
        start = replace(study, typed=None, holdout=None).with_each_cutoff(Cutoff())
        return by_confusion(Evaluation(start, evaluation.index).matrix)

    return find() if evaluation.memo is None else evaluation.memo.get("class order", study.order, find, QUICK_WORK + 1)


def class_map(evaluation: Evaluation) -> ClassMap:
    spend(evaluation.matrix.counts.size // 8)
    figure = map_figure(evaluation)
    matrix = figure.matrix
    right, (actual, predicted) = matrix.cells.diagonal(), matrix.margins
    with np.errstate(invalid="ignore"):
        values = np.array([matrix.actual_totals, right / predicted, right / actual, 2 * right / (actual + predicted)])
    return ClassMap(tuple(_story(evaluation)), figure, values)


def _story(evaluation: Evaluation) -> Iterator[str]:
    matrix, accuracy = evaluation.matrix, evaluation.estimate("accuracy").value
    if accuracy is None:
        yield "There are no cases yet."
        return
    share = percent(accuracy) + ("" if matrix.weighted is None else " weighted")
    top_three = METRICS["top_3_accuracy"]
    near = evaluation.estimate(top_three.key).value if top_three.applies_to(evaluation.evidence) else None
    among = "" if near is None else f"; the right class is among its top three in {percent(near)}"
    yield f"Gets {count(matrix.correct)} of {count(matrix.total)} right ({share}){among}."
    for actual, predicted, cases in matrix.confusions(1):
        real, taken = (quoted(matrix.classes[place], 30) for place in (actual, predicted))
        yield f"Most often, {real} is taken for {taken} ({counted(cases, 'case')})."


def cases_of_class(evaluation: Evaluation, name: str) -> Selection:
    evaluation = on_file(evaluation)
    place = evaluation.data_classes.index(name) if name in evaluation.data_classes else -1
    return Selection(f"the actual class is {quoted(name, 30)}", evaluation.model, evaluation.own.truth == place)


# Reports and the command line have the same matrix and figures among their first sections.
ANALYSIS = Analysis(
    key="class-map",
    title="All classes",
    page=OVERVIEW,
    parts=(window_part("class-map", "All classes", is_open=is_mapped),),
    is_supported=is_mapped,
)
