"""Finding the same cases in two files."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cutline.data.cases import findings
from cutline.data.dataset import Dataset, Predictions
from cutline.data.table import LeftOut
from cutline.stats.cases import Codes
from cutline.study.matching import dataset_part, of_cases


def paired(other: Dataset, own: Dataset) -> Dataset | None:
    """`other` with the weights and clusters of `own`, if the ids or the run of actual classes show the same cases.

    It keeps the cases that `own` lacks, unless their weight or cluster is then unknown.
    """
    shared = _by_id(own, other)
    if shared is None:
        truth = own.predictions.truth
        is_sorted = np.count_nonzero(np.diff(truth)) < len(own.predictions.classes)  # any two files could agree so
        if _id_column(own, other) or is_sorted or not _same_truth(own, other):
            return None
        shared = (np.arange(len(truth)),) * 2
    mine, theirs = shared
    given, kept = own.predictions.cases, other.predictions.cases
    lacks_design = (given.weights is not None and kept.weights is None) or (
        given.clusters is not None and kept.clusters is None
    )
    if not lacks_design:
        return dataset_part(other, theirs) if len(theirs) == len(other.predictions) else other
    part = other.predictions.part(theirs)
    unshared = np.delete(of_cases(other, np.arange(len(other.table))), theirs)
    left_out = (LeftOut(findings.not_in_open_file(), unshared),) if len(unshared) else ()
    return replace(other, predictions=replace(part, cases=given.take(mine), left_out=(*part.left_out, *left_out)))


def side_by_side(own: Dataset, other: Dataset) -> Predictions | None:
    """The cases that two files share, by id or else row by row, with the models of `own` and then those of `other`."""
    first, second = own.predictions, other.predictions
    if shared := _by_id(own, other):
        first, second = first.part(shared[0]), second.part(shared[1])
    elif not _same_truth(own, other):
        return None
    return replace(first, models=(*first.models, *second.models))


def _same_truth(first: Dataset, second: Dataset) -> bool:
    """Whether the rows can be the same cases, one by one. Counted rows are no single cases."""
    if first.predictions.cases.counts is not None or second.predictions.cases.counts is not None:
        return False
    return np.array_equal(first.predictions.truth, second.predictions.truth)


def _id_column(own: Dataset, other: Dataset) -> str | None:
    names = (own.roles.id, other.roles.id, own.roles.cluster)
    return next((name for name in names if name in own.table.names and name in other.table.names), None)


def _by_id(own: Dataset, other: Dataset) -> tuple[Codes, Codes] | None:
    """The shared cases' places in each file, if most are shared and have the same truth in both.

    Rows of one id are matched in turn, and only where both files have equally many.
    """
    name = _id_column(own, other)
    if name is None or own.roles.count or other.roles.count:
        return None
    import pandas as pd

    as_text = any(dataset.table.column(name).levels is not None for dataset in (own, other))
    frames = []
    for dataset in (own, other):
        frame = pd.DataFrame(
            {"id": _ids(dataset, name, as_text), "place": np.arange(len(dataset.predictions))}
        ).dropna()
        rows = frame.groupby("id", sort=False)["place"]
        frames.append(frame.assign(turn=rows.cumcount(), turns=rows.transform("size")))
    shared = frames[0].merge(frames[1], on=["id", "turn", "turns"])
    mine, theirs = shared["place_x"].to_numpy(), shared["place_y"].to_numpy()
    is_most = 2 * len(shared) > min(len(own.predictions), len(other.predictions))
    if not is_most or not np.array_equal(own.predictions.truth[mine], other.predictions.truth[theirs]):
        return None
    return mine, theirs


def _ids(dataset: Dataset, name: str, as_text: bool) -> NDArray[np.generic]:
    column = dataset.table.column(name)
    if not as_text:
        return of_cases(dataset, column.values)
    column = column.as_written()
    texts = np.array([*(column.levels or ()), None], dtype=object)
    return np.asarray(texts[of_cases(dataset, column.values)])
