"""Opens one file in the real window, uses every page and dialog, and prints the timings as JSON."""

import json
import statistics
import sys
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cutline.ui.shell import app
from cutline.ui.state import jobs
from cutline.ui.widgets.chart_view import ChartView
from tests.driving import find

FRAMES = 150
DIALOGS = ("details", "report", "help", "about", "crossValidate", "learn")


class Visit:
    def __init__(self, window):
        self.window = window
        self.freezes, self.frames, self.waits = {}, {}, {}

    @contextmanager
    def job(self, name):
        """Times the body and the work that it starts. A freeze is a gap between ticks of a 1 ms timer."""
        ticks, loop, timer = [time.perf_counter()], QEventLoop(), QTimer()
        timer.setTimerType(Qt.TimerType.PreciseTimer)
        quiet = []

        def tick():
            ticks.append(time.perf_counter())
            quiet[:] = [*quiet, 1] if jobs.idle() else []
            if len(quiet) > 3:
                loop.quit()

        timer.timeout.connect(tick)
        yield
        timer.start(1)
        loop.exec()
        timer.stop()
        self.waits[name] = ticks[-4] - ticks[0]
        self.freezes[name] = max(later - earlier for earlier, later in pairwise(ticks))

    def drag(self, name, part):
        """The median time from a mouse move to everything repainted."""
        plots = [plot for plot in part.findChildren(ChartView) if plot.isVisible() and plot.draggable]
        if not plots:
            return
        area, times = plots[0].viewport(), []
        box = plots[0].getViewBox().sceneBoundingRect()
        path = [
            (box.bottomLeft() + (box.topRight() - box.bottomLeft()) * (0.2 + 0.6 * at / FRAMES)) for at in range(FRAMES)
        ]
        QTest.mousePress(area, Qt.MouseButton.LeftButton, pos=path[0].toPoint())
        for point in path:
            before, start = self.window.store.evaluation, time.perf_counter()
            QTest.mouseMove(area, point.toPoint())
            QApplication.processEvents()
            QApplication.processEvents()
            if self.window.store.evaluation is not before:
                times.append(time.perf_counter() - start)
        with self.job(f"ending a drag on {name}"):
            QTest.mouseRelease(area, Qt.MouseButton.LeftButton, pos=path[-1].toPoint())
        if times:
            self.frames[name] = statistics.median(times)

    def open_dialogs(self):
        for command in DIALOGS:
            with self.job(f"opening {command}"):
                self.window.findChild(QAction, command).trigger()
            for other in QApplication.topLevelWidgets():
                if other is not self.window and other.isVisible():
                    other.close()

    def run(self, path):
        from cutline.analyses.analysis import PAGES
        from cutline.analyses.catalogue import parts_shown

        window = self.window
        with self.job("opening"):
            window.open_paths([path])
        assert window.store.study is not None, window.banner.words.text()
        self.drag("overview", window)
        memory = peak_memory()
        with self.job("showing all metrics"):
            find(window, "allMetrics").click()
        find(window, "allMetrics").click()
        for _ in range(2):
            with self.job("changing the positive class"):
                find(window, "positive").setCurrentIndex(1 - min(1, find(window, "positive").currentIndex()))
        tabs = find(window, "tabs")
        for key in [part.key for page in PAGES[1:] for part in parts_shown(window.store.evaluation, page)]:
            with self.job(f"opening {key}"):
                tabs.show_part(key)
            if key == "group-gaps" and "group" in window.store.study.data.table.names:
                with self.job("choosing the groups"):
                    find(window, "group").setCurrentText("group")
            self.drag(key, tabs.current_page.folds[key])
            tabs.current_page.folds[key].set_open(False)
        self.open_dialogs()
        # That plot moves the prevalence, not the cut-off.
        prevalence = self.frames.pop("prevalence", None)
        seen = {"prevalence": prevalence, "open": self.waits["opening"], "memory": memory, "waits": self.waits}
        return seen | {"frames": self.frames, "freezes": self.freezes}


def peak_memory():
    import psutil

    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return psutil.Process().memory_info().rss / 2**20


def main():
    def start(window):
        try:
            print(json.dumps(Visit(window).run(Path(sys.argv[1]))))
        except Exception:
            sys.__excepthook__(*sys.exc_info())
            QApplication.exit(1)
        else:
            QApplication.exit(0)

    # As a user would, it looks at the start page for a moment first.
    sys.exit(app.run([], lambda window: QTimer.singleShot(2000, lambda: start(window))))


if __name__ == "__main__":
    main()
