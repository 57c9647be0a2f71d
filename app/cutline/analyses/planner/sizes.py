"""The cases that each aim needs, and the words that justify the number."""

import math
from collections.abc import Callable
from typing import NamedTuple

from cutline.analyses.planner.assumptions import ASSUMPTIONS, Aim, figures_of, plan_of
from cutline.analyses.planner.pilot import paired_pilot
from cutline.stats import sample_size
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.problems import Problem

_FEWEST = 10  # of each class; below that, the formulas for an AUC do not hold

Figures = dict[str, float]


class _Need(NamedTuple):
    positives: float  # independent cases
    negatives: float
    purpose: str  # completes "To ..."
    method: str


class StudySize(NamedTuple):
    cases: int
    fewest: tuple[int, int]  # positive and negative cases, of which one class usually sets the size
    protocol: str


def size_of(evaluation: Evaluation) -> StudySize:
    figures = figures_of(evaluation)
    said = {key: ASSUMPTIONS[key].text(value) for key, value in figures.items()}
    need = _NEEDS[plan_of(evaluation.study).aim](evaluation, figures, said)
    share, effect = figures["prevalence"], figures.get("design-effect", 1)
    fewest = [_whole(max(each, _FEWEST) * effect) for each in (need.positives, need.negatives)]
    cases = _whole(max(fewest[0] / share, fewest[1] / (1 - share)))
    positives = round(cases * share)
    design = f" and a design effect of {said['design-effect']} for clustering" if effect > 1 else ""
    protocol = (
        f"To {need.purpose}, {formats.count(cases)} cases are needed at a prevalence of {said['prevalence']}{design}, "
        f"of which about {formats.count(positives)} will be positive ({need.method})."
    )
    return StudySize(cases, (fewest[0], fewest[1]), protocol)


def _whole(cases: float) -> int:
    return math.ceil(round(cases, 6))


def _ratio(figures: Figures) -> float:
    return 1 / figures["prevalence"] - 1


def _for_shares(evaluation: Evaluation, figures: Figures, said: dict[str, str]) -> _Need:
    positives, negatives = (
        sample_size.for_share(figures[key], figures["margin"]) for key in ("sensitivity", "specificity")
    )
    purpose = (
        f"estimate a sensitivity of {said['sensitivity']} and a specificity of {said['specificity']}, each with a "
        f"95% confidence interval no wider than {formats.brief(200 * figures['margin'])} percentage points "
        f"(±{formats.brief(100 * figures['margin'])})"
    )
    return _Need(positives, negatives, purpose, "exact binomial intervals")


def _for_auc(evaluation: Evaluation, figures: Figures, said: dict[str, str]) -> _Need:
    positives = sample_size.for_auc(figures["auc"], figures["auc-margin"], _ratio(figures))
    purpose = f"estimate an AUC of {said['auc']} with a 95% confidence interval of ±{said['auc-margin']}"
    return _Need(positives, positives * _ratio(figures), purpose, "Obuchowski et al. 2004")


def _for_auc_above(evaluation: Evaluation, figures: Figures, said: dict[str, str]) -> _Need:
    if figures["auc"] <= figures["value"]:
        raise Problem(
            f"No number of cases can show that an AUC of {said['auc']} beats {said['value']}.",
            "Assume a higher AUC, or a lower value to beat.",
        )
    positives = sample_size.for_auc_against(figures["auc"], figures["value"], _ratio(figures), figures["power"])
    purpose = f"show that an AUC of {said['auc']} exceeds {said['value']}, {_with_power(said)}"
    return _Need(positives, positives * _ratio(figures), purpose, "Obuchowski et al. 2004")


def _for_two_aucs(evaluation: Evaluation, figures: Figures, said: dict[str, str]) -> _Need:
    aucs, ratio, pilot = (figures["auc"], figures["other-auc"]), _ratio(figures), paired_pilot(evaluation)
    if aucs[0] == aucs[1]:
        raise Problem("No number of cases can tell two equal AUCs apart.", "Assume the smallest gap that would matter.")
    excess = pilot.excess if pilot else (1, 1)
    first, second = (times * sample_size.auc_variance(auc, ratio) for times, auc in zip(excess, aucs, strict=True))
    positives = sample_size.for_paired_aucs(
        aucs[0] - aucs[1], (first, second), figures["correlation"], figures["power"]
    )
    purpose = (
        f"tell an AUC of {said['auc']} from one of {said['other-auc']} on the same cases, where the two estimates "
        f"have a correlation of {said['correlation']}, {_with_power(said)}"
    )
    method = "Obuchowski and McClish 1997" + (", with DeLong’s variances from pilot data" if pilot else "")
    return _Need(positives, positives * ratio, purpose, method)


def _with_power(said: dict[str, str]) -> str:
    return f"with {said['power']} power in a two-sided test at the 5% level"


_NEEDS: dict[Aim, Callable[[Evaluation, Figures, dict[str, str]], _Need]] = {
    "sens-spec": _for_shares,
    "auc": _for_auc,
    "auc-above": _for_auc_above,
    "two-aucs": _for_two_aucs,
}
