"""The whole program in a process of its own, where the surroundings are hostile."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.making import write_csv

ROOT = Path(__file__).parents[1]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's resource limits or locale variables")


def python(script, *words, **environment):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "app"), str(ROOT)])} | environment
    command = [sys.executable, "-c", script, *map(str, words)]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=280)


def scores(path, rows):
    random = np.random.default_rng(1)
    return write_csv(path, truth=random.integers(2, size=rows), score=random.integers(10**6, size=rows) / 10**6)


NO_NETWORK = """
import sys
from cutline.cli import main

def watch(event, details):
    if event in ("socket.connect", "socket.bind", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("network:", event)

sys.addaudithook(watch)
status = main(["--self-check"])
print("Qt's network module:", "PySide6.QtNetwork" in sys.modules)
sys.exit(status)
"""


@pytest.mark.long
def test_every_feature_works_and_none_reaches_for_the_network():
    done = python(NO_NETWORK)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "network: " not in done.stdout and "Qt's network module: False" in done.stdout


IN_THE_WINDOW = """
import json, sys
from pathlib import Path
from cutline.ui.shell import app
from tests.driving import *

app.prepare_application()
window = app.MainWindow()
window.show()
open_file(window, Path(sys.argv[1]))
enter(find(window, "threshold"), "0,35")
seen = [find(window, "threshold").text(), shown_metric(window, "Accuracy"), find(window, "positive").currentText()]
type_cell(window, 0, 0, "1.200")
print(json.dumps([*seen, shown_counts(window)]))
"""


@linux_only
@pytest.mark.parametrize("locale", ["de_DE.UTF-8", "tr_TR.UTF-8"])
def test_a_locale_changes_how_numbers_look_and_not_how_files_are_read(tmp_path, locale):
    truth = ["POSITIVE", "positive", "POSITIVE", "NEGATIVE", "negative", "NEGATIVE"]
    path = write_csv(tmp_path / "ıİ.csv", ID=range(6), ACTUAL=truth, PROBABILITY=[0.9, 0.435, 0.2, 0.4, 0.3, 0.125])
    done = python(IN_THE_WINDOW, path, LC_ALL=locale, LANG=locale, PYTHONUTF8="1")
    assert json.loads(done.stdout) == ["0,35", "66,7%", "POSITIVE", [[1200, 1], [1, 2]]], done.stderr


UNDER_A_LIMIT = """
import resource, signal, sys
from pathlib import Path
from cutline.cli import main
from tests.making import run

kind, room, small, *words = sys.argv[1:]
run("evaluate", small)  # the libraries are loaded before the limit is set
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
used = int(Path("/proc/self/statm").read_text().split()[0]) * 4096 if kind == "RLIMIT_AS" else 0
resource.setrlimit(getattr(resource, kind), (used + int(room),) * 2)
sys.exit(main(words))
"""


@linux_only
@pytest.mark.parametrize("suffix", [".cutline", ".xlsx", ".pdf"])
def test_a_full_disk_leaves_the_old_file(tmp_path, suffix):
    source, target = scores(tmp_path / "s.csv", 1000), tmp_path / f"out{suffix}"
    target.write_text("old")
    option = "--save" if suffix == ".cutline" else "--report"
    done = python(UNDER_A_LIMIT, "RLIMIT_FSIZE", 4000, source, "evaluate", source, option, target)
    assert done.returncode == 2 and "could not be written" in done.stderr and "Traceback" not in done.stderr
    assert (target.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


@linux_only
@pytest.mark.parametrize("megabytes", [5, 60])
def test_too_little_memory_gets_a_plain_message(tmp_path, megabytes):
    large = tmp_path / "large.csv"
    large.write_text("truth,score\n" + "1,0.75\n0,0.25\n0,0.5\n1,0.125\n" * 4_000_000)
    done = python(UNDER_A_LIMIT, "RLIMIT_AS", megabytes << 20, scores(tmp_path / "s.csv", 100), "evaluate", large)
    assert done.returncode == 2 and "memory" in done.stderr and "Traceback" not in done.stderr, done.stderr
