"""The score bands as a table and two plots."""

from dataclasses import replace

import numpy as np

from cutline.analyses.attributes import range_between
from cutline.analyses.cells import table_note
from cutline.analyses.gain import FLAGGED, gain_chart, reach_at_cutoff
from cutline.analyses.money.totals import amount_column
from cutline.analyses.needs import sweep_of
from cutline.analyses.score_bands.figures import BandFigures, band_figures, edges_of, money_captured
from cutline.analyses.what_if import at_prevalence, on_file
from cutline.charts.chart import Axis, Boxes, Chart, Line, ReferenceLine, Segments
from cutline.charts.section import Cell, Figure, Grid, Section, bare
from cutline.stats import benefit
from cutline.stats.score_bands import ScoreBand
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import score_text
from cutline.text.formats import brief, percent, quoted, share_text

_REVERSAL = "▲"
_METHOD = "Each score band’s likelihood ratio is its share of the positive cases over its share of the negative ones."


def bands_section(evaluation: Evaluation) -> Section:
    evaluation = on_file(evaluation)
    key = (edges_of(evaluation), amount_column(evaluation))
    section = evaluation.remembered("bands section", key, lambda: _section(evaluation))
    (gain, rates), reach = section.charts, reach_at_cutoff(evaluation)
    if reach is None:
        return section
    now = f"The cut-off flags {percent(reach.x, 0)} and finds {percent(reach.y, 0)}."
    charts = (replace(gain, marks=(reach,)), replace(rates, marks=(ReferenceLine(reach.x, width=1.5),)))
    return replace(section, sentences=(*section.sentences, now), charts=charts)


def _section(evaluation: Evaluation) -> Section:
    """What no cut-off changes."""
    figures, name = band_figures(evaluation), quoted(evaluation.positive, 24)
    gains = benefit.gains(sweep_of(evaluation), evaluation.prevalence_of(evaluation.positive))
    found = float(np.interp(0.1, *gains))
    answer = (
        f"The likeliest 10% of the cases hold {percent(found, 0)} of all {name} cases, "
        f"{brief(found / 0.1, 2)} times as many as a random pick."
    )
    charts = (gain_chart(evaluation), _rate_chart(figures, name))
    grids = (_grid(evaluation, figures),)
    return Section("gain", "Score bands", (answer,), grids, charts, at_prevalence(evaluation), (_METHOD,))


def _grid(evaluation: Evaluation, figures: list[BandFigures]) -> Grid:
    outcomes = [each.band.matrix.outcomes(each.band.matrix.classes[0]) for each in figures]
    columns: dict[str, list[Cell]] = {
        "Score": [_name(evaluation, each.band) + (f" {_REVERSAL}" if each.is_reversal else "") for each in figures],
        "Cases": [each.tp + each.fp for each in outcomes],
        quoted(evaluation.positive, 12): [each.tp for each in outcomes],
        "Rate": [Figure(each.rate, "percent") for each in figures],
        "Found so far": [bare(each.capture) for each in figures],
    }
    supposed = evaluation.prevalence_of(evaluation.positive)
    if amount_column(evaluation) is not None and supposed is None:  # no what-if applies to money
        columns["Money so far"] = list(map(bare, money_captured(evaluation, figures)))
    columns["Lift"] = [bare(each.lift, "ratio") for each in figures]
    columns["Likelihood ratio"] = [Figure(each.likelihood_ratio, "ratio") for each in figures]
    notes = ["The rate is the probability after the test, at the prevalence of these cases."]
    if supposed is not None:
        columns["After the test"] = [Figure(each.probability, "percent") for each in figures]
        notes = [f"Lift and the probability after the test start from a prevalence of {share_text(supposed)}."]
    if any(each.is_reversal for each in figures):
        notes.append(
            f"{_REVERSAL} A reversal: a higher rate than in the band above. Between close rates it may be luck."
        )
    rows = list(zip(*columns.values(), strict=True))
    return Grid("", tuple(columns), rows, table_note(evaluation, *notes))


def _name(evaluation: Evaluation, band: ScoreBand) -> str:
    low, high = ("" if edge is None else score_text(evaluation.levels, edge) for edge in band[:2])
    floor, ceiling = -np.inf if band.low is None else band.low, np.inf if band.high is None else band.high
    if levels := [
        level.name for level in sorted(evaluation.levels, key=lambda each: each.score) if floor <= level.score < ceiling
    ]:
        return " to ".join(dict.fromkeys([levels[0], levels[-1]]))
    return range_between(low, high) or "all"


def _rate_chart(figures: list[BandFigures], name: str) -> Chart:
    filled = [each for each in figures if each.probability.value is not None]
    stops = np.array([each.flagged for each in filled])
    starts = np.append(0, stops[:-1])
    values, lows, highs = np.array([(e.value, e.low, e.high) for e in (each.probability for each in filled)], float).T
    middles, gaps, overall = (starts + stops) / 2, np.minimum((stops - starts) / 10, 0.004), values @ (stops - starts)
    layers = (
        Boxes(starts + gaps, stops - gaps, 0, values, pale=True),
        Segments(middles, middles, lows, highs),
        Line((0, 1), (overall, overall), "muted", "dash", 1, "All cases"),
    )
    y = Axis(f"Share that is {name}", (0, min(1.0, 1.1 * float(np.nanmax([values, highs])))), percent=True)
    return Chart("Rate in each band", FLAGGED, y, layers, legend="top right", key="lift")
