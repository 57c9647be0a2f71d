import time

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMessageBox, QScrollArea
from sklearn.metrics import roc_auc_score

from cutline.crossval import running
from cutline.crossval.setup.sample_tables import sample_tables
from cutline.project.draft import Draft
from cutline.project.file import save_project
from cutline.ui.crossval import Wizard, show_wizard
from cutline.ui.crossval.dialog import DATA, MODELS, RESULTS, RUN
from cutline.ui.pages.folds import FoldsPanel
from cutline.ui.saving.autosave import drafts_folder
from cutline.work import worker
from tests.crossval.tables import grid, plain, table
from tests.driving import enter, find, open_file, pick, settle, shown_counts, trigger

JOBS, CLINIC, LOANS, SEEDS = sample_tables()


@pytest.fixture
def wizard(window, fitting_here):
    trigger(window, "crossValidate")
    made = window.findChild(Wizard)
    fitting = made.fitting
    yield made
    fitting.cancel()
    fitting.stop()


def click(wizard, *names):
    for name in names:
        find(wizard, name).click()
        settle()


def load(wizard, path):
    wizard.load(path)
    settle()


def written(tmp_path, columns):
    pd.DataFrame(columns).to_csv(tmp_path / "cases.csv", index=False)
    return tmp_path / "cases.csv"


def answer(wizard, text):
    box = next(each for each in wizard.findChildren(QMessageBox) if each.isVisible())
    next(each for each in box.buttons() if each.text().replace("&", "") == text).click()
    settle()


def choose_files(monkeypatch, source=None, target=None):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(source), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        QTest.qWait(10)


def run_quickly(wizard):
    wizard.draft.update(models=(grid("logistic", penalty=1), grid("tree")), folds=3)
    click(wizard, "next", "next", "next")


def start_long_run(wizard):
    load(wizard, JOBS.path)
    click(wizard, "next", "next", "model-boosting", "model-forest", "showTuning")
    enter(find(wizard, "forest-trees"), "2000")
    wizard.next.click()
    wait_for(lambda: wizard.run.grid.grid_model.grid.rows[0][-1] > 0)  # a result has come while the run goes on


def test_the_textbook_job_from_the_first_click_to_the_main_window(window, wizard, tmp_path, monkeypatch):
    click(wizard, "sample-simulated_job_seekers", "next")
    find(wizard, "repeats").setValue(10)
    pick(find(wizard, "finalTest"), "A test part set aside")
    click(wizard, "next", "model-logistic", "model-boosting")
    assert not find(wizard, "tree-cp").isVisible()
    click(wizard, "showTuning")
    enter(find(wizard, "tree-cp"), "0.001 0.005, 0.01; 0.05")
    click(wizard, "next")
    found = wizard.crossval
    assert (wizard.step, found.outcome.split_count, len(found.winner.means)) == (RESULTS, 100, 4)
    assert "Classification tree" in wizard.results.headline.text()
    for tab in range(wizard.results.count()):
        wizard.results.setCurrentIndex(tab)
    assert any("?" in getattr(layer, "text", "") for layer in wizard.results.final.view.section.charts[0].layers)

    click(wizard, "next")
    assert not any(each.isVisible() for each in window.findChildren(Wizard))
    actual = pd.read_csv(JOBS.path).outcome[found.predicted_rows]
    assert [sum(row) for row in shown_counts(window)] == [sum(actual == "successful"), sum(actual == "unsuccessful")]

    # Saved and reopened, it shows the same results and can still score a file.
    save_project(window.store.study, tmp_path / "kept.cutline")
    window.store.open(None)
    open_file(window, tmp_path / "kept.cutline")
    again = show_wizard(window)
    settle()
    assert again.step == RESULTS and again.crossval is not found
    assert f"{found.winner.estimates[0].value:.3f}" in again.results.headline.text()
    again.results.setCurrentIndex(3)
    choose_files(monkeypatch, JOBS.path, tmp_path / "scored")
    enter(find(window, "threshold"), "0.17")
    click(again, "applyModel")
    click(window, "applySave")
    scored = pd.read_csv(tmp_path / "scored.csv", float_precision="round_trip")
    assert scored.prob_successful[found.predicted_rows].tolist() == found.winner.probabilities[:, 0].tolist()
    assert (scored.predicted == "successful").equals(scored.prob_successful >= 0.17) and set(scored.cutoff) == {0.17}


def test_the_answers_choose_the_scheme_and_the_picture_follows(wizard, tmp_path, monkeypatch):
    load(wizard, CLINIC.path)
    model = wizard.data.list.columns
    assert model.index(0, 0).data(Qt.ItemDataRole.CheckStateRole) == Qt.CheckState.Unchecked
    assert [model.index(4, column).data() for column in range(2)] == ["marker", "Number"]
    click(wizard, "next")
    scheme, picture = find(wizard, "scheme"), wizard.scheme.picture
    assert scheme.currentText() == "Leave-group-out (recommended)" and "group by group" in picture.drawn.chart.x.label
    choose_files(monkeypatch, target=tmp_path / "folds.csv")
    click(wizard, "exportFolds")
    folds = pd.read_csv(tmp_path / "folds.csv").fold_repeat_1
    assert set(folds.groupby(pd.read_csv(CLINIC.path).patient_id).nunique()) == {1}
    pick(find(wizard, "groupQuestion"), "No")
    assert scheme.currentText() == "K-fold (recommended)" and wizard.draft.outline.prepared.cautions
    for index in range(scheme.count()):
        scheme.setCurrentIndex(index)
        settle()
        assert scheme.currentIndex() == index and bool(picture.drawn.chart.layers) == wizard.next.isEnabled()


def test_space_ticks_a_predictor_and_a_bad_target_holds_the_way(wizard):
    load(wizard, LOANS.path)
    columns = wizard.data.list
    columns.setCurrentIndex(columns.model().index(2, 3))
    QTest.keyClick(columns, Qt.Key.Key_Space)
    settle()
    assert wizard.draft.outline.prepared.setup.features == ("income", "purpose", "channel", "late_payments")
    pick(find(wizard, "target"), "amount")
    assert "measurements" in wizard.banner.words.text() and not wizard.next.isEnabled()
    wizard.go_to(MODELS)
    assert wizard.step == DATA


def test_the_open_file_is_offered_and_weights_can_be_chosen(window, tmp_path, fitting_here):
    cases = plain()
    open_file(window, written(tmp_path, {"truth": cases["sick"], "score": cases["x"], "copies": [1, 2, 3] * 100}))
    wizard = show_wizard(window)
    click(wizard, "useOpenFile")
    assert wizard.draft.outline.survey.table is window.store.study.data.table
    assert wizard.draft.outline.prepared.setup.features == ("score", "copies")
    pick(find(wizard, "weight"), "copies")
    setup = wizard.draft.outline.prepared.setup
    assert (setup.target, setup.features, setup.weight) == ("truth", ("score",), "copies")
    assert show_wizard(window, table(cases)) is wizard
    settle()
    assert wizard.draft.request.target == "sick" and wizard.close()


def test_a_file_that_cannot_be_read_loses_nothing(wizard, tmp_path):
    load(wizard, SEEDS.path)
    (tmp_path / "empty.csv").touch()
    load(wizard, tmp_path / "empty.csv")
    assert "empty.csv" in wizard.banner.words.text() and wizard.draft.request.target == "variety"


def test_ambiguous_dates_are_asked_about(wizard, tmp_path):
    load(wizard, written(tmp_path, {"seen": [f"{row % 12 + 1}/{row // 30 + 1}/2024" for row in range(300)], **plain()}))
    click(wizard, "next")
    assert "day-first or month-first" in wizard.banner.words.text() and not wizard.next.isEnabled()
    next(
        each for each in wizard.banner.children() if getattr(each, "text", str)() == "Day first" and each.isVisible()
    ).click()
    settle()
    assert wizard.next.isEnabled() and wizard.draft.outline.prepared.setup.day_first


def test_cancelling_or_a_dead_worker_returns_to_the_models(wizard, monkeypatch):
    monkeypatch.setattr(running, "start_worker", worker.Worker)
    start_long_run(wizard)
    process = wizard.fitting.worker
    assert not wizard.close()
    wizard.findChild(QMessageBox).reject()
    assert wizard.step == RUN
    click(wizard, "cancelRun")
    assert wizard.step == MODELS and not process.is_alive and wizard.crossval is None
    wizard.next.click()
    wizard.fitting.worker._process.kill()
    settle()
    assert wizard.step == MODELS and "stopped unexpectedly" in wizard.banner.words.text() and wizard.next.isEnabled()


def test_results_are_not_lost_unasked_and_bring_their_folds(window, wizard):
    load(wizard, SEEDS.path)
    run_quickly(wizard)
    assert not window.close()
    answer(wizard, "Cancel")
    assert wizard.isVisible() and window.isVisible() and not wizard.close()
    answer(wizard, "Open in the main window")
    assert window.store.study.data.roles.fold == "fold" and len(window.store.study.data.predictions.models) == 2


def test_results_have_a_copy_for_a_crash_until_they_are_given_up(wizard):
    def copies():
        return [draft for folder in drafts_folder().glob("*") if folder.is_dir() and (draft := Draft(folder)).label()]

    before = {draft.folder for draft in copies()}
    load(wizard, SEEDS.path)
    run_quickly(wizard)
    wait_for(lambda: len(copies()) > len(before))
    (draft,) = (each for each in copies() if each.folder not in before)
    assert draft.read("The copy").crossval.winner.estimates == wizard.crossval.winner.estimates
    assert not wizard.close()
    answer(wizard, "Discard them")
    assert not draft.folder.exists()


def test_every_step_fits_a_small_screen(wizard):
    load(wizard, LOANS.path)
    wizard.draft.update(models=(grid("logistic"), grid("tree"), grid("boosting", rounds=5)))
    wizard.resize(1024, 600)
    for step in range(RUN + 1):
        wizard.go_to(step)
        settle()
        assert (wizard.width(), wizard.height()) == (1024, 600)
        assert not any(area.horizontalScrollBar().isVisible() for area in wizard.findChildren(QScrollArea))
    assert [grid.horizontalScrollBar().maximum() for grid in wizard.results.summary.grids] == [0, 0]


def test_any_file_with_a_fold_column_gets_each_folds_figures(window, tmp_path):
    cases = plain()
    rows = pd.DataFrame({"truth": cases["sick"], "score": cases["x"], "fold": [f"Fold{n % 3 + 1}" for n in range(300)]})
    open_file(window, written(tmp_path, rows))
    find(window, "tabs").show_part("folds")
    settle()
    mean, _, *folds = window.findChild(FoldsPanel).view.section.grids[0].rows
    expected = [roc_auc_score(part.truth == "yes", part.score) for _, part in rows.groupby("fold")]
    assert [row[2].estimate.value for row in folds] == pytest.approx(expected)
    assert mean[2].estimate.value == pytest.approx(sum(expected) / 3)
