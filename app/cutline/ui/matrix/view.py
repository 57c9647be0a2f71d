"""The matrix as a spreadsheet: keys, sizes, and moving and renaming classes in its headers."""

import re
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QLineEdit,
    QTableView,
    QWidget,
)

from cutline.study import matrix_edits
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.matrix.delegate import CURSOR, SELECTION, CellDelegate
from cutline.ui.matrix.model import MatrixModel
from cutline.ui.widgets.areas import cells_in
from cutline.ui.widgets.basics import named
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.refusal import refuse, withdraw
from cutline.ui.widgets.theme import theme

Move = QAbstractItemView.CursorAction
Keys = QKeySequence.StandardKey
Hint = QAbstractItemDelegate.EndEditHint

_HEAD_MARGINS = 4
# In heights of the text.
_ROW_HEIGHTS = {2: 5.4, 3: 3.0, 4: 3.0}  # by the number of classes
_MOST_IN_VIEW = 8  # classes; more must scroll anyway, so their names get the room
_USUAL_WINDOW = 66
_MOST_GROWTH = 1.6  # of a row, in a taller window


@guarded
class MatrixView(QTableView):
    class_menu_wanted = Signal(int)
    copy_wanted = Signal()
    paste_wanted = Signal()

    def __init__(self, model: MatrixModel) -> None:
        super().__init__()
        self.counts = model
        self.delegate = CellDelegate(model, self)
        self._was_refused = False
        named(self, "matrix", "Confusion matrix")
        self.setModel(model)
        self.setItemDelegate(self.delegate)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(8)
            header.setHighlightSections(False)
            header.setSectionsMovable(True)
            header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            header.sectionMoved.connect(self._moved)
            header.sectionDoubleClicked.connect(partial(self.rename, header=header))
            header.customContextMenuRequested.connect(
                lambda at, h=header: self.class_menu_wanted.emit(h.logicalIndexAt(at))
            )
        self.delegate.paste_wanted.connect(self.paste_wanted)
        model.refused.connect(self._refused)

    def fit(self) -> None:
        """Cells share the room, down to the size that their numbers need; beyond that the table scrolls."""
        size, metrics = self.counts.size, self.fontMetrics()
        line = metrics.height()
        names = max(metrics.horizontalAdvance(name) for name in ("Total", *self.counts.matrix.classes))
        total = (
            max(metrics.horizontalAdvance(text) for text in (formats.count(self.counts.matrix.total), "100.0%")) + 12
        )
        room = self.width() - total
        share = (self.height() - self._height_for(0, 0)) // max(size, 1)
        row_height = min(self._row_height(), max(share, self._row_height(tight=True)))
        if row_height > share:
            room -= self.verticalScrollBar().sizeHint().width()
        digits = metrics.horizontalAdvance(formats.count(self.counts.matrix.actual_totals.max())) + 16
        tight = max(digits, 2 * line + 8)
        side = min(
            names + 12,
            max(
                4 * line, 2 * self.width() // 5 if size > _MOST_IN_VIEW else min(self.width() // 3, room - size * tight)
            ),
        )
        self.verticalHeader().setFixedWidth(side)
        room -= side
        width = self._column_width(room, tight)
        self.counts.set_column_heads({name: self._head(name, width) for name in self.counts.matrix.classes})
        for header, each, last in (
            (self.horizontalHeader(), width, total),
            (self.verticalHeader(), row_height, line + 6),
        ):
            for section in range(size + 1):
                header.resizeSection(section, each if section < size else last)

    def sizeHint(self) -> QSize:
        scroll_bar = self.horizontalScrollBar().sizeHint().height() if self.counts.size > 6 else 0
        return QSize(300, self._height_for(min(self.counts.size, _MOST_IN_VIEW), self._row_height()) + scroll_bar)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, self._height_for(min(self.counts.size, 6), self._row_height(tight=True)))

    def paintEvent(self, event: QPaintEvent) -> None:
        (rows, columns), current, has_focus = self.selected_span(), self.currentIndex(), self.hasFocus()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for row, column, area in cells_in(self, event.rect()):
                is_selected = row in rows and column in columns
                outline = SELECTION if has_focus and is_selected else ""
                if has_focus and (row, column) == (current.row(), current.column()):
                    outline = CURSOR
                self.delegate.paint_cell(painter, row, column, area, is_selected, outline)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.updateGeometry()
            self.fit()

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab skips the totals, and leaves the table after its last count."""
        current, size = self.currentIndex(), self.counts.size
        if action not in (Move.MoveNext, Move.MovePrevious) or not current.isValid():
            return super().moveCursor(action, modifiers)
        at = min(current.row(), size - 1) * size + min(current.column(), size - 1)
        at += 1 if action == Move.MoveNext else -1
        return self.counts.index(*divmod(at, size)) if 0 <= at < size * size else QModelIndex()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.matches(Keys.Paste):
            event.accept()  # this matrix takes it, not the window
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(Keys.Copy):
            self.copy_wanted.emit()
        elif event.matches(Keys.Paste):
            self.paste_wanted.emit()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            rows, columns = self.selected_span()
            size = self.counts.size
            cleared = {self.counts.place(r, c): 0 for r in rows for c in columns if r < size and c < size}
            self.counts.store.edit("Clear counts", matrix_edits.set_counts, cleared)
        else:
            super().keyPressEvent(event)

    def commitData(self, editor: QWidget) -> None:
        self._was_refused = False
        withdraw(self)
        super().commitData(editor)

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        """As in a spreadsheet, Enter moves down and Tab along; a refused count keeps the cursor on its cell."""
        super().closeEditor(editor, Hint.NoHint)
        current, refused = self.currentIndex(), self._was_refused
        self._was_refused = False
        following = QModelIndex()
        if hint in (Hint.EditNextItem, Hint.EditPreviousItem):
            move = Move.MoveNext if hint == Hint.EditNextItem else Move.MovePrevious
            following = self.moveCursor(move, Qt.KeyboardModifier.NoModifier)
        elif hint == Hint.SubmitModelCache and current.row() + 1 < self.counts.size:
            following = current.siblingAtRow(current.row() + 1)
        if following.isValid() and not refused:
            self.setCurrentIndex(following)

    def selected_span(self) -> tuple[range, range]:
        chosen = self.selectionModel().selection()
        ranges = [chosen.at(at) for at in range(chosen.count())]
        if not ranges:
            return range(0), range(0)
        rows = range(min(part.top() for part in ranges), max(part.bottom() for part in ranges) + 1)
        return rows, range(min(part.left() for part in ranges), max(part.right() for part in ranges) + 1)

    def rename(self, section: int, header: QHeaderView | None = None) -> None:
        if not 0 <= section < self.counts.size:
            return
        header = header or self.verticalHeader()
        old, start = self.counts.matrix.classes[section], header.sectionViewportPosition(section)
        editor = _NameEditor(old, self)
        width, height = 8 * self.fontMetrics().height(), editor.sizeHint().height()
        if header is self.verticalHeader():
            area = QRect(0, header.y() + start + (header.sectionSize(section) - height) // 2, width, height)
        else:
            area = QRect(min(header.x() + start, self.width() - width), 0, width, height)
        editor.setGeometry(area)
        editor.entered.connect(
            lambda new: self.counts.store.edit("Rename a class", matrix_edits.rename_class, old, new)
        )
        editor.show()
        editor.setFocus()

    def _moved(self, section: int, old: int, new: int) -> None:
        header = self.sender()
        assert isinstance(header, QHeaderView)
        blocked = header.blockSignals(True)
        header.moveSection(new, old)  # the order lives in the study, so that both axes and undo follow it
        header.blockSignals(blocked)
        if section < self.counts.size:
            self.counts.store.edit("Move a class", matrix_edits.move_class, self.counts.matrix.classes[section], new)

    def _refused(self, index: QModelIndex, problem: Problem) -> None:
        self._was_refused = True
        refuse(self.viewport(), problem, self.visualRect(index))

    def _column_width(self, room: int, tight: int) -> int:
        """Where the columns must scroll anyway, each has room for the longest word of a name."""
        size, metrics = self.counts.size, self.fontMetrics()
        if size * tight <= room or size <= 4:
            return max(tight, room // max(size, 1))
        words = (word for name in self.counts.matrix.classes for word in _words(name))
        return max(tight, min(max(map(metrics.horizontalAdvance, words)) + _HEAD_MARGINS, 6 * metrics.height()))

    def _head(self, name: str, width: int) -> str:
        """A word to a line, where the name is too long for one."""
        metrics, room = self.fontMetrics(), width - _HEAD_MARGINS
        lines = [name] if metrics.horizontalAdvance(name) <= room else _words(name)
        return "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room + 1) for line in lines)

    def _row_height(self, tight: bool = False) -> int:
        unit = theme().font().pointSizeF() * self.logicalDpiY() / 72
        if tight:
            return round(unit * (3.7 if self.counts.size == 2 else 1.8))
        growth = min(max(self.window().height() / (_USUAL_WINDOW * unit), 1), _MOST_GROWTH)
        return round(growth * unit * _ROW_HEIGHTS.get(self.counts.size, 2.1))

    def _height_for(self, classes: int, row_height: int) -> int:
        header = self.horizontalHeader().sizeHint().height()
        return header + classes * row_height + self.fontMetrics().height() + 7


def _words(name: str) -> list[str]:
    return re.split(r"[\s_]+|(?<=\w-)", name, maxsplit=2)


@guarded
class _NameEditor(QLineEdit):
    entered = Signal(str)

    def __init__(self, name: str, parent: QWidget) -> None:
        super().__init__(name, parent)
        named(self, "className", "Class name")
        self.selectAll()
        self.editingFinished.connect(self._close)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close(keep=False)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not self.hasFocus() and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._close()

    def _close(self, keep: bool = True) -> None:
        if self.isHidden() or self.signalsBlocked():
            return
        if keep:
            self.entered.emit(self.text())
        self.blockSignals(True)
        if self.hasFocus() and (table := self.parentWidget()):
            table.setFocus()
        self.hide()
        self.deleteLater()
