"""The four outcomes as a picture of 1,000 people."""

import numpy as np

from cutline import formats
from cutline.charts.chart import Axis, Chart, Layer, Points, Symbol
from cutline.charts.distribution import OUTCOME_NAMES
from cutline.stats.matrix import Outcomes

PEOPLE = 1_000
_ACROSS, _DOWN = 40, 25
_LOOKS: dict[str, tuple[Symbol, bool]] = {
    "tp": ("circle", False),
    "fn": ("circle", True),
    "fp": ("square", False),
    "tn": ("square", True),
}


def among_people(outcomes: Outcomes, prevalence: float) -> Outcomes:
    """Whole people, at the same sensitivity and specificity. Both classes must have cases."""
    positives = round(PEOPLE * prevalence)
    tp = round(positives * outcomes.tp / outcomes.positives)
    fp = round((PEOPLE - positives) * outcomes.fp / outcomes.negatives)
    return Outcomes(tp, positives - tp, fp, PEOPLE - positives - fp)


def people_chart(people: Outcomes, subtitle: str = "") -> Chart:
    """Positive cases are round and flagged ones are filled."""
    marks: list[Layer] = []
    for (outcome, (symbol, hollow)), count, end in zip(_LOOKS.items(), people, np.cumsum(people), strict=True):
        down, across = np.divmod(np.arange(end - count, end), _ACROSS)
        colour, size = ("faint", 4.5) if outcome == "tn" else (outcome, 5.5 if hollow else 6.5)
        label = f"{OUTCOME_NAMES[outcome][0]}: {formats.count(count)}"
        marks.append(Points(across, -down, colour, symbol, size, hollow, label))
    x, y = Axis(range=(0, _ACROSS - 1), ticks=()), Axis(range=(1 - _DOWN, 0), ticks=())
    return Chart(f"{formats.count(PEOPLE)} people", x, y, (), tuple(marks), subtitle, "below", grid=False)
