"""Tab follows the layout. Qt follows the order of making, which puts a page that is built on first use last."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget


def order_tabs(root: QWidget) -> None:
    """Call it from a window's `focusNextPrevChild`."""
    for first, second in pairwise(_stops(root)):
        QWidget.setTabOrder(first, second)


def _stops(widget: QWidget) -> Iterator[QWidget]:
    proxy = widget.focusProxy()
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and (proxy is None or widget.isAncestorOf(proxy)):
        yield widget
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    by_place = sorted(children, key=lambda child: (child.y(), child.x()))
    for child in dict.fromkeys([*_laid_out(widget.layout()), *by_place]):
        if child.isVisible() and not child.isWindow():
            yield from _stops(child)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for item in map(layout.itemAt, range(layout.count())) if layout else ():
        if item and (child := item.widget()):
            yield child
        elif item:
            yield from _laid_out(item.layout())
