"""The table of markers, their combination and changed decisions, against SciPy, scikit-learn and arithmetic."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score, roc_curve

import cutline
from cutline.analyses.compare.added import add_compared
from cutline.analyses.compare.combination import combine_named, combined
from cutline.analyses.compare.model_edits import turn_model
from cutline.charts.section import cell_text
from cutline.stats.matrix import Matrix
from cutline.study import edits, role_edits
from cutline.study.evaluation import Evaluation
from tests.analyses.studies import rows_of, said, section, study_of

MARKERS = ["a", "b", "low"]


def patients(size=160, seed=3):
    random = np.random.default_rng(seed)
    ill = random.random(size) < 0.4
    a, b, low = (np.round(10 + shift * ill + random.normal(size=size), 1) for shift in (1.4, 0.9, -0.7))
    return pd.DataFrame({"truth": np.where(ill, "yes", "no"), "a": a, "b": b, "low": low})


def evaluated(frame, score=MARKERS, **options):
    return cutline.evaluate(frame, truth="truth", score=score, **options).to_dict()


def test_each_marker_has_its_own_cases_direction_and_signed_cutoff():
    frame = patients()
    frame.loc[:19, "b"] = np.nan
    study = turn_model(study_of(frame, scores=tuple(MARKERS)), None, 2)
    rows = rows_of(section(study, "markers", "markers").grids[0])
    assert [(row["Cases"], row["Direction"]) for row in rows.values()] == [(160, "High"), (140, "High"), (160, "Low")]
    for name, row in rows.items():
        own, (sign, cutoff) = frame.dropna(subset=name), row["Cut-off"].split()
        ill, flagged = own.truth == "yes", (own[name] >= float(cutoff)) == (sign == "≥")
        tp, fn, fp, tn = ((ill == actual) & (flagged == called) for actual in (1, 0) for called in (1, 0))
        assert [row[key] for key in ("TP", "FN", "FP", "TN")] == [each.sum() for each in (tp, fn, fp, tn)]
        assert row["LR+"].estimate.value == pytest.approx(flagged[ill].mean() / flagged[~ill].mean())
        ranked = stats.mannwhitneyu(own[name][ill], own[name][~ill], use_continuity=False)
        assert row["p"].estimate.value == pytest.approx(ranked.pvalue)
        assert row["AUC"].estimate.value == pytest.approx(roc_auc_score(ill, own[name] * (1 if sign == "≥" else -1)))


@pytest.mark.parametrize("weight", ["", "w"])
def test_sensitivity_at_a_specificity_is_read_off_the_curve(weight):
    frame = patients().assign(w=np.random.default_rng(0).uniform(1, 4, 160))
    found = evaluated(frame, "a", at_specificity="83%", weight=weight)["markers"][0]["sensitivity_at_specificity"]
    alarmed, caught, _ = roc_curve(frame.truth == "yes", frame.a, sample_weight=frame.w if weight else None)
    assert found["value"] == pytest.approx(np.interp(0.17, alarmed, caught))
    exact = stats.binomtest(round(found["value"] * 60), 60).proportion_ci()
    assert found["high"] - found["low"] > 0.9 * (exact.high - exact.low)


def test_the_combination_is_a_logistic_regression_with_a_likelihood_ratio_test():
    frame = patients()
    found, ill = evaluated(frame, combine="all")["combination"], frame.truth == "yes"
    fits = [LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10).fit(frame[x], ill) for x in (MARKERS, ["a"])]
    assert [each["value"] for each in found["equation"]["coefficients"]] == pytest.approx(fits[0].coef_[0], rel=1e-4)
    assert found["equation"]["intercept"] == pytest.approx(fits[0].intercept_[0], rel=1e-4)
    full, alone = (log_loss(ill, fit.predict_proba(frame[fit.feature_names_in_]), normalize=False) for fit in fits)
    assert found["best_alone"]["name"] == "a"
    assert found["adds"]["p"] == pytest.approx(stats.chi2.sf(2 * (alone - full), 2), rel=1e-4)
    apparent = roc_auc_score(ill, fits[0].decision_function(frame[MARKERS]))
    assert apparent - 0.04 < found["models"][0]["metrics"]["roc_auc"]["value"] < apparent


def test_combining_noise_earns_nothing():
    frame = (
        pd.DataFrame(np.random.default_rng(1).normal(size=(60, 12))).add_prefix("m").assign(truth=["yes", "no"] * 30)
    )
    found = evaluated(frame, list(frame.columns[:12]), combine="all")["combination"]
    assert found["models"][0]["metrics"]["roc_auc"]["low"] < 0.5 and found["adds"]["p"] > 0.05
    assert "few for 12 markers" in found["notes"][0]


def test_neither_row_order_nor_counted_rows_change_the_combination():
    frame = patients().round()
    counted = frame.value_counts().reset_index(name="n")
    plain, *others = (
        evaluated(each, combine="a,b", **more)["combination"]
        for each, more in ((frame, {}), (frame[::-1], {}), (counted, {"count": "n"}))
    )
    assert all(other == plain for other in others)


def test_copies_of_a_patient_are_no_further_evidence():
    frame = patients(80).assign(person=range(80), b=np.random.default_rng(2).normal(size=80))
    copied = pd.concat([frame] * 5)
    once, clustered = evaluated(frame, combine="a,b"), evaluated(copied, combine="a,b", cluster="person")
    assert clustered["combination"]["adds"]["p"] == pytest.approx(once["combination"]["adds"]["p"], abs=0.05)
    assert clustered["markers"][1]["against_chance"]["p"] == pytest.approx(
        once["markers"][1]["against_chance"]["p"], abs=0.05
    )


def test_with_test_cases_the_equation_never_sees_them():
    frame = patients(240).assign(part=["fit", "check"] * 120)
    found = evaluated(frame, ["a", "b"], combine="all", split="part=fit,check", rule="youden")["combination"]
    fit, check = frame[::2], frame[1::2]
    model = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10).fit(fit[["a", "b"]], fit.truth)
    wanted = roc_auc_score(check.truth, model.decision_function(check[["a", "b"]]))
    assert found["models"][0]["metrics"]["roc_auc"]["value"] == pytest.approx(wanted)


def test_two_yes_or_no_tests_combine_as_both_and_either():
    frame = patients()
    ill, first, second = frame.truth == "yes", frame.a > 10.7, frame.b > 10.4
    tests = frame[["truth"]].assign(swab=np.where(first, "yes", "no"), scan=np.where(second, "yes", "no"))
    numbers = frame[["truth"]].assign(swab=first * 1, scan=second * 1)
    for table, score in ((tests, None), (numbers, ["swab", "scan"])):
        models = evaluated(table, score, combine="swab,scan")["combination"]["models"]
        for model, flagged in zip(models, (first & second, first | second), strict=True):
            assert [model["counts"][name]["yes"] for name in ("yes", "no")] == [flagged[ill].sum(), flagged[~ill].sum()]


def test_a_combination_follows_the_study():
    study = combine_named(study_of(patients(), scores=tuple(MARKERS)), ["a", "b"])
    areas = [
        cell_text(rows_of(section(each, "markers", "markers").grids[0])["Combined"]["AUC"])
        for each in (study, edits.set_positive(study, "no"), turn_model(study, None, 1))
    ]
    assert len(set(areas)) == 1
    without_a = role_edits.set_scores(study, ())
    with pytest.raises(cutline.Problem, match="two markers"):
        combined(Evaluation(without_a))


@pytest.mark.parametrize(
    ("size", "options", "words"),
    [
        (160, {"combine": "a,c"}, "no marker “c”"),
        (160, {"combine": "a"}, "two markers"),
        (8, {"combine": "all"}, "at least 5"),
        (160, {"at_specificity": 90}, "between 0 and 1"),
    ],
)
def test_what_cannot_be_done_is_refused(size, options, words):
    with pytest.raises(cutline.Problem, match=words):
        evaluated(patients(size), **options)


def test_changed_decisions_are_counted_on_the_shared_cases():
    frame = patients()
    frame.loc[:19, "b"] = np.nan
    shared = frame.dropna()
    ill = shared.truth == "yes"
    first, second = ((shared[name] >= 10.5) == ill for name in "ab")
    result = cutline.evaluate(frame, truth="truth", score=["a", "b"], threshold=10.5)
    flips = result.to_dict()["comparisons"][0]["flips"]
    assert (flips["fixed"], flips["broken"]) == ((second & ~first).sum(), (first & ~second).sum())
    assert flips["by_class"]["yes"] == {"fixed": (second & ~first)[ill].sum(), "broken": (first & ~second)[ill].sum()}
    wanted = f"“b” fixes {flips['fixed']} decisions and breaks {flips['broken']}, of 140"
    assert wanted in said(result.study, "compare", "compare-flips")


def test_the_combined_interval_reaches_that_of_the_final_equation():
    random = np.random.default_rng(4)
    is_ill = np.arange(80) < 12
    frame = pd.DataFrame(random.normal(size=(80, 2)) + is_ill[:, None], columns=["a", "b"])
    fitted = LogisticRegression(C=np.inf).fit(frame, is_ill).predict_proba(frame)[:, 1]
    apparent = cutline.evaluate(truth=is_ill, score=fitted).metrics.loc["roc_auc"]
    study = study_of(frame.assign(truth=np.where(is_ill, "yes", "no")), scores=("a", "b"))
    found = combined(Evaluation(combine_named(study, ["all"]))).models[0].evaluation.estimate("roc_auc")
    assert found.value < roc_auc_score(is_ill, fitted)
    assert found.high == pytest.approx(apparent["high"], abs=0.002)


def test_a_better_fit_is_no_gain_unless_the_auc_rises():
    """The cube ranks as its root does, and only mends the shape of the equation."""
    random = np.random.default_rng(5)
    risk = random.normal(size=1500)
    truth = np.where(random.logistic(size=1500) < 2 * risk, "yes", "no")
    frame = pd.DataFrame({"truth": truth, "cube": risk**3, "blurred": risk + 0.4 * random.normal(size=1500)})
    study = combine_named(study_of(frame, scores=("cube", "blurred")), ["all"])
    assert said(study, "combine", "combine").endswith("(p < 0.0001), but does not raise the AUC.")


def test_a_lone_pair_among_several_models_is_named():
    frame = pd.DataFrame({"truth": ["yes", "no"] * 10, "a": np.arange(20) % 3, "b": np.arange(20) % 5})
    study = add_compared(
        study_of(frame, scores=("a", "b"), higher_means="yes"), Matrix.of(("yes", "no"), [[5, 5], [5, 5]])
    )
    assert said(study, "compare", "compare-tests").startswith("The difference in ROC AUC of “a” and “b” could be luck")
