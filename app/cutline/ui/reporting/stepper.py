"""Runs drawing, which only the window's thread may do, a few steps for each turn of the event loop."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QTimer

from cutline.drawing.pages import Steps

_TURN = 0.008  # seconds; no further step is begun after this


class Stepper(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._work: tuple[Steps[Any], Callable[[Any], None]] | None = None
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._turn)

    @property
    def is_running(self) -> bool:
        return self._work is not None

    def start(self, steps: Steps[Any], on_done: Callable[[Any], None]) -> None:
        self.cancel()
        self._work = steps, on_done
        self._timer.start()

    def cancel(self) -> None:
        if self._work is not None:
            self._work[0].close()
        self._work = None
        self._timer.stop()

    def _turn(self) -> None:
        assert self._work is not None
        (steps, on_done), self._work = self._work, None  # a fault ends the work
        deadline = time.monotonic() + _TURN
        try:
            while time.monotonic() < deadline:
                next(steps)
        except StopIteration as end:
            on_done(end.value)
        else:
            self._work = steps, on_done
            self._timer.start()
