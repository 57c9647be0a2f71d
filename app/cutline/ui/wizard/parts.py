"""What the wizard's pages share."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFrame, QLayout, QScrollArea, QSpinBox, QWidget

from cutline.intake.table import FILE_SUFFIXES
from cutline.ui.settings import last_folder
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
    area.setFocusPolicy(area.focusPolicy().ClickFocus)
    return area


def ask_table(parent: QWidget, title: str) -> Path | None:
    kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in FILE_SUFFIXES)});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(last_folder()), kinds)
    return Path(name) if name else None


def ask_csv(parent: QWidget, title: str, name: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(last_folder() / name), "CSV (*.csv)")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("csv")  # added by the dialog, so that it asks before replacing the real name
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None
