"""Start-up and the window: launch, opening a file, a drag on every page, and the longest freeze.

Each measurement is a fresh process, on the real display if there is one.
"""

import json
import os
import subprocess
import sys
import time

import numpy as np
import pandas as pd

from tests.benchmarks.harness import ROOT, Row, duration, made, process, within

IMPORTS = "import numpy, scipy.special"
BARE = """
import pyqtgraph
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
application = QApplication([])
window = pyqtgraph.PlotWidget()
window.resize(1366, 768)
window.show()
QTimer.singleShot(0, lambda: (window.repaint(), print(flush=True), application.quit()))
application.exec()
"""
OURS = """
import sys
from cutline.ui.shell import app
real = app.run
app.run = lambda paths: real(paths, lambda window: (window.repaint(), print(flush=True), window.close()))
from cutline.cli import main
main([])
"""


def environment(bench, root=ROOT):
    settings = {
        "CUTLINE_HOME": str(bench.folder / "home"),
        "PYTHONPATH": os.pathsep.join([str(root / "app"), str(root)]),
    }
    return os.environ | settings


def time_to_window(bench, script):
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment(bench)) as child:
        assert child.stdout.readline(), "the window did not appear"
        return time.perf_counter() - start


def visit(bench, path, root=ROOT):
    command = [sys.executable, "-m", "tests.benchmarks.visit", path]
    done = subprocess.run(command, env=environment(bench, root), cwd=root, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def weighted_csv(bench, rows):
    def write(path):
        table = pd.read_csv(bench.csv(rows))
        table["sampling_weight"] = np.random.default_rng(1).lognormal(0, 0.7, rows).round(3)
        table.to_csv(path, index=False)

    return made(bench.folder / f"window-weighted-{rows}.csv", write)


def frames(bench, small, large):
    released = visit(bench, bench.csv(1_000), bench.release)["frames"]["Curves"]
    weighted = visit(bench, weighted_csv(bench, 1_000_000))["frames"]
    for part, frame in large["frames"].items():
        yield within(f"One frame of a drag, {part}, {bench.large:,} rows", frame, "release 1.0", released, 0.5)
        yield within("The same", frame, "1,000 rows", small["frames"][part], 1.5)
        yield within("The same with weights, 1,000,000 rows", weighted[part], "without", frame, 1.5)
    yield within("One frame of dragging the supposed prevalence", large["prevalence"], "release 1.0", released, 0.5)


def small_command(bench):
    roots, words = (ROOT, bench.release), ["evaluate", bench.csv(1_000)]
    ours, released = (process([sys.executable, root / "main.py", *words], 7)[0] for root in roots)
    yield within("The command line on 1,000 rows", ours, "release 1.0", released, 0.5)
    yield within("The same", ours, "importing NumPy and SciPy", process([sys.executable, "-c", IMPORTS], 7)[0], 2)


def run(bench):
    yield from small_command(bench)
    ours, bare = map(
        min, zip(*((time_to_window(bench, OURS), time_to_window(bench, BARE)) for _ in range(11)), strict=True)
    )
    yield within("Launch to a usable window", ours, "bare pyqtgraph window", bare, 1.5)
    visits = {rows: visit(bench, bench.csv(rows)) for rows in (*bench.sizes[:2], 1_000_000, bench.large)}
    for rows, seen in visits.items():
        job = f"Open {rows:,} rows in the window"
        fits = seen["memory"] <= 500 if rows == 1_000_000 else None
        yield Row(
            job, f"{duration(seen['open'])}, {seen['memory']:.0f} MB", "", "500 MB" if fits is not None else "", fits
        )
    small, large = visits[1_000], visits[bench.large]
    yield from frames(bench, small, large)
    for rows in (1_000, bench.large):
        job, freeze = max(visits[rows]["freezes"].items(), key=lambda item: item[1])
        yield Row(f"Longest freeze, {rows:,} rows ({job})", duration(freeze), "", "100 ms", freeze <= 0.1)
