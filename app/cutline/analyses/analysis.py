"""What an analysis is: all that the window, the command line, Python and reports need to know of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from cutline.charts.json_values import Json
from cutline.charts.section import Section
from cutline.study.evaluation import Evaluation
from cutline.study.settings import Settings
from cutline.study.study import Study
from cutline.text.options import Given, Option
from cutline.text.problems import Problem

Fact = tuple[str, str]  # a name and a value, for someone who wants to repeat the work
_SMALL = 100_000  # cases; up to here, what the data supports adds no noticeable time to a report


class WindowPage(NamedTuple):
    key: str
    title: str
    question: str


OVERVIEW = WindowPage("overview", "Overview", "How good is it?")
CUTOFF = WindowPage("cutoff", "Cut-off", "Where should it go, and will it hold?")
IN_PRACTICE = WindowPage("practice", "In practice", "What will it do for us?")
COMPARE = WindowPage("compare", "Compare", "Which is better?")
WEAK_SPOTS = WindowPage("weak-spots", "Weak spots", "Where and when does it fail?")
CALIBRATION = WindowPage("calibration", "Calibration", "Can the probabilities be believed?")
CASES = WindowPage("cases", "Cases", "Which rows?")
PAGES = (OVERVIEW, CUTOFF, IN_PRACTICE, COMPARE, WEAK_SPOTS, CALIBRATION, CASES)


class Stage(IntEnum):
    """The order in which options are applied."""

    CASES = 0  # which cases are judged
    SETTINGS = 1
    CUTOFF = 2  # late, since a rule needs the costs and reaches the added models
    TASKS = 3  # passes that cut-off on
    USE = 4  # of the cut-off, once it is settled


def always(evaluation: Evaluation) -> bool:
    return True


def never(evaluation: Evaluation) -> bool:
    return False


class Part(NamedTuple):
    key: str  # of its section
    name: str  # on its page
    build: Callable[[Evaluation], Section]  # raises a Problem where the data cannot fill it
    is_reported: Callable[[Evaluation], bool] = always  # beyond its page
    is_detail: bool = False  # only a full report needs it
    is_shown: Callable[[Evaluation], bool] = always  # on its page; computes nothing
    is_open: Callable[[Evaluation], bool] = never  # unfolded unasked, as a page's first part always is


def _no_section(evaluation: Evaluation) -> Section:
    raise Problem("Only the window shows this.")


def window_part(
    key: str,
    name: str,
    is_shown: Callable[[Evaluation], bool] = always,
    is_open: Callable[[Evaluation], bool] = never,
) -> Part:
    """One that has a widget of its own and no section."""
    return Part(key, name, _no_section, is_reported=never, is_shown=is_shown, is_open=is_open)


@dataclass(frozen=True, kw_only=True)
class Analysis:
    key: str
    title: str
    page: WindowPage
    parts: tuple[Part, ...]
    made: Callable[[Evaluation], bool] = never  # whether the user set it up; computes nothing
    is_supported: Callable[[Evaluation], bool] = never  # by the data, with no setting up; likewise
    optional: bool = False  # only ever given on request
    is_offered: Callable[[Evaluation], bool] = never  # its page also shows it here, so that it can be set up
    settings: tuple[type[Settings], ...] = ()

    score_options: tuple[Option[object], ...] = ()  # need a row for each case
    count_options: tuple[Option[object], ...] = ()  # serve a bare matrix too
    stage: Stage = Stage.SETTINGS
    apply: Callable[[Study, Given], Study] = lambda study, given: study
    export: Callable[[Evaluation, Given], None] = lambda evaluation, given: None

    model_json: Callable[[Evaluation], Json] = lambda evaluation: {}  # keys for each model
    shown_json: Callable[[Evaluation], Json] = lambda evaluation: {}  # further ones, if it was asked for by name
    study_json: Callable[[Evaluation], Json] = lambda evaluation: {}  # keys at the top
    facts: Callable[[Evaluation], Iterable[Fact]] = lambda evaluation: ()
    upshot: Callable[[Evaluation], Iterable[str]] = lambda evaluation: ()  # sentences for a report's opening

    @property
    def has_sections(self) -> bool:
        return any(part.build is not _no_section for part in self.parts)

    def applies(self, evaluation: Evaluation) -> bool:
        return self.made(evaluation) or self.is_supported(evaluation)

    def is_default(self, evaluation: Evaluation) -> bool:
        """Whether a report has it unasked."""
        is_small = evaluation.predictions is None or len(evaluation.predictions) <= _SMALL
        return self.made(evaluation) or (is_small and not self.optional)

    def sections(self, evaluation: Evaluation, with_details: bool = True) -> Iterator[Section]:
        """Parts that the data cannot fill are passed over, but if that is all of them, the reason is raised."""
        parts = [part for part in self.parts if part.is_reported(evaluation) and (with_details or not part.is_detail)]
        problems = []
        for part in parts:
            try:
                yield part.build(evaluation)
            except Problem as problem:
                problems.append(problem)
        if problems and len(problems) == len(parts):
            raise problems[0]
