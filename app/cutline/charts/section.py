"""Tables and findings as plain values. Tabs, the command line and reports all show the same ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from cutline.charts.chart import Chart
from cutline.stats.estimate import Estimate
from cutline.stats.metric import Style, interval_text, value_text
from cutline.text import formats
from cutline.text.findings import Finding


@dataclass(frozen=True)
class Figure:
    """A number in a table, with its interval if it has one. Spreadsheets get the real numbers."""

    estimate: Estimate
    style: Style = "decimal"
    strong: bool = False  # the best of its kind, say
    is_explained: bool = False  # its row gives the estimate's reason

    def __str__(self) -> str:
        value, interval = value_text(self.estimate.value, self.style), interval_text(self.estimate, self.style)
        return f"{value} ({interval})" if interval else value


Cell = str | int | float | Figure  # an int is a count; a float is shown with all its digits, as a threshold must be
Rows = list[Sequence[Cell]]


def bare(value: float | None, style: Style = "percent") -> Figure:
    """A number that has no interval."""
    return Figure(Estimate(float(value) if value is not None and math.isfinite(value) else None), style)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return formats.exact(cell)
    return formats.count(cell) if isinstance(cell, int) else str(cell)


@dataclass(frozen=True, eq=False)
class Grid:
    title: str
    headers: tuple[str, ...]
    rows: Sequence[Sequence[Cell]]  # may be a lazy sequence, for a long table
    note: str = ""
    breaks: tuple[int, ...] = ()  # of a table too wide for a page: the columns at which a new piece starts

    def pieces(self) -> list["Grid"]:
        """To stack, each with the first column. The title goes with the first piece, and the note with the last."""
        if not self.breaks:
            return [self]
        pieces = [
            Grid("", (self.headers[0], *self.headers[start:stop]), [(row[0], *row[start:stop]) for row in self.rows])
            for start, stop in pairwise((1, *self.breaks, len(self.headers)))
        ]
        pieces[0] = replace(pieces[0], title=self.title)
        return [*pieces[:-1], replace(pieces[-1], note=self.note)]


@dataclass(frozen=True, eq=False)
class Section:
    key: str
    title: str
    sentences: tuple[str, ...] = ()
    grids: tuple[Grid, ...] = ()
    charts: tuple[Chart, ...] = ()
    cautions: tuple[Finding, ...] = ()
    methods: tuple[str, ...] = ()  # sentences for a paper's methods paragraph
