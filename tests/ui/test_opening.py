import subprocess
import sys
import threading
from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from cutline.data import opening
from cutline.study.samples import samples
from cutline.ui.state.settings import recent_files
from tests.driving import find, open_file, pick, settle, shown_counts, shown_metric
from tests.making import write_csv

COUNTS = [[1, 1], [0, 2]]


@pytest.fixture
def window(reused_window):
    return reused_window


@pytest.fixture
def path(tmp_path):
    columns = {"truth": "0011", "predicted": "0001", "score": [0.1, 0.2, 0.4, 0.9], "age": [50, 61, 55, 70]}
    return write_csv(tmp_path / "loans.csv", **columns)


def test_dropping_a_file_opens_and_remembers_it(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(window, kind(QPoint(600, 400), *how))
    settle()
    assert shown_counts(window) == COUNTS
    assert shown_metric(window, "ROC AUC") == "1.000"
    assert recent_files() == [path]


def test_each_role_can_be_changed(window, path):
    open_file(window, path)
    pick(find(window, "score"), "age")
    assert shown_metric(window, "ROC AUC") == "0.750"
    pick(find(window, "truth"), "predicted")
    assert shown_counts(window) == [[1, 0], [1, 2]]
    pick(find(window, "predicted"), "(none)")
    assert shown_counts(window) == [[1, 0], [0, 3]]


@pytest.mark.parametrize("content", [b"", b"\x89PNG\r\n\x1a\n" + bytes(200), b"actual,score\nok,0.2\nok,0.7\n", None])
def test_a_bad_file_leaves_what_was_open(window, path, tmp_path, content):
    open_file(window, path)
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    open_file(window, tmp_path / "bad.csv")
    assert window.banner.isVisible() and "bad.csv" in window.banner.words.text()
    assert shown_counts(window) == COUNTS


def test_a_wrong_column_is_refused_and_the_list_springs_back(window, tmp_path):
    open_file(window, write_csv(tmp_path / "s.csv", truth=[0, 1] * 50, score=[n / 101 for n in range(100)]))
    pick(find(window, "truth"), "score")
    assert window.banner.isVisible()
    assert find(window, "truth").currentText() == "truth"


def test_a_workbook_with_several_sheets_of_predictions_says_which_it_opened(window, tmp_path):
    with pd.ExcelWriter(tmp_path / "trial.xlsx") as book:
        for sheet in ("Train", "Test"):
            pd.DataFrame({"truth": [0, 1] * 5, "score": [0.2, 0.7] * 5}).to_excel(book, sheet_name=sheet, index=False)
    open_file(window, tmp_path / "trial.xlsx")
    assert "the sheet “Test”. There are predictions in “Train” too" in find(window, "notice").words.text()


def test_cancelling_opens_nothing(window, path, monkeypatch):
    may_go_on, real = threading.Event(), opening.open_files
    monkeypatch.setattr(opening, "open_files", lambda *a, **k: may_go_on.wait() and real(*a, **k))
    window.open_paths([path])
    window.opener.cancel()
    may_go_on.set()
    settle()
    assert window.store.study is None


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.title)
@pytest.mark.parametrize("size", [(1366, 720), (1024, 600)])
def test_each_sample_opens_with_no_warning_and_fits(window, sample, size):
    window.resize(*size)
    window.opener.open_sample(sample)
    settle()
    assert window.workspace.isVisible() and not find(window, "notice").isVisible()
    assert window.size().toTuple() == size
    has_many_classes = len(window.store.evaluation.matrix.classes) > 5  # Overview shows those whole
    assert has_many_classes or find(window, "matrix").horizontalScrollBar().maximum() == 0


FAULT = """
import sys
from PySide6.QtCore import QTimer
from cutline.cli.launch import start_log
from cutline.study.study import Study
from cutline.ui.shell import app

def provoke(window):
    print(sorted({"pandas", "scipy", "sklearn"} & set(sys.modules)))
    window.workspace.matrix.view.fit = lambda: 1 / 0
    window.open_study(Study.blank())
    QTimer.singleShot(200, lambda: (print(window.banner.words.text()), window.close()))

app._NEEDED_SOON = ()
log = start_log()
app.run([], provoke)
print(log.read_text())
"""


def test_launch_is_light_and_a_fault_is_logged_shown_and_survived():
    done = subprocess.run(
        [sys.executable, "-c", FAULT], capture_output=True, text=True, cwd=Path(__file__).parents[2] / "app"
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("[]\nSomething went wrong in Cutline (ZeroDivisionError")
    assert "Traceback" in done.stdout
