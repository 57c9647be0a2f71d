"""Score bands and money in the window."""

import pandas as pd
import pytest

from tests.driving import drag, enter, find, open_file, pick, settle, shown_counts, trigger, words

CASES = pd.DataFrame(
    {
        "actual": ["yes", "no", "yes", "no", "no"] * 4,
        "prob_yes": [(20 - at) / 21 for at in range(20)],
        "amount": [10.0 * (at + 1) for at in range(20)],
    }
)


@pytest.fixture
def tabs(reused_window, tmp_path):
    CASES.to_csv(tmp_path / "cases.csv", index=False)
    open_file(reused_window, tmp_path / "cases.csv")
    return reused_window.workspace.tabs


def shown(tabs, key):
    part = tabs.show_part(key)
    settle()
    return part


def test_money_follows_a_drag_and_is_undone(tabs):
    part, matrix = shown(tabs, "money"), tabs.window().workspace.matrix.model
    pick(find(part, "amount"), "amount")
    drag(find(part, "moneyPlot"), (0.25, 0.5))
    assert shown_counts(tabs.window()) == [[2, 6], [3, 9]]
    assert matrix.cell(0, 0).money == "40" and "it finds 40 of 760" in words(part)[0]
    for _ in range(2):
        trigger(tabs.window(), "undo")
    assert matrix.cell(0, 0).money == ""


def test_a_cost_can_be_a_column(tabs):
    part = shown(tabs, "costs")
    enter(find(part, "cost_fn"), "Amount")
    assert find(part, "cost_fn").text() == "amount"
    assert f"{(110 + 130 + 160 + 180 + 6) / 20} per case" in words(part)[0]


def test_bands_by_number_and_by_edges(tabs):
    part = shown(tabs, "gain")

    def sizes():
        return [row[1] for row in part.view.section.grids[0].rows]

    enter(find(part, "bandCount"), "5")
    assert sizes() == [4] * 5
    pick(find(part, "bandKind"), "with my own edges")
    assert sizes() == [5] * 4
    enter(find(part, "bandEdges"), "0.9, 0.5")
    assert sizes() == [2, 8, 10] and find(part, "bandEdges").text() == "0.5; 0.9"
    enter(find(part, "bandEdges"), "high")
    assert sizes() == [2, 8, 10] and "not a number" in find(tabs.window(), "refusal").text()


def test_the_bands_fit_a_small_window(tabs):
    size = tabs.window().size()
    tabs.window().resize(1024, 640)
    table = shown(tabs, "gain").view.grids[0]
    hidden_width = table.horizontalScrollBar().maximum()
    tabs.window().resize(size)
    assert hidden_width == 0
