"""The user's own notes, beside the analysis."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QPlainTextEdit, QSplitter, QStackedWidget, QWidget

from cutline.study.study import Study
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import holder
from cutline.ui.widgets.basics import card, column, label, link, named, row
from cutline.ui.widgets.faults import guarded

_PAUSE_MS = 500
_WIDTH_IN_LETTERS = 34
_LINES_BELOW = 4
_ROOMY_WIDTH = 1000  # what the analysis should keep, for the notes to go beside it


def set_notes(study: Study, notes: str) -> Study:
    return replace(study, notes=notes)


@guarded
class NotesEditor(QPlainTextEdit):
    """Typing reaches the store at each pause, so that the panels are not redrawn for every letter."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._held = ""  # the study's notes when last seen
        self._sent: list[str] = []  # on their way through the store
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        named(self, "notes", "Notes")
        self.setPlaceholderText(
            "What you did and why, or a task for whoever opens this. Notes are saved in the project."
        )
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)  # a dropped file is for the window to open
        self._pause.timeout.connect(self._send)
        self.textChanged.connect(self._typed)
        store.opened.connect(self._show_notes)
        store.settled.connect(self._follow)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._pause.isActive():
            self._send()
        super().focusOutEvent(event)

    def _typed(self) -> None:
        if self.hasFocus():
            self._pause.start()
        else:
            self._send()

    def _send(self) -> None:
        self._pause.stop()
        text = self.toPlainText()
        if text != (self._sent[-1] if self._sent else self._held):
            self._sent.append(text)
            self._store.continue_edit("Edit the notes", set_notes, text)

    def _follow(self) -> None:
        notes = self._store.study.notes if self._store.study else ""
        if self._sent and notes == self._sent[0]:
            self._held = self._sent.pop(0)
        elif notes != self._held:
            self._show_notes()

    def _show_notes(self) -> None:
        self._held, self._sent = self._store.study.notes if self._store.study else "", []
        self._pause.stop()
        self.blockSignals(True)
        self.setPlainText(self._held)
        self.blockSignals(False)


@guarded
class WithNotes(QSplitter):
    """The window's pages and, with the study's page, its notes: at the side if there is room, else below."""

    toggled = Signal(bool)

    def __init__(self, store: Store, pages: QStackedWidget, study_page: QWidget) -> None:
        super().__init__()
        self._store, self._pages, self._study_page = store, pages, study_page
        self._is_wanted = False
        self.editor = NotesEditor(store)
        heading = label("Notes", "heading")
        heading.setContentsMargins(4, 4, 4, 4)
        self._head = row(heading, None, link("Hide", lambda: self.show_notes(False)), spacing=0)
        self._inside = column(self._head, (self.editor, 1), margin=(6, 2, 4, 2), spacing=0)
        self._margins = column(card(self._inside))
        self._pane = holder(self._margins)
        self.addWidget(pages)
        self.addWidget(self._pane)
        self.setStretchFactor(0, 1)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(1)
        self._pane.hide()
        store.opened.connect(self._opened)
        pages.currentChanged.connect(self._arrange)

    def show_notes(self, is_wanted: bool) -> None:
        self._is_wanted = is_wanted
        self._arrange()
        self.toggled.emit(is_wanted)

    def toggle(self) -> None:
        self.show_notes(not self._pane.isVisible())
        if self._is_wanted:
            self.editor.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():  # a banner coming or going leaves the user's split alone
            self._arrange()

    def _opened(self) -> None:
        self.show_notes(bool(self._store.study and self._store.study.notes.strip()))

    def _arrange(self) -> None:
        self._pane.setVisible(self._is_wanted and self._pages.currentWidget() is self._study_page)
        if not self._pane.isHidden():
            letters = self.fontMetrics()
            width, height = _WIDTH_IN_LETTERS * letters.horizontalAdvance("0"), _LINES_BELOW * letters.lineSpacing()
            is_beside = self.width() - width >= max(_ROOMY_WIDTH, self._pages.minimumSizeHint().width())
            self.setOrientation(Qt.Orientation.Horizontal if is_beside else Qt.Orientation.Vertical)
            across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
            self._head.setDirection(across if is_beside else down)
            self._inside.setDirection(down if is_beside else across)
            self.editor.setMinimumHeight(2 * letters.lineSpacing())
            self._margins.setContentsMargins(*((0, 6, 8, 8) if is_beside else (8, 0, 8, 8)))
            self.setSizes([self.width() - width, width] if is_beside else [self.height() - height, height])
