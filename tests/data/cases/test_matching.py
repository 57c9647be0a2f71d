"""Further files and parts of a file, in line with the open one."""

import numpy as np
import pytest
from sklearn.metrics import recall_score

from cutline.study import holdouts, pairing
from tests.data.cases.tables import built, kinds, with_scores, written
from tests.making import result

ACTUAL, FIRST, SECOND = with_scores(120)
WEIGHTS = np.random.default_rng(3).uniform(0.2, 5, 120).round(3)


def file_of(folder, name, rows, score, **columns):
    columns = {"actual": ACTUAL, "id": np.arange(120), "score": score} | columns
    return built(written(folder, name, **{key: values[rows] for key, values in columns.items()}))


def test_two_files_are_paired_on_the_ids_that_they_share(tmp_path):
    own = file_of(tmp_path, "a.csv", np.arange(100), FIRST)
    other = pairing.paired(file_of(tmp_path, "b.csv", np.arange(119, 9, -1), SECOND), own)
    both = pairing.side_by_side(own, other)
    assert len(other.predictions) == 110
    assert [model.score.tolist() for model in both.models] == [FIRST[10:100].tolist(), SECOND[10:100].tolist()]


def test_few_shared_ids_or_another_truth_are_other_cases(tmp_path):
    own = file_of(tmp_path, "a.csv", np.arange(70), FIRST)
    assert pairing.paired(file_of(tmp_path, "b.csv", np.arange(50, 120), SECOND), own) is None
    assert pairing.paired(file_of(tmp_path, "b.csv", np.arange(70), SECOND, actual=ACTUAL[::-1]), own) is None


def test_a_paired_file_takes_the_weights_of_the_open_one(tmp_path):
    own = file_of(tmp_path, "a.csv", np.arange(100), FIRST, weight=WEIGHTS)
    other = pairing.paired(file_of(tmp_path, "b.csv", np.arange(119, 9, -1), SECOND), own).predictions
    assert other.cases.weights.tolist() == WEIGHTS[10:100].tolist()
    assert (other.models[0].score.tolist(), other.left_out_count) == (SECOND[10:100].tolist(), 20)


@pytest.mark.parametrize("way", ["split", "test file"])
def test_the_test_cases_keep_their_weights(tmp_path, way):
    columns = {"actual": ACTUAL, "prob": FIRST, "w": WEIGHTS}
    is_test = np.arange(120) >= 60
    if way == "split":
        words = [written(tmp_path, **columns, part=np.where(is_test, "test", "validation")), "--split", "part"]
    else:
        first, second = (
            written(tmp_path, name, **{key: values[rows] for key, values in columns.items()})
            for name, rows in (("a.csv", ~is_test), ("b.csv", is_test))
        )
        words = [first, "--test", second]
    model = result("evaluate", *words, "--weight", "w", "--rule", "youden")["models"][0]
    expected = recall_score(ACTUAL[is_test], FIRST[is_test] >= model["threshold"], sample_weight=WEIGHTS[is_test])
    assert model["metrics"]["sensitivity"]["value"] == pytest.approx(expected)


def test_people_on_both_sides_of_a_split_are_said(tmp_path):
    whole = built(written(tmp_path, actual=ACTUAL, score=FIRST, cluster=np.arange(120) // 4, id=np.arange(120) >= 62))
    holdout, test = holdouts.split(whole, "id", ("False", "True"))
    assert (holdout.validation.predictions.cases.cluster_count, test.predictions.cases.cluster_count) == (16, 15)
    assert "clusters_on_both_sides" in kinds(test)


@pytest.mark.parametrize(
    ("levels", "flagged"),
    [
        (["4a", "4b", "5", "5"], [0, 1, 1, 1]),
        (["1", "4", "4c", "6"], [0, 0, 1, 1]),
        (["2", "3", "5", "5"], [0, 0, 1, 1]),
    ],
)
def test_a_ratings_cutoff_carries_over_to_a_file_with_other_levels(tmp_path, levels, flagged):
    validation = built(written(tmp_path, "a.csv", actual=[0, 0, 1, 1, 1], rating=["2", "3", "4a", "4b", "5"]))
    test = holdouts.as_test(built(written(tmp_path, "b.csv", actual=[0, 0, 1, 1], rating=levels)), validation)
    at_4b = validation.predictions.models[0].score[3]
    assert (test.predictions.models[0].score >= at_4b).tolist() == flagged
