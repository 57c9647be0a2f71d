"""A chart's title and legend, and the line that says why it is empty. All of it is plain text."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsRectItem, QGraphicsSimpleTextItem

from cutline.charts.chart import Boxes, Chart, Corner, Layer, Line, Marker, Points, ReferenceLine
from cutline.drawing.axes import Axes
from cutline.drawing.look import Look
from cutline.drawing.shapes import Frame, Shape

_MOST_IN_LEGEND, _SHORT_LEGEND = 12, 4
_MOST_LINES_ON_PAPER = 3
_LEGEND_SCALE_ON_PAPER = 0.87
Labelled = Line | Boxes | Points | Marker


class Captions:
    def __init__(self, plot: Axes, look: Look, font: QFont) -> None:
        self.items: list[QGraphicsItem] = []
        self._plot, self._view, self._look, self._font = plot, plot.view, look, font
        self._line = QFontMetricsF(font).height()

    @property
    def inside(self) -> list[QGraphicsItem]:
        """Those that lie among the data."""
        return [item for item in self.items if item.parentItem() is self._view]

    def write(self, chart: Chart) -> tuple[float, float]:
        """Gives the margins that they need above and below the plot."""
        entries = legend_entries((*chart.layers, *chart.marks), self._look)
        below = 0.0
        if chart.empty:
            words = self._text(self._view, chart.empty, self._view.width() - 8, "muted")
            words.setPos(self._view.rect().center() - words.boundingRect().center())
            self.items.append(words)
        elif entries and chart.legend == "below":
            below = self._legend_below(entries)
        elif entries:
            self._legend_inside(entries, chart.legend)
        return self._titles(chart), below + 3

    def _titles(self, chart: Chart) -> float:
        if not (chart.title or chart.subtitle):
            return 6
        room = self._plot.width() - 12
        title, subtitle = (
            self._text(self._plot, chart.title, room, bold=True),
            self._text(self._plot, chart.subtitle, room),
        )
        after = title.boundingRect().width() + self._line * 0.7 if chart.title else 0
        height = self._height(title)
        title.setPos(6, 3)
        subtitle.setPos(6 + after, 3)
        if chart.subtitle and after + subtitle.boundingRect().width() > room:
            subtitle.setPos(6, 3 + height)
            height += self._height(subtitle)
        self.items += [title, subtitle]
        return 10 + height

    def _legend_inside(self, entries: list[Labelled], corner: Corner) -> None:
        most = max(2, min(_MOST_IN_LEGEND, int(self._view.height() / self._line) - 2))
        widest = self._view.width() * 0.75 if self._look.on_screen else self._view.width() - 16
        box = self._legend(self._view, entries, most, widest, across=0)
        box.setScale(1 if self._look.on_screen else _LEGEND_SCALE_ON_PAPER)
        size = box.rect().size() * box.scale()
        across = 12 if "left" in corner else self._view.width() - size.width() - 10
        box.setPos(across, 10 if "top" in corner else self._view.height() - size.height() - 10)

    def _legend_below(self, entries: list[Labelled]) -> float:
        width = self._plot.width() - 12
        box = self._legend(self._plot, entries, _MOST_IN_LEGEND, width, across=width)
        box.setPos((self._plot.width() - box.rect().width()) / 2, self._plot.height() - box.rect().height() - 2)
        return box.rect().height()

    def _legend(
        self, parent: QGraphicsItem, entries: list[Labelled], most: int, widest: float, across: float
    ) -> QGraphicsRectItem:
        """Entries fill rows that are `across` wide, so with 0 each has its own."""
        box, line = QGraphicsRectItem(parent), self._line
        box.setPen(QPen(Qt.PenStyle.NoPen))
        box.setBrush(self._look.colour("paper", 0.85))
        box.setZValue(4)
        labels = [layer.label for layer in entries]
        if len(entries) > most:
            entries, labels = entries[: most - 1], [*labels[: most - 1], f"and {len(entries) - most + 1} more"]
        is_short = not across and len(labels) <= _SHORT_LEGEND
        break_at = widest / 2 if is_short else math.inf  # so that it stays clear of the diagonal
        at, right, bottom = QPointF(), 0.0, 0.0
        for index, label in enumerate(labels):
            text = self._text(box, label, max(widest - 2.3 * line, line), break_at=break_at)
            width = 2.3 * line + text.boundingRect().width()
            if at.x() and at.x() + width > across:
                at = QPointF(0, bottom)
            text.setPos(at + QPointF(2 * line, 0))
            if index < len(entries):
                sample = _sample(entries[index])
                shape = Shape(sample, box, self._look, self._font)
                shape.place(sample, Frame((0, 1), (0, 1), 1.5 * line, line))
                shape.item.moveBy(at.x() + 0.2 * line, at.y())
            right, bottom = max(right, at.x() + width), max(bottom, at.y() + self._height(text))
            at += QPointF(width + line / 2, 0)
        box.setRect(0, 0, right, bottom)
        self.items.append(box)
        return box

    def _text(
        self,
        parent: QGraphicsItem,
        text: str,
        room: float,
        colour: str = "ink",
        bold: bool = False,
        break_at: float = math.inf,
    ) -> QGraphicsSimpleTextItem:
        font = QFont(self._font)
        font.setBold(bold)
        metrics = QFontMetricsF(font)
        lines = [text] if self._look.on_screen else _broken(text, metrics, min(room, break_at))
        fitted = (metrics.elidedText(line, Qt.TextElideMode.ElideRight, room) for line in lines)
        item = QGraphicsSimpleTextItem("\n".join(fitted), parent)
        item.setFont(font)
        item.setBrush(self._look.colour(colour))
        return item

    def _height(self, item: QGraphicsSimpleTextItem) -> float:
        return item.boundingRect().height() if "\n" in item.text() else self._line


def _broken(text: str, metrics: QFontMetricsF, room: float) -> list[str]:
    first, *words = text.split(" ")
    lines = [first]
    for word in words:
        if len(lines) < _MOST_LINES_ON_PAPER and metrics.horizontalAdvance(f"{lines[-1]} {word}") > room:
            lines.append(word)
        else:
            lines[-1] += f" {word}"
    return lines


def legend_entries(layers: tuple[Layer, ...], look: Look) -> list[Labelled]:
    labelled = (layer for layer in layers if isinstance(layer, Labelled) and layer.label)
    return [layer for layer in labelled if not (look.on_screen and isinstance(layer, Marker))]


def _sample(layer: Labelled) -> Boxes | Marker | ReferenceLine:
    """What stands for the layer in the legend, within the unit square."""
    if isinstance(layer, Line):
        return ReferenceLine(0.5, False, layer.colour, layer.dash, layer.width)
    if isinstance(layer, Points | Marker):
        return Marker(0.5, 0.5, layer.colour, layer.symbol, layer.hollow, 8)
    return replace(layer, x0=0.15, x1=0.85, y0=0.15, y1=0.85, within=None)
