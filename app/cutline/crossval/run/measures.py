"""Held-out predictions as figures. The metrics themselves are those of `stats`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cutline.crossval.cases import LearningCases, Rows
from cutline.stats import intervals
from cutline.stats.areas import plain_auc
from cutline.stats.cases import Cases
from cutline.stats.differences import paired_auc
from cutline.stats.estimate import Estimate, undefined
from cutline.stats.matrix import Matrix
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.metrics import METRICS
from cutline.stats.scores import Scores

Floats = NDArray[np.float64]
_NEVER_CERTAIN = 1e-15  # one case given a probability of 0 would make every log loss infinite


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Some candidates' predictions for the same rows. A candidate that could not be fitted has NaN scores."""

    rows: Rows
    scores: Floats  # candidates x rows x classes
    labels: NDArray[np.integer]  # candidates x rows

    @classmethod
    def of(cls, cases: LearningCases, rows: Rows, probabilities: Floats, cutoffs: Floats) -> "HeldOut":
        if len(cases.classes) == 2:
            flagged = probabilities[:, :, cases.positive] >= cutoffs[:, None]
            labels = np.where(flagged, cases.positive, 1 - cases.positive)
        else:
            labels = probabilities.argmax(axis=2)
        return cls(rows, probabilities, labels.astype(np.int16))

    @classmethod
    def joined(cls, parts: Sequence["HeldOut"]) -> "HeldOut":
        return cls(
            np.concatenate([part.rows for part in parts]),
            np.concatenate([part.scores for part in parts], axis=1),
            np.concatenate([part.labels for part in parts], axis=1),
        )

    def only(self, candidate: int) -> "HeldOut":
        return HeldOut(self.rows, self.scores[candidate, None], self.labels[candidate, None])

    def levelled(self, trained_on: Floats, overall: Floats, has_intercept: bool) -> "HeldOut":
        """Scores that can be ranked against those of other splits.

        Leaving out a positive case lowers the training part's share of positives, and so that very case's score:
        pooled, a constant model has an AUC of 0. So scores that follow the training shares move to the overall shares.
        Votes, as of neighbours or leaves, are left alone, as the move would break their ties in favour of the truth.
        """
        constant = (np.abs(self.scores - trained_on) < 1e-12).all(axis=(1, 2))
        scores = self.scores.copy()
        if has_intercept:
            scores *= overall / np.where(trained_on > 0, trained_on, 1)
            scores = np.round(scores / scores.sum(axis=2, keepdims=True), 14)
        scores[constant] = overall
        return replace(self, scores=scores)


def shown_metrics(class_count: int) -> tuple[str, ...]:
    by_class = ("sensitivity", "specificity") if class_count <= 2 else ("balanced_accuracy", "macro_f1")
    return "roc_auc", *by_class, "accuracy", "kappa"


def _inputs(cases: LearningCases, held_out: HeldOut, candidate: int, key: str, units: Cases) -> MetricInputs:
    truth, values = cases.truth[held_out.rows], held_out.scores[candidate]
    if key == "log_loss":
        values = np.clip(values, _NEVER_CERTAIN, 1 - _NEVER_CERTAIN)
    size, positive = len(cases.classes), cases.positive
    scores = Scores(truth, values[:, positive] if size == 2 else values, size, positive, True, cases=units)
    matrix = Matrix.tally(cases.classes, truth, held_out.labels[candidate], units)
    return MetricInputs(matrix, cases.classes[positive], scores, cases.classes)


def measure(cases: LearningCases, held_out: HeldOut, keys: Sequence[str]) -> Floats:
    """Candidates x metrics, NaN where undefined."""
    values = np.full((len(held_out.scores), len(keys)), np.nan)
    fitted = np.flatnonzero(~np.isnan(held_out.scores).any(axis=(1, 2)))
    units = Cases(cases.weights_of(held_out.rows))  # clusters change no value
    quick = _plain_figures(cases, held_out, keys) if len(cases.classes) == 2 and units.is_plain else {}
    inputs = []
    if len(quick) < len(keys):
        inputs = [_inputs(cases, held_out, candidate, keys[0], units) for candidate in fitted.tolist()]
    counts = np.array([each.weighted_outcomes for each in inputs])
    for column, key in enumerate(keys):
        metric = METRICS[key]
        if key in quick:
            values[fitted, column] = quick[key][fitted]
        elif metric.of_counts and len(cases.classes) == 2:
            values[fitted, column] = metric.values(*counts.reshape(-1, 4).T)
        else:
            values[fitted, column] = np.array([metric.value(each) for each in inputs], dtype=np.float64)
    return np.where(np.isfinite(values), values, np.nan)


def _plain_figures(cases: LearningCases, held_out: HeldOut, keys: Sequence[str]) -> dict[str, Floats]:
    """Those that two unweighted classes give directly. In a small split, building the inputs costs more than a fit."""
    actual, flagged = cases.truth[held_out.rows] == cases.positive, held_out.labels == cases.positive
    tp, fp = (flagged & actual).sum(axis=1), (flagged & ~actual).sum(axis=1)
    fn, tn = actual.sum() - tp, (~actual).sum() - fp
    figures = {key: METRICS[key].values(tp, fn, fp, tn) for key in keys if METRICS[key].of_counts}
    if "roc_auc" in keys and keys[0] != "log_loss":  # whose scores are clipped, which can tie them
        figures["roc_auc"] = np.array([plain_auc(score, actual) for score in held_out.scores[:, :, cases.positive]])
    return figures


def estimates(cases: LearningCases, held_out: HeldOut, keys: Sequence[str]) -> tuple[Estimate, ...]:
    """One candidate's figures, with intervals that allow for weights, groups, and a row that is predicted twice."""
    if np.isnan(held_out.scores).any():
        return ()
    inputs = _inputs(cases, held_out, 0, keys[0], cases.dependence(held_out.rows))
    return tuple(METRICS[key].estimate(inputs) for key in keys)


def auc_difference(cases: LearningCases, one: HeldOut, other: HeldOut) -> tuple[Estimate, float | None]:
    """One candidate's AUC less another's on the same rows, and its p-value."""
    units, index = cases.dependence(one.rows), cases.positive if len(cases.classes) == 2 else None
    ours, theirs = (_inputs(cases, each, 0, "roc_auc", units).scores for each in (one, other))
    assert ours is not None and theirs is not None
    found = paired_auc(ours, index, theirs, index)
    return found.estimate, found.p


def mean_and_sd(values: Floats) -> tuple[Floats, Floats]:
    """Along the first axis, over the values that are defined."""
    counts = np.count_nonzero(~np.isnan(values), axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = np.nansum(values, axis=0) / counts
        return mean, np.sqrt(np.nansum((values - mean) ** 2, axis=0) / np.where(counts > 1, counts - 1, np.nan))


def corrected_mean(values: Floats, overlap: float, bounds: tuple[float, float]) -> tuple[Estimate, float | None]:
    """The mean over splits, and the p-value against 0, by Nadeau and Bengio's corrected resampled t-test.

    Splits share training rows, so the variance of their mean is not s² / n but about s² (1 / n + `overlap`), where
    `overlap` is tested rows / training rows.
    """
    from scipy.special import stdtr, stdtrit

    values = values[~np.isnan(values)]
    if not len(values):
        return undefined("It is undefined in every split."), None
    mean, sd = map(float, mean_and_sd(values))
    if not sd > 1e-12:
        return Estimate(mean, reason=intervals.NO_SPREAD), 1.0 if len(values) > 1 and abs(mean) < 1e-12 else None
    error, freedom = sd * (1 / len(values) + overlap) ** 0.5, len(values) - 1
    margin = float(stdtrit(freedom, 0.975)) * error
    low, high = max(mean - margin, bounds[0]), min(mean + margin, bounds[1])
    method = "t interval over splits, corrected for their overlap"
    return Estimate(mean, low, high, method), float(2 * stdtr(freedom, -abs(mean) / error))
