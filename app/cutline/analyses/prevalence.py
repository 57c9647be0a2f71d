"""What the predictions would be worth where the positive class is rarer or commoner."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from cutline.analyses.analysis import IN_PRACTICE, Analysis, Fact, Part
from cutline.charts.chart import Axis, Chart, Layer, Line, Marker, ReferenceLine, series
from cutline.charts.people import PEOPLE, among_people, people_chart
from cutline.charts.section import Figure, Grid, Rows, Section
from cutline.stats.matrix import WeightedOutcomes
from cutline.stats.metrics import METRICS
from cutline.stats.prevalence import reweighted
from cutline.study.edits import set_prevalence
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text.formats import count, counted, percent, quoted, share_text
from cutline.text.options import Given, Option, as_number
from cutline.text.problems import Problem

_SHOWN = ("ppv", "npv", "accuracy", "detection_prevalence")
_NAMES = {"detection_prevalence": "Share flagged"}
_PLOTTED = {"ppv": "Right if flagged (PPV)", "npv": "Right if not (NPV)"}

PREVALENCE = Option("prevalence", "P", "what if this share were positive?", as_number)


def prevalence_section(evaluation: Evaluation) -> Section:
    if not evaluation.is_binary:
        raise Problem("Another prevalence can be tried only with two classes.")
    name, supposed = quoted(evaluation.positive, 30), evaluation.evidence.prevalence
    outcomes = evaluation.matrix.weighted_outcomes(evaluation.positive)
    if not (outcomes.positives and outcomes.negatives):
        raise Problem("Another prevalence needs cases of both classes.")
    real = outcomes.positives / outcomes.total
    people = among_people(outcomes, supposed or real)
    start, methods = f"Here {percent(real)} are {name}.", tuple[str, ...]()
    if supposed is not None:
        start = f"Suppose {share_text(supposed)} were {name}."
        methods = (f"Figures were re-weighted to a prevalence of {share_text(supposed)}.",)
    story = (
        f"{start} Of {count(PEOPLE)} people, {count(people.positives)} would be {name} and the model "
        f"would find {count(people.tp)} of them. It would also raise "
        f"{counted(people.fp, 'false alarm')}."
    )
    charts = (people_chart(people), _predictive_chart(outcomes, supposed or real, name))
    return Section("prevalence", "Prevalence", (story,), (_grid(evaluation, real),), charts, methods=methods)


def _grid(evaluation: Evaluation, real: float) -> Grid:
    supposed = evaluation.evidence.prevalence
    columns = {f"As found ({percent(real)})": replace(evaluation.evidence, prevalence=None)}
    if supposed is not None:
        columns[f"What if {share_text(supposed)}"] = evaluation.evidence
    rows: Rows = []
    for key in _SHOWN:
        figures = (Figure(METRICS[key].estimate(evidence), "percent") for evidence in columns.values())
        rows.append((_NAMES.get(key, METRICS[key].name), *figures))
    note = "This takes sensitivity and specificity to stay the same. The intervals come from the real counts."
    return Grid("", ("Metric", *columns), rows, note)


def _predictive_chart(outcomes: WeightedOutcomes, share: float, name: str) -> Chart:
    lowest = min(-3, math.floor(math.log10(share)))
    at = math.log10(share)
    marks: list[Layer] = [ReferenceLine(at)]
    for index, key in enumerate(_PLOTTED):
        if np.isfinite(value := float(METRICS[key].values(*reweighted(*outcomes, share)))):
            marks.append(Marker(at, value, series(index)[0], series(index)[2], size=9))
    x = Axis(f"Share that is {name}", (lowest, 0), percent=True, log=True)
    return Chart(
        "At each prevalence",
        x,
        Axis(percent=True),
        _lines(outcomes, lowest),
        tuple(marks),
        legend="below",
        key="prevalence",
    )


@lru_cache(maxsize=2)
def _lines(outcomes: WeightedOutcomes, lowest: int) -> tuple[Layer, ...]:
    x = lowest * np.linspace(1, 0.01, 200) ** 2  # denser towards 100%, where the NPV falls steeply
    counts = np.array([reweighted(*outcomes, share) for share in (10**x).tolist()]).T
    return tuple(
        Line(x, METRICS[key].values(*counts), *series(index)[:2], label=label)
        for index, (key, label) in enumerate(_PLOTTED.items())
    )


def _is_supposed(evaluation: Evaluation) -> bool:
    return evaluation.evidence.prevalence is not None


def _apply(study: Study, given: Given) -> Study:
    return set_prevalence(study, given.get(PREVALENCE)) if PREVALENCE in given else study


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if (share := evaluation.evidence.prevalence) is not None:
        yield "Supposed prevalence", share_text(share)


ANALYSIS = Analysis(
    key="prevalence",
    title="Prevalence",
    page=IN_PRACTICE,
    parts=(Part("prevalence", "Prevalence", prevalence_section, is_open=_is_supposed),),
    is_offered=lambda evaluation: evaluation.is_binary,
    made=_is_supposed,
    count_options=(PREVALENCE,),
    apply=_apply,
    facts=_facts,
)
