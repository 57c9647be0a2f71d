"""The cut-off that a rule would choose for each group, beside the one that they share."""

from dataclasses import replace
from typing import NamedTuple

from cutline.analyses.cells import table_note
from cutline.analyses.groups.gaps import FEWEST_CASES
from cutline.analyses.groups.sections import largest_groups
from cutline.analyses.groups.splitting import Group, grouping_of
from cutline.analyses.needs import sweep_of
from cutline.analyses.what_if import on_file
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Figure, Grid, Rows, Section, bare
from cutline.stats import rules
from cutline.stats.estimate import Estimate
from cutline.stats.metrics import METRICS
from cutline.stats.rules import Rule
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import cutoff_cell, cutoff_text
from cutline.study.study import Cutoff
from cutline.text import formats
from cutline.text.findings import Gravity, finding
from cutline.text.problems import Problem

_KEYS = ("sensitivity", "specificity")
_RESAMPLING_WORK = 200_000
_MOST_KEPT = 4


class OwnCutoff(NamedTuple):
    threshold: float
    figures: tuple[Estimate, ...]  # for `_KEYS`, corrected for having chosen it on these cases


@finding("groups_without_cutoff", Gravity.CAUTION)
def _without_cutoff(fewest: int, names: tuple[str, ...]) -> str:
    return (
        f"No cut-off of its own, having under {fewest} cases of a class or none that meets the goal: "
        f"{formats.listed(names, 4)}."
    )


def can_have_cutoffs(evaluation: Evaluation) -> bool:
    return evaluation.has_curve and len(evaluation.data_classes) == 2


def rules_offered(evaluation: Evaluation) -> list[Rule]:
    """Youden's point, the sensitivity and the specificity that all cases have now, and any rule in use."""
    now = ((key, on_file(evaluation).chooser.estimate(key).value or 0) for key in _KEYS)
    levelling = (Rule(f"min-{key}", min(max(round(share, 2), 0.01), 0.99)) for key, share in now)
    every = (Rule("youden"), *levelling, evaluation.rule, grouping_of(evaluation).rule)
    return list(dict.fromkeys(rules.checked(rule) for rule in every if rule is not None))


def cutoffs_section(evaluation: Evaluation) -> Section:
    title, rule = "Groups: a cut-off for each", grouping_of(evaluation).rule
    if rule is None:
        raise Problem("All groups share one cut-off.", "Choose a goal to see what each would get.", "--group-rule RULE")
    chooser = _chooser(evaluation)
    groups, cautions = largest_groups(chooser)
    found = [(group, _own_cutoff(chooser, group, rule)) for group in groups]
    rows: Rows = [
        (
            group.name,
            cutoff_cell(chooser.levels, own.threshold),
            *(Figure(estimate, "percent") for estimate in own.figures),
            *(bare(group.evaluation.estimate(key).value) for key in _KEYS),
        )
        for group, own in found
        if own is not None
    ]
    if without := tuple(group.name for group, own in found if own is None):
        cautions += (_without_cutoff(FEWEST_CASES, without),)
    names = [METRICS[key].name for key in _KEYS]
    headers = ("Group", "Cut-off", *names, *(f"{name} now" for name in names))
    notes = [
        "The figures are corrected for choosing each cut-off on the same cases. “Now” is at the shared cut-off, which "
        "every other figure keeps.",
        *(["These are the validation cases."] if evaluation.study.holdout else []),
    ]
    grids = (Grid("", headers, rows, table_note(chooser, *notes)),) if rows else ()
    method = f"Each group was also given the cut-off with {rules.described(rule)} among its own cases."
    story = _story(chooser, rule, [own.threshold for _, own in found if own is not None])
    return Section("group-cutoffs", title, (story,), grids, cautions=cautions, methods=(method,))


def cutoffs_json(evaluation: Evaluation) -> Json:
    rule = grouping_of(evaluation).rule
    if rule is None or not can_have_cutoffs(evaluation):
        return {}
    chooser, listed = _chooser(evaluation), []
    for group in largest_groups(chooser)[0]:
        if own := _own_cutoff(chooser, group, rule):
            corrected = dict(zip(_KEYS, map(estimate_json, own.figures), strict=True))
            listed.append({"name": group.name, "threshold": own.threshold, "corrected": corrected})
    return {"group_cutoffs": listed}


def _chooser(evaluation: Evaluation) -> Evaluation:
    """Test cases that were set aside choose nothing."""
    sweep_of(evaluation)
    if not can_have_cutoffs(evaluation):
        raise Problem("A cut-off for each group needs two classes.")
    return on_file(evaluation).chooser


def _own_cutoff(owner: Evaluation, group: Group, rule: Rule) -> OwnCutoff | None:
    shared, costs = group.evaluation, owner.study.costs
    outcomes = shared.evidence.outcomes
    if min(outcomes.positives, outcomes.negatives) < FEWEST_CASES:
        return None

    def choose() -> OwnCutoff | None:
        own = Evaluation(replace(shared.study, costs=costs).with_each_cutoff(Cutoff(None, rule, owner.positive)))
        if not own.can_be_cut or own.threshold is None:
            return None
        return OwnCutoff(own.threshold, tuple(map(own.quotable, _KEYS)))

    return shared.remembered("own cut-off", (rule, costs), choose, _RESAMPLING_WORK, _MOST_KEPT)


def _story(evaluation: Evaluation, rule: Rule, thresholds: list[float]) -> str:
    if not thresholds:
        return "No group can be given a cut-off of its own."
    ends = dict.fromkeys(cutoff_text(evaluation.levels, end) for end in (min(thresholds), max(thresholds)))
    span = f"{'run from' if len(ends) > 1 else 'would be'} {' to '.join(ends)}"
    return f"For {rules.described(rule)} in each group, the cut-offs {span}."
