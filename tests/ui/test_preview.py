"""The dialog that shows what was understood of a file."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from tests.driving import find, open_file, pick, settle, shown_counts, type_keys
from tests.making import CASES

FILES = CASES / "files"


def details(window, path):
    open_file(window, path)
    QTest.mouseClick(find(window, "details"), Qt.MouseButton.LeftButton)
    settle()
    return find(window, "preview")


def accept(dialog):
    QTest.mouseClick(find(dialog, "previewAccept"), Qt.MouseButton.LeftButton)
    settle()


def summary(dialog):
    return find(dialog, "previewSummary").text()


def cells(view, column):
    return [view.model().index(row, column).data() for row in range(view.model().rowCount())]


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "cases.csv").write_text(text, encoding)
        return tmp_path / "cases.csv"

    return write


def test_a_clear_file_asks_nothing(window):
    open_file(window, FILES / "knime.csv")
    assert not any(dialog.isVisible() for dialog in window.findChildren(QDialog))


def test_repeated_cases_are_asked_about(window):
    open_file(window, FILES / "caret_all_tunings.csv")
    dialog = find(window, "preview")
    assert window.store.study is None
    pick(find(dialog, "previewIs0"), "(any value, pooled)")
    assert summary(dialog).startswith("180 cases")
    pick(find(dialog, "previewIs0"), "7")
    accept(dialog)
    assert shown_counts(window) == [[18, 6], [12, 24]]


def test_cancelling_leaves_what_was_open(window):
    dialog = details(window, FILES / "untidy_labels.csv")
    before = window.store.study
    pick(find(dialog, "previewTruth"), "Test result")
    assert find(dialog, "previewPredicted").currentText() == "Gold standard"
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    settle()
    assert window.store.study is before


def test_left_out_rows_are_listed_with_their_reasons(window):
    view = find(details(window, FILES / "r_write_csv.csv"), "previewLeftOut")
    assert cells(view, 0) == ["19", "25", "67", "33", "47"]
    assert ["truth" in reason for reason in cells(view, 1)] == [True, True, True, False, False]


def test_classes_are_merged_by_typing_a_name(window, written):
    dialog = details(window, written("actual,predicted\nill,ill\nsick,ill\nwell,sick\nwell,well\nwell,well\n"))
    find(dialog, "previewTabs").setCurrentIndex(1)
    dialog.activateWindow()
    settle()
    classes = find(dialog, "previewClasses")
    QTest.mouseClick(
        classes.viewport(), Qt.MouseButton.LeftButton, pos=classes.visualItemRect(classes.item(1, 1)).center()
    )
    type_keys("ill")
    assert dialog.isVisible()
    assert cells(classes, 1) == ["ill", "ill", "well"]
    accept(dialog)
    assert window.store.study.data.predictions.classes == ("ill", "well")
    assert sorted(map(sum, shown_counts(window))) == [2, 3]


def test_a_wrong_choice_is_explained_and_cannot_be_accepted(window):
    dialog = details(window, FILES / "pandas_index.csv")
    pick(find(dialog, "previewTruth"), "y_prob")
    assert "measurements" in find(dialog, "previewProblem").text()
    assert not find(dialog, "previewAccept").isEnabled()
    pick(find(dialog, "previewTruth"), "y_true")
    assert summary(dialog) == "93 cases, 2 classes, 1 model"


def test_the_file_is_read_again_with_other_options(window, written):
    dialog = details(window, written("truth;score\nyes;1.250\nno;2.500\nno;1.100\n"))
    pick(find(dialog, "previewSeparator"), "Comma")
    assert not find(dialog, "previewAccept").isEnabled()
    pick(find(dialog, "previewSeparator"), "Semicolon")
    pick(find(dialog, "previewDecimal"), "Comma (0,5)")
    accept(dialog)
    assert window.store.study.data.predictions.models[0].score.tolist() == [1250, 2500, 1100]


def test_another_sheet_and_back(window):
    dialog = details(window, FILES / "xlsx_sheets_b4.xlsx")
    pick(find(dialog, "previewSheet"), "Read me")
    assert not find(dialog, "previewAccept").isEnabled()
    pick(find(dialog, "previewSheet"), "Results")
    assert summary(dialog) == "84 cases, 2 classes, 1 model; 2 rows left out"


def test_scores_are_ticked_and_rows_filtered(window):
    dialog = details(window, FILES / "several_models.csv")
    next(entry for entry in find(dialog, "previewScores").menu().actions() if entry.text() == "forest_prob").trigger()
    settle()
    pick(find(dialog, "previewWhere0"), "actual")
    assert summary(dialog) == "125 cases, 1 class, 2 models"


def test_pasted_rows_can_be_given_another_header(window):
    window.opener.open_text("x\ty\ntruth\tscore\nyes\t0.9\nno\t0.2\n")
    settle()
    window.opener.show_details()
    settle()
    dialog = QApplication.activeModalWidget()
    find(dialog, "previewHeader").setValue(1)
    settle()
    model = find(dialog, "previewTable").model()
    assert {model.headerData(place, Qt.Orientation.Horizontal).split()[0] for place in (1, 2)} == {"x", "y"}


def test_two_files_can_be_matched_by_another_column(window, tmp_path):
    paths = [tmp_path / "solution.csv", tmp_path / "submission.csv"]
    paths[0].write_text("id,code,actual\n1,a,0\n2,b,0\n3,c,1\n4,d,1\n")
    paths[1].write_text("id,code,predicted\n1,d,1\n2,c,1\n3,b,0\n4,a,0\n")
    window.opener.open_paths(paths)
    settle()
    assert shown_counts(window) == [[0, 2], [2, 0]]
    window.opener.show_details()
    settle()
    dialog = find(window, "preview")
    pick(find(dialog, "previewId"), "actual")
    assert not find(dialog, "previewAccept").isEnabled()
    pick(find(dialog, "previewId"), "code")
    accept(dialog)
    assert shown_counts(window) == [[2, 0], [0, 2]]
