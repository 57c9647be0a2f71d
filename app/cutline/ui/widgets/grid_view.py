"""A read-only table in the window. Rows are read only as they come into view, so there can be millions."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from cutline.charts.section import Cell, Figure, Grid, cell_text
from cutline.report.tables import intervals_apart
from cutline.text.formats import count, counted
from cutline.ui.state.jobs import Job
from cutline.ui.widgets.areas import as_rows, offer_copy
from cutline.ui.widgets.basics import tip
from cutline.ui.widgets.clipboard import TableTexts, confirm, copy_texts, table_texts
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.letters import Letters, Side, letters, tint
from cutline.ui.widgets.refusal import refuse
from cutline.ui.widgets.theme import theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MOST_COPIED = 20_000
_COPIED_AT_ONCE = 2_000  # cells
_SAMPLED_ROWS, _SAMPLED_CELLS = 30, 1_000  # for column widths
_PADDING = 7
_SHORT = 9  # letters that are never broken
_LEAST_TEXT, _LEAST_LAST_TEXT, _USUAL_ROOM = 14, 30, 42  # widths, in heights of a line


@guarded
class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.is_stacked = False  # on two lines, for want of width
        self._hold(Grid("", (), ()))

    def text(self, cell: Cell) -> str:
        text = cell_text(cell).replace("\n", " ")
        if not self.is_stacked:
            return text
        return _in_two_lines(text) if isinstance(cell, str) else text.replace(" (", "\n").removesuffix(")")

    def show_grid(self, grid: Grid) -> bool:
        """Whether its shape is new. If not, the selection and the scroll position stay."""
        reshaped = grid.headers != self.grid.headers or len(grid.rows) != self._length
        if reshaped:
            self.beginResetModel()
        changed = () if reshaped else _changed_rows(self.grid, grid)
        self._hold(grid)
        if reshaped:
            self.endResetModel()
        elif changed:
            self.dataChanged.emit(self.index(changed[0], 0), self.index(changed[-1], len(grid.headers) - 1))
        return reshaped

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._length

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.grid.headers):
            return None
        if role == Role.TextAlignmentRole:
            return _alignment(self.cells(0)[section]) if self._length else LEFT
        if role != Role.DisplayRole:
            return None
        return self.text(self.grid.headers[section]) if self.is_stacked else self.grid.headers[section]

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in _SERVED:
            return None
        cell = self.cells(index.row())[index.column()]
        if role == Role.DisplayRole:
            return cell_text(cell)
        if isinstance(cell, Figure):
            return tip(" ".join(filter(None, [cell.estimate.method, cell.estimate.reason])))
        return tip(cell) if isinstance(cell, str) and len(cell) > 24 else None

    def _hold(self, grid: Grid) -> None:
        self.grid, self._length = grid, len(grid.rows)
        self.cells = lru_cache(maxsize=256)(lambda row: grid.rows[row])


_SERVED = {int(role) for role in (Role.DisplayRole, Role.ToolTipRole)}


@guarded
class _CellPainter(QStyledItemDelegate):
    """Paints straight from the cells: the standard delegate asks for each seven times, which a drag would feel."""

    def __init__(self, view: "GridView") -> None:
        super().__init__(view)
        self._view, self._model = view, view.grid_model

    def width_of(self, cell: Cell) -> int:
        lines = self._model.text(cell).split("\n")
        return round(max(map(_letters_of(cell).width, lines))) + 2 * _PADDING + 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell, area = self._model.cells(index.row())[index.column()], option.rect
        lines, font, room = self._model.text(cell).split("\n"), _letters_of(cell), area.width() - 2 * _PADDING
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, tint("accent", 25))
        if isinstance(cell, str):
            if colour := self._view.swatches.get(index.column(), {}).get(cell):
                painter.fillRect(area.adjusted(0, 1, 0, -1), tint(colour, 30))
            lines = [font.elided(line, room, self._view.textElideMode()) for line in lines]
        elif max(map(font.width, lines)) > room:  # a number is never cut: its column grows
            QTimer.singleShot(0, self._view, partial(self._view.widen, index.column(), self.width_of(cell)))
        for at, line in enumerate(lines):
            down = round((at - (len(lines) - 1) / 2) * font.line_height)
            side: Side = "left" if isinstance(cell, str) else "right"
            font.write(painter, area.adjusted(_PADDING, down, -_PADDING, down), line, "ink", side)


@guarded
class GridView(QTableView):
    """It asks for just the height of its rows, up to `most_rows`, and scrolls beyond."""

    def __init__(self, accessible: str, most_rows: int = 12) -> None:
        super().__init__()
        self.grid_model, self._most_rows = GridModel(), most_rows
        self.swatches: dict[int, Mapping[str, str]] = {}  # for a column, the colour behind each of its texts
        self._painter = _CellPainter(self)
        self._room: int | None = None
        self.setModel(self.grid_model)
        self.setItemDelegate(self._painter)
        self.setAccessibleName(accessible)
        as_rows(self)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        offer_copy(self, self.copy)
        self.horizontalHeader().setToolTip(tip("To copy this table for Excel or Word, right-click it or press Ctrl+C."))
        theme().changed.connect(self._fit)

    def show_grid(self, grid: Grid) -> None:
        if self.grid_model.show_grid(grid):
            self._fit()
        elif grid.rows and any(isinstance(cell, str) for cell in self.grid_model.cells(0)):
            self._fit(shrink=False)

    def fit_to(self, room: int) -> None:
        """Measures every column anew. To stay within this width, long texts give way, and then rows take two lines."""
        self._room, self.grid_model.is_stacked = room, False
        self._fit()
        if self.horizontalHeader().length() > room:
            self.grid_model.is_stacked = True
            self._fit()

    def widen(self, column: int, width: int) -> None:
        if width > self.columnWidth(column):
            self.setColumnWidth(column, width)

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
        """Without `shrink`, only texts are measured; numbers widen their own columns as they are painted."""
        model, metrics = self.grid_model, self.fontMetrics()
        sample = [
            model.cells(row)
            for row in range(min(model.rowCount(), _SAMPLED_ROWS, 1 + _SAMPLED_CELLS // max(1, model.columnCount())))
        ]
        columns = list(zip(model.grid.headers, *sample, strict=True))
        widths = [max(self._painter.width_of(c) for c in cells if shrink or isinstance(c, str)) for cells in columns]
        excess = sum(widths) - (self._room or _USUAL_ROOM * metrics.height())
        for index, (width, cells) in enumerate(zip(widths, columns, strict=True)):
            if excess > 0 and sample and isinstance(cells[1], str):  # long names must leave room for the numbers
                least = _LEAST_LAST_TEXT if index == len(widths) - 1 else _LEAST_TEXT
                width = max(min(width, least * metrics.height()), width - excess)
                excess -= widths[index] - width
            (self.setColumnWidth if shrink else self.widen)(index, width)
        if shrink:
            self.verticalHeader().setMinimumSectionSize(8)
            self.verticalHeader().setDefaultSectionSize((2 if model.is_stacked else 1) * metrics.height() + 7)
            model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(columns) - 1)
            self.updateGeometry()


def _in_two_lines(text: str) -> str:
    """Broken at the blank nearest its middle."""
    blanks = [at for at, letter in enumerate(text) if letter == " "]
    if not blanks or len(text) <= _SHORT:
        return text
    at = min(blanks, key=lambda at: abs(2 * at - len(text)))
    return f"{text[:at]}\n{text[at + 1 :]}"


def _changed_rows(old: Grid, new: Grid) -> Sequence[int]:
    """Of a long table all are taken to be, since its rows are made only as they are read."""
    rows = range(len(new.rows))
    return rows if len(rows) > _SAMPLED_ROWS else [row for row in rows if old.rows[row] != new.rows[row]]


def _letters_of(cell: Cell) -> Letters:
    return letters(bold=isinstance(cell, Figure) and cell.strong)


def _alignment(cell: Cell) -> Qt.AlignmentFlag:
    return LEFT if isinstance(cell, str) else RIGHT
