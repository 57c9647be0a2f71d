"""The open study, its evaluation and its history. Every change goes through here."""

from collections import deque
from collections.abc import Callable
from dataclasses import fields
from typing import Concatenate, NamedTuple, ParamSpec, TypeAlias

from PySide6.QtCore import QObject, Signal

from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.study.viewpoint import Viewpoint
from cutline.text.problems import Problem
from cutline.ui.state.jobs import Job
from cutline.work.memo import Slow, without_waiting

MOST_STEPS = 500
Values = ParamSpec("Values")
Edit: TypeAlias = Callable[Concatenate[Study, Values], Study]


class UndoStep(NamedTuple):
    name: str
    study: Study  # as it was on the other side of the step


class _Change(NamedTuple):
    make: Callable[[], Study | None]  # None when there turns out to be nothing to do
    record: Callable[[Study], None] | None  # None for a preview


class Store(QObject):
    """Changes apply in order. One that needs slow work finishes in the background while the rest wait behind it."""

    changed = Signal()  # `evaluation` is new, perhaps only for one frame of a drag
    settled = Signal()  # `study` is new: an edit, an undo or another file
    opened = Signal()
    refused = Signal(object)  # a Problem; nothing changed
    busy = Signal(bool)
    cell_chosen = Signal(object, bool)  # the (actual, predicted) classes, and whether to bring their cases forward
    part_wanted = Signal(str)  # the key of a part of a page, to bring forward
    cases_chosen = Signal(object)  # a Selection, whose cases to bring forward
    pointed_at = Signal(object)  # (a metric, the class that it is for or None), or None

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.study: Study | None = None
        self.evaluation: Evaluation | None = None
        self.viewpoint = Viewpoint()  # the pages keep it up to date
        self.past: deque[UndoStep] = deque(maxlen=MOST_STEPS)
        self.future: list[UndoStep] = []
        self._waiting: deque[_Change] = deque()
        self._job: Job | None = None
        self._can_merge = False
        self.is_mid_drag = False  # the evaluation is a later frame of a drag, and not its first

    @property
    def is_dragging(self) -> bool:
        return self.evaluation is not None and self.evaluation.study is not self.study

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def open(self, study: Study | None) -> None:
        """Start afresh, with no history. None closes the study."""
        self._waiting.clear()
        self._set_job(None)

        def record(_: Study | None) -> None:
            self.viewpoint = (study and study.setting(Viewpoint)) or Viewpoint()
            self.past.clear()
            self.future.clear()
            self.opened.emit()

        if study is None:
            self.study = self.evaluation = None
            self.is_mid_drag = False
            record(None)
            self.settled.emit()
        else:
            self._submit(_Change(lambda: study, record))

    def edit(self, name: str, edit: Edit[Values], /, *values: Values.args, **named: Values.kwargs) -> None:
        """Apply `edit(study, *values)` as one undo step."""
        self._edit(name, lambda study: edit(study, *values, **named), merge=False)

    def editor(self, name: str, edit: Edit[Values]) -> Callable[Values, None]:
        """`edit` as a control's callback."""

        def apply(*values: Values.args, **named: Values.kwargs) -> None:
            self.edit(name, edit, *values, **named)

        return apply

    def continue_edit(self, name: str, edit: Edit[Values], /, *values: Values.args, **named: Values.kwargs) -> None:
        """As `edit`, but a run of the same name, such as key presses, is one undo step."""
        self._edit(name, lambda study: edit(study, *values, **named), merge=True)

    def _edit(self, name: str, edit: Callable[[Study], Study], merge: bool) -> None:
        before: list[Study] = []

        def make() -> Study | None:
            if self.study is None:
                return None
            before[:] = [self.study]
            after = edit(self.study)
            return self.study if _same(self.study, after) else after

        def record(after: Study) -> None:
            if after is not before[0]:
                if not (merge and self._can_merge and self.past and self.past[-1].name == name):
                    self.past.append(UndoStep(name, before[0]))
                self.future.clear()
                self._can_merge = merge

        self._submit(_Change(make, record))

    def preview(self, edit: Edit[Values], /, *values: Values.args, **named: Values.kwargs) -> None:
        """Show an edit without making it, for one frame of a drag. End the drag with `edit`."""
        if self._waiting and self._waiting[-1].record is None:
            self._waiting.pop()
        self._submit(_Change(lambda: self.study and edit(self.study, *values, **named), None))

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: deque[UndoStep] | list[UndoStep], target: deque[UndoStep] | list[UndoStep]) -> None:
        left: list[Study | None] = []

        def make() -> Study | None:
            left[:] = [self.study]
            return source[-1].study if source else None

        def record(_: Study) -> None:
            assert left[0] is not None
            target.append(UndoStep(source.pop().name, left[0]))
            self._can_merge = False

        self._submit(_Change(make, record))

    def _submit(self, change: _Change) -> None:
        self._waiting.append(change)
        self._work_off()

    def _work_off(self) -> None:
        while self._waiting and self._job is None:
            change = self._waiting.popleft()
            try:
                with without_waiting():
                    evaluation = _evaluated(change)
            except Slow:
                self._in_background(change)
            except Problem as problem:
                self._refuse(problem)
            else:
                self._publish(change, evaluation)

    def _in_background(self, change: _Change) -> None:
        def finish(result: Evaluation | Problem | None) -> None:
            self._set_job(None)
            if isinstance(result, Problem):
                self._refuse(result)
            else:
                self._publish(change, result)
            self._work_off()

        self._set_job(Job(self, lambda _: _evaluated(change), finish, finish))

    def _set_job(self, job: Job | None) -> None:
        if self._job is not job:
            if self._job is not None:
                self._job.cancel()
            self._job = job
            self.busy.emit(job is not None)

    def _publish(self, change: _Change, evaluation: Evaluation | None) -> None:
        if evaluation is None:
            return
        self.is_mid_drag = self.is_dragging and change.record is None
        self.evaluation = evaluation
        if change.record is not None:
            self.study = evaluation.study
            change.record(evaluation.study)
        self.changed.emit()
        if change.record is not None:
            self.settled.emit()

    def _refuse(self, problem: Problem) -> None:
        if self.evaluation is not None:
            self.changed.emit()  # controls return to what holds
        self.refused.emit(problem)


def _evaluated(change: _Change) -> Evaluation | None:
    """No drag that changes the curves has them in view."""
    study = change.make()
    return None if study is None else Evaluation(study).prepare(with_curves=change.record is not None)


def _same(first: Study, second: Study) -> bool:
    pairs = ((getattr(first, field.name), getattr(second, field.name)) for field in fields(first))
    return all(a is b or a == b for a, b in pairs)
