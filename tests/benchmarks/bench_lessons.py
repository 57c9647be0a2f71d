"""How soon a lesson answers its sliders: the computation, the text and the repainted window."""

import os
import statistics
import tempfile
import time

from tests.benchmarks.harness import Row, duration

TWO_FRAMES = 2 / 60


def frames(slider):
    """The time of each move from one end to the other, once the step’s own background work is done."""
    from PySide6.QtWidgets import QApplication

    for stop in range(slider.maximum() + 1):
        if stop != slider.value():
            start = time.perf_counter()
            slider.setValue(stop)
            QApplication.processEvents()
            yield time.perf_counter() - start


def run(bench):
    os.environ.setdefault("CUTLINE_HOME", tempfile.mkdtemp(dir=bench.folder))
    from PySide6.QtWidgets import QSlider

    from cutline.ui.shell.app import prepare_application
    from cutline.ui.shell.window import MainWindow
    from tests.driving import settle, trigger
    from tests.ui.lessons.walking import answer, steps

    prepare_application()
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    trigger(window, "learn")
    page = window.pages.currentWidget()
    for lesson in range(page.lessons.count()):
        times = []
        for _ in steps(page, lesson):
            answer(page)
            settle()
            times += [each for slider in page.findChildren(QSlider) if slider.isVisible() for each in frames(slider)]
        if times:
            slow = statistics.quantiles(times, n=20)[-1]
            measured = f"{duration(statistics.median(times))}; 95% within {duration(slow)}"
            yield Row(f"A slider’s move in “{page.walk.script.title}”", measured, "", "two frames", slow <= TWO_FRAMES)
    window.hide()
