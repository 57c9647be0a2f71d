import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit, QMessageBox

from cutline.project.file import open_project, save_project
from cutline.study import edits
from cutline.ui.saving import autosave
from cutline.ui.shell.window import MainWindow
from cutline.ui.state.settings import recent_files
from tests.driving import click, enter, find, open_file, settle, shown_counts, trigger, type_cell
from tests.project import samples

Button = QMessageBox.StandardButton
SAMPLES = samples.CASES / "version-1"
CRASH = """
import os, sys
from cutline.ui.shell import app
from cutline.ui.saving import autosave
from tests.driving import settle, trigger, type_cell

autosave.DELAY_MS = 0
application, window = app.prepare_application(), app.MainWindow()
window.show()
settle()
trigger(window, "typeMatrix")
type_cell(window, 0, 0, sys.argv[1])
settle()
print("kept", flush=True)
sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def no_delay(monkeypatch):
    monkeypatch.setattr(autosave, "DELAY_MS", 0)


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("truth,score\n1,0.9\n1,0.4\n0,0.35\n0,0.1\n")
    return path


@pytest.fixture
def another(window):
    """Starts further windows, as later starts of the program."""
    made = []

    def start():
        made.append(MainWindow())
        made[-1].show()
        settle()
        return made[-1]

    yield start
    for each in made:
        each.hide()
        each.deleteLater()


def dialog(window, name="unsavedWork"):
    return next((each for each in window.findChildren(QDialog, name) if each.isVisible()), None)


def answer(window, button):
    dialog(window).button(button).click()
    settle()


def choose(window, path):
    where = dialog(window, "saveWhere")
    where.findChild(QLineEdit).setText(str(path))
    where.accept()
    settle()


def type_work(window, count="7"):
    trigger(window, "typeMatrix")
    type_cell(window, 0, 0, count)


def drafts():
    return list(autosave.drafts_folder().glob("*"))


def test_a_file_that_was_only_opened_closes_unasked(window, source):
    open_file(window, source)
    enter(find(window, "threshold"), "0.38")
    assert window.isWindowModified() and drafts()
    trigger(window, "undo")
    assert not window.isWindowModified() and not drafts()
    assert window.close()


def test_pasted_rows_are_work(window, source):
    window.opener.open_text(source.read_text())
    settle()
    assert not window.close() and dialog(window)


def test_cancel_keeps_the_work_and_dont_save_drops_it(window, source):
    type_work(window)
    open_file(window, source)
    answer(window, Button.Cancel)
    assert shown_counts(window)[0][0] == 7
    open_file(window, source)
    answer(window, Button.Discard)
    assert shown_counts(window) == [[1, 1], [0, 2]] and not drafts()


def test_a_file_that_does_not_open_asks_nothing(window, tmp_path):
    type_work(window)
    (tmp_path / "cut.cutline").write_bytes((SAMPLES / "choices.cutline").read_bytes()[:900])
    open_file(window, tmp_path / "cut.cutline")
    assert "is damaged" in window.banner.words.text() and not dialog(window) and shown_counts(window)[0][0] == 7


def test_closing_saves_first(window, tmp_path):
    type_work(window)
    assert not window.close()
    answer(window, Button.Save)
    choose(window, tmp_path / "study v1.2")
    assert not window.isVisible() and not drafts()
    assert open_project(tmp_path / "study v1.2.cutline").typed.counts[0, 0] == 7


def test_a_failed_save_keeps_the_window_open(window, tmp_path):
    type_work(window)
    window.saver.save_to(tmp_path / "no folder" / "work.cutline", window.close)
    settle()
    assert window.isVisible() and window.isWindowModified() and "could not be written" in window.banner.words.text()


def test_saving_names_the_project_and_says_that_it_holds_the_data(window, source, tmp_path):
    open_file(window, source)
    trigger(window, "save")
    choose(window, tmp_path / "work")
    assert "contains the data" in window.banner.words.text() and window.windowTitle().startswith("work.cutline")
    assert recent_files()[0] == tmp_path / "work.cutline"
    window.store.edit("Move", edits.set_threshold, 0.38, "1")
    trigger(window, "save")
    assert not window.isWindowModified() and not drafts()
    trigger(window, "close")
    source.unlink()
    open_file(window, tmp_path / "work.cutline")
    assert shown_counts(window) == [[2, 0], [0, 2]] and not window.commands.reload.isEnabled()


def test_reload_reads_the_source_beside_a_project(window, source, tmp_path):
    open_file(window, source)
    window.saver.save_to(tmp_path / "work.cutline")
    settle()
    source.write_text(source.read_text() + "0,0.2\n")
    open_file(window, tmp_path / "work.cutline")
    assert shown_counts(window) == [[1, 1], [0, 2]]
    trigger(window, "reload")
    assert shown_counts(window) == [[1, 1], [0, 3]] and window.isWindowModified()


def test_a_reload_does_not_land_in_another_study(window, source):
    open_file(window, source)
    window.opener.reload()
    trigger(window, "typeMatrix")
    assert shown_counts(window) == [[0, 0], [0, 0]]


def test_a_project_that_changed_elsewhere_is_not_overwritten(window, tmp_path):
    path = tmp_path / "shared.cutline"
    save_project(samples.typed(), path)
    open_file(window, path)
    type_cell(window, 0, 0, "7")
    os.utime(path, (1, 1))
    trigger(window, "save")
    assert open_project(path).typed.counts[0, 0] == 468
    click(window.banner, "Save over it")
    assert open_project(path).typed.counts[0, 0] == 7


def test_reopening_a_project_and_saving_keeps_the_newer_work(window, tmp_path):
    save_project(samples.typed(), tmp_path / "work.cutline")
    open_file(window, tmp_path / "work.cutline")
    type_cell(window, 0, 0, "7")
    open_file(window, tmp_path / "work.cutline")
    answer(window, Button.Save)
    assert shown_counts(window)[0][0] == 7 and not window.isWindowModified()


def test_notes_are_shown_undone_and_saved_in_mid_word(window, tmp_path):
    open_file(window, SAMPLES / "typed.cutline")
    notes = find(window, "notes")
    assert notes.isVisible() and notes.toPlainText() == samples.NOTES
    notes.setFocus()
    QTest.keyClick(notes, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(notes, " answ")
    window.saver.save_to(tmp_path / "work.cutline")
    settle()
    assert open_project(tmp_path / "work.cutline").notes == samples.NOTES + " answ"
    trigger(window, "undo")
    assert notes.toPlainText() == samples.NOTES and window.isWindowModified()


def test_a_project_with_only_a_cross_validation_opens_on_its_results(window, fitting_here):
    open_file(window, SAMPLES / "validation.cutline")
    wizard = find(window, "wizard")
    assert wizard.results.isVisible() and not window.isWindowModified()
    assert window.close()


def test_work_is_offered_back_after_a_kill_but_not_while_its_window_lives(another):
    def running(count):
        command = [sys.executable, "-c", CRASH, count]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2])

    with running("11") as killed, running("22") as alive:
        assert killed.stdout.readline().strip() == alive.stdout.readline().strip() == b"kept"
        assert another().recovery.isHidden()
        killed.kill()
        killed.wait()
        first, second = another(), another()
        assert first.recovery.isVisible() and second.recovery.isHidden()
        click(first.recovery, "Restore")
        settle()
        assert shown_counts(first)[0][0] == 11 and first.isWindowModified() and first.recovery.isHidden()
        first.close()
        answer(first, Button.Discard)
        alive.kill()
    if os.name == "posix":
        assert {path.stat().st_mode & 0o077 for path in (autosave.drafts_folder(), *drafts()) if path.is_dir()} == {0}
    click(another().recovery, "Later")
    click(another().recovery, "Delete the copy")
    assert not drafts()
