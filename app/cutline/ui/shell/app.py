"""Starts the application and keeps it alive through faults."""

import gc
import logging
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from types import TracebackType

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QLocale, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from cutline.assets import resource
from cutline.files import own_folder
from cutline.text import formats
from cutline.text.problems import Problem, as_problem
from cutline.ui.shell.window import MainWindow
from cutline.ui.state import jobs
from cutline.ui.widgets.faults import guarded

_log = logging.getLogger(__name__)
_IDLE_MS = 50
# Each would freeze the window if it were imported on first use.
_CORE_AHEAD = ("analyses.catalogue", "data.opening", "crossval.exports", "crossval.running", "project.contents")
_WINDOWS_AHEAD = ("ui.importing.dialog", "ui.crossval", "ui.lessons.page", "ui.help.window")


def run(paths: Sequence[Path], on_ready: Callable[[MainWindow], None] | None = None) -> int:
    application = prepare_application()
    window = MainWindow()
    sys.excepthook = lambda *fault: QTimer.singleShot(0, window, lambda: _show_fault(window, *fault))  # not mid-paint
    freeing = QTimer(window, singleShot=True, interval=500)  # once for files that are opened in quick succession
    freeing.timeout.connect(free_closed_files)
    window.store.opened.connect(freeing.start)
    if sys.platform == "darwin":
        application.installEventFilter(_FinderOpens(window))
    if window.size() == window.screen().availableSize():
        window.showMaximized()
    else:
        window.show()
    if paths:
        window.open_paths(paths)
    QTimer.singleShot(50, window, lambda: _get_ready(window))
    if on_ready is not None:
        QTimer.singleShot(0, lambda: on_ready(window))
    return application.exec()


def prepare_application() -> QApplication:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(application, QApplication)
    application.setApplicationName("Cutline")
    application.setDesktopFileName("cutline")
    application.setWindowIcon(QIcon(str(resource("icons", "cutline.png"))))
    locale = QLocale.system()
    formats.use_marks(locale.decimalPoint(), locale.groupSeparator())
    # A collection in a worker thread would destroy Qt objects there, so it is done on a timer in this one.
    if application.property("collector") is None:
        application.setProperty("collector", GarbageCollector(interval=1.0))
    gc.freeze()  # modules and classes live for ever; walking them would freeze the window
    sys.setswitchinterval(0.0005)  # the window takes the interpreter's lock back hundreds of times a frame
    return application


def free_closed_files() -> None:
    """Their arrays sit in reference cycles, and the collector goes by the number of objects, not by their size."""
    gc.collect()  # the models,
    gc.collect()  # and then the results that were remembered for them


def _get_ready(window: MainWindow) -> None:
    """While the user looks at the start page."""
    _ = window.workspace
    importing = threading.Thread(target=_import_ahead, daemon=True)
    importing.start()
    steps, timer = _steps_ahead(window), QTimer(window, interval=_IDLE_MS)

    def take_step() -> None:
        if not importing.is_alive() and next(steps, None) is None:
            timer.stop()
            if window.store.study is None and jobs.idle():  # a file’s data must stay collectable
                gc.freeze()

    timer.timeout.connect(take_step)
    timer.start()


def _import_ahead() -> None:
    import scipy.special  # noqa: F401

    from cutline.lessons.script import scripts

    for name in _CORE_AHEAD:
        import_module(f"cutline.{name}")
    scripts()


def _steps_ahead(window: MainWindow) -> Iterator[object]:
    """What only the window's own thread may do, in pieces too short to feel."""
    yield from window.workspace.tabs.steps_ahead()
    window.workspace.ensurePolished()
    yield window
    for name in _WINDOWS_AHEAD:
        yield import_module(f"cutline.{name}")


def _show_fault(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    if isinstance(error, KeyboardInterrupt):
        window.close()
    elif isinstance(error, Exception) and (problem := as_problem(error)):
        window.show_problem(problem)
    else:
        _log.error("Unexpected fault", exc_info=(kind, error, trace))
        what = f"Something went wrong in Cutline ({kind.__name__}: {str(error)[:200]})."
        window.show_problem(Problem(what, f"Your work is still open. The details are in the log, in {own_folder()}."))


@guarded
class _FinderOpens(QObject):
    """On macOS a double-clicked file arrives as an event, not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open_paths([Path(event.file())])
        return isinstance(event, QFileOpenEvent)
