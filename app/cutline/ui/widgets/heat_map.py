"""A whole matrix as a heat map, however many classes it has. Pointing reads a cell out, and a click chooses it."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QFontMetricsF, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from cutline.charts.matrix import MatrixFigure
from cutline.drawing.matrix import heat_image
from cutline.text import formats
from cutline.ui.widgets.basics import named, passing_menu
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.picture_menu import add_picture_actions
from cutline.ui.widgets.theme import theme

Align, Key = Qt.AlignmentFlag, Qt.Key
_STEPS = {Key.Key_Up: (-1, 0), Key.Key_Down: (1, 0), Key.Key_Left: (0, -1), Key.Key_Right: (0, 1)}
_SMALLEST_LETTERS = 9  # pixels
_NARROWEST = 0.6  # of the digits' usual width
_NAMES_SHARE = 0.36  # of the width
_LARGEST_CELL = 6  # lines
_DARK_SHARE = 0.4  # of a class, from which a cell's number is written in the paper's colour


@guarded
class HeatMap(QWidget):
    """Where the classes' names do not fit above the columns, rows and columns are numbered alike."""

    cell_chosen = Signal(object)  # the actual and the predicted class

    def __init__(self) -> None:
        super().__init__()
        self.figure: MatrixFigure | None = None
        self._image: QImage | None = None
        self._pointed: tuple[int, int] | None = None
        named(self, "classMap", "Heat map of all classes")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        theme().changed.connect(self._restyle)

    def show_figure(self, figure: MatrixFigure | None) -> None:
        if figure is None or self.figure is None or figure.size != self.figure.size:
            self._pointed = None
        self.figure = figure
        self._restyle()

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 12 * self.fontMetrics().height())

    def cells(self) -> QRectF:
        """The part of the widget that the matrix fills."""
        assert self.figure is not None
        line, size = self.fontMetrics().height(), self.figure.size
        height = min(self.height() - 3.4 * line, _LARGEST_CELL * line * size)
        letters = QFontMetricsF(self._letters(height / size))
        longest = max(self.figure.matrix.classes, key=len)
        names = min(letters.horizontalAdvance(f"{longest}  {size}") + 12, _NAMES_SHARE * self.width())
        left = line + names
        return QRectF(left, 2 * line + 2, min(self.width() - left - 2, 2 * height), height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.figure is None:
            return
        look, cells = theme().look, self.cells()
        if self._image is None:
            self._image = heat_image(self.figure, look)
        with QPainter(self) as painter:
            is_shrunk = min(cells.width(), cells.height()) < self.figure.size
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_shrunk)
            painter.drawImage(cells, self._image)
            painter.setPen(look.colour("faint"))
            painter.drawRect(cells)
            self._paint_titles(painter, self.figure, cells)
            painter.setFont(self._letters(cells.height() / self.figure.size))
            self._paint_names(painter, self.figure, cells)
            self._paint_counts(painter, self.figure, cells)
            if self._pointed is not None:
                box = self._box(cells, *self._pointed)
                painter.fillRect(QRectF(cells.left(), box.top(), cells.width(), box.height()), look.colour("ink", 0.08))
                painter.fillRect(QRectF(box.left(), cells.top(), box.width(), cells.height()), look.colour("ink", 0.08))
                painter.setPen(look.colour("ink"))
                painter.drawRect(box)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._cell_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._choose(self._cell_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QEvent) -> None:
        self._point_at(None if self.figure is None else self._pointed or (0, 0))

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.figure is not None and event.key() in _STEPS:
            row, column = self._pointed or (0, 0)
            down, across = _STEPS[Key(event.key())]
            last = self.figure.size - 1
            self._point_at((min(max(row + down, 0), last), min(max(column + across, 0), last)))
        elif event.key() in (Key.Key_Return, Key.Key_Enter, Key.Key_Space):
            self._choose(self._pointed)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.figure is not None:
            menu = passing_menu(self)
            add_picture_actions(menu, self, self.figure)
            menu.popup(event.globalPos())

    def _restyle(self) -> None:
        self._image = None
        self.update()

    def _letters(self, row_height: float) -> QFont:
        font = theme().font()
        font.setPixelSize(max(_SMALLEST_LETTERS, round(0.8 * min(self.fontMetrics().height(), row_height))))
        return font

    def _box(self, cells: QRectF, row: int, column: int) -> QRectF:
        assert self.figure is not None
        width, height = cells.width() / self.figure.size, cells.height() / self.figure.size
        return QRectF(cells.left() + column * width, cells.top() + row * height, width, height)

    def _cell_at(self, point: QPointF) -> tuple[int, int] | None:
        if self.figure is None or not (cells := self.cells()).contains(point):
            return None
        down, across = (point.y() - cells.top()) / cells.height(), (point.x() - cells.left()) / cells.width()
        size = self.figure.size
        return min(int(down * size), size - 1), min(int(across * size), size - 1)

    def _point_at(self, cell: tuple[int, int] | None) -> None:
        if cell != self._pointed:
            self._pointed = cell
            self.setAccessibleDescription(self._caption())
            self.update()

    def _choose(self, cell: tuple[int, int] | None) -> None:
        if self.figure is not None and cell is not None and self.figure.counts[cell]:
            self.cell_chosen.emit(tuple(self.figure.matrix.classes[place] for place in cell))

    def _caption(self) -> str:
        if self.figure is None or self._pointed is None:
            return "Blue is right and orange wrong; deeper is more of the row."
        actual, predicted = (self.figure.matrix.classes[place] for place in self._pointed)
        tile = self.figure.tile(*self._pointed)
        share = f" ({tile.share})" if tile.share else ""
        return f"{tile.cases}{share}: {actual}, {'right' if tile.is_right else f'as {predicted}'}"

    def _paint_titles(self, painter: QPainter, figure: MatrixFigure, cells: QRectF) -> None:
        line, (down, across) = self.fontMetrics().height(), figure.axes
        painter.setFont(theme().font(0.92))
        painter.setPen(theme().look.colour("ink" if self._pointed else "muted"))
        foot = QRectF(0, cells.bottom() + 4, self.width(), line)
        caption = painter.fontMetrics().elidedText(self._caption(), Qt.TextElideMode.ElideMiddle, self.width())
        painter.drawText(foot, Align.AlignTop, caption)
        painter.setFont(theme().font(bold=True))
        painter.setPen(theme().look.colour("ink"))
        painter.drawText(QRectF(cells.left(), 0, cells.width(), line), Align.AlignCenter, across)
        painter.rotate(-90)
        painter.drawText(QRectF(-cells.bottom(), 0, cells.height(), line), Align.AlignCenter, down)
        painter.resetTransform()

    def _paint_names(self, painter: QPainter, figure: MatrixFigure, cells: QRectF) -> None:
        """With more classes than there is room to name, every so many are."""
        letters, line, classes = QFontMetricsF(painter.font()), self.fontMetrics().height(), figure.matrix.classes
        cell = self._box(cells, 0, 0)
        are_numbered = letters.horizontalAdvance(max(classes, key=len)) + 4 > cell.width()
        heads = [str(place + 1) for place in range(figure.size)] if are_numbered else classes
        gap = letters.horizontalAdvance(heads[-1]) + 4 if are_numbered else 0
        room = cells.left() - line - gap - 6
        for place in range(0, figure.size, math.ceil(painter.font().pixelSize() / cell.height())):
            middle = self._box(cells, place, 0).center().y() - line / 2
            name = letters.elidedText(classes[place], Qt.TextElideMode.ElideMiddle, room)
            painter.setPen(theme().look.colour("ink"))
            painter.drawText(QRectF(line, middle, room + 2, line), Align.AlignRight | Align.AlignVCenter, name)
            painter.setPen(theme().look.colour("muted"))
            if are_numbered:
                painter.drawText(
                    QRectF(0, middle, cells.left() - 3, line), Align.AlignRight | Align.AlignVCenter, heads[place]
                )
        for place in range(0, figure.size, max(1, math.ceil(gap / cell.width()))):
            centre = self._box(cells, 0, place).center().x()
            painter.drawText(QRectF(centre - 100, cells.top() - line, 200, line), Align.AlignCenter, heads[place])

    def _paint_counts(self, painter: QPainter, figure: MatrixFigure, cells: QRectF) -> None:
        cell, font = self._box(cells, 0, 0), painter.font()
        if cell.height() < _SMALLEST_LETTERS:
            return
        widest = QFontMetricsF(font).horizontalAdvance(formats.count(figure.counts.max()))
        fitting = font.pixelSize() * (cell.width() - 1) / widest
        font.setPixelSize(max(_SMALLEST_LETTERS, min(font.pixelSize(), int(fitting))))
        if _NARROWEST * _SMALLEST_LETTERS <= fitting < _SMALLEST_LETTERS:  # or the largest counts would be left blank
            font.setStretch(int(100 * fitting / _SMALLEST_LETTERS))
        painter.setFont(font)
        letters = QFontMetricsF(font)
        rows, columns, counts = figure.matrix.filled
        shares = figure.shares(rows, columns).tolist()
        for row, column, count, share in zip(rows.tolist(), columns.tolist(), counts.tolist(), shares, strict=True):
            if letters.horizontalAdvance(text := formats.count(count)) <= cell.width():
                painter.setPen(theme().look.colour("paper" if share >= _DARK_SHARE else "ink"))
                painter.drawText(self._box(cells, row, column), Align.AlignCenter | Qt.TextFlag.TextDontClip, text)
