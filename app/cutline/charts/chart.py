"""A plot as plain values. `drawing` turns it into pixels, for the window and for export alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Range = tuple[float, float]
Dash = Literal["solid", "dash", "dot", "dashdot"]
Corner = Literal["top left", "top right", "bottom left", "bottom right", "below"]
Symbol = Literal["circle", "square", "diamond", "triangle", "cross"]
# A role that the theme turns into a colour: "ink", "muted", "faint", "accent", "warning", "paper", an outcome
# ("tp", "fn", "fp", "tn"), or "series0", "series1" and so on.
Colour = str

_LARGEST_POWER = 308
_DASHES: tuple[Dash, ...] = ("solid", "dash", "dashdot", "dot")
_SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "diamond", "triangle", "cross")


def series(index: int) -> tuple[Colour, Dash, Symbol]:
    """The look of one of several lines, so that colour is never the only thing that tells them apart."""
    return f"series{index}", _DASHES[index % len(_DASHES)], _SYMBOLS[index % len(_SYMBOLS)]


@dataclass(frozen=True)
class Axis:
    label: str = ""
    range: Range = (0.0, 1.0)
    percent: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None  # in place of numbers; () hides them
    log: bool = False  # the range and all coordinates are log10 of what the ticks show
    logit: bool = False  # they are log10 of the odds; such an axis brings its own ticks
    standard: str = ""  # the field's own name for it, which exports use

    def places(self, values: ArrayLike) -> NDArray[np.float64]:
        """Where values lie. On a stretched axis, those beyond its range lie at its ends."""
        numbers = np.asarray(values, dtype=np.float64)
        if not (self.log or self.logit):
            return numbers
        numbers = numbers.clip(0, 1 if self.logit else None)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log10(numbers / (1 - numbers) if self.logit else numbers).clip(*self.range))

    def place(self, value: float) -> float:
        return float(self.places(value))

    def value_at(self, place: float) -> float:
        if self.logit:
            return 1 / (1 + math.pow(10, -place))
        return math.pow(10, min(place, _LARGEST_POWER)) if self.log else place


@dataclass(frozen=True, eq=False)
class Line:
    x: ArrayLike
    y: ArrayLike  # NaN breaks the line
    colour: Colour = "accent"
    dash: Dash = "solid"
    width: float = 2.0
    label: str = ""  # a layer with a label is in the legend
    # New x and y for the ranges in view, for a line that was thinned.
    zoomed: Callable[[Range, Range], tuple[NDArray[np.float64], NDArray[np.float64]]] | None = None
    name: str = ""  # of the model, group or class, for the legend of an export
    area: str = ""  # as in "AUC 0.84 (95% CI 0.81–0.87)", likewise


@dataclass(frozen=True, eq=False)
class Shading:
    """A pale area, such as a confidence band."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    colour: Colour = "accent"


@dataclass(frozen=True, eq=False)
class Boxes:
    """Rectangles: bars, tiles, stripes. Single numbers are broadcast."""

    x0: ArrayLike
    x1: ArrayLike
    y0: ArrayLike
    y1: ArrayLike
    colour: Colour = "accent"
    hatched: bool = False
    label: str = ""
    within: Range | None = None  # only this part of the x axis is painted; cheap to change
    pale: bool = False


@dataclass(frozen=True, eq=False)
class Points:
    x: ArrayLike
    y: ArrayLike
    colour: Colour = "accent"
    symbol: Symbol = "circle"
    size: float = 8.0
    hollow: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class Segments:
    """Separate strokes: intervals, branches. Single numbers are broadcast."""

    x0: ArrayLike
    x1: ArrayLike
    y0: ArrayLike
    y1: ArrayLike
    colour: Colour = "ink"
    width: float = 1.5


@dataclass(frozen=True)
class Marker:
    """One point that is cheap to move."""

    x: float
    y: float
    colour: Colour = "ink"
    symbol: Symbol = "circle"
    hollow: bool = False
    size: float = 12.0
    label: str = ""  # for the legend of an export only: in the window, the controls say what it is


@dataclass(frozen=True)
class ReferenceLine:
    """A line right across the plot, upright at x or level at y, that is cheap to move."""

    at: float
    upright: bool = True
    colour: Colour = "ink"
    dash: Dash = "solid"
    width: float = 2.0


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    text: str
    colour: Colour = "ink"
    anchor: tuple[float, float] = (0.5, 0.5)  # the point of the text that sits at x, y; (0, 0) is its top left
    boxed: bool = False


Layer = Line | Shading | Boxes | Points | Segments | Marker | ReferenceLine | Text


@dataclass(frozen=True, eq=False)
class Chart:
    """To be quick during a drag, keep the very same `layers` tuple and change only `marks`."""

    title: str
    x: Axis
    y: Axis
    layers: tuple[Layer, ...] = ()
    marks: tuple[Layer, ...] = ()
    subtitle: str = ""
    legend: Corner = "bottom right"
    grid: bool = True
    empty: str = ""  # one line in the middle, saying what the plot needs
    key: str = ""  # a project keeps the figure's export choices under it


def no_chart(reason: str) -> Chart:
    return Chart("", Axis(ticks=()), Axis(ticks=()), grid=False, empty=reason)
