"""Every kind of model, once. Importing this does not import scikit-learn; `Learner.load` does."""

import importlib
import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from cutline.crossval.cases import Feature
from cutline.crossval.learners import coding
from cutline.crossval.learners.base import Fit, Params
from cutline.text import formats
from cutline.text.problems import Problem

MOST_CANDIDATES = 200


@dataclass(frozen=True)
class Parameter:
    key: str
    name: str
    meaning: str
    grid: tuple[float, ...]
    range: tuple[float, float]
    whole: bool = False
    more_is_simpler: bool = False

    def checked(self, values: Sequence[float]) -> tuple[float, ...]:
        low, high = self.range
        if not values:
            raise Problem(f"{self.name} has no value.", f"Give one or more, such as {formats.exact(self.grid[0])}.")
        for value in values:
            if not low <= value <= high or (self.whole and value != int(value)):
                kind = "whole numbers" if self.whole else "numbers"
                raise Problem(
                    f"{self.name} cannot be {formats.exact(value)}.",
                    f"Use {kind} from {formats.exact(low)} to {formats.exact(high)}.",
                )
        return tuple(dict.fromkeys(int(value) if self.whole else float(value) for value in values))


@dataclass(frozen=True)
class Learner:
    key: str
    name: str
    about: str
    parameters: tuple[Parameter, ...]  # the one that governs complexity most comes first
    fit: str  # its module and class within this package
    # A rough guess at the seconds that one core takes for one split, from its rows, coded columns and candidates.
    seconds: Callable[[int, int, list[dict[str, float]]], float]
    width: Callable[[Sequence[Feature]], int] = coding.width  # about how many numbers it holds for each row
    class_power: float = 0  # the time grows with this power of the classes beyond the first
    # The bytes that one fit holds besides its numbers, from its rows, classes and candidates.
    memory: Callable[[int, int, list[dict[str, float]]], float] = lambda rows, classes, grid: 0

    def parameter(self, key: str) -> Parameter:
        return next(parameter for parameter in self.parameters if parameter.key == key)

    def completed(self, params: Params) -> Params:
        """A candidate from before the learner gained a parameter gets the first value of that parameter's grid."""
        return tuple(({each.key: each.grid[0] for each in self.parameters} | dict(params)).items())

    def load(self) -> type[Fit]:
        module, name = self.fit.split(".")
        kind: type[Fit] = getattr(importlib.import_module(f"cutline.crossval.learners.{module}"), name)
        return kind


@dataclass(frozen=True)
class ModelGrid:
    """A learner and, by name, the values to try for its parameters."""

    key: str
    values: tuple[tuple[str, tuple[float, ...]], ...] = ()

    @classmethod
    def of(cls, key: str, given: Mapping[str, Sequence[float]] | None = None) -> "ModelGrid":
        if key not in LEARNERS:
            raise Problem(f"There is no model called {formats.quoted(key)}.", f"Use {', '.join(LEARNERS)}.")
        given, parameters = given or {}, {parameter.key: parameter for parameter in LEARNERS[key].parameters}
        if unknown := [name for name in given if name not in parameters]:
            raise Problem(f"{formats.quoted(key)} has no {formats.listed(unknown)}.", f"Use {', '.join(parameters)}.")
        values = {name: parameter.checked(given.get(name, parameter.grid)) for name, parameter in parameters.items()}
        if math.prod(map(len, values.values())) > MOST_CANDIDATES:
            raise Problem(f"A model can try at most {MOST_CANDIDATES} settings.", "Give fewer values.")
        return cls(key, tuple(values.items()))

    @property
    def learner(self) -> Learner:
        return LEARNERS.get(self.key, BASELINE)

    @property
    def candidates(self) -> tuple[Params, ...]:
        return tuple(itertools.product(*([(key, value) for value in values] for key, values in self.values)))

    @property
    def settings(self) -> list[dict[str, float]]:
        return [dict(self.learner.completed(params)) for params in self.candidates]

    @property
    def varied(self) -> list[str]:
        return [key for key, values in self.values if len(values) > 1]

    def tried(self, key: str) -> tuple[float, ...]:
        return dict(self.values).get(key, self.learner.parameter(key).grid[:1])

    def simplest_first(self) -> list[int]:
        def complexity(params: Params) -> list[float]:
            return [-value if self.learner.parameter(key).more_is_simpler else value for key, value in params]

        keys = list(map(complexity, self.candidates))
        return sorted(range(len(keys)), key=keys.__getitem__)

    def along(self, key: str, through: int) -> list[int]:
        """The candidates that differ from one of them in this parameter alone, simplest first."""
        others = [[pair for pair in params if pair[0] != key] for params in self.candidates]
        return [index for index in self.simplest_first() if others[index] == others[through]]

    def describe(self, params: Params) -> str:
        """'cp = 0.01', naming the parameters that vary, or else the first."""
        shown = [pair for pair in params if pair[0] in self.varied] or params[:1]
        return ", ".join(f"{key} = {formats.exact(value)}" for key, value in shown)


def _boosting_seconds(rows: int, width: int, grid: list[dict[str, float]]) -> float:
    fits = len({(each["depth"], each["rate"]) for each in grid})
    return fits * max(each["rounds"] for each in grid) * (1e-3 + 3e-5 * width + rows * (4e-8 + 4e-9 * width))


def _forest_bytes(rows: int, classes: int, grid: list[dict[str, float]]) -> float:
    nodes = rows * min(0.5, 4 / min(each["split"] for each in grid))
    return max(each["trees"] for each in grid) * nodes * (64 + 8 * classes)


def _growing(rows: int, width: float) -> float:
    return 3.2e-9 * rows * width * math.log2(rows + 2) ** 2


BASELINE = Learner(
    "baseline", "Naive baseline", "Ignores the predictors and always guesses the commonest class.", (), "base.Fit",
    lambda rows, width, grid: 3e-4 + 3e-8 * rows, len,
)  # fmt: skip

_TABLE = (
    Learner(
        "logistic", "Logistic regression", "Adds up a weight for each predictor. Easy to explain.",
        (
            Parameter(
                "penalty", "Penalty", "Shrinks the weights towards zero (ridge). 0 is ordinary logistic regression.",
                (0, 1, 10), (0, 1e12), more_is_simpler=True,
            ),
        ),
        "logistic.Logistic",
        lambda rows, width, grid: len(grid) * (3e-3 + rows * width * (2e-8 + 3e-10 * min(width, 500))),
        coding.sparse_width, class_power=1.5,
    ),
    Learner(
        "tree", "Classification tree", "Asks a series of yes-or-no questions, and can be drawn.",
        (
            Parameter(
                "cp", "cp", "As in rpart, the share of the errors that a question must remove. Less grows more.",
                (0.0005, 0.001, 0.005, 0.05), (0, 1), more_is_simpler=True,
            ),
        ),
        "tree.Tree", lambda rows, width, grid: 2e-3 + _growing(rows, width), len,
    ),
    Learner(
        "boosting", "Gradient boosting", "Adds up many small trees, each mending the last. Often the most accurate.",
        (
            Parameter(
                "rounds", "Rounds", "How many trees are added. More follow the data more closely.",
                (10, 20, 30, 45, 60), (1, 5000), whole=True,
            ),
            Parameter("depth", "Depth", "The questions that each tree asks in a row.", (4,), (1, 30), whole=True),
            Parameter("rate", "Rate", "How much of each tree is added.", (0.15,), (1e-4, 1)),
        ),
        "boosting.Boosting", _boosting_seconds, len, class_power=1,
    ),
    Learner(
        "knn", "k-nearest neighbours", "Lets the most similar cases vote.",
        (
            Parameter(
                "k", "Neighbours", "How many cases vote. Fewer follow the data more closely.",
                (5, 11, 21, 41), (1, 1000), whole=True, more_is_simpler=True,
            ),
        ),
        "neighbours.Neighbours",
        lambda rows, width, grid: 3e-3 + 4e-6 * rows + (rows * rows * 1.2e-11 * (width + 20)) * (width > 7),
    ),
    Learner(
        "forest", "Random forest", "Averages many varied trees. Often accurate, but slower.",
        (
            Parameter(
                "split", "Smallest split", "The fewest cases that a branch divides. Fewer follow the data closely.",
                (2, 10, 40, 160), (2, 1e6), whole=True, more_is_simpler=True,
            ),
            Parameter("trees", "Trees", "More are steadier and slower.", (100,), (1, 5000), whole=True),
        ),
        "forest.Forest",
        lambda rows, width, grid: max(each["trees"] for each in grid) * (1e-3 + 0.8 * _growing(rows, width**0.5)),
        len, memory=_forest_bytes,
    ),
    Learner(
        "svm", "Support vector machine", "Draws a smooth boundary. Slow on large tables.",
        (
            Parameter(
                "cost", "Cost", "The price of a case on the wrong side. Higher bends the boundary more.",
                (0.25, 1, 4), (1e-6, 1e6),
            ),
        ),
        "svm.Svm", lambda rows, width, grid: len(grid) * (2e-3 + rows**2.1 * 1.5e-10 * (width + 30)),
        memory=lambda rows, classes, grid: min(50_000 * rows, 2e8),
    ),
    Learner(
        "network", "Neural network", "One small hidden layer, which can learn curves and interactions.",
        (
            Parameter("size", "Hidden units", "More can learn more intricate patterns.", (1, 3, 8), (1, 500), True),
            Parameter("decay", "Decay", "Shrinks the weights towards zero.", (1,), (0, 1e6), more_is_simpler=True),
        ),
        "network.Network",
        lambda rows, width, grid: sum(0.02 + rows * (4e-6 + 4e-8 * (width + 20) * each["size"]) for each in grid),
    ),
)  # fmt: skip
LEARNERS: dict[str, Learner] = {learner.key: learner for learner in _TABLE}
