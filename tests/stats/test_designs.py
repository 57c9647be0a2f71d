"""What must hold for weights, counts and clusters, over every figure that the statistics give."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from cutline.stats import calibration, calibration_fit, costs, differences, optimism, roc_bootstrap, rules
from cutline.stats.cases import PLAIN, Cases
from cutline.stats.estimate import Estimate
from cutline.stats.matrix import Matrix
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.metrics import METRICS, metrics_for
from cutline.stats.one_against_rest import RestOfMatrix
from cutline.stats.scores import Scores
from cutline.stats.shares import mean_of, shares_by

ROWS = 120
SAMPLES = [(2, 1), (2, 2), (4, 3)]  # classes, seed
pytestmark = pytest.mark.parametrize(("classes", "seed"), SAMPLES)


@pytest.fixture(autouse=True)
def two_bins(monkeypatch):
    """Or their number would follow the number of rows, which some of these tests change."""
    monkeypatch.setattr(calibration, "_MOST_BINS", 2)


def sample(classes, seed):
    """The truth and two models' probabilities, with ties."""
    random = np.random.default_rng(seed)
    truth = random.integers(classes, size=ROWS)
    if classes == 2:
        return truth, *(np.round(0.01 + 0.98 * expit(random.normal(1.5 * truth - 0.7)), 2) for _ in range(2))
    return truth, *(softmax(random.normal(1.5 * np.eye(classes)[truth]), axis=1) for _ in range(2))


def figures(truth, first, second, cases=PLAIN, resampled=True):
    classes = tuple("abcd"[: truth.max() + 1])
    mine, theirs = (Scores(truth, each, len(classes), 1, True, cases=cases) for each in (first, second))
    prices = 1 - np.eye(len(classes)) + np.eye(len(classes), k=-1) * 3
    if len(classes) == 2:
        matrix = mine.sweep(1).matrix_at(0.5, "b", "a").arranged(classes)
        right = [(each >= 0.5) == truth for each in (first, second)]
    else:
        rest = RestOfMatrix.of(truth, first, 1, cases)
        matrix, right = rest.matrix_at(0.3, classes), [each.argmax(axis=1) == truth for each in (first, second)]
    index = 1 if len(classes) == 2 else None
    found = {
        "paired auc": differences.paired_auc(mine, index, theirs, index).estimate,
        "paired shares": differences.paired_shares(*right, cases).estimate,
        "cost": costs.expected_cost(matrix, prices),
        "share": shares_by(truth, len(classes), right[0], cases)[0].estimate(),
        "mean": mean_of(mine.column(1), cases),
        "slope": calibration_fit.fit(mine.sweep(1)).slope,
        "bin": calibration.bins(mine.sweep(1))[0].observed,
    }
    for prevalence in (None, 0.3) if len(classes) == 2 else (None,):
        inputs = MetricInputs(matrix, "b", mine, classes, prevalence, ordered=True)
        found |= {(metric.key, prevalence): metric.estimate(inputs) for metric in metrics_for(inputs)}
    found.pop(("roc_auc_delong", None), None), found.pop(("roc_auc_delong", 0.3), None)
    if len(classes) > 2:
        found["cheapest"] = Estimate(rest.cheapest_cut(mine.sweep(1), prices).threshold)
        found["one class"] = METRICS["ppv"].estimate(inputs.against_rest("c"))
    if resampled:
        found |= resampled_figures(mine.sweep(1))
    return found


def resampled_figures(sweep):
    found = {f"rule {key}": Estimate(rules.choose(sweep, rules.Rule(key)).threshold) for key in rules.RULES}
    found["partial"] = roc_bootstrap.partial_area(sweep, roc_bootstrap.RocRange(floor=0.7)).area
    if sweep.is_weighted or sweep.positive_cases.is_simple:
        again = optimism.rechoose(sweep, rules.goal_of(sweep, rules.Rule("youden")))
        found["corrected"] = again.corrected(Estimate(0.5), METRICS["youden_j"].values, (-1, 1))
    return found


def assert_same(first, second, parts=("value", "low", "high"), unless=()):
    for key in first.keys() & second.keys():
        name = key if isinstance(key, str) else key[0]
        for part in parts if name not in unless else ():
            mine, theirs = getattr(first[key], part), getattr(second[key], part)
            assert mine == (None if theirs is None else pytest.approx(theirs, rel=1e-6, abs=1e-9)), (key, part)


@pytest.mark.parametrize("design", ["weights", "clusters"])
def test_weights_of_one_and_clusters_of_one_row_change_no_value(classes, seed, design):
    cases = Cases(weights=np.ones(ROWS)) if design == "weights" else Cases(clusters=np.arange(ROWS))
    plain, designed = figures(*sample(classes, seed)), figures(*sample(classes, seed), cases)
    assert_same(plain, designed, ["value"], unless=("corrected", "p_accuracy_above_nir", "mcnemar_p"))
    for key, estimate in plain.items():
        if estimate.low is not None and key in designed:
            assert designed[key].high - designed[key].low == pytest.approx(estimate.high - estimate.low, rel=0.2), key


@pytest.mark.parametrize("clustered", [False, True])
def test_scaling_all_weights_changes_nothing(classes, seed, clustered):
    random = np.random.default_rng(seed)
    weights, clusters = random.choice([1.0, 3, 4], ROWS), random.integers(40, size=ROWS) if clustered else None
    first, second = (figures(*sample(classes, seed), Cases(weights * by, None, clusters)) for by in (1, 0.00037))
    assert_same(first, second)


@pytest.mark.parametrize("design", ["neither", "weights", "clusters"])
def test_counts_give_the_values_and_intervals_of_repeated_rows(classes, seed, design):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 5, ROWS)
    weights = random.uniform(0.5, 3, ROWS) if design == "weights" else None
    clusters = random.integers(40, size=ROWS) if design == "clusters" else None
    rows = np.repeat(np.arange(ROWS), counts)
    # Weighted cases with equal scores may be drawn in another order.
    counted = figures(*sample(classes, seed), Cases(weights, counts, clusters), weights is None)
    repeated = figures(*(part[rows] for part in sample(classes, seed)), Cases(weights, None, clusters).take(rows))
    assert_same(counted, repeated)


@pytest.mark.parametrize("clustered", [False, True])
def test_copying_each_row_within_its_cluster_does_not_narrow_an_interval(classes, seed, clustered):
    clusters = np.random.default_rng(seed).integers(40, size=ROWS) if clustered else np.arange(ROWS)
    rows = np.repeat(np.arange(ROWS), 3)
    once = figures(*sample(classes, seed), Cases(clusters=clusters) if clustered else PLAIN)
    copied = figures(*(part[rows] for part in sample(classes, seed)), Cases(clusters=clusters[rows]))
    # A sandwich variance, or another bootstrap, is another estimate of the same thing.
    noisy = {"slope": 0.85, "partial": 0.9, "cost": 0.97}
    for key, estimate in once.items():
        if estimate.low is not None:
            assert copied[key].high - copied[key].low >= noisy.get(key, 0.99) * (estimate.high - estimate.low), key


@pytest.mark.parametrize("threshold", [0, 0.3, 0.5, 2])
@pytest.mark.parametrize("design", ["weights", "clusters", "all"])
def test_a_moving_threshold_gives_the_matrix_of_a_fresh_tally(classes, seed, design, threshold):
    random, (truth, scores, _) = np.random.default_rng(seed), sample(classes, seed)
    cases = Cases(
        None if design == "clusters" else random.uniform(0.5, 3, ROWS),
        random.integers(1, 4, ROWS) if design == "all" else None,
        None if design == "weights" else 2 * random.integers(30, size=ROWS),
    )
    names = tuple("abcd"[:classes])
    if classes == 2:
        moving = Scores(truth, scores, 2, 1, cases=cases).sweep(0).matrix_at(threshold, "a", "b")
        predicted = (scores >= threshold).astype(int)
    else:
        moving = RestOfMatrix.of(truth, scores, 0, cases).matrix_at(threshold, names)
        predicted = np.where(scores[:, 0] >= threshold, 0, 1 + scores[:, 1:].argmax(axis=1))
    tallied = Matrix.tally(names, truth, predicted, cases)
    assert (moving.counts == tallied.counts).all()
    first, second = (
        {metric.key: metric.estimate(inputs) for metric in metrics_for(inputs)}
        for inputs in (MetricInputs(moving, "a"), MetricInputs(tallied, "a"))
    )
    assert_same(first, second)
