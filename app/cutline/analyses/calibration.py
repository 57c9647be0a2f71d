"""Whether the probabilities can be believed."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cutline.analyses.analysis import CALIBRATION, Analysis, Part
from cutline.analyses.cells import LUCK, table_note
from cutline.analyses.needs import has_probabilities, probabilities_of
from cutline.analyses.top_class import has_confidence, top_class
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.chart import Axis, Chart, Layer, Line, Points, Segments
from cutline.charts.section import Figure, Grid, Rows, Section, bare
from cutline.stats import calibration, calibration_fit
from cutline.stats.calibration import Bin
from cutline.stats.calibration_curve import smooth_curve
from cutline.stats.calibration_fit import CalibrationFit
from cutline.stats.estimate import Estimate
from cutline.stats.metrics import METRICS
from cutline.stats.sweep import Sweep
from cutline.study.evaluation import Evaluation
from cutline.text.findings import Gravity, finding
from cutline.text.formats import brief, count, counted, percent, quoted
from cutline.text.problems import Problem

_SLIGHT = 0.1
_MOST_ZOOMED = 0.6  # probabilities that reach further get the whole scale


def reliability_section(evaluation: Evaluation) -> Section:
    return _on_real_cases(evaluation, probabilities_of, _reliability)


def top_class_section(evaluation: Evaluation) -> Section:
    """Of several classes, whether the predicted one is right as often as its probability says."""
    if not _has_top_probability(evaluation):
        raise Problem("This needs three or more classes, and the probability of the predicted one.")
    return _on_real_cases(evaluation, lambda real: top_class(real).sweep, _top_class)


def _on_real_cases(
    evaluation: Evaluation,
    sweep_in: Callable[[Evaluation], Sweep],
    build: Callable[[Evaluation, Sweep, list[Bin], CalibrationFit], Section],
) -> Section:
    cautions, evaluation = real_cases_only(evaluation), on_file(evaluation)
    sweep = sweep_in(evaluation)

    def judged() -> Section:
        fit = calibration_fit.fit(sweep)
        too_sure = (_certain_and_wrong(fit.certain_wrong, fit.certain),) if fit.certain_wrong else ()
        return replace(build(evaluation, sweep, calibration.bins(sweep), fit), cautions=too_sure)

    section = evaluation.remembered("reliability", sweep, judged, 4 * sweep.rows, keep=4)
    return replace(section, cautions=(*cautions, *section.cautions))


def _reliability(evaluation: Evaluation, sweep: Sweep, bins: list[Bin], fit: CalibrationFit) -> Section:
    name = quoted(evaluation.positive, 24)
    average = (
        f"The model gives {name} a probability of {percent(calibration.mean_probability(sweep))} on average; "
        f"the real share is {percent(sweep.positive_total / sweep.total)}."
    )
    method = (
        "Calibration was judged in groups of neighbouring probabilities, by a spline, and by one logistic "
        "regression of the outcome on the log-odds, with Cox’s joint test that its intercept is 0 and its slope 1."
    )
    grids, charts = (_measures(evaluation, fit), _bins(evaluation, bins, name)), (reliability_chart(sweep, bins, name),)
    return Section("reliability", "Calibration", (_verdict(fit), average), grids, charts, methods=(method,))


def _has_top_probability(evaluation: Evaluation) -> bool:
    return evaluation.model is not None and evaluation.model.is_probability and has_confidence(evaluation)


def _top_class(evaluation: Evaluation, sweep: Sweep, bins: list[Bin], fit: CalibrationFit) -> Section:
    average = (
        f"On average the model is {percent(calibration.mean_probability(sweep))} sure of the class that it predicts, "
        f"and it is right {percent(sweep.positive_total / sweep.total)} of the time."
    )
    chart = reliability_chart(sweep, bins, "the predicted class", "Reliability of the predicted class", "top-class")
    method = "The predicted class’s probability was judged against being right, with Cox’s joint test of calibration."
    grids, charts = (
        (_bins(evaluation, bins, "right"),),
        (replace(chart, y=replace(chart.y, label="Share that is right")),),
    )
    title = "Calibration of the predicted class"
    return Section("top-class", title, (average, _verdict(fit)), grids, charts, methods=(method,))


def _measures(evaluation: Evaluation, fit: CalibrationFit) -> Grid:
    assert evaluation.file_evidence is not None
    real = replace(evaluation.file_evidence, prevalence=None).against_rest(evaluation.positive)
    rows: Rows = [
        ("Brier score", Figure(METRICS["brier"].estimate(real)), 0),
        ("Observed ÷ expected", Figure(calibration.observed_to_expected(probabilities_of(evaluation))), 1),
        ("Slope", Figure(fit.slope), 1),
        ("Intercept", Figure(fit.intercept), 0),
        ("Overall shift", Figure(fit.in_the_large), 0),
        ("p of slope and intercept", bare(fit.p, "p"), ""),
    ]
    sweep = probabilities_of(evaluation)
    expected = brief(calibration.mean_probability(sweep) * sweep.total)
    counts = "" if sweep.is_weighted else f"Observed: {count(sweep.positive_total)}; expected: {expected}. "
    note = counts + (
        "Slope and intercept are one line through the log-odds; a slope under 1 means too extreme. "
        "The shift (calibration in the large) holds the slope at 1; under 0 it means too high."
    )
    return Grid("", ("Measure", "Value", "Ideal"), rows, note)


def _bins(evaluation: Evaluation, bins: list[Bin], name: str) -> Grid:
    rows: Rows = [
        (
            f"{percent(round(each.lowest, 5))} to {percent(round(each.highest, 5))}",
            each.cases,
            bare(each.predicted),
            Figure(each.observed, "percent"),
        )
        for each in bins
    ]
    return Grid("", ("Probabilities", "Cases", "Mean", f"Actually {name}"), rows, table_note(evaluation))


def reliability_chart(
    sweep: Sweep, bins: list[Bin], name: str, title: str = "Reliability", key: str = "calibration"
) -> Chart:
    points = [(each.predicted, each.observed.value, each.observed.low, each.observed.high) for each in bins]
    x, y, low, high = np.array(points, dtype=np.float64).T
    top = 1.1 * float(np.nanmax([x, y, high]))
    shown = (0.0, top if top <= _MOST_ZOOMED else 1.0)
    curve = smooth_curve(sweep)
    layers: tuple[Layer, ...] = (
        Line(shown, shown, "muted", "dash", 1, "Perfect calibration"),
        Line(x, y, width=1.2) if curve is None else Line(*curve, "ink", width=1.6, label="Smooth curve"),
        Segments(x, x, low, high, "accent"),
        Points(x, y, label="Observed, with 95% interval"),
    )
    given = Axis(f"Probability given to {name}", shown, True, standard="Predicted probability")
    observed = Axis(f"Share that is {name}", shown, True, standard="Observed proportion")
    return Chart(title, given, observed, layers, legend="top left", key=key)


def _verdict(fit: CalibrationFit) -> str:
    """One test says whether they are off. Only then do the intervals say how."""
    if fit.p is None:
        return fit.slope.reason or fit.in_the_large.reason
    if fit.p >= LUCK:
        return "Nothing shows that the probabilities are off."
    if fit.slope.high is not None and fit.slope.high < 0:
        return "The probabilities point the wrong way."
    level = _fault(fit.in_the_large, 0, "too high on the whole", "too low on the whole")
    spread = _fault(fit.slope, 1, "too extreme", "too cautious")
    faults = " and ".join(filter(None, [level, spread]))
    return f"The probabilities are {faults or 'off by more than luck explains'}."


def _fault(estimate: Estimate, ideal: float, under: str, over: str) -> str:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return ""
    if estimate.low <= ideal <= estimate.high:
        return ""
    degree = "slightly " if abs(estimate.value - ideal) < _SLIGHT else ""
    return degree + (under if estimate.value < ideal else over)


@finding("certain_and_wrong", Gravity.CAUTION)
def _certain_and_wrong(wrong: int, certain: int) -> str:
    return f"Of {counted(certain, 'case')} with a probability of exactly 0 or 1, {count(wrong)} turned out wrong."


ANALYSIS = Analysis(
    key="calibration",
    title="Calibration",
    page=CALIBRATION,
    parts=(
        Part(
            "top-class", "The predicted class", top_class_section, _has_top_probability, is_shown=_has_top_probability
        ),
        Part("reliability", "Reliability for the class in focus", reliability_section, is_shown=has_probabilities),
    ),
    is_supported=lambda evaluation: has_probabilities(evaluation) or _has_top_probability(evaluation),
)
