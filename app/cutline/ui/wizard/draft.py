"""The wizard's choices so far. Every change goes through here, and is worked out beside the window."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from cutline.intake.table import ReadOptions, Table
from cutline.problems import Problem
from cutline.progress import Progress
from cutline.study.validation.outline import Outline, outline
from cutline.study.validation.request import Request
from cutline.study.validation.survey import Survey
from cutline.ui.jobs import Job


def read(path: Path, progress: Progress, sheet: str | None = None) -> Table:
    from cutline.intake.reading import read_table  # it needs pandas, which the window's thread must not wait for

    return read_table(path, ReadOptions(sheet=sheet), progress)


class Draft(QObject):
    changed = Signal()  # `outline` is new
    reading = Signal(str)  # a file's name
    progressed = Signal(object)  # the share that is read
    failed = Signal(object)  # a Problem; nothing changed

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.outline: Outline | None = None
        self._wanted: tuple[Survey, Request] | None = None  # ahead of `outline` while it is being worked out
        self._job: Job | None = None
        self._reader: Job | None = None

    @property
    def is_settled(self) -> bool:
        return self._job is None and self._reader is None

    @property
    def request(self) -> Request:
        assert self._wanted is not None
        return self._wanted[1]

    def load(self, path: Path, sheet: str | None = None, **choices: Any) -> None:
        def work(progress: Progress) -> tuple[Survey, Request]:
            survey = Survey(read(path, progress, sheet))
            return survey, Request(**{"target": survey.likely_target(), **choices})

        self._read(path, work, lambda pair: self.start(*pair))

    def load_test(self, path: Path) -> None:
        self._read(
            path, lambda progress: read(path, progress), lambda table: self.update(test_table=table, test_share=0)
        )

    def stop_reading(self) -> None:
        if self._reader is not None:
            self._reader.cancel()
            self._reader = None
            self.changed.emit()

    def start(self, survey: Survey, request: Request) -> None:
        self._wanted = survey, request
        if self._job is None:
            self._job = Job(self, lambda _: outline(survey, request), self._outlined, self._crashed)

    def update(self, **changes: Any) -> None:
        if self._wanted is not None:
            self.start(self._wanted[0], replace(self.request, **changes))

    def reread(self, **changes: Any) -> None:
        """Take the same table's columns in another way: see Survey."""
        if self._wanted is not None:
            old = self._wanted[0]
            self.start(
                Survey(old.table, **{"day_first": old.day_first, "categories": old.categories, **changes}), self.request
            )

    def _read(self, path: Path, work: Callable[[Progress], Any], then: Callable[[Any], None]) -> None:
        def done(result: Any) -> None:
            self._reader = None
            then(result)

        def failed(problem: Problem) -> None:
            self.stop_reading()
            self.failed.emit(problem)

        self.stop_reading()
        self._reader = Job(self, work, done, failed, lambda share, _: self.progressed.emit(share))
        self.reading.emit(path.name)

    def _outlined(self, found: Outline) -> None:
        assert self._wanted is not None
        self._job = None
        if found.survey is self._wanted[0] and found.request is self._wanted[1]:
            self.outline = found
            self.changed.emit()
        else:
            self.start(*self._wanted)

    def _crashed(self, problem: Problem) -> None:
        self._job = None
        self._wanted = (self.outline.survey, self.outline.request) if self.outline else None
        self.changed.emit()
        self.failed.emit(problem)
