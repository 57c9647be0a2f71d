"""Tab follows the layout. Qt follows the order of making, which puts a page that is built on first use last."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


def move_focus(window: QWidget, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`. Relinking Qt's own chain with setTabOrder can crash it."""
    for widget in _starting_after(window.focusWidget(), window, forward):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled() and widget.focusProxy() is None:
            window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            widget.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
            return True
    return False


def _starting_after(focus: QWidget | None, window: QWidget, forward: bool) -> Iterator[QWidget]:
    """Outwards from the focus, reading no further than it is asked, and then round from the window's other end."""
    if focus is not None and focus.isVisible() and window.isAncestorOf(focus):
        if forward:
            for child in _children(focus):
                yield from _in_order(child, forward)
        while focus is not window and (parent := focus.parentWidget()):
            siblings = _children(parent)[:: 1 if forward else -1]
            for sibling in siblings[siblings.index(focus) + 1 :]:
                yield from _in_order(sibling, forward)
            if not forward:
                yield parent
            focus = parent
    yield from _in_order(window, forward)


def _in_order(widget: QWidget, forward: bool) -> Iterator[QWidget]:
    if forward:
        yield widget
    for child in _children(widget)[:: 1 if forward else -1]:
        yield from _in_order(child, forward)
    if not forward:
        yield widget


def _children(widget: QWidget) -> list[QWidget]:
    children = [
        each for each in widget.findChildren(QWidget, options=_DIRECT) if each.isVisible() and not each.isWindow()
    ]
    if len(children) < 2:
        return children
    by_place = sorted(children, key=lambda child: (child.y(), child.x()))
    return list(dict.fromkeys([*_laid_out(widget.layout(), children), *by_place]))


def _laid_out(layout: QLayout | None, widgets: list[QWidget]) -> Iterator[QWidget]:
    """It asks for indices, since PySide's wrappers of layout items outlive the items."""
    if layout is not None:
        parts: dict[int, QWidget | QLayout] = {layout.indexOf(widget): widget for widget in widgets}
        parts |= {layout.indexOf(inner): inner for inner in layout.findChildren(QLayout, options=_DIRECT)}
        for index in sorted(parts.keys() - {-1}):
            part = parts[index]
            yield from _laid_out(part, widgets) if isinstance(part, QLayout) else [part]
