"""An evaluation's counts and metrics as JSON."""

from collections.abc import Iterable

from cutline.charts.json_values import Json, cells_json, estimate_json
from cutline.stats.metrics import metrics_for
from cutline.study.evaluation import Evaluation


def measures_json(evaluation: Evaluation) -> Json:
    matrix = evaluation.matrix
    found: Json = {"rows": matrix.total, "counts": cells_json(matrix.classes, matrix.counts)}
    if matrix.weighted is not None:
        found["weighted_counts"] = cells_json(matrix.classes, matrix.weighted)
    keys = [metric.key for metric in metrics_for(evaluation.evidence)]
    return found | {"metrics": metrics_json(evaluation, keys)}


def metrics_json(evaluation: Evaluation, keys: Iterable[str], for_class: str | None = None) -> Json:
    found = {key: estimate_json(evaluation.estimate(key, for_class)) for key in keys}
    if plain := found.pop("roc_auc_delong", None):  # the interval that pROC and MedCalc print
        found["roc_auc"]["delong"] = {"low": plain["low"], "high": plain["high"]}
    return dict(found)
