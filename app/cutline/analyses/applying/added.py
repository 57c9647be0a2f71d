"""The columns that one model adds to a new file."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.analyses import undecided_zone
from cutline.analyses.applying.marks import Marks
from cutline.analyses.applying.new_scores import NewScores, column_in, new_scores, score_for
from cutline.analyses.applying.record import Applied
from cutline.analyses.applying.summing import flags_low_scores, record_of
from cutline.analyses.automation import choice as automation
from cutline.analyses.calls import predicted_by
from cutline.analyses.recalibration import correction_of, is_corrected
from cutline.analyses.top_class import confidence_in, has_confidence
from cutline.data.cases.scores import read_numbers
from cutline.data.dataset import Model
from cutline.data.table import Column, Table
from cutline.stats.cases import Codes
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import flagged_text
from cutline.text.formats import quoted
from cutline.text.problems import Problem
from cutline.work.progress import Progress

_CORRECTED_PLACES = 6


class Added(NamedTuple):
    columns: list[Column]  # if any row is marked, the last says why
    record: Applied
    marks: Marks

    def named(self, name: str) -> "Added":
        """To stand beside other models' columns."""
        columns = [replace(column, name=f"{column.name}_{name}") for column in self.columns]
        return Added(columns, replace(self.record, model=name), self.marks)


def threshold_of(evaluation: Evaluation) -> float | None:
    """The one on show. None where the largest of several scores decides, or the new file's own labels do."""
    if evaluation.scores is None and has_confidence(evaluation):
        return None
    if evaluation.scores is None:
        raise Problem(
            "There is no cut-off to apply, since the open data has only labels or counts.",
            "Open a file with a score for each case, or fit a model with Cross-validate.",
        )
    if evaluation.threshold is not None or evaluation.scores.per_class:
        return evaluation.threshold
    if evaluation.line is None:
        raise Problem(
            "The matrix shows the file’s own labels, and no cut-off gives those.",
            "Choose a cut-off first.",
            "--threshold X or --rule NAME",
        )
    return evaluation.line


def added_by(evaluation: Evaluation, table: Table, progress: Progress | None = None) -> Added:
    threshold, marks = threshold_of(evaluation), Marks.of(table)
    return added_from(evaluation, table, new_scores(evaluation, table, marks, progress), threshold, marks)


def added_from(evaluation: Evaluation, table: Table, scores: NewScores, threshold: float | None, marks: Marks) -> Added:
    if not marks.is_decided.any():
        reasons = ", or ".join(marks.reasons) or "it has no rows"
        raise Problem(f"No row of {quoted(table.sources[0].name)} can be decided: {reasons}.")
    assert evaluation.file_matrix is not None
    predicted = Column("predicted", predicted_by(evaluation, scores.model, threshold), evaluation.file_matrix.classes)
    zones = _automation(evaluation, scores.model, predicted.values) or _zones(evaluation, table, scores.model, marks)
    decided = [predicted, *scores.columns, *zones, *_corrected(evaluation, scores.model)]
    decided += _cutoff_column(evaluation, threshold, scores, len(table))
    record = record_of(evaluation, table, scores.model, threshold, (predicted, *zones), marks)
    rows = np.where(marks.is_decided, np.arange(len(table)), -1)
    columns = [*(column.take(rows) for column in decided), *([marks.column("note")] if marks else [])]
    return Added(columns, replace(record, notes=(*scores.notes, *record.notes)), marks)


def _automation(evaluation: Evaluation, model: Model, predicted: Codes) -> list[Column]:
    """With several classes, the cases that are sure enough to need no review."""
    is_asked = model.class_scores is not None and evaluation.study.setting(automation.Automation) is not None
    if model.confidence is None and not is_asked:
        return []
    least = automation.threshold_of(evaluation)
    is_sure = confidence_in(evaluation, model, predicted) >= (np.inf if least is None else least)
    return [Column("zone", is_sure.astype(np.int8), ("review", "automate"))]


def _zones(evaluation: Evaluation, table: Table, model: Model, marks: Marks) -> list[Column]:
    zone = evaluation.study.setting(undecided_zone.UndecidedZone)
    if zone is None or evaluation.sweep is None:
        return []
    score = low_score = score_for(evaluation, model, evaluation.positive)
    if zone.low_score is not None:
        low_score = read_numbers(column_in(table, zone.low_score)).values
        marks.query(np.isnan(low_score), f"{zone.low_score} is missing, so there is no zone")
    groups = 1 + (score >= zone.high).astype(np.int8) - (low_score < zone.low)
    return [Column("zone", np.where(np.isnan(low_score), -1, groups), undecided_zone.KEYS)]


def _corrected(evaluation: Evaluation, model: Model) -> list[Column]:
    if not is_corrected(evaluation):
        return []
    given = score_for(evaluation, model, evaluation.positive)
    given = given if evaluation.high_class == evaluation.positive else 1 - given
    return [Column(f"corrected_prob_{evaluation.positive}", correction_of(evaluation)(given).round(_CORRECTED_PLACES))]


def _cutoff_column(evaluation: Evaluation, threshold: float | None, scores: NewScores, rows: int) -> list[Column]:
    """In the file's units. It carries its sign where low scores are the positive ones."""
    if threshold is None:
        return []
    if scores.is_percent:
        threshold = round(100 * threshold, 12)
    is_low = flags_low_scores(evaluation)
    if not is_low and not evaluation.levels:
        return [Column("cutoff", np.full(rows, threshold))]
    return [Column("cutoff", np.zeros(rows, np.int8), [flagged_text(evaluation.levels, threshold, is_low)])]
