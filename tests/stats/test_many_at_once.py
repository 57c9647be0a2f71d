"""The quick ways for long arrays agree with the plain ones."""

import pickle

import numpy as np
import pandas as pd
import pytest

from cutline.data.codes import encode_numbers, first_seen
from cutline.data.packed_texts import PackedTexts
from cutline.stats.cases import PLAIN, Cases
from cutline.stats.influence import Runs
from cutline.stats.sorting import sort_each, sorted_with_order
from cutline.stats.sweep import Sweep


@pytest.mark.parametrize("scale", [1e-300, 1e-15, 1e-4, 1, 350, 1e11, 1e300])
@pytest.mark.parametrize("digits", [1, 3, 17])
def test_all_thresholds_give_their_counts_and_are_those_shown_one_by_one(scale, digits):
    random = np.random.default_rng(digits)
    score, is_positive = random.normal(size=200).round(digits) * scale, random.random(200) < 0.3
    for is_low, cases in ((False, PLAIN), (True, Cases(random.lognormal(size=200)))):
        sweep = Sweep.of(score, is_positive, is_low, cases)
        cuts = sweep.all_cuts()
        thresholds = sweep.thresholds_for(cuts)
        flagged = (score < thresholds[:, None] if is_low else score >= thresholds[:, None]) & is_positive
        assert cases.weighted(flagged).sum(axis=1) == pytest.approx(cuts.tp)
        assert thresholds.tolist() == list(map(sweep.threshold_for, *cuts))


def test_chosen_values_are_sorted_however_close():
    random = np.random.default_rng(1)
    ends = random.choice([-1, 0, 1, 1e300], 120_000)
    values = ends + random.integers(-9, 9, len(ends)) * np.abs(np.spacing(ends))
    values[:3] = -np.inf, np.inf, -0.0
    chosen = random.random(len(values)) < 0.9
    ordered, rows = sorted_with_order(values, chosen)
    assert np.array_equal(ordered, np.sort(values[chosen])) and np.array_equal(values[rows], ordered)
    assert np.array_equal(np.sort(rows), np.flatnonzero(chosen))


def test_values_are_numbered_as_pandas_does():
    values = np.random.default_rng(1).integers(100, size=127)
    is_first, places = first_seen(values)
    codes, distinct = pd.factorize(values)
    assert places.tolist() == codes.tolist() and values[is_first].tolist() == distinct.tolist()


def test_a_late_rare_number_gets_its_code():
    distinct, codes = encode_numbers(np.array([0, 1] * 1_000 + [np.nan, 0.5]))
    assert distinct.tolist() == [0, 0.5, 1] and codes[-4:].tolist() == [0, 2, -1, 1]


def test_packed_texts_merge_also_after_a_journey():
    travelled = pickle.loads(pickle.dumps(PackedTexts([["b", "é"], ["c"]])))
    distinct, moved = PackedTexts([["a", "é"], travelled, []]).without_repeats()
    assert list(distinct) == ["a", "é", "b", "c"] and moved.tolist() == [0, 1, 2, 1, 3]


def test_runs_give_the_same_rows_in_any_blocks():
    random = np.random.default_rng(5)
    lengths = random.integers(0, 4, 300)
    values = random.normal(size=len(lengths))
    runs, rows = Runs(values, np.cumsum(lengths)), np.repeat(values, lengths)
    assert np.array_equal(runs.for_rows(), rows)
    for start, size in zip(random.integers(len(rows), size=200), random.integers(1, 9, 200), strict=True):
        assert np.array_equal(runs.between(start, min(start + size, len(rows))), rows[start : start + size])


@pytest.mark.parametrize("sizes", [(0, 600_000), (100_000, 500_000), (300_000, 300_001), (3, 0)])
def test_arrays_sorted_together_are_each_in_order(sizes):
    random = np.random.default_rng(6)
    arrays = [random.random(size).round(4) for size in sizes]
    expected = [np.sort(array) for array in arrays]
    sort_each(arrays)
    assert all(map(np.array_equal, arrays, expected))
