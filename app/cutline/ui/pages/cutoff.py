"""The named rules, and the table of all cut-offs."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QTableView

from cutline.analyses.cutoff_choice import rules_grid, rules_tried
from cutline.analyses.cutoff_table import cutoff_row, cutoffs_grid, cutoffs_table, threshold_in_row
from cutline.analyses.what_if import at_prevalence, on_file
from cutline.charts.section import Grid, Section
from cutline.stats.rules import RULES
from cutline.study import edits
from cutline.study.evaluation import Evaluation
from cutline.text.findings import worded
from cutline.ui.pages.file_strip import FileStrip
from cutline.ui.pages.parts import SectionPanel
from cutline.ui.panels.panel import Pace, Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import set_filling
from cutline.ui.widgets.basics import ElidedLabel, column, link, named, row
from cutline.ui.widgets.grid_view import GridView


def _rules_table(evaluation: Evaluation) -> Section:
    return Section("rules", "Rules", ("Click a rule to use it.",), (rules_grid(on_file(evaluation)),))


class RulesPanel(SectionPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store, _rules_table, on_grid=self._tie_table)

    def present(self, section: Section) -> None:
        super().present(section)
        if not section.grids:
            return
        rule, table = self.store.evaluation and self.store.evaluation.rule, self.view.grids[0]
        if rule:
            table.selectRow(list(RULES).index(rule.key))
        else:
            table.clearSelection()

    def _tie_table(self, _: int, table: GridView) -> None:
        _picks_a_row(named(table, "rules", ""), self._use_rule)

    def _use_rule(self, index: QModelIndex) -> None:
        if evaluation := self.store.evaluation:
            rule = rules_tried(evaluation)[index.row()]
            self.store.edit("Change the rule", edits.set_rule, rule, evaluation.positive)


class _Table(NamedTuple):
    grid: Grid
    row_in_use: int | None
    cautions: tuple[str, ...]


class CutoffsPanel(Panel[_Table]):
    pace = Pace.CATCHING_UP

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._title, self._strip = ElidedLabel(), FileStrip(store)
        self.table = named(GridView(""), "cutoffs", "All cut-offs")
        _picks_a_row(self.table, self._use_row)
        set_filling(self, True)
        top = row((self._title, 1), link("Export…", self._export), margin=(4, 0, 0, 0))
        self.setLayout(column(top, self._strip, (self.table, 1), spacing=2))

    def compute(self, evaluation: Evaluation) -> _Table:
        evaluation = on_file(evaluation)
        return _Table(cutoffs_grid(evaluation), cutoff_row(evaluation), worded(at_prevalence(evaluation)))

    def present(self, result: _Table) -> None:
        grid, current, cautions = result
        self._title.setText(" ".join([f"{grid.title}.", *(cautions or ["Click one to use it."])]))
        if grid is not self.table.grid_model.grid:
            self.table.show_grid(grid)
        if current is None:
            self.table.clearSelection()
        elif current != self.table.currentIndex().row() or not self.table.selectionModel().hasSelection():
            index = self.table.grid_model.index(current, 0)
            if not self.table.viewport().rect().contains(self.table.visualRect(index).center()):
                self.table.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
            self.table.setCurrentIndex(index)

    def release(self) -> None:
        self.table.show_grid(Grid("", (), ()))

    def _use_row(self, index: QModelIndex) -> None:
        if evaluation := self.store.evaluation:
            threshold = threshold_in_row(on_file(evaluation), index.row())
            self.store.edit("Set the cut-off", edits.set_threshold, threshold, evaluation.positive)

    def _export(self) -> None:
        if evaluation := self.store.evaluation:
            self._strip.write("Export the cut-offs", "cut-offs", partial(cutoffs_table, evaluation))


def _picks_a_row(table: GridView, use: Callable[[QModelIndex], None]) -> None:
    """By a click, or by Enter."""
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
    table.clicked.connect(use)
    table.activated.connect(use)
