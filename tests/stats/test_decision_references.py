"""Against R 4.2.2 with pROC 1.18.0, statsmodels 0.15.0 and dcurves 1.1.7. Each test names the call that it repeats.

In R, `r` is `roc(truth == "yes", score, direction = "<")`.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from cutline.stats import benefit, calibration, calibration_fit, costs, differences, groups, roc_bootstrap
from cutline.stats.matrix import Matrix
from cutline.stats.roc_bootstrap import RocRange
from cutline.stats.scores import Scores
from cutline.stats.shares import Share
from cutline.stats.sweep import Sweep


@cache
def table(name):
    return pd.read_csv(Path(__file__).parents[1] / "cases" / "curves" / f"{name}.csv")


def columns(name, score="score"):
    return table(name)[score].to_numpy(), (table(name).truth == "yes").to_numpy()


def sweep(name="continuous"):
    return Sweep.of(*columns(name))


def scores(name, score="score"):
    values, truth = columns(name, score)
    return Scores(truth.astype(np.int8), values, 2, 1)


def mirrored():
    """The same model, given as the probability of the other class."""
    score, truth = columns("continuous")
    return Sweep.of((1 - score).round(6), truth, low_is_positive=True)


def ends(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.mark.parametrize(
    ("name", "focus", "area", "standardised"),
    [
        ("continuous", "specificity", 0.089071419233954, 0.69186505342765),
        ("continuous", "sensitivity", 0.083012767440847, 0.67503546511346),
        ("heavy_ties", "specificity", 0.077405544599094, 0.6594598461086),
        ("heavy_ties", "sensitivity", 0.071294451226577, 0.64248458674049),
    ],
)
def test_partial_auc(name, focus, area, standardised):
    """auc(r, partial.auc = c(1, .8), partial.auc.focus = focus, partial.auc.correct = FALSE and TRUE)"""
    result = roc_bootstrap.partial_area(sweep(name), RocRange(focus, 0.8))
    assert (result.area.value, result.standardised.value) == approx((area, standardised))


def test_bootstrap_limits():
    """ci.auc of the partial area and ci.se(r, specificities = c(.9, .7, .5)), with 4,000 resamples"""
    area = roc_bootstrap.partial_area(sweep(), RocRange("specificity", 0.8)).area
    assert (area.low, area.high) == approx((0.07784, 0.10055), abs=0.0015)
    rates, low, high = roc_bootstrap.confidence_limits(sweep())
    assert np.interp([0.1, 0.3, 0.5], rates, low) == approx([0.4042, 0.6790, 0.8337], abs=0.012)
    assert np.interp([0.1, 0.3, 0.5], rates, high) == approx([0.5473, 0.8037, 0.9145], abs=0.012)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("continuous", (4.4088781245372, 1.0390747554535e-05, 0.033944474209314, 0.088278716343652)),
        ("heavy_ties", (3.5951188925311, 0.00032424346650142, 0.02884492981221, 0.097994370384754)),
    ],
)
def test_paired_delong(name, expected):
    """roc.test(r, r_b)"""
    result = differences.paired_auc(scores(name), 1, scores(name, "score_b"), 1)
    assert (result.z, result.p, result.estimate.low, result.estimate.high) == approx(expected)


def test_unpaired_delong():
    """roc.test(r_continuous, r_heavy_ties, paired = FALSE)"""
    result = differences.unpaired_auc(scores("continuous"), 1, scores("heavy_ties"), 1)
    assert (result.z, result.p) == approx((1.61395740875294, 0.10674031507459))


def test_tests_of_counts():
    assert differences.mcnemar(12, 30, 200).p == approx(0.0079158973348967)  # binom.test(12, 42)
    assert differences.mcnemar(0, 0, 200).p == differences.mcnemar(5, 5, 200).p == 1
    two = differences.two_shares(Share(56, 70), Share(48, 80))
    assert two.p == approx(0.0134094751786689)  # prop.test(c(56, 48), c(70, 80))
    assert ends(two.estimate) == approx((0.2, 0.0524314724, 0.3338726540))  # confint_proportions_2indep, "newcomb"
    assert groups.shares_differ([Share(56, 70), Share(48, 80), Share(30, 60)]) == approx(
        0.0012288347408406
    )  # prop.test
    assert differences.holm([0.01, 0.04, None, 0.03, 0.005]) == approx([0.03, 0.06, None, 0.06, 0.02])  # p.adjust


@pytest.mark.parametrize("made", [sweep, mirrored])
def test_calibration_slope_and_intercept(made):
    """confint.default of glm(y ~ qlogis(score), binomial) and of glm(y ~ offset(qlogis(score)), binomial)"""
    fit = calibration_fit.fit(made())
    assert ends(fit.slope) == approx((1.1709856253683, 1.0043780904344, 1.3375931603022))
    assert ends(fit.in_the_large) == approx((0.039269749792269, -0.104448480178888, 0.182987979763426))


@pytest.mark.parametrize("made", [sweep, mirrored])
def test_bins_hold_the_cases_between_their_ends(made):
    score, truth = columns("continuous")
    bins = calibration.bins(made())
    assert sum(each.cases for each in bins) == len(score)
    for each in bins:
        inside = (score >= each.lowest - 1e-9) & (score <= each.highest + 1e-9)
        assert 94 <= each.cases == inside.sum() <= 98
        assert (each.predicted, each.observed.value) == approx((score[inside].mean(), truth[inside].mean()))


@pytest.mark.parametrize("common", [False, True])
def test_bins_are_finer_where_a_rare_class_is(common):
    random = np.random.default_rng(1)
    score = random.beta(0.05, 4, 20_000)
    score = 1 - score if common else score
    bins = calibration.bins(Sweep.of(score, random.random(len(score)) < score))
    assert sum(each.cases for each in bins) == len(score)
    assert sum(0.1 < each.predicted < 0.9 for each in bins) >= 4


def test_separated_and_certain_probabilities():
    fit = calibration_fit.fit(Sweep(np.array([0.7, 0.8, 1]), np.array([0, 0.2, 0.3])))
    assert (fit.slope.value, fit.certain) == (None, 2)
    assert fit.in_the_large.value == approx(0, abs=1e-8)


@pytest.mark.parametrize("made", [sweep, mirrored])
def test_decision_curve(made):
    """dca(data, "y", ["score"], thresholds=[.1, .3, .6], prevalence=None and .1)"""
    risks = np.array([0.1, 0.3, 0.6])
    model, everyone = benefit.net_benefit(made(), risks)
    assert model == approx([0.3904465212876428, 0.27814864263462397, 0.13239875389408104])
    assert everyone == approx([0.38848505826698976, 0.21376650348612966, -0.37590861889927296])
    rare = benefit.net_benefit(made(), risks, 0.1).model
    assert rare == approx([0.009076212471131634, -0.10854011690518726, -0.08279249640507211])


def test_gains():
    flagged, found = benefit.gains(Sweep(np.array([2.0, 4]), np.array([0.0, 1, 3])))
    assert (flagged * 5, found * 2) == (approx([0, 1, 2, 3, 4, 5]), approx([0, 1, 1, 2, 2, 2]))


def test_expected_cost():
    counts, prices = Matrix.of("ab", [[30, 10], [20, 140]]), np.array([[-1.0, 5], [1, 0]])
    assert costs.expected_cost(counts, prices).value == approx((-30 + 50 + 20) / 200)
    assert costs.expected_cost(counts, prices, np.array([0.01, 0.99])).value == approx(0.01 * 20 / 40 + 0.99 / 8)
    assert costs.cost_of_always(counts, prices) == approx([(-40 + 160) / 200, 1])
