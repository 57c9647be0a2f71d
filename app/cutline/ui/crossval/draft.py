"""The wizard's choices so far. Every change goes through here, and is worked out beside the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from cutline.assets import resource
from cutline.crossval.setup.outline import Outline, outline
from cutline.crossval.setup.request import Request
from cutline.crossval.setup.survey import Survey
from cutline.data.table import ReadOptions, Table
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.state.jobs import Job
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.task_banner import BannerTask
from cutline.work.progress import Progress

T = TypeVar("T")


def _table(path: Path, progress: Progress, sheet: str | None = None) -> Table:
    from cutline.data.read.document import read_table

    return read_table(path, ReadOptions(sheet=sheet), progress)


def _begun(table: Table, choices: dict[str, Any]) -> tuple[Survey, Request]:
    survey = Survey(table)
    return survey, Request(**{"target": choices.get("target") or survey.likely_target(), **choices})


class WizardChoices(QObject):
    changed = Signal()  # `outline` is new
    failed = Signal(object)  # a Problem; nothing changed

    def __init__(self, banner: Banner) -> None:
        super().__init__(banner)
        self.reader = BannerTask(banner)
        self.outline: Outline | None = None
        self._wanted: tuple[Survey, Request] | None = None  # ahead of `outline` while it is being worked out
        self._job: Job | None = None

    @property
    def is_settled(self) -> bool:
        return self._job is None and not self.reader.is_running

    @property
    def request(self) -> Request:
        assert self._wanted is not None
        return self._wanted[1]

    @property
    def folder(self) -> Path | None:
        """The table's own, unless it is a sample."""
        path = self.outline.survey.table.sources[0].path if self.outline else None
        return path.parent if path and not path.is_relative_to(resource()) else None

    def load(self, path: Path, sheet: str | None = None, **choices: Any) -> None:
        self._read(path.name, lambda progress: _begun(_table(path, progress, sheet), choices), self._begin)

    def adopt(self, table: Table, **choices: Any) -> None:
        """Start on a table that has been read already."""
        self._read(table.sources[0].name, lambda _: _begun(table, choices), self._begin)

    def _begin(self, begun: tuple[Survey, Request]) -> None:
        self.start(*begun)

    def load_test(self, path: Path) -> None:
        self._read(path.name, partial(_table, path), lambda table: self.update(test_table=table, test_share=0))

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

    def _read(self, file: str, work: Callable[[Progress], T], then: Callable[[T], None]) -> None:
        self.reader.start(f"Reading {formats.quoted(file)}", work, then, self.failed.emit)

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
