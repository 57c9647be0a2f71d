"""Opens files and pasted text in the background. Until one has opened whole, what was open stays untouched."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from cutline import formats
from cutline.intake.dataset import Choices, Dataset, ReadMatrix, Unclear
from cutline.intake.table import FILE_SUFFIXES
from cutline.problems import Problem
from cutline.progress import Progress
from cutline.study import edits, matrix_edits
from cutline.study.evaluation import Evaluation
from cutline.study.samples import Sample
from cutline.study.study import Study
from cutline.ui.jobs import Job
from cutline.ui.settings import last_folder, remember_file
from cutline.ui.store import Store
from cutline.ui.widgets.banner import Banner

_QUIET_MS = 150  # anything quicker shows no progress bar


class Opener(QObject):
    read = Signal(object)  # a Study, ready to be shown

    def __init__(self, window: QWidget, store: Store, banner: Banner) -> None:
        super().__init__(window)
        self._window, self._store, self._banner = window, store, banner
        self._job: Job | None = None
        self._delay = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._delay.timeout.connect(self._show_progress)
        self._doing = ""

    def ask(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in FILE_SUFFIXES)
        kinds = f"Tables and projects ({patterns});;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(self._window, "Open predictions", str(last_folder()), kinds)
        if names:
            self.open_paths([Path(name) for name in names])

    def open_paths(self, paths: Sequence[Path], choices: Choices | None = None, remember: bool = True) -> None:
        def read(progress: Progress) -> Study:
            from cutline.intake.opening import open_files

            return _prepared(Study.of(open_files(paths, choices or Choices(), progress=progress)), progress)

        def done(study: Study) -> None:
            if remember and len(paths) == 1:
                remember_file(paths[0])
            self.read.emit(study)

        self._start(f"Opening {formats.listed(path.name for path in paths)}", read, done)

    def open_sample(self, sample: Sample) -> None:
        self.open_paths([sample.path], Choices(positive=sample.positive), remember=False)

    def open_text(self, text: str) -> None:
        """A matrix goes into the one on show, as an edit; rows of cases open like a file."""

        def read(progress: Progress) -> Study:
            from cutline.intake.opening import open_text

            if not text.strip():
                raise Problem("There is no text on the clipboard.", "Copy a matrix or some rows of predictions first.")
            return _prepared(Study.of(open_text(text)), progress)

        def done(study: Study) -> None:
            if study.opened is None:
                self.read.emit(study)
            elif self._store.study is None:
                self.read.emit(replace(study, opened=None, typed=study.opened.matrix, order=()))
            else:
                self._store.edit("Paste", matrix_edits.paste_matrix, study.opened)

        self._start("Reading the pasted text", read, done)

    def reload(self) -> None:
        data = self._store.study and self._store.study.data

        def read(progress: Progress) -> Dataset:
            from cutline.intake.opening import reload

            assert data is not None
            return reload(data, progress)

        if data is not None:
            self._start(f"Reading {formats.quoted(data.name)} again", read, partial(self._reread, "Reload"))

    def show_details(self) -> None:
        if self._store.study and self._store.study.data:
            self._review(self._store.study.data, partial(self._reread, "Change how the file is read"))

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None
        self._delay.stop()
        self._banner.hide()

    def _start(self, doing: str, work: Callable[[Progress], object], on_done: Callable[..., None]) -> None:
        def done(result: object) -> None:
            self.cancel()
            on_done(result)

        self.cancel()
        self._doing = doing
        self._job = Job(self, work, done, self._failed, self._progressed)
        self._delay.start()

    def _show_progress(self) -> None:
        self._banner.say(f"{self._doing}…", "info", ("Cancel", self.cancel))
        self._banner.progress(None)

    def _progressed(self, share: float | None, doing: str) -> None:
        if not self._delay.isActive():
            self._banner.progress(share)

    def _failed(self, problem: Problem) -> None:
        self.cancel()
        if isinstance(problem, Unclear):
            self._review(problem, lambda content: self.read.emit(Study.of(content)))
        else:
            self._banner.say(str(problem), "danger")

    def _review(self, subject: Dataset | Unclear, on_accept: Callable[[Dataset | ReadMatrix], None]) -> None:
        from cutline.ui.preview import review

        review(self._window, subject, on_accept)

    def _reread(self, name: str, content: Dataset | ReadMatrix) -> None:
        if isinstance(content, Dataset):
            self._store.edit(name, edits.with_dataset, content)
        else:
            self.read.emit(Study.of(content))


def _prepared(study: Study, progress: Progress) -> Study:
    progress(None, "Working out the curves")
    Evaluation(study).prepare()
    return study
