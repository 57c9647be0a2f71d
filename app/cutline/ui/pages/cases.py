"""The rows behind any cell of the matrix."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from cutline.analyses.cases import OUTCOME_COLOURS, OUTCOME_COLUMN, CaseView, Selection, cases_of, cases_table, money_of
from cutline.analyses.compare.changed_cases import Changed, changes_on_offer
from cutline.analyses.what_if import on_file
from cutline.charts.distribution import OUTCOME_NAMES
from cutline.charts.section import Grid
from cutline.stats.matrix import outcome_of
from cutline.study.agreement import has_truth
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.formats import shortened
from cutline.ui.pages.file_strip import FileStrip
from cutline.ui.pages.parts import Controls
from cutline.ui.panels.panel import Pace, Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import set_filling
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import DropDown, ElidedLabel, action, column, label, link, named, row, tip
from cutline.ui.widgets.grid_view import GridView

_MOST_CELLS = 30  # offered in the list; any other is a click in the matrix away
_TYPING_MS = 250
_ALL, _MISTAKES = "all", "mistakes"
_SAVED = ("cell", "only_mistakes", "search", "search_in", "sort", "descending")
_Cell = tuple[str, str]  # the actual and the predicted class
_Which = str | _Cell | Changed  # one of those two, a cell, or what another model changed


class CasesPanel(QWidget):
    """Which rows show, and in which order, is a way of looking and no part of the study."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.view = store, CaseView()
        self.controls, self.rows = _Filters(self), _Rows(self)
        self._strip = FileStrip(store)
        self.setLayout(column(self.controls, self._strip, (self.rows, 1), spacing=4))
        set_filling(self, True)
        self._restore()
        store.opened.connect(self._restore)

    def look(self, view: CaseView) -> None:
        self.view = view
        self.store.viewpoint = replace(self.store.viewpoint, **{name: getattr(view, name) for name in _SAVED})
        self.controls.refresh()
        self.rows.refresh()
        self.rows.table.scrollToTop()

    def show_cell(self, cell: _Cell) -> None:
        self.look(replace(self.view, cell=cell, only_mistakes=False, among=None, changed=None))

    def show_among(self, among: Selection | Changed) -> None:
        self.controls.search.clear()
        self.look(CaseView(changed=among) if isinstance(among, Changed) else CaseView(among=among))

    def view_of(self, evaluation: Evaluation) -> CaseView:
        """Without what refers to a class, a column or a model that is gone."""
        view, data = self.view, evaluation.study.data
        cell = view.cell if view.cell and set(view.cell) <= set(on_file(evaluation).matrix.classes) else None
        search_in = view.search_in if data and view.search_in in data.table.names else None
        among = view.among if view.among and view.among.model is evaluation.model else None
        changed = view.changed if view.changed and view.changed in changes_on_offer(evaluation) else None
        return replace(view, cell=cell, search_in=search_in, among=among, changed=changed)

    def export(self) -> None:
        if evaluation := self.store.evaluation:
            view = self.view_of(evaluation)
            self._strip.write("Export these cases", "cases", lambda _: cases_table(evaluation, view))

    def _restore(self) -> None:
        self.view = CaseView(**{name: getattr(self.store.viewpoint, name) for name in _SAVED})
        self.controls.search.setText(self.view.search)


class _Filters(Controls):
    def __init__(self, tab: CasesPanel) -> None:
        super().__init__(tab.store)
        self._tab = tab
        self._which = named(DropDown("", self._pick, 10, 26), "whichCases", "Which cases")
        self._which.setToolTip(tip("You can also click a cell of the matrix."))
        self.search = named(QLineEdit(), "findCases", "Find")
        self.search.setPlaceholderText("Find text, or > 40")
        self.search.setMinimumWidth(self.fontMetrics().horizontalAdvance(self.search.placeholderText()) + 16)
        self._where = named(
            DropDown[str | None]("", lambda name: tab.look(replace(tab.view, search_in=name)), 9, 14),
            "findIn",
            "The column to search",
        )
        pause = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self.search.textChanged.connect(lambda: pause.start())
        for signal in (pause.timeout, self.search.returnPressed):
            signal.connect(self._find)
        parts = (self._which, (self.search, 1), label("in"), self._where, link("Export…", tab.export))
        self._among = Banner()
        self.setLayout(column(row(*parts), self._among, margin=(4, 0, 0, 0), spacing=4))

    def compute(self, evaluation: Evaluation) -> Evaluation:
        changes_on_offer(evaluation)  # the other models' cut-offs may take time
        return evaluation

    def show_settings(self, evaluation: Evaluation) -> None:
        data, view = evaluation.study.data, self._tab.view_of(evaluation)
        self.setEnabled(data is not None)
        if view.among is None:
            self._among.hide()
        else:
            self._among.say(f"Only where {view.among.name}.", "info", ("Show the others too", self._widen))
        mistakes = "all mistakes" if has_truth(evaluation) else "all that differ"
        options: list[tuple[str, _Which]] = [("all cases", _ALL), (mistakes, _MISTAKES)]
        options += _cells_offered(evaluation, view.cell)
        options += [(str(change), change) for change in changes_on_offer(evaluation)]
        self._which.offer(options, view.changed or view.cell or (_MISTAKES if view.only_mistakes else _ALL))
        names = data.table.names if data else ()
        self._where.offer([("any column", None), *((name, name) for name in names)], view.search_in)

    def _pick(self, which: _Which) -> None:
        cell = which if isinstance(which, tuple) else None
        changed = which if isinstance(which, Changed) else None
        self._tab.look(replace(self._tab.view, cell=cell, only_mistakes=which == _MISTAKES, changed=changed))

    def _widen(self) -> None:
        self._tab.look(replace(self._tab.view, among=None))

    def _find(self) -> None:
        if self.search.text() != self._tab.view.search:
            self._tab.look(replace(self._tab.view, search=self.search.text()))


def _cells_offered(evaluation: Evaluation, current: _Cell | None) -> Iterator[tuple[str, _Cell]]:
    """Mistakes first, and of many classes only the fullest cells."""
    matrix, is_judged = on_file(evaluation).matrix, has_truth(evaluation)
    classes, (rows, columns, counts) = matrix.classes, matrix.filled
    fullest = np.lexsort((-counts, rows == columns))[:_MOST_CELLS]
    places = [(0, 1), (1, 0), (0, 0), (1, 1)] if len(classes) == 2 else [(rows[at], columns[at]) for at in fullest]
    cells = [(classes[actual], classes[predicted]) for actual, predicted in places]
    for actual, predicted in dict.fromkeys([*cells, current] if current else cells):
        text = f"{shortened(actual, 14)}{', predicted' if is_judged else ' and'} {shortened(predicted, 14)}"
        if len(classes) == 2 and is_judged:
            outcome = outcome_of(actual == classes[0], predicted == classes[0])
            text = f"{OUTCOME_NAMES[outcome][0]}: {text}"
        yield text, (actual, predicted)


class _Listing(NamedTuple):
    grid: Grid
    is_scored: bool
    is_what_if: bool
    money: float | None
    shown: tuple[int, ...]  # as in `CaseList`


class _Rows(Panel[_Listing]):
    pace = Pace.CATCHING_UP

    def __init__(self, tab: CasesPanel) -> None:
        super().__init__(tab.store)
        self._tab, self._shown = tab, tuple[int, ...]()
        self._count, self.table = ElidedLabel(kind="muted"), named(GridView(""), "cases", "Cases")
        self.table.swatches = {OUTCOME_COLUMN: OUTCOME_COLOURS}
        self._count.setContentsMargins(4, 0, 0, 0)
        self.table.horizontalHeader().sectionClicked.connect(self._sort)
        self.table.addAction(
            action(self.table, "Sort by this column", lambda: self._sort(self.table.currentIndex().column()))
        )
        self.setLayout(column(self._count, (self.table, 1), spacing=2))

    def compute(self, evaluation: Evaluation) -> _Listing:
        cases = cases_of(evaluation, self._tab.view_of(evaluation))
        money = money_of(evaluation, cases)
        return _Listing(cases.grid(), evaluation.scores is not None, evaluation.is_what_if, money, cases.shown)

    def present(self, result: _Listing) -> None:
        grid, is_scored, is_what_if, money, self._shown = result
        view, header = self._tab.view, self.table.horizontalHeader()
        self.table.show_grid(grid)
        header.setSortIndicatorShown(view.sort in self._shown)
        place = self._shown.index(view.sort) if view.sort in self._shown else 0
        header.setSortIndicator(place, Qt.SortOrder.DescendingOrder if view.descending else Qt.SortOrder.AscendingOrder)
        is_ranked = view.sort is None and len(grid.rows) > 1
        order = f"{_first(view, is_scored)}. Click a heading to sort" if is_ranked else ""
        whose = " of the file, not of the what-if" if is_what_if else ""
        worth = "" if money is None else f" worth {formats.money(money)}"
        self._count.setText(f"{formats.counted(len(grid.rows), 'case')}{worth}{whose}{order}.")

    def release(self) -> None:
        self.table.show_grid(Grid("", (), ()))

    def _sort(self, place: int) -> None:
        """Rising, then falling, then back to the mistakes first."""
        view, column = self._tab.view, self._shown[place] if place >= 0 else None
        again = view.sort == column
        sort = None if again and view.descending else column
        self._tab.look(replace(view, sort=sort, descending=again and not view.descending))


def _first(view: CaseView, is_scored: bool) -> str:
    """Which cases lead the list while no column sorts it."""
    if view.changed is not None or (view.cell is not None and view.cell[0] == view.cell[1]):
        return ", the most confident first" if is_scored else ""
    return ", the most confident mistakes first" if is_scored else ", mistakes first"
