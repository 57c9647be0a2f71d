"""From a file of markers to a paper's table, in the window."""

import time

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from cutline.analyses.cases import CaseView, cases_table
from cutline.analyses.compare.added import add_compared
from cutline.analyses.compare.changed_cases import Changed
from cutline.assets import resource
from cutline.study.evaluation import Evaluation
from cutline.ui.widgets.section_view import SectionColumn
from tests.analyses.studies import rows_of, study_of
from tests.analyses.test_markers import patients
from tests.driving import click, enter, find, open_file, settle, words
from tests.ui.test_analysis_tabs import choose_from


@pytest.fixture
def window(reused_window):
    return reused_window


def on_page(window):
    """Each marker's row, from all the pieces of the table."""
    section = window.workspace.tabs.current_page.folds["markers"].body.findChild(SectionColumn).section
    pieces = list(map(rows_of, section.grids))
    return {name: {key: cell for piece in pieces for key, cell in piece[name].items()} for name in pieces[0]}


def test_one_click_compares_all_and_the_table_is_set_up_and_copied(window, tmp_path):
    frame = patients().rename(columns={"truth": "outcome", "b": "<b>"})
    frame.assign(days=frame.a + 100 * (frame.outcome == "yes")).to_csv(tmp_path / "markers.csv", index=False)
    open_file(window, tmp_path / "markers.csv")
    assert "follows exactly from “days”" in " ".join(words(find(window, "question")))
    find(window, "answer1").click()
    settle()
    assert list(on_page(window)) == ["a", "<b>", "low"]

    choose_from(find(window, "markerDirection"), "low: make low values")
    enter(find(window, "fixedSpecificity"), "80")
    assert on_page(window)["low"]["Cut-off"].startswith("<") and "Sens. at 80% spec." in on_page(window)["low"]

    find(window, "combineMarkers").click()
    menu = find(window, "combineMarkers").findChild(QMenu)
    for tick in menu.actions()[1:3]:
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(tick).center())
        settle()
    assert menu.isVisible() and "Combined" in on_page(window)
    menu.hide()
    assert "× [<b>]" in " ".join(words(window.workspace.tabs))

    find(window, "copyMarkers").click()
    settle()
    copied = QGuiApplication.clipboard().mimeData()
    assert [line.split("\t")[0] for line in copied.text().splitlines()] == ["Marker", "a", "<b>", "low", "Combined"]
    assert "&lt;b&gt;" in copied.html() and "<b>" not in copied.html()
    window.store.undo()
    settle()
    assert "Combined" not in on_page(window)


def test_combining_can_be_cancelled(window, tmp_path, monkeypatch):
    def endless(*given):
        while True:
            given[-1](0.5, "Fitting")
            time.sleep(0.01)

    open_file(window, resource("samples", "breast_cancer.csv"))
    window.workspace.tabs.show_part("markers")
    settle()
    monkeypatch.setattr("cutline.crossval.combining.combine", endless)
    find(window, "combineMarkers").click()
    menu = find(window, "combineMarkers").findChild(QMenu)
    menu.actions()[1].trigger()
    settle()
    before = window.store.study
    menu.actions()[2].trigger()
    menu.hide()
    QTest.qWait(200)
    click(window, "Cancel")
    settle()
    assert window.store.study is before and "Combining the markers…" not in words(window)


def test_the_fixed_cases_are_listed_with_both_scores(window):
    frame = patients().assign(a=lambda rows: rows.a / 21, b=lambda rows: rows.b / 21)
    window.store.open(study_of(frame, scores=("a", "b")))
    settle()
    window.workspace.tabs.show_part("compare-flips")
    settle()
    choose_from(find(window, "showChanged"), "Those fixed")
    ill = frame.truth == "yes"
    for threshold in ("0.5", "0.52"):  # the list follows the cut-off
        enter(find(window, "threshold"), threshold)
        fixed = frame[((frame.a >= float(threshold)) != ill) & ((frame.b >= 0.5) == ill)]
        rows = rows_of(find(window, "cases").grid_model.grid)
        assert {row: (cells["Score: a"], cells["Score: b"]) for row, cells in rows.items()} == {
            index + 1: (row.a, row.b) for index, row in fixed.iterrows()
        }


def test_another_files_changed_cases_are_found_by_id():
    old = patients().assign(id=range(160), p=lambda rows: rows.a / 21)[["id", "truth", "p"]]
    new = old.assign(p=patients().b / 21)[10:].sample(frac=1, random_state=0)
    old.loc[20:29, "p"] = None
    study = add_compared(study_of(old, scores=("p",), id="id"), study_of(new, scores=("p",), id="id").data, "June")
    table = cases_table(Evaluation(study), CaseView(changed=Changed("broken", "June")))
    both = pd.merge(old.dropna(), new, on=["id", "truth"])
    ill = both.truth == "yes"
    broken = both[((both.p_x >= 0.5) == ill) & ((both.p_y >= 0.5) != ill)]
    found = dict(zip(table.column("id").values, table.column("Score: June").values, strict=True))
    assert found == pytest.approx(dict(zip(broken.id, broken.p_y, strict=True))) and found
