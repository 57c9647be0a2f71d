"""Every screen works from the keyboard, and a screen reader has a name for all that takes the focus."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QRadioButton,
    QSlider,
    QTabBar,
    QToolBar,
    QWidget,
)

from cutline.assets import resource
from cutline.ui.widgets.chart_view import ChartView
from cutline.ui.widgets.tab_order import move_focus
from tests.driving import find, open_file, settle
from tests.ui.screens import TOURS

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QTabBar, ChartView)


def described(widget):
    words = widget.accessibleName() or widget.objectName() or getattr(widget, "text", str)()
    return f"{type(widget).__name__} {words!r} in {type(widget.parent()).__name__}"


def controls(window):
    """The parts of a control, and the tool bar, whose actions are in the menus, do not count."""

    def is_part(widget):
        while (widget := widget.parentWidget()) is not window:
            if isinstance(widget, (*CONTROLS, QToolBar)):
                return True
        return False

    return [
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible() and widget.isEnabled() and widget.window() is window
        if isinstance(widget, CONTROLS) and not is_part(widget)
    ]


def tab_stops(window):
    """Where Tab leads, once round. A table may keep it for a few presses."""
    window.activateWindow()
    settle()
    stops = []
    for _ in range(300):
        QTest.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
        focus = QApplication.focusWidget()
        if not stops or focus is not stops[-1]:
            if focus in stops:
                break
            stops.append(focus)
    return list(dict.fromkeys(filter(None, stops)))


def has_name(widget):
    return bool(QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name).strip())


def faults(window):
    stops, every = tab_stops(window), controls(window)
    if not set(every) <= set(stops):  # the focus may have brought a control into view
        stops += tab_stops(window)
    for widget in {*stops, *every}:
        if not has_name(widget):
            yield f"no name: {described(widget)}"
    for widget in every:
        by_arrows = isinstance(widget, QRadioButton) and any(stop.parent() is widget.parent() for stop in stops)
        if widget not in stops and not by_arrows:
            yield f"Tab does not reach {described(widget)}"


@pytest.mark.parametrize("tour", TOURS)
def test_tab_reaches_every_control_and_each_has_a_name(window, fitting_here, tour):
    window.setUpdatesEnabled(False)  # painting is most of the time, and other tests paint these screens
    found, seen = {}, set()
    for name, shown in tour(window):
        screen = frozenset(
            Counter(
                (type(each), each.objectName(), type(each.parent()), has_name(each)) for each in controls(shown)
            ).items()
        )
        if screen in seen:  # many steps of a lesson differ only in their words
            continue
        seen.add(screen)
        for fault in faults(shown):
            found.setdefault(fault, name)
    assert found == {}


def test_the_focus_follows_the_layout_also_on_a_tab_that_was_built_late(window):
    open_file(window, resource("samples", "breast_cancer.csv"))
    window.workspace.tabs.show_part("costs")
    settle()
    find(window, "metrics").setFocus()
    route = []
    while not route or route[-1] is not find(window, "threshold"):
        assert move_focus(window, True) and len(route) < 30
        route.append(window.focusWidget())
    assert {widget for widget in controls(window) if window.workspace.tabs.isAncestorOf(widget)} <= set(route)
    assert move_focus(window, False) and window.focusWidget() is route[-2]


def test_the_check_itself_notices_both_faults(window):
    for field, policy in ((QLineEdit(window), "StrongFocus"), (QPushButton("Lost", window), "NoFocus")):
        field.setFocusPolicy(Qt.FocusPolicy[policy])
        field.show()
    assert [fault.partition(" in ")[0] for fault in faults(window)] == [
        "no name: QLineEdit ''",
        "Tab does not reach QPushButton 'Lost'",
    ]


def test_the_menus_hold_every_command_and_no_key_is_used_twice(window):
    bar = window.menuBar()
    menus = [bar, *bar.findChildren(QMenu)]
    commands = {action for menu in menus for action in menu.actions()}
    assert {action for action in window.findChild(QToolBar).actions() if action.text()} <= commands
    groups = [[QKeySequence.mnemonic(action.text()) for action in menu.actions()] for menu in menus]
    for keys in (*groups, [key for action in commands for key in action.shortcuts()]):
        assert [key for key, uses in Counter(key.toString() for key in keys).items() if key and uses > 1] == []
