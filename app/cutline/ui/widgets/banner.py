"""A strip for a message and what can be done about it, or for the progress of long work."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar

from cutline.text.problems import Problem
from cutline.ui.widgets.basics import discard_widgets, label, link, of_kind, row

Remedy = tuple[str, Callable[[], object]]


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.words = label(wrap=True)
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._bar = QProgressBar()
        self._bar.setAccessibleName("Progress")
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(220, 10)
        self._buttons = row(spacing=2)
        self.setLayout(row((self.words, 1), self._bar, self._buttons, margin=(10, 3, 4, 3)))
        self.hide()

    def say(self, text: str, kind: str = "info", *remedies: Remedy) -> None:
        """`kind` is "info", "warning" or "danger". With no remedy, it offers to close."""
        self.words.setText(text)
        self._bar.hide()
        discard_widgets(self._buttons)
        for name, remedy in remedies or [("Close", self.hide)]:
            self._buttons.addWidget(link(name, remedy))
        of_kind(self, kind).show()

    def show_problem(self, problem: Problem, *remedies: Remedy) -> None:
        self.say(problem.in_window, "danger", *remedies, ("Close", self.hide))

    def progress(self, share: float | None) -> None:
        self._bar.setRange(0, 0 if share is None else 1000)
        self._bar.setValue(round(1000 * (share or 0)))
        self._bar.show()
