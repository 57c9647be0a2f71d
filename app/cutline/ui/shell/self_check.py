"""`cutline --self-check`: uses each part of the program in the real window, so that a build that lacks one fails."""

import faulthandler
import gc
import importlib
import logging
import os
import pkgutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QImageReader
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QGraphicsView,
    QListWidget,
    QPlainTextEdit,
    QTextBrowser,
    QWidget,
)

from cutline import assets, files
from cutline.study.evaluation import Evaluation
from cutline.study.samples import samples
from cutline.ui.shell import app
from cutline.ui.shell.window import MainWindow
from cutline.ui.state import jobs

W = TypeVar("W", bound=QWidget)
Step = Callable[[MainWindow, Path], None]

_log = logging.getLogger(__name__)
_PATIENCE = 600  # seconds for one step, on a slow and busy machine
_AUC = 8 / 9  # of the cases in resources/self-check, eight of nine pairs are ranked rightly


class _Faults(logging.Handler):
    """The window logs an unexpected exception and carries on, which here must count as a failure."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.seen: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.seen.append(repr(record.exc_info[1]) if record.exc_info else record.getMessage())


def check(log: Path) -> int:
    faults = _Faults()
    logging.getLogger().addHandler(faults)
    with (
        log.open("a") as trace,
        tempfile.TemporaryDirectory(prefix="cutline é-", ignore_cleanup_errors=True) as scratch,
    ):
        os.environ["CUTLINE_HOME"] = scratch  # the user's settings, recent files and recovery data stay untouched

        def passes(name: str, step: Step, window: MainWindow) -> bool:
            faulthandler.dump_traceback_later(_PATIENCE, exit=True, file=trace)
            faults.seen.clear()
            try:
                step(window, Path(scratch))
                _settle(window)
            except Exception:
                _log.exception("Self-check: %s", name)
            faulthandler.cancel_dump_traceback_later()
            print(f"FAILED {name}: {faults.seen[0]}" if faults.seen else f"ok     {name}", flush=True)
            return not faults.seen

        results: list[bool] = []

        def drive(window: MainWindow) -> None:
            results.extend(passes(name, step, window) for name, step in STEPS.items())
            QApplication.exit()

        app.run([], on_ready=drive)
    failed = len(STEPS) - sum(results)
    print(f"The self-check failed. The details are in {log}" if failed else "The self-check passed.", flush=True)
    return int(failed > 0)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(otherwise)


def _settle(window: MainWindow) -> None:
    """Lets background work finish and the window draw, and fails if it then shows a problem."""
    while True:
        QApplication.processEvents()
        if jobs.idle():
            break
        time.sleep(0.005)
    window.repaint()
    is_problem = window.banner.isVisible() and window.banner.property("kind") == "danger"
    window.banner.hide()
    _require(not is_problem, window.banner.words.text())


def _shown(window: MainWindow) -> Evaluation:
    _settle(window)
    if window.store.evaluation is None:
        raise RuntimeError("Nothing opened.")
    return window.store.evaluation


def _opened(window: MainWindow, path: Path) -> Evaluation:
    window.store.open(None)  # which, unlike opening over it, does not ask to save
    window.open_paths([path])
    return _shown(window)


def _showing(kind: type[W], name: str = "") -> W:
    for widget in QApplication.allWidgets():
        if isinstance(widget, kind) and widget.isVisible() and name in ("", widget.objectName()):
            return widget
    raise RuntimeError(f"No {name or kind.__name__} is showing.")


def _choose(window: MainWindow, command: QAction) -> None:
    command.trigger()
    _settle(window)


def _modules(window: MainWindow, folder: Path) -> None:
    for module in pkgutil.walk_packages(sys.modules["cutline"].__path__, "cutline."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    gc.freeze()  # as the program does while its start page shows, which this does not wait for
    _require(not QImageReader(str(assets.resource("icons", "cutline.svg"))).read().isNull(), "SVG cannot be drawn.")


def _samples(window: MainWindow, folder: Path) -> None:
    for sample in reversed(samples()):
        _require(_opened(window, sample.path).estimate("accuracy").value, f"{sample.title} has no accuracy.")


def _threshold(window: MainWindow, folder: Path) -> None:
    before = _shown(window).matrix.outcomes(_shown(window).positive)
    plot = _showing(QGraphicsView, "rocPlot").viewport()
    end = QPoint(plot.width() * 3 // 4, plot.height() // 5)
    QTest.mousePress(plot, Qt.MouseButton.LeftButton, pos=plot.rect().center())
    QTest.mouseMove(plot, end)
    QTest.mouseRelease(plot, Qt.MouseButton.LeftButton, pos=end)
    after = _shown(window)
    _require(after.matrix.outcomes(after.positive) != before, "The matrix did not follow the drag.")


def _pages(window: MainWindow, folder: Path) -> None:
    tabs, shown = window.workspace.tabs, dict[str, int]()  # each part's page
    for sample in reversed(samples()):
        _opened(window, sample.path)
        for key in tabs.tour(skipped=shown):
            _settle(window)
            shown[key] = tabs.currentIndex()
    _require(len(set(shown.values())) == tabs.count(), "A page was never shown.")
    tabs.setCurrentIndex(0)


def _reports(window: MainWindow, folder: Path) -> None:
    from cutline.drawing.reports import at_once, drawn
    from cutline.report.compose import compose
    from cutline.report.kinds import KINDS
    from cutline.report.parts import chosen

    evaluation = _shown(window)
    marks = {".pdf": b"/FontFile", ".docx": b"word/media/", ".html": b"<table", ".xlsx": b"xl/worksheets/"}
    for suffix, kind in KINDS.items():
        document = compose(evaluation, chosen(evaluation, workbook=kind.is_workbook), workbook=kind.is_workbook)
        with files.writing(folder / f"report{suffix}") as file:
            file.write(kind.write(document) if kind.is_workbook else at_once(drawn(document, kind))())
        _require(marks[suffix] in (folder / f"report{suffix}").read_bytes(), f"The {kind.name} report is incomplete.")


def _project(window: MainWindow, folder: Path) -> None:
    threshold, project = _shown(window).threshold, folder / "study.cutline"
    window.saver.save_to(project)
    _settle(window)
    _require(_opened(window, project).threshold == threshold, "The project lost its cut-off.")


def _deciding(window: MainWindow, folder: Path) -> None:
    from cutline.analyses.applying import with_file_decided
    from cutline.analyses.recalibration import set_recalibration
    from cutline.data.read.document import read_table

    study = set_recalibration(_shown(window).study, "isotonic")
    for target in (folder / "decided.xlsx", folder / "decided.csv"):
        with_file_decided(study, samples()[0].path, target)
        _require("cutoff" in read_table(target).names, f"{target.name} has no decisions.")


def _file_formats(window: MainWindow, folder: Path) -> None:
    for path in sorted(assets.resource("self-check").iterdir()):
        auc = _opened(window, path).estimate("roc_auc").value
        _require(auc is not None and abs(auc - _AUC) < 1e-12, f"{path.name} gave an AUC of {auc}.")


def _cross_validation(window: MainWindow, folder: Path) -> None:
    from cutline.crossval import running
    from cutline.crossval.learners.catalogue import LEARNERS, ModelGrid
    from cutline.crossval.setup import preparing, request, sample_tables, survey
    from cutline.data.read.document import read_table
    from cutline.study import from_crossval
    from cutline.ui.crossval import Wizard

    _choose(window, window.commands.cross_validate)
    _showing(Wizard)
    sample, worker = sample_tables.sample_tables()[-1], running.start_worker()
    wanted = request.Request(sample.target, folds=2, test_share=0.3, models=tuple(map(ModelGrid.of, LEARNERS)))
    try:
        found = running.cross_validate(preparing.prepare(survey.Survey(read_table(sample.path)), wanted), using=worker)
    finally:
        worker.stop()
    window.store.open(from_crossval.study_of(found))
    for model in _shown(window).models:
        _require((model.estimate("accuracy").value or 0) > 0.5, f"{model.name} learnt nothing.")


def _dialogs(window: MainWindow, folder: Path) -> None:
    commands = window.commands
    for command in (commands.details, commands.report):
        _choose(window, command)
        _showing(QDialog).reject()
    _choose(window, commands.about)
    _require("numpy" in _showing(QPlainTextEdit, "notices").toPlainText(), "The notices are missing.")
    _showing(QDialog).reject()


def _help(window: MainWindow, folder: Path) -> None:
    _choose(window, window.commands.help)
    page = _showing(QTextBrowser)
    _require(len(page.toPlainText()) > 500, "The help is empty.")
    page.window().close()


def _lessons(window: MainWindow, folder: Path) -> None:
    _choose(window, window.commands.learn)
    lessons = _showing(QListWidget, "lessons")
    _require(lessons.count(), "There are no lessons.")
    for row in range(lessons.count()):
        lessons.setCurrentRow(row)
        _settle(window)


# In order: a step works on what the one before it left open.
STEPS: dict[str, Step] = {
    "load every module": _modules,
    "open the samples": _samples,
    "show every page": _pages,
    "drag the cut-off": _threshold,
    "write each kind of report": _reports,
    "save and reopen a project": _project,
    "decide a new file": _deciding,
    "read a workbook and the other kinds of file": _file_formats,
    "open the dialogs": _dialogs,
    "cross-validate in a worker process": _cross_validation,
    "open the help": _help,
    "open the lessons": _lessons,
}
