"""What each cell costs, and what that makes of the cut-off."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QTableView, QWidget

from cutline.analyses import analysis
from cutline.analyses.costs import as_cost, cost_chart, cost_text, costs_section, set_costs
from cutline.analyses.money import amount_candidates
from cutline.stats.rules import Rule
from cutline.study import edits
from cutline.study.evaluation import Evaluation
from cutline.text.formats import shortened
from cutline.text.problems import Problem
from cutline.ui.pages.dragging import threshold_plots
from cutline.ui.pages.parts import Controls, SectionPanel, small_button
from cutline.ui.panels.panel import Pace
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import holder
from cutline.ui.widgets.basics import Part, column, label, named, row, tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.grid_view import ROOT, Index, Role
from cutline.ui.widgets.refusal import Field, refuse
from cutline.work.memo import Slow, without_waiting

_CHANGE = "Change a cost"
# The actual and the predicted class of each outcome, as places in a matrix that has the positive class first.
_OUTCOMES = {
    "fn": ("A miss", 0, 1),
    "fp": ("A false alarm", 1, 0),
    "tp": ("A find", 0, 0),
    "tn": ("A cleared case", 1, 1),
}
_MOST_ROWS = 7
_LETTERS = 20  # of a class's name


def costs_view(store: Store, _: analysis.Part) -> QWidget:
    return _CostsPanel(store)


class _CostsPanel(SectionPanel):
    """In a drag the plot follows every frame, and the intervals, which are simulated, a moment later."""

    def __init__(self, store: Store) -> None:
        plot = threshold_plots(store, "costPlot")
        super().__init__(store, partial(costs_section, lists_costs=False), CostControls(store), plot)

    def follow(self) -> None:
        evaluation = self.store.evaluation
        is_dragged = self.store.is_mid_drag and self.pace is Pace.EVERY_FRAME
        if evaluation is not None and is_dragged and self.view.charts:
            with suppress(Slow), without_waiting():
                self.view.charts[0].show_chart(cost_chart(evaluation))
                self.catch_up()
                return
        super().follow()


class CostControls(Controls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._model = _CostModel(store, lambda problem: refuse(self.table, problem))
        self._columns = QStringListModel(self)
        self._fields, parts = dict[str, Field](), list[Part]()
        for key, (name, actual, predicted) in _OUTCOMES.items():
            field = Field(f"{name} costs", partial(self._model.enter, actual, predicted), 6)
            field.setObjectName(f"cost_{key}")
            field.setCompleter(QCompleter(self._columns, field, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
            self._fields[key] = field
            parts += [label(name), field, 6]
        self._two = holder(row(*parts, None))
        self.table = named(QTableView(), "costs", "The cost of each cell")
        self.table.setModel(self._model)
        self.table.setTabKeyNavigation(False)
        self._hint = label(kind="muted", wrap=True)
        self._cheapest = small_button("Use the cheapest cut-off", self._use_cheapest)
        self._cheapest.setToolTip(tip("Sets the rule “Least cost”, which then follows these costs."))
        self.setLayout(column(row((self._hint, 1), self._cheapest), self._two, self.table, spacing=4))

    def show_settings(self, evaluation: Evaluation) -> None:
        self._model.show_costs(evaluation)
        is_binary, classes = evaluation.is_binary, len(evaluation.matrix.classes)
        self._two.setVisible(is_binary)
        self.table.setVisible(not is_binary)
        data = evaluation.study.data
        columns = amount_candidates(data) if data and is_binary else []
        or_column = ", or the name of a column" if columns else ""
        self._hint.setText(f"What does one case cost? Type a number{or_column}. A gain is negative.")
        self._columns.setStringList(columns)
        self._cheapest.setVisible(evaluation.has_curve)
        self._cheapest.setEnabled(evaluation.cutoff.rule != Rule("cost"))
        if is_binary:
            for key, field in self._fields.items():
                field.show_value(self._model.text(*_OUTCOMES[key][1:]))
            return
        line = self.fontMetrics().height() + 7
        self.table.verticalHeader().setMinimumSectionSize(8)
        self.table.verticalHeader().setDefaultSectionSize(line)
        self.table.horizontalHeader().setFixedHeight(2 * line)
        names = ("Predicted", *(shortened(name, _LETTERS) for name in evaluation.matrix.classes))
        self.table.horizontalHeader().setDefaultSectionSize(max(map(self.fontMetrics().horizontalAdvance, names)) + 16)
        scroll_bar = line if classes > _MOST_ROWS else 0
        self.table.setFixedHeight((min(classes, _MOST_ROWS) + 2) * line + 4 + scroll_bar)

    def _use_cheapest(self) -> None:
        if evaluation := self.store.evaluation:
            self.store.edit("Change the rule", edits.set_rule, Rule("cost"), evaluation.positive)


@guarded
class _CostModel(QAbstractTableModel):
    def __init__(self, store: Store, refused: Callable[[Problem], object]) -> None:
        super().__init__()
        self._store, self._refused = store, refused
        self._classes: tuple[str, ...] = ()
        self._given: dict[tuple[str, str], float | str] = {}

    def show_costs(self, evaluation: Evaluation) -> None:
        self._given = {(actual, predicted): cost for actual, predicted, cost in evaluation.study.costs}
        if self._classes != evaluation.matrix.classes:
            self.beginResetModel()
            self._classes = evaluation.matrix.classes
            self.endResetModel()
        else:
            self.dataChanged.emit(self.index(0, 0), self.index(len(self._classes) - 1, len(self._classes) - 1))

    def text(self, actual: int, predicted: int) -> str:
        return cost_text(self._given.get((self._classes[actual], self._classes[predicted]), actual != predicted))

    def enter(self, actual: int, predicted: int, text: str) -> None:
        cell = (self._classes[actual], self._classes[predicted], as_cost(text))
        self._store.edit(_CHANGE, set_costs, [cell])

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._classes)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._classes)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        axis = "Predicted\n" if orientation == Qt.Orientation.Horizontal else "Actual "
        return f"{axis}{shortened(self._classes[section], _LETTERS)}" if role == Role.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        return self.text(index.row(), index.column()) if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        try:
            self.enter(index.row(), index.column(), str(value))
        except Problem as problem:
            self._refused(problem)
        return True
