"""Choosing the cut-off: by hand or by a rule, with the trade-off as a plot and as each rule sees it."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from cutline.analyses.analysis import CUTOFF, Analysis, Fact, Part, Stage
from cutline.analyses.compare.model_edits import set_all_cutoffs, set_typed_thresholds
from cutline.analyses.needs import is_scored
from cutline.analyses.threshold_plots import CutFigures, along_threshold, stretched_axis
from cutline.analyses.what_if import at_prevalence, on_file
from cutline.charts.chart import Axis, Chart, Layer, Marker, ReferenceLine, series
from cutline.charts.json_values import Json
from cutline.charts.section import Cell, Grid, Section, bare
from cutline.data.cases.ratings import level_at
from cutline.stats import rules
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import cutoff_cell
from cutline.study.study import Cutoff, Study
from cutline.study.summary import cutoff_sentence
from cutline.text import formats
from cutline.text.findings import Finding
from cutline.text.options import Given, Option, as_text
from cutline.text.problems import Problem

_PLOTTED = ("sensitivity", "specificity", "ppv", "f1")
_OF_EACH_RULE = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Precision",
    "detection_prevalence": "Flagged",
}
_RULES = (
    "youden, f1, f-beta=2, equal-sens-spec, closest-top-left, min-sensitivity=0.9, min-specificity=0.9, "
    "min-precision=0.9, max-false-alarms=10, cost, top-n=100 or top-percent=10%"
)

THRESHOLD = Option(
    "threshold",
    "X",
    "predict the high class from this score or rating up; once, or once for each model",
    as_text,
    repeats=True,
)
RULE = Option("rule", "RULE", f"let a rule choose: {_RULES}", lambda value: rules.parse_rule(as_text(value)))


def rules_section(evaluation: Evaluation) -> Section:
    evaluation = on_file(evaluation)
    chart, rule = trade_off_chart(evaluation), evaluation.rule
    methods: tuple[str, ...] = ()
    if rule is not None:
        methods = (f"The cut-off was the one with {rules.described(rule)}; of equally good ones, the highest.",)
    sentences, cautions = (cutoff_sentence(evaluation),), choice_cautions(evaluation)
    return Section("rules", "Choosing the cut-off", sentences, (rules_grid(evaluation),), (chart,), cautions, methods)


def choice_cautions(evaluation: Evaluation) -> tuple[Finding, ...]:
    remark = evaluation.choice and evaluation.choice.remark
    return (remark, *at_prevalence(evaluation)) if remark else at_prevalence(evaluation)


def rules_tried(evaluation: Evaluation) -> tuple[rules.Rule, ...]:
    """One for each row of the rules' table: the rule in use as it was set, the others with their defaults."""
    current = evaluation.rule
    return tuple(rules.checked(current if current and current.key == key else rules.Rule(key)) for key in rules.RULES)


def rules_grid(evaluation: Evaluation) -> Grid:
    """With test cases set aside, it shows only the validation cases, so that nobody picks a rule by its test result."""
    chooser, tried = evaluation.chooser, rules_tried(evaluation)
    figures = CutFigures(chooser)

    def row(rule: rules.Rule) -> Sequence[Cell]:
        try:
            cut = chooser.chosen_by(rule, chooser.positive)
        except Problem:
            return rules.rule_title(rule), bare(None), *(bare(None) for _ in _OF_EACH_RULE)
        values = (bare(figures.metric_at(key, cut.threshold)) for key in _OF_EACH_RULE)
        return rules.rule_title(rule), cutoff_cell(chooser.levels, cut.threshold), *values

    def grid() -> Grid:
        where = "" if chooser is evaluation else ", on the validation cases"
        headers = ("Rule", "Cut-off", *_OF_EACH_RULE.values())
        return Grid(f"What each rule would choose{where}", headers, [row(rule) for rule in tried])

    return chooser.remembered("rules", (tried, evaluation.study.costs, chooser is evaluation), grid)


def trade_off_chart(evaluation: Evaluation) -> Chart:
    figures, axis, line = CutFigures(evaluation), stretched_axis(evaluation), evaluation.line

    def lines() -> tuple[Layer, ...]:
        return tuple(
            along_threshold(
                figures.sweep, axis.range, partial(figures.metric, key), index, METRICS[key].name, axis.value_at
            )
            for index, key in enumerate(_PLOTTED)
        )

    marks: list[Layer] = []
    if line is not None:
        marks.append(ReferenceLine(axis.place(line)))
        for index, key in enumerate(_PLOTTED):
            colour, _, symbol = series(index)
            if math.isfinite(value := figures.metric_at(key, line)):
                marks.append(Marker(axis.place(line), value, colour, symbol, size=9))
    layers = evaluation.remembered("trade-off", None, lines)
    title = "Metrics at each cut-off" + ("" if evaluation.is_binary else f", {formats.quoted(evaluation.positive, 20)}")
    return Chart(title, axis, Axis(percent=True), layers, tuple(marks), legend="below", key="trade-off")


def _apply(study: Study, given: Given) -> Study:
    given.refuse_both(THRESHOLD, RULE, "set the cut-off")
    if RULE in given:
        return set_all_cutoffs(study, [Cutoff(rule=given.get(RULE), for_class=study.positive)])
    if thresholds := given.each(THRESHOLD):
        return set_typed_thresholds(study, thresholds)
    return study


def _json(evaluation: Evaluation) -> Json:
    found: Json = {}
    threshold, rule = evaluation.threshold, evaluation.rule
    if evaluation.levels and threshold is not None:
        level = level_at(evaluation.levels, threshold)
        found["threshold_level"] = level and level.name
    if rule is not None:
        found["rule"] = {"key": rule.key, "value": rule.value}
    return found


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if evaluation.rule is not None:
        yield "Rule", f"The cut-off with {rules.described(evaluation.rule)}"


ANALYSIS = Analysis(
    key="rules",
    title="Choosing the cut-off",
    page=CUTOFF,
    parts=(Part("rules", "More: the named rules", rules_section),),
    is_supported=is_scored,
    made=lambda evaluation: evaluation.has_curve and evaluation.cutoff.rule is not None,
    score_options=(THRESHOLD, RULE),
    stage=Stage.CUTOFF,
    apply=_apply,
    model_json=_json,
    facts=_facts,
)
