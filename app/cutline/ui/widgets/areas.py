"""Frameless containers, and the look that all tables share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QLayout, QScrollArea, QTableView, QWidget

from cutline.ui.widgets.basics import of_kind


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    """A scroll area through which the background shows."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    for see_through in (widget, area.viewport()):
        see_through.setAutoFillBackground(False)
    return area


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
