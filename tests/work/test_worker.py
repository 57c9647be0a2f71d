import os
import subprocess
import sys
import time

import numpy as np
import pytest

from cutline.crossval.run import runner
from cutline.text.problems import Problem
from cutline.work.progress import Cancelled
from cutline.work.worker import Worker, tell
from tests.crossval.tables import grid, plain, prepared


@pytest.fixture
def worker():
    made = Worker()
    yield made
    made.stop()


def test_results_news_and_problems_come_back(worker):
    heard = []
    worker.call(tell, "half way", listen=heard.append)
    assert "half way" in heard
    assert worker.call(np.concatenate, [np.arange(3), np.empty(0, int)]).tolist() == [0, 1, 2]
    with pytest.raises(Problem, match="no model called"):
        worker.call(type(grid("tree")).of, "oracle")
    assert worker.call(os.getpid) != os.getpid()


def test_cancelling_ends_the_process_in_the_middle_of_its_work(worker):
    def cancel_once_busy(news):
        if next(polls) > 2:
            raise Cancelled

    worker.call(os.getpid)
    polls = iter(range(10))
    with pytest.raises(Cancelled):
        worker.call(time.sleep, 1000, listen=cancel_once_busy)
    assert not worker.is_alive


def test_a_worker_that_dies_gets_a_plain_message(worker):
    with pytest.raises(Problem, match="stopped unexpectedly"):
        worker.call(os._exit, 9)


def test_a_worker_ends_when_its_parent_is_killed(request):
    script = (
        "import os, time; from cutline.work.worker import Worker; w = Worker(); w.call(os.getpid);"
        "w.call(time.sleep, 1000, listen=lambda _: print('busy', flush=True))"
    )
    parent = subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=request.config.rootpath / "app"
    )
    assert parent.stdout.readline().strip() == b"busy"
    parent.kill()
    parent.communicate(timeout=30)  # the worker shares the pipe, which stays open for as long as it lives


def test_a_script_that_starts_a_worker_is_not_run_again(request, tmp_path):
    (script := tmp_path / "unguarded.py").write_text(
        "import os; from cutline.work.worker import Worker; print('ran', flush=True); Worker().call(os.getpid)"
    )
    environment = os.environ | {"PYTHONPATH": str(request.config.rootpath / "app")}
    done = subprocess.run([sys.executable, script], capture_output=True, check=True, env=environment)
    assert done.stdout.split() == [b"ran"]


def test_helper_processes_change_no_result(monkeypatch):
    job = prepared(plain(), grid("network", size=[1, 2]), folds=4).job
    alone = runner.run(job)
    monkeypatch.setattr(type(job), "lanes", 1)
    monkeypatch.setattr(runner._Run, "_helpers", lambda *_: 1)  # so the only lane is another process
    assert np.array_equal(runner.run(job).models[0].probabilities, alone.models[0].probabilities)
