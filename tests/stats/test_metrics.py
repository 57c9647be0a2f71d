import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics as sklearn

from cutline.stats.matrix import Matrix
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.metrics import METRICS, metrics_for
from cutline.stats.scores import Scores

# 95% intervals from statsmodels: cohens_kappa, Table2x2 and confint_proportions_2indep(method="newcomb").
JOB_SEEKERS = {
    "kappa": (0.240573898, 0.335267128),
    "diagnostic_odds_ratio": (2.670949027, 4.042450228),
    "lr_positive": (1.633525492, 2.01973637),
    "lr_negative": (0.495434113, 0.616771666),
    "youden_j": (0.24055957, 0.335314367),
}
ANIMALS = {
    "kappa": (0.664644597, 0.786093205),
    "kappa_linear": (0.639748304, 0.77651439),
    "kappa_quadratic": (0.610442812, 0.773690538),
}
TWO, THREE = [[468, 260], [298, 544]], [[112, 4, 11], [1, 84, 11], [19, 18, 91]]
count = st.integers(0, 5) | st.integers(0, 10**12)


def evidence(counts, **more):
    return MetricInputs(Matrix.of("abcdef"[: len(counts)], counts), "a", **more)


def value(key, counts, **more):
    return METRICS[key].estimate(evidence(counts, **more)).value


def labels(counts):
    return np.repeat(np.indices(np.shape(counts)).reshape(2, -1), np.ravel(counts), axis=1)


@pytest.mark.parametrize(("counts", "wanted"), [(TWO, JOB_SEEKERS), (THREE, ANIMALS)])
def test_intervals_are_statsmodels(counts, wanted):
    for key, interval in wanted.items():
        estimate = METRICS[key].estimate(evidence(counts, ordered=True))
        # Kappa's interval is lopsided, so it only approaches the large-sample one.
        tolerance = 4 / np.sum(counts) if key.startswith("kappa") else 1e-8
        assert (estimate.low, estimate.high) == pytest.approx(interval, abs=tolerance), key


def test_error_rates_and_f_beta():
    rates = {"false_negative_rate": 260 / 728, "false_positive_rate": 298 / 842}
    rates |= {"false_discovery_rate": 298 / 766, "false_omission_rate": 260 / 804}
    assert {key: value(key, TWO) for key in rates} == pytest.approx(rates)
    assert value("f_beta", TWO, beta=0.5) == pytest.approx(sklearn.fbeta_score(*labels(TWO), beta=0.5, pos_label=0))


@pytest.mark.parametrize("over", ["macro", "weighted", "micro"])
@pytest.mark.parametrize("counts", [THREE, [[5, 0, 1], [2, 0, 2], [0, 0, 7]]])
def test_averages_are_scikit_learns(counts, over):
    wanted = sklearn.precision_recall_fscore_support(*labels(counts), average=over, zero_division=np.nan)[:3]
    assert [value(f"{over}_{key}", counts) for key in ("ppv", "sensitivity", "f1")] == pytest.approx(wanted)


def test_an_average_names_the_class_that_it_leaves_out():
    assert "“b”" in METRICS["macro_ppv"].estimate(evidence([[5, 0, 1], [2, 0, 2], [0, 0, 7]])).reason


def test_losses_over_several_classes_are_scikit_learns():
    random = np.random.default_rng(1)
    truth, given = random.integers(3, size=200), random.dirichlet([2] * 3, 200)
    scored = {"scores": Scores(truth, given, 3, is_probability=True), "score_classes": ("a", "b", "c")}
    assert value("log_loss", THREE, **scored) == pytest.approx(sklearn.log_loss(truth, given))
    assert value("brier", THREE, **scored) == pytest.approx(sklearn.brier_score_loss(truth, given))
    wanted = sklearn.average_precision_score(np.eye(3)[truth], given)
    assert value("average_precision", THREE, **scored) == pytest.approx(wanted)


@given(st.lists(count, min_size=4, max_size=4) | st.lists(count, min_size=9, max_size=9), st.sampled_from([None, 0.01]))
def test_any_matrix_gives_a_sound_estimate_or_a_reason(cells, prevalence):
    size = math.isqrt(len(cells))
    given = evidence(np.reshape(cells, (size, size)), prevalence=prevalence if size == 2 else None)
    for metric in metrics_for(given):
        found = metric.estimate(given)
        if found.value is None:
            assert found.reason, metric.key
            continue
        assert metric.range[0] - 1e-12 <= found.value <= metric.range[1] + 1e-12, metric.key
        assert found.low is None or (found.low < found.high and found.method), metric.key
        if metric.of_counts and size == 2 and prevalence is None:
            assert metric.values(*cells) == pytest.approx(found.value, rel=1e-9, abs=1e-7), metric.key


def coverage(keys, truth, samples):
    found = [[METRICS[key].estimate(sample) for key in keys] for sample in samples]
    wanted = [METRICS[key].estimate(truth).value for key in keys]
    covered = np.mean([[e.low <= true <= e.high for e, true in zip(row, wanted, strict=True)] for row in found], axis=0)
    return {key: share for key, share in zip(keys, covered, strict=True) if not 0.92 <= share <= 0.98}


@pytest.mark.parametrize(
    ("counts", "prevalence", "keys"),
    [
        (TWO, None, ["f1", "f_beta", "mcc", "balanced_accuracy"]),
        (TWO, 0.05, ["ppv", "npv", "accuracy", "f1", "kappa"]),
        (THREE, None, ["macro_f1", "weighted_f1", "macro_ppv", "weighted_ppv", "macro_sensitivity", "mcc"]),
    ],
)
def test_intervals_with_no_reference_cover_the_truth(counts, prevalence, keys):
    draws = np.random.default_rng(1).multinomial(400, np.ravel(counts) / np.sum(counts), 600)
    samples = (evidence(draw.reshape(np.shape(counts)), prevalence=prevalence) for draw in draws)
    assert coverage(keys, evidence(counts, prevalence=prevalence), samples) == {}


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_intervals_of_score_metrics_cover_the_truth(prevalence):
    random = np.random.default_rng(1)

    def sample(size):
        truth = (random.random(size) < 0.7).astype(np.int8)
        scores = Scores(truth, expit(random.normal(0.5 - 1.5 * truth)), 2, 0, is_probability=True)
        return evidence(TWO, scores=scores, score_classes=("a", "b"), prevalence=prevalence)

    assert coverage(["average_precision", "brier", "log_loss"], sample(10**6), (sample(1500) for _ in range(600))) == {}


def test_a_correlation_far_under_chance_has_room_below_it():
    found = METRICS["mcc"].estimate(MetricInputs(Matrix.of("abc", [[0, 5, 5], [0, 1, 0], [20, 0, 0]]), "a"))
    wanted = sklearn.matthews_corrcoef([0, 0, 1, 2], [1, 2, 1, 0], sample_weight=[5, 5, 1, 20])
    assert -1 <= found.low < wanted - 0.05 < wanted < found.high
