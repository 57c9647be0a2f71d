"""The data or typed counts, and every choice made about them, as one immutable value."""

from dataclasses import dataclass
from pathlib import Path

from cutline.intake.dataset import Dataset, ReadMatrix
from cutline.intake.table import Source
from cutline.stats.matrix import Matrix
from cutline.stats.rules import Rule
from cutline.study.validation.result import Validation


@dataclass(frozen=True)
class Cutoff:
    """How one model's scores become classes. With neither a threshold nor a rule, it is the starting point."""

    threshold: float | None = None
    rule: Rule | None = None
    for_class: str | None = None  # the class that was positive when it was set, so that changing that moves no count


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
    costs: tuple[tuple[str, str, float], ...] = ()  # actual class, predicted class, cost
    prevalence: float | None = None  # a what-if share of the positive class
    beta: float = 2.0
    notes: str = ""
    validation: Validation | None = None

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
    def source_paths(self) -> tuple[Path, ...]:
        """The files that an export must never overwrite."""
        return tuple(source.path for source in self.sources if source.path)

    @property
    def name(self) -> str:
        return " + ".join(source.name for source in self.sources) or "Typed matrix"
