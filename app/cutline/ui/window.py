"""The main window: its pages, and the ways in from outside."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from cutline.problems import Problem
from cutline.study.study import Study
from cutline.ui.commands import Commands
from cutline.ui.faults import guarded
from cutline.ui.opener import Opener
from cutline.ui.start_page import StartPage
from cutline.ui.store import Store
from cutline.ui.theme import theme
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import column, named
from cutline.ui.workspace import Workspace

_ROOMY = QSize(1366, 768)


@guarded
class MainWindow(QMainWindow):
    def __init__(self) -> None:
        theme()  # styling widgets that already exist would cost twice
        super().__init__()
        self.store = Store(self)
        self.banner = named(Banner(), "message", "Message")
        self.opener = Opener(self, self.store, self.banner)
        self.workspace = Workspace(self.store)
        self.commands = Commands(self)
        others = [
            ("Type a matrix", self.commands.type_matrix),
            ("Cross-validate a table", self.commands.cross_validate),
        ]
        self.start_page = StartPage(self.commands.open, others)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.start_page)
        self.pages.addWidget(self.workspace)
        centre = QWidget()
        centre.setLayout(column(self.banner, (self.pages, 1), spacing=0))
        self.setCentralWidget(centre)
        self.setWindowTitle("Cutline")
        self.setAcceptDrops(True)
        self.resize(_ROOMY.boundedTo(self.screen().availableSize()))
        self.start_page.sample_chosen.connect(self.opener.open_sample)
        self.start_page.file_chosen.connect(lambda path: self.open_paths([path]))
        self.workspace.role_bar.details_wanted.connect(self.opener.show_details)
        self.workspace.matrix.text_pasted.connect(self.opener.open_text)
        self.opener.read.connect(self.open_study)
        self.store.opened.connect(self.show_study)
        self.store.refused.connect(self.show_problem)
        self.store.settled.connect(self._clear_problem)
        self.store.busy.connect(self._show_busy)

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.opener.open_paths(paths)

    def open_study(self, study: Study | None) -> None:
        """Takes the place of what is open; None returns to the start page."""
        self.store.open(study)

    def show_study(self) -> None:
        study = self.store.study
        self.pages.setCurrentWidget(self.workspace if study else self.start_page)
        self.setWindowTitle(f"{study.name} – Cutline" if study else "Cutline")
        if study and not study.has_file:
            self.workspace.matrix.view.setFocus()
        elif study:
            self.workspace.setFocus()

    def show_problem(self, problem: Problem) -> None:
        self.banner.say(str(problem), "danger")

    def say(self, text: str) -> None:
        self.banner.say(text)

    def paste(self) -> None:
        if self.pages.currentWidget() is self.workspace:
            self.workspace.matrix.paste()
        else:
            self.opener.open_text(QGuiApplication.clipboard().text())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_paths(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _dropped_paths(event):
            event.acceptProposedAction()
            self.open_paths(paths)

    def _clear_problem(self) -> None:
        if self.banner.property("kind") == "danger":
            self.banner.hide()

    def _show_busy(self, busy: bool) -> None:
        self.setCursor(Qt.CursorShape.BusyCursor if busy else Qt.CursorShape.ArrowCursor)


def _dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
