"""A seeded random walk through the real window, checked after every step.

For a long one: python -m tests.walking STEPS [SEED]
"""

import os
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QTabBar,
)

from cutline.charts.chart import Marker, ReferenceLine
from cutline.crossval.setup.sample_tables import sample_tables
from cutline.project.file import open_project
from cutline.study.samples import samples
from cutline.text import formats
from cutline.ui.widgets.chart_view import ChartView
from tests.driving import find, settle, shown_counts, shown_metric
from tests.making import CASES, write_csv

TYPED = ["0", "1", "7", "0.3", "0,5", "25%", "66%", "120", "-2", "1e9", "1e-300", "1e308", "abc", "", "<b>&", "=1+1"]
PASTED = ["5\t1\n2\t9", "[[3 1 0]\n [0 4 1]\n [2 0 5]]", "truth,score\na,1\nb,2\na,0.5\nb,0.7", "words", "-1"]


def inputs(folder):
    """Ordinary, awkward and bad files. One is large enough for its edits to run in the background."""
    numbers = np.random.default_rng(1)
    truth = numbers.integers(2, size=120_000)
    score = np.round(numbers.normal(truth), 2)
    large = write_csv(folder / "large.csv", truth=truth, score=score, site=numbers.integers(5, size=len(truth)))
    cases = [path for name in ("curves", "files", "bad") for path in sorted((CASES / name).iterdir())]
    return [*cases, *[sample.path for sample in samples()] * 6, large, large, folder / "missing.csv"]


class Walk:
    def __init__(self, window, folder, seed, tables, **design):
        """`design` replaces the wizard's own choices."""
        self.design = design
        self.window, self.folder, self.random = window, folder, random.Random(seed)
        self.files, self.trail, self.tables, self.read = inputs(folder), [], tables, (None, None)
        self.moves = {
            self.open: 5,
            self.drag: 12,
            self.type_count: 5,
            self.edit_classes: 4,
            self.paste: 2,
            self.switch_tab: 14,
            self.use_a_control: 18,
            self.undo_or_redo: 8,
            self.command: 3,
            self.save: 1.5,
            self.cross_validate: 0.4,
        }

    def run(self, steps):
        def source(*_):
            return str(self.random.choice(self.files)), ""

        dialogs = {
            "getOpenFileName": source,
            "getOpenFileNames": lambda *_: ([source()[0]], ""),
            "getSaveFileName": lambda *_: (str(self.folder / "exported.csv"), ""),
        }
        with mock.patch.multiple(QFileDialog, **dialogs):
            for _ in range(steps):
                # Some moves come before the work of the last one has finished.
                for move in self.random.choices(
                    list(self.moves), self.moves.values(), k=self.random.choice([1, 1, 1, 2])
                ):
                    self.trail.append(move.__name__)
                    if self.window.store.study is None:
                        self.open()
                    else:
                        move()
                self.answer_questions()
                self.check()
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return Counter(self.trail)

    def visible(self, kind, within=None):
        found = (within or self.window.workspace).findChildren(kind)
        return [widget for widget in found if widget.isVisible() and widget.isEnabled()]

    def answer_questions(self):
        settle()
        while dialogs := [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]:
            dialog = dialogs[-1]
            if isinstance(dialog, QMessageBox):
                roles = {dialog.buttonRole(button): button for button in dialog.buttons()}
                (roles.get(QMessageBox.ButtonRole.DestructiveRole) or dialog.buttons()[0]).click()
            else:
                dialog.reject()
            settle()
        self.window.activateWindow()

    def open(self):
        self.window.open_paths([self.random.choice(self.files)])
        if self.random.random() < 0.1:
            self.window.opener.cancel()

    def drag(self):
        if plots := [plot for plot in self.visible(ChartView) if plot.draggable]:
            plot = self.random.choice(plots)
            area = plot.viewport()
            points = [
                QPoint(self.random.randrange(area.width()), self.random.randrange(area.height())) for _ in range(4)
            ]
            QTest.keyClick(plot, self.random.choice([Qt.Key.Key_Plus, Qt.Key.Key_0, Qt.Key.Key_Left, Qt.Key.Key_Up]))
            QTest.mousePress(area, Qt.MouseButton.LeftButton, pos=points[0])
            for point in points:
                QTest.mouseMove(area, point)
                QApplication.processEvents()
            QTest.mouseRelease(area, Qt.MouseButton.LeftButton, pos=points[-1])

    def some_cell(self):
        model = self.window.workspace.matrix.model
        index = model.index(self.random.randrange(model.size), self.random.randrange(model.size))
        self.window.workspace.matrix.view.setCurrentIndex(index)
        return index

    def type_count(self):
        self.window.workspace.matrix.model.setData(self.some_cell(), self.random.choice(TYPED))

    def edit_classes(self):
        self.some_cell()
        panel = self.window.workspace.matrix
        panel.edit_menu.aboutToShow.emit()
        verbs = ("Add", "Rename", "Move", "Remove", "Swap", "Make", "Set", "Show", "Copy the")
        self.random.choice([entry for entry in panel.edit_menu.actions() if entry.text().startswith(verbs)]).trigger()
        for editor in self.visible(QLineEdit, panel):
            self.enter(editor)

    def paste(self):
        QGuiApplication.clipboard().setText(self.random.choice(PASTED))
        self.window.paste()

    def switch_tab(self):
        if bars := self.visible(QTabBar):
            bar = self.random.choice(bars)
            bar.setCurrentIndex(self.random.choice([at for at in range(bar.count()) if bar.isTabVisible(at)]))

    def use_a_control(self):
        controls = [w for kind in (QComboBox, QLineEdit, QAbstractButton) for w in self.visible(kind)]
        control = self.random.choice([w for w in controls if not getattr(w, "menu", lambda: None)()] or [None])
        if isinstance(control, QComboBox) and control.count():
            control.setCurrentIndex(self.random.randrange(control.count()))
        elif isinstance(control, QLineEdit):
            self.enter(control)
        elif isinstance(control, QAbstractButton):
            control.click()
            if popup := QApplication.activePopupWidget():
                popup.close()
                if entries := [
                    entry for entry in popup.actions() if entry.isEnabled() and "icture" not in entry.text()
                ]:
                    self.random.choice(entries).trigger()

    def enter(self, field):
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, self.random.choice(TYPED))
        QTest.keyClick(field, Qt.Key.Key_Return)

    def undo_or_redo(self):
        self.random.choice([self.window.store.undo] * 2 + [self.window.store.redo])()

    def command(self):
        name = self.random.choice(["typeMatrix", "close", "reload", "details", "report", "showNotes", "show_all"])
        self.window.findChild(QAction, name).trigger()

    def save(self):
        """What is read back must be what was on show."""
        self.answer_questions()
        if self.window.store.study is None:
            return
        before, path = shown_counts(self.window), self.folder / "walk.cutline"
        self.window.saver.save_to(path)
        settle()
        self.window.store.open(open_project(path))
        settle()
        assert shown_counts(self.window) == before

    def cross_validate(self):
        """Starts a run, and either sends its predictions on or abandons it midway."""
        from cutline.ui.crossval import Wizard

        self.answer_questions()
        self.window.commands.cross_validate.trigger()
        settle()
        wizard = next(each for each in self.window.findChildren(Wizard) if each.isVisible())
        wizard.load(self.random.choice(self.tables))
        settle()
        wizard.draft.update(**self.design)
        abandons = self.random.random() < 0.5
        for _ in range(3 if abandons else 4):
            settle()
            if wizard.isVisible():
                find(wizard, "next").click()
        if abandons:
            QTest.qWait(self.random.randrange(300))
            wizard.fitting.cancel()

    def counts(self):
        """Cell by cell, which for hundreds of classes is done once for each matrix."""
        matrix = self.window.workspace.matrix.model.matrix
        if matrix is not self.read[0]:
            self.read = matrix, np.array(shown_counts(self.window))
        return self.read[1]

    def check(self):
        evaluation = self.window.store.evaluation
        assert "in Cutline" not in self.window.banner.words.text(), self.trail[-5:]
        if evaluation is None:
            return
        assert evaluation.study is self.window.store.study, self.trail[-5:]
        counts = self.counts()
        assert counts.tolist() == evaluation.matrix.counts.tolist(), self.trail[-5:]
        counts = evaluation.matrix.cells
        if counts.sum() and evaluation.evidence.prevalence is None:
            assert shown_metric(self.window, "Accuracy") == formats.percent(counts.trace() / counts.sum())
        at = evaluation.matrix.classes.index(evaluation.positive)
        tp, positives, called = counts[at, at], counts[at].sum(), counts[:, at].sum()
        roc = find(self.window, "rocPlot")
        if roc.isVisible() and 0 < positives < counts.sum():
            marker = [mark for mark in roc.drawn.chart.marks if isinstance(mark, Marker)][-1]
            assert np.allclose((marker.x, marker.y), ((called - tp) / (counts.sum() - positives), tp / positives))
        field = find(self.window, "threshold")
        is_plain = evaluation.matrix.weighted is None and not evaluation.is_what_if
        if field.isVisible() and field.text() and is_plain and not evaluation.model.levels:
            self.check_threshold(evaluation, formats.parse_number(field.text()), tp, called)

    def check_threshold(self, evaluation, threshold, tp, called):
        """The number in the field, applied to the cases one by one, gives the counts on show."""
        model, index = evaluation.model, evaluation.predictions.classes.index(evaluation.positive)
        if model.class_scores is None:
            flagged = (model.score >= threshold) == (model.points_to == index)
        else:
            flagged = model.class_scores[:, index] >= threshold
        assert (flagged[evaluation.predictions.truth == index].sum(), flagged.sum()) == (tp, called), self.trail[-5:]
        plot = find(self.window, "scorePlot")
        if plot.isVisible():
            chart = plot.drawn.chart
            assert [mark.at for mark in chart.marks if isinstance(mark, ReferenceLine)] == [chart.x.place(threshold)]


def main(steps, seed=1):
    from cutline.ui.shell.app import prepare_application
    from cutline.ui.shell.window import MainWindow

    faults = []
    sys.excepthook = lambda *fault: (faults.append(fault[1]), sys.__excepthook__(*fault))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CUTLINE_HOME"] = folder
        prepare_application()
        window, start = MainWindow(), time.monotonic()
        window.resize(1366, 768)
        window.show()
        moves = Walk(window, Path(folder), seed, [sample.path for sample in sample_tables()]).run(steps)
        print(f"{dict(moves)}\n{len(faults)} faults in {time.monotonic() - start:.0f} s")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
