"""The two classes' scores as mirrored histograms."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.charts.chart import Boxes, Range
from cutline.stats.sweep import Floats, Sweep

# Each outcome's plain and formal name.
OUTCOME_NAMES = {
    "tp": ("found", "true positive"),
    "fn": ("missed", "false negative, type II error"),
    "fp": ("false alarm", "false positive, type I error"),
    "tn": ("cleared", "true negative"),
}
ERRORS = ("fn", "fp")


@dataclass(frozen=True, eq=False)
class Distribution:
    """Each class is scaled to its own tallest bar, so that a rare one can be seen. Negatives hang downwards."""

    starts: Floats
    ends: Floats
    positives: Floats
    negatives: Floats
    low_is_positive: bool

    @classmethod
    def of(cls, sweep: Sweep, shown: Range, is_probability: bool) -> "Distribution":
        width = _round_width(shown[1] - shown[0], _bar_count(sweep, shown[1] - shown[0]))
        first, last = math.floor(shown[0] / width), math.floor(shown[1] / width) + 1
        edges = np.array([round(step * width, 2 - math.floor(math.log10(width))) for step in range(first, last + 1)])
        limits = edges.copy()
        if is_probability:  # a probability of exactly 1 belongs in the last bar, not past it
            limits[limits >= 1] = np.inf
        positives, negatives = (np.abs(np.diff(called)) for called in sweep.cuts_at(limits))
        heights = (positives / max(positives.max(), 1), -negatives / max(negatives.max(), 1))
        return cls(edges[:-1], edges[1:] - width * 0.08, *heights, sweep.low_is_positive)

    def bars(self, threshold: float | None) -> tuple[Boxes, ...]:
        """Coloured by outcome on each side of the threshold, with errors hatched."""
        if threshold is None:
            sides = ((self.positives, "accent"), (self.negatives, "muted"))
            return tuple(Boxes(self.starts, self.ends, 0, heights, colour) for heights, colour in sides)
        spared, called = (-math.inf, threshold), (threshold, math.inf)
        if self.low_is_positive:
            spared, called = called, spared
        return self._bars("tp", called), self._bars("fn", spared), self._bars("fp", called), self._bars("tn", spared)

    def _bars(self, outcome: str, within: Range) -> Boxes:
        heights = self.positives if outcome in ("tp", "fn") else self.negatives
        return Boxes(self.starts, self.ends, 0, heights, outcome, hatched=outcome in ERRORS, within=within)


def score_range(sweep: Sweep, is_probability: bool) -> Range:
    """0 to 1 for probabilities that use a fair part of that; else their own range, with room for the last bar."""
    low, high = sweep.extent
    if is_probability and (high - low > 0.3 or low == high):
        return 0.0, 1.0
    span = max(high - low or abs(high) or 1.0, 1e-13 * abs(high), 1e-290)
    return low - span / 50, high + span / 16


def _bar_count(sweep: Sweep, span: float) -> int:
    """Freedman and Diaconis' rule for the class that is more tightly packed, as one often is for a lab value."""
    sides = [part for part in (sweep.positives, sweep.negatives) if len(part) >= 20]
    widths = [2 * (part[3 * len(part) // 4] - part[len(part) // 4]) / len(part) ** (1 / 3) for part in sides]
    narrowest = min((width for width in widths if width > 0), default=span)
    return round(min(max(1.5 * span / narrowest, 25), 60 if len(sweep) > 2000 else 100))


def _round_width(span: float, bars: int) -> float:
    unit = 10.0 ** math.floor(math.log10(span / bars))
    return next(unit * factor for factor in (1, 2, 2.5, 5, 10) if unit * factor * bars >= span * 0.999)
