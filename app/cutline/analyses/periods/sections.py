"""The periods in words, plots and tables."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cutline.analyses.cells import table_note
from cutline.analyses.periods.cutting import Periods, periods_of, timing_of
from cutline.analyses.periods.measures import Course, courses_of, has_moved, stabilities_of
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.chart import Axis, Chart, Layer, Line, Points, Shading, series
from cutline.charts.section import Figure, Grid, Rows, Section, bare
from cutline.stats.metric import value_text
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.findings import Gravity, finding

_MOST_TICKS = 4
_MOST_MARKED = 40  # periods
_MARGIN = 0.08  # of an axis
_QUALITY = ("roc_auc", "accuracy")
_REPEATS = {"accuracy": "roc_auc", "mean_probability": "detection_prevalence"}


@finding("periods_undated", Gravity.CAUTION)
def _undated(cases: int, column: str) -> str:
    return f"Left out here, with no date in {formats.quoted(column)}: {formats.counted(cases, 'case')}."


def trend_section(evaluation: Evaluation) -> Section:
    cautions, evaluation = real_cases_only(evaluation), on_file(evaluation)
    cut = periods_of(evaluation, timing_of(evaluation))
    courses = courses_of(evaluation, cut)
    if cut.undated:
        cautions += (_undated(cut.undated, cut.timing.column),)
    rates = [course for course in courses if course.key not in _QUALITY]
    charts = (
        _chart("periods-quality", courses[0].name, courses[:1], cut),
        _chart("periods-rates", "Rates", rates, cut),
    )
    method = (
        f"Cases were cut into {cut.length}s by {formats.quoted(cut.timing.column)}. Each figure was tested for a "
        "linear trend, with Holm’s correction, and the population stability index was taken against the first period."
    )
    sentences = tuple(_story(evaluation, cut, courses))
    return Section("periods", "Over time: the trends", sentences, (), charts, (*cautions, *cut.notes), (method,))


def table_section(evaluation: Evaluation) -> Section:
    evaluation = on_file(evaluation)
    cut = periods_of(evaluation, timing_of(evaluation))
    courses, stabilities = courses_of(evaluation, cut), stabilities_of(evaluation, cut)
    heading = "Week from" if cut.length == "week" else cut.length.capitalize()

    def figures(wanted: list[Course], place: int) -> list[Figure]:
        return [Figure(course.estimates[place], course.style) for course in wanted]

    quality, rates = ([each for each in courses if (each.key in _QUALITY) == side] for side in (True, False))
    first: Rows = [
        (period.name, period.part.case_count, *figures(quality, at), bare(stabilities[at].psi, "decimal"))
        for at, period in enumerate(cut.periods)
    ]
    second: Rows = [(period.name, *figures(rates, at)) for at, period in enumerate(cut.periods)]
    note = f"PSI is the population stability index of the {_output_name(evaluation)}, against the first {cut.length}."
    trends: Rows = [
        (course.name, Figure(course.trend.slope, course.style), bare(course.trend.p, "p"))
        for course in courses
        if course.trend is not None
    ]
    grids = [
        Grid("Trends", ("Figure", f"Change a {cut.length}", "p"), trends, "p allows for testing them all."),
        Grid(
            "How good it is",
            (heading, "Cases", *(each.name for each in quality), "PSI"),
            first,
            table_note(evaluation, note),
        ),
        Grid("Rates", (heading, *(each.name for each in rates)), second),
    ]
    return Section("period-figures", "Over time: the figures", grids=tuple(grid for grid in grids if grid.rows))


def _story(evaluation: Evaluation, cut: Periods, courses: list[Course]) -> Iterator[str]:
    if len(cut.periods) < 2:
        yield f"All the cases fall in one {cut.length}, so no trend can show."
        return
    over = f"Over {formats.counted(len(cut.periods), cut.length)} of {formats.quoted(cut.timing.column, 30)}"
    if changes := [_change(course, cut) for course in _news(courses)]:
        yield f"{over}, {formats.joined(changes)}. That is more than luck explains."
    else:
        yield f"{over}, nothing rises or falls steadily by more than luck explains."
    found = stabilities_of(evaluation, cut)
    moved = [
        (each.psi, period.name) for each, period in zip(found, cut.periods, strict=True) if has_moved(each, len(found))
    ]
    if moved:
        index, name = max(moved)
        yield (
            f"The {_output_name(evaluation)} have shifted since the first {cut.length}, most in {name} "
            f"(stability index {formats.fixed(index, 2)})."
        )


def _news(courses: list[Course]) -> list[Course]:
    """Those with a clear trend, but for any that mostly repeats another."""
    clear = {course.key: course for course in courses if course.is_clear}
    return [course for key, course in clear.items() if _REPEATS.get(key) not in clear]


def _change(course: Course, cut: Periods) -> str:
    assert course.trend is not None and course.trend.slope.value is not None
    slope = course.trend.slope.value
    size = value_text(abs(slope) * cut.periods[-1].step, course.style).replace("%", " points")
    name = course.name if "AUC" in course.name else course.name[0].lower() + course.name[1:]
    subject = f"the share {name}" if course.key in ("prevalence", "detection_prevalence") else f"the {name}"
    return f"{subject} {'rose' if slope > 0 else 'fell'} by about {size}"


def _output_name(evaluation: Evaluation) -> str:
    return "predicted classes" if evaluation.scores is None or evaluation.scores.per_class else "scores"


def _chart(key: str, title: str, courses: Sequence[Course], cut: Periods) -> Chart:
    steps = np.array([period.step for period in cut.periods], dtype=np.float64)
    ends = [[(each.value, each.low, each.high) for each in course.estimates] for course in courses]
    figures = np.array(ends, np.float64).clip(0, 1)
    layers: list[Layer] = []
    for index, course in enumerate(courses):
        (colour, dash, symbol), (values, lows, highs) = series(index), figures[index].T
        has_interval = ~np.isnan(lows)
        layers.append(Shading(steps[has_interval], lows[has_interval], highs[has_interval], colour))
        layers.append(Line(steps, values, colour, dash, label=course.name if len(courses) > 1 else ""))
        if len(steps) <= _MOST_MARKED:
            layers.append(Points(steps[~np.isnan(values)], values[~np.isnan(values)], colour, symbol, 6))
    known = figures[~np.isnan(figures)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    room = _MARGIN * max(high - low, _MARGIN)
    y = Axis(
        "", (max(low - room, 0), min(high + room, 1 + room)), percent=courses[0].style == "percent", standard=title
    )
    every = math.ceil(len(steps) / _MOST_TICKS)
    ticks = tuple((float(period.step), period.name) for period in cut.periods[(every - 1) // 2 :: every])
    x = Axis("", (-0.5, steps[-1] + 0.5), ticks=ticks, standard=cut.length.capitalize())
    return Chart(title, x, y, tuple(layers), subtitle="with 95% intervals", legend="below", key=key)
