"""Tab follows the layout. Qt follows the order of making, which puts a page that is built on first use last."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


def move_focus(window: QWidget, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`. Relinking Qt's own chain with setTabOrder can crash it."""
    widgets = _in_order(window) if forward else reversed(list(_in_order(window)))
    for widget in _starting_after(window.focusWidget(), widgets):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled() and widget.focusProxy() is None:
            window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            widget.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
            return True
    return False


def _starting_after(focus: QWidget | None, widgets: Iterator[QWidget]) -> Iterator[QWidget]:
    """Once round, reading no further than it is asked."""
    passed = []
    for widget in widgets:
        passed.append(widget)
        if widget is focus:
            break
    yield from widgets
    yield from passed


def _in_order(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    children = [
        each for each in widget.findChildren(QWidget, options=_DIRECT) if each.isVisible() and not each.isWindow()
    ]
    if not children:
        return
    by_place = sorted(children, key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys([*_laid_out(widget.layout(), children), *by_place]):
        yield from _in_order(child)


def _laid_out(layout: QLayout | None, widgets: list[QWidget]) -> Iterator[QWidget]:
    """It asks for indices, since PySide's wrappers of layout items outlive the items."""
    if layout is not None:
        parts: dict[int, QWidget | QLayout] = {layout.indexOf(widget): widget for widget in widgets}
        parts |= {layout.indexOf(inner): inner for inner in layout.findChildren(QLayout, options=_DIRECT)}
        for index in sorted(parts.keys() - {-1}):
            part = parts[index]
            yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]
