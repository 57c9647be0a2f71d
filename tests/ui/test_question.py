"""The small question that is asked where a file can be read in more than one way."""

import pytest
from PySide6.QtWidgets import QDialog, QLabel, QToolButton

from cutline.ui.state.settings import recent_files
from tests.driving import find, open_file, pick, settle, shown_counts
from tests.making import write_csv

STROKE, SMOKER, CALL = "11110000", "10101010", "11100001"


@pytest.fixture
def window(reused_window):
    return reused_window


@pytest.fixture
def path(tmp_path):
    return write_csv(tmp_path / "ward.csv", smoker=SMOKER, stroke=STROKE, predicted=CALL)


def click(window, name):
    find(window, name).click()
    settle()


def counts_on(window, number):
    texts = [cell.text() for cell in find(window, f"answerMatrix{number}").findChildren(QLabel) if cell.styleSheet()]
    return list(map(int, texts))


def open_dialogs(window):
    return [dialog.objectName() for dialog in window.findChildren(QDialog) if dialog.isVisible()]


def test_each_reading_shows_its_matrix_and_one_click_opens_it(window, path):
    open_file(window, path)
    assert find(window, "answer1").accessibleName() == "“stroke” is the actual class"
    assert (counts_on(window, 1), counts_on(window, 2)) == ([3, 1, 1, 3], [2, 2, 2, 2])
    click(window, "answer1")
    assert (shown_counts(window), open_dialogs(window), recent_files()) == ([[3, 1], [1, 3]], [], [path])


def test_cancelling_opens_nothing_and_details_are_one_click_on(window, path):
    open_file(window, path)
    find(window, "question").reject()
    settle()
    assert window.store.study is None
    open_file(window, path)
    click(window, "questionDetails")
    assert open_dialogs(window) == ["preview"]


def test_one_question_may_lead_to_another(window, tmp_path):
    truth, calls = tmp_path / "a.txt", tmp_path / "b.txt"
    truth.write_text("\n".join(["actual", *["cat", "dog", "dog"] * 3]))
    calls.write_text("\n".join(["predicted", *"011011010"]))
    open_file(window, truth, calls)
    assert find(window, "answer1").accessibleName() == "Match them line by line"
    click(window, "answer1")
    assert find(window, "answer1").accessibleName() == "“0” means “cat” and “1” means “dog”"
    click(window, "answer1")
    assert shown_counts(window) == [[3, 0], [1, 5]]


def test_a_table_without_predictions_is_offered_to_the_wizard(window, tmp_path, monkeypatch):
    offered = []
    monkeypatch.setattr(window, "show_wizard", offered.append)
    open_file(window, write_csv(tmp_path / "trees.csv", girth=[1.5, 2.5, 3.1] * 4, species=["ash", "elm", "oak"] * 4))
    click(window, "questionWizard")
    assert [table.names for table in offered] == [("girth", "species")]


def test_a_refused_text_can_be_read_again_with_another_encoding(window, tmp_path):
    (path := tmp_path / "counts.csv").write_bytes(b"actual,predicted\n")
    open_file(window, path)
    path.write_bytes("actual,predicted\nété,été\nhiver,été\nhiver,hiver\n".encode("mac-roman"))
    next(link for link in window.banner.findChildren(QToolButton) if link.text().startswith("Separator")).click()
    pick(find(window, "textEncoding"), "Western (old Mac)")
    click(window, "readAgain")
    assert set(window.store.study.data.predictions.classes) == {"été", "hiver"}
