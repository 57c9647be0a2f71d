"""Choosing the cut-off by saying what is needed. Each goal is one of the named rules, in plain words."""

from dataclasses import replace
from typing import NamedTuple

from cutline.analyses.analysis import CUTOFF, Analysis, window_part
from cutline.analyses.costs import set_costs
from cutline.analyses.cutoff_choice import choice_cautions, trade_off_chart
from cutline.analyses.money import ranking_sentences
from cutline.analyses.needs import is_scored, sweep_of
from cutline.analyses.what_if import on_file
from cutline.charts.section import Section
from cutline.stats.rules import RULES, Rule, checked
from cutline.study.edits import back_to_file, set_rule
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.study.summary import cutoff_sentence, forecast_sentence
from cutline.text import formats
from cutline.text.problems import Problem

_SPECIFICITIES = (0.9, 0.95, 0.99, 0.999, 0.9999)
_MOST_HANDLED = 100  # cases, and never more than a fifth of them, until the user says


class Goal(NamedTuple):
    rule: str
    name: str
    before: str  # the words on either side of its value
    after: str = ""


GOALS = (
    Goal("min-sensitivity", "Miss few", "Find at least"),
    Goal("min-specificity", "Few false alarms", "Clear at least"),
    Goal("cost", "I know the costs", "A miss =", "false alarms"),
    Goal("top-n", "I can handle so many", "Flag the top", "cases"),
)


class Prospect(NamedTuple):
    """What a goal would come to."""

    rule: Rule
    value: str  # empty where one number cannot say it
    outcome: str
    is_in_use: bool


def goals_section(evaluation: Evaluation) -> Section:
    evaluation = on_file(evaluation)
    sentences = (cutoff_sentence(evaluation), _standing(evaluation))
    chart = replace(trade_off_chart(evaluation), title="")
    return Section("goals", "Goals", sentences, (), (chart,), choice_cautions(evaluation))


def prospects(evaluation: Evaluation) -> list[Prospect]:
    """With test cases set aside these are of the validation cases, so that nobody picks a goal by its test result."""
    evaluation = on_file(evaluation)
    return [_prospect(evaluation, goal) for goal in GOALS]


def set_miss_cost(study: Study, false_alarms: float) -> Study:
    """The cheapest cut-off where a miss costs as much as so many false alarms. The other costs stay."""
    if not false_alarms > 0:
        raise Problem("A miss must cost something.", "Give a number above 0, such as 5 or 0.5.")
    evaluation = Evaluation(back_to_file(study))
    (positive, negative), costs = evaluation.matrix.classes, evaluation.pricing.of_outcomes(evaluation.positive)
    cells = [(positive, negative, round(costs.tp + false_alarms * (costs.fp - costs.tn), 10))]
    return set_rule(set_costs(study, cells), Rule("cost"), positive)


def _standing(evaluation: Evaluation) -> str:
    if evaluation.study.holdout is not None:
        return "It is locked for the test; a goal chooses on the validation cases, and shows their counts."
    if evaluation.line is None:
        return f"To give {formats.quoted(evaluation.positive, 30)} a cut-off, say what you need or click in the plot."
    if evaluation.rule is None:
        return "Say what you need, or drag the line."
    if not RULES[evaluation.rule.key].uses_outcomes:  # only so many cases can be handled
        return " ".join(ranking_sentences(evaluation)) or forecast_sentence(evaluation)
    return forecast_sentence(evaluation)


def _prospect(evaluation: Evaluation, goal: Goal) -> Prospect:
    chooser, current = evaluation.chooser, evaluation.rule
    is_in_use = current is not None and current.key == goal.rule and evaluation.cut_class == evaluation.positive
    rule = checked(current if current and is_in_use else _suggested(chooser, goal))
    value = _miss_cost(evaluation) if rule.value is None else RULES[rule.key].value_text(rule.value)
    try:
        outcomes = sweep_of(chooser).outcomes_at(chooser.chosen_by(rule, chooser.positive).threshold)
    except Problem:
        return Prospect(rule, value, "Out of reach", is_in_use)
    outcome = f"{formats.count(outcomes.fn)} missed, {formats.counted(outcomes.fp, 'false alarm')}"
    return Prospect(rule, value, outcome, is_in_use)


def _suggested(evaluation: Evaluation, goal: Goal) -> Rule:
    outcomes = evaluation.matrix.weighted_outcomes(evaluation.positive)
    if goal.rule == "min-specificity":  # of a rare class, 90% would be anything but few false alarms
        few = (each for each in _SPECIFICITIES if (1 - each) * outcomes.negatives <= outcomes.positives / 2)
        return Rule(goal.rule, next(few, _SPECIFICITIES[-1]))
    handled = max(1, min(_MOST_HANDLED, evaluation.matrix.total // 5))
    return Rule(goal.rule, handled if goal.rule == "top-n" else None)


def _miss_cost(evaluation: Evaluation) -> str:
    if not evaluation.is_binary or evaluation.pricing.columns:
        return ""
    costs = evaluation.pricing.of_outcomes(evaluation.positive)
    if costs.fp <= costs.tn:
        return ""
    return formats.brief((costs.fn - costs.tp) / (costs.fp - costs.tn), 6)


ANALYSIS = Analysis(
    key="goals",
    title="Goals",
    page=CUTOFF,
    parts=(window_part("goals", "A cut-off for the class in focus"),),
    is_supported=is_scored,
)
