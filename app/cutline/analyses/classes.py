"""With several classes: each one's curve against the rest, and the pairs that are confused most."""

from collections.abc import Iterator

import numpy as np

from cutline.analyses.analysis import OVERVIEW, Analysis, Part
from cutline.analyses.cells import figure, table_note
from cutline.analyses.overlay import line_width
from cutline.analyses.what_if import on_file
from cutline.charts.chart import Axis, Boxes, Chart, Layer, Line, series
from cutline.charts.curves import AXES, Curve, Kind, chance_line
from cutline.charts.forest import row_axis
from cutline.charts.section import Figure, Grid, Rows, Section
from cutline.stats.matrix import Matrix
from cutline.stats.shares import Share
from cutline.study.evaluation import Evaluation
from cutline.study.plots import area_text
from cutline.text import formats
from cutline.text.findings import Gravity, finding
from cutline.text.formats import quoted, shortened
from cutline.text.problems import Problem
from cutline.work.memo import spend

_MOST_PAIRS, _MOST_CURVES, _MOST_BARS = 20, 30, 10


def confusions_section(evaluation: Evaluation) -> Section:
    matrix = evaluation.matrix
    if evaluation.is_binary:
        raise Problem("This is for three classes or more.")
    worst, names = matrix.confusions(_MOST_PAIRS), matrix.classes
    rows: Rows = [
        (names[row], names[column], count, _share_of_class(matrix, row, column), int(matrix.counts[column, row]))
        for row, column, count in worst
    ]
    counts = [count for _, _, count in worst]
    if not rows:
        return Section("confusions", "Most confused pairs", ("No class is mistaken for another.",))
    story = (
        f"The commonest mistake is to take {quoted(str(rows[0][0]), 30)} for {quoted(str(rows[0][1]), 30)}: "
        f"{formats.count(counts[0])} of all {formats.counted(matrix.total - matrix.correct, 'error')}."
    )
    headers = ("Actual", "Predicted as", "Cases", "Share of the actual class", "The other way round")
    grid = Grid("", headers, rows, table_note(evaluation))
    chart = _bars(rows[:_MOST_BARS], counts[:_MOST_BARS])
    return Section("confusions", "Most confused pairs", (story,), (grid,), (chart,))


def _share_of_class(matrix: Matrix, actual: int, predicted: int) -> Figure:
    if matrix.is_simple:  # spares two masks as large as the matrix
        return Figure(
            Share(int(matrix.counts[actual, predicted]), int(matrix.actual_totals[actual])).estimate(), "percent"
        )
    spend(matrix.counts.size)
    cell, row = np.zeros((2, *matrix.counts.shape), bool)
    cell[actual, predicted], row[actual] = True, True
    return Figure(matrix.share(cell, row).estimate(), "percent")


def _bars(rows: Rows, counts: list[int]) -> Chart:
    names = [f"{shortened(str(row[0]), 20)} as {shortened(str(row[1]), 20)}" for row in rows]
    heights = -np.arange(len(rows))
    bars = Boxes(0, counts, heights - 0.3, heights + 0.3, "fn")
    axis = Axis("Cases", (0, max(5, *counts)))
    return Chart("Commonest mistakes", axis, row_axis(names, longest=44), (), (bars,), key="confusions")


def class_curves_section(evaluation: Evaluation) -> Section:
    evaluation = on_file(evaluation)
    scores = evaluation.scores
    if scores is None or not scores.per_class:
        raise Problem("A curve for each class needs one score for each class.")
    classes = evaluation.matrix.classes
    return evaluation.remembered("class curves", classes, lambda: _class_curves(evaluation), scores.values.size)


def _class_curves(evaluation: Evaluation) -> Section:
    names = evaluation.matrix.classes
    areas = {name: evaluation.estimate("roc_auc", name).value for name in names}
    known = {name: area for name, area in areas.items() if area is not None}
    if not known:
        raise Problem("A curve needs cases of more than one class.")
    weakest = sorted(known, key=known.__getitem__)[:_MOST_CURVES]
    drawn = [name for name in names if name in weakest]
    roc = (chance_line("roc", 0), *_lines(evaluation, drawn, "roc"))
    charts = (
        Chart("ROC, each class against the rest", *AXES["roc"], roc, key="classes-roc"),
        Chart("Precision–recall", *AXES["pr"], tuple(_lines(evaluation, drawn, "pr")), key="classes-pr"),
    )
    rows: Rows = [
        (name, *(figure(evaluation, key, name) for key in ("roc_auc", "average_precision"))) for name in names
    ]
    story = (
        f"The scores tell {quoted(weakest[0], 30)} from the rest least well (AUC {formats.fixed(known[weakest[0]])})."
    )
    cautions = (_weakest_classes_drawn(_MOST_CURVES),) if len(known) > _MOST_CURVES else ()
    grid = Grid("", ("Class", "ROC AUC", "Average precision"), rows)
    return Section("class-curves", "Curves of all classes", (story,), (grid,), charts, cautions)


def _lines(evaluation: Evaluation, names: list[str], kind: Kind) -> Iterator[Layer]:
    assert evaluation.scores is not None
    for index, name in enumerate(names):
        path = Curve(kind, evaluation.scores.sweep(evaluation.data_classes.index(name))).path()
        colour, dash, _ = series(index)
        label, area = shortened(name, 24) if kind == "roc" else "", area_text(evaluation, kind, name)
        yield Line(*path, colour, dash, line_width(len(names)), label, name=name, area=area)


@finding("weakest_classes_drawn", Gravity.NOTE)
def _weakest_classes_drawn(most: int) -> str:
    return f"Only the {most} classes with the lowest AUC are drawn."


ANALYSIS = Analysis(
    key="classes",
    title="Classes",
    page=OVERVIEW,
    parts=(
        Part("confusions", "Confused pairs", confusions_section),
        Part(
            "class-curves",
            "The curves of all classes",
            class_curves_section,
            is_detail=True,
            is_shown=lambda evaluation: evaluation.has_class_scores,
        ),
    ),
    is_supported=lambda evaluation: not evaluation.is_binary,
)
