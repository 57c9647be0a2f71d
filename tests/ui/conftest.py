import gc
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog

from cutline.crossval import running
from cutline.ui.shell.window import MainWindow
from cutline.work import worker
from tests.driving import settle


@contextmanager
def main_window():
    """At 1366x768. Garbage is collected only on this thread, as in the program."""
    collects = gc.isenabled()
    gc.disable()
    made = MainWindow()
    made.resize(1366, 768)
    made.show()
    made.activateWindow()
    settle()
    yield made
    made.opener.cancel()
    settle()
    made.hide()
    made.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    if collects:
        gc.enable()


@pytest.fixture
def window(qapp):
    with main_window() as made:
        yield made


@pytest.fixture(scope="module")
def window_of_the_module(qapp):
    with main_window() as made:
        yield made


@pytest.fixture
def reused_window(window_of_the_module):
    """With nothing open, at a tenth of the cost. For tests that leave its view options alone."""
    window_of_the_module.resize(1366, 768)
    window_of_the_module.activateWindow()
    settle()
    yield window_of_the_module
    for dialog in window_of_the_module.findChildren(QDialog):
        dialog.reject()
    window_of_the_module.store.open(None)
    window_of_the_module.banner.hide()
    settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class InProcess:
    """A Worker without the seconds that a new process takes to import scikit-learn."""

    is_alive = True

    def call(self, function, *arguments, listen):
        with patch.object(worker, "tell", listen):
            return function(*arguments)

    def stop(self):
        self.is_alive = False


@pytest.fixture
def fitting_here(monkeypatch):
    monkeypatch.setattr(running, "start_worker", InProcess)
