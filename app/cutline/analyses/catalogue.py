"""Every analysis, once. Pages, the command line, Python, JSON, reports and provenance all read this list."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from cutline.analyses import (
    agreement,
    applying,
    automation,
    calibration,
    cases,
    check,
    class_map,
    classes,
    compare,
    costs,
    cutoff_choice,
    cutoff_table,
    decision_curve,
    folds,
    goals,
    groups,
    money,
    overview,
    periods,
    planner,
    prevalence,
    recalibration,
    score_bands,
    tasks,
    unanswered,
    undecided_zone,
    weak_spots,
)
from cutline.analyses.analysis import Analysis, Fact, Part, WindowPage
from cutline.analyses.compare import combine, markers, names
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Cell, Figure, Section
from cutline.study.agreement import has_truth
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text.formats import quoted
from cutline.text.options import Given, Option, as_parts
from cutline.text.problems import Problem

# In the order of the pages, and of the parts on each.
_EVERY = (
    # Overview
    agreement.ANALYSIS,
    tasks.ANALYSIS,
    unanswered.ANALYSIS,
    class_map.ANALYSIS,
    overview.ANALYSIS,
    classes.ANALYSIS,
    agreement.OFFER,
    # Cut-off
    automation.ANALYSIS,
    goals.ANALYSIS,
    cutoff_choice.ANALYSIS,
    check.ANALYSIS,
    undecided_zone.ANALYSIS,
    cutoff_table.ANALYSIS,
    applying.ANALYSIS,
    # In practice
    prevalence.ANALYSIS,
    costs.ANALYSIS,
    money.ANALYSIS,
    score_bands.ANALYSIS,
    decision_curve.ANALYSIS,
    planner.ANALYSIS,
    # Compare
    markers.ANALYSIS,
    combine.ANALYSIS,
    compare.ANALYSIS,
    names.ANALYSIS,
    folds.ANALYSIS,
    # Weak spots
    weak_spots.ANALYSIS,
    groups.ANALYSIS,
    periods.ANALYSIS,
    # Calibration
    calibration.ANALYSIS,
    recalibration.ANALYSIS,
    # Cases
    cases.ANALYSIS,
)
_WITHOUT_TRUTH = (agreement.ANALYSIS, unanswered.ANALYSIS, cases.ANALYSIS)  # all others judge one column by the other

ANALYSES = {analysis.key: analysis for analysis in _EVERY if analysis.has_sections}
USUAL_FIRST_PART = overview.CURVES  # what most files open with
SETTINGS = tuple(kind for analysis in _EVERY for kind in analysis.settings)
SHOW = Option("show", "NAME[,NAME]", f"also give: {', '.join(ANALYSES)}", as_parts)
SCORE_OPTIONS = tuple(option for analysis in _EVERY for option in analysis.score_options)
COUNT_OPTIONS = (*(option for analysis in _EVERY for option in analysis.count_options), SHOW)


def with_options(study: Study, given: Given) -> Study:
    for analysis in sorted(_EVERY, key=lambda each: each.stage):
        study = analysis.apply(study, given)
    return study


def shown(study: Study, given: Given) -> list[str]:
    """The keys of the analyses that were asked for, each of which the data must support."""
    keys = [key.lower() for key in given.get(SHOW) or ()]
    for key in keys:
        if key not in ANALYSES:
            raise Problem(f"There is no analysis called {quoted(key)}.", f"Choose from {', '.join(ANALYSES)}.")
        next(ANALYSES[key].sections(Evaluation(study)))
    return keys


def write_exports(evaluation: Evaluation, given: Given) -> None:
    for analysis in _EVERY:
        analysis.export(evaluation, given)


def available(evaluation: Evaluation) -> list[Analysis]:
    """Those that the user set up or that the data supports. None of them is computed."""
    return [analysis for analysis in _fitting(evaluation) if analysis.has_sections and analysis.applies(evaluation)]


def made_keys(evaluation: Evaluation) -> list[str]:
    """Of the analyses that the user set up."""
    return [analysis.key for analysis in available(evaluation) if analysis.made(evaluation)]


def parts_on(page: WindowPage) -> list[Part]:
    return [part for analysis in _EVERY if analysis.page == page for part in analysis.parts]


def parts_shown(evaluation: Evaluation, page: WindowPage) -> list[Part]:
    """A page with none is not shown."""
    on_page = [analysis for analysis in _fitting(evaluation) if analysis.page == page]
    offered = [analysis for analysis in on_page if analysis.is_offered(evaluation) or analysis.applies(evaluation)]
    return [part for analysis in offered for part in analysis.parts if part.is_shown(evaluation)]


def page_of(part_key: str) -> WindowPage:
    return next(analysis.page for analysis in _EVERY for part in analysis.parts if part.key == part_key)


def sections(evaluation: Evaluation, keys: Iterable[str] | None = None, with_details: bool = True) -> Iterator[Section]:
    """Of these analyses, or else of the default ones. One that cannot be made says why, in place of its findings."""
    if keys is None:
        keys = [analysis.key for analysis in available(evaluation) if analysis.is_default(evaluation)]
    for analysis in _named(keys):
        try:
            yield from analysis.sections(evaluation, with_details)
        except Problem as problem:
            yield Section(analysis.key, analysis.title, (problem.what,))


def upshots(evaluation: Evaluation, keys: Iterable[str]) -> Iterator[str]:
    """What those of these analyses that bear on a decision come to."""
    for analysis in _named(keys):
        with suppress(Problem):  # its own section says why
            yield from analysis.upshot(evaluation)


def facts(evaluation: Evaluation) -> Iterator[Fact]:
    for analysis in _EVERY:
        yield from analysis.facts(evaluation)


def model_json(evaluation: Evaluation, keys: Iterable[str] = ()) -> Json:
    """What the user set up, and the analyses that `keys` name, for one model."""
    makers = [*(analysis.model_json for analysis in _EVERY), *(analysis.shown_json for analysis in _named(keys))]
    return {key: value for make in makers for key, value in make(evaluation).items()}


def study_json(evaluation: Evaluation, keys: Iterable[str] = ()) -> Json:
    """The analyses that `keys` name are added as their sentences and tables."""
    found = {key: value for analysis in _EVERY for key, value in analysis.study_json(evaluation).items()}
    if further := {section.key: _section_json(section) for section in sections(evaluation, keys)}:
        found["analyses"] = further
    return found


def _fitting(evaluation: Evaluation) -> tuple[Analysis, ...]:
    return _EVERY if has_truth(evaluation) else _WITHOUT_TRUTH


def _named(keys: Iterable[str]) -> list[Analysis]:
    wanted = set(keys)
    return [analysis for analysis in ANALYSES.values() if analysis.key in wanted]


def _section_json(section: Section) -> Json:
    def value(cell: Cell) -> object:
        return estimate_json(cell.estimate) if isinstance(cell, Figure) else cell

    tables = [
        {
            "title": grid.title,
            "headers": list(grid.headers),
            "rows": [list(map(value, row)) for row in grid.rows],
            "note": grid.note,
        }
        for grid in section.grids
    ]
    cautions = list(map(str, section.cautions))
    return {"title": section.title, "sentences": list(section.sentences), "cautions": cautions, "tables": tables}
