import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.metrics import confusion_matrix

from tests.driving import drag, enter, find, open_file, pick, pixel, settle, shown_counts, shown_metric, trigger
from tests.making import write_csv

TRUTH, SCORE = np.array([1, 1, 0, 1, 0, 1, 0, 0]), np.array([0.9, 0.8, 0.7, 0.6, 0.45, 0.3, 0.2, 0.1])
AT_ONE_HALF = [[3, 1], [1, 3]]


@pytest.fixture
def window(reused_window):
    return reused_window


@pytest.fixture
def opened(window, tmp_path):
    open_file(window, write_csv(tmp_path / "scores.csv", truth=TRUTH, score=SCORE))
    return window


def counts_for_the_field(window):
    return confusion_matrix(TRUTH, float(find(window, "threshold").text()) <= SCORE, labels=[1, 0]).tolist()


def test_probabilities_start_at_one_half(opened):
    assert (find(opened, "threshold").text(), shown_counts(opened)) == ("0.5", AT_ONE_HALF)
    assert shown_metric(opened, "ROC AUC") == "0.813"  # 13 of 16 pairs


@pytest.mark.parametrize(
    ("plot", "end", "counts"),
    [
        ("rocPlot", (0.45, 0.98), [[4, 0], [2, 2]]),
        ("prPlot", (0.5, 0.98), [[2, 2], [0, 4]]),
        ("scorePlot", (0.15, 0), [[4, 0], [3, 1]]),
    ],
)
def test_a_drag_moves_everything_and_is_one_undo_step(opened, plot, end, counts):
    drag(find(opened, plot), (0.9, 0.2), (0.1, 0.3), end)
    assert shown_counts(opened) == counts == counts_for_the_field(opened)
    marker = find(opened, "rocPlot").drawn.chart.marks[-1]
    assert (marker.x, marker.y) == (counts[1][0] / 4, counts[0][0] / 4)
    trigger(opened, "undo")
    assert shown_counts(opened) == AT_ONE_HALF
    assert not opened.commands.undo.isEnabled()


def test_a_drag_on_a_weighted_curve_lands_on_a_weighted_point(window, tmp_path):
    weights = np.array([1.5, 1, 4, 1, 0.5, 2.5, 1, 2.5])
    open_file(window, write_csv(tmp_path / "scores.csv", truth=TRUTH, score=SCORE, sampling_weight=weights))
    drag(find(window, "rocPlot"), (0.9, 0.2), (0.5, 0.57))
    assert shown_counts(window) == AT_ONE_HALF == counts_for_the_field(window)
    marker = find(window, "rocPlot").drawn.chart.marks[-1]
    assert (marker.x, marker.y) == pytest.approx((4 / 8, 3.5 / 6))


def test_the_metrics_follow_before_the_button_is_released(opened):
    plot = find(opened, "rocPlot")
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel(plot, 0, 0.25))
    assert shown_metric(opened, "Sensitivity") == "25.0%"
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=pixel(plot, 0, 0.25))


@pytest.mark.parametrize("text", ["0.3", "0,3", "30%"])
def test_a_typed_threshold_includes_equal_scores(opened, text):
    enter(find(opened, "threshold"), text)
    assert shown_counts(opened) == [[4, 0], [2, 2]]


def test_a_threshold_that_is_no_number_is_refused(opened):
    enter(find(opened, "threshold"), "high")
    assert find(opened, "threshold").text() == "0.5"
    assert "not a number" in find(opened, "refusal").text()


def test_arrow_keys_step_case_by_case(opened):
    QTest.keyClick(find(opened, "threshold"), Qt.Key.Key_Up)
    assert shown_counts(opened) == [[2, 2], [1, 3]]
    for _ in range(2):
        QTest.keyClick(find(opened, "rocPlot"), Qt.Key.Key_Right)
    assert shown_counts(opened) == [[3, 1], [2, 2]] == counts_for_the_field(opened)
    trigger(opened, "undo")
    assert shown_counts(opened) == AT_ONE_HALF


def test_the_other_positive_class_changes_no_count_and_no_auc(opened):
    pick(find(opened, "rule"), "Best F1 score")
    assert shown_counts(opened) == [[4, 0], [2, 2]]
    pick(find(opened, "positive"), "0")
    assert shown_counts(opened) == [[2, 2], [0, 4]]
    assert (shown_metric(opened, "Sensitivity"), shown_metric(opened, "ROC AUC")) == ("50.0%", "0.813")
    drag(find(opened, "rocPlot"), (0.5, 1))
    assert shown_counts(opened) == [[4, 0], [2, 2]]
    assert counts_for_the_field(opened) == [[2, 2], [0, 4]]


def test_a_reversed_score_is_questioned_until_it_is_turned_round(window, tmp_path):
    open_file(window, write_csv(tmp_path / "scores.csv", truth=TRUTH, score=1 - SCORE))
    assert shown_metric(window, "ROC AUC") == "0.188"
    assert "under one half" in find(window, "notice").words.text()
    pick(find(window, "higherMeans"), "0")
    assert shown_metric(window, "ROC AUC") == "0.813" and not find(window, "notice").isVisible()


def test_zoom_reset_and_read_out(opened):
    plot = find(opened, "rocPlot")
    assert "3 found (75.0%)" in plot.read_out(0.25, 0.75)
    QTest.keyClick(plot, Qt.Key.Key_Plus)
    assert plot.drawn.is_zoomed
    QTest.keyClick(plot, Qt.Key.Key_0)
    assert plot.drawn.in_view() == ((0, 1), (0, 1))


def test_with_several_classes_the_threshold_is_the_chosen_class_against_the_rest(window, tmp_path):
    columns = {"p_a": [0.6, 0.3, 0.2, 0.1], "p_b": [0.3, 0.5, 0.5, 0.2], "p_c": [0.1, 0.2, 0.3, 0.7]}
    open_file(window, write_csv(tmp_path / "three.csv", truth="aabc", **columns))
    assert shown_counts(window) == [[1, 1, 0], [0, 1, 0], [0, 0, 1]]
    enter(find(window, "threshold"), "0.25")
    assert shown_counts(window) == [[2, 0, 0], [0, 1, 0], [0, 0, 1]]
    pick(find(window, "positive"), "c")
    assert shown_counts(window) == [[2, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_slow_edits_finish_in_the_background_in_order(window, tmp_path):
    random = np.random.default_rng(1)
    truth, score = random.integers(2, size=150_000), random.integers(1000, size=150_000) / 1000
    open_file(window, write_csv(tmp_path / "large.csv", truth=truth, score=score))
    find(window, "positive").setCurrentIndex(1)
    assert window.store.is_busy
    enter(find(window, "threshold"), "0.25")
    settle()
    assert shown_counts(window) == confusion_matrix(truth, score >= 0.25).tolist()
