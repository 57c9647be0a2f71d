import weakref

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from cutline.ui.shell.app import free_closed_files
from tests.driving import enter, find, open_file, settle, small_table
from tests.making import write_csv
from tests.walking import Walk


@pytest.mark.long
@pytest.mark.parametrize("seed", [1, 2])
def test_a_short_random_walk(window, tmp_path, seed, fitting_here):
    """`python -m tests.walking 2000` takes a long one."""
    moves = Walk(window, tmp_path, seed, [small_table(tmp_path)], folds=3, repeats=1).run(150)
    assert moves["drag"] and moves["use_a_control"]


def test_a_closed_file_leaves_nothing_in_memory_whichever_tabs_were_used(window, tmp_path):
    window.setUpdatesEnabled(False)
    random, arrays, widgets = np.random.default_rng(1), [], []
    for number in range(4):
        columns = {"truth": random.integers(2, size=300), "site": random.choice(["a", "b"], 300)}
        open_file(
            window, write_csv(tmp_path / f"{number}.csv", **columns, p1=random.random(300), p2=random.random(300))
        )
        evaluation = window.store.evaluation
        arrays.append(
            [weakref.ref(a) for a in (evaluation.model.score, evaluation.sweep.positives, evaluation.predictions.truth)]
        )
        del evaluation
        enter(find(window, "threshold"), "0.4")
        for _ in find(window, "tabs").tour() if number < 3 else ():
            settle()
        find(window, "tabs").setCurrentIndex(0)
        window.store.open(None)
        settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        widgets.append(len(window.findChildren(QWidget)))
    free_closed_files()
    assert [[array() is None for array in file] for file in arrays[:3]] == [[True] * 3] * 3
    assert widgets[2] - widgets[1] < 5  # the list of recent files grows by one entry
