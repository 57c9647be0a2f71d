"""The net benefit of following the model, for each risk at which someone would act."""

import math
from dataclasses import replace

import numpy as np

from cutline.analyses.analysis import IN_PRACTICE, Analysis, Part
from cutline.analyses.needs import has_probabilities, probabilities_of
from cutline.analyses.what_if import at_prevalence, on_file
from cutline.charts.chart import Axis, Chart, Line, ReferenceLine
from cutline.charts.section import Grid, Section, bare
from cutline.stats import benefit
from cutline.stats.cases import Floats
from cutline.stats.metric import Style
from cutline.stats.sweep import Sweep
from cutline.study.evaluation import Evaluation
from cutline.text.formats import quoted, share_text

_RISKS: Floats = np.arange(1, 199) / 200


def decision_section(evaluation: Evaluation) -> Section:
    evaluation = on_file(evaluation)
    sweep, share = probabilities_of(evaluation), evaluation.prevalence_of(evaluation.positive)
    section = evaluation.remembered("decision curve", None, lambda: _decision_curve(sweep, share, evaluation.positive))
    line = evaluation.line
    marks = () if line is None else (ReferenceLine(1 - line if sweep.low_is_positive else line, width=1.5),)
    return replace(section, charts=(replace(section.charts[0], marks=marks),), cautions=at_prevalence(evaluation))


def _decision_curve(sweep: Sweep, share: float | None, positive: str) -> Section:
    prevalence = share or sweep.positive_total / sweep.total
    highest = 1 - sweep.extent[0] if sweep.low_is_positive else sweep.extent[1]
    reach = 10.0 ** math.ceil(math.log10(max(highest, 1e-6)))  # no model says anything about higher risks
    finer = _RISKS / 100 if prevalence < 0.05 * reach else _RISKS[:0]
    risks: Floats = np.unique(np.round(np.append(finer, _RISKS) * reach, 12))
    model, everyone = benefit.net_benefit(sweep, risks, share)
    layers = (
        Line(risks, model, label="Follow the model"),
        Line(risks, np.where(everyone > -prevalence, everyone, np.nan), "series1", "dash", 1.5, "Act on everyone"),
        Line((0, risks[-1]), (0, 0), "muted", "dot", 1.5, "Act on no one"),
    )
    x = Axis(
        f"The risk of {quoted(positive, 24)} at which you would act", (0, reach), True, standard="Threshold probability"
    )
    chart = Chart(
        "Decision curve",
        x,
        Axis("Net benefit", (-prevalence / 5, prevalence * 1.05)),
        layers,
        legend="top right",
        key="decision",
    )
    ahead = np.diff((model > np.maximum(everyone, 0) + 1e-12).astype(int), prepend=0, append=0)
    runs = list(zip(np.flatnonzero(ahead == 1), np.flatnonzero(ahead == -1) - 1, strict=True))
    verdict = "On these cases, at no risk does following the model beat acting on everyone or on no one."
    if runs:
        first, last = (share_text(risks[end]) for end in max(runs, key=lambda run: risks[run[1]] - risks[run[0]]))
        verdict = (
            f"On these cases, following the model is the best of the three for acting at a risk from {first} to {last}."
        )
    style: Style = "decimal" if prevalence >= 0.05 else "ratio"
    meaning = (
        "Net benefit is the cases found per case seen, less the false alarms, weighted by the "
        "odds of that risk. Acting on no one has 0."
    )
    rows = [
        (share_text(risks[at]), bare(model[at], style), bare(everyone[at], style))
        for at in risks.searchsorted(np.round(reach * np.array([0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7]), 12))
    ]
    grid = Grid("Net benefit", ("Risk", "Follow the model", "Act on everyone"), rows, meaning)
    method = "Net benefit was plotted against the threshold probability (decision curve analysis)."
    return Section("decision", "Decision curve", (verdict,), (grid,), (chart,), methods=(method,))


ANALYSIS = Analysis(
    key="decision",
    title="Decision curve",
    page=IN_PRACTICE,
    parts=(Part("decision", "Decision curve", decision_section),),
    is_supported=has_probabilities,
    optional=True,
)
