"""An evaluation as the JSON object that the command line prints."""

import math
from collections.abc import Iterable
from typing import Any

from cutline.stats.estimate import Estimate
from cutline.stats.matrix import Matrix
from cutline.stats.metric import Metric
from cutline.stats.metrics import metrics_for, per_class_metrics
from cutline.study.evaluation import Evaluation
from cutline.study.summary import notes, summary


def evaluation_json(evaluation: Evaluation) -> dict[str, Any]:
    predictions = evaluation.predictions
    return {
        "rows": evaluation.matrix.total,
        "left_out": 0 if predictions is None else predictions.left_out_count,
        "classes": list(evaluation.matrix.classes),
        "positive": evaluation.positive if evaluation.is_binary else evaluation.study.positive,
        "notes": list(dict.fromkeys(note for model in evaluation.models for note in notes(model))),
        "models": [_model(model) for model in evaluation.models],
    }


def estimate_json(estimate: Estimate) -> dict[str, Any]:
    numbers = {"value": estimate.value, "low": estimate.low, "high": estimate.high}
    words = {"method": estimate.method, "reason": estimate.reason}
    finite = {key: float(n) if n is not None and math.isfinite(n) else None for key, n in numbers.items()}
    return finite | {key: text for key, text in words.items() if text}


def counts_json(matrix: Matrix) -> dict[str, dict[str, int]]:
    rows = zip(matrix.classes, matrix.counts.tolist(), strict=True)
    return {actual: dict(zip(matrix.classes, counts, strict=True)) for actual, counts in rows}


def _model(evaluation: Evaluation) -> dict[str, Any]:
    def measured(metrics: Iterable[Metric], for_class: str | None = None) -> dict[str, Any]:
        return {metric.key: estimate_json(evaluation.estimate(metric.key, for_class)) for metric in metrics}

    outcomes = evaluation.evidence.outcomes
    score_decides = not evaluation.is_what_if and (outcomes.tp + outcomes.fp > 0 or not evaluation.is_binary)
    # The other of two classes would cost a second sort, to repeat the AUC and the losses.
    by_class = [metric for metric in per_class_metrics() if not (evaluation.is_binary and metric.needs_scores)]
    return {
        "name": evaluation.name,
        "threshold": evaluation.threshold if score_decides else None,
        "higher_means": evaluation.high_class if evaluation.scores and not evaluation.scores.per_class else None,
        "summary": list(summary(evaluation)),
        "counts": counts_json(evaluation.matrix),
        "metrics": measured(metrics_for(evaluation.evidence)),
        "per_class": {name: measured(by_class, name) for name in evaluation.matrix.classes},
    }
