"""Apply, the correction, the planner and filters, in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QFileDialog

from tests.analyses.test_applying import cases
from tests.driving import click, enter, find, open_file, pick, settle, shown_counts, trigger, words


@pytest.fixture
def opened(reused_window, tmp_path):
    cases().assign(age=np.arange(400) % 50 + 40, smoker=np.arange(400) % 2).to_csv(tmp_path / "old.csv", index=False)
    pd.DataFrame({"smoker": [1, 0, 1, 0], "prob": [0.2, 0.16, 0.9, 0.5]}).to_csv(tmp_path / "new.csv", index=False)
    assert not reused_window.findChild(QAction, "apply").isEnabled()
    open_file(reused_window, tmp_path / "old.csv")
    return reused_window


def test_apply_uses_the_cut_off_and_the_correction_on_show(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "new.csv"), ""))
    enter(find(opened, "threshold"), "0.17")
    opened.workspace.tabs.show_part("correction")
    settle()
    pick(find(opened, "correction"), "Logistic")
    click(opened, "Copy the formula for Excel")
    formula = QGuiApplication.clipboard().text().removeprefix("=").replace("^", "**")
    trigger(opened, "apply")
    assert any("3 are flagged as “yes”: 75.0%" in text for text in words(find(opened, "applyDialog")))
    for name, said in (("new.csv", "came from"), ("out.csv", "Saved 4 decisions as “out.csv”")):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, name=name: (str(tmp_path / name), ""))
        click(opened, "Save the decisions…")
        assert any(said in text for text in words(opened))
    decided = pd.read_csv(tmp_path / "out.csv")
    assert decided.predicted.tolist() == ["yes", "no", "yes", "yes"]
    assert decided.corrected_prob_yes.tolist() == pytest.approx(eval(formula, {"A2": decided.prob}).tolist(), abs=1e-6)


def test_a_file_with_no_truth_is_offered_and_one_with_a_truth_opens(opened, tmp_path):
    study = opened.store.study
    open_file(opened, tmp_path / "new.csv")
    click(opened, "Apply the cut-off")
    assert opened.store.study is study and find(opened, "applySave").isEnabled()
    click(find(opened, "applyDialog"), "Cancel")
    cases(50).rename(columns={"actual": "outcome"}).to_csv(tmp_path / "other.csv", index=False)
    open_file(opened, tmp_path / "other.csv")
    assert opened.store.study.name == "other.csv"


def test_a_second_copy_of_the_truth_is_a_truth(opened, tmp_path):
    frame = cases(50)
    frame.assign(outcome=frame.actual).to_csv(tmp_path / "twice.csv", index=False)
    frame.rename(columns={"actual": "outcome"}).to_csv(tmp_path / "once.csv", index=False)
    for name in ("twice.csv", "once.csv"):
        open_file(opened, tmp_path / name)
        assert opened.store.study.name == name


def test_the_planner_follows_its_fields_and_undo(opened):
    opened.workspace.tabs.show_part("plan")
    settle()
    pick(find(opened, "planAim"), "Show that the AUC beats a value")
    for key, text in {"auc": "0.73", "power": "95", "prevalence": "50"}.items():
        enter(find(opened, f"plan-{key}"), text)
    click(opened, "Copy")
    assert "AUC of 0.73 exceeds 0.5, with 95% power" in QGuiApplication.clipboard().text()
    trigger(opened, "undo")
    assert find(opened, "plan-prevalence").text() == f"{(cases().actual == 'yes').mean():.1%}"


def test_filters_compare_and_combine(opened, tmp_path):
    click(opened, "Filter…")
    pick(find(opened, "previewWhere0"), "age")
    pick(find(opened, "previewHow0"), "is at least")
    enter(find(opened, "previewLimit0"), "65")
    pick(find(opened, "previewWhere1"), "smoker")
    assert find(opened, "previewWhere0").currentText() == "age"
    pick(find(opened, "previewIs1"), "1")
    click(opened, "OK")
    assert np.sum(shown_counts(opened)) == len(pd.read_csv(tmp_path / "old.csv").query("age >= 65 and smoker == 1"))
