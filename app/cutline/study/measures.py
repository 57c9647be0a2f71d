"""An evaluation's counts and metrics as JSON."""

from collections.abc import Sequence

from cutline.charts.json_values import Json, cells_json, estimate_json
from cutline.stats.metrics import metrics_for
from cutline.study.evaluation import Evaluation


def measures_json(evaluation: Evaluation) -> Json:
    matrix = evaluation.matrix
    found: Json = {"rows": matrix.total, "counts": cells_json(matrix.classes, matrix.counts)}
    if matrix.weighted is not None:
        found["weighted_counts"] = cells_json(matrix.classes, matrix.weighted)
    return found | {"metrics": metrics_json(evaluation)}


def metrics_json(evaluation: Evaluation, keys: Sequence[str] = (), for_class: str | None = None) -> dict[str, Json]:
    """Without `keys`, all that apply."""
    keys = keys or [metric.key for metric in metrics_for(evaluation.evidence)]
    found = {key: estimate_json(evaluation.estimate(key, for_class)) for key in keys}
    if plain := found.pop("roc_auc_delong", None):  # the interval that pROC and MedCalc print
        found["roc_auc"]["delong"] = {"low": plain["low"], "high": plain["high"]}
    return found
