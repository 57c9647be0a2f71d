"""What came of applying a cut-off, in words, tables and JSON."""

from collections.abc import Iterator

import numpy as np

from cutline.analyses.applying.record import Applied, Decided, Tally
from cutline.charts.chart import Axis, Boxes, Chart
from cutline.charts.json_values import Json
from cutline.charts.section import Cell, Grid, Rows, Section, bare
from cutline.stats.drift import NOTABLE, Drift
from cutline.text.findings import Finding, Gravity, finding, worded
from cutline.text.formats import count, counted, fixed, listed, percent, quoted

_LUCK = 0.01  # stricter than usual, since the index’s test is too eager with few cases
_MOST_LETTERS = 32  # that fit along the axis
_BAR = 0.4


def section_of(applied: Applied) -> Section:
    drift, tallies = applied.drift, (*applied.classes, *applied.zones)
    sentences = (*_decisions(applied), *([] if has_shifted(drift) else [_steadiness(drift)]))
    cautions = (*_shifts(applied), *applied.notes)
    has_money = applied.classes[0].amount is not None
    headers = ("Predicted", "New rows", "Share", "In the study", *(["Money"] if has_money else []))
    rows: Rows = [_row(each)[: len(headers)] for each in tallies]
    saved = f" Saved as {quoted(applied.saved_as)}." if applied.saved_as else ""
    note = f"Decided as {applied.rule}. Added: {listed(applied.added, 8)}.{saved}"
    grids = (Grid("", headers, rows, note), *([_others_grid(applied.others)] if applied.others else []))
    return Section("applied", "Applied to new cases", sentences, grids, (_chart(applied),), cautions)


def _others_grid(others: tuple[Decided, ...]) -> Grid:
    def row(other: Decided) -> tuple[Cell, ...]:
        flagged = _flagged(other)
        figures = ("", "", "") if flagged is None else _row(flagged)[1:4]
        return other.model, *figures, other.rule

    return Grid("Also decided", ("By", "Flagged", "Share", "In the study", "As"), list(map(row, others)))


def _flagged(applied: Decided) -> Tally | None:
    return next((each for each in applied.classes if each.name == applied.flagged), None)


def _shifts(applied: Applied) -> Iterator[Finding]:
    if has_shifted(applied.drift):
        yield _scores_shifted(applied.drift.stability_index)
    if names := tuple(other.model for other in applied.others if has_shifted(other.drift)):
        yield _others_shifted(names)


def has_shifted(drift: Drift) -> bool:
    """By more than luck, and by enough to matter."""
    return drift.p is not None and drift.p < _LUCK and drift.stability_index >= NOTABLE


def _row(tally: Tally) -> tuple[Cell, ...]:
    is_class = tally.share_before is not None
    name, before = (tally.name, bare(tally.share_before)) if is_class else (f"Zone: {tally.name}", "")
    return name, tally.rows, bare(tally.share), before, bare(tally.amount, "money")


def _decisions(applied: Applied) -> Iterator[str]:
    rows = f"{counted(applied.decided, 'row')} of {quoted(applied.file)}"
    flagged = _flagged(applied)
    if flagged is None:
        yield f"{rows} got {applied.rule}."
        for zone in (each for each in applied.zones if each.name == "review"):
            yield f"{count(zone.rows)} of them ({percent(zone.share)}) need a review."
        return
    whose = f" for {quoted(applied.model)}" if applied.others else ""
    yield (
        f"Of {rows}, {count(flagged.rows)} {'is' if flagged.rows == 1 else 'are'} flagged as {quoted(flagged.name)}"
        f"{whose}: {percent(flagged.share)} of the cases, against {percent(flagged.share_before or 0)} in the study."
    )


def _steadiness(drift: Drift) -> str:
    if drift.p is None:
        return "The cases are too few to tell whether the scores have shifted."
    if drift.p < _LUCK:
        return f"The scores have shifted only slightly (stability index {fixed(drift.stability_index, 2)})."
    return "Nothing shows that the scores differ from those that the cut-off was chosen on."


@finding("applied_scores_shifted", Gravity.GRAVE)
def _scores_shifted(index: float) -> str:
    return (
        f"The scores no longer look like those that the cut-off was chosen on (stability index "
        f"{fixed(index, 2)}). Check the cut-off on recent cases whose outcome is known."
    )


@finding("applied_others_shifted", Gravity.GRAVE)
def _others_shifted(names: tuple[str, ...]) -> str:
    return f"For {listed(names, 6)}, the scores no longer look like those that the cut-off was chosen on."


def _chart(applied: Applied) -> Chart:
    drift, places = applied.drift, np.arange(len(applied.drift.now)) + 0.5
    layers = (
        Boxes(places - _BAR, places, 0, drift.before, "muted", hatched=True, label="The study"),
        Boxes(places, places + _BAR, 0, drift.now, "accent", label="New file"),
    )
    edges = tuple((float(place), name) for place, name in enumerate(applied.edge_names, 1))
    if sum(len(name) for _, name in edges) > _MOST_LETTERS:
        edges = edges[::2]
    score = "Score" if applied.threshold is not None else "Confidence"
    return Chart(
        "Scores, then and now",
        Axis(f"{score}, in the study’s tenths", (0, len(places)), ticks=edges),
        Axis("Share of cases", (0, 1.1 * max(*drift.before, *drift.now)), percent=True),
        layers,
        legend="below",
        key="applied",
    )


def json_of(applied: Applied) -> Json:
    return {
        "file": applied.file,
        "saved_as": applied.saved_as or None,
        **_decisions_json(applied),
        "others": list(map(_decisions_json, applied.others)),
        "columns": list(applied.added),
        "notes": list(worded(section_of(applied).cautions)),
    }


def _decisions_json(applied: Decided) -> Json:
    def figures(tally: Tally) -> Json:
        return {"rows": tally.rows, "share": tally.share, "share_before": tally.share_before, "amount": tally.amount}

    drift = applied.drift
    return {
        "model": applied.model,
        "threshold": applied.threshold,
        "rows": applied.rows,
        "without_decision": applied.rows - applied.decided,
        "predicted": {each.name: figures(each) for each in applied.classes},
        "zones": {each.name: figures(each) for each in applied.zones},
        "drift": {"stability_index": drift.stability_index, "p": drift.p, "shifted": has_shifted(drift)},
    }
