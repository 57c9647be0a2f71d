"""The three plots of the first screen. What a drag leaves alone is remembered, so that only the marks are redrawn."""

from dataclasses import replace
from functools import lru_cache

from cutline.charts.chart import Chart, Corner, Layer, Range, no_chart
from cutline.charts.curves import AXES, TITLES, Curve, Kind, chance_line, point_marks
from cutline.charts.score_plot import ScorePlot
from cutline.charts.section import Figure
from cutline.stats.areas import NEEDS_BOTH
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import cutoff_text
from cutline.text import formats

NEEDS_SCORES = "A curve and a cut-off need a score for each case. Labels or counts give one point."
_AREAS = {"roc": ("AUC", "roc_auc"), "pr": ("AP", "average_precision")}


def curve_of(evaluation: Evaluation, kind: Kind) -> Curve | None:
    sweep, scores = evaluation.sweep, evaluation.scores
    if sweep is None or scores is None or not sweep.has_both_classes:
        return None
    share = evaluation.prevalence_of(evaluation.positive) if kind == "pr" else None
    key = (kind, evaluation.positive_index, share)
    return scores.memo.get("curve", key, lambda: Curve(kind, sweep, share), work=0, keep=4)


def curve_chart(evaluation: Evaluation, kind: Kind) -> Chart:
    curve, positive = curve_of(evaluation, kind), evaluation.positive
    shown = evaluation.evidence.against_rest(positive)
    own = evaluation.file_evidence.against_rest(positive) if evaluation.file_evidence else shown
    share = own.prevalence or METRICS["prevalence"].value(own)
    share = 0.5 if share is None else share
    marks = list(point_marks(kind, own, intervals=curve is None, label=_marker_name(evaluation)))
    if evaluation.is_what_if:
        marks += point_marks(kind, shown, "warning", "diamond", label="What-if")
    title = TITLES[kind] if evaluation.is_binary else f"{TITLES[kind]}, {formats.quoted(positive, 16)}"
    chart = Chart(title, *AXES[kind], _baseline(kind, share), tuple(marks), key=kind)
    if curve is None or evaluation.memo is None:
        subtitle = "one point, with 95% intervals" if marks else ""
        empty = "" if evaluation.sweep is None else NEEDS_BOTH
        return replace(chart, subtitle=subtitle, legend=_legend_corner(kind, share, True), empty=empty)

    def with_line() -> tuple[Layer, ...]:
        return *chart.layers, curve.line(name=evaluation.name, area=area_text(evaluation, kind))

    label, key = _AREAS[kind]
    beats_guessing = (evaluation.curve_estimate("roc_auc").value or 0) >= 0.5
    return replace(
        chart,
        layers=evaluation.memo.get("layers", (curve, evaluation.name), with_line, work=0, keep=4),
        subtitle=f"{label} {Figure(evaluation.curve_estimate(key), METRICS[key].style)}",
        legend=_legend_corner(kind, share, beats_guessing),
    )


def area_text(evaluation: Evaluation, kind: Kind, for_class: str | None = None) -> str:
    """The area under a curve, as the legend of an exported figure gives it."""
    label, key = _AREAS[kind]
    metric = METRICS[key]
    area = evaluation.curve_estimate(key) if for_class is None else evaluation.estimate(key, for_class)
    interval = metric.interval_text(area)
    return f"{label} {metric.text(area.value)}" + (f" (95% CI {interval})" if interval else "")


def score_chart(evaluation: Evaluation, in_view: Range | None = None) -> Chart:
    """With `in_view`, the bars are made anew for that part of the axis."""
    sweep, scores, model = evaluation.sweep, evaluation.scores, evaluation.model
    if sweep is None or scores is None or model is None or evaluation.file_matrix is None:
        reason = NEEDS_SCORES if scores is None else "There is no score for this class."
        return no_chart(reason)
    positive, classes = evaluation.positive, evaluation.file_matrix.classes
    share, levels = evaluation.prevalence_of(positive), tuple((level.score, level.name) for level in model.levels)
    key = (evaluation.data_classes.index(positive), share, in_view)
    plot = scores.memo.get("bars", key, lambda: ScorePlot(sweep, scores.is_probability, levels, share, in_view), work=0)
    other = next(name for name in classes if name != positive) if len(classes) == 2 else "the rest"
    return plot.chart(evaluation.line, positive, other, evaluation.high_class)


def _marker_name(evaluation: Evaluation) -> str:
    line = evaluation.line
    return "Predicted classes" if line is None else f"Cut-off {cutoff_text(evaluation.levels, line)}"


def _legend_corner(kind: Kind, prevalence: float, beats_guessing: bool) -> Corner:
    """Away from the curve."""
    if kind == "roc":
        return "bottom right" if beats_guessing else "top left"
    return "bottom left" if prevalence > 0.2 and beats_guessing else "top right"


@lru_cache(maxsize=8)
def _baseline(kind: Kind, prevalence: float) -> tuple[Layer, ...]:
    return (chance_line(kind, prevalence),)
