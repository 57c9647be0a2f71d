"""Where the model does clearly worse, found without being told where to look."""

from cutline.analyses.analysis import WEAK_SPOTS, Analysis, Part, never
from cutline.analyses.weak_spots.searching import can_be_searched, weak_spots_of, within
from cutline.analyses.weak_spots.sections import answer, list_section, spot_section
from cutline.analyses.what_if import on_file
from cutline.charts.json_values import Json, cells_json, estimate_json
from cutline.stats.segments.mistakes import Contrast
from cutline.study.evaluation import Evaluation


def _json(evaluation: Evaluation) -> Json:
    if not can_be_searched(evaluation):
        return {}
    evaluation = on_file(evaluation)
    found = weak_spots_of(evaluation)
    spots = [
        {
            "columns": found.names(spot),
            "where": found.words(spot),
            **_contrast_json(spot.found),
            "counts": cells_json(evaluation.matrix.classes, within(evaluation, found, spot).matrix.counts),
            "held_out": {**_contrast_json(spot.held_out), "p": spot.p},
        }
        for spot in found.spots
    ]
    columns = found.columns
    search = {
        "searched": [each.name for each in columns.searched],
        "left_out": [*columns.ids, *columns.derived, *columns.unread],
        "smallest_seen": found.reach and found.reach._asdict(),
    }
    return {"weak_spots": spots, "weak_spot_search": search}


def _contrast_json(contrast: Contrast) -> Json:
    return {"rows": contrast.cases, "wrong": estimate_json(contrast.wrong), "elsewhere": contrast.elsewhere}


def _has_spots(evaluation: Evaluation) -> bool:
    return can_be_searched(evaluation) and bool(weak_spots_of(evaluation).spots)


def _upshot(evaluation: Evaluation) -> tuple[str, ...]:
    found = weak_spots_of(evaluation)
    return (answer(found),) if found.spots else ()


ANALYSIS = Analysis(
    key="weak-spots",
    title="Weak spots",
    page=WEAK_SPOTS,
    parts=(
        Part("weak-spots", "Weak spots", list_section),
        Part("weak-spot", "The worst", spot_section, _has_spots, is_detail=True, is_shown=never),
    ),
    is_supported=can_be_searched,
    shown_json=_json,
    upshot=_upshot,
)
