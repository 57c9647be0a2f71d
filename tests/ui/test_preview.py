"""The dialog that shows what was understood of a file."""

import pytest
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from tests.driving import enter, find, open_file, pick, settle, shown_counts, shown_metric, type_keys, words
from tests.making import CASES

FILES = CASES / "files"


@pytest.fixture
def window(reused_window):
    return reused_window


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
    QTest.mouseClick(find(window, "questionDetails"), Qt.MouseButton.LeftButton)
    settle()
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
    assert ["actual" in reason for reason in cells(view, 1)] == [True, True, True, False, False]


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


def test_a_rating_is_put_in_order(window, written):
    rows = ["1,0.9,crimson", "1,0.7,pink", "0,0.6,pale", "0,0.2,pink", "1,0.8,crimson", "0,0.1,pale"]
    dialog = details(window, written("\n".join(["actual,prob,colour", *rows])))
    next(entry for entry in find(dialog, "previewScores").menu().actions() if entry.text() == "colour").trigger()
    settle()
    order = find(dialog, "previewOrder")
    assert order.isVisible()
    assert not find(dialog, "previewAccept").isEnabled()
    order.model().moveRow(QModelIndex(), 0, QModelIndex(), 2)  # as a drop does
    settle()
    assert cells(order, 0) == ["pale", "crimson", "pink"]
    order.setCurrentRow(1)
    QTest.mouseClick(find(dialog, "previewOrderDown"), Qt.MouseButton.LeftButton)
    settle()
    accept(dialog)
    assert window.store.study.data.predictions.models[1].score.tolist() == [3, 2, 1, 2, 3, 1]


def test_each_score_has_its_own_kind_and_direction(window):
    dialog = details(window, FILES / "several_models.csv")
    pick(find(dialog, "previewModel"), "forest_prob")
    pick(find(dialog, "previewKind"), "An ordered rating")
    assert "too many different values" in find(dialog, "previewProblem").text()
    pick(find(dialog, "previewKind"), "A measurement")
    higher = find(dialog, "previewHigher")
    pick(higher, higher.itemText(1 - higher.currentIndex()))
    accept(dialog)
    models = {model.name: (model.kind, model.points_to) for model in window.store.study.data.predictions.models}
    kind, turned = models.pop("forest_prob")
    assert (kind, set(models.values())) == ("measurement", {("probability", 1 - turned)})


def test_weights_people_and_a_comparison_are_chosen(window, written):
    rows = ["1,1,3,a,70", "1,0,1,a,70", "0,0,1,b,80", "0,1,1,c,65", "1,0,9,d,30"]
    dialog = details(window, written("\n".join(["actual,predicted,factor,who,age", *rows])))
    pick(find(dialog, "previewWeight"), "factor")
    pick(find(dialog, "previewCluster"), "who")
    pick(find(dialog, "previewWhere0"), "age")
    pick(find(dialog, "previewHow0"), "is at least")
    enter(find(dialog, "previewLimit0"), "65")
    assert summary(dialog).startswith("4 cases from 3 people")
    accept(dialog)
    assert shown_metric(window, "Sensitivity") == "75.0%"


def test_merged_spellings_are_listed_and_can_be_undone(window, written):
    dialog = details(window, written("actual,predicted\nnew_card,New Card\nnew_card,new_card\ntop_up,top_up\n"))
    find(dialog, "previewTabs").setCurrentIndex(1)
    assert cells(find(dialog, "previewClasses"), 0) == ["new_card,  New Card", "top_up"]
    find(dialog, "previewExact").click()
    settle()
    assert summary(dialog).startswith("3 cases, 3 classes")


def test_a_rare_separator_can_be_chosen(window, written):
    open_file(window, written("actual~score\n" + "yes~0.9\nno~0.2\nyes~0.4\n" * 5))
    pick(find(window, "previewSeparator"), "“~”")
    assert not any("only one column" in text for text in words(window))
    accept(find(window, "preview"))
    assert shown_counts(window) == [[5, 5], [0, 5]]
