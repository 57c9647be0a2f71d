import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel, QLineEdit, QMenu, QTableWidgetItem, QToolButton

from cutline.analyses import calibration
from cutline.analyses.compare.added import added_to
from cutline.analyses.undecided_zone import UndecidedZone
from cutline.assets import resource
from cutline.charts.chart import Shading
from cutline.study.study import Study
from cutline.ui.pages.compare_models import MatrixDialog
from cutline.ui.widgets.section_view import SectionColumn
from tests.analyses.studies import study_of
from tests.driving import drag, enter, find, open_file, pick, pixel, settle, shown_counts, shown_metric, trigger
from tests.loans import counts_at, loans, saved

LOANS = loans()


@pytest.fixture
def window(reused_window):
    return reused_window


@pytest.fixture
def tabs(window, tmp_path):
    open_file(window, saved(LOANS, tmp_path / "loans.csv"))
    return window.workspace.tabs


def show(tabs, key):
    panel = tabs.show_part(key)
    settle()
    return panel


def words(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def cells(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def click(table, row, column=0):
    where = table.visualRect(table.model().index(row, column)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=where)
    settle()


def expected(table, threshold):
    return [list(row.values()) for row in counts_at(table, threshold).values()]


def choose_from(button, text):
    button.click()
    menu = button.findChild(QMenu)
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()
    menu.hide()
    settle()


def test_the_trade_off_plot_and_both_tables_move_the_one_threshold(window, tabs):
    show(tabs, "goals")
    drag(find(window, "tradeOffPlot"), (0.5, 0.5), (0.4, 0.5), (0.3, 0.5))
    threshold = float(find(window, "threshold").text())
    assert threshold == pytest.approx(0.3, abs=0.005) and shown_counts(window) == expected(LOANS, threshold)
    assert len(window.store.past) == 1
    show(tabs, "rules")
    click(find(window, "rules"), 1)
    assert find(window, "rule").currentText() == "Best F1 score"
    show(tabs, "cutoffs")
    table = find(window, "cutoffs")
    row = table.currentIndex().row()
    assert cells(table, 0)[row] == find(window, "threshold").text()
    click(table, row + 2)
    assert shown_counts(window) == expected(LOANS, float(cells(table, 0)[row + 2]))


def test_the_cost_plot_follows_a_drag_and_its_sentence_catches_up(window, tabs):
    show(tabs, "costs")
    plot = find(window, "costPlot")
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel(plot, 0.4, 0.2))
    for x in (0.6, 0.8):
        QTest.mouseMove(plot.viewport(), pixel(plot, x, 0.2))
    line, marker = plot.drawn.chart.marks
    (_, missed), (alarms, _) = expected(LOANS, line.at)
    assert line.at == pytest.approx(0.8, abs=0.02) and marker.y == pytest.approx((missed + alarms) / 600)
    QTest.qWait(200)
    assert f"{(missed + alarms) / 600:.3g} per case" in words(tabs)
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel(plot, 0.8, 0.2))


def test_costs_prevalence_and_bands_are_undoable_settings(window, tabs):
    show(tabs, "costs")
    enter(find(window, "cost_fn"), "5")
    (_, missed), (alarms, _) = expected(LOANS, 0.5)
    assert f"{(5 * missed + alarms) / 600:.3g} per case" in words(tabs)
    show(tabs, "prevalence")
    enter(find(window, "prevalence"), "1%")
    (tp, fn), (fp, tn) = expected(LOANS, 0.5)
    assert shown_metric(window, "Precision") == f"{1 / (1 + 99 * fp / (fp + tn) * (tp + fn) / tp):.1%}"
    assert "What-if" in words(find(window, "notice"))
    show(tabs, "bands")
    find(window, "makeZone").click()
    enter(find(window, "highCutoff"), "0.66")
    enter(find(window, "lowCutoff"), "0.9")
    assert "above the high one" in find(window, "refusal").text()
    drag(find(window, "zonePlot"), (0.1, 0), (0.5, 0), (0.9, 0))
    assert window.store.study.settings == (UndecidedZone(0.66, 0.66),)
    for _ in range(5):
        trigger(window, "undo")
    assert (window.store.study.settings, window.store.study.prevalence, window.store.study.costs) == ((), None, ())


def test_a_test_file_locks_the_threshold(window, tabs, tmp_path, monkeypatch):
    test = loans(200, seed=2)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(saved(test, tmp_path / "new.csv")), ""))
    enter(find(window, "threshold"), "0.3")
    show(tabs, "check")
    find(window, "testFile").click()
    settle()
    assert shown_counts(window) == expected(test, 0.3) and "Validation: loans.csv" in words(tabs)
    show(tabs, "curves")
    drag(find(window, "rocPlot"), (0.5, 0.9))
    assert shown_counts(window) == expected(test, 0.3) and "locked" in words(window.banner)
    show(tabs, "check")
    find(window, "unlock").click()
    choose_from(find(window, "splitColumn"), "part")
    pick(find(window, "testPart"), "check")
    assert shown_counts(window) == expected(LOANS[LOANS.part == "check"], 0.3)


def test_a_typed_matrix_joins_the_comparison(window, tabs):
    show(tabs, "compare-curves")
    choose_from(find(window, "addModel"), "Type a matrix")
    dialog = window.findChild(MatrixDialog)
    dialog.name.setText("<b>paper")
    for place, count in enumerate(("90", "10", "20", "80")):
        dialog.table.setItem(*divmod(place, 2), QTableWidgetItem(count))
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    settle()
    assert "“<b>paper” has the highest accuracy (85.0%)" in words(show(tabs, "compare-metrics"))


def test_bands_the_partial_auc_and_each_models_cutoff(window, tabs):
    panel = show(tabs, "compare-curves")
    find(window, "rocBands").click()
    pick(find(window, "partialFocus"), "where sensitivity is at least")
    enter(find(window, "partialFloor"), "80")
    assert "sensitivity from 80% to 100%" in words(tabs)
    assert sum(isinstance(layer, Shading) for layer in panel.findChild(SectionColumn).section.charts[0].layers) == 3
    choose_from(find(window, "addModel"), "Keep the counts")
    panel = show(tabs, "models")
    enter(
        next(field for field in panel.findChildren(QLineEdit) if field.accessibleName() == "The cut-off of score_b"),
        "0.25",
    )
    assert [cutoff.threshold for cutoff in window.store.study.cutoffs] == [None, 0.25]
    [button for button in panel.findChildren(QToolButton) if button.text() == "Remove"][-1].click()
    assert added_to(window.store.study) == ()


def test_a_ratings_cutoff_is_shown_and_typed_as_a_level(window):
    grades = pd.cut(LOANS.score, 3, labels=["low", "medium", "high"])
    frame = pd.DataFrame({"truth": LOANS.truth, "grade": grades.astype(str), "score": grades.cat.codes})
    window.store.open(study_of(frame[["truth", "grade"]], scores=("grade",)))
    settle()
    enter(find(window, "threshold"), "High")
    assert find(window, "threshold").text() == "high or higher" and shown_counts(window) == expected(frame, 2)
    show(window.workspace.tabs, "cutoffs")
    click(find(window, "cutoffs"), cells(find(window, "cutoffs"), 0).index("medium or higher"))
    assert shown_counts(window) == expected(frame, 1)
    enter(find(window, "threshold"), "severe")
    assert "not a level" in find(window, "refusal").text() and shown_counts(window) == expected(frame, 1)


def test_a_reversed_model_is_turned_round_from_the_list_of_models(window):
    window.store.open(study_of(LOANS.assign(score_b=1 - LOANS.score_b), scores=("score", "score_b")))
    settle()
    tabs = window.workspace.tabs
    assert "There is no verdict on ROC AUC" in words(show(tabs, "compare-tests"))
    buttons = show(tabs, "models").findChildren(QToolButton)
    next(button for button in buttons if button.text() == "Turn the score round" and button.isVisible()).click()
    assert "“score” has the higher ROC AUC" in words(show(tabs, "compare-tests"))


def test_groups_follow_the_threshold(window, tabs):
    show(tabs, "group-gaps")
    pick(find(window, "group"), "site")
    panel = show(tabs, "group-matrices")
    enter(find(window, "threshold"), "0.2")
    north = next(view for view in panel.findChildren(SectionColumn) if view.isVisible()).grids[0]
    assert [cells(north, 1)[row] for row in (0, 1)] == [
        str(row[0]) for row in expected(LOANS[LOANS.site == "north"], 0.2)
    ]


def test_a_clicked_cell_shows_its_cases_which_can_be_exported(window, tabs, tmp_path, monkeypatch):
    panel = show(tabs, "cases")
    click(find(window, "matrix"), 0, 1)
    missed = LOANS[(LOANS.truth == "yes") & (LOANS.score < 0.5)].sort_values("score", kind="stable")
    assert cells(find(window, "cases"), 0) == [str(row + 1) for row in missed.index]
    enter(find(window, "findCases"), "north")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    panel.export()
    settle()
    assert list(pd.read_csv(tmp_path / "out.csv").id) == list(missed.id[missed.site == "north"])


def test_a_hidden_tab_computes_nothing(window, tabs, monkeypatch):
    show(tabs, "reliability")
    show(tabs, "curves")
    asked = []
    monkeypatch.setattr(calibration, "probabilities_of", lambda evaluation: asked.append(1) or evaluation.sweep)
    enter(find(window, "threshold"), "0.2")
    assert not asked
    show(tabs, "reliability")
    assert asked


@pytest.mark.parametrize("content", ["file", "blank", "animals.csv", "job_seekers.csv"])
def test_every_page_says_something_and_fits_a_small_screen(window, tabs, content):
    if content == "blank":
        window.store.open(Study.blank())
    elif content != "file":
        open_file(window, resource("samples", content))
    window.resize(1024, 640)
    for key in tabs.tour():
        settle()
        assert (
            (key == "curves" or len(words(tabs)) > 10) and "Working" not in words(tabs) and "fault" not in words(tabs)
        )
        assert (window.width(), window.height()) == (1024, 640)
