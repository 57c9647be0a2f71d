"""The pages beside the matrix. Each is built when it is first opened."""

from collections.abc import Container, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from cutline.analyses.analysis import CASES, PAGES, WindowPage
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import column, named, tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.theme import theme

if TYPE_CHECKING:
    from cutline.ui.pages.cases import CasesPanel
    from cutline.ui.pages.page import Page

_GAP, _LEAST_GAP, _SLACK = 11, 5, 2  # pixels beside a page's name
_LEAST_SCALE = 0.7


@guarded
class Tabs(QTabWidget):
    """What the pages need is imported late, so that the window is up sooner."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._look = ""
        self._pages: dict[WindowPage, Page] = {}
        named(self, "tabs", "Pages")
        for page in PAGES:
            self.setTabToolTip(self.addTab(QWidget(), page.title), tip(page.question))
        self.currentChanged.connect(self._turned)
        theme().changed.connect(self._fit)
        store.opened.connect(self._opened)
        store.settled.connect(self._offer)
        store.cell_chosen.connect(self._show_cell)
        store.cases_chosen.connect(lambda among: self._cases().show_among(among))
        store.part_wanted.connect(self.show_part)
        if store.evaluation is not None:  # the first study can arrive before the pages exist
            self._opened()

    @property
    def current_page(self) -> "Page":
        return self._build(self.currentIndex())

    def show_page(self, key: str) -> "Page":
        self.setCurrentIndex([page.key for page in PAGES].index(key))
        return self.current_page

    def show_part(self, key: str) -> QWidget:
        """Turns to the part's page, unfolds it, and returns its widget."""
        from cutline.analyses.catalogue import page_of

        return self.show_page(page_of(key).key).reveal(key)

    def steps_ahead(self) -> Iterator[QWidget]:
        """Builds the first page and then its plots before any file is open, so that opening one does not stall."""
        from cutline.analyses.catalogue import USUAL_FIRST_PART

        page = self._build(0)
        yield page
        yield page.folds[USUAL_FIRST_PART.key].built()

    def tour(self, skipped: Container[str] = ()) -> Iterator[str]:
        """Shows each part of each page in turn, alone but for the page's first, and yields its key."""
        for index in filter(self.isTabVisible, range(self.count())):
            page = self.show_page(PAGES[index].key)
            for key in [key for key in page.shown_parts if key not in skipped]:
                page.reveal(key)
                yield key
                page.folds[key].set_open(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Short of room, the names move closer and then shrink, so that no page is out of sight."""
        titles = [page.title for index, page in enumerate(PAGES) if self.isTabVisible(index)]
        font, room = theme().font(), self.width() - _SLACK * len(titles)
        needed = sum(map(QFontMetrics(font).horizontalAdvance, titles))
        gap = min(max((room - needed) // (2 * len(titles)), _LEAST_GAP), _GAP)
        scale = min(max((room - 2 * gap * len(titles)) / needed, _LEAST_SCALE), 1)
        look = f"QTabBar {{ font-size: {font.pointSizeF() * scale:.1f}pt }} QTabBar::tab {{ padding: 6px {gap}px }}"
        if look != self._look:
            self._look = look
            self.tabBar().setStyleSheet(look)

    def _opened(self) -> None:
        keys, wanted = [page.key for page in PAGES], self._store.viewpoint.page
        self._show_offered()
        index = keys.index(wanted) if wanted in keys else 0
        self.setCurrentIndex(index if self.isTabVisible(index) else 0)

    def _turned(self, index: int) -> None:
        self._store.viewpoint = replace(self._store.viewpoint, page=PAGES[index].key if index else "")
        self._build(index)

    def _show_cell(self, cell: tuple[str, str], forward: bool) -> None:
        index = PAGES.index(CASES)
        if self.isTabVisible(index) and (forward or self.currentIndex() == index):
            self._cases().show_cell(cell)

    def _cases(self) -> "CasesPanel":
        return cast("CasesPanel", self.show_part("cases"))

    def _build(self, index: int) -> "Page":
        from cutline.ui.pages.page import Page

        holder, page = self.widget(index), PAGES[index]
        if holder is not None and page not in self._pages:
            self._pages[page] = Page(self._store, page)
            holder.setLayout(column(self._pages[page]))
            self._pages[page].show()
        return self._pages[page]

    def _offer(self) -> None:
        self._show_offered()
        if self._store.evaluation is not None:
            self._build(self.currentIndex())

    def _show_offered(self) -> None:
        evaluation = self._store.evaluation
        if evaluation is None:
            return
        from cutline.analyses.catalogue import parts_shown

        for index, page in enumerate(PAGES):
            is_offered = bool(parts_shown(evaluation, page))
            if self.isTabVisible(index) != is_offered:
                if index == self.currentIndex():
                    self.setCurrentIndex(0)
                self.setTabVisible(index, is_offered)
        self._fit()
