"""What the wizard's pages share."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QLayout, QScrollArea, QSpinBox, QWidget

from cutline.ui.widgets.basics import literal


class Number(QSpinBox):
    """A whole number that calls back only when the user changes it."""

    def __init__(
        self, accessible: str, low: int, high: int, on_change: Callable[[int], object], unit: str = ""
    ) -> None:
        super().__init__()
        self.setAccessibleName(accessible)
        self.setRange(low, high)
        self.setSuffix(unit)
        self.setKeyboardTracking(False)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance(f"0000{unit}") + 36)
        self.valueChanged.connect(on_change)

    def show_value(self, value: float) -> None:
        if round(value) != self.value():
            with QSignalBlocker(self):
                self.setValue(round(value))


def tick_box(text: str, on_click: Callable[[bool], object]) -> QCheckBox:
    box = QCheckBox(literal(text))
    box.clicked.connect(lambda: on_click(box.isChecked()))
    return box


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(widget)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    for see_through in (widget, area.viewport()):
        see_through.setAutoFillBackground(False)
    return area
