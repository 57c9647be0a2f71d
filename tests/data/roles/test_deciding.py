"""Tables laid out as people save them: each is read rightly, or asked about with the right answer on offer."""

import numpy as np
import pandas as pd
import pytest

from cutline.data.dataset import Choices, Unclear
from cutline.data.opening import interpret, open_pasted, open_text
from cutline.data.roles.question import NoPredictions, Question
from cutline.text.problems import Problem
from tests.data.simulated import AGE, CALL, CALL3, COIN, LOGIT, P2, P3, SHARE, SIZE, Y3, P, Y, frame, named

PET, PET_CALL = named(Y, "cat", "dog"), named(CALL, "cat", "dog")
TREES = ("ash", "elm", "oak")
TREE, TREE_CALL = named(Y3, *TREES), named(CALL3, *TREES)
SURE = np.maximum(P, 1 - P).round(4)
CALL2 = (P2 >= 0.5).astype(int)
TEXT = [f"Some words, number {row}" for row in range(SIZE)]
STRONG_INPUT = np.where(SHARE < 0.9, CALL, COIN)  # agrees with the model better than the truth does
COIN2 = COIN[::-1]


def by_class(pattern, names=TREES, values=P3):
    return {pattern.format(name): values[:, place] for place, name in enumerate(names)}


def read(columns, **choices):
    return open_text(pd.DataFrame(columns).to_csv(index=False), Choices(**choices))


def reading(dataset):
    """As 'truth: labels + scores; labels + scores'."""
    models = (" + ".join(filter(None, [model.predicted, *model.scores])) for model in dataset.roles.models)
    return f"{dataset.roles.truth}: {'; '.join(models)}"


OPENED = [
    ("y_true: y_pred + y_prob", frame(y_true=Y, y_prob=P, y_pred=CALL, best_threshold=[0.5] * SIZE)),
    ("y_true: y_pred + y_prob", frame(y_true=Y, y_pred=CALL, y_prob=P, confidence=SURE, logit=LOGIT.round(4))),
    ("label: pred + prob", frame(text=TEXT, label=Y, prob=P, pred=CALL, correct=Y == CALL, brier=(P - Y) ** 2)),
    ("actual: predicted", frame(actual=Y, predicted=CALL, correct_prediction=Y == CALL, prediction_time=SHARE)),
    ("actual: predicted + prob", frame(actual=Y, predicted=CALL, prob=P, prob_std=SHARE, prob_pct=100 * P)),
    ("true_name: pred_name", frame(true_idx=Y3, true_name=TREE, pred_idx=CALL3, pred_name=TREE_CALL)),
    (
        "true_class: pred_class + p_ash + p_elm + p_oak",
        frame(true_label=Y3, true_class=TREE, pred_label=CALL3, pred_class=TREE_CALL, **by_class("p_{}")),
    ),
    ("y_true: y_pred + prob", frame(y_true=Y, true_name=PET, y_pred=CALL, pred_name=PET_CALL, prob=P)),
    ("label: pred", frame(label=Y3, label_text=TREE, pred=CALL3)),
    (
        "label: prob_0 + prob_1 + prob_2",
        frame(label=Y3, **by_class("logit_{}", "012", np.log(P3)), **by_class("prob_{}", "012")),
    ),
    ("label: logit_0 + logit_1 + logit_2", frame(label=Y3, **by_class("logit_{}", "012", np.log(P3)))),
    ("true_label: predicted_label + prob_dog", frame(true_label=PET, predicted_label=PET_CALL, prob_dog=P)),
    ("Survived: Predicted", frame(Survived=Y, Pclass=Y3 + 1, Sex=STRONG_INPUT, Age=AGE, Predicted=CALL)),
    ("target: prediction", frame(age=AGE, exang=STRONG_INPUT, fbs=COIN, target=Y, prediction=CALL)),
    ("Exited: Probability", frame(CreditScore=AGE * 9, HasCard=COIN, Exited=Y, Probability=P)),
    ("is_fraud: fraud_score", frame(online=COIN, is_fraud=Y, fraud_score=P)),
    ("relapse: relapse_prob", frame(treated=COIN, relapse=Y, relapse_prob=P)),
    ("Actual_Purchase: Predicted", frame(Member=COIN, Actual_Purchase=Y, Predicted=CALL)),
    ("real_mood: predicted_mood", frame(weekend=COIN, real_mood=Y, predicted_mood=CALL)),
    (
        "species: predicted + confidence",
        frame(Class=named(COIN, "A", "B"), species=TREE, predicted=TREE_CALL, confidence=SURE),
    ),
    ("pet: predicted + prob", frame(Class=named(COIN, "A", "B"), pet=PET, predicted=PET_CALL, prob=P)),
    ("true_toxic: pred_toxic", frame(true_toxic=COIN, true_rude=Y, pred_toxic=COIN2, pred_rude=CALL)),
    ("toxic: toxic_prob", frame(toxic=COIN, rude=Y, toxic_prob=SHARE, rude_prob=P)),
    ("mood: predicted", frame(response=TEXT, mood=TREE, predicted=TREE_CALL)),
    ("label: prediction", frame(verified=COIN, label=Y, prediction=CALL)),
    ("label: gpt4; claude", frame(text=TEXT, label=TREE, gpt4=TREE_CALL, claude=TREE_CALL[::-1])),
    ("label: acme + acme_prob", frame(label=Y, acme=CALL, acme_prob=P)),
    ("label: acme + acme_prob; other_prob", frame(label=Y, acme=CALL, acme_prob=P, other_prob=P2)),
    ("y: rf_pred + rf_prob; lr_pred + lr_prob", frame(y=Y, rf_pred=CALL, lr_pred=CALL2, lr_prob=P2, rf_prob=P)),
    ("y_true: xgb; tabnet", frame(y_true=Y, xgb=P, tabnet=P2)),
    ("y_true: alpha; beta", frame(y_true=Y, alpha=P, beta=P2)),
    ("label: pred + distance", frame(label=Y, size=AGE, distance=np.exp(LOGIT).round(4), pred=CALL)),
    ("biopsy: mri; ct", frame(patient=range(SIZE), biopsy=Y, mri=CALL, ct=CALL2)),
    ("case: marker", frame(case=Y, marker=LOGIT.round(2))),
    ("cancer: grade", frame(cancer=Y, grade=named((P * 3).astype(int), "low", "medium", "high"))),
    ("label: pred", frame(label=Y3 - 1, pred=CALL3 - 1)),
    ("真实标签: 预测标签", {"性别": COIN, "真实标签": Y, "预测标签": CALL}),
    (
        "actual: pred + prob",
        frame(actual=Y, prob=P, risk_level=named((P * 3).astype(int), "low", "medium", "high"), pred=CALL),
    ),
    ("label: prediction", frame(label=TREE, prediction=TREE)),
    ("actual: predicted", frame(actual=(AGE // 5 + 101) / 10, predicted=(AGE // 5 + 101 + CALL) / 10)),
    ("label: toxicity_score", frame(text=TEXT, label=Y, toxicity_score=P)),
    ("label: pred + toxicity_score", frame(age=AGE, label=Y, pred=CALL, toxicity_score=P)),
    ("bad: loan_default_probability", frame(age=AGE, bad=Y, loan_default_probability=P)),
    ("author: predicted", frame(author=TREE, predicted=TREE_CALL)),
    ("label: pred", frame(label=Y, pred=CALL, prob_true_class=np.where(Y, P, 1 - P))),
    ("actual: pred + prob", frame(actual=Y, pred=CALL, prob=P, actual_prob=np.where(Y, P, 1 - P))),
    ("y_test: Tree_prediction; Net_prediction", frame(y_test=Y, Tree_prediction=CALL, Net_prediction=CALL2)),
    ("label: pred", frame(x=AGE, y=SHARE, label=Y, pred=CALL)),
    ("label: pred + score", frame(label=Y, pred=CALL, score=1 - P, threshold=SHARE)),
    ("Churn: Prediction + Probability", frame(Partner=COIN, Churn=Y, Prediction=CALL, Probability=P, Risk=Y3)),
]


@pytest.mark.parametrize(("expected", "columns"), OPENED, ids=[" ".join(columns) for _, columns in OPENED])
def test_it_opens(expected, columns):
    assert reading(read(columns)) == expected


ASKED = [
    (
        "recid: decile_score",
        frame(decile_score=(P * 10).astype(int), score_text=named(Y3, "low", "medium", "high"), recid=Y),
    ),
    ("churn: engagement_score", frame(age=AGE, engagement_score=1 - P, churn=Y)),
    ("garage: predicted_rent", frame(rooms=AGE, garage=Y, predicted_rent=900 + 90 * LOGIT)),
    ("label: answer", frame(question=TEXT, label=TREE, answer=TREE_CALL)),
    ("sentiment: label + score", frame(sentiment=TREE, label=TREE_CALL, score=P3.max(axis=1))),
    ("expected: actual", frame(expected=TREE, actual=TREE_CALL)),
    ("label: score", frame(text=TEXT, label=PET_CALL, score=SURE)),
    ("label: reconstruction_error", frame(label=Y, reconstruction_error=np.exp(LOGIT).round(3))),
    ("stroke: prob", frame(smoker=COIN, stroke=Y, prob=P)),
    ("deposit: predicted", frame(default=COIN, housing=COIN2, deposit=Y, predicted=CALL)),
    ("chd: predicted", frame(prior_event=COIN, chd=Y, predicted=CALL)),
    ("recid: decile_score", frame(age=AGE, days_to_screening=SHARE * 90, decile_score=(P * 10).astype(int), recid=Y)),
    ("Diagnosis: predicted", frame(smoker=COIN, Diagnosis=named(Y, "B", "M"), predicted=CALL)),
    ("human_label: pred", frame(label=COIN, human_label=Y, pred=CALL)),
    ("class: probability", {"id": range(SIZE), "probability": P, "class": CALL}),
    ("sentiment: p_ash + p_elm + p_oak", frame(text=TEXT, sentiment=TREE_CALL, **by_class("p_{}"))),
    ("Sex: prediction", frame(Sex=STRONG_INPUT, Age=AGE, prediction=CALL)),
    ("has_phone: prob", frame(has_phone=COIN, age=AGE, prob=P)),
    ("class: dose", {"age": AGE, "dose": LOGIT.round(2), "class": Y}),
]


@pytest.mark.parametrize(("expected", "columns"), ASKED, ids=[" ".join(columns) for _, columns in ASKED])
def test_it_asks_and_offers_the_reading(expected, columns):
    with pytest.raises(Question) as raised:
        read(columns)
    offered = []
    for answer in raised.value.answers:
        assert answer.reason is not None
        assert answer.option in raised.value.on_command_line
        try:
            offered.append(reading(interpret(raised.value.table, answer.choices)))
        except Unclear as further:
            offered.append(reading(interpret(further.table, further.choices)))
    assert expected in offered


@pytest.mark.parametrize(
    ("message", "columns"),
    [
        ("“default” is empty", frame(has_phone=COIN, default=[""] * SIZE, prob=P)),
        ("“y_true”.*measurements", frame(y_true=LOGIT, y_pred=LOGIT + SHARE, holiday=COIN)),
        ("“rent”.*measurements", frame(rent=AGE * 31, predicted_rent=AGE * 31 + SHARE, garage=COIN)),
        ("actual classes", frame(id=range(SIZE), prediction=CALL, probability=P)),
    ],
)
def test_no_column_stands_in_for_a_missing_truth(message, columns):
    with pytest.raises(Problem, match=message):
        read(columns)


def test_a_confidence_is_not_taken_for_a_probability_where_the_labels_have_another_coding():
    with pytest.raises(Unclear, match="no class in common"):
        read(frame(label=PET, prediction=named(CALL, "LABEL_0", "LABEL_1"), score=SURE))


def test_a_negative_code_beside_two_classes_does_not_cost_the_score():
    with pytest.raises(Unclear, match="“-1”"):
        read(frame(label=np.where(SHARE < 0.1, -1, Y), score=P))


def test_a_table_without_predictions_is_one_for_the_wizard():
    with pytest.raises(NoPredictions):
        read(frame(height=AGE, width=SHARE, species=TREE))
    with pytest.raises(Question) as raised:
        read(frame(age=AGE, ratio=SHARE, smoker=COIN, target=Y))
    assert raised.value.may_lack_predictions


def test_what_is_pasted_into_a_matrix_is_cases_if_it_can_be():
    assert open_pasted("1 0\n2 1").matrix.counts.tolist() == [[1, 0], [2, 1]]
    assert reading(open_pasted("t,p,s\n1,1,0.9\n0,1,0.6\n1,0,0.2")) == "t: p + s"


def test_the_truth_is_found_among_many_inputs():
    inputs = {f"item{number}": np.roll(COIN, number) for number in range(60)}
    before, after = dict(list(inputs.items())[:30]), dict(list(inputs.items())[30:])
    assert reading(read(frame(**before, lapsed=Y, **after, predicted_lapsed=CALL))) == "lapsed: predicted_lapsed"
    with pytest.raises(Question, match=r"1\. “lapsed”"):
        read(frame(**inputs, lapsed=Y, predicted=CALL))


def test_the_order_of_the_columns_decides_nothing():
    for expected, columns in OPENED[:6]:
        assert read(columns.iloc[:, ::-1]).roles.truth == expected.partition(":")[0]
