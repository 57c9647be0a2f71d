"""The words of a step: its story, its question, the reveal, and Back and Next."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLineEdit

from cutline.lessons.script import Question
from cutline.lessons.walk import Reply, Walk
from cutline.text.problems import Problem
from cutline.ui.lessons.prose import Prose
from cutline.ui.widgets.areas import holder, scrolling
from cutline.ui.widgets.basics import ElidedLabel, button, card, column, label, link, literal, named, of_kind, row
from cutline.ui.widgets.refusal import refuse, withdraw

MOST_OPTIONS = 4


class Guide(QFrame):
    def __init__(self, act: Callable[..., None], turn: Callable[[int], None]) -> None:
        """`act(method, *values)` calls a method of the walk; `turn` goes so many steps on."""
        super().__init__()
        self._act = act
        self._keys: list[str] = []
        self._place, self._title = ElidedLabel(kind="muted"), label(kind="title", wrap=True)
        self.text = named(Prose(), "lessonText", "")
        self.question = named(Prose(bold=True), "lessonQuestion", "")
        self.options = [
            named(button("", partial(self._choose, at)), f"lessonOption{at}", "") for at in range(MOST_OPTIONS)
        ]
        for option in self.options:
            option.setStyleSheet("text-align: left")
            option.setMinimumWidth(100)
        self.field = named(QLineEdit(), "lessonGuess", "Your guess, in percent")
        self.field.setPlaceholderText("Your guess")
        self.field.returnPressed.connect(self._guess)
        check = named(button("Check", self._guess, "primary"), "lessonCheck", "")
        self._guessing = holder(row((self.field, 1), label("%"), 6, check))
        self._solve = named(link("Show me", partial(act, Walk.solve)), "lessonSolve", "Show me")
        self.verdict, self.reveal = named(Prose(bold=True), "lessonVerdict", ""), named(Prose(), "lessonReveal", "")
        self._answer = card(column(self.verdict, self.reveal, margin=(10, 8, 10, 8), spacing=4), "info")
        self._unmarked = named(label("Just a guess: it is not marked.", "muted", wrap=True), "lessonUnmarked", "")
        asked = column(self._unmarked, *self.options, self._guessing, row(self._solve, None), spacing=5)
        body = column(self._title, self.text, self.question, asked, self._answer, None, margin=(0, 0, 4, 0), spacing=10)
        self.scroller = scrolling(holder(body))
        self.scroller.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setAccessibleName("The lesson’s text")
        self._source = label(kind="muted", wrap=True)
        self._back = named(button("Back", partial(turn, -1)), "lessonBack", "")
        self.next = named(button("Next", partial(turn, 1)), "lessonNext", "")
        again = named(link("Start again", partial(act, Walk.restart_step)), "lessonRestart", "Start this step again")
        foot = row(self._back, again, None, self.next)
        of_kind(self, "card").setLayout(
            column(self._place, (self.scroller, 1), self._source, foot, margin=(14, 10, 10, 10), spacing=4)
        )

    def present(self, walk: Walk, is_first: bool, is_last: bool) -> None:
        step, reply, steps = walk.step, walk.reply, len(walk.script.steps)
        self._place.setText(f"{walk.script.title} · step {walk.index + 1} of {steps}")
        self._title.setText(step.title)
        self._source.setText(walk.script.source)
        if reply:
            self._show_reply(reply)
        else:
            self.text.say(walk.filled(step.text))
            self.question.say(walk.filled(step.question.text) if step.question else "")
            self.next.setAccessibleDescription("")
        self._answer.setVisible(reply is not None)
        self._ask(None if reply else step.question, {} if reply else walk.options())
        self._back.setEnabled(not (is_first and walk.index == 0))
        at_the_end = "Finish" if is_last else "Next lesson"
        self.next.setText("Next" if walk.index + 1 < steps else at_the_end)

    def _show_reply(self, reply: Reply) -> None:
        self.text.say(reply.text)
        self.question.say(reply.question)
        self.verdict.say(reply.verdict)
        self.reveal.say(reply.reveal)
        of_kind(self._answer, "warning" if reply.is_right is False else "info")
        self.next.setAccessibleDescription(f"{reply.verdict} {reply.reveal}".replace("*", ""))

    def _ask(self, question: Question | None, options: dict[str, str]) -> None:
        self._keys = list(options)
        self._unmarked.setVisible(question is not None and not question.is_marked)
        for at, option in enumerate(self.options):
            option.setVisible(at < len(options))
            option.setText(literal(options[self._keys[at]]) if at < len(options) else "")
        self._guessing.setVisible(question is not None and not (question.options or question.solution))
        self._solve.setVisible(question is not None and bool(question.solution))
        of_kind(self.next, "primary" if question is None else "secondary")

    def begin(self) -> None:
        """For a step that has just come into view."""
        withdraw(self)
        self.field.clear()
        self.scroller.verticalScrollBar().setValue(0)

    def bring_answer_into_view(self) -> None:
        bar = self.scroller.verticalScrollBar()
        QTimer.singleShot(30, self, lambda: bar.setValue(min(bar.maximum(), self._answer.y())))  # once it is laid out

    def take_focus(self) -> None:
        """Never on an option, which would look like a hint, and which one Enter too many would choose."""
        if self.field.isVisible():
            self.field.setFocus()
        else:
            (self.scroller if self._keys else self.next).setFocus()

    def _choose(self, at: int) -> None:
        self._act(Walk.choose, self._keys[at])
        self.next.setFocus()

    def _guess(self) -> None:
        withdraw(self)
        try:
            self._act(Walk.guess, self.field.text())
        except Problem as problem:
            refuse(self.field, problem)
        else:
            self.next.setFocus()
