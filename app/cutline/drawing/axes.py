"""A plot’s two axes, which write their numbers as the rest of the program does."""

import html
import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF
from PySide6.QtWidgets import QGraphicsGridLayout

from cutline.charts.chart import Axis
from cutline.charts.score_axis import Ticks
from cutline.drawing.look import Look
from cutline.text import formats


class Axes(pg.GraphicsWidget):  # type: ignore[misc]
    """The room for the data between two axes. pyqtgraph's own takes 10 ms to build menus that nobody would see."""

    def __init__(self) -> None:
        super().__init__()
        self.view = pg.ViewBox(self, enableMenu=False)
        self.view.disableAutoRange()
        self.left, self.bottom = ChartAxis("left"), ChartAxis("bottom")
        self.grid = QGraphicsGridLayout(self)
        self.grid.setSpacing(0)
        self.grid.addItem(self.view, 0, 1)
        for axis, row, column in ((self.left, 0, 0), (self.bottom, 1, 1)):
            axis.linkToView(self.view)
            self.grid.addItem(axis, row, column)


class ChartAxis(pg.AxisItem):  # type: ignore[misc]
    labelText: str

    def __init__(self, orientation: str) -> None:
        self.axis = Axis()
        self._shortens_name = False
        self._styled_for: tuple[object, ...] = ()
        super().__init__(orientation)

    def show_axis(self, axis: Axis, look: Look, font: QFont, grid: bool) -> None:
        self.axis, self._shortens_name = axis, look.on_screen
        bare = axis.ticks == ()
        if self._styled_for != (look, font, bare, grid):
            self._styled_for = look, font, bare, grid
            self._style(look, font, bare, grid)
        self._set_ticks()
        self.labelText = html.escape(axis.label)
        self.label.setVisible(bool(axis.label))
        self.label.setHtml(self.labelString())
        self._fit(QFontMetricsF(font))
        self._fit_name()
        super().resizeEvent()  # centres the name

    def _style(self, look: Look, font: QFont, bare: bool, grid: bool) -> None:
        self.setStyle(tickFont=font, tickLength=0, tickAlpha=255, maxTickLevel=0, hideOverlappingLabels=False)
        self.setPen(pg.mkPen(look.colour("faint", 0 if bare else 1), width=look.device_scale))
        self.setTickPen(pg.mkPen(look.tint("faint", 0.55), width=look.device_scale))
        self.setTextPen(look.colour("muted"))
        self.setGrid(255 if grid else False)
        self.label.setFont(font)
        self.labelStyle = {"color": look.colour("ink").name()}
        self.setZValue(-200)  # the grid goes behind the data

    def _updateLabel(self) -> None:
        """pyqtgraph would typeset the name anew for every pen."""

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a number that sticks out of this, as the last one on the bottom axis does."""
        area, view = self.geometry(), self.linkedView()
        if self.grid and view is not None:
            area |= view.geometry()
        elif self.orientation == "left":
            area.adjust(0, -15, 0, 15)
        else:
            area.adjust(-15, 0, 15, 0)
        return QRectF(self.mapRectFromParent(area.adjusted(-20, -8, 20, 8)))

    def resizeEvent(self, event: Any = None) -> None:
        self._fit_name()
        self._set_ticks()
        super().resizeEvent(event)

    def updateAutoSIPrefix(self) -> None:
        """pyqtgraph would typeset the name anew for every range."""

    def setRange(self, mn: float, mx: float) -> None:
        super().setRange(mn, mx)
        self._set_ticks()

    def _set_ticks(self) -> None:
        ticks = self.axis.ticks
        if ticks and self.axis.logit and self.orientation == "bottom":
            ticks = self._apart(ticks)
        self.setTicks(None if ticks is None else [list(ticks)])

    def _apart(self, ticks: Ticks) -> Ticks:
        """From the middle outwards, those that do not run into one that is already there."""
        metrics = QFontMetricsF(self.style["tickFont"] or QFont())
        pixels = self.width() / (abs(self.range[1] - self.range[0]) or 1)
        kept: list[tuple[float, str]] = []
        for at, text in sorted(ticks, key=lambda tick: abs(tick[0])):
            gaps = (
                abs(at - other) * pixels - metrics.horizontalAdvance(f"{text}  {words}") / 2 for other, words in kept
            )
            if all(gap > 0 for gap in gaps):
                kept.append((at, text))
        return tuple(kept)

    def _fit_name(self) -> None:
        """A name that would be cut loses its brackets, and then its end."""
        if not (self._shortens_name and self.axis.label):
            return
        name, metrics = self.axis.label, QFontMetricsF(self.label.font())
        room = (self.width() if self.orientation == "bottom" else self.height()) + metrics.height()
        if metrics.horizontalAdvance(name) > room:
            name = metrics.elidedText(name.partition(" (")[0], Qt.TextElideMode.ElideRight, room)
        if self.labelText != html.escape(name):
            self.labelText = html.escape(name)
            self.label.setHtml(self.labelString())
            super().resizeEvent()

    def _fit(self, metrics: QFontMetricsF) -> None:
        """Fixed sizes, so that the plot does not jump as its numbers change."""
        axis = self.axis
        room = metrics.height() + 2 if axis.label else 0
        if self.orientation == "bottom":
            self.setHeight(room + (2 if axis.ticks == () else metrics.height() + 3))
            return
        numbers = [self._number(end, (axis.range[1] - axis.range[0]) / 10) + "0" for end in axis.range]
        texts = numbers if axis.ticks is None else [text for _, text in axis.ticks]
        self.setWidth(room + max((metrics.horizontalAdvance(text) + 10 for text in texts), default=2))

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        span = abs(maxVal - minVal)
        if not span:
            return []
        metrics = QFontMetricsF(self.style["tickFont"] or QFont())
        widest = max(metrics.horizontalAdvance(self._number(end, span / 4)) for end in (minVal, maxVal))
        needed = 2.2 * metrics.height() if self.orientation == "left" else widest + 1.4 * metrics.height()
        least = span / max(1.5, min(11, size / needed))
        unit = 10.0 ** math.floor(math.log10(least))
        spacing = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)
        return [(max(spacing, 1) if self.axis.log and span > 1.5 else spacing, 0)]

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [self._number(value, spacing) for value in values]

    def _number(self, value: float, spacing: float) -> str:
        factor, sign = (100, "%") if self.axis.percent else (1, "")
        if self.axis.log:
            return formats.brief(factor * 10.0 ** min(value, 300), 2) + sign
        places = max(0, -math.floor(math.log10(spacing * factor) + 1e-9)) if spacing > 0 else 0
        if abs(value) >= 1e9 or (places > 6 and abs(value) < 1e-4):
            return formats.brief(value * factor) + sign
        return formats.fixed(value * factor, places) + sign
