"""A read-only table in the window. Rows are read only as they come into view, so there can be millions."""

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QTableView

from cutline.charts.section import Cell, Figure, Grid, cell_text
from cutline.formats import count, counted
from cutline.report.tables import intervals_apart
from cutline.ui.clipboard import TableTexts, confirm, copy_texts, table_texts
from cutline.ui.faults import guarded
from cutline.ui.jobs import Job
from cutline.ui.theme import theme
from cutline.ui.widgets.areas import as_rows
from cutline.ui.widgets.basics import action, tip
from cutline.ui.widgets.refusal import refuse

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MOST_COPIED = 20_000
_COPIED_AT_ONCE = 2_000  # cells
_SAMPLED_ROWS = 30  # for column widths


@guarded
class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._hold(Grid("", (), ()))

    def show_grid(self, grid: Grid) -> bool:
        """Whether its shape is new. If not, the selection and the scroll position stay."""
        reshaped = grid.headers != self.grid.headers or len(grid.rows) != self._length
        if reshaped:
            self.beginResetModel()
        self._hold(grid)
        if reshaped:
            self.endResetModel()
        elif self._length:
            self.dataChanged.emit(self.index(0, 0), self.index(self._length - 1, len(grid.headers) - 1))
        return reshaped

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._length

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.grid.headers):
            return None
        if role == Role.TextAlignmentRole:
            return _alignment(self.cells(0)[section]) if self._length else LEFT
        return self.grid.headers[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _SERVED:
            return None
        cell = self.cells(index.row())[index.column()]
        if role == Role.DisplayRole:
            return cell_text(cell)
        if role == Role.TextAlignmentRole:
            return _alignment(cell)
        if role == Role.FontRole:
            return theme().font(bold=True) if isinstance(cell, Figure) and cell.strong else None
        if isinstance(cell, Figure):
            return tip(" ".join(filter(None, [cell.estimate.method, cell.estimate.reason])))
        return tip(cell) if isinstance(cell, str) and len(cell) > 24 else None

    def _hold(self, grid: Grid) -> None:
        self.grid, self._length = grid, len(grid.rows)
        self.cells = lru_cache(maxsize=256)(lambda row: grid.rows[row])


_SERVED = {int(role) for role in (Role.DisplayRole, Role.TextAlignmentRole, Role.FontRole, Role.ToolTipRole)}


@guarded
class GridView(QTableView):
    """It asks for just the height of its rows, up to `most_rows`, and scrolls beyond."""

    def __init__(self, accessible: str, most_rows: int = 12) -> None:
        super().__init__()
        self.grid_model, self._most_rows = GridModel(), most_rows
        self.setModel(self.grid_model)
        self.setAccessibleName(accessible)
        as_rows(self)
        self.setStyleSheet("QTableView::item { padding: 0 4px } QHeaderView::section { padding: 3px 7px }")
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        copy = action(self, "Copy table", self.copy, QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(copy)
        self.horizontalHeader().setToolTip(tip("To copy this table for Excel or Word, right-click it or press Ctrl+C."))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        theme().changed.connect(self._fit)

    def show_grid(self, grid: Grid) -> None:
        self._fit(shrink=self.grid_model.show_grid(grid))

    def copy(self) -> None:
        """The headings, and the selected rows if there are several, else all of them."""
        grid, chosen = self.grid_model.grid, self.selectionModel().selection()
        rows = range(len(grid.rows))
        if chosen.count() and chosen.first().height() > 1:
            rows = rows[chosen.first().top() : chosen.first().bottom() + 1]
        copied = rows[:MOST_COPIED]
        which = (
            counted(len(rows), "row")
            if copied == rows
            else f"the first {count(len(copied))} of {count(len(rows))} rows"
        )

        def texts(_: object = None) -> TableTexts:
            headers, body = intervals_apart(grid.headers, [grid.rows[row] for row in copied])
            cut_short = [] if copied == rows else [[f"Only {which} were copied."]]
            return table_texts([*([headers] if any(headers) else []), *body, *cut_short])

        def done(made: TableTexts) -> None:
            copy_texts(made)
            confirm(self, f"Copied {which}")

        if len(copied) * len(grid.headers) <= _COPIED_AT_ONCE:
            done(texts())
        else:
            Job(self, texts, done, lambda problem: refuse(self, problem))

    def sizeHint(self) -> QSize:
        rows = min(self.grid_model.rowCount(), self._most_rows)
        height = self.horizontalHeader().sizeHint().height() + rows * self.verticalHeader().defaultSectionSize()
        return QSize(self.horizontalHeader().length(), height + 2)

    def _fit(self, shrink: bool = True) -> None:
        model, metrics = self.grid_model, self.fontMetrics()
        sample = [model.cells(row) for row in range(min(model.rowCount(), _SAMPLED_ROWS))]
        for index, heading in enumerate(model.grid.headers):
            cells = [heading, *(line[index] for line in sample)]
            longest = max(cells, key=lambda cell: len(cell_text(cell)))
            boldness = 1.12 if any(isinstance(cell, Figure) and cell.strong for cell in cells) else 1.02
            text_width = max(metrics.horizontalAdvance(text) for text in (heading, cell_text(longest)))
            width = min(round(text_width * boldness) + 18, 24 * metrics.height())
            if shrink or width > self.columnWidth(index):
                self.setColumnWidth(index, width)
        if shrink:
            self.verticalHeader().setMinimumSectionSize(8)
            self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
            self.updateGeometry()


def _alignment(cell: Cell) -> Qt.AlignmentFlag:
    return LEFT if isinstance(cell, str) else RIGHT
