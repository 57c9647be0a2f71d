"""Predictions that decline to answer, and the figures if they were counted in."""

import numpy as np

from cutline.analyses.analysis import OVERVIEW, Analysis, Part
from cutline.analyses.calls import calls, class_places
from cutline.analyses.cells import table_note
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Figure, Grid, Rows, Section
from cutline.stats.matrix import Matrix
from cutline.stats.metric import Metric
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.metrics import METRICS
from cutline.study.agreement import agreement_metrics, has_truth
from cutline.study.answers import answers_of, has_unanswered
from cutline.study.evaluation import Evaluation
from cutline.text.formats import counted, percent, quoted
from cutline.text.problems import Problem

_FOR_TWO, _FOR_SEVERAL = ("sensitivity", "specificity", "ppv", "npv", "accuracy"), ("accuracy", "balanced_accuracy")


def counted_in(evaluation: Evaluation) -> dict[str, MetricInputs]:
    """With the unanswered cases as "wrong" and, of two classes, as "positive" and as "negative"."""
    predictions, model, classes = evaluation.predictions, evaluation.model, evaluation.matrix.classes
    assert predictions is not None and model is not None and model.unanswered is not None
    declined = model.unanswered

    def tally() -> dict[str, MetricInputs]:
        actual, predicted = calls(evaluation)
        theirs = class_places(evaluation, classes)[predictions.truth[declined]]
        ways = {"wrong": (theirs + 1) % len(classes)}
        if evaluation.is_binary:
            positive = np.full_like(theirs, classes.index(evaluation.positive))
            ways = {"positive": positive, "negative": 1 - positive, **ways}
        truth, cases = np.append(actual, theirs), evaluation.own.cases.joined(predictions.cases.take(declined))
        matrices = {way: Matrix.tally(classes, truth, np.append(predicted, said), cases) for way, said in ways.items()}
        share = evaluation.evidence.prevalence
        return {way: MetricInputs(matrix, evaluation.positive, prevalence=share) for way, matrix in matrices.items()}

    return evaluation.remembered("counted in", evaluation.decision, tally, len(predictions) // 2)


def unanswered_section(evaluation: Evaluation) -> Section:
    if not has_unanswered(evaluation):
        raise Problem("Every case has an answer.", "Name a prediction that is none.", "--no-answer LABEL")
    answers, ways = answers_of(evaluation), counted_in(evaluation)
    rows: Rows = [
        (
            one.name,
            *(Figure(each, one.style) for each in (evaluation.estimate(one.key), *map(one.estimate, ways.values()))),
        )
        for one in _metrics(evaluation)
    ]
    names = dict(zip(("positive", "negative"), (quoted(name, 16) for name in evaluation.matrix.classes), strict=False))
    names["wrong"] = "wrong" if has_truth(evaluation) else "differing"
    headers = ("With no answer", "left out", *(f"as {names[way]}" for way in ways))
    here, at_worst = (
        percent(one.value or 0)
        for one in (evaluation.estimate("accuracy"), METRICS["accuracy"].estimate(ways["wrong"]))
    )
    declined = counted(answers.unanswered, "is", "are")
    sentences = (
        f"{Figure(answers.answered, 'percent')} of the cases are answered, and {declined} not.",
        f"{'Accuracy' if has_truth(evaluation) else 'Agreement'} is {here} on those answered, "
        f"and {at_worst} if no answer counts as {names['wrong']}.",
    )
    method = "Cases without an answer were left out, and the figures were worked out again with them counted in."
    grid = Grid("", headers, rows, table_note(evaluation))
    return Section("unanswered", "No answer", sentences, (grid,), methods=(method,))


def _metrics(evaluation: Evaluation) -> list[Metric]:
    keys = _FOR_TWO if evaluation.is_binary else _FOR_SEVERAL
    if has_truth(evaluation):
        return [METRICS[key] for key in keys]
    return [metric for metric in agreement_metrics(evaluation) if metric.key in keys]


def _json(evaluation: Evaluation) -> Json:
    if not has_unanswered(evaluation):
        return {}
    answers, metrics = answers_of(evaluation), _metrics(evaluation)
    ways = {
        way: {metric.key: estimate_json(metric.estimate(inputs)) for metric in metrics}
        for way, inputs in counted_in(evaluation).items()
    }
    return {"unanswered": answers.unanswered, "answered": estimate_json(answers.answered), "unanswered_as": ways}


ANALYSIS = Analysis(
    key="unanswered",
    title="No answer",
    page=OVERVIEW,
    parts=(Part("unanswered", "Cases with no answer", unanswered_section, is_open=has_unanswered),),
    made=has_unanswered,
    model_json=_json,
    upshot=lambda evaluation: unanswered_section(evaluation).sentences[1:],
)
