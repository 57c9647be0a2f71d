"""Paints and edits one cell of the matrix."""

from functools import lru_cache

from PySide6.QtCore import QAbstractItemModel, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetrics, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from cutline.charts.distribution import ERRORS
from cutline.drawing.look import Look
from cutline.stats.matrix import outcome_of
from cutline.ui.matrix.model import MatrixCell, MatrixModel
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.grid_view import Index
from cutline.ui.widgets.theme import theme

_CENTRE = Qt.AlignmentFlag.AlignCenter
_UNCLIPPED = (_CENTRE | Qt.TextFlag.TextDontClip).value
CURSOR, SELECTION = "ink", "muted"  # the colours of their outlines
_MARGINS = 10
_LONGEST = "false alarm · 00%"  # where it does not fit, no cell shows its share
_AS_ZEROS = str.maketrans("123456789", "0" * 9)


@guarded
class _CountEditor(QLineEdit):
    block_pasted = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste) and not QGuiApplication.clipboard().text().strip().isdigit():
            self.block_pasted.emit()
        else:
            super().keyPressEvent(event)


@guarded
class CellDelegate(QStyledItemDelegate):
    paste_wanted = Signal()  # more than one number was pasted into a cell that was being edited

    def __init__(self, model: MatrixModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self.heat = True
        self.lit: tuple[str, ...] | None = None  # the outcomes that the metric under the pointer is made from
        self.lit_class: str | None = None  # None lights by right and wrong, for a figure over several classes

    def paint_cell(
        self, painter: QPainter, row: int, column: int, area: QRect, is_selected: bool, outline: str
    ) -> None:
        """`outline` is the colour of the cursor or the selection, if the cell has one."""
        cell, look = self._model.cell(row, column), theme().look
        is_binary = self._model.size == 2
        if not cell.outcome:
            if is_selected:
                painter.fillRect(area, _tint(look, "accent", 8))
            _write(painter, area, [(cell.main, 1.0, False, "muted")], look)
            return
        colour = self._colour(cell)
        is_lit = self.lit is not None and self._outcome(row, column, cell) in self.lit
        painter.setOpacity(0.3 if self.lit is not None and not is_lit else 1)
        box = QRectF(area).adjusted(2, 2, -2, -2)
        heat = 9 + 32 * (cell.share or 0) ** 0.7 if self.heat else 9
        fill = _tint(look, colour, round(heat)) if cell.cases or is_binary else _tint(look, "faint", 25)
        if is_lit and outline != CURSOR:
            outline = colour
        painter.setPen(QPen(look.colour(outline), 2) if outline else Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, 5, 5)
        if is_binary:  # the same swatch as in the score plot: solid when right, hatched when wrong
            pattern = Qt.BrushStyle.BDiagPattern if cell.outcome in ERRORS else Qt.BrushStyle.SolidPattern
            painter.fillRect(
                QRectF(box.left() + 4, box.top() + 5, 6, box.height() - 10), QBrush(look.colour(colour), pattern)
            )
            area = area.adjusted(10, 0, 0, 0)
        _write(painter, area, self._lines(cell, is_binary, area.width()), look)
        painter.setOpacity(1)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = _CountEditor(parent)
        editor.block_pasted.connect(lambda: self._hand_over(editor))
        editor.setAccessibleName("Count")
        editor.setAlignment(_CENTRE)
        editor.setFont(theme().font(1.4 if self._model.size == 2 else 1))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        editor.setText(str(index.data(Qt.ItemDataRole.EditRole)))
        editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if editor.isModified() or editor.text() != str(index.data(Qt.ItemDataRole.EditRole)):
            model.setData(index, editor.text())

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(2, 2, -2, -2))

    def _hand_over(self, editor: QWidget) -> None:
        self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.RevertModelCache)
        self.paste_wanted.emit()

    def _colour(self, cell: MatrixCell) -> str:
        """Of several classes, a cell is only right or wrong."""
        if self._model.size == 2:
            return cell.outcome
        return "tp" if cell.is_right else "fn"

    def _outcome(self, row: int, column: int, cell: MatrixCell) -> str:
        if self.lit_class is None:
            return self._colour(cell)
        actual, predicted = (self._model.matrix.classes[at] == self.lit_class for at in self._model.place(row, column))
        return outcome_of(actual, predicted)

    def _lines(self, cell: MatrixCell, is_binary: bool, width: int) -> list[tuple[str, float, bool, str]]:
        """Text, size, boldness and colour, most needed first."""
        weighted = f"weighted {cell.weighted}" if cell.weighted and self._model.shown_as != "weighted" else ""
        money = cell.money and f"worth {cell.money}"
        if not is_binary:
            first = (cell.main, 1.05, cell.is_right, "ink" if cell.cases else "muted")
            return [first, (money or weighted or cell.second, 0.85, False, "ink")] if cell.cases else [first]
        plain, formal = self._model.names_of(cell)
        has_room = _width(theme().look, _LONGEST, 0.8, False) <= width - _MARGINS
        share = f" · {cell.second}" if has_room and cell.share is not None else ""
        return [
            (cell.main, 1.45, True, "ink"),
            (plain + share, 0.92, False, "ink"),
            (money or weighted or formal.split(",")[0], 0.85, bool(money), "ink"),
        ]


def _write(painter: QPainter, area: QRect, lines: list[tuple[str, float, bool, str]], look: Look) -> None:
    """As many of the lines as fit, each shrunk to the cell's width: a number must never be cut."""
    fitted: list[tuple[str, QFont, int, str]] = []
    height = 0
    for text, size, bold, colour in lines:
        font, line_height = _font(look, size, bold)
        width, room = _width(look, text.translate(_AS_ZEROS), size, bold), area.width() - _MARGINS
        if width > room:
            font = _font(look, max(0.4, int(20 * size * room / width) / 20), bold)[0]
        if fitted and height + line_height > area.height() - 4:
            break
        fitted.append((text, font, line_height, colour))
        height += line_height
    top = area.top() + (area.height() - height) // 2
    for text, font, line_height, colour in fitted:
        painter.setFont(font)
        painter.setPen(_tint(look, colour, 100))
        painter.drawText(area.left(), top, area.width(), line_height, _UNCLIPPED, text)
        top += line_height


@lru_cache(maxsize=64)
def _font(look: Look, size: float, bold: bool) -> tuple[QFont, int]:
    """With the height of its line. `look` is new whenever the theme changes, which renews the cache."""
    font = theme().font(size, bold)
    return font, round(QFontMetrics(font).capHeight() * 1.62)


@lru_cache(maxsize=256)
def _width(look: Look, text: str, size: float, bold: bool) -> int:
    return QFontMetrics(_font(look, size, bold)[0]).horizontalAdvance(text)


@lru_cache(maxsize=256)
def _tint(look: Look, role: str, percent: int) -> QColor:
    return look.tint(role, percent / 100)
