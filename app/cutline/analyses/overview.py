"""The first page of two classes, and where it leads. Reports and the command line open in their own form."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cutline.analyses.analysis import (
    CALIBRATION,
    CASES,
    COMPARE,
    CUTOFF,
    OVERVIEW,
    WEAK_SPOTS,
    Analysis,
    WindowPage,
    always,
    window_part,
)
from cutline.analyses.needs import has_probabilities, spare_columns
from cutline.analyses.what_if import at_prevalence
from cutline.charts.chart import no_chart
from cutline.charts.people import among_people, people_chart
from cutline.charts.section import Figure, Grid, Section
from cutline.stats.metrics import MAIN_FOR_TWO, metrics_for
from cutline.study.evaluation import Evaluation
from cutline.study.overview import metric_name
from cutline.text import formats

_MOST_STEPS = 3
_RARE = 0.1
_EVEN = (0.45, 0.55)  # classes so even were often sampled to be


class NextStep(NamedTuple):
    question: str
    where: WindowPage | str  # or the key of a part


def counts_section(evaluation: Evaluation) -> Section:
    """For labels or counts, which have no curve."""
    outcomes = evaluation.matrix.weighted_outcomes(evaluation.positive)
    if outcomes.positives and outcomes.negatives:
        share = evaluation.evidence.prevalence or outcomes.positives / outcomes.total
        subtitle = f"of whom {formats.percent(share)} are {formats.quoted(evaluation.positive, 20)}"
        chart = people_chart(among_people(outcomes, share), subtitle)
    else:
        chart = no_chart("A picture needs cases of both classes.")
    further = (each for each in metrics_for(evaluation.evidence) if not each.needs_scores)
    rows = [
        (metric_name(metric, evaluation), Figure(evaluation.estimate(metric.key), metric.style))
        for metric in further
        if metric.key not in MAIN_FOR_TWO
    ]
    grid = Grid("", ("Every other metric", "Value (95% interval)"), rows)
    return Section("counts", "Counts", (), (grid,), (chart,), at_prevalence(evaluation))


def next_steps(evaluation: Evaluation) -> list[NextStep]:
    """The few that matter most for this data."""
    return list(islice(_every_step(evaluation), _MOST_STEPS)) if evaluation.matrix.total else []


def _every_step(evaluation: Evaluation) -> Iterator[NextStep]:
    study, outcomes = evaluation.study, evaluation.matrix.weighted_outcomes(evaluation.positive)
    share = outcomes.positives / outcomes.total
    if evaluation.has_curve:
        is_chosen = evaluation.rule is not None or evaluation.is_cut_by_hand
        yield NextStep("Will this cut-off hold?", "check") if is_chosen else NextStep("Choose the cut-off", CUTOFF)
    if len(study.cutoffs) > 1:
        yield NextStep("Which model is better?", COMPARE)
    if share < _RARE or not evaluation.has_curve:
        yield NextStep("What do the errors cost?", "costs")
    elif _EVEN[0] < share < _EVEN[1]:
        yield NextStep("What if it were rarer?", "prevalence")
    if study.data is None:
        yield NextStep("Compare with another matrix", COMPARE)
        return
    if spare_columns(study.data):
        yield NextStep("Where does it fail?", WEAK_SPOTS)
    if has_probabilities(evaluation):
        yield NextStep("Are the probabilities right?", CALIBRATION)
    yield NextStep("See the cases", CASES)


def _has_counts_only(evaluation: Evaluation) -> bool:
    return evaluation.is_binary and evaluation.sweep is None


def _has_one_curve(evaluation: Evaluation) -> bool:
    return evaluation.is_binary and evaluation.has_curve


CURVES = window_part("curves", "ROC and precision–recall plots", is_open=_has_one_curve)
ANALYSIS = Analysis(
    key="overview",
    title="Overview",
    page=OVERVIEW,
    parts=(
        window_part("counts", "Counts", is_shown=_has_counts_only, is_open=always),
        CURVES,
    ),
    is_supported=always,
)
