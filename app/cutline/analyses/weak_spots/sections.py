"""The weak spots in words and as a table, and one of them as a matrix and a curve."""

from collections.abc import Iterator

from cutline.analyses.cells import table_note
from cutline.analyses.overlay import overlaid
from cutline.analyses.weak_spots.searching import WeakSpots, weak_spots_of, within
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.chart import Axis, Chart, Points
from cutline.charts.forest import row_axis, whiskers
from cutline.charts.section import Figure, Grid, Rows, Section, bare
from cutline.stats.intervals import SEED
from cutline.stats.segments.nominating import MOST_PAIRED
from cutline.stats.segments.search import Spot
from cutline.study.evaluation import Evaluation
from cutline.study.overview import matrix_grid
from cutline.text import formats
from cutline.text.findings import Finding, Gravity, finding
from cutline.text.problems import Problem
from cutline.work.progress import Progress, unwatched

_MOST_CLASSES = 20  # in a matrix
_SHARES = {0.1: "a tenth", 0.25: "a quarter", 0.5: "half"}
_METHOD = (
    "Weak spots were sought among single columns and pairs of columns in each random half of the cases (seed "
    f"{SEED}), and confirmed on the other cases by a one-sided Mantel–Haenszel test over the actual classes, with "
    "Bonferroni’s correction for all segments nominated."
)


@finding("weak_spots_unread_dates", Gravity.CAUTION)
def _unread_dates(names: tuple[str, ...]) -> str:
    return f"Not searched, because it is unclear whether the day or the month comes first: {formats.listed(names, 4)}."


def list_section(evaluation: Evaluation, progress: Progress = unwatched) -> Section:
    found = weak_spots_of(evaluation, progress)
    rows: Rows = [
        (
            found.words(spot),
            spot.found.cases,
            Figure(spot.held_out.wrong, "percent"),
            bare(spot.held_out.elsewhere),
        )
        for spot in found.spots
    ]
    note = (
        "“Wrong” and “Elsewhere” come from cases that took no part in finding the spot, and compare the same mix of "
        "classes."
    )
    headers, scope = ("Where", "Cases", "Wrong", "Elsewhere"), " ".join(_scope(found))
    grids = (Grid("", headers, rows, table_note(on_file(evaluation), note, scope)),) if rows else ()
    sentences = (answer(found),) if rows else (answer(found), scope)
    charts = (_glimpses_chart(found),) if found.glimpses and found.wrong else ()
    cautions: tuple[Finding, ...] = real_cases_only(evaluation)
    if found.columns.unread:
        cautions += (_unread_dates(found.columns.unread),)
    return Section("weak-spots", "Weak spots: the search", sentences, grids, charts, cautions, (_METHOD,))


def spot_section(evaluation: Evaluation, place: int = 0) -> Section:
    """The weak spot at this place in the list, beside all other cases."""
    found = weak_spots_of(evaluation)
    if place >= len(found.spots):
        raise Problem("No weak spot was found.")
    spot = found.spots[place]
    named = [("Elsewhere", within(evaluation, found, spot, False)), ("Weak spot", within(evaluation, found, spot))]
    grids = tuple(
        matrix_grid(each, name) for name, each in reversed(named) if len(each.matrix.classes) <= _MOST_CLASSES
    )
    curves = [(_with_auc(name, each), each) for name, each in named]
    charts = (overlaid(on_file(evaluation), "weak-spot", curves, "roc"),)
    return Section("weak-spot", f"Weak spot: {found.words(spot)}", grids=grids, charts=charts)


def answer(found: WeakSpots) -> str:
    if found.spots:
        count, first = len(found.spots), _described(found, found.spots[0])
        return f"One weak spot. {first}" if count == 1 else f"{count} weak spots. {first}"
    if not found.columns.searched:
        return "No column can be searched for weak spots."
    if found.wrong == 0:
        return "No weak spot found: the model makes no mistakes."
    if found.reach is None:
        return "No weak spot found, but these cases are too few to show even a large one."
    return (
        f"No weak spot found. The search would probably have seen one that holds {_SHARES[found.reach.share]} of the "
        f"cases and is {_percent(found.wrong + found.reach.gap)} wrong, against {_percent(found.wrong)} elsewhere."
    )


def _glimpses_chart(found: WeakSpots) -> Chart:
    names = [found.columns.searched[run.column].words(run.first, run.stop) for run, _, _ in found.glimpses]
    wrong, heights = [each.wrong for each in found.glimpses], [-float(row) for row in range(len(names))]
    expected = [each.expected for each in found.glimpses]
    layers = (
        *whiskers(wrong, heights, label="Wrong, with its 95% interval"),
        Points(expected, heights, "muted", "square", 9, True, "Expected from its mix of classes"),
    )
    highest = max(*expected, *(each.high or 0 for each in wrong), found.wrong)
    x = Axis("", (0, min(1.2 * highest, 1)), percent=True, standard="Share wrong")
    return Chart("Some of what was searched", x, row_axis(names), layers, legend="below", key="weak-spots")


def _with_auc(name: str, part: Evaluation) -> str:
    auc = part.curve_estimate("roc_auc").value if part.has_curve else None
    return name if auc is None else f"{name}, AUC {formats.fixed(auc, 2)}"


def _described(found: WeakSpots, spot: Spot) -> str:
    wrong, elsewhere = _percent(spot.held_out.wrong.value or 0), _percent(spot.held_out.elsewhere)
    cases = formats.counted(spot.found.cases, "case")
    return f"Where {found.words(spot)}: {wrong} wrong, against {elsewhere} elsewhere ({cases})."


def _percent(share: float) -> str:
    return formats.percent(share, 0 if share >= 0.1 else 1)


def _scope(found: WeakSpots) -> Iterator[str]:
    columns = found.columns
    if names := [each.name for each in columns.searched]:
        pairs = ", alone and in pairs" if len(names) > 1 else ""
        if len(names) > MOST_PAIRED:
            pairs = f", and pairs of the {MOST_PAIRED} most promising"
        yield f"Searched: {formats.listed(names, 6)}{pairs}."
    if columns.ids:
        yield f"Left out as ids or free text: {formats.listed(columns.ids, 4)}."
    if columns.derived:
        yield f"Left out as following from the actual class or the prediction: {formats.listed(columns.derived, 4)}."
