"""An evaluation as the JSON object that the command line prints."""

from collections.abc import Sequence

from cutline.analyses import catalogue
from cutline.analyses.compare.contenders import Contender, contenders
from cutline.charts.json_values import Json
from cutline.stats.metrics import per_class_metrics
from cutline.study.evaluation import Evaluation
from cutline.study.findings import findings_of
from cutline.study.measures import measures_json, metrics_json
from cutline.study.summary import summary


def evaluation_json(evaluation: Evaluation, shown: Sequence[str] = ()) -> Json:
    """`shown` names further analyses to include."""
    predictions, models = evaluation.predictions, contenders(evaluation)
    return {
        "rows": evaluation.matrix.total if predictions is None or evaluation.is_what_if else predictions.case_count,
        "left_out": 0 if predictions is None else predictions.left_out_count,
        "columns": _columns(evaluation),
        "clusters": None if predictions is None else predictions.cases.cluster_count,
        "classes": list(evaluation.matrix.classes),
        "positive": evaluation.positive if evaluation.is_binary else evaluation.study.positive,
        "notes": _notes(models),
        "models": [_model(model.name, model.evaluation, shown) for model in models],
        **catalogue.study_json(evaluation, shown),
    }


def _columns(evaluation: Evaluation) -> Json:
    roles = evaluation.study.data.roles if evaluation.study.data else None
    return {role: getattr(roles, role, None) for role in ("truth", "weight", "cluster", "count", "id", "fold", "split")}


def _notes(models: list[Contender]) -> list[str]:
    """One that holds for only some of the models names each of them."""
    found = [(model.name, findings_of(model.evaluation)) for model in models]
    shared = set.intersection(*(set(own) for _, own in found))
    notes = (str(each) if each in shared else f"{name}: {each}" for name, own in found for each in own)
    return list(dict.fromkeys(notes))


def _model(name: str, evaluation: Evaluation, shown: Sequence[str]) -> Json:
    scores, dataset = evaluation.scores, evaluation.study.data
    roles = dataset.roles.models[evaluation.index] if dataset else None
    return {
        "name": name,
        "columns": {"predicted": roles.predicted if roles else None, "scores": list(roles.scores if roles else ())},
        "threshold": evaluation.threshold if _score_decides(evaluation) else None,
        "higher_means": evaluation.high_class if scores and not scores.per_class else None,
        "summary": list(summary(evaluation)),
        **measures_json(evaluation),
        "per_class": {each: _one_class(evaluation, each) for each in evaluation.matrix.classes},
        **catalogue.model_json(evaluation, shown),
    }


def _one_class(evaluation: Evaluation, name: str) -> dict[str, Json]:
    # The other of two classes would cost a second sort, to repeat the AUC and the losses.
    keys = [metric.key for metric in per_class_metrics() if not (evaluation.is_binary and metric.needs_scores)]
    if "roc_auc" in keys and evaluation.estimate("roc_auc_delong", name).low is not None:
        keys.append("roc_auc_delong")
    return metrics_json(evaluation, keys, name)


def _score_decides(evaluation: Evaluation) -> bool:
    outcomes = evaluation.matrix.outcomes(evaluation.positive)
    return not evaluation.is_what_if and (outcomes.tp + outcomes.fp > 0 or not evaluation.is_binary)
