"""Knows whether the open study is saved, saves it, and asks before unsaved work is given up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit, QWidget

from cutline.project.names import SUFFIX, is_project, suggested_name
from cutline.study.study import Study
from cutline.study.viewpoint import Viewpoint, with_viewpoint
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.saving import dialogs
from cutline.ui.saving.autosave import Autosave
from cutline.ui.state.origin import Origin, stamp_of
from cutline.ui.state.settings import last_folder, remember_file
from cutline.ui.state.store import Store
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.task_banner import BannerTask
from cutline.work.progress import Progress

Then = Callable[[], object] | None
_RETRY_MS = 30


class _Arrival(NamedTuple):
    study: Study | None
    origin: Origin
    then: Then


class Saver(QObject):
    changed = Signal()  # `name` or `is_unsaved` may be new

    def __init__(self, window: QWidget, store: Store, banner: Banner) -> None:
        super().__init__(window)
        self._window, self._store, self._banner = window, store, banner
        self.autosave = Autosave(self)
        self._saving = BannerTask(banner)
        self._origin = Origin()
        self._arrival: _Arrival | None = None
        self._then: Then = None
        self._is_leaving = False
        store.opened.connect(self._opened)
        store.settled.connect(self._settled)
        self.autosave.failed.connect(self._warn_of_no_copy)

    @property
    def path(self) -> Path | None:
        """The open project's file."""
        return self._origin.project

    @property
    def name(self) -> str:
        named = self.path or self._store.study
        return named.name if named else ""

    @property
    def is_unsaved(self) -> bool:
        return self._store.study is not None and not self._origin.covers(self._store.study)

    def open(self, study: Study | None, origin: Origin, then: Then = None) -> None:
        """Puts the study in the place of the open one, once that is saved or given up."""
        before = self._origin

        def take_over() -> None:
            if origin.project is not None and origin.project == self.path and self._origin is not before:
                return  # the answer saved over the very file that was read, and what is open is the newer
            self._arrival = _Arrival(study, origin, then)
            self._store.open(study)

        self._when_safe(take_over)

    def may_close(self) -> bool:
        """If not yet, the user is asked, and the window is closed once that is safe."""
        if self._is_leaving or not self._is_at_risk():
            self.autosave.end()
            return True
        self._when_safe(self._leave)
        return False

    def save(self, then: Then = None) -> None:
        if self.path is None:
            self.save_as(then)
        elif self._origin.is_overtaken and not self._saving.is_running:
            what = f"{formats.quoted(self.path.name)} has been changed elsewhere since it was opened here."
            self._banner.say(
                f"{what} Saving over it would lose those changes.",
                "warning",
                ("Save as…", partial(self.save_as, then)),
                ("Save over it", partial(self.save_to, self.path, then)),
                ("Close", self._banner.hide),
            )
        else:
            self.save_to(self.path, then)

    def save_as(self, then: Then = None) -> None:
        if study := self._store.study:
            suggestion = self.path or last_folder() / suggested_name(study)
            title = "Save a project, with the data in it" if study.data else "Save a project"
            dialogs.ask_where(self._window, title, suggestion, partial(self._chosen, then))

    def save_to(self, path: Path, then: Then = None) -> None:
        _finish_typing()
        if self._store.is_busy or self._saving.is_running:
            QTimer.singleShot(_RETRY_MS, self, partial(self.save_to, path, then))
        elif study := self._store.study:
            done = partial(self._saved, self._origin, then)
            work = partial(_save, study, self._store.viewpoint, path.absolute())
            self._saving.start(f"Saving {formats.quoted(path.name)}", work, done, partial(self._not_saved, then))

    def _chosen(self, then: Then, path: Path) -> None:
        target = path if is_project(path) else path.with_name(path.name + SUFFIX)
        if target != path and target.exists():  # the dialog has not asked about replacing this one
            self._not_saved(then, Problem(f"{formats.quoted(target.name)} already exists.", "Choose another name."))
        else:
            self.save_to(target, then)

    def _saved(self, before: Origin, then: Then, origin: Origin) -> None:
        assert origin.project is not None and origin.kept is not None
        remember_file(origin.project)
        if origin.project != before.project:
            self._banner.say(f"Saved as {formats.quoted(origin.project.name)}. {_contents(origin.kept)}")
        if self._origin is before:
            self._origin = origin
            self._settled()
            if then is not None:
                then()

    def _not_saved(self, then: Then, problem: Problem) -> None:
        self._banner.show_problem(problem, ("Save as…", partial(self.save_as, then)))

    def _is_at_risk(self) -> bool:
        _finish_typing()
        is_editing = self._store.is_busy and self._arrival is None and self._store.study is not None
        return self.is_unsaved or is_editing or self._saving.is_running

    def _when_safe(self, proceed: Callable[[], None]) -> None:
        again = partial(self._when_safe, proceed)
        if self._saving.is_running:
            QTimer.singleShot(_RETRY_MS, self, again)
        elif not self._is_at_risk():
            proceed()
        else:
            question = f"Save your {'changes to' if self.path else 'work on'} {formats.quoted(self.name)}?"
            if self.path:
                detail = "If you don’t, the project stays as it was last saved."
            elif self._store.study and self._store.study.data:
                detail = "A project keeps the data, your choices and your notes in one file."
            else:
                detail = "A project keeps the counts, your choices and your notes in one file."
            drop, keep = ("Do&n’t save", proceed), ("&Save", partial(self.save, again))
            dialogs.ask(self._window, "unsavedWork", question, drop, keep, detail)

    def _leave(self) -> None:
        self._is_leaving = True
        self._window.close()
        self._is_leaving = False

    def _opened(self) -> None:
        study, arrival, self._arrival = self._store.study, self._arrival, None
        if arrival is None or arrival.study is not study:
            arrival = _Arrival(study, Origin.of(study), None)
        self._origin, self._then = arrival.origin, arrival.then
        self.autosave.drop()

    def _settled(self) -> None:
        if self._store.study is not None and self.is_unsaved:
            self.autosave.keep(self._store.study, self.name, self._origin)
        else:
            self.autosave.drop()
        self.changed.emit()
        then, self._then = self._then, None
        if then is not None:
            then()

    def _warn_of_no_copy(self) -> None:
        text = "No copy of your unsaved work can be kept in case of a crash. The disk may be full."
        self._banner.say(text, "warning", ("Save", self.save), ("Close", self._banner.hide))


def _save(study: Study, viewpoint: Viewpoint, path: Path, progress: Progress) -> Origin:
    from cutline.project.file import save_project

    save_project(with_viewpoint(study, viewpoint), path, progress)
    return Origin(study, path, stamp_of(path))


def _contents(study: Study) -> str:
    if study.data is None:
        return "The project contains the counts, your choices and your notes."
    return "The project contains the data, every row and column of it, so share it only with those who may see that."


def _finish_typing() -> None:
    """What is still being typed counts. Fields hand it over when they lose the focus."""
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit | QPlainTextEdit):
        field.clearFocus()
        if field.isVisible():
            field.setFocus()
