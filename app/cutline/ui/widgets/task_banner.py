"""One job at a time, with its progress and a way to cancel it in a banner."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from cutline.text.problems import Problem
from cutline.ui.state.jobs import Job
from cutline.ui.widgets.banner import Banner
from cutline.work.progress import Progress

_Result = TypeVar("_Result")
_QUIET_MS = 150  # anything quicker shows no progress bar


class BannerTask(QObject):
    def __init__(self, banner: Banner) -> None:
        super().__init__(banner)
        self._banner = banner
        self._job: Job | None = None
        self._delay = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._delay.timeout.connect(self._show_progress)
        self._doing = ""

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def start(
        self,
        doing: str,
        work: Callable[[Progress], _Result],
        on_done: Callable[[_Result], object],
        on_problem: Callable[[Problem], object] | None = None,
        writes: Path | None = None,
    ) -> None:
        """Without `on_problem`, the banner shows it."""

        def finish(handle: Callable[[Any], object], result: object) -> None:
            self.cancel()
            handle(result)

        self.cancel()
        self._doing = doing
        failed = partial(finish, on_problem or self._banner.show_problem)
        self._job = Job(self, work, partial(finish, on_done), failed, self._progressed, writes)
        self._delay.start()

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None
        self._delay.stop()
        self._banner.hide()

    def _show_progress(self) -> None:
        self._banner.say(f"{self._doing}…", "info", ("Cancel", self.cancel))
        self._banner.progress(None)

    def _progressed(self, share: float | None, doing: str) -> None:
        if not self._delay.isActive():
            self._banner.progress(share)
