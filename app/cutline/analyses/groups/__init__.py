"""The same model and cut-off, for each value of a column."""

from collections.abc import Iterator

from cutline.analyses import undecided_zone
from cutline.analyses.analysis import WEAK_SPOTS, Analysis, Fact, Part, always
from cutline.analyses.attributes import describing_columns
from cutline.analyses.groups.gaps import FEWEST_CASES
from cutline.analyses.groups.own_cutoffs import can_have_cutoffs, cutoffs_json, cutoffs_section
from cutline.analyses.groups.sections import curves_section, gaps_section, matrices_section, table_section
from cutline.analyses.groups.splitting import (
    Grouping,
    grouping_of,
    groups_of,
    set_edges,
    set_group,
    set_group_rule,
    set_measure,
)
from cutline.analyses.what_if import on_file
from cutline.charts.json_values import Json
from cutline.stats import rules
from cutline.study.evaluation import Evaluation
from cutline.study.measures import measures_json
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.options import Given, Option, as_parts, as_text

__all__ = ["ANALYSIS", "FEWEST_CASES", "Grouping", "set_group", "set_group_rule", "set_measure"]

GROUP = Option("group", "COLUMN", "split the results by this column", as_text)
RANGES = Option("ranges", "EDGE,EDGE...", "where that column’s ranges of numbers start", as_parts)
GROUP_RULE = Option(
    "group_rule", "RULE", "also give each group the cut-off of this rule", lambda text: rules.parse_rule(as_text(text))
)


def _is_grouped(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(Grouping) is not None and evaluation.study.data is not None


def _has_rule(evaluation: Evaluation) -> bool:
    return _is_grouped(evaluation) and grouping_of(evaluation).rule is not None


def _can_be_grouped(evaluation: Evaluation) -> bool:
    data = evaluation.study.data
    return _is_grouped(evaluation) or (data is not None and bool(describing_columns(data)))


def _apply(study: Study, given: Given) -> Study:
    if GROUP in given:
        study = set_group(study, given.get(GROUP))
    if RANGES in given:
        study = set_edges(study, given.get(RANGES) or ())
    if GROUP_RULE in given:
        study = set_group_rule(study, given.get(GROUP_RULE))
        cutoffs_section(Evaluation(study))  # so that data without a cut-off is refused
    return study


def _json(evaluation: Evaluation) -> Json:
    if not _is_grouped(evaluation):
        return {}
    groups = groups_of(on_file(evaluation))
    listed = [{"name": name, **measures_json(each), **undecided_zone.zone_json(each)} for name, each in groups]
    return {"groups": listed, **cutoffs_json(evaluation)}


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if not _is_grouped(evaluation):
        return
    grouping = grouping_of(evaluation)
    edges = formats.joined(list(map(formats.exact, grouping.edges)))
    yield "Grouped by", grouping.column + (f", cut at {edges}" if edges else "")
    if grouping.rule is not None:
        yield "Each group’s cut-off", f"The one with {rules.described(grouping.rule)}"


def _upshot(evaluation: Evaluation) -> tuple[str, ...]:
    section = gaps_section(evaluation)
    return section.sentences if section.grids else ()


ANALYSIS = Analysis(
    key="groups",
    title="Groups",
    page=WEAK_SPOTS,
    parts=(
        Part("group-gaps", "By a column that you choose", gaps_section, is_open=always),
        Part(
            "group-cutoffs",
            "A cut-off for each group",
            cutoffs_section,
            is_reported=_has_rule,
            is_shown=lambda evaluation: _is_grouped(evaluation) and can_have_cutoffs(evaluation),
            is_open=_has_rule,
        ),
        Part("group-metrics", "Each group’s metrics", table_section, is_shown=_is_grouped, is_detail=True),
        Part("group-curves", "Each group’s curves", curves_section, is_shown=_is_grouped, is_detail=True),
        Part("group-matrices", "Each group’s matrix", matrices_section, is_shown=_is_grouped, is_detail=True),
    ),
    is_offered=_can_be_grouped,
    made=_is_grouped,
    settings=(Grouping,),
    score_options=(GROUP, RANGES, GROUP_RULE),
    apply=_apply,
    model_json=_json,
    facts=_facts,
    upshot=_upshot,
)
