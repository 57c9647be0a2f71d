"""Every rule against a search of all cut-offs in exact fractions."""

from fractions import Fraction as F
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline.stats import search
from cutline.stats.cases import Cases
from cutline.stats.rules import OutcomeCosts, Rule, choose, goal_of, parse_rule
from cutline.stats.sweep import Sweep
from cutline.text.problems import Problem

COSTS = OutcomeCosts(tp=-0.1, fn=0.2, fp=0.1, tn=0)
# From tp, fn, fp, tn at the prevalence and the real tp and fp. None rules a cut out.
DEFINITIONS = {
    "youden": lambda a, b, c, d, *_: a / (a + b) - c / (c + d),
    "f1": lambda a, b, c, d, *_: 2 * a / (2 * a + b + c),
    "f-beta=0.5": lambda a, b, c, d, *_: 5 * a / (5 * a + b + 4 * c),
    "equal-sens-spec": lambda a, b, c, d, *_: -abs(a / (a + b) - d / (c + d)),
    "closest-top-left": lambda a, b, c, d, *_: -((b / (a + b)) ** 2) - (c / (c + d)) ** 2,
    "min-sensitivity=0.7": lambda a, b, c, d, *_: (d, a) if a / (a + b) >= F(7, 10) else None,
    "min-specificity=70%": lambda a, b, c, d, *_: (a, d) if d / (c + d) >= F(7, 10) else None,
    "min-precision=0.6": lambda a, b, c, d, *_: (a, d) if a and a / (a + c) >= F(6, 10) else None,
    "max-false-alarms=2": lambda a, b, c, d, tp, fp: (a, d) if fp <= 2 else None,
    "cost": lambda a, b, c, d, *_: a - 2 * b - c,
    "top-n=5": lambda a, b, c, d, tp, fp: tp + fp if tp + fp <= 5 else None,
    "top-percent=30%": lambda a, b, c, d, *_: a + c if a + c <= F(3, 10) * (a + b + c + d) else None,
}
scores = st.lists(st.integers(0, 12), min_size=1, max_size=20)


@pytest.fixture(scope="module", autouse=True, params=[0, 100], ids=["by halves", "every cut"])
def each_way_of_searching(request):
    with patch.object(search, "_FEW_ROWS", request.param):
        yield


def sweep_of(positives, negatives):
    return Sweep(np.sort(np.array(positives, float)), np.sort(np.array(negatives, float)))


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(scores, scores, st.sampled_from([None, F(1, 10), F(3, 4)]))
def test_rules_find_the_highest_exact_optimum(positives, negatives, share):
    sweep, m, n = sweep_of(positives, negatives), len(positives), len(negatives)
    up, down = (F(1), F(1)) if share is None else (share / m, (1 - share) / n)
    cuts = sorted({(sum(s >= t for s in positives), sum(s >= t for s in negatives)) for t in range(14)})
    for text, merit in DEFINITIONS.items():
        merits = {(a, c): merit(a * up, (m - a) * up, c * down, (n - c) * down, a, c) for a, c in cuts}
        allowed = {cut: value for cut, value in merits.items() if value is not None}
        arguments = (sweep, parse_rule(text), COSTS, share and float(share))
        if not allowed:
            with pytest.raises(Problem, match="most that can be reached"):
                choose(*arguments)
            continue
        best = [cut for cut, value in allowed.items() if value == max(allowed.values())]
        choice = choose(*arguments)
        assert (choice.tp, choice.fp) == best[0], text
        assert sweep.outcomes_at(choice.threshold) == sweep.outcomes(*best[0])
        assert ("equally good" in str(choice.remark)) == (len(best) > 1)


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(scores, scores, st.sampled_from(["youden", "equal-sens-spec", "closest-top-left", "cost"]))
def test_the_same_cases_are_flagged_whichever_class_is_positive(positives, negatives, key):
    score, truth = np.array(positives + negatives, float), np.arange(len(positives + negatives)) < len(positives)
    one = choose(Sweep.of(score, truth), Rule(key), OutcomeCosts(fn=5, fp=1), 0.01)
    other = choose(Sweep.of(score, ~truth, low_is_positive=True), Rule(key), OutcomeCosts(fn=1, fp=5), 0.99)
    assert one.threshold == other.threshold


@pytest.mark.parametrize("design", [("weights",), ("counts",), ("weights", "counts")])
def test_a_row_that_stands_for_several_counts_as_that_many(design):
    for seed in range(8):
        random = np.random.default_rng(seed)
        truth, times = np.arange(60) % 3 == 0, {name: random.integers(1, 4, 60) for name in design}
        score, copies = random.normal(truth).round(1), np.prod(list(times.values()), axis=0)
        cases = Cases(times["weights"] / 7 if "weights" in design else None, times.get("counts"))
        short, long = Sweep.of(score, truth, cases=cases), Sweep.of(score.repeat(copies), truth.repeat(copies))
        for rule in map(parse_rule, ("youden", "f1", "closest-top-left", "min-sensitivity=0.7", "cost")):
            assert choose(short, rule, COSTS).threshold == choose(long, rule, COSTS).threshold, (seed, rule)


def test_an_impossible_floor_says_what_can_be_reached():
    with pytest.raises(Problem, match=r"precision of 90%.* 66\.66%, at a sensitivity of 100\.0%"):
        choose(sweep_of([2, 3], [1, 4]), Rule("min-precision", 0.9))


def test_a_tie_that_cannot_be_split_is_mentioned():
    assert "flags 1 in place of 2" in str(choose(sweep_of([5, 3], [3, 1]), Rule("top-n", 2)).remark)


def test_a_free_false_alarm_finds_everyone_with_the_fewest_alarms():
    assert choose(sweep_of([2, 4], [1, 3]), Rule("cost"), OutcomeCosts(fp=0))[:2] == (2, 1)


@pytest.mark.parametrize("text", ["best", "youden=1", "min-sensitivity=90", "min-precision=0", "top-n=2.5", "f-beta=x"])
def test_a_bad_rule_is_refused(text):
    with pytest.raises(Problem):
        parse_rule(text)


def test_resampling_by_halves_is_the_ordinary_bootstrap():
    random = np.random.default_rng(1)
    sweep = sweep_of(random.normal(1, 1, 40).round(1), random.normal(0, 1, 60).round(1))
    levels, parts = np.arange(50, -50, -1) / 10, (sweep.positives, sweep.negatives)
    times = [random.multinomial(len(part), np.full(len(part), 1 / len(part)), 4000) for part in parts]
    found, alarms = (drawn @ (part[:, None] >= levels) for drawn, part in zip(times, parts, strict=True))
    chosen = levels[(3 * found - 2 * alarms).argmax(axis=1), None]
    best, left_out = search.resampled_optima(sweep, goal_of(sweep, Rule("youden")), 4000, random)
    strictest = best.real[:, np.unique(best.resample, return_index=True)[1]]
    is_called = left_out.end <= strictest.sum(axis=0)[left_out.resample]
    for side, part in enumerate(parts):
        called = part >= chosen
        assert strictest[side].mean() == pytest.approx(called.sum(axis=1).mean(), abs=0.4)
        assert strictest[side].std() == pytest.approx(called.sum(axis=1).std(), abs=0.3)
        assert left_out.cases[side].sum() == pytest.approx((times[side] == 0).sum(), rel=0.01)
        assert left_out.cases[side, is_called].sum() == pytest.approx(called[times[side] == 0].sum(), rel=0.03)
