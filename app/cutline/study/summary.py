"""What the numbers mean, in plain sentences. Each claims only what an interval or a test supports."""

import math
from collections.abc import Iterator

import numpy as np

from cutline.data.cases.ratings import cutoff_text
from cutline.stats import overall
from cutline.stats.differences import beats_chance
from cutline.stats.estimate import Estimate
from cutline.stats.intervals import Z
from cutline.stats.metrics import METRICS
from cutline.stats.rules import rule_title
from cutline.study.agreement import agreement_summary, has_truth
from cutline.study.answers import answers_of, has_unanswered
from cutline.study.evaluation import Evaluation
from cutline.study.expected_cost import cost_finding, expected_cost
from cutline.text.formats import brief, exact, percent, quoted, share_text

START_NAMES = {
    "labels": "The file’s own labels",
    "largest": "The largest score",
    "half": "Probability of one half",
    "youden": "Youden’s index",
}
NO_CASES = "There are no cases yet. Type a count into each cell, or paste a whole matrix."

_MOST_COSTED = 50  # classes; the cost of more is too slow to redo in a drag, and has its own page
_LEVEL = 0.05
_ONE_SIDED_Z = 1.6448536269514722  # at that level
_BARELY = 0.03  # of accuracy
_WIDE = 0.3  # a forecast with a wider interval is given as that interval
_RARE = 0.2
# Shares of the errors of always guessing that a model avoids.
_GOOD, _SURELY_GOOD = 1 / 2, 1 / 3


def summary(evaluation: Evaluation) -> tuple[str, ...]:
    if not evaluation.matrix.total:
        return (NO_CASES,)
    if not has_truth(evaluation):
        return (*_answered(evaluation), *agreement_summary(evaluation))
    first = _two_classes(evaluation) if evaluation.is_binary else _several_classes(evaluation)
    return (
        *_answered(evaluation),
        *first,
        against_guessing(evaluation),
        *_other_aim(evaluation),
        *_honesty(evaluation),
    )


def _answered(evaluation: Evaluation) -> Iterator[str]:
    if has_unanswered(evaluation):
        share = answers_of(evaluation).answered.value or 0
        yield f"These figures are for the {percent(share, 0)} of cases that got an answer."


def cutoff_sentence(evaluation: Evaluation) -> str:
    """How cases get their predicted class; empty for a matrix with no cases behind it."""
    if evaluation.model is None:
        return ""
    if evaluation.threshold is None or evaluation.scores is None:
        largest = evaluation.start_name == "largest"
        return "Each case gets the class with the largest score." if largest else "The file’s own labels are used."
    high = evaluation.cut_class if evaluation.scores.per_class else evaluation.high_class
    when = f"the score is at least {exact(evaluation.threshold)}"
    if levels := evaluation.model.levels:
        when = f"the rating is {cutoff_text(levels, evaluation.threshold)}"
    how = f" ({rule_title(evaluation.rule)})" if evaluation.rule else ""
    is_low = evaluation.is_binary and high != evaluation.positive
    below = f", and {quoted(evaluation.positive)} when it is lower" if is_low else ""
    return f"{quoted(high)} is predicted when {when}{how}{below}."


def forecast_sentence(evaluation: Evaluation) -> str:
    """Empty unless the cases on show flatter the cut-off."""
    if not _is_corrected(evaluation, "sensitivity") or (found := evaluation.corrected("sensitivity")) is None:
        return ""
    name, rest = evaluation.cut_class, ""
    if evaluation.is_binary:
        name, cleared = evaluation.positive, evaluation.quotable("specificity")
        rest = "" if cleared.value is None else f" and clear {_forecast(cleared)} of the rest"
    return f"On new cases, expect it to find {_forecast(found)} of the {quoted(name, 30)} cases{rest}."


def is_hand_set_on_test(evaluation: Evaluation) -> bool:
    """Before one file is split, its test cases are on screen with the rest."""
    holdout = evaluation.study.holdout
    is_split = holdout is not None and holdout.whole is not None
    return is_split and evaluation.is_cut_by_hand and not evaluation.is_what_if


def _is_corrected(evaluation: Evaluation, key: str) -> bool:
    corrected = evaluation.corrected(key) if evaluation.is_flattered else None
    return corrected is not None and corrected.value is not None


def _forecast(share: Estimate) -> str:
    """A share of cases that have not been seen. All or none is never promised."""
    assert share.value is not None
    if share.low is None or share.high is None:
        return f"about {percent(share.value, 0)}"
    if share.high - share.low > _WIDE or share.value in (0, 1):
        return f"{percent(share.low, 0)} to {percent(share.high, 0)}"
    return f"about {percent(share.value, 0)}"


def _two_classes(evaluation: Evaluation) -> Iterator[str]:
    name = quoted(evaluation.positive, 30)
    found, cleared, right = (evaluation.quotable(key) for key in ("sensitivity", "specificity", "ppv"))
    if found.value is None:
        yield f"No case is actually {name}."
        return
    if right.value is None:
        yield f"The model never predicts {name}, so it finds none of those cases."
        return
    is_forecast = _is_corrected(evaluation, "sensitivity")
    if is_forecast:
        yield forecast_sentence(evaluation)
    else:
        rest = "" if cleared.value is None else f" and clears {percent(cleared.value, 0)} of the rest"
        yield f"The model finds {percent(found.value, 0)} of the {name} cases{rest}."
    if (share := evaluation.evidence.prevalence) is not None:
        supposed = share_text(share)
        yield f"If {supposed} were {name}, {_forecast(right)} of its {name} predictions would be right."
    elif is_forecast:
        yield f"Of its {name} predictions, {_forecast(right)} should be right."
    else:
        yield f"When it predicts {name}, it is right {percent(right.value, 0)} of the time."


def _several_classes(evaluation: Evaluation) -> Iterator[str]:
    """It gives the span and names no best class, which a few cases of each could not show."""
    if forecast := forecast_sentence(evaluation):
        yield forecast
    matrix = evaluation.matrix
    present = np.flatnonzero(matrix.actual_totals)
    found = matrix.shares_found[present]
    start = "Here it finds" if evaluation.is_flattered else "The model finds"
    if found.max() == found.min():
        yield f"{start} {percent(found[0], 0)} of the cases of every class that has any."
        return
    least, most = (
        f"{percent(found[index], 0)} of the {quoted(matrix.classes[present[index]], 30)} cases"
        for index in (found.argmin(), found.argmax())
    )
    yield f"{start} from {least} to {most}."


def against_guessing(evaluation: Evaluation) -> str:
    accuracy, baseline = evaluation.quotable("accuracy"), evaluation.estimate("no_information_rate").value
    if accuracy.value is None or baseline is None:
        return "Accuracy at another prevalence needs cases of both classes."
    start = f"Its accuracy, {percent(accuracy.value)},"
    guessing = f"always guessing {quoted(_commonest(evaluation), 30)} ({percent(baseline)})"
    lead = round(accuracy.value - baseline, 12)
    error = _error_of_lead(evaluation)
    if lead <= 0:
        is_worse = accuracy.high is not None and accuracy.high < baseline and -lead > Z * error
        return f"{start} is {'worse' if is_worse else 'no better'} than {guessing}."
    is_shown = lead > _ONE_SIDED_Z * error and _beats_guessing(evaluation, baseline)
    avoided = lead / (1 - baseline)
    if lead < _BARELY and avoided < _GOOD:
        return f"{start} is barely better than {guessing}{'' if is_shown else ', and that could be luck'}."
    if not is_shown:
        return f"{start} beats {guessing}, but with so few cases that could be luck."
    surely_avoided = ((accuracy.low or 0) - baseline) / (1 - baseline)
    if avoided >= _GOOD and surely_avoided >= _SURELY_GOOD:
        return f"{start} is good: {'far' if surely_avoided >= _GOOD else 'clearly'} better than {guessing}."
    return f"{start} is better than {guessing}."


def _error_of_lead(evaluation: Evaluation) -> float:
    """The commonest class's share is chance too, unless it is supposed or the classes were made even."""
    if _is_other_prevalence(evaluation) or np.ptp(evaluation.matrix.margins[0]) == 0:
        return 0.0
    return math.sqrt(overall.lead_variance(evaluation.matrix))


def _commonest(evaluation: Evaluation) -> str:
    matrix, share = evaluation.matrix, evaluation.evidence.prevalence
    if share is not None:
        return matrix.classes[0 if share >= 0.5 else 1]
    return matrix.classes[int(matrix.margins[0].argmax())]


def _is_other_prevalence(evaluation: Evaluation) -> bool:
    share, outcomes = evaluation.evidence.prevalence, evaluation.evidence.weighted_outcomes
    return share is not None and not math.isclose(share, outcomes.positives / outcomes.total)


def _beats_guessing(evaluation: Evaluation, baseline: float) -> bool:
    """By the test in the list of metrics, where that holds: it knows of no chosen cut-off and no other prevalence."""
    inputs, low = evaluation.evidence, evaluation.quotable("accuracy").low
    is_clear = low is not None and low > baseline
    if _is_other_prevalence(evaluation):
        return is_clear and _tells_classes_apart(evaluation)
    p = METRICS["p_accuracy_above_nir"].measure(inputs).value
    return p is not None and p < _LEVEL and (is_clear or not evaluation.is_flattered)


def _tells_classes_apart(evaluation: Evaluation) -> bool:
    if evaluation.is_flattered and (evaluation.quotable("youden_j").low or 0) <= 0:
        return False
    return beats_chance(evaluation.matrix, evaluation.positive) < _LEVEL


def _other_aim(evaluation: Evaluation) -> Iterator[str]:
    """Accuracy counts every error the same, so alone it would condemn a cut-off that was set to do something else."""
    if evaluation.is_costed:
        if len(evaluation.matrix.classes) <= _MOST_COSTED:
            yield from cost_finding(evaluation, expected_cost(evaluation))
    elif evaluation.is_binary:
        yield from _beyond_accuracy(evaluation)


def _beyond_accuracy(evaluation: Evaluation) -> Iterator[str]:
    keys = ("accuracy", "no_information_rate", "prevalence", "ppv")
    accuracy, baseline, share, right = (evaluation.quotable(key).value or 0 for key in keys)
    lead = accuracy - baseline
    undersells = lead < _BARELY or share < _RARE
    if undersells and lead < _GOOD * (1 - baseline) and right > share > 0 and _tells_classes_apart(evaluation):
        if right >= 2 * share:
            likelier = f"{brief(right / share, 2)} times as likely to be {quoted(evaluation.positive, 30)}"
            yield f"But accuracy says little here: a flagged case is {likelier} as one picked at random."
        else:
            yield "Yet it does tell the classes apart, by more than luck."
    elif evaluation.rule is not None and not evaluation.is_what_if and lead < 0:
        yield "The rule did not aim for accuracy."


def _honesty(evaluation: Evaluation) -> Iterator[str]:
    if is_hand_set_on_test(evaluation):
        yield "These are test cases, but the cut-off was set by hand: the test is fair only if they were not in view."
    elif evaluation.study.holdout is not None and not evaluation.is_what_if:
        yield "These are test cases, which had no say in the cut-off."
    elif evaluation.is_flattered and not (evaluation.is_binary and _is_corrected(evaluation, "accuracy")):
        yield "The cut-off was chosen on these same cases, which flatters it."
