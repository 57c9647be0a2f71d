"""Whether a chosen cut-off holds up: on test cases, or else in resamples of the cases that chose it."""

from dataclasses import replace

import numpy as np

from cutline.analyses.cells import figure
from cutline.analyses.check.holdout import part_names
from cutline.analyses.needs import sweep_of
from cutline.analyses.threshold_plots import threshold_axis
from cutline.analyses.what_if import at_prevalence, on_file
from cutline.charts.chart import Axis, Boxes, Chart, ReferenceLine, Shading
from cutline.charts.section import Figure, Grid, Rows, Section
from cutline.stats import optimism, rules
from cutline.stats.cases import Floats
from cutline.stats.estimate import Estimate
from cutline.stats.metrics import MAIN_FOR_SEVERAL, MAIN_FOR_TWO, METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.expected_cost import corrected_cost, expected_cost
from cutline.study.overview import matrix_grid, metric_name
from cutline.study.score_names import score_text
from cutline.study.summary import is_hand_set_on_test
from cutline.text.findings import Gravity, finding
from cutline.text.formats import brief, count, percent, quoted
from cutline.text.problems import Problem

_CORRECTED = ("sensitivity", "specificity", "ppv", "npv", "accuracy", "f1", "youden_j")


def check_section(evaluation: Evaluation) -> Section:
    evaluation = on_file(evaluation)
    return _resampled(evaluation) if evaluation.study.holdout is None else _held_out(evaluation)


def wander(evaluation: Evaluation) -> Estimate:
    """The chosen cut-off, and the middle 95% of those that the rule chooses in resamples."""
    ends = optimism.middle_of(_thresholds(evaluation))
    return Estimate(evaluation.threshold, *ends, "middle 95% of the rule’s choices in resamples")


def _held_out(evaluation: Evaluation) -> Section:
    sides, (first, second) = (evaluation.chooser, evaluation), part_names(evaluation.study)
    keys = [
        key
        for key in (MAIN_FOR_TWO if evaluation.is_binary else MAIN_FOR_SEVERAL)
        if evaluation.scores or key != "roc_auc"
    ]
    rows: Rows = [(metric_name(METRICS[key], evaluation), *(figure(side, key) for side in sides)) for key in keys]
    grids = (
        matrix_grid(sides[0], f"Validation: {first}"),
        matrix_grid(sides[1], f"Test: {second}"),
        Grid(
            "Metrics on the validation and the test cases", ("Metric", "Validation", "Test (the figure to quote)"), rows
        ),
    )
    sizes = [count(side.matrix.total) for side in sides]
    story = f"The cut-off was settled on {sizes[0]} validation cases, then locked and applied to {sizes[1]} test cases."
    method = f"The cut-off was fixed on {quoted(first)}, and performance is reported on {quoted(second)}."
    if is_hand_set_on_test(evaluation):
        story = f"The cut-off was set by hand, then applied to {sizes[1]} test cases. For a fair test, pick a rule."
        method = f"The cut-off was set by hand, and performance is reported on {quoted(second)}."
    return Section(
        "check",
        "Validation and test",
        (story,),
        grids,
        cautions=at_prevalence(evaluation),
        methods=(method,),
    )


def _resampled(evaluation: Evaluation) -> Section:
    sweep_of(evaluation)
    rule, again = evaluation.rule, evaluation.rechosen
    if rule is None:
        raise Problem(
            "A cut-off that was picked by looking at these cases does better on them than it will on new ones.",
            "Try it on test cases with the buttons below, or let a rule choose it to see how far it would wander.",
        )
    sentences, cautions, charts = list[str](), list(at_prevalence(evaluation)), []
    if again:
        spread = wander(evaluation)
        assert spread.low is not None and spread.high is not None
        low, high = _told_apart(evaluation, spread.low, spread.high)
        sentences.append(f"In 19 of 20 samples of this size, the rule would choose between {low} and {high}.")
        charts.append(_wander_chart(evaluation, spread.low, spread.high))
    if again is not None and len(again) < optimism.RESAMPLES:
        cautions.append(_rule_often_unmet(1 - len(again) / optimism.RESAMPLES))
    grid = _corrected_grid(evaluation)
    if not grid.rows:
        sentences.append("The outcomes cannot have flattered this choice, so the figures need no correction.")
    method = (
        f"The cut-off with {rules.described(rule)} was chosen anew in each resample, and figures were moved by the "
        f"{optimism.METHOD}."
    )
    title, grids = "How well the cut-off holds up", (grid,) if grid.rows else ()
    return Section("check", title, tuple(sentences), grids, tuple(charts), tuple(cautions), (method,))


def _told_apart(evaluation: Evaluation, low: float, high: float) -> tuple[str, str]:
    if evaluation.levels:
        return score_text(evaluation.levels, low), score_text(evaluation.levels, high)
    digits = next((n for n in range(3, 17) if brief(low, n) != brief(high, n)), 3)
    return brief(low, digits), brief(high, digits)


def _corrected_grid(evaluation: Evaluation) -> Grid:
    for_class = None if evaluation.is_binary else evaluation.cut_class
    rows: Rows = []
    for key in _CORRECTED:
        if (corrected := evaluation.corrected(key)) is not None:
            metric = METRICS[key]
            rows.append((metric.name, figure(evaluation, key, for_class), Figure(corrected, metric.style)))
    title = "Corrected for optimism"
    if rows and for_class is not None:
        title += f": {quoted(for_class)} against the rest"
    if evaluation.rule is not None and evaluation.rule.key == "cost":
        cost = expected_cost(evaluation)
        if (corrected := corrected_cost(evaluation, cost)) is not None:
            rows.append(("Cost per case", Figure(cost, "ratio"), Figure(corrected, "ratio")))
    return Grid(title, ("Metric", "These cases", "New cases"), rows)


@finding("rule_unmet_in_resamples", Gravity.CAUTION)
def _rule_often_unmet(share: float) -> str:
    return f"In {percent(share)} of the resamples no cut-off met the rule."


def _thresholds(evaluation: Evaluation) -> Floats:
    again = evaluation.rechosen
    assert again is not None
    return evaluation.remembered("wander", again, again.thresholds)


def _wander_chart(evaluation: Evaluation, low: float, high: float) -> Chart:
    assert evaluation.threshold is not None
    chosen = _thresholds(evaluation)
    whole = threshold_axis(evaluation)
    margin = (chosen.max() - chosen.min()) / 5 or (whole.range[1] - whole.range[0]) / 10
    shown = (min(chosen.min(), evaluation.threshold) - margin, max(chosen.max(), evaluation.threshold) + margin)
    edges = np.linspace(*shown, 41)
    shares = np.bincount(edges[1:-1].searchsorted(chosen, "right"), minlength=40) / len(chosen)
    top = float(shares.max()) * 1.1
    layers = (Shading((low, high), 0, top, "muted"), Boxes(edges[:-1], edges[1:] - np.diff(edges) / 10, 0, shares))
    return Chart(
        "Where the rule lands",
        replace(whole, label="Cut-off; the line is the one in use", range=shown),
        Axis("Share of resamples", (0, top), percent=True),
        layers,
        (ReferenceLine(evaluation.threshold),),
        f"in {count(len(chosen))} resamples",
        key="wander",
    )
