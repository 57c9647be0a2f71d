"""What the groups are compared on, and whether they really differ."""

from typing import Literal, NamedTuple

from cutline.analyses import undecided_zone
from cutline.analyses.cells import LUCK
from cutline.analyses.groups.splitting import Group, Grouping
from cutline.analyses.undecided_zone import UndecidedZone
from cutline.stats import differences
from cutline.stats import groups as group_tests
from cutline.stats.estimate import Estimate
from cutline.stats.metric import Style
from cutline.stats.metrics import METRICS
from cutline.stats.shares import Share
from cutline.study.evaluation import Evaluation
from cutline.text.formats import quoted

FEWEST_CASES = 20  # behind a figure, for it to be named highest or lowest
_FOR_TWO = ("sensitivity", "specificity", "accuracy", "ppv", "npv", "detection_prevalence", "prevalence", "roc_auc")
_FOR_SEVERAL = ("accuracy", "sensitivity", "ppv", "roc_auc")
_NAMES = {"detection_prevalence": "Share flagged", "npv": "NPV"}


class GroupMeasure(NamedTuple):
    key: str
    name: str
    kind: Literal["metric", "share", "rate"] = "metric"  # the last two are of one part of the undecided zone
    zone_part: int = 0

    @property
    def style(self) -> Style:
        return METRICS[self.key].style if self.kind == "metric" else "percent"


class GroupReading(NamedTuple):
    group: Group
    estimate: Estimate
    cases: int  # the real ones that it rests on
    share: Share | None = None  # None for the AUC

    @property
    def is_judged(self) -> bool:
        return self.estimate.value is not None and self.cases >= FEWEST_CASES


class Gap(NamedTuple):
    highest: str
    lowest: str
    size: Estimate
    p: float | None  # that all the groups are alike
    tests_more: bool = False  # the test also has groups that are too small to be named

    @property
    def is_clear(self) -> bool:
        return self.p is not None and self.p < LUCK


def measures(evaluation: Evaluation) -> list[GroupMeasure]:
    focus = "" if evaluation.is_binary else f" for {quoted(evaluation.positive, 16)}"
    found = [
        GroupMeasure(key, _NAMES.get(key, METRICS[key].name) + ("" if key == "accuracy" else focus))
        for key in (_FOR_TWO if evaluation.is_binary else _FOR_SEVERAL)
        if evaluation.sweep is not None or not METRICS[key].needs_scores
    ]
    zone = evaluation.study.setting(UndecidedZone)
    if zone is not None and evaluation.sweep is not None:
        outcomes = undecided_zone.outcome_names(evaluation, zone)
        for part, name in enumerate(undecided_zone.NAMES):
            outcome = outcomes[0] if part else outcomes[-1]
            found.append(GroupMeasure(f"share:{part}", f"Share that is {name.lower()}", "share", part))
            found.append(GroupMeasure(f"rate:{part}", f"{name} group: actually {outcome}", "rate", part))
    return found


def shown_measure(evaluation: Evaluation) -> GroupMeasure:
    offered, grouping = measures(evaluation), evaluation.study.setting(Grouping)
    return next((measure for measure in offered if grouping and measure.key == grouping.measure), offered[0])


def reading(group: Group, measure: GroupMeasure) -> GroupReading:
    if measure.kind != "metric":
        return _zone_reading(group, measure)
    evaluation, key = group.evaluation, measure.key
    for_class = None if key == "accuracy" or evaluation.is_binary else evaluation.positive
    estimate, outcomes = evaluation.estimate(key, for_class), evaluation.evidence.outcomes
    if key == "roc_auc":
        return GroupReading(group, estimate, min(outcomes.positives, outcomes.negatives))
    behind = {
        "sensitivity": outcomes.positives,
        "specificity": outcomes.negatives,
        "ppv": outcomes.tp + outcomes.fp,
        "npv": outcomes.tn + outcomes.fn,
    }
    evidence = evaluation.evidence_for(for_class)
    return GroupReading(group, estimate, behind.get(key, outcomes.total), METRICS[key].share(evidence))


def gaps_of(groups: list[Group], tried: list[GroupMeasure]) -> dict[GroupMeasure, Gap]:
    """For each measure on which two groups can be judged. Each p allows for trying them all, by Holm's method."""
    every = {measure: _gap([reading(group, measure) for group in groups]) for measure in tried}
    gaps = {measure: gap for measure, gap in every.items() if gap is not None}
    adjusted = differences.holm([gap.p for gap in gaps.values()])
    return {measure: gap._replace(p=p) for (measure, gap), p in zip(gaps.items(), adjusted, strict=True)}


def _zone_reading(group: Group, measure: GroupMeasure) -> GroupReading:
    zone, part = group.evaluation.study.setting(UndecidedZone), measure.zone_part
    assert zone is not None
    counts = undecided_zone.zone_counts(group.evaluation, zone)
    if measure.kind == "share":
        return GroupReading(group, counts.share(part), sum(counts.cases), counts.shares[part])
    rates = counts.other_rates if part == 0 and counts.other_rates else counts.rates
    return GroupReading(group, counts.rate(part, other=part == 0), counts.cases[part], rates[part])


def _gap(readings: list[GroupReading]) -> Gap | None:
    """A small group is often extreme by luck, so it is only named for want of large ones. Its shares are tested."""
    known = [each for each in readings if each.estimate.value is not None]
    known.sort(key=lambda each: each.estimate.value or 0)
    named = [each for each in known if each.is_judged]
    shares = [each.share for each in known if each.share is not None]
    if len(named) < 2 and shares:
        named = known
    if len(named) < 2:
        return None
    highest, lowest = named[-1].group.name, named[0].group.name
    if shares:
        widest = group_tests.widest_gap([each.share for each in named if each.share is not None])
        return Gap(highest, lowest, widest, group_tests.any_shares_differ(shares), len(named) < len(known))
    evaluations = [each.group.evaluation for each in named]
    scored = [(each.scores, each.positive_index) for each in evaluations if each.scores is not None]
    return Gap(highest, lowest, group_tests.widest_auc_gap(scored), group_tests.aucs_differ(scored))
