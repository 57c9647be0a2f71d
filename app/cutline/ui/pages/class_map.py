"""Many classes: the heat map beside a sortable table. A click on either leads to the cases."""

from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QHelpEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHeaderView, QSizePolicy, QToolTip

from cutline.analyses.cells import figure
from cutline.analyses.class_map import HEADERS, METRIC_KEYS, ClassMap, cases_of_class, class_map
from cutline.charts.section import Grid
from cutline.study.evaluation import Evaluation
from cutline.ui.panels.panel import Pace, Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import set_filling
from cutline.ui.widgets.basics import column, label, named, row, tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.grid_view import GridView
from cutline.ui.widgets.heat_map import HeatMap

_LEAST_WIDTH, _STACKED_HEIGHT = 48, 26  # in heights of a line: for the two side by side, and of the map if not


@guarded
class ClassMapPanel(Panel[ClassMap]):
    """The table's order is a way of looking and no part of the study. It starts with the weakest class."""

    pace = Pace.CATCHING_UP

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._shown: ClassMap | None = None
        self._sentences = label(kind="answer", wrap=True)
        self.map, self.table = HeatMap(), _ClassTable(store)
        self.map.cell_chosen.connect(lambda cell: store.cell_chosen.emit(cell, True))
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._fill_table)
        self._both = row((self.map, 11), (self.table, 9), spacing=12)
        self.setLayout(column(self._sentences, (self._both, 1), margin=(4, 2, 4, 2)))
        set_filling(self, True)

    def compute(self, evaluation: Evaluation) -> ClassMap:
        return class_map(evaluation)

    def present(self, result: ClassMap) -> None:
        self._shown = result
        self._sentences.setText(" ".join(result.sentences))
        self.map.show_figure(result.figure)
        self._fill_table()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        line = self.fontMetrics().height()
        is_stacked = self.width() < _LEAST_WIDTH * line
        self._both.setDirection(QBoxLayout.Direction.TopToBottom if is_stacked else QBoxLayout.Direction.LeftToRight)
        self.map.setMinimumHeight(min(_STACKED_HEIGHT * line, self.window().height() // 2) * is_stacked)
        self.table.setMinimumHeight(self.map.minimumHeight())

    def release(self) -> None:
        self._shown = None
        self.map.show_figure(None)
        self.table.show_grid(Grid("", HEADERS, ()))

    def _fill_table(self) -> None:
        header = self.table.horizontalHeader()
        if self._shown is not None:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
            is_descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self.table.show_grid(self._shown.grid(header.sortIndicatorSection(), is_descending))
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)


@guarded
class _ClassTable(GridView):
    def __init__(self, store: Store) -> None:
        super().__init__("")
        self._store = store
        named(self, "classTable", "Precision, recall and F1 of each class")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        header = self.horizontalHeader()
        header.setSectionsClickable(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setSortIndicator(HEADERS.index("F1"), Qt.SortOrder.AscendingOrder)
        header.setToolTip(tip("Click a heading to sort, and a class to see its cases."))
        for signal in (self.clicked, self.activated):
            signal.connect(self._show_cases)

    def viewportEvent(self, event: QEvent) -> bool:
        """The table has no room for intervals, so pointing gives them."""
        evaluation = self._store.evaluation if isinstance(event, QHelpEvent) else None
        if not isinstance(event, QHelpEvent) or evaluation is None or not self.indexAt(event.pos()).isValid():
            return super().viewportEvent(event)
        name = self._class_at(self.indexAt(event.pos()))
        if name in evaluation.matrix.classes:
            lines = (f"{title}: {figure(evaluation, key, name)}" for title, key in METRIC_KEYS.items())
            QToolTip.showText(event.globalPos(), tip(name, *lines, "with 95% intervals"), self)
        return True

    def _class_at(self, index: QModelIndex) -> str:
        return str(self.grid_model.cells(index.row())[0])

    def _show_cases(self, index: QModelIndex) -> None:
        evaluation = self._store.evaluation
        if evaluation is not None and evaluation.model is not None:
            self._store.cases_chosen.emit(cases_of_class(evaluation, self._class_at(index)))
