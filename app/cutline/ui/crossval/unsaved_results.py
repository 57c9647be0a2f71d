"""Knows of results that are only in the wizard, and keeps a copy of them in case of a crash."""

from PySide6.QtCore import QObject

from cutline.crossval.results.result import CrossValidation
from cutline.study.from_crossval import study_of
from cutline.study.study import Study
from cutline.ui.saving.autosave import Autosave
from cutline.ui.state.jobs import Job
from cutline.ui.state.origin import Origin


class UnsavedResults(QObject):
    def __init__(self, wizard: QObject) -> None:
        super().__init__(wizard)
        self._held: CrossValidation | None = None
        self.autosave = Autosave(self)

    @property
    def is_at_risk(self) -> bool:
        return self._held is not None

    def hold(self, crossval: CrossValidation) -> None:
        def keep(study: Study) -> None:
            if self._held is crossval:
                self.autosave.keep(study, study.name, Origin())

        self._held = crossval
        Job(self, lambda _: study_of(crossval), keep, lambda _: self.autosave.failed.emit())

    def release(self) -> None:
        """The main window has the results, or the user has given them up."""
        self._held = None
        self.autosave.end()
