"""The lessons as they are written in resources/lessons: steps, questions and controls."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from cutline.assets import resource

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Control:
    """A slider over `stops` or, with `names`, a button for each of them."""

    key: str
    label: str
    stops: tuple[Any, ...]
    names: tuple[str, ...] = ()
    style: str = ""  # as after the colon of a placeholder
    seconds: float = 0  # how long Play takes from one end to the other; 0 for no Play
    plays_down: bool = False  # from the last stop to the first
    is_slow: bool = False  # each stop is a long simulation, which its topic remembers

    def nearest(self, value: float) -> int:
        return min(range(len(self.stops)), key=lambda index: abs(self.stops[index] - value))


@dataclass(frozen=True)
class Question:
    """Multiple choice with `options`, a task with `solution`, and otherwise a percentage to guess."""

    text: str
    answer: str  # the fact that holds the right option's key, the right number, or whether the task is done
    reveal: str
    options: Mapping[str, str] = field(default_factory=dict)
    solution: Values = field(default_factory=dict)
    then: Values = field(default_factory=dict)  # values that change with the reveal
    shows: tuple[str, ...] | None = None  # the parts from then on
    explore: bool = False  # the controls may be used before answering
    is_marked: bool = True  # False where nothing on screen tells the answer


@dataclass(frozen=True)
class LessonStep:
    title: str
    text: str
    shows: tuple[str, ...]  # parts of the window, or the lesson's own pictures
    topic: str = ""  # which of the lesson's scenes
    start: Values = field(default_factory=dict)
    controls: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ()
    now: str = ""  # a sentence that follows the controls
    question: Question | None = None


@dataclass(frozen=True, eq=False)
class Script:
    key: str
    title: str
    short: str
    source: str  # where its data come from
    start: Values
    controls: Mapping[str, Control]
    steps: tuple[LessonStep, ...]


@cache
def scripts() -> tuple[Script, ...]:
    """In the order of their files, which are named as in 1-outcomes.toml."""
    paths = sorted(resource("lessons").glob("[0-9]*-*.toml"), key=lambda path: int(path.stem.partition("-")[0]))
    return tuple(_script(path.stem.partition("-")[2], tomllib.loads(path.read_text("utf-8"))) for path in paths)


def _script(key: str, written: dict[str, Any]) -> Script:
    controls = {name: _control(name, **entry) for name, entry in written.get("controls", {}).items()}
    steps = tuple(_step(**entry) for entry in written["steps"])
    return Script(key, written["title"], written["short"], written["source"], written["start"], controls, steps)


def _control(key: str, span: list[float] | None = None, **written: Any) -> Control:
    if span:
        first, last, step = span
        written["stops"] = [round(first + step * index, 10) for index in range(round((last - first) / step) + 1)]
    return Control(key, **_frozen(written))


def _step(question: dict[str, Any] | None = None, **written: Any) -> LessonStep:
    return LessonStep(**_frozen(written), question=Question(**_frozen(question)) if question else None)


def _frozen(written: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in written.items()}
