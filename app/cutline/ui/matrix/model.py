"""The matrix and its totals as a Qt table."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal

from cutline.charts.distribution import OUTCOME_NAMES
from cutline.charts.matrix import AGREEMENT_NAMES, MatrixFigure
from cutline.stats.cases import Floats
from cutline.stats.matrix import MOST_CASES, Matrix, outcome_of
from cutline.study import matrix_edits
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.grid_view import ROOT, Index, Role

SHOWN_AS = {
    "counts": "Counts",
    "weighted": "Weighted counts",
    "actual": "Share of the actual class",
    "predicted": "Share of the predicted class",
    "all": "Share of all cases",
}
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable
_TEXT_ROLES = {int(role) for role in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole, Role.AccessibleTextRole)}


class MatrixCell(NamedTuple):
    cases: int
    share: float | None
    outcome: str  # for the positive class against the rest; empty for a total
    is_right: bool
    main: str
    second: str
    weighted: str  # empty without weights
    money: str  # empty without amounts


@guarded
class MatrixModel(QAbstractTableModel):
    refused = Signal(object, object)  # the cell's index and the Problem

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.matrix = Matrix.of(("", ""), [[0, 0], [0, 0]])
        self.positive = ""
        self.amounts: Floats | None = None  # the money in each cell
        self.size = 0
        self.shown_as = "counts"
        self.transposed = False
        self._column_heads: dict[str, str] = {}
        self.sides = MatrixFigure.sides  # what the rows are called, and the columns
        self._weighted_totals = np.zeros(2), np.zeros(2)  # of the actual classes and the predicted ones

    def show_matrix(self, matrix: Matrix, positive: str) -> bool:
        """Whether the number of classes changed."""
        reshaped = len(matrix.classes) != self.size
        renamed = matrix.classes != self.matrix.classes or positive != self.positive
        if reshaped:
            self.beginResetModel()
        self.matrix, self.positive, self.size = matrix, positive, len(matrix.classes)
        if matrix.weighted is not None:
            self._weighted_totals = matrix.weighted.sum(axis=1), matrix.weighted.sum(axis=0)
        elif self.shown_as == "weighted":
            self.shown_as = "counts"
        if reshaped:
            self.endResetModel()
        elif self.store.is_mid_drag and not renamed:  # which leaves the actual classes' totals alone
            self.dataChanged.emit(self.index(0, 0), self.index(*self.place(self.size, self.size - 1)))
        else:
            self.repaint(headers=renamed)
        return reshaped

    def repaint(self, headers: bool = False) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(self.size, self.size))
        for orientation in Qt.Orientation if headers else ():
            self.headerDataChanged.emit(orientation, 0, self.size)

    def place(self, row: int, column: int) -> tuple[int, int]:
        """The (actual, predicted) place of a cell of the view."""
        return (column, row) if self.transposed else (row, column)

    def cell(self, row: int, column: int) -> MatrixCell:
        matrix, size = self.matrix, self.size
        actual, predicted = self.place(row, column)
        outcome = ""
        if actual < size and predicted < size:
            outcome = outcome_of(matrix.classes[actual] == self.positive, matrix.classes[predicted] == self.positive)
        cases = self._cases(actual, predicted)
        amount = self._amount(actual, predicted)
        total_at = {"actual": (actual, size), "predicted": (size, predicted), "all": (size, size)}[self.share_of]
        whole = self._amount(*total_at)
        share = amount / whole if whole else None
        count, weighted = formats.count(cases), "" if matrix.weighted is None else formats.brief(amount)
        if self.shown_as == "counts":
            main, second = count, formats.DASH if share is None else formats.percent(share, 0)
        elif self.shown_as == "weighted":
            main, second = weighted, f"{count} real"
        else:
            main, second = formats.DASH if share is None else formats.percent(share), count
        return MatrixCell(
            cases, share, outcome, actual == predicted, main, second, weighted, self._money(actual, predicted)
        )

    @property
    def share_of(self) -> str:
        return self.shown_as if self.shown_as in ("predicted", "all") else "actual"

    def names_of(self, cell: MatrixCell) -> tuple[str, str]:
        """The plain and the formal name of one of two classes' outcomes."""
        return OUTCOME_NAMES[cell.outcome] if self.sides == MatrixFigure.sides else (AGREEMENT_NAMES[cell.is_right], "")

    def _cases(self, actual: int, predicted: int) -> int:
        """A place just past the classes is their total."""
        matrix = self.matrix
        if actual == self.size:
            return matrix.total if predicted == self.size else int(matrix.predicted_totals[predicted])
        return int(matrix.actual_totals[actual] if predicted == self.size else matrix.counts[actual, predicted])

    def _amount(self, actual: int, predicted: int) -> float:
        """As `_cases`, with any weights."""
        if self.matrix.weighted is None:
            return self._cases(actual, predicted)
        of_actual, of_predicted = self._weighted_totals
        if actual == self.size:
            return float(of_actual.sum() if predicted == self.size else of_predicted[predicted])
        return float(of_actual[actual] if predicted == self.size else self.matrix.weighted[actual, predicted])

    def _money(self, actual: int, predicted: int) -> str:
        if self.amounts is None:
            return ""
        rows, columns = (slice(None) if at == self.size else slice(at, at + 1) for at in (actual, predicted))
        return formats.money(float(self.amounts[rows, columns].sum()))

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.size + 1

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.size + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.row() < self.size and index.column() < self.size else _FIXED

    def set_column_heads(self, heads: dict[str, str]) -> None:
        """How each class's name is written above its column."""
        if heads != self._column_heads:
            self._column_heads = heads
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.size)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role == Role.DisplayRole:
            name = self.matrix.classes[section] if section < self.size else "Total"
            return self._column_heads.get(name, name) if orientation == Qt.Orientation.Horizontal else name
        if role == Role.ToolTipRole and section < self.size:
            return tip(self.matrix.classes[section], "Double-click to rename, drag to move, right-click for more.")
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role not in _TEXT_ROLES or not index.isValid():
            return None
        if role == Role.EditRole:
            return self._cases(*self.place(index.row(), index.column()))
        cell = self.cell(index.row(), index.column())
        if role == Role.DisplayRole:
            return cell.main
        lines = self._described(index, cell)
        return tip(*lines) if role == Role.ToolTipRole else ". ".join(lines)

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        if self.flags(index) != _EDITABLE:
            return False
        try:
            count = formats.parse_count(str(value).strip() or "0")
            if self.matrix.total - self.cell(index.row(), index.column()).cases + count > MOST_CASES:
                raise Problem("That is more cases than a matrix can hold.", "Check the digits.")
        except Problem as problem:
            self.refused.emit(self.index(index.row(), index.column()), problem)
            return False
        self.store.edit("Type a count", matrix_edits.set_counts, {self.place(index.row(), index.column()): count})
        return True

    def _described(self, index: Index, cell: MatrixCell) -> list[str]:
        verbs = ("actually", "predicted") if self.sides == MatrixFigure.sides else (f"{side}:" for side in self.sides)
        places = zip(verbs, self.place(index.row(), index.column()), strict=True)
        which = [f"{axis} {formats.quoted(self.matrix.classes[at])}" for axis, at in places if at < self.size]
        lines = [f"{formats.counted(cell.cases, 'case')} {' and '.join(which) or 'in all'}"]
        if cell.outcome and self.size == 2:
            lines.append(": ".join(filter(None, self.names_of(cell))))
        if cell.outcome and cell.share is not None:
            lines.append(f"{SHOWN_AS[self.share_of]}: {formats.percent(cell.share)}")
        if cell.money:
            lines.append(f"Their amounts add up to {cell.money}.")
        if cell.weighted:
            lines.append(f"With their weights they count as {cell.weighted}. Shares and metrics are weighted.")
        return lines
