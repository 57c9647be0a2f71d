"""Many classes, automation, unanswered cases and agreement, against scikit-learn and plain arithmetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn import metrics

import cutline
from cutline.analyses import catalogue
from cutline.analyses.calibration import top_class_section
from cutline.analyses.class_map import class_map
from cutline.stats.cases import Cases
from cutline.stats.matrix import Matrix
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation

NAMES = np.array([f"kind_{letter}" for letter in "abcdefgh"])


def birds(size=600, seed=1):
    """The classes at even places are mistaken for each other, and so are those at odd ones."""
    random = np.random.default_rng(seed)
    truth = random.integers(len(NAMES), size=size)
    places = np.arange(len(NAMES))
    logits = (
        random.normal(size=(size, len(NAMES))) + 2 * (places == truth[:, None]) + 4 * (places % 2 == truth[:, None] % 2)
    )
    shares = softmax(logits, axis=1)
    frame = pd.DataFrame({"actual": NAMES[truth], "predicted": NAMES[shares.argmax(axis=1)]})
    return frame.assign(confidence=shares.max(axis=1).round(2), w=random.uniform(1, 5, size)), shares


def by_trying_all(frame, goal, weights):
    right = frame.actual == frame.predicted
    for confidence in np.unique(frame.confidence.dropna()):
        taken = frame.confidence >= confidence
        if (accuracy := np.average(right[taken], weights=weights[taken])) >= goal:
            return taken, accuracy
    raise AssertionError


def test_the_map_puts_confused_classes_together_and_its_table_is_scikit_learns():
    frame, _ = birds()
    found = class_map(Evaluation(cutline.evaluate(frame, weight="w").study))
    classes = found.figure.matrix.classes
    assert set(classes[:4]) in ({*NAMES[::2]}, {*NAMES[1::2]})
    expected = metrics.precision_recall_fscore_support(
        frame.actual, frame.predicted, labels=classes, sample_weight=frame.w
    )
    np.testing.assert_allclose(found.values[1:], expected[:3])
    assert found.grid(4, descending=True).rows[0][0] == classes[expected[2].argmax()]


@pytest.mark.parametrize("weight", ["", "w"])
def test_the_goal_automates_the_most_cases_that_meet_it(weight):
    frame, _ = birds()
    frame.loc[:9, "confidence"] = np.nan  # these keep their labels, and are reviewed
    weights = frame.w if weight else frame.w * 0 + 1
    model = cutline.evaluate(frame, automate=0.9, weight=weight).to_dict()["models"][0]
    found, (taken, accuracy) = model["automation"], by_trying_all(frame, 0.9, weights)
    assert (model["rows"], found["rows"], found["reviewed"]) == (600, taken.sum(), (~taken).sum())
    assert (frame.confidence >= found["threshold"]).equals(taken)
    assert found["accuracy"]["value"] == pytest.approx(accuracy)
    assert found["share"] == pytest.approx(np.average(taken, weights=weights))
    assert found["corrected_accuracy"]["value"] <= accuracy + 1e-12


def test_the_confidence_is_chosen_on_one_file_and_reported_on_the_other():
    (first, _), (second, _) = birds(), birds(seed=2)
    found = cutline.evaluate(first, automate=0.9, test=second, weight="").to_dict()["models"][0]["automation"]
    assert (first.confidence >= found["threshold"]).equals(by_trying_all(first, 0.9, first.w * 0 + 1)[0])
    taken = second[second.confidence >= found["threshold"]]
    assert found["accuracy"]["value"] == pytest.approx((taken.actual == taken.predicted).mean())
    assert found["corrected_accuracy"] is None


def test_a_goal_out_of_reach_automates_nothing_and_two_classes_are_refused():
    frame, _ = birds()
    frame["confidence"] = np.where(frame.actual == frame.predicted, 0.5, 0.9)
    result = cutline.evaluate(frame, automate=0.95, weight="")
    assert result.to_dict()["models"][0]["automation"]["rows"] == 0 and "all need a review" in repr(result)
    with pytest.raises(cutline.Problem, match="three or more classes"):
        cutline.evaluate(truth=[0, 1, 1], score=[0.1, 0.8, 0.7], automate=0.9)
    with pytest.raises(cutline.Problem, match="up to 1"):
        cutline.evaluate(frame, automate=90, weight="")


def test_the_top_class_is_judged_by_its_own_probability():
    frame, shares = birds()
    study = cutline.evaluate(truth=frame.actual, score=pd.DataFrame(shares, columns=NAMES)).study
    said = top_class_section(Evaluation(study)).sentences[0]
    assert (
        f"{shares.max(axis=1).mean():.1%} sure" in said
        and f"right {(frame.actual == frame.predicted).mean():.1%}" in said
    )


def readings(word="equivocal"):
    cells = {
        ("yes", "yes"): 40,
        ("yes", "no"): 5,
        ("yes", word): 15,
        ("no", "yes"): 10,
        ("no", "no"): 120,
        ("no", word): 10,
    }
    return pd.DataFrame([(*cell, count) for cell, count in cells.items()], columns=["reference", "predicted", "count"])


@pytest.mark.parametrize("word", ["equivocal", "Unsure", "non-gradable", "I'm sorry, but I can't help with that."])
def test_unanswered_cases_are_left_out_and_also_counted_in_three_ways(word):
    found = cutline.evaluate(readings(word)).to_dict()
    model = found["models"][0]
    assert (found["classes"], found["rows"], model["rows"], model["unanswered"]) == (["yes", "no"], 200, 175, 25)
    assert model["answered"]["value"] == 175 / 200 and model["metrics"]["sensitivity"]["value"] == 40 / 45
    rates = {
        way: (each["sensitivity"]["value"], each["specificity"]["value"])
        for way, each in model["unanswered_as"].items()
    }
    assert rates == {"positive": (55 / 60, 120 / 140), "negative": (40 / 60, 130 / 140), "wrong": (40 / 60, 120 / 140)}


def test_the_user_has_the_last_word_on_what_is_no_answer():
    assert len(cutline.evaluate(readings(), no_answer="").to_dict()["classes"]) == 3
    assert cutline.evaluate(readings("repeat"), no_answer="repeat").to_dict()["models"][0]["unanswered"] == 25
    also_actual = pd.concat([readings(), readings().head(1).assign(reference="equivocal")])
    assert len(cutline.evaluate(also_actual).to_dict()["classes"]) == 3
    with pytest.raises(cutline.Problem, match="one of the actual classes"):
        cutline.evaluate(readings(), no_answer="yes")


def test_a_curve_without_the_unanswered_cases_says_so():
    frame = readings().assign(prob=[0.9, 0.2, 0.5, 0.8, 0.1, 0.5])
    assert any("often the hardest" in note for note in cutline.evaluate(frame).notes)
    assert cutline.evaluate(frame, predicted="").to_dict()["models"][0]["rows"] == 200


def test_unanswered_cases_follow_a_split():
    frame = pd.concat([readings().assign(half="validation"), readings().assign(half="test", count=3)])
    model = cutline.evaluate(frame, split="half").to_dict()["models"][0]
    assert (model["rows"], model["unanswered"]) == (12, 6)


def test_agreement_calls_nobody_the_model(tmp_path):
    frame = readings().query("predicted != 'equivocal'").set_axis(["Ann", "Bo", "count"], axis=1)
    result = cutline.evaluate(frame, truth="Ann", predicted="Bo", agreement=True)
    found = {key: each["value"] for key, each in result.to_dict()["models"][0]["agreement"].items()}
    kappa = metrics.cohen_kappa_score(frame.Ann, frame.Bo, sample_weight=frame["count"])
    assert found == pytest.approx({"positive": 40 / 45, "negative": 120 / 130, "overall": 160 / 175, "kappa": kappa})
    assert not any(word in repr(result).lower() for word in ("model", "sensitivity", "accuracy", "actual"))
    result.save(tmp_path / "a.cutline")
    reopened = Evaluation(cutline.evaluate(tmp_path / "a.cutline").study)
    assert [analysis.key for analysis in catalogue.available(reopened)] == ["agreement"]


def test_each_class_of_many_has_the_intervals_that_it_would_have_as_one_of_two():
    random = np.random.default_rng(3)
    truth = random.integers(9, size=600)
    predicted = np.where(random.random(600) < 0.6, truth, random.integers(9, size=600))
    cases = Cases(random.gamma(3, size=600), clusters=random.integers(150, size=600))
    several = MetricInputs(Matrix.tally("abcdefghi", truth, predicted, cases), "c").against_rest("c")
    two = MetricInputs(Matrix.tally(("c", "rest"), truth != 2, predicted != 2, cases), "c")
    for key in ("sensitivity", "specificity", "npv", "lr_positive", "mcc"):
        found, wanted = METRICS[key].estimate(several), METRICS[key].estimate(two)
        assert (found.low, found.high) == pytest.approx((wanted.low, wanted.high))


def test_128_classes_can_be_decided():
    """Their codes just fill one byte."""
    names = [f"c{number:03}" for number in range(128)] * 3
    frame = pd.DataFrame({"truth": names, "said": names, "confidence": np.linspace(0.5, 1, len(names))})
    decided = cutline.evaluate(frame, truth="truth", predicted="said").apply(frame.drop(columns="truth"))
    assert decided.attrs["applied"]["predicted"]["c127"]["rows"] == 3


def test_other_goals_show_nothing_of_the_test_cases():
    sure = np.tile(np.linspace(0.5, 1, 30), 2)
    truth = ["a", "b", "c"] * 20
    frame = pd.DataFrame({"truth": truth, "predicted": truth[:30] + ["a"] * 30, "confidence": sure})
    found = cutline.evaluate(frame[:30], truth="truth", predicted="predicted", test=frame[30:], automate=0.9)
    assert found.tables["Other goals, on the validation cases"]["Mistakes"].tolist() == [0] * 5
