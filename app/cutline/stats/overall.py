"""Figures that describe a whole matrix, of two classes or more."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from cutline.stats.cases import Amounts, Codes, Floats, Mask
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.intervals import NO_CASES, binomial_tail, chi_squared_p
from cutline.stats.matrix import MOST_CASES, Matrix
from cutline.stats.shares import AS_SHARE, Share, effective_share
from cutline.text import formats

ALL_IN_ONE_CELL = "Every case is in one cell, so chance alone would agree perfectly."
ONLY_ONE_CLASS = "It needs more than one class among both the actual and the predicted."
_ROUNDING = 1e-9
_DELTA = f"delta method, {AS_SHARE}"


def correct_share(matrix: Matrix) -> Share:
    if matrix.is_simple:
        return Share(matrix.correct, matrix.total)
    return matrix.share(np.eye(len(matrix.classes), dtype=bool), np.ones(matrix.counts.shape, bool))


def no_information_rate(matrix: Matrix) -> Estimate:
    if matrix.is_simple:
        return Share(int(matrix.actual_totals.max()), matrix.total).estimate()
    commonest = np.zeros(matrix.counts.shape, bool)
    commonest[matrix.margins[0].argmax()] = True
    return matrix.share(commonest, np.ones_like(commonest)).estimate()


def p_accuracy_above_nir(matrix: Matrix) -> Estimate:
    """The exact one-sided binomial test."""
    if not matrix.total:
        return undefined(NO_CASES)
    rate = min(matrix.margins[0].max().item() / matrix.weighted_total, 1.0)
    correct, total = correct_share(matrix)
    if not matrix.is_simple and 0 < rate < 1:
        total = min(total, _cases_behind_the_lead(matrix))
        correct = total * float(matrix.cells.trace()) / matrix.weighted_total
    return Estimate(binomial_tail(correct, total - correct, rate))


def lead_variance(matrix: Matrix) -> float:
    """Of the accuracy less the commonest class's share."""
    commonest = matrix.margins[0].argmax()
    return matrix.variance(lambda rows, columns: (rows == columns) * 1.0 - (rows == commonest))


def _cases_behind_the_lead(matrix: Matrix) -> float:
    """Clusters can make the commonest class's share less sure than the accuracy that is tested against it."""
    commonest, lead = matrix.margins[0].argmax(), lead_variance(matrix)
    if not (matrix.is_clustered and lead):
        return math.inf
    rows, columns, _ = matrix.filled
    differs = (rows == columns) != (rows == commonest)
    return float(np.average(differs, weights=matrix.cells[rows, columns])) / lead


def mcnemar_p(matrix: Matrix) -> Estimate:
    """As R's mcnemar.test: with the continuity correction for two classes, and Bowker's test for more."""
    size = len(matrix.classes)
    pairs = size * (size - 1) // 2
    never = "The model makes no errors to compare." if size == 2 else "Some pair of classes is never confused."
    if not pairs or len(matrix.filled[0]) < pairs:
        return undefined(never)
    upper = np.triu(np.ones((size, size), bool), 1)
    above, below = matrix.cells[upper].astype(np.float64), matrix.cells.T[upper].astype(np.float64)
    if not (above + below).all():
        return undefined(never)
    worth = matrix.share(upper, upper | upper.T).whole / (above + below).sum()  # 1 for independent, equal cases
    gaps = np.maximum(np.abs(above - below) * worth - (size == 2), 0)
    return Estimate(chi_squared_p((gaps * gaps / ((above + below) * worth)).sum(), pairs))


def chance_agreement(matrix: Matrix) -> float:
    return _dot(*matrix.margins) / matrix.weighted_total**2 if matrix.total else math.nan


def kappa(matrix: Matrix, power: int = 0) -> Estimate:
    """Cohen's kappa. An error weighs its distance in the class order to this power, so 0 is unweighted."""
    if not matrix.total:
        return undefined(NO_CASES)
    size = len(matrix.classes)
    actual, predicted = (margin / matrix.weighted_total for margin in matrix.margins)
    distances = np.abs(np.arange(1 - size, size))
    weights = np.where(distances, distances.astype(np.float64) ** power, 0)
    by_row, by_column = np.convolve(weights, predicted, "valid"), np.convolve(weights, actual, "valid")
    expected = float((actual * by_row).sum())
    if expected == 0:
        return undefined(ALL_IN_ONE_CELL)
    rows, columns, _ = matrix.filled
    observed = float(np.average(weights[rows - columns + size - 1], weights=matrix.cells[rows, columns]))

    def slopes(rows: Codes, columns: Codes) -> Floats:
        errors = weights[rows.astype(np.intp) - columns + size - 1]
        return np.asarray((observed * (by_row[rows] + by_column[columns]) - errors * expected) / expected**2)

    return _agreement(matrix, 1 - observed / expected, matrix.variance(slopes))


def mcc(matrix: Matrix) -> Estimate:
    total, (actual, predicted) = matrix.weighted_total, matrix.margins
    if min(np.count_nonzero(actual), np.count_nonzero(predicted)) < 2:
        return undefined(ONLY_ONE_CLASS)
    actual_spread, predicted_spread = _dot(actual, total - actual), _dot(predicted, total - predicted)
    if min(actual_spread, predicted_spread) <= 0:
        return undefined(ONLY_ONE_CLASS)
    scale = math.sqrt(actual_spread * predicted_spread)
    value = max(-1.0, min(1.0, (matrix.cells.trace().item() * total - _dot(actual, predicted)) / scale))

    def slopes(rows: Codes, columns: Codes) -> Floats:
        direct = ((rows == columns) * total - predicted[rows] - actual[columns]) / scale
        spreading = actual[rows] / float(actual_spread) + predicted[columns] / float(predicted_spread)
        return np.asarray((direct + value * spreading) * total)

    return _agreement(matrix, value, matrix.variance(slopes))


def _agreement(matrix: Matrix, value: float, variance: float) -> Estimate:
    """Kappa and its kin fall from 1 in step with a share of errors, and have that share's lopsided interval."""
    step = max(1 - chance_agreement(matrix), 1 / MOST_CASES)  # the share of errors at a value of 0
    if step * (1 - value) > 1 + _ROUNDING:  # as it can be for a correlation
        step = 0.5  # so that the scale reaches down to -1, and leaves room under the value
    share = effective_share(1 - (1 - value) * step, variance * step**2, matrix.even_units(), matrix.is_uneven)
    found = share.estimate().mapped(lambda right: max(1 - (1 - right) / step, -1.0))
    return replace(found, value=value, method=_DELTA)


def average(matrix: Matrix, recall_share: float, over: Literal["macro", "weighted"]) -> Estimate:
    """An average over classes of TP / (share x actual + (1 - share) x predicted).

    A share of 1 gives sensitivity, 0 precision and 1/2 the F1 score.
    """
    actual, predicted = matrix.margins
    sizes = recall_share * actual + (1 - recall_share) * predicted
    known = sizes > 0
    weights = known * (1.0 if over == "macro" else actual.astype(np.float64))
    if not weights.any():
        return undefined("No case counts towards it.")
    sizes = np.where(known, sizes, 1)
    ratios = matrix.cells.diagonal() / sizes
    value = min(float((weights * ratios).sum() / weights.sum()), 1.0)
    pulls = weights / weights.sum() / sizes

    def slopes(rows: Codes, columns: Codes) -> Floats:
        slope = pulls[rows] * ((rows == columns) - recall_share * ratios[rows])
        slope -= (1 - recall_share) * (pulls * ratios)[columns]
        if over == "weighted":
            slope += (known * (ratios - value) / weights.sum())[rows]
        return np.asarray(slope * matrix.weighted_total)

    # A small class that counts as much as a large one leaves the average resting on fewer cases.
    units = matrix.even_units() / matrix.weighted_total / float((pulls**2 * sizes).sum())
    found = effective_share(value, matrix.variance(slopes), units, matrix.is_uneven).estimate()
    return replace(found, value=value, method=_DELTA, reason=left_out(matrix.classes, known))


def left_out(classes: tuple[str, ...], known: Mask) -> str:
    missing = [name for name, is_known in zip(classes, known, strict=True) if not is_known]
    return f"Leaves out {formats.listed(missing)}, for which it is undefined." if missing else ""


def _dot(first: Amounts, second: Amounts) -> float:
    """In Python's numbers: products of counts overflow int64."""
    total: float = sum(a * b for a, b in zip(first.tolist(), second.tolist(), strict=True))
    return total
