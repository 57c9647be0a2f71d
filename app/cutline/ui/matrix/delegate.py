"""Paints and edits one cell of the matrix."""

from typing import NamedTuple

from PySide6.QtCore import QAbstractItemModel, QRect, Qt, Signal
from PySide6.QtGui import QBrush, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from cutline.charts.distribution import ERRORS
from cutline.stats.matrix import outcome_of
from cutline.ui.matrix.model import MatrixCell, MatrixModel
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.grid_view import Index
from cutline.ui.widgets.letters import Letters, letters, tint
from cutline.ui.widgets.theme import theme

CURSOR, SELECTION = "ink", "muted"  # the colours of their outlines
_MARGINS = 10
_LONGEST = "false alarm · 00%"  # where it does not fit, no cell shows its share


class _Line(NamedTuple):
    text: str
    scale: float = 1.0
    bold: bool = False
    colour: str = "ink"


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
        cell = self._model.cell(row, column)
        if not cell.outcome:
            if is_selected:
                painter.fillRect(area, tint("accent", 8))
            _write(painter, area, [_Line(cell.main, colour="muted")])
            return
        is_binary, colour = self._model.size == 2, self._colour(cell)
        is_lit = self.lit is not None and self._outcome(row, column, cell) in self.lit
        if is_lit and outline != CURSOR:
            outline = colour
        painter.setOpacity(0.3 if self.lit is not None and not is_lit else 1)
        box = area.adjusted(2, 2, -2, -2)
        heat = 9 + 32 * (cell.share or 0) ** 0.7 if self.heat else 9
        painter.setPen(QPen(tint(outline), 2) if outline else Qt.PenStyle.NoPen)
        painter.setBrush(tint(colour, round(heat)) if cell.cases or is_binary else tint("faint", 25))
        painter.drawRoundedRect(box, 5, 5)
        if is_binary:  # the same swatch as in the score plot: solid when right, hatched when wrong
            pattern = Qt.BrushStyle.BDiagPattern if cell.outcome in ERRORS else Qt.BrushStyle.SolidPattern
            painter.fillRect(box.left() + 4, box.top() + 5, 6, box.height() - 10, QBrush(tint(colour), pattern))
            area = area.adjusted(10, 0, 0, 0)
        _write(painter, area, self._lines(cell, is_binary, area.width()))
        painter.setOpacity(1)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = _CountEditor(parent)
        editor.block_pasted.connect(lambda: self._hand_over(editor))
        editor.setAccessibleName("Count")
        editor.setAlignment(Qt.AlignmentFlag.AlignCenter)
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

    def _lines(self, cell: MatrixCell, is_binary: bool, width: int) -> list[_Line]:
        """Most needed first."""
        weighted = f"weighted {cell.weighted}" if cell.weighted and self._model.shown_as != "weighted" else ""
        money = cell.money and f"worth {cell.money}"
        if not is_binary:
            first = _Line(cell.main, 1.05, cell.is_right, "ink" if cell.cases else "muted")
            return [first, _Line(money or weighted or cell.second, 0.85)] if cell.cases else [first]
        plain, formal = self._model.names_of(cell)
        has_room = letters(0.8).width(_LONGEST) <= width - _MARGINS
        share = f" · {cell.second}" if has_room and cell.share is not None else ""
        return [
            _Line(cell.main, 1.45, bold=True),
            _Line(plain + share, 0.92),
            _Line(money or weighted or formal.split(",")[0], 0.85, bold=bool(money)),
        ]


def _write(painter: QPainter, area: QRect, lines: list[_Line]) -> None:
    """As many of the lines as fit, each shrunk to the cell's width: a number must never be cut."""
    fitted: list[tuple[_Line, Letters, int]] = []
    left, top, width, height = area.left(), area.top(), area.width(), area.height()
    used = 0
    for line in lines:
        font = letters(line.scale, line.bold)
        line_height = round(font.capital_height * 1.62)
        if fitted and used + line_height > height - 4:
            break
        if (needed := font.width(line.text)) > width - _MARGINS:
            font = letters(max(0.4, int(20 * line.scale * (width - _MARGINS) / needed) / 20), line.bold)
        fitted.append((line, font, line_height))
        used += line_height
    top += (height - used) // 2
    for line, font, line_height in fitted:
        font.write(painter, QRect(left, top, width, line_height), line.text, line.colour)
        top += line_height
