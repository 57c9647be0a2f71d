"""A chart on screen. What stands still is kept as pixels, so that a drag paints little more than its marks."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPixmap, QRegion
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView

from cutline.charts.chart import Boxes, Chart, Layer, Line, Text
from cutline.drawing.axes import Axes
from cutline.drawing.look import Look
from cutline.drawing.scene import ChartScene
from cutline.drawing.shapes import Floats, Frame, Shape, line_path, paint_item, pixels_of, text_box

_FEW_POINTS = 200


class ScreenScene(ChartScene):
    """Qt paints only the axes and titles: its scene would repaint each plot apart, asking Python about each item."""

    def __init__(self, widget: pg.GraphicsView, look: Look, font: QFont) -> None:
        super().__init__(Axes(), look, font)
        self._viewport = widget.viewport()
        self._is_highlighted = False
        self._backdrop: QPixmap | None = None
        self._captions_are_stale = False
        self._stack: list[Shape | _Still] | None = None  # from the bottom up
        self.area = QRectF()  # of the data, in the widget
        self.view.setOpacity(0)
        self._viewport.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        widget.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        widget.setCentralItem(self.plot)

    def paint(self, painter: QPainter, region: QRegion) -> None:
        if self._backdrop is not None and self._backdrop.devicePixelRatio() != self._viewport.devicePixelRatio():
            self._lay_out()  # it has moved to another screen
        if self._backdrop is None:
            self._settle_captions()
            self._backdrop = self._paint_backdrop()
        if self._stack is None:
            self._stack = self._stacked()
        painter.drawPixmap(0, 0, self._backdrop)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.area.toRect())
        painter.translate(self.area.topLeft())
        region = region.translated(-self.area.topLeft().toPoint())
        for part in self._stack:
            if region.intersects(part.covered):
                part.paint(painter)

    def set_highlighted(self, is_highlighted: bool) -> None:
        if is_highlighted != self._is_highlighted:
            self._is_highlighted = is_highlighted
            self.renew_backdrop()

    def renew_backdrop(self) -> None:
        if self._backdrop is not None:  # or else a painting is due already
            self._backdrop = None
            self._viewport.update()

    def _shape(self, layer: Layer) -> Shape:
        kind = Shape
        if isinstance(layer, Line):
            kind = _Curve
        elif isinstance(layer, Boxes) and layer.within:
            kind = _MaskedBoxes
        elif isinstance(layer, Text):
            kind = _Words
        return kind(layer, self.view, self.look, self.font)

    def _lay_out(self, *_: object) -> None:
        self.area = self.view.mapRectToScene(self.view.rect())
        super()._lay_out()
        self.renew_backdrop()

    def _place(self, chart: Chart) -> None:
        """Not until it is painted: a plot changes its size several times while its page is laid out."""
        self._stack = None
        if self._backdrop is not None:
            self._viewport.update()

    def _move_marks(self, chart: Chart) -> None:
        if self._stack is None:
            return
        corner = self.area.topLeft().toPoint()
        for shape, mark in zip(self._marks, chart.marks, strict=True):
            if mark != shape.layer:
                self._viewport.update(shape.move(self.refined(mark), self.frame).translated(corner))

    def _caption(self) -> None:
        """Not until it is painted either."""
        self._captions_are_stale = True
        self.renew_backdrop()

    def _settle_captions(self) -> None:
        """Their margins resize the plot, which moves them."""
        self.plot.grid.activate()
        while self._captions_are_stale:
            self._captions_are_stale = False
            was_inside = self._captions.inside
            super()._caption()
            if was_inside or self._captions.inside:
                self._stack = None
            self.plot.grid.activate()

    def _paint_backdrop(self) -> QPixmap:
        whole = QRectF(self._viewport.rect())
        picture = _blank(whole, self._viewport.devicePixelRatio())
        picture.fill(self.look.tint("accent", 0.07 if self._is_highlighted else 0))
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.plot.scene().render(painter, whole, whole)
        return picture

    def _stacked(self) -> "list[Shape | _Still]":
        """The marks, and one picture for all that lies between two of them."""
        if self.chart is not None:
            super()._place(self.chart)
        parts: list[Shape | QGraphicsItem] = [*self._layers, *self._marks, *self._captions.inside]
        parts.sort(key=lambda part: (part.item if isinstance(part, Shape) else part).zValue())
        stack: list[Shape | _Still] = []
        for is_mark, run in groupby(parts, self._marks.__contains__):
            if is_mark:
                stack += [part for part in run if isinstance(part, Shape)]
            else:
                stack.append(_Still(run, self.area, self._viewport.devicePixelRatio()))
        return stack


class _Still:
    """A picture of shapes and captions, on the very pixels of the widget that they would be painted on."""

    def __init__(self, parts: Iterable[Shape | QGraphicsItem], area: QRectF, density: float) -> None:
        self._corner, self._picture = area.topLeft(), _blank(area, density)
        self.covered = QRect()
        with QPainter(self._picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self._corner)
            for part in parts:
                if isinstance(part, Shape):
                    part.paint(painter)
                    self.covered |= part.covered
                else:
                    paint_item(painter, part)
                    self.covered |= pixels_of(part.mapRectToParent(part.boundingRect()), 2)

    def paint(self, painter: QPainter) -> None:
        painter.drawPixmap(-self._corner, self._picture)


class _Curve(Shape):
    """Qt strokes a long, thick path many times more slowly than its segments one by one."""

    def place(self, layer: Layer, frame: Frame) -> None:
        assert isinstance(layer, Line)
        x, y = frame.points(layer)
        seen = _visible_corners(x, y)
        self.layer, self._x, self._y = layer, x[seen], y[seen]
        self.covered = pixels_of(QRectF(0, 0, frame.width, frame.height), 2)

    def paint(self, painter: QPainter) -> None:
        pen = self.item.pen()
        if pen.style() != Qt.PenStyle.SolidLine:
            painter.strokePath(line_path(self._x, self._y), pen)
            return
        ends = np.column_stack([self._x[:-1], self._y[:-1], self._x[1:], self._y[1:]])
        painter.setPen(pen)
        painter.drawLines([QLineF(*segment) for segment in ends[np.isfinite(ends).all(axis=1)].tolist()])


class _Words(Shape):
    """Qt's own item lays its text out as a paragraph, once to measure it and again to paint it."""

    def place(self, layer: Layer, frame: Frame) -> None:
        assert isinstance(layer, Text)
        metrics = QFontMetricsF(self.font)
        self.layer, self._lines, self._ascent = layer, layer.text.split("\n"), metrics.ascent()
        self._pitch, self._margin = math.ceil(metrics.height()), metrics.height() / 4
        words = QRectF(0, 0, max(map(metrics.horizontalAdvance, self._lines)), self._pitch * len(self._lines))
        box, self._start = text_box(layer, frame, words, self._margin)
        self._box = box.translated(self._start)
        self.covered = pixels_of(self._box, 2)

    def paint(self, painter: QPainter) -> None:
        painter.setPen(self.item.pen())
        painter.setBrush(self.item.brush())
        painter.drawRoundedRect(self._box, self._margin, self._margin)
        painter.setPen(self.look.colour(self.layer.colour))
        painter.setFont(self.font)
        for at, line in enumerate(self._lines):
            painter.drawText(self._start + QPointF(0, self._ascent + at * self._pitch), line)


class _MaskedBoxes(Shape):
    """Boxes with `within`. They are painted whole, once, and a drag moves only the mask that they show through."""

    def place(self, layer: Layer, frame: Frame) -> None:
        assert isinstance(layer, Boxes)
        super().place(replace(layer, within=None), frame)
        self._picture: QPixmap | None = None
        self._mask(layer, frame)

    def move(self, layer: Layer, frame: Frame) -> QRect:
        assert isinstance(layer, Boxes)
        if not (isinstance(self.layer, Boxes) and _are_same_boxes(self.layer, layer)):
            return super().move(layer, frame)
        before = QRegion(self.covered)
        self._mask(layer, frame)
        return before.xored(self.covered).boundingRect().adjusted(-2, 0, 2, 0)

    def paint(self, painter: QPainter) -> None:
        corner = self.item.parentItem().scenePos()
        if self._picture is None:
            self._picture = _blank(self.item.parentItem().sceneBoundingRect(), painter.device().devicePixelRatio())
            with QPainter(self._picture) as inner:
                inner.setRenderHint(QPainter.RenderHint.Antialiasing)
                inner.translate(corner)
                super().paint(inner)
        painter.save()
        painter.setClipRect(self.covered, Qt.ClipOperation.IntersectClip)
        painter.drawPixmap(-corner, self._picture)
        painter.restore()

    def _mask(self, layer: Boxes, frame: Frame) -> None:
        assert layer.within is not None
        left, right = (round(min(max(frame.x(end), 0), frame.width)) for end in layer.within)
        self.layer, self.covered = layer, QRect(left, self.covered.top(), right - left, self.covered.height())


def _blank(area: QRectF, density: float) -> QPixmap:
    """From the widget's corner to the far corner of the area."""
    picture = QPixmap(math.ceil(area.right() * density) + 1, math.ceil(area.bottom() * density) + 1)
    picture.setDevicePixelRatio(density)
    picture.fill(Qt.GlobalColor.transparent)
    return picture


def _are_same_boxes(a: Boxes, b: Boxes) -> bool:
    return a.x0 is b.x0 and a.x1 is b.x1 and a.y0 is b.y0 and a.y1 is b.y1


def _visible_corners(x: Floats, y: Floats) -> NDArray[np.bool_]:
    """Of points in pixels, those that leave the last one's pixel or end a straight run. The rest only cost time."""
    keep = np.ones(len(x), dtype=np.bool_)
    if len(x) > _FEW_POINTS:
        keep[1:-1] = ((np.diff(np.floor(x)) != 0) | (np.diff(np.floor(y)) != 0))[:-1]
        at = np.flatnonzero(keep)
        across, down = np.sign(np.diff(x[at])), np.sign(np.diff(y[at]))
        runs_on = (across[:-1] == across[1:]) & (down[:-1] == down[1:]) & (across[1:] * down[1:] == 0)
        keep[at[1:-1][runs_on]] = False
    return keep
