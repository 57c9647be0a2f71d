"""The help window: a search field and the list of pages, beside the page."""

from __future__ import annotations

from pathlib import PurePosixPath

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QDialog, QFrame, QLineEdit, QListWidget

from cutline.lessons.glossary import look_up, plain
from cutline.ui.help import manual
from cutline.ui.help.manual import GLOSSARY
from cutline.ui.help.reader import PageView
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import action, card, column, link, named, row
from cutline.ui.widgets.host import Host
from cutline.ui.widgets.theme import theme

Keys = QKeySequence.StandardKey


def show_help(window: Host) -> None:
    _shown(window)


def show_glossary(window: Host) -> None:
    _shown(window).visit(GLOSSARY)


def _shown(window: Host) -> HelpWindow:
    help_window = window.findChild(HelpWindow) or HelpWindow(window)
    help_window.show()
    help_window.raise_()
    help_window.activateWindow()
    help_window.start_search()
    return help_window


class HelpWindow(QDialog):
    def __init__(self, window: Host) -> None:
        super().__init__(window)
        named(self, "helpWindow", "Help").setWindowTitle("Cutline help")
        self._pages = manual.pages()
        self._listed: list[str] = []
        self._trail: list[tuple[str, int]] = []  # pages left by a link, and how far each was scrolled
        self.current = next(iter(self._pages), GLOSSARY)
        self.search = named(QLineEdit(), "helpSearch", "Search the help and the glossary")
        self.search.setPlaceholderText("Search, e.g. recall")
        self.search.setClearButtonEnabled(True)
        self.list = named(QListWidget(), "helpPages", "Pages")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._back = named(link("← Back", self._go_back), "helpBack", "Back")
        self._banner, self.reader = Banner(), PageView()
        left = column(self.search, (self.list, 1), row(self._back, None))
        self.setLayout(
            row(left, (column(self._banner, (card(column(self.reader, margin=3)), 1)), 1), margin=10, spacing=10)
        )
        self.addActions(
            [action(self, "Search", self.start_search, Keys.Find), action(self, "Back", self._go_back, Keys.Back)]
        )
        self.addActions(window.shared_actions)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self.reader.setFocus)
        self.list.currentRowChanged.connect(lambda at: self._show(self._listed[at]))
        self.reader.anchorClicked.connect(self.follow)
        theme().changed.connect(self._restyle)
        line = self.fontMetrics().height()
        self.resize(QSize(56 * line, 38 * line).boundedTo(window.screen().availableSize() * 0.9))
        self._list_pages()
        self._restyle()

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def visit(self, key: str) -> None:
        self.current = key
        self.search.clear()
        self._show(key)

    def follow(self, address: QUrl) -> None:
        key = PurePosixPath(address.path()).stem or self.current
        if not address.isRelative():
            QGuiApplication.clipboard().setText(address.toString())
            self._banner.say(
                f"Cutline never goes online. The address was copied for your browser: {address.toString()}"
            )
        elif key in (*self._pages, GLOSSARY):
            self._trail.append((self.current, self.reader.verticalScrollBar().value()))
            self.visit(key)
            self.reader.go_to_heading(address.fragment())
        else:
            self._banner.say(f"“{address.path()}” is not part of the help. It comes with Cutline’s source code.")

    def _go_back(self) -> None:
        if self._trail:
            key, scrolled = self._trail.pop()
            self.visit(key)
            self.reader.verticalScrollBar().setValue(scrolled)

    def _search(self) -> None:
        self._list_pages()
        is_searching = bool(plain(self.search.text()))
        self._show(next(iter(self._listed), GLOSSARY) if is_searching else self.current)

    def _list_pages(self) -> None:
        """While searching, the glossary comes first if it has the word, and then the pages that use it most."""
        query, titles = self.search.text(), {GLOSSARY: "Glossary"}
        pages = [page for page in self._pages.values() if manual.is_for_users(page)]
        if plain(query):
            found = sorted((page for page in pages if page.hits(query)), key=lambda page: -page.hits(query))
            titles = (titles if look_up(query) else {}) | {page.key: page.title for page in found}
        else:
            titles = {page.key: page.title for page in pages} | titles
        self._listed = list(titles)
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems(list(titles.values()))
        self.list.blockSignals(False)

    def _show(self, key: str) -> None:
        self.current, query = key, self.search.text()
        self._banner.hide()
        self._back.setVisible(bool(self._trail))
        self.list.blockSignals(True)
        self.list.setCurrentRow(self._listed.index(key) if key in self._listed else -1)
        self.list.blockSignals(False)
        if not self._listed:
            self.reader.show_markdown("# Nothing found\n\nTry fewer words, or the start of a word.")
        elif key == GLOSSARY:
            self.reader.show_html(manual.glossary_html(look_up(query), theme().look.roles["muted"]))
        else:
            self.reader.show_markdown(self._pages[key].markdown)
        self.reader.mark(query, scroll=key != GLOSSARY)

    def _restyle(self) -> None:
        for widget in (self.search, self.list):
            widget.setFixedWidth(round(210 * theme().text_scale))
        self.reader.setFont(theme().font(1.05))
        self._show(self.current)
