"""Sums up a decided file: its shares, its money, whether its scores have shifted, and what to be wary of."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from cutline.analyses.applying import findings
from cutline.analyses.applying.marks import Marks
from cutline.analyses.applying.new_scores import score_for
from cutline.analyses.applying.record import Applied, Tally
from cutline.analyses.needs import dataset_of
from cutline.data.cases.findings import score_is_missing
from cutline.data.cases.sieve import Sieve
from cutline.data.cases.weighting import Weighting
from cutline.data.dataset import Dataset, Model
from cutline.data.read.columns import column_like, numbers_of
from cutline.data.roles.filters import filtered_rows
from cutline.data.table import Column, Table
from cutline.stats.cases import PLAIN, Cases, Codes, Floats
from cutline.stats.drift import drift_of
from cutline.study.amounts import LARGEST, AmountColumn
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import flagged_text, score_text
from cutline.text.findings import Finding
from cutline.text.formats import brief, quoted
from cutline.text.problems import Problem


def record_of(
    evaluation: Evaluation, table: Table, model: Model, threshold: float | None, tallied: Sequence[Column], marks: Marks
) -> Applied:
    """`tallied` are the predicted classes and, if there is one, the zone. It also marks rows with a doubtful amount."""
    notes = list(_cautions(evaluation, table))
    amounts = _amounts(evaluation, table, marks, notes)
    counted, cases = _counted_rows(evaluation, table, marks, notes)

    def tallies(column: Column, before: dict[str, float]) -> Iterator[Tally]:
        names, codes = column.levels or (), column.values + 1  # 0 is for rows in no group
        rows = np.bincount(codes[marks.is_decided], minlength=len(names) + 1)
        totals = cases.weigh_by(codes[counted], len(rows))
        money = None if amounts is None else cases.weigh_by(codes[counted], len(rows), amounts[counted])
        for code, name in enumerate(names, 1):
            amount = None if money is None else float(money[code])
            yield Tally(name, int(rows[code]), float(totals[code] / totals.sum()), before.get(name), amount)

    chooser = evaluation.chooser
    assert chooser.model is not None and chooser.file_matrix is not None
    old, new = (_ranking(evaluation, threshold, each) for each in (chooser.model, model))
    is_known = ~np.isnan(old)
    drift, matrix = drift_of(old[is_known], chooser.own.cases.take(is_known), new[counted], cases), chooser.file_matrix
    shares = matrix.cells.sum(axis=0) / matrix.cells.sum()
    flagged = evaluation.positive if evaluation.is_binary else evaluation.cut_class
    return Applied(
        file=table.sources[0].name,
        rows=len(table),
        model=evaluation.name,
        threshold=threshold,
        rule=_rule(evaluation, threshold, flagged),
        flagged=flagged if threshold is not None or _is_two_tests(evaluation) else None,
        classes=tuple(tallies(tallied[0], dict(zip(matrix.classes, shares.tolist(), strict=True)))),
        zones=tuple(tally for zone in tallied[1:] for tally in tallies(zone, {})),
        drift=drift,
        edge_names=_edge_names(evaluation, drift.edges),
        notes=tuple(notes),
    )


def _ranking(evaluation: Evaluation, threshold: float | None, model: Model) -> Floats:
    """The one number a case that decides."""
    if model.confidence is not None:
        return model.confidence
    if threshold is None and model.class_scores is not None:
        return np.asarray(model.class_scores.max(axis=1))
    if _is_two_tests(evaluation):  # which together say only yes or no
        return np.asarray(model.predicted, np.float64)
    return score_for(evaluation, model, evaluation.cut_class)


def _amounts(evaluation: Evaluation, table: Table, marks: Marks, notes: list[Finding]) -> Floats | None:
    setting = evaluation.study.setting(AmountColumn)
    if setting is None:
        return None
    column = column_like(table, setting.column)
    if column is None:
        notes.append(findings.no_amounts(setting.column))
        return None
    values = numbers_of(column).values
    is_known = np.abs(values) <= LARGEST
    marks.query(~is_known, f"{column.name} is missing, and counts as 0")
    marks.query(values < 0, f"{column.name} is negative, and counts as 0")
    return np.where(is_known & (values > 0), values, 0)


def flags_low_scores(evaluation: Evaluation) -> bool:
    return evaluation.is_binary and evaluation.high_class != evaluation.positive


def _is_two_tests(evaluation: Evaluation) -> bool:
    return evaluation.scores is None and evaluation.is_binary


def _rule(evaluation: Evaluation, threshold: float | None, flagged: str) -> str:
    if _is_two_tests(evaluation):
        return f"{quoted(flagged)} when {evaluation.name.lower()} of the tests would flag it"
    if evaluation.scores is None:
        return "the class that the file predicts"
    if threshold is None:
        return "the class with the largest score"
    values = flagged_text(evaluation.levels, threshold, flags_low_scores(evaluation))
    return f"{quoted(flagged)} when {quoted(evaluation.name)} {'is ' if evaluation.levels else ''}{values}"


def _edge_names(evaluation: Evaluation, edges: tuple[float, ...]) -> tuple[str, ...]:
    return tuple(score_text(evaluation.levels, edge) if evaluation.levels else brief(edge) for edge in edges)


def _counted_rows(evaluation: Evaluation, table: Table, marks: Marks, notes: list[Finding]) -> tuple[Codes, Cases]:
    """The rows that the shares rest on, with their counts, weights and clusters if the file has the study's columns."""
    roles, decided = dataset_of(evaluation.study).roles, np.flatnonzero(marks.is_decided)
    count, weight, cluster = (
        column_like(table, name) if name else None for name in (roles.count, roles.weight, roles.cluster)
    )
    if not (count or weight or cluster):
        return decided, PLAIN
    sieve = Sieve(table, None)
    sieve.leave_out(~marks.is_decided, score_is_missing(evaluation.name))
    try:
        weighting = Weighting(count, weight, cluster, sieve)
        rows = weighting.with_cases(sieve.kept())
        return np.arange(len(table)) if rows is None else rows, weighting.cases(rows)
    except Problem as problem:
        notes.append(findings.taken_as_plain(problem.what))
        return decided, PLAIN


def _cautions(evaluation: Evaluation, table: Table) -> Iterator[Finding]:
    yield from table.notes
    if evaluation.seems_reversed:
        yield findings.seems_reversed(evaluation.name, evaluation.curve_estimate("roc_auc").value or 0)
    if evaluation.has_class_scores and evaluation.threshold is None and evaluation.start_name == "labels":
        yield findings.not_the_labels()
    yield from _beyond_filter(dataset_of(evaluation.study), table)


def _beyond_filter(data: Dataset, table: Table) -> Iterator[Finding]:
    """The filter may only have picked the rows to judge by, such as last year's, so all new rows are decided."""
    for note in data.predictions.notes:
        if note.kind == "rows_filtered":
            try:
                rows, _ = filtered_rows(table, data.choices)
                beyond = 0 if rows is None else len(table) - len(rows)
            except Problem:  # the file lacks the column, or any such row
                beyond = None
            if beyond != 0:
                yield findings.beyond_filter(beyond, cast(tuple[tuple[str, ...], ...], note.figure("rules")))
