"""Folds and predictions, as CSV or as a workbook."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cutline.crossval.predictions import predictions_table
from cutline.crossval.results.result import CrossValidation, paths_of
from cutline.crossval.schemes import SCHEMES
from cutline.crossval.setup.preparing import Prepared
from cutline.data.table import Column, Table
from cutline.data.writing import write_table
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.work.progress import Progress, unwatched

Marks = tuple[str, str]  # a CSV file's separator and decimal mark
_USUAL: Marks = ",", "."
_MOST_CELLS = 200_000_000


def write_folds(prepared: Prepared, target: Path, marks: Marks = _USUAL, progress: Progress = unwatched) -> None:
    """A line for each case: its fold in each repeat or, where there are no folds, its side in each split."""
    job, scheme, count = prepared.job, prepared.setup.design.scheme, prepared.case_count
    by_fold = not SCHEMES[scheme].overlapping and scheme != "forward"
    if count * (job.splits[-1].repeat + 1 if by_fold else len(job.splits)) > _MOST_CELLS:
        raise Problem(f"The folds would fill over {formats.count(_MOST_CELLS)} cells.", "Use fewer repeats.")
    part = np.isin(np.arange(count), job.parts[1]).astype(np.int8)
    columns = [Column("row", prepared.rows[:count] + 1.0), Column("part", part, ("cross-validation", "final test"))]
    columns += _fold_columns(prepared) if by_fold else _side_columns(prepared)
    write_table(Table(tuple(columns), ()), target, paths_of(prepared.table, prepared.test_table), progress, *marks)


def write_predictions(
    crossval: CrossValidation, target: Path, marks: Marks = _USUAL, progress: Progress = unwatched
) -> None:
    write_table(predictions_table(crossval), target, crossval.source_paths, progress, *marks)


def _fold_columns(prepared: Prepared) -> Iterator[Column]:
    job = prepared.job
    folds = np.full((job.splits[-1].repeat + 1, prepared.case_count), np.nan)
    for split in job.splits:
        folds[split.repeat, job.sides(split)[1]] = split.fold + 1
    for repeat, values in enumerate(folds, 1):
        yield Column(f"fold_repeat_{repeat}" if len(folds) > 1 else "fold", values)


def _side_columns(prepared: Prepared) -> Iterator[Column]:
    for number, (train, test) in enumerate(map(prepared.job.sides, prepared.job.splits), 1):
        times = np.bincount(train, minlength=prepared.case_count)
        codes = np.where(times, times, -1)
        codes[test] = 0
        yield Column(f"split_{number}", codes, ["test", "train", *(f"train x{n}" for n in range(2, times.max() + 1))])
