"""What a metric is. The metrics themselves are listed in `metrics`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from cutline.stats import binary, posterior
from cutline.stats.cases import Floats
from cutline.stats.estimate import Estimate
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.prevalence import reweighted
from cutline.stats.shares import Share
from cutline.text import formats

Style = Literal["percent", "decimal", "ratio", "p", "money"]
Measure = Callable[[MetricInputs], Estimate]
OfCounts = Callable[[Floats, Floats, Floats, Floats, float], Floats]  # of tp, fn, fp, tn and beta
AtPrevalence = Callable[[MetricInputs, float], Estimate] | Literal["unchanged", "posterior"]

_MOST_EXTRA_PLACES = 12
_NEAR_ONE = (0.1, 10)  # ratios in this range keep their trailing zeros


@dataclass(frozen=True)
class Metric:
    key: str
    name: str
    meaning: str  # one plain sentence
    formula: str  # {TP}, {FN}, {FP}, {TN}, {all}, {correct} and other metrics' keys stand for numbers
    group: str
    measure: Measure
    aliases: tuple[str, ...] = ()
    style: Style = "percent"
    range: tuple[float, float] = (0.0, 1.0)
    better: Literal["higher", "lower"] | None = "higher"
    classes: Literal["two", "several", "any"] = "two"  # a "two" metric describes one class against the rest
    cells: tuple[str, ...] = ()  # the outcomes ("tp", "fn", "fp", "tn") that it is made from
    needs_scores: bool = False
    of_counts: OfCounts | None = None
    at_prevalence: AtPrevalence = "unchanged"
    as_share: Callable[[MetricInputs], Share] | None = None  # for a metric that is a share of some cases
    bare: Callable[[MetricInputs], float] | None = None  # the value alone, where that is much quicker
    is_offered: Callable[[MetricInputs], bool] | None = None  # for one that is seldom of use

    def applies_to(self, inputs: MetricInputs) -> bool:
        if self.classes not in ("any", "two" if inputs.is_binary else "several"):
            return False
        return self.is_offered is None or self.is_offered(inputs)

    def estimate(self, inputs: MetricInputs) -> Estimate:
        if inputs.prevalence is None or self.at_prevalence == "unchanged":
            return self.measure(inputs)
        if self.at_prevalence != "posterior":
            return self.at_prevalence(inputs, inputs.prevalence)
        assert self.of_counts is not None
        missing = binary.missing_class(inputs.weighted_outcomes)
        return missing or from_posterior(self.of_counts, inputs, "It would divide by 0 for these counts.")

    def value(self, inputs: MetricInputs) -> float | None:
        """Without an interval."""
        if self.of_counts is not None and inputs.is_binary and inputs.prevalence is None:
            found = float(self.values(*inputs.weighted_outcomes, inputs.beta))
        elif self.of_counts is not None and inputs.is_binary and self.at_prevalence == "posterior":
            tp, fn, fp, tn = np.array(inputs.weighted_outcomes, dtype=np.float64)
            with np.errstate(divide="ignore", invalid="ignore"):
                counts = reweighted(tp, fn, fp, tn, inputs.prevalence)
            found = float(self.values(*counts, beta=inputs.beta))
        elif self.bare is not None:
            found = self.bare(inputs)
        else:
            return self.estimate(inputs).value
        return found if math.isfinite(found) else None

    def share(self, inputs: MetricInputs) -> Share:
        """At the real prevalence."""
        assert self.as_share is not None
        return self.as_share(inputs)

    def values(self, tp: ArrayLike, fn: ArrayLike, fp: ArrayLike, tn: ArrayLike, beta: float = 2.0) -> Floats:
        """The bare value for many two-class matrices at once; NaN or infinite where undefined."""
        assert self.of_counts is not None
        # [()] makes a single number a scalar, whose arithmetic is many times quicker than an array's.
        tp, fn, fp, tn = (np.asarray(part, dtype=np.float64)[()] for part in (tp, fn, fp, tn))
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.of_counts(tp, fn, fp, tn, beta)

    def text(self, value: float | None) -> str:
        return value_text(value, self.style)

    def interval_text(self, estimate: Estimate) -> str:
        return interval_text(estimate, self.style)


def from_posterior(of_counts: OfCounts, inputs: MetricInputs, if_undefined: str) -> Estimate:
    def formula(tp: Floats, fn: Floats, fp: Floats, tn: Floats) -> Floats:
        return of_counts(*reweighted(tp, fn, fp, tn, inputs.prevalence), inputs.beta)

    return posterior.estimate(formula, inputs.two_by_two, inputs.cell_draws, if_undefined)


def value_text(value: float | None, style: Style) -> str:
    if value is None:
        return formats.DASH
    if style == "percent":
        return formats.percent(value)
    if style == "p":
        return formats.p_value(value)
    return _number_text(value, style, 0)


def p_text(p: float) -> str:
    """For a sentence."""
    text = formats.p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def interval_text(estimate: Estimate, style: Style) -> str:
    """Empty without an interval. Places are added until the two ends differ, and a ratio's show their side of 1."""
    if estimate.low is None or estimate.high is None:
        return ""
    for extra in range(_MOST_EXTRA_PLACES):
        low, high = _number_text(estimate.low, style, extra), _number_text(estimate.high, style, extra)
        if low != high and not (style == "ratio" and _hides_side_of_one(estimate, extra)):
            break
    return f"{low.removesuffix('%')}{' to ' if estimate.low < 0 else '–'}{high}"


def _number_text(number: float, style: Style, extra_places: int) -> str:
    if style == "percent":
        return formats.percent(number, 1 + extra_places)
    if style == "money":
        return formats.money(number)
    if style != "ratio":
        return formats.fixed(number, 3 + extra_places)
    if _NEAR_ONE[0] <= number < _NEAR_ONE[1]:
        return formats.fixed(number, (3 if number < 1 else 2) + extra_places)
    return formats.brief(number, 3 + extra_places)


def _hides_side_of_one(estimate: Estimate, extra_places: int) -> bool:
    ends = [end for end in (estimate.low, estimate.high) if end is not None and end != 1]
    return extra_places < 2 and any(round(end, (3 if end < 1 else 2) + extra_places) == 1 for end in ends)
