"""Reading a further file as the open one was read, and giving it the same classes."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cutline.data.cases.classes import class_key
from cutline.data.codes import Codes, code_type
from cutline.data.dataset import Choices, Dataset, Model, ReadMatrix
from cutline.data.table import Column, Table
from cutline.stats.matrix import Matrix
from cutline.text.formats import listed, quoted
from cutline.text.problems import Problem
from cutline.work.progress import Progress

_Element = TypeVar("_Element", bound=np.generic)


def column_named(dataset: Dataset, name: str) -> Column:
    """By its name, or by its number counted from 1."""
    from cutline.data.read.columns import find_column

    return find_column(dataset.table, name)


def of_cases(dataset: Dataset, values: NDArray[_Element]) -> NDArray[_Element]:
    """From one value for each row of the table to one for each case."""
    rows = dataset.predictions.rows
    return values if rows is None else values[rows]


def dataset_part(dataset: Dataset, cases: Codes) -> Dataset:
    return replace(dataset, predictions=dataset.predictions.part(cases))


def same_roles(like: Dataset) -> Choices:
    """The choices that give another file's columns the roles that they have in this one."""
    labels = {model.predicted for model in like.roles.models if model.predicted}
    return replace(
        like.choices,
        truth=like.roles.truth,
        predicted=None if len(labels) > 1 else next(iter(labels), ""),
        scores=tuple(dict.fromkeys(name for model in like.roles.models for name in model.scores)),
        positive=like.predictions.positive,
    )


def with_classes(dataset: Dataset, classes: tuple[str, ...]) -> Dataset:
    """With these names for its classes, in this order. Some may have no cases."""
    own = dataset.predictions
    places = _places(own.classes, classes, dataset.name)
    if own.classes == classes:
        return dataset
    new = np.array(places, code_type(len(classes)))

    def moved(model: Model) -> Model:
        if len(places) < len(classes) and (
            model.class_scores is not None or (model.score is not None and len(classes) > 2)
        ):
            raise _other_classes(own.classes, classes, dataset.name)
        return replace(
            model,
            predicted=None if model.predicted is None else new[model.predicted],
            class_scores=None if model.class_scores is None else model.class_scores[:, np.argsort(places)],
            points_to=places[model.points_to],
        )

    positive = own.positive and classes[places[own.classes.index(own.positive)]]
    models = tuple(map(moved, own.models))
    return replace(
        dataset,
        predictions=replace(own, classes=classes, truth=new[own.truth], models=models, positive=positive),
    )


def matrix_with_classes(matrix: Matrix, classes: tuple[str, ...], name: str) -> Matrix:
    places, counts = _places(matrix.classes, classes, name), np.zeros((len(classes),) * 2, np.int64)
    counts[np.ix_(places, places)] = matrix.counts
    return Matrix(classes, counts)


def _places(own: tuple[str, ...], classes: tuple[str, ...], name: str) -> list[int]:
    by_key = {class_key(each): place for place, each in enumerate(classes)}
    places = [classes.index(each) if each in classes else by_key.get(class_key(each), -1) for each in own]
    if -1 in places or len(set(places)) < len(places):
        raise _other_classes(own, classes, name)
    return places


def _other_classes(own: tuple[str, ...], classes: tuple[str, ...], name: str) -> Problem:
    return Problem(
        f"{quoted(name)} has the classes {listed(own)}, not {listed(classes)}.",
        "Give the classes the same names in both.",
    )


def first_reading(source: Path | Table, tries: list[Choices], progress: Progress) -> Dataset | ReadMatrix:
    """With the first of these choices that suits the file."""
    from cutline.data.opening import open_files

    for choices in tries[:-1]:
        with suppress(Problem):
            return open_files([source], choices, progress=progress)
    return open_files([source], tries[-1], progress=progress)
