"""Frameless containers, and the look that all tables share."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeySequence, QPalette
from PySide6.QtWidgets import QFrame, QHeaderView, QLayout, QScrollArea, QSizePolicy, QTableView, QWidget

from cutline.ui.widgets.basics import action, of_kind

_ANY_SIZE = (1 << 24) - 1  # Qt's own limit


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    """A scroll area through which the background shows."""
    return scroll_in(QScrollArea(), widget)


def scroll_in(area: QScrollArea, widget: QWidget) -> QScrollArea:
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    for see_through in (widget, area.viewport()):
        see_through.setAutoFillBackground(False)
    return area


def set_filling(widget: QWidget, fills: bool) -> None:
    """Whether a part of a page takes the height that is to spare, as a plot or a long table does."""
    policy = QSizePolicy.Policy
    widget.setSizePolicy(policy.Preferred, policy.Expanding if fills else policy.Preferred)


def is_filling(widget: QWidget) -> bool:
    return widget.sizePolicy().verticalPolicy() == QSizePolicy.Policy.Expanding


def hold_still(widget: QWidget, holds: bool) -> None:
    """During a drag. Qt also lays nothing out anew for a widget that can have only one size."""
    if holds:
        widget.setFixedSize(widget.size())
    else:
        widget.setMinimumSize(0, 0)
        widget.setMaximumSize(_ANY_SIZE, _ANY_SIZE)


def make_opaque(widget: QWidget) -> None:
    """For one on a card that changes in a drag: Qt then need not repaint all that lies behind it."""
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)


def offer_copy(view: QTableView, copy: Callable[[], object]) -> None:
    """By a right-click, and by the usual keys."""
    command = action(view, "Copy table", copy, QKeySequence.StandardKey.Copy)
    command.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
    view.addAction(command)
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)


def cells_in(view: QTableView, area: QRect) -> Iterator[tuple[int, int, QRect]]:
    """The row, column and place of each, for a table that paints itself: Qt's way costs a drag too many calls."""
    columns = list(_sections(view.horizontalHeader(), area.left(), area.right()))
    for row, top, height in _sections(view.verticalHeader(), area.top(), area.bottom()):
        for column, left, width in columns:
            yield row, column, QRect(left, top, width, height)


def _sections(header: QHeaderView, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    first, last = header.logicalIndexAt(start), header.logicalIndexAt(min(end, header.length() - header.offset() - 1))
    for section in range(first, last + 1) if first >= 0 else ():
        if size := header.sectionSize(section):
            yield section, header.sectionViewportPosition(section), size


def as_rows(view: QTableView) -> None:
    """Striped rows of one height, selected whole, under a ruled heading."""
    view.setFrameShape(QFrame.Shape.NoFrame)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setAlternatingRowColors(True)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.verticalHeader().hide()
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    of_kind(view.horizontalHeader(), "ruled").setHighlightSections(False)
