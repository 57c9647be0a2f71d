"""Each sentence of the summary against the test or interval that it rests on."""

import numpy as np
import pytest
from scipy import stats

from cutline.data.opening import open_files
from cutline.lessons.scene import scored_cases
from cutline.stats.matrix import Matrix
from cutline.stats.rules import Rule
from cutline.study import edits, role_edits
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.study.summary import summary
from cutline.text.formats import percent
from tests.making import result, write_csv


@pytest.fixture
def path(tmp_path):
    random = np.random.default_rng(1)
    truth = (random.random(3000) < 0.1).astype(int)
    score = 1 / (1 + np.exp(2.5 - truth - random.normal(size=3000)))
    columns = {"part": np.tile(["validation", "test", "spare"], 1000), "site": [f"s{n % 50}" for n in range(3000)]}
    return write_csv(tmp_path / "all.csv", truth=truth, predicted=(score >= 0.5).astype(int), score=score, **columns)


def said(*words):
    return " ".join(result("evaluate", *words)["models"][0]["summary"])


def test_a_cut_off_that_was_chosen_for_its_cost_is_judged_by_it(path):
    words = said(path, "--rule", "cost", "--cost-fn", 20)
    assert "worse than always guessing" in words and "less than the best without a model" in words


def test_a_hand_set_cut_off_is_not_passed_off_as_chosen_without_the_test_cases(path):
    split = ("--split", "part=validation,test")
    assert "had no say" in said(path, *split, "--rule", "youden")
    assert "had no say" not in said(path, *split, "--threshold", 0.2)
    assert "1,000 cases are in neither part, and not used." in result("evaluate", path, *split)["notes"]


def test_a_rule_that_flags_nobody_is_the_same_as_guessing(tmp_path):
    backwards = write_csv(tmp_path / "low.csv", truth=[1] * 30 + [0] * 70, score=np.arange(100) + 0.5)
    assert "70.0%, is no better than always guessing" in said(backwards, "--score", "score")


def test_every_one_of_many_groups_has_its_own_figures(path):
    groups = result("evaluate", path, "--group", "site")["models"][0]["groups"]
    assert [sum(sum(row.values()) for row in group["counts"].values()) for group in groups] == [60] * 50


def test_least_cost_of_several_classes_counts_every_cell(tmp_path):
    random = np.random.default_rng(1)
    given = np.round(random.dirichlet([1] * 3, 200), 3)
    truth = np.array([random.choice(3, p=row / row.sum()) for row in given])
    path = write_csv(tmp_path / "three.csv", truth=truth, **{f"p_{k}": given[:, k] for k in range(3)})
    prices = np.array([[0, 2, 30], [1, 0, 1], [1, 1, 0]])
    options = ("--positive", 0, "--rule", "cost", "--cost", "0,1=2", "--cost", "0,2=30")
    counts = result("evaluate", path, *options)["models"][0]["counts"]
    others = 1 + given[:, 1:].argmax(axis=1)
    least = min(prices[truth, np.where(given[:, 0] >= level, 0, others)].sum() for level in (*given[:, 0], 2))
    assert sum(prices[int(a), int(p)] * n for a, row in counts.items() for p, n in row.items()) == least


def test_dropping_the_labels_keeps_the_rule_on_the_same_score(path):
    study = edits.set_rule(Study.of(open_files([path])), Rule("f1"), "1")
    assert Evaluation(role_edits.set_predicted(study, "")).rule == Rule("f1")


def verdict(tp, fn, fp, tn, prevalence=None):
    study = Study(typed=Matrix.of(("yes", "no"), [[tp, fn], [fp, tn]]), positive="yes", prevalence=prevalence)
    return " ".join(summary(Evaluation(study)))


def by_youden(is_positive, score):
    study = Study.of(scored_cases("cases", ("yes", "no"), is_positive, score))
    return Evaluation(edits.set_rule(study, Rule("youden"), "yes"))


@pytest.mark.parametrize("right", range(21, 34))
def test_a_lead_could_be_luck_exactly_when_the_binomial_test_says_so(right):
    words = verdict(right // 2, 20 - right // 2, 20 - (right + 1) // 2, (right + 1) // 2)
    is_luck = stats.binomtest(right, 40, 0.5, "greater").pvalue >= 0.05
    assert ("could be luck" in words) == is_luck
    assert ("is better" in words or "is good" in words) != is_luck


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ((94, 1, 3, 2), "barely better than always guessing “yes” (95.0%), and that could be luck."),
        ((9400, 100, 300, 200), "barely better than always guessing “yes” (95.0%)."),
        ((4, 0, 0, 4), "is better than"),  # the interval starts at 63%
        ((40, 10, 10, 40), "is good: clearly better"),  # at 71%
        ((400, 100, 100, 400), "is good: far better"),  # at 77%
        ((4, 6, 5, 5), "is no better than"),
        ((400, 600, 500, 500), "is worse than"),
        ((41, 1, 55, 103), "is no better than"),  # 41 against 55 where the two differ: McNemar's p is 0.18
    ],
)
def test_stronger_words_need_a_narrower_interval(counts, words):
    assert words in verdict(*counts)


def test_a_lead_that_only_the_binomial_test_shows_could_be_luck():
    assert stats.binomtest(153, 200, 0.7, "greater").pvalue < 0.05
    assert stats.binomtest(59, 59 + 46, 0.5, "greater").pvalue > 0.1  # the cases on which model and guess differ
    assert "could be luck" in verdict(59, 1, 46, 94)


def test_a_sensitive_model_that_is_level_with_guessing_is_seldom_called_better():
    """Its false alarms are as many as its finds. The binomial test alone passes 15% of these studies."""
    studies = np.random.default_rng(5).multinomial(200, [0.297, 0.003, 0.297, 0.403], 300)
    assert np.mean(["is better than" in verdict(*counts) for counts in studies.tolist()]) < 0.08


@pytest.mark.parametrize("found", range(1, 7))
def test_flags_beat_chance_exactly_when_fishers_test_says_so(found):
    table = [[found, 20 - found], [21 - found, 959 + found]]
    p = 2 * stats.fisher_exact(table, alternative="greater").pvalue
    assert ("times as likely" in verdict(*table[0], *table[1])) == (p < 0.05)


def test_a_good_screen_is_not_only_called_worse_than_guessing():
    words = verdict(90, 10, 120, 780)
    assert "finds 90% of the “yes” cases and clears 87% of the rest" in words
    assert "worse than always guessing" in words and "4.3 times as likely" in words  # 90/210 over 100/1000


@pytest.mark.parametrize("counts", [(4, 1, 1, 4), (13, 7, 7, 13), (40, 10, 10, 40)])
def test_supposing_the_real_prevalence_changes_no_verdict(counts):
    assert verdict(*counts, 0.5).partition("Its accuracy")[2] == verdict(*counts).partition("Its accuracy")[2]


@pytest.mark.parametrize("prevalence", [0.45, 0.3, 0.001])
def test_a_supposed_prevalence_adds_no_evidence(prevalence):
    words = verdict(4, 1, 1, 4, prevalence)
    assert "is good" not in words and "is better" not in words


def test_twenty_negatives_do_not_promise_that_every_flag_is_right():
    words = verdict(5, 0, 0, 20, 0.001)
    assert "% to 100% of its “yes” predictions" in words and "could be luck" in words


def test_with_a_rule_on_the_figures_are_those_for_new_cases():
    random = np.random.default_rng(1)
    is_positive = np.arange(400) < 200
    evaluation = by_youden(is_positive, random.random(400) / 2 + is_positive * random.random(400) / 2)
    sentences = summary(evaluation)
    found, accuracy = (evaluation.corrected(key).value for key in ("sensitivity", "accuracy"))
    assert sentences[0].startswith(f"On new cases, expect it to find about {percent(found, 0)} ")
    assert accuracy < evaluation.estimate("accuracy").value and percent(accuracy) in " ".join(sentences)


def test_a_cut_off_chosen_on_noise_seldom_earns_a_verdict():
    random, is_positive = np.random.default_rng(2), np.arange(60) < 30
    every = [" ".join(summary(by_youden(is_positive, random.random(60)))) for _ in range(20)]
    claims = ("is better", "is good", "times as likely", "tell the classes apart")
    assert sum(any(claim in words for claim in claims) for words in every) <= 2


def test_no_class_is_called_the_best():
    study = Study(typed=Matrix.of(("a", "b", "c"), [[3, 1, 0], [1, 2, 1], [0, 0, 2]]))
    assert summary(Evaluation(study))[0] == "The model finds from 50% of the “b” cases to 100% of the “c” cases."
