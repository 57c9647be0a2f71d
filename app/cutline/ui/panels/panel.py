"""The base of every part of the window that shows the evaluation."""

from enum import Enum, auto
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from cutline.study.evaluation import Evaluation
from cutline.text.problems import Problem
from cutline.ui.state.jobs import Job
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import label
from cutline.ui.widgets.faults import guarded
from cutline.work.memo import Slow, without_waiting

Result = TypeVar("Result")
_CATCH_UP_MS = 100


class Pace(Enum):
    """How a panel follows a drag."""

    EVERY_FRAME = auto()
    CATCHING_UP = auto()  # a few times a second, so that it costs no frames
    AT_THE_END = auto()  # for what a drag does not change


@guarded
class Panel(QWidget, Generic[Result]):
    """Follows the store while visible, and computes nothing while hidden.

    `compute` touches no widget. It runs at once if it is quick, and otherwise in a thread, with the panel covered so
    that no stale number shows. A Problem that it raises covers the panel too: that is how a tab says what it needs.
    """

    pace = Pace.EVERY_FRAME

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._stale = True
        self._job: Job | None = None
        self._cover: QLabel | None = None
        self._catch_up = QTimer(self, singleShot=True, interval=_CATCH_UP_MS)
        self._catch_up.timeout.connect(self.refresh)
        store.changed.connect(self.follow)
        store.opened.connect(self._forget)

    def compute(self, evaluation: Evaluation) -> Result:
        raise NotImplementedError

    def present(self, result: Result) -> None:
        raise NotImplementedError

    def release(self) -> None:
        """Let go of the last file's data. Called when another is opened, also on a hidden panel."""

    def follow(self) -> None:
        if self.pace is Pace.EVERY_FRAME or not self.store.is_dragging:
            self.refresh()
        elif self.pace is Pace.CATCHING_UP:
            self.catch_up()

    def catch_up(self) -> None:
        if not self._catch_up.isActive():
            self._catch_up.start()

    def refresh(self) -> None:
        self._catch_up.stop()
        evaluation = self.store.evaluation
        self._stale = True
        if evaluation is None or not self.isVisible() or self._job is not None:
            return
        self._stale = False
        try:
            with without_waiting():
                result = self.compute(evaluation)
        except Slow:
            self._set_cover("Working…")
            self._job = Job(self, lambda _: self.compute(evaluation), self._finished, self._finished)
        except Problem as problem:
            self._set_cover(problem.in_window)
        else:
            self._finished(result)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._cover is not None:
            self._cover.resize(self.size())

    def _forget(self) -> None:
        self._stale = True
        self.release()

    def _finished(self, result: Result | Problem) -> None:
        self._job = None
        if self._stale:
            self.refresh()
        elif isinstance(result, Problem):
            self._set_cover(result.in_window)
        else:
            self._set_cover("")
            self.present(result)

    def _set_cover(self, text: str) -> None:
        if self._cover is None:
            if not text:
                return
            self._cover = label(kind="cover", wrap=True)
            self._cover.setParent(self)
            self._cover.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._cover.setText(text)
        self._cover.setGeometry(self.rect())
        self._cover.setVisible(bool(text))
        if text:
            self._cover.raise_()


class EvaluationPanel(Panel[Evaluation]):
    """For what can be read straight from the evaluation."""

    def compute(self, evaluation: Evaluation) -> Evaluation:
        return evaluation
