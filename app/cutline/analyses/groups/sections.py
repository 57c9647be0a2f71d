"""The groups' gaps, metrics, curves and matrices."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.analyses.cells import figure, table_note
from cutline.analyses.groups.gaps import (
    FEWEST_CASES,
    Gap,
    GroupMeasure,
    GroupReading,
    gaps_of,
    measures,
    reading,
    shown_measure,
)
from cutline.analyses.groups.splitting import Group, grouping_of, groups_of
from cutline.analyses.needs import dataset_of
from cutline.analyses.overlay import overlaid
from cutline.analyses.subsets import on_cases
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.chart import Axis, Chart
from cutline.charts.forest import forest
from cutline.charts.section import Figure, Grid, Rows, Section, bare
from cutline.stats.intervals import SEED
from cutline.stats.metric import interval_text, value_text
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.overview import matrix_grid, metric_name
from cutline.text.findings import Finding, Gravity, finding
from cutline.text.formats import count, listed, quoted
from cutline.text.problems import Problem

_MOST_DRAWN = 24  # groups in one plot
_MOST_CLASSES = 20
_MEASURES_ACROSS = 3
_OVER_CLASSES = ("balanced_accuracy", "macro_f1", "kappa")
_FEW = "few cases"


@finding("groups_extremes_drawn")
def _extremes_drawn(groups: int) -> str:
    return f"The plot shows the lowest and highest of {count(groups)} groups."


@finding("groups_largest_shown")
def _largest_shown(shown: int, groups: int) -> str:
    return f"These are the {shown} largest of {count(groups)} groups."


@finding("groups_too_small", Gravity.CAUTION)
def _too_small(fewest: int, names: tuple[str, ...]) -> str:
    return f"Uncertain, with under {fewest} such cases: {listed(names, 4)}."


@finding("groups_without_curve")
def _without_curve(names: tuple[str, ...]) -> str:
    return f"There is no curve for {listed(names, 4)}: a curve needs cases of both classes."


def gaps_section(evaluation: Evaluation) -> Section:
    cautions, evaluation = list(real_cases_only(evaluation)), on_file(evaluation)
    groups, shown, column = groups_of(evaluation), shown_measure(evaluation), grouping_of(evaluation).column
    gaps, readings = gaps_of(groups, measures(evaluation)), [reading(group, shown) for group in groups]
    if len(groups) > _MOST_DRAWN:
        cautions.append(_extremes_drawn(len(groups)))
    if small := tuple(each.group.name for each in readings if not each.is_judged):
        cautions.append(_too_small(FEWEST_CASES, small))
    rows: Rows = [
        (measure.name, gap.highest, gap.lowest, Figure(gap.size, measure.style), bare(gap.p, "p"))
        for measure, gap in gaps.items()
    ]
    note = "A gap’s interval allows for its being the widest. p tests all groups together and allows for each measure."
    grids = (Grid("The widest gaps", ("Measure", "Highest", "Lowest", "Gap", "p"), rows, note),) if rows else ()
    method = (
        f"Results were split by {quoted(column)} at the same cut-off. The groups were tested together on each "
        f"measure, by Fisher’s exact test where they were small (seed {SEED}), with Holm’s correction over the "
        "measures."
    )
    story = " ".join([f"By {quoted(column, 30)}:", *_story(shown, gaps)])
    chart = _forest(evaluation, shown, readings)
    return Section("group-gaps", "Groups: the gaps", (story,), grids, (chart,), tuple(cautions), (method,))


def table_section(evaluation: Evaluation) -> Section:
    cautions, evaluation = real_cases_only(evaluation), on_file(evaluation)
    groups, offered = groups_of(evaluation), measures(evaluation)
    metrics = [measure for measure in offered if measure.kind == "metric"]
    grids = []
    for start in range(0, len(metrics), _MEASURES_ACROSS):
        across = metrics[start : start + _MEASURES_ACROSS]
        grids.append(_table(", ".join(measure.name for measure in across), groups, across))
    if not evaluation.is_binary:
        names = [metric_name(METRICS[key], evaluation) for key in _OVER_CLASSES]
        rows: Rows = [(name, *(figure(group, key) for key in _OVER_CLASSES)) for name, group in groups]
        grids.append(Grid("", ("Group", *names), rows))
    for title, kind in (("At the two cut-offs: sizes", "share"), ("At the two cut-offs: outcomes", "rate")):
        if across := [measure for measure in offered if measure.kind == kind]:
            grids.append(_table(title, groups, across))
    return Section("group-metrics", "Groups: metrics", grids=tuple(grids), cautions=cautions)


def matrices_section(evaluation: Evaluation) -> Section:
    if len(evaluation.matrix.classes) > _MOST_CLASSES:
        raise Problem(f"A matrix for each group is shown for up to {_MOST_CLASSES} classes.")
    groups, cautions = largest_groups(evaluation)
    grids = tuple(matrix_grid(group, name if _is_large(group) else f"{name} ({_FEW})") for name, group in groups)
    return Section("group-matrices", "Groups: matrices", grids=grids, cautions=cautions)


def curves_section(evaluation: Evaluation) -> Section:
    groups, cautions = largest_groups(evaluation)
    named = [(name if _is_large(group) else f"{name} (few)", group) for name, group in groups]
    owner = on_file(evaluation)
    charts = (overlaid(owner, "groups", named, "roc"), overlaid(owner, "groups", named, "pr"))
    story = "Each marker shows where the one shared cut-off puts a group."
    if not all(_is_large(group) for _, group in groups):
        story += f" “Few” marks one with under {FEWEST_CASES} cases of a class."
    if flat := tuple(name for name, group in groups if group.sweep is not None and not group.has_curve):
        cautions += (_without_curve(flat),)
    return Section("group-curves", "Groups: curves", (story,), charts=charts, cautions=cautions)


def _story(shown: GroupMeasure, gaps: dict[GroupMeasure, Gap]) -> Iterator[str]:
    gap = gaps.get(shown)
    if gap is None:
        yield f"{shown.name}: fewer than two groups are large enough to compare."
    elif not gap.size.value:
        yield f"{shown.name} is the same in every {'large ' if gap.tests_more else ''}group."
    else:
        size = value_text(gap.size.value, shown.style).replace("%", " points")
        span = interval_text(gap.size, shown.style).removesuffix("%")
        yield (
            f"{shown.name} is highest for {quoted(gap.highest, 30)} and lowest for {quoted(gap.lowest, 30)}: "
            f"a gap of {size}{f' ({span})' if span else ''}."
        )
        if gap.p is not None and not gap.is_clear:
            yield "That could be luck."
    if gap is not None and gap.is_clear:
        yield f"The groups{', small ones included,' if gap.tests_more else ''} differ by more than luck explains."
    if clear := [measure.name for measure, other in gaps.items() if measure != shown and other.is_clear]:
        yield f"These differ by more than luck explains: {', '.join(clear)}."


def _forest(evaluation: Evaluation, measure: GroupMeasure, readings: list[GroupReading]) -> Chart:
    points = [(each.group.name, each.estimate, _doubt(each)) for each in _extremes(readings)]
    everyone = on_cases(evaluation, dataset_of(evaluation.study).predictions, evaluation.index)
    overall = reading(Group("", everyone), measure).estimate.value
    axis = Axis("The dashed line is all cases together", percent=measure.style == "percent", standard=measure.name)
    chart = forest(measure.name, axis, points, overall, f"by {quoted(grouping_of(evaluation).column, 30)}")
    return replace(chart, key="group-gaps")


def _doubt(each: GroupReading) -> str:
    if each.is_judged:
        return ""
    return each.estimate.reason if each.estimate.value is None else _FEW


def _extremes(readings: list[GroupReading]) -> list[GroupReading]:
    """All of them if they fit in a plot; else the lowest and highest of those that can be judged."""
    if len(readings) <= _MOST_DRAWN:
        return readings
    judged = sorted(
        [each for each in readings if each.is_judged] or readings, key=lambda each: each.estimate.value or 0
    )
    return judged if len(judged) <= _MOST_DRAWN else judged[: _MOST_DRAWN // 2] + judged[-_MOST_DRAWN // 2 :]


def _table(title: str, groups: list[Group], across: list[GroupMeasure]) -> Grid:
    rows: Rows = []
    small_note = ""
    for group in groups:
        name, readings = group.name, [reading(group, measure) for measure in across]
        if not all(each.is_judged for each in readings):
            name, small_note = f"{name} *", f"* Uncertain: a figure rests on under {FEWEST_CASES} cases."
        figures = (Figure(each.estimate, measure.style) for each, measure in zip(readings, across, strict=True))
        rows.append((name, group.evaluation.matrix.total, *figures))
    note = table_note(groups[0].evaluation, small_note)
    return Grid(title, ("Group", "Cases", *(measure.name for measure in across)), rows, note)


def largest_groups(evaluation: Evaluation) -> tuple[list[Group], tuple[Finding, ...]]:
    groups, cautions = groups_of(on_file(evaluation)), real_cases_only(evaluation)
    if len(groups) <= _MOST_DRAWN:
        return groups, cautions
    kept = sorted(groups, key=lambda group: -group.evaluation.matrix.total)[:_MOST_DRAWN]
    return kept, (*cautions, _largest_shown(_MOST_DRAWN, len(groups)))


def _is_large(group: Evaluation) -> bool:
    return min(group.evidence.outcomes.positives, group.evidence.outcomes.negatives) >= FEWEST_CASES
