"""The lessons as a page of the window. The user's open work waits behind it, untouched."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QListWidget, QWidget

from cutline.lessons.script import scripts
from cutline.lessons.walk import Walk
from cutline.ui.lessons.controls import ControlBar
from cutline.ui.lessons.guide import Guide
from cutline.ui.lessons.prose import Prose
from cutline.ui.lessons.stage import LessonStage
from cutline.ui.state.jobs import Job
from cutline.ui.widgets.basics import action, button, column, named, row, tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.host import Host
from cutline.ui.widgets.theme import theme


def show_lessons(window: Host) -> None:
    page = window.findChild(LessonsPage) or LessonsPage(window.show_study)
    page.leave.setText("Back to my work" if window.store.study else "Back to the start")
    window.show_page(page)
    page.guide.take_focus()


@guarded
class LessonsPage(QWidget):
    def __init__(self, leave: Callable[[], None]) -> None:
        super().__init__()
        self._walks: dict[int, Walk] = {}  # each lesson keeps its place
        self.lessons = _LessonList()
        self.leave = named(button("", leave), "leaveLessons", "")
        self.guide = Guide(self._act, self._turn)
        self.stage = LessonStage(self._move, partial(self._act, Walk.adopt))
        self.controls = ControlBar(self._move)
        right = column((self.stage, 1), self.controls, spacing=8)
        head = row((self.lessons, 1), self.leave)
        self.setLayout(column(head, (row(self.guide, (right, 1), spacing=8), 1), margin=(8, 6, 8, 8)))
        for text, keys, steps in (("Next step", "Alt+Right", 1), ("Previous step", "Alt+Left", -1)):
            self.addAction(action(self, text, partial(self._turn, steps), keys))
        self.lessons.currentRowChanged.connect(self._open)
        self.lessons.setCurrentRow(0)
        theme().changed.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def minimumSizeHint(self) -> QSize:
        """Hidden, it must not keep the window large."""
        return super().minimumSizeHint() if self.isVisible() else QSize(0, 0)

    def showEvent(self, event: QShowEvent) -> None:
        self.updateGeometry()

    def hideEvent(self, event: QHideEvent) -> None:
        self.updateGeometry()

    def _fit(self) -> None:
        metrics = QFontMetrics(theme().font())
        self.guide.setFixedWidth(min(56 * metrics.horizontalAdvance("0"), round(0.32 * self.width())))
        for prose in self.findChildren(Prose):
            prose.set_scale(1.17 if self.height() >= 35 * metrics.height() else 1)
        self.lessons.fit()

    def _open(self, index: int) -> None:
        if index < 0:
            return
        if index not in self._walks:
            self._walks[index] = Walk(scripts()[index])
        self.walk = self._walks[index]
        self.lessons.fit()
        self._begin()

    def _turn(self, steps: int) -> None:
        index, lesson = self.walk.index + steps, self.lessons.currentRow() + steps
        if 0 <= index < len(self.walk.script.steps):
            self.walk.go(index)
        elif 0 <= lesson < self.lessons.count():
            self.lessons.setCurrentRow(lesson)
            self.walk.go(0 if steps > 0 else len(self.walk.script.steps) - 1)
        elif steps > 0:
            self.leave.click()
            return
        self._begin()
        self.guide.take_focus()

    def _begin(self) -> None:
        self.controls.stop()
        self.stage.reset_zoom()
        self.guide.begin()
        self._present()
        if ahead := self.walk.scenes_ahead():
            Job(self, lambda _: [make() for make in ahead], lambda _: None, lambda _: None)

    def _move(self, **changes: object) -> None:
        if any(self.walk.values[key] != value for key, value in changes.items()):
            self._act(lambda walk: walk.move(**changes))

    def _act(self, method: Callable[..., None], *values: object) -> None:
        before = self.walk.reply
        method(self.walk, *values)
        self._present()
        if self.walk.reply is not before:
            self.guide.bring_answer_into_view()

    def _present(self) -> None:
        lesson = self.lessons.currentRow()
        self.guide.present(self.walk, lesson == 0, lesson == self.lessons.count() - 1)
        self.controls.present(self.walk)
        self.stage.present(self.walk)


@guarded
class _LessonList(QListWidget):
    """All of them in one line. Where their names do not fit, only the open one has its name."""

    def __init__(self) -> None:
        super().__init__()
        named(self, "lessons", "Lessons").setFlow(QListWidget.Flow.LeftToRight)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        for index, script in enumerate(scripts()):
            self.addItem(script.short)
            item = self.item(index)
            item.setToolTip(tip(script.title))
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"Lesson {index + 1}: {script.title}")

    def fit(self) -> None:
        metrics = self.fontMetrics()
        self.setFixedHeight(height := metrics.height() + 14)
        names = [f"{index + 1}  {script.short}" for index, script in enumerate(scripts())]
        if sum(map(metrics.horizontalAdvance, names)) + 14 * len(names) > self.width():
            names = [name if index == self.currentRow() else str(index + 1) for index, name in enumerate(names)]
        spare = min((self.width() - sum(map(metrics.horizontalAdvance, names))) // len(names), 2 * height)
        for index, name in enumerate(names):
            self.item(index).setText(name)
            self.item(index).setSizeHint(QSize(metrics.horizontalAdvance(name) + spare, height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()
