"""The list of metrics as a Qt table: name, value, interval and, with a rule on, the value for new cases."""

from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, QLineF, QPointF, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from cutline.stats.estimate import Estimate
from cutline.stats.metric import Metric
from cutline.study.evaluation import Evaluation
from cutline.study.explanation import explanation
from cutline.ui.widgets.areas import cells_in
from cutline.ui.widgets.basics import tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.grid_view import LEFT, RIGHT, ROOT, Index, Role
from cutline.ui.widgets.letters import Letters, letters, tint

NAME, VALUE, INTERVAL, NEW = range(4)
COLUMNS = (NAME, VALUE, INTERVAL, NEW)


class MetricRow(NamedTuple):
    name: str
    metric: Metric | None = None  # None for the heading of a group
    for_class: str | None = None


@guarded
class MetricModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[MetricRow] = []
        self.evaluation: Evaluation | None = None
        self._is_mid_drag = False

    def show_rows(self, evaluation: Evaluation, rows: list[MetricRow]) -> bool:
        """Whether the rows are other ones than before."""
        self.evaluation, self._is_mid_drag = evaluation, False
        if rows == self.rows:
            last = NEW if self.is_corrected else INTERVAL
            self.dataChanged.emit(self.index(0, VALUE), self.index(len(rows) - 1, last))
            return False
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()
        return True

    def show_values(self, evaluation: Evaluation) -> None:
        """For a frame of a drag. It emits nothing, since Qt would repaint the intervals too."""
        self.evaluation, self._is_mid_drag = evaluation, True

    @property
    def is_corrected(self) -> bool:
        return self.evaluation is not None and self.evaluation.is_flattered

    @property
    def headings(self) -> tuple[str, ...]:
        return "Metric", "These cases" if self.is_corrected else "Value", "95% interval", "New cases"

    def estimate(self, row: MetricRow) -> Estimate:
        assert self.evaluation is not None and row.metric is not None
        return self.evaluation.estimate(row.metric.key, row.for_class)

    def corrected(self, row: MetricRow) -> str:
        """The figure to expect on new cases, where a rule chose the cut-off on these."""
        evaluation = self.evaluation
        if (
            row.metric is None
            or evaluation is None
            or not evaluation.is_flattered
            or row.for_class != (None if evaluation.is_binary else evaluation.cut_class)
        ):
            return ""
        estimate = evaluation.corrected(row.metric.key)
        return "" if estimate is None or estimate.value is None else row.metric.text(estimate.value)

    def text(self, row: MetricRow, column: int) -> str:
        if row.metric is None or column == NAME:
            return row.name if column == NAME else ""
        if column == NEW:
            return self.corrected(row)
        if column == INTERVAL:
            return row.metric.interval_text(self.estimate(row))
        if self._is_mid_drag and self.evaluation and row.for_class is None and not row.metric.needs_scores:
            return row.metric.text(row.metric.value(self.evaluation.evidence))  # which spares the interval
        return row.metric.text(self.estimate(row).value)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role == Role.ToolTipRole and section in (VALUE, NEW):
            return tip("These cases chose the cut-off, which flatters it. “New cases” allows for that: quote it.")
        is_heading = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if is_heading else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row = self.rows[index.row()]
        if role == Role.DisplayRole:
            return self.text(row, index.column())
        if role in (Role.ToolTipRole, Role.AccessibleDescriptionRole) and row.metric and self.evaluation:
            lines = explanation(self.evaluation, row.metric, row.for_class)
            if corrected := self.corrected(row):
                lines.insert(2, f"These cases chose the cut-off, which flatters it. On new ones, expect {corrected}.")
            return tip(row.name, *lines) if role == Role.ToolTipRole else " ".join(lines)
        return None


@guarded
class _Header(QHeaderView):
    """“These cases” stands over both the value and its interval, which leaves room for the names."""

    def __init__(self, model: MetricModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        these, new = (self._model.headings[at] for at in (VALUE, NEW))
        area = self.viewport().rect().adjusted(0, 0, -4, 0)
        before_new = area.right() - self.fontMetrics().horizontalAdvance(f"{these}  {new}")
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), tint("paper"))
            painter.setPen(tint("muted"))
            painter.drawText(area, RIGHT, new)
            area.setLeft(min(self.sectionViewportPosition(VALUE) + 12, before_new))
            painter.drawText(area, LEFT, these)


@guarded
class MetricTable(QTableView):
    def __init__(self, model: MetricModel) -> None:
        super().__init__()
        self._model = model
        self.marked = -1  # the row under the pointer or the keyboard's cursor
        self.text_width = 0  # of the interval column; what is left over shows the interval as a bar
        self.setHorizontalHeader(_Header(model))
        self.setModel(model)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setMinimumHeight(60)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(8)
        self.verticalHeader().hide()

    def show_values(self, evaluation: Evaluation) -> None:
        """For a frame of a drag."""
        self._model.show_values(evaluation)
        self.viewport().update(self.columnViewportPosition(VALUE) + 2, 0, self.columnWidth(VALUE) - 4, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for at, column, area in cells_in(self, event.rect()):
                self._paint_cell(painter, at, column, area)

    def _paint_cell(self, painter: QPainter, at: int, column: int, area: QRect) -> None:
        row = self._model.rows[at]
        if row.metric is None:  # a heading runs across all the columns
            painter.setClipRect(area)
            across = QRect(0, area.top(), self.viewport().width(), area.height())
            _write_left(painter, across, row.name, letters(bold=True), "accent")
            painter.setClipping(False)
            return
        if at == self.marked:
            painter.fillRect(area, tint("accent", 10))
        if column == INTERVAL:
            self._paint_interval(painter, area, row, row.metric)
        elif column == NAME:
            _write_left(painter, area, row.name, letters(), "ink")
        else:
            is_quoted = column == NEW or not self._model.corrected(row)
            text = self._model.text(row, column)
            letters(bold=is_quoted).write(painter, area.adjusted(0, 0, -4, 0), text, "ink", "right")

    def _paint_interval(self, painter: QPainter, area: QRect, row: MetricRow, metric: Metric) -> None:
        estimate = self._model.estimate(row)
        has_cases = self._model.evaluation is not None and self._model.evaluation.matrix.total
        text = estimate.reason if estimate.value is None and has_cases else metric.interval_text(estimate)
        _write_left(painter, area, text, letters(0.92), "muted")
        left, right = area.left() + self.text_width, area.right() - 6
        floor, ceiling = metric.range
        if estimate.value is None or metric.style == "p" or ceiling > 1 or right - left < 30:
            return

        def at(value: float) -> QPointF:
            share = min(1, max(0, (value - floor) / (ceiling - floor)))
            return QPointF(left + share * (right - left), area.center().y() + 1.5)

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(tint("faint"), 1))
        painter.drawLine(QLineF(at(floor), at(ceiling)))
        if estimate.low is not None and estimate.high is not None:
            painter.setPen(QPen(tint("accent", 50), 4))
            painter.drawLine(QLineF(at(estimate.low), at(estimate.high)))
        painter.setPen(QPen(tint("accent"), 7, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
        painter.drawPoint(at(estimate.value))


def _write_left(painter: QPainter, cell: QRect, text: str, font: Letters, colour: str) -> None:
    area = cell.adjusted(4, 0, -4, 0)
    font.write(painter, area, font.elided(text, area.width()), colour, "left")
