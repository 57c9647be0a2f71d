"""Graphics items for layers, laid out in pixels so that symbols and hatching never stretch."""

from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QGraphicsSimpleTextItem, QStyleOptionGraphicsItem

from cutline.charts.chart import (
    Boxes,
    Layer,
    Line,
    Marker,
    Points,
    Range,
    ReferenceLine,
    Segments,
    Shading,
    Symbol,
    Text,
)
from cutline.drawing.look import Look

Floats = NDArray[np.float64]

_DASHES = {
    "solid": Qt.PenStyle.SolidLine,
    "dash": Qt.PenStyle.DashLine,
    "dot": Qt.PenStyle.DotLine,
    "dashdot": Qt.PenStyle.DashDotLine,
}
_TURNS = np.linspace(0, 2 * np.pi, 25)
_OUTLINES: dict[Symbol, Floats] = {  # corners, for a symbol one unit across
    "circle": np.array([np.cos(_TURNS), np.sin(_TURNS)]) / 2,
    "square": np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]) * 0.44,
    "diamond": np.array([[0, 1, 0, -1, 0], [-1, 0, 1, 0, -1]]) * 0.62,
    "triangle": np.array([[0, 1, -1, 0], [-1, 0.75, 0.75, -1]]) * 0.58,
    "cross": np.array([[0, 2, 3, 1, 3, 2, 0, -2, -3, -1, -3, -2, 0], [-1, -3, -2, 0, 2, 3, 1, 3, 2, 0, -2, -3, -1]])
    / 6,
}
_DEPTHS = {Shading: -3, Boxes: -2, Line: 0, Segments: 1, Points: 2, ReferenceLine: 3, Text: 4, Marker: 5}
_LOOKS = ("colour", "dash", "width", "symbol", "size", "hollow", "hatched", "pale", "boxed")
_FAR = 1e5  # pixels; Qt draws nothing sensible much beyond
_WITHIN_REACH = QRectF(-_FAR, -_FAR, 2 * _FAR, 2 * _FAR)
_OPTION = QStyleOptionGraphicsItem()


class Frame(NamedTuple):
    """The ranges in view, and the size in pixels that they fill."""

    x_range: Range
    y_range: Range
    width: float
    height: float

    def x(self, values: Any) -> Any:
        return (values - self.x_range[0]) / (self.x_range[1] - self.x_range[0]) * self.width

    def y(self, values: Any) -> Any:
        return (self.y_range[1] - values) / (self.y_range[1] - self.y_range[0]) * self.height

    def points(self, line: Line) -> tuple[Floats, Floats]:
        return self.x(np.asarray(line.x, dtype=np.float64)), self.y(np.asarray(line.y, dtype=np.float64))


class Shape:
    """One layer's items. `place` moves them, also to another layer of the same type and look."""

    def __init__(self, layer: Layer, parent: QGraphicsItem, look: Look, font: QFont) -> None:
        self.layer, self.look, self.font = layer, look, font
        self.covered = QRect()  # the pixels that it may touch
        self.item = QGraphicsPathItem(parent)
        self.item.setZValue(_DEPTHS[type(layer)])
        self.item.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self._hatching: QGraphicsPathItem | None = None
        self._words: QGraphicsSimpleTextItem | None = None
        self._style(layer)

    def place(self, layer: Layer, frame: Frame) -> None:
        self.layer = layer
        if isinstance(layer, Text):
            self._place_text(layer, frame)
        elif isinstance(layer, Marker):
            self.item.setPos(frame.x(layer.x), frame.y(layer.y))
        else:
            path = _path(layer, frame, self.look.line_scale)
            self.item.setPath(path)
            if self._hatching is not None:
                self._hatching.setPath(path)
        self.covered = pixels_of(self.item.path().controlPointRect().translated(self.item.pos()), self._reach)

    def move(self, layer: Layer, frame: Frame) -> QRect:
        """As `place`, and gives the pixels that may have changed."""
        before = self.covered
        self.place(layer, frame)
        return before | self.covered

    def paint(self, painter: QPainter) -> None:
        paint_item(painter, self.item)

    def _style(self, layer: Layer) -> None:
        look, scale = self.look, self.look.line_scale
        colour, paper = look.colour(layer.colour), look.colour("paper")
        pen, brush = QPen(Qt.PenStyle.NoPen), QBrush()
        match layer:
            case Shading():
                brush = QBrush(look.colour(layer.colour, 0.18))
            case Boxes():
                brush = QBrush(look.tint(layer.colour, 0.25 if layer.pale else 0.9))
                if layer.hatched:
                    brush = QBrush(look.tint(layer.colour, 0.4))
                    self._hatching = QGraphicsPathItem(self.item)
                    self._hatching.setPen(pen)
                    self._hatching.setBrush(QBrush(colour, Qt.BrushStyle.BDiagPattern))
            case Points():
                pen, brush = (QPen(colour, 1.4 * scale), brush) if layer.hollow else (pen, QBrush(colour))
            case Marker():
                pen, brush = (
                    QPen(colour if layer.hollow else paper, 2 * scale),
                    QBrush(paper if layer.hollow else colour),
                )
                self.item.setPath(_outlines(*_OUTLINES[layer.symbol][:, None] * (layer.size + 2) * scale))
            case ReferenceLine():
                pen = QPen(colour, layer.width * scale, _DASHES[layer.dash])
            case Line():
                pen = QPen(colour, layer.width * scale, _DASHES[layer.dash])
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            case Segments():
                pen = QPen(colour, layer.width * scale)
            case Text():
                pen, brush = (QPen(colour, 1), QBrush(paper)) if layer.boxed else (pen, brush)
                self._words = QGraphicsSimpleTextItem(self.item)
                self._words.setFont(self.font)
                self._words.setBrush(colour)
        self._reach = pen.widthF() + 2
        self.item.setPen(pen)
        self.item.setBrush(brush)

    def _place_text(self, layer: Text, frame: Frame) -> None:
        assert self._words is not None
        self._words.setText(layer.text)
        margin = QFontMetricsF(self.font).height() / 4
        box, start = text_box(layer, frame, self._words.boundingRect(), margin)
        outline = QPainterPath()
        outline.addRoundedRect(box, margin, margin)
        self.item.setPath(outline)
        self.item.setPos(start)


def text_box(layer: Text, frame: Frame, words: QRectF, margin: float) -> tuple[QRectF, QPointF]:
    """The box around the words, and where in the plot their corner goes."""
    box = words.adjusted(-margin, -margin / 2, margin, margin / 2)
    anchor = box.topLeft() + QPointF(layer.anchor[0] * box.width(), layer.anchor[1] * box.height())
    return box, QPointF(frame.x(layer.x), frame.y(layer.y)) - anchor


def pixels_of(area: QRectF, reach: float) -> QRect:
    """With `reach` more on each side, for the pen and its smoothing."""
    return (area.adjusted(-reach, -reach, reach, reach) & _WITHIN_REACH).toAlignedRect()


def paint_item(painter: QPainter, item: QGraphicsItem) -> None:
    """With its children, as a scene would."""
    painter.translate(at := item.pos())
    item.paint(painter, _OPTION, None)
    for child in item.childItems():
        paint_item(painter, child)
    painter.translate(-at)


def line_path(x: Floats, y: Floats) -> QPainterPath:
    """NaN breaks the line."""
    return QPainterPath(pg.arrayToQPath(x, y, "finite")) if len(x) else QPainterPath()


def look_of(layer: Layer) -> tuple[object, ...]:
    """Layers that agree in this can share their items."""
    values = vars(layer)
    return type(layer), values.get("within") is None, *map(values.get, _LOOKS)


def _path(
    layer: Shading | Boxes | Line | Points | ReferenceLine | Segments, frame: Frame, scale: float
) -> QPainterPath:
    match layer:
        case ReferenceLine():
            path, at = QPainterPath(), frame.x(layer.at) if layer.upright else frame.y(layer.at)
            at = max(-_FAR, min(_FAR, at))
            path.moveTo(*((at, 0) if layer.upright else (0, at)))
            path.lineTo(*((at, frame.height) if layer.upright else (frame.width, at)))
            return path
        case Line():
            return line_path(*frame.points(layer))
        case Shading():
            x, low, high = _finite(layer.x, layer.low, layer.high)
            return _outlines(frame.x(np.append(x, x[::-1]))[None], frame.y(np.append(low, high[::-1]))[None])
        case Points():
            x, y = _finite(layer.x, layer.y)
            across, down = _OUTLINES[layer.symbol] * layer.size * scale
            return _outlines(frame.x(x)[:, None] + across, frame.y(y)[:, None] + down)
    x0, x1, y0, y1 = _finite(layer.x0, layer.x1, layer.y0, layer.y1)
    if isinstance(layer, Segments):
        return _outlines(frame.x(np.array([x0, x1]).T), frame.y(np.array([y0, y1]).T))
    if layer.within:
        x0, x1 = x0.clip(*layer.within), x1.clip(*layer.within)
    seen = (x0 != x1) & (y0 != y1)
    return _outlines(frame.x(np.array([x0, x1, x1, x0, x0]).T[seen]), frame.y(np.array([y0, y0, y1, y1, y0]).T[seen]))


def _finite(*parts: ArrayLike) -> Floats:
    rows = np.array(np.broadcast_arrays(*parts), dtype=np.float64).reshape(len(parts), -1)
    return rows[:, np.isfinite(rows).all(axis=0)]


def _outlines(x: Floats, y: Floats) -> QPainterPath:
    """Each row is one separate outline."""
    if not x.size:
        return QPainterPath()
    joined = np.ones(x.shape, dtype=np.int32)
    joined[:, -1] = 0
    x, y = x.clip(-_FAR, _FAR).ravel(), y.clip(-_FAR, _FAR).ravel()
    path: QPainterPath = pg.arrayToQPath(x, y, joined.ravel(), finiteCheck=False)
    path.setFillRule(Qt.FillRule.WindingFill)
    return path
