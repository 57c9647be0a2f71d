"""One figure to a row: each model's estimate, and each predictor's odds ratio or importance."""

import math
from collections.abc import Sequence

import numpy as np

from cutline.charts.chart import Axis, Boxes, Chart, Layer, Range, ReferenceLine
from cutline.charts.forest import whiskers
from cutline.crossval.results.split_charts import Floats, rows_axis, span
from cutline.stats.estimate import Estimate
from cutline.stats.metric import Metric
from cutline.text import formats

MOST_EFFECTS = 16
_FEWEST_ROWS = 6  # or a few bars would be huge


def against_baseline(title: str, metric: Metric, names: Sequence[str], estimates: Sequence[Estimate]) -> Chart:
    """The last row is the baseline, which is also drawn right across."""
    x = Axis(metric.name, span(_ends(estimates), metric.range), metric.style == "percent")
    return Chart(title, x, rows_axis(names), _layers(estimates, estimates[-1].value), subtitle="with 95% intervals")


def differences(title: str, metric: Metric, names: Sequence[str], estimates: Sequence[Estimate]) -> Chart:
    x = Axis(f"Difference in {metric.name}", span(np.append(_ends(estimates), 0)), metric.style == "percent")
    return Chart(title, x, rows_axis(names), _layers(estimates, 0), subtitle="with 95% intervals")


def odds_ratios(title: str, names: Sequence[str], estimates: Sequence[Estimate]) -> Chart:
    logs = [Estimate(_log(each.value), _log(each.low), _log(each.high)) for each in estimates]
    shown = span(np.append(_ends(logs), 0))
    x = Axis("Odds ratio (1 means no effect)", shown, ticks=_ratio_ticks(shown), log=True)
    return Chart(title, x, rows_axis(names, _FEWEST_ROWS), _layers(logs, 0))


def importances(title: str, metric: Metric, names: Sequence[str], losses: Floats) -> Chart:
    y = -np.arange(len(names))
    x = Axis(f"{metric.name} lost when it is shuffled", span(np.append(losses, 0)), metric.style == "percent")
    layers = (Boxes(0, losses, y - 0.3, y + 0.3), ReferenceLine(0, True, "muted", "solid", 1))
    return Chart(title, x, rows_axis(names, _FEWEST_ROWS), layers)


def _layers(estimates: Sequence[Estimate], reference: float | None) -> tuple[Layer, ...]:
    line = () if reference is None else (ReferenceLine(reference, True, "muted", "dash", 1.5),)
    return *line, *whiskers(estimates, range(0, -len(estimates), -1))


def _log(ratio: float | None) -> float | None:
    return math.log10(ratio) if ratio else None


def _ends(estimates: Sequence[Estimate]) -> Floats:
    return np.array([end for each in estimates for end in (each.value, each.low, each.high)], dtype=np.float64)


def _ratio_ticks(shown: Range) -> tuple[tuple[float, str], ...] | None:
    """Round ratios, where the range is too narrow for powers of ten."""
    by_decades = (np.outer(10.0 ** np.arange(-3, 3), steps).ravel() for steps in ((1, 2, 5), (1, 1.5, 2, 3, 5, 7)))
    evenly = (step * np.arange(1, 300) for step in (0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005))
    for ratios in (*by_decades, *evenly):
        places = {math.log10(ratio): formats.exact(ratio) for ratio in ratios.round(4).tolist()}
        ticks = tuple((place, label) for place, label in places.items() if shown[0] <= place <= shown[1])
        if 4 <= len(ticks) <= 9:
            return ticks
    return None
