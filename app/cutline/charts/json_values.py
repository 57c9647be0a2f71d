"""Estimates and matrices as strict JSON."""

import math
from collections.abc import Sequence
from typing import Any

from cutline.stats.cases import Amounts
from cutline.stats.estimate import Estimate

Json = dict[str, object]


def estimate_json(estimate: Estimate) -> dict[str, Any]:
    numbers = {"value": estimate.value, "low": estimate.low, "high": estimate.high}
    words = {"method": estimate.method, "reason": estimate.reason}
    finite = {key: float(n) if n is not None and math.isfinite(n) else None for key, n in numbers.items()}
    return finite | {key: text for key, text in words.items() if text}


def cells_json(classes: Sequence[str], cells: Amounts) -> Json:
    """By actual class, and then by predicted class."""
    return {actual: dict(zip(classes, row, strict=True)) for actual, row in zip(classes, cells.tolist(), strict=True)}
