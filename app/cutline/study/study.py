"""The data or typed counts, and every choice made about them, as one immutable value."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from cutline.crossval.results.result import CrossValidation
from cutline.data.dataset import Choices, Dataset, ReadMatrix
from cutline.data.table import Source
from cutline.stats.matrix import Matrix
from cutline.stats.rules import Rule
from cutline.study.settings import Settings
from cutline.text.problems import Problem

CellCost = tuple[str, str, float | str]  # an actual class, a predicted class, and a cost or a column of them
_Kind = TypeVar("_Kind", bound=Settings)


@dataclass(frozen=True)
class Cutoff:
    """How one model's scores become classes. With neither a threshold nor a rule, it is the starting point."""

    threshold: float | None = None
    rule: Rule | None = None
    for_class: str | None = None  # the class that was positive when it was set, so that changing that moves no count

    @property
    def for_other_scores(self) -> "Cutoff":
        """A rule suits any scores, and a threshold only its own."""
        return self if self.rule else Cutoff()


@dataclass(frozen=True)
class Holdout:
    """The study's data are test cases; rules choose the cut-off on these other cases."""

    validation: Dataset  # with the same classes and models as the test cases
    whole: Dataset | None = None  # where one file was split: that file, and below, how
    column: str = ""
    values: tuple[str, str] = ("", "")  # what the column holds for validation and for test cases


@dataclass(frozen=True)
class TaskChoices:
    """What was chosen for a task that is not on show. The fields are as in `Study`."""

    name: str
    choices: Choices
    positive: str | None
    positive_is_guess: bool
    order: tuple[str, ...]
    model: int
    cutoffs: tuple[Cutoff, ...]
    costs: tuple[CellCost, ...]
    prevalence: float | None
    settings: tuple[Settings, ...]


@dataclass(frozen=True)
class Study:
    data: Dataset | None = None
    opened: ReadMatrix | None = None  # a file that holds a matrix, in place of `data`
    typed: Matrix | None = None  # the user's own counts; beside a file they are a what-if
    rows_assumed: bool = False  # nothing said which way round the matrix is
    positive: str | None = None  # with several classes, the one set against the rest, if one was chosen
    positive_is_guess: bool = False
    order: tuple[str, ...] = ()  # of the file's classes
    model: int = 0  # the one that the matrix shows
    cutoffs: tuple[Cutoff, ...] = ()  # one for each model
    costs: tuple[CellCost, ...] = ()
    prevalence: float | None = None  # a what-if share of the positive class
    beta: float = 2.0
    holdout: Holdout | None = None
    settings: tuple[Settings, ...] = ()  # of the analyses; see `setting`
    notes: str = ""
    crossval: CrossValidation | None = None
    other_tasks: tuple[TaskChoices, ...] = ()  # those that have been on show

    @classmethod
    def of(cls, content: Dataset | ReadMatrix) -> "Study":
        if isinstance(content, ReadMatrix):
            return cls(
                opened=content,
                rows_assumed=content.rows_assumed,
                positive=content.positive,
                positive_is_guess=content.positive_is_guess,
                order=content.matrix.classes,
            )
        predictions = content.predictions
        return cls(
            data=content,
            positive=predictions.positive,
            positive_is_guess=predictions.positive_is_guess,
            order=predictions.classes,
            cutoffs=(Cutoff(),) * len(predictions.models),
        )

    @classmethod
    def blank(cls) -> "Study":
        return cls(typed=Matrix.of(("yes", "no"), [[0, 0], [0, 0]]), positive="yes")

    def setting(self, kind: type[_Kind]) -> _Kind | None:
        return next((each for each in self.settings if isinstance(each, kind)), None)

    def with_setting(self, value: Settings) -> "Study":
        """In a fixed order, so that studies with the same settings are equal."""
        others = self.without_setting(type(value)).settings
        return replace(self, settings=tuple(sorted((*others, value), key=lambda each: type(each).__name__)))

    def without_setting(self, kind: type[Settings]) -> "Study":
        return replace(self, settings=tuple(each for each in self.settings if not isinstance(each, kind)))

    @property
    def has_file(self) -> bool:
        return self.data is not None or self.opened is not None

    @property
    def is_what_if(self) -> bool:
        return self.has_file and self.typed is not None

    @property
    def sources(self) -> tuple[Source, ...]:
        if self.data is not None:
            return self.data.table.sources
        return (self.opened.source,) if self.opened else ()

    @property
    def further_sources(self) -> tuple[Source, ...]:
        """The file that the cut-off was chosen on, if it is another, and those added for comparison."""
        chosen_on = [self.holdout.validation] if self.holdout and self.holdout.whole is None else []
        added = [dataset for each in self.settings for dataset in each.datasets]
        return tuple(source for dataset in (*chosen_on, *added) for source in dataset.table.sources)

    @property
    def source_paths(self) -> tuple[Path, ...]:
        """The files that an export must never overwrite."""
        own = (source.path for source in (*self.sources, *self.further_sources) if source.path)
        return (*own, *(self.crossval.source_paths if self.crossval else ()))

    @property
    def name(self) -> str:
        return " + ".join(source.title for source in self.sources) or "Typed matrix"

    def prevalence_of(self, name: str) -> float | None:
        """The supposed share of one of two classes."""
        if self.prevalence is None or (self.data is not None and len(self.data.predictions.classes) > 2):
            return None
        return self.prevalence if name == self.positive else 1 - self.prevalence

    def with_cutoff(self, model: int, cutoff: Cutoff) -> "Study":
        return replace(self, cutoffs=(*self.cutoffs[:model], cutoff, *self.cutoffs[model + 1 :]))

    def with_each_cutoff(self, cutoff: Cutoff) -> "Study":
        return replace(self, cutoffs=(cutoff,) * len(self.cutoffs))

    def refuse_if_locked(self) -> None:
        if self.holdout is not None:
            raise Problem(
                "The cut-off is locked: moving it while looking at the test cases would spoil the test.",
                "Pick a rule, which chooses on the validation cases, or unlock it on the Cut-off page.",
            )
