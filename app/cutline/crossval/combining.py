"""A few markers as one: an ordinary logistic regression, with the wizard's splits and its learner."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.crossval import schemes
from cutline.crossval.cases import Feature, LearningCases, Rows, RowTies
from cutline.crossval.findings import trouble_text
from cutline.crossval.learners import loading
from cutline.crossval.learners.base import SEPARATED, Fit, quiet
from cutline.crossval.learners.catalogue import ModelGrid
from cutline.crossval.learners.explanation import Explanation
from cutline.crossval.run.task_pool import fitting_alone
from cutline.data.dataset import Predictions
from cutline.stats.cases import Codes, Floats
from cutline.stats.marker_tests import Tested, added_value
from cutline.text.problems import Problem
from cutline.work.progress import Progress, unwatched

SEED = 1
_FOLDS, _FOLDS_OF_MANY = 10, 3
_MANY = 10_000  # independent cases of each class; with so many, more folds only take longer
_FEWEST = 5  # independent cases of each class
_ENOUGH_IN_DOUBT, _SURE_P = 10, 0.025
_GRID = ModelGrid.of("logistic", {"penalty": (0,)})


@dataclass(frozen=True, eq=False)
class Combined:
    held_out: Floats  # each case's probability, from a fit that did not see it
    folds: int
    final: Fit  # to all the cases
    explanation: Explanation
    adds: Tested  # to the leading marker alone
    in_doubt: float  # the information in the leader's fit: a quarter for each case that it leaves a toss-up

    @property
    def is_separated(self) -> bool:
        return SEPARATED in self.final.troubles.values()

    @property
    def is_borderline(self) -> bool:
        """With few cases in doubt the test is too eager: in simulations, a p under 0.05 came up to 8% of the time."""
        return self.in_doubt < _ENOUGH_IN_DOUBT and self.adds.p is not None and self.adds.p > _SURE_P

    def applied_to(self, markers: Floats) -> Floats:
        """The final equation's probabilities for other cases."""
        features = [
            replace(own, values=values) for own, values in zip(self.final.cases.features, markers.T, strict=True)
        ]
        return _chances(self.final, np.arange(len(markers)), features)


def combine(
    names: list[str], markers: Floats, cases: Predictions, positive: int, leader: int, progress: Progress = unwatched
) -> Combined:
    """`markers` is cases x markers, with no gaps, and each case is one row. `leader` is the best marker alone."""
    design = cases.cases
    # The folds are dealt from this order, so that the file's own changes nothing.
    order = np.lexsort([*(() if design.weights is None else [design.weights]), *markers.T, cases.truth])
    markers, truth, design = markers[order], cases.truth[order], design.take(order)
    ties = RowTies(truth, None if design.clusters is None else _by_first_row(design.clusters))
    features = tuple(Feature(name, values) for name, values in zip(names, markers.T, strict=True))
    learning = LearningCases(features, ties, cases.classes, positive, weights=design.weights)
    splits, rows = schemes.splits(_design(ties), ties, SEED), np.arange(len(truth))
    loading.load([_GRID.learner])
    held_out = np.empty(len(rows))
    with quiet(), fitting_alone():
        for done, split in enumerate(splits):
            progress(done / (len(splits) + 1), "Fitting")
            train, test = split.sides()
            held_out[order[test]] = _chances(_fit(learning, train), test)
        final, alone = _fit(learning, rows), _fit(replace(learning, features=(features[leader],)), rows)
        explanation = final.explain()
    if explanation is None:
        raise Problem("These markers have the same value for every case, so there is nothing to combine.")
    leader_first = np.roll(markers, -leader, axis=1)
    chances = _chances(alone, rows)
    adds = added_value(truth == positive, leader_first, chances, _chances(final, rows), design)
    return Combined(held_out, len(splits), final, explanation, adds, float(chances @ (1 - chances)))


def _by_first_row(clusters: Codes) -> Rows:
    _, first, codes = np.unique(clusters, return_index=True, return_inverse=True)
    return np.asarray(first[codes])


def _design(ties: RowTies) -> schemes.Design:
    """Every fold has cases of both classes, as far as the clusters allow."""
    units = np.arange(len(ties)) if ties.group is None else ties.group
    fewest = min(len(np.unique(units[ties.truth == code])) for code in (0, 1))
    if fewest < _FEWEST:
        raise Problem(f"Combining needs at least {_FEWEST} independent cases of each class that have all the markers.")
    return schemes.Design("kfold", _FOLDS_OF_MANY if fewest > _MANY else min(_FOLDS, fewest))


def _fit(cases: LearningCases, rows: Rows) -> Fit:
    fit = _GRID.learner.load()(cases, rows, _GRID.candidates, SEED)
    if fit.failed:
        raise Problem(f"The logistic regression {trouble_text(*fit.troubles[0])}.", "Try other markers.")
    return fit


def _chances(fit: Fit, rows: Rows, features: list[Feature] | None = None) -> Floats:
    return np.ascontiguousarray(fit.predict(rows, features)[0, :, fit.cases.positive])
