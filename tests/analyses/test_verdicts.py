"""From a statistic to its sentence: the right cases go in, corrections are made, and no more is claimed than shown."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special, stats
from sklearn.metrics import roc_auc_score

import cutline
from cutline.analyses import catalogue
from cutline.analyses.check import set_split
from cutline.analyses.compare.added import add_compared, added_to
from cutline.analyses.compare.model_edits import set_cutoff, turn_model
from cutline.analyses.costs import set_costs
from cutline.analyses.groups import set_group
from cutline.analyses.groups.splitting import set_measure
from cutline.stats.rules import Rule
from cutline.study import edits, role_edits
from cutline.study.evaluation import Evaluation
from cutline.study.findings import findings_of
from cutline.study.study import Cutoff
from tests.analyses.studies import labelled, rows_of, said, section, study_of
from tests.loans import loans

LOANS = loans()


def grouped(**groups):
    return set_group(study_of(labelled(**groups), predicted="predicted"), "site")


def markers(rows=400, seed=3, **strengths):
    random = np.random.default_rng(seed)
    is_ill = np.arange(rows) % 2
    scores = {name: special.expit(gap * (is_ill - 0.5) + random.normal(size=rows)) for name, gap in strengths.items()}
    return pd.DataFrame({"truth": np.where(is_ill, "yes", "no"), **scores})


def compared(frame):
    return study_of(frame, scores=tuple(frame.columns[1:]))


def holm(p_values):
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def two_shares_p(first, second):
    return stats.chi2_contingency([[hits, cases - hits] for hits, cases in (first, second)]).pvalue


def shares(tp, fn, fp, tn):
    total = tp + fn + fp + tn
    return {
        "Sensitivity": (tp, tp + fn),
        "Specificity": (tn, fp + tn),
        "Accuracy": (tp + tn, total),
        "Precision": (tp, tp + fp),
        "NPV": (tn, fn + tn),
        "Share flagged": (tp + fp, total),
        "Prevalence": (tp + fn, total),
    }


def gap_rows(study):
    rows = rows_of(section(study, "groups", "group-gaps").grids[0])
    return {name.split(" (")[0]: row for name, row in rows.items()}


@pytest.mark.parametrize("groups", [((80, 20, 30, 170), (65, 35, 30, 170)), ((40, 60, 5, 300), (30, 12, 45, 28))])
def test_each_gap_rests_on_its_own_cases_and_allows_for_the_other_measures(groups):
    north, south = (shares(*counts) for counts in groups)
    rows = gap_rows(grouped(north=groups[0], south=groups[1]))
    expected = holm([two_shares_p(north[name], south[name]) for name in north])
    assert [rows[name]["p"].estimate.value for name in north] == approx(expected)
    for name in north:
        difference = np.divide(*north[name]) - np.divide(*south[name])
        assert rows[name]["Gap"].estimate.value == approx(abs(difference))
        if difference:
            assert rows[name]["Highest"] == ("north" if difference > 0 else "south")


def test_a_gap_that_is_clear_only_before_the_correction_could_be_luck():
    assert two_shares_p((80, 100), (65, 100)) < 0.05
    story = said(grouped(north=(80, 20, 30, 170), south=(65, 35, 30, 170)), "groups", "group-gaps")
    assert story.endswith("That could be luck.")
    story = said(grouped(north=(90, 10, 30, 170), south=(55, 45, 30, 170)), "groups", "group-gaps")
    assert "highest for “north” and lowest for “south”" in story and "The groups differ by more than luck" in story


@pytest.mark.parametrize(
    ("measure", "small"),
    [("ppv", (10, 60, 9, 200)), ("npv", (200, 9, 60, 10)), ("sensitivity", (10, 9, 60, 200))],
)
def test_a_large_group_is_uncertain_on_a_figure_that_few_of_its_cases_make(measure, small):
    study = set_measure(grouped(north=(50, 50, 50, 50), south=small), measure)
    assert "under 20 such cases: “south”" in str(*section(study, "groups", "group-gaps").cautions)
    one_more = tuple(count + (count == 9) for count in small)
    study = set_measure(grouped(north=(30, 70, 50, 50), south=one_more), measure)
    assert not section(study, "groups", "group-gaps").cautions


def test_the_other_positive_class_turns_the_prevalence_and_trades_the_predictive_values():
    study = edits.set_prevalence(study_of(labelled(all=(90, 10, 40, 160)), predicted="predicted"), 0.01)
    ppv = 0.01 * 0.9 / (0.01 * 0.9 + 0.99 * 0.2)
    turned = edits.set_positive(study, "no")
    assert turned.prevalence == approx(0.99) and edits.set_positive(turned, "no").prevalence == approx(0.99)
    assert Evaluation(study).estimate("ppv").value == approx(ppv) == Evaluation(turned).estimate("npv").value
    assert "Suppose 99% were “no”" in said(turned, "prevalence", "prevalence")


def test_corrected_figures_trade_places_with_the_positive_class():
    study = edits.set_rule(study_of(LOANS, scores=("score",)), Rule("youden"), "yes")
    before, after = Evaluation(study), Evaluation(edits.set_positive(study, "no"))
    for own, other in (("sensitivity", "specificity"), ("ppv", "npv")):
        assert after.corrected(other).value == approx(before.corrected(own).value)
        assert before.corrected(own).value < before.estimate(own).value


def test_a_rule_flags_the_same_cases_at_a_supposed_prevalence_whichever_class_is_positive():
    study = set_costs(edits.set_prevalence(study_of(LOANS, scores=("score",)), 0.05), [("yes", "no", 8)])
    study = edits.set_rule(study, Rule("cost"), "yes")
    positive, negative = LOANS.score[LOANS.truth == "yes"], LOANS.score[LOANS.truth == "no"]
    least = min(0.05 * 8 * (positive < at).mean() + 0.95 * (negative >= at).mean() for at in LOANS.score)
    for each in (study, edits.set_positive(study, "no")):
        assert catalogue.model_json(Evaluation(each))["cost"]["per_case"]["value"] == approx(least)


@pytest.mark.parametrize("order", [("strong", "weak"), ("weak", "strong")])
def test_the_better_model_is_named_in_either_order(order):
    story = said(compared(markers(strong=2.5, weak=0.8)[["truth", *order]]), "compare", "compare-tests")
    assert "“strong” has the higher ROC AUC" in story and "“strong” has the higher accuracy" in story


def test_equal_models_get_no_winner():
    assert said(compared(markers(a=1.5, b=1.5)), "compare", "compare-tests").count("could be luck") == 2


def test_many_pairs_are_corrected_before_the_verdict():
    study = compared(markers(a=1.5, b=1.3, c=1.2, d=1.1, e=1.0, seed=4))
    tests = [pair["delong"] for pair in catalogue.study_json(Evaluation(study))["comparisons"]]
    raw = np.array([test["p"] for test in tests])
    assert [test["p_holm"] for test in tests] == approx(holm(raw))
    clear = (holm(raw) < 0.05).sum()
    assert clear < (raw < 0.05).sum()
    assert f"In ROC AUC, {clear} of 10 pairs differ" in said(study, "compare", "compare-tests")


def test_a_rule_reaches_every_model_and_those_that_join():
    frame = markers(a=2.5, b=0.8, c=1)
    study = add_compared(study_of(frame, scores=("a", "b")), study_of(frame, scores=("c",)).data)
    study = role_edits.set_scores(edits.set_rule(study, Rule("f1"), "yes"), ("a", "c"))
    assert [cutoff.rule for cutoff in (*study.cutoffs, *added_to(study)[0].cutoffs)] == [Rule("f1")] * 4


def test_there_is_no_verdict_between_cutoffs_that_were_chosen_differently():
    study = set_cutoff(compared(markers(strong=2.5, weak=0.8)), None, 0, Cutoff(rule=Rule("youden"), for_class="yes"))
    story = said(study, "compare", "compare-tests")
    assert "higher ROC AUC" in story and "no verdict on accuracy" in story and "higher accuracy" not in story
    metrics = section(study, "compare", "compare-metrics")
    rows = rows_of(metrics.grids[0])
    assert (rows["ROC AUC"]["Best"], rows["Accuracy"]["Best"], metrics.sentences) == ("strong", "", ())
    pair = catalogue.study_json(Evaluation(study))["comparisons"][0]
    assert pair["accuracy"]["no_verdict"] == "cutoffs_chosen_differently" and "no_verdict" not in pair["delong"]


def test_a_rule_that_saw_the_cases_is_not_set_against_one_that_did_not():
    study = edits.set_rule(set_split(study_of(LOANS, scores=("score",)), "part", ("fit", "check")), Rule("f1"), "yes")
    study = add_compared(study, study_of(LOANS[LOANS.part == "check"], scores=("score_b",)).data)
    assert "no verdict on accuracy" in said(study, "compare", "compare-tests")


def test_a_score_that_may_point_the_wrong_way_waits_for_an_answer():
    study = compared(markers(weak=0.8, backwards=-2.5))
    assert said(study, "compare", "compare-tests").count("There is no verdict") == 2
    assert "best first" not in " ".join(catalogue.upshots(Evaluation(study), ["compare"]))
    confirmed = edits.confirm_direction(edits.show_model(study, 1))
    assert "“weak” has the higher ROC AUC" in said(confirmed, "compare", "compare-tests")
    turned = turn_model(study, None, 1)
    assert "“backwards” has the higher ROC AUC" in said(turned, "compare", "compare-tests")
    reread = role_edits.set_choices(turned, exact_labels=True)
    assert [model.high_class for model in Evaluation(reread).models] == ["yes", "no"]


def test_no_caution_names_the_old_direction_once_the_score_is_turned():
    frame = markers(level=-2).query("truth == 'no' or index % 6 == 1").replace({"yes": "oak", "no": "elm"})
    study = study_of(frame.assign(level=50 * frame.level), scores=("level",), positive=None)
    assumed = {"assumed_direction", "auc_under_half"}
    assert assumed <= {each.kind for each in findings_of(Evaluation(study))}
    assert not assumed & {each.kind for each in findings_of(Evaluation(edits.turn_score(study)))}


def test_the_best_of_many_useless_markers_is_expected_to_be_useless():
    frame = markers(rows=60, **{f"m{number}": 0 for number in range(20)})
    study = study_of(frame, scores=tuple(frame.columns[1:]), higher_means="yes")
    areas = {name: roc_auc_score(frame.truth == "yes", frame[name]) for name in frame.columns[1:]}
    best = catalogue.study_json(Evaluation(study))["best"]
    corrected = best["corrected"]["roc_auc"]
    assert best["name"] == max(areas, key=areas.get) and max(areas.values()) > 0.6
    assert corrected["low"] < 0.5 < corrected["high"] and corrected["value"] < max(areas.values()) - 0.05
    assert f"expect an AUC of {corrected['value']:.3f}" in said(study, "compare", "compare-curves")


def test_models_of_several_classes_are_tested_on_their_averaged_auc():
    random, classes = np.random.default_rng(1), ["ash", "beech", "cedar"]
    truth, columns, areas = np.arange(300) % 3, {}, []
    for name, gap in (("good", 2), ("poor", 0.5)):
        scores = special.softmax(gap * np.eye(3)[truth] + random.normal(size=(300, 3)), axis=1)
        columns |= {f"{name}_{each}": scores[:, at] for at, each in enumerate(classes)}
        areas.append(roc_auc_score(truth, scores, multi_class="ovr"))
    study = study_of(pd.DataFrame({"truth": np.array(classes)[truth], **columns}), positive=None)
    test = catalogue.study_json(Evaluation(study))["comparisons"][0]["delong"]
    assert test["difference"]["value"] == approx(areas[0] - areas[1]) and test["p"] < 0.001
    assert "has the higher ROC AUC averaged over the classes" in said(study, "compare", "compare-tests")


def calibration_of(given, seed=2):
    random = np.random.default_rng(seed)
    risk = random.normal(-0.5, 1.5, 2_000)
    truth = np.where(random.random(len(risk)) < special.expit(risk), "yes", "no")
    frame = pd.DataFrame({"truth": truth, "score": given(risk)})
    return said(study_of(frame, scores=("score",), higher_means="yes"), "calibration", "reliability")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (special.expit, "Nothing shows that the probabilities are off"),
        (lambda risk: special.expit(risk + 1), "are too high on the whole."),
        (lambda risk: special.expit(risk - 1), "are too low on the whole."),
        (lambda risk: special.expit(2 * risk + 0.4), "too extreme"),
        (lambda risk: special.expit(risk / 2 - 0.2), "too cautious"),
        (lambda risk: special.expit(-risk), "point the wrong way"),
        (lambda risk: np.where(np.arange(len(risk)) < 400, risk > -0.5, special.expit(risk)), "too extreme"),
    ],
)
def test_the_verdict_on_probabilities(given, words):
    assert words in calibration_of(given)


def test_a_cross_validations_auc_and_verdict_are_the_same_in_the_main_window():
    run = cutline.cross_validate(
        LOANS[["truth", "score", "age"]][:200], target="truth", model=["logistic", "tree"], folds=3, test_share=0
    )
    evaluation = Evaluation(run.study)
    for model, fitted in zip(evaluation.models, run.to_dict()["models"], strict=True):
        area, quoted = model.estimate("roc_auc"), fitted["estimate"]["metrics"]["roc_auc"]
        assert (area.value, area.low) == (quoted["value"], quoted["low"]) and not model.is_cut_by_hand
    pair = catalogue.study_json(evaluation)["comparisons"][0]
    assert "over the splits" in pair["delong"]["test"] and pair["accuracy"]["no_verdict"] == "shared_training_rows"


@pytest.mark.parametrize("miss", [5, "loss"])
@pytest.mark.parametrize(("found", "is_luck"), [(24, True), (40, False)])
def test_a_saving_allows_for_the_luck_in_the_cost_without_a_model(miss, found, is_luck):
    """Against flagging no one it saves 5 x found - 90, with a standard error near the root of 25 x found + 90."""
    frame = labelled(only=(found, 1, 90, 300)).assign(loss=5.0)
    study = replace(study_of(frame, predicted="predicted", scores=(), weight=""), costs=(("yes", "no", miss),))
    assert ("could be luck" in said(study, "costs", "costs")) == is_luck
