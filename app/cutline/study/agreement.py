"""Where neither column is the truth: the same counts, read as agreement between two equals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from cutline.stats.metric import Metric
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.settings import Settings
from cutline.study.study import Study
from cutline.text.formats import fixed, percent, quoted, shortened

_LONGEST_NAME = 24


@dataclass(frozen=True)
class Agreement(Settings):
    """The user has said that neither column is the truth."""


def set_agreement(study: Study, is_wanted: bool) -> Study:
    return replace(study.with_setting(Agreement()), prevalence=None) if is_wanted else study.without_setting(Agreement)


def has_truth(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(Agreement) is None


def side_names(evaluation: Evaluation) -> tuple[str, str]:
    """What the matrix's rows are called, and what its columns."""
    data = evaluation.study.data
    if has_truth(evaluation):
        return "Actual", "Predicted"
    if data is None:
        return "First", "Second"
    return shortened(data.roles.truth, _LONGEST_NAME), shortened(evaluation.name, _LONGEST_NAME)


def agreement_metrics(evaluation: Evaluation) -> list[Metric]:
    """Under the keys of the metrics that have the same formulas."""
    first, second = map(quoted, side_names(evaluation))

    def called(key: str, name: str, meaning: str, *aliases: str) -> Metric:
        return replace(METRICS[key], name=name, meaning=meaning, aliases=aliases)

    overall = called("accuracy", "Overall agreement", "The share of all cases on which the two agree.", "OPA")
    kappa = called("kappa", "Kappa", "Their agreement beyond what chance would give: 0 is none, 1 is complete.")
    if not evaluation.is_binary:
        weighted = ("kappa_linear", "kappa_quadratic") if evaluation.is_ordered else ()
        return [overall, kappa, *(METRICS[key] for key in weighted)]
    likewise = f"the share that {second} calls so too."
    return [
        called("sensitivity", "Positive agreement", f"Of the cases that {first} calls positive, {likewise}", "PPA"),
        called("specificity", "Negative agreement", f"Of the cases that {first} calls negative, {likewise}", "NPA"),
        overall,
        kappa,
    ]


def metric_for(key: str, evaluation: Evaluation) -> Metric:
    """Under the name that it has in this study."""
    renamed = () if has_truth(evaluation) else agreement_metrics(evaluation)
    return next((metric for metric in renamed if metric.key == key), METRICS[key])


def agreement_summary(evaluation: Evaluation) -> Iterator[str]:
    first, second = map(quoted, side_names(evaluation))
    overall, kappa = evaluation.estimate("accuracy").value, evaluation.estimate("kappa").value
    beyond_chance = "" if kappa is None else f" (kappa {fixed(kappa, 2)})"
    yield f"{first} and {second} agree on {percent(overall or 0, 0)} of the cases{beyond_chance}."
    if evaluation.is_binary:
        positive, negative = (evaluation.estimate(key).value for key in ("sensitivity", "specificity"))
        if positive is not None and negative is not None:
            yield (
                f"Where {first} says {quoted(evaluation.positive, 30)} they agree on {percent(positive, 0)}, "
                f"and elsewhere on {percent(negative, 0)}."
            )
    yield "That does not show which is right."
