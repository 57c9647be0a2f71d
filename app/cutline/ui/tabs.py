"""The tabs beside the matrix. Each is built when it is first opened."""

import importlib
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QTabWidget, QWidget

from cutline.study.evaluation import Evaluation
from cutline.ui.store import Store
from cutline.ui.widgets.basics import column, named


class Tab(NamedTuple):
    title: str
    panel: str  # module and class within ui.panels
    applies: Callable[[Evaluation], bool] = lambda evaluation: True


TABS = (Tab("Curves", "curves.CurvesPanel"),)


class Tabs(QTabWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        named(self, "tabs", "Analyses")
        for tab in TABS:
            self.addTab(QWidget(), tab.title)
        self.currentChanged.connect(self._build)
        self._build(0)
        store.settled.connect(self._offer)

    def show_tab(self, title: str) -> None:
        self.setCurrentIndex([tab.title for tab in TABS].index(title))

    def _build(self, index: int) -> None:
        page = self.widget(index)
        if page is not None and page.layout() is None:
            module, name = TABS[index].panel.rsplit(".", 1)
            page.setLayout(column(getattr(importlib.import_module(f"cutline.ui.panels.{module}"), name)(self._store)))

    def _offer(self) -> None:
        evaluation = self._store.evaluation
        for index, tab in enumerate(TABS if evaluation else ()):
            if evaluation and self.isTabVisible(index) != tab.applies(evaluation):
                self.setTabVisible(index, tab.applies(evaluation))
