"""A drag repaints only what it changes, so it could leave old pixels behind."""

import pytest
from PySide6.QtGui import QImage

from cutline.stats.matrix import Outcomes
from cutline.stats.metric_inputs import MetricInputs
from cutline.stats.metrics import METRICS
from cutline.study import edits
from cutline.study.samples import samples
from tests.driving import find, open_file, settle


def assert_nothing_is_stale(window, widget):
    place = widget.rect().translated(widget.mapTo(window, widget.rect().topLeft()))
    on_screen = window.screen().grabWindow(window.winId()).copy(place)
    shown, fresh = (
        each.toImage().convertToFormat(QImage.Format.Format_RGB32) for each in (on_screen, window.grab(place))
    )
    assert shown == fresh


def test_a_drag_leaves_what_painting_afresh_would(window):
    open_file(window, samples()[0].path)
    evaluation = window.store.evaluation
    low, high = evaluation.sweep.extent
    for share in (0.9, 0.5, 0.49, 0.01):
        window.store.preview(edits.set_threshold, low + share * (high - low), evaluation.positive)
        settle()
        for name in ("rocPlot", "prPlot", "scorePlot", "matrix"):
            assert_nothing_is_stale(window, find(window, name).viewport())


@pytest.mark.parametrize(("counts", "accuracy"), [((8, 2, 30, 70), 0.1 * 0.8 + 0.9 * 0.7), ((0, 0, 30, 70), None)])
def test_a_frame_has_the_accuracy_at_a_supposed_prevalence(counts, accuracy):
    inputs = MetricInputs(Outcomes(*counts).as_matrix("a", "b"), "a", prevalence=0.1)
    assert METRICS["accuracy"].value(inputs) == pytest.approx(accuracy)
