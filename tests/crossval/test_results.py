import numpy as np
import pytest

from cutline.crossval.results.effect_charts import odds_ratios
from cutline.crossval.results.wording import conclusions
from cutline.crossval.setup.columns import as_categories
from cutline.data.table import Column
from cutline.stats.estimate import Estimate
from tests.crossval.tables import grid, plain, validated


@pytest.mark.parametrize("ratio", [0.6, 0.99, 1.05, 1.8, 3, 40])
def test_an_odds_ratios_ticks_stand_where_their_labels_say(ratio):
    ticks = odds_ratios("", ["dose"], [Estimate(ratio)]).x.ticks
    assert [10**place for place, _ in ticks] == pytest.approx([float(label) for _, label in ticks])


@pytest.mark.parametrize(("cutoff", "words"), [(0.3, "At its cut-off of 0.3 "), (None, "for the final model")])
def test_figures_are_put_down_to_a_cut_off_only_if_it_gave_them(cutoff, words):
    found = validated(plain(), grid("logistic", penalty=[0]), metric="f1", folds=3, cutoff=cutoff)
    assert words in " ".join(conclusions(found))


def test_thousands_of_names_are_matched_whatever_their_case_and_blanks():
    names = [f"case {number}" for number in range(3_000)]
    feature = as_categories(Column("id", np.arange(3_002), ("NA", *names, "CASE  7"))).feature
    assert list(feature.levels) == names
    assert feature.values.tolist() == [-1, *range(3_000), 7]
