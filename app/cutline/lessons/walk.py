"""One learner's way through one lesson. Its values are the only state: everything on show follows from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from string import Formatter
from typing import Any

from cutline.lessons.scene import Scene
from cutline.lessons.script import Control, LessonStep, Script, Values
from cutline.lessons.topics import TOPICS
from cutline.stats.matrix import Outcomes
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.problems import Problem

_EXACT = 0.01
_CLOSE = 0.05  # a guess this near counts as right


@dataclass(frozen=True)
class Reply:
    """A step's words as they stood when it was answered. The controls move on from there; the story does not."""

    is_right: bool | None  # None for a guess that gets no mark
    verdict: str
    text: str
    question: str
    reveal: str


class Walk:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.index = 0
        self._values: dict[int, Values] = {}
        self._replies: dict[int, Reply] = {}
        self.evaluation: Evaluation | None = None
        self.go(0)

    @property
    def step(self) -> LessonStep:
        return self.script.steps[self.index]

    @property
    def values(self) -> Values:
        return self._values.get(self.index, {**self.script.start, **self.step.start})

    @property
    def reply(self) -> Reply | None:
        return self._replies.get(self.index)

    @property
    def is_locked(self) -> bool:
        """Until a question is answered, nothing that would give it away can be moved."""
        question = self.step.question
        return not (question is None or question.explore or question.solution or self.reply)

    @property
    def shows(self) -> tuple[str, ...]:
        question = self.step.question
        return question.shows if question and question.shows and self.reply else self.step.shows

    @property
    def controls(self) -> tuple[Control, ...]:
        return tuple(self.script.controls[key] for key in self.step.controls)

    def go(self, index: int) -> None:
        self.index = index
        self._work_out()

    def scenes_ahead(self) -> list[Callable[[], Scene]]:
        """Of a slow slider. Made while the learner reads, they let it answer at once."""
        topic, slow = TOPICS[self.script.key][self.step.topic], [each for each in self.controls if each.is_slow]
        return [partial(topic, {**self.values, control.key: stop}) for control in slow for stop in control.stops]

    def restart_step(self) -> None:
        self._values.pop(self.index, None)
        self._replies.pop(self.index, None)
        self._work_out()

    def move(self, **changes: object) -> None:
        self._values[self.index] = {**self.values, **changes}
        self._work_out()
        question = self.step.question
        if question and question.solution and not self.reply and self.fact(question.answer):
            self._record(True, "Done.")

    def adopt(self, study: Study) -> None:
        """Take over what a real panel changed, where the lesson has a value for it."""
        own = self.scene.study
        assert own is not None
        if not self.is_locked and study.cutoffs != own.cutoffs and "threshold" in self.values:
            threshold, slider = Evaluation(study).threshold, self.script.controls.get("threshold")
            # Scores are as coarse as the slider, so its next stop gives the same counts, and reads the same.
            self.move(threshold=next((at for at in slider.stops if at >= threshold), 1.0) if slider else threshold)
        elif not self.is_locked and study.positive != own.positive and "positive" in self.values:
            self.move(positive=study.positive)

    def choose(self, key: str) -> None:
        assert self.step.question is not None
        correct = self.fact(self.step.question.answer)
        answer = self.options()[correct]
        if not self.step.question.is_marked:
            self._record(None, f"The answer: {answer}")
        else:
            self._record(key == correct, f"{'Right' if key == correct else 'Not quite. The answer'}: {answer}")

    def guess(self, typed: str) -> None:
        assert self.step.question is not None
        if not typed.strip():
            raise Problem("Type your guess first.", "Any number from 0 to 100 will do.")
        share = formats.parse_number(typed.strip().removesuffix("%")) / 100
        if not 0 <= share <= 1:
            raise Problem("A percentage lies between 0 and 100.")
        truth = self.fact(self.step.question.answer)
        both = f"You said {text_of(share, '%g')}; it is {text_of(truth, '%')}."
        if not self.step.question.is_marked:
            self._record(None, both)
            return
        miss = round(abs(share - truth), 9)
        verdict = "Close." if miss <= _CLOSE else "Not quite."
        if miss < _EXACT:
            verdict = "Right."
        self._record(miss <= _CLOSE, f"{verdict} {both}")

    def solve(self) -> None:
        """Do the task for the learner. A solution that is text names the fact that holds the value."""
        assert self.step.question is not None
        solution = self.step.question.solution.items()
        self.move(**{key: self.fact(value) if isinstance(value, str) else value for key, value in solution})

    def fact(self, name: str) -> Any:
        if name in self.scene.facts:
            return self.scene.facts[name]
        if name in self.values:
            return self.values[name]
        assert self.evaluation is not None, name
        if name in METRICS:
            return self.evaluation.estimate(name).value
        outcomes: Outcomes = self.evaluation.evidence.outcomes
        return outcomes.tp + outcomes.fp if name == "called" else getattr(outcomes, name)

    def filled(self, text: str) -> str:
        """The text with each {fact} or {fact:style} replaced."""
        return "".join(
            words + (text_of(self.fact(name), style or "") if name else "")
            for words, name, style, _ in Formatter().parse(text.strip())
        )

    def options(self) -> dict[str, str]:
        return (
            {key: self.filled(text) for key, text in self.step.question.options.items()} if self.step.question else {}
        )

    def _work_out(self) -> None:
        self.scene: Scene = TOPICS[self.script.key][self.step.topic](self.values)
        self.evaluation = Evaluation(self.scene.study) if self.scene.study else None

    def _record(self, is_right: bool | None, verdict: str) -> None:
        question = self.step.question
        assert question is not None
        asked = self.filled(self.step.text), self.filled(question.text)
        self._values[self.index] = {**self.values, **question.then}
        self._work_out()
        self._replies[self.index] = Reply(is_right, verdict, *asked, self.filled(question.reveal))


def text_of(value: Any, style: str) -> str:
    """Styles: % and %1 for a percentage with so many places, %g for one as typed, 2 for decimal places."""
    if value is None:
        return formats.DASH
    if isinstance(value, str):
        return value
    if style == "%g":
        return formats.share_text(value)
    if style.startswith("%"):
        return formats.percent(value, int(style[1:] or 0))
    return formats.fixed(value, int(style)) if style else formats.brief(value, 3)
