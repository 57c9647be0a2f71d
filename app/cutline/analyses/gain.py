"""The gain curve: how many of the positive cases are among the likeliest few."""

import numpy as np

from cutline.analyses.needs import sweep_of
from cutline.analyses.threshold_plots import CutFigures
from cutline.charts.chart import Axis, Chart, Line, Marker
from cutline.stats import benefit
from cutline.stats.cases import Floats
from cutline.stats.sweep import Cuts, Sweep
from cutline.study.evaluation import Evaluation
from cutline.text.formats import quoted

FLAGGED = Axis("Share of cases flagged, likeliest first", percent=True)
GUESSING = Line((0, 1), (0, 1), "muted", "dash", 1, "Guessing")


def gain_line(sweep: Sweep, prevalence: float | None) -> Line:
    return Line(*benefit.gains(sweep, prevalence), label="This model")


def gain_chart(evaluation: Evaluation) -> Chart:
    sweep, supposed = sweep_of(evaluation), evaluation.prevalence_of(evaluation.positive)
    perfect = Line((0, supposed or sweep.positive_total / sweep.total, 1), (0, 1, 1), "muted", "dot", 1, "Perfect")
    y = Axis(f"Share of {quoted(evaluation.positive, 24)} found", percent=True)
    return Chart("Gain", FLAGGED, y, (perfect, gain_line(sweep, supposed), GUESSING), key="gain")


def reach_at_cutoff(evaluation: Evaluation) -> Marker | None:
    figures, line = CutFigures(evaluation), evaluation.line
    if line is None:
        return None
    return Marker(figures.metric_at("detection_prevalence", line), figures.metric_at("sensitivity", line))


def threshold_flagging(evaluation: Evaluation, share: float, prevalence: float | None) -> float:
    """The cut-off that comes nearest to flagging this share of the cases."""
    sweep = sweep_of(evaluation)

    def stops() -> tuple[Cuts, Floats]:
        return sweep.thinned_cuts(benefit.GAIN_POINTS), benefit.gains(sweep, prevalence)[0]

    cuts, flagged = evaluation.remembered("gain stops", prevalence, stops)
    nearest = np.abs(flagged - share).argmin()
    return sweep.threshold_for(cuts.tp[nearest].item(), cuts.fp[nearest].item())
