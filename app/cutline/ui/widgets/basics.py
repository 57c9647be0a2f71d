"""Small widgets and layouts. All of them show text as text, whatever it holds."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from cutline.ui.widgets.faults import guarded

W = TypeVar("W", bound=QWidget)
Option = TypeVar("Option")
# Of a row or column: a pair stretches, an int is a gap, and None is a spring.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None
Shortcut = QKeySequence.StandardKey | str


def named(widget: W, name: str, accessible: str) -> W:
    widget.setObjectName(name)
    widget.setAccessibleName(accessible)
    return widget


def of_kind(widget: W, kind: str) -> W:
    """Gives the widget one of the looks in style.qss."""
    if widget.property("kind") != kind:
        was_styled = widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished)
        widget.setProperty("kind", kind)
        if was_styled:
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


def literal(text: str) -> str:
    """For buttons, tabs and menus, where & would mark a shortcut."""
    return text.replace("&", "&&")


def tip(*lines: str) -> str:
    """A tooltip; the first of several lines is bold."""
    safe = [html.escape(line) for line in lines if line]
    if len(safe) > 1:
        safe[0] = f"<b>{safe[0]}</b>"
    return f"<qt>{'<br>'.join(safe)}</qt>" if safe else ""


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    return of_kind(widget, kind) if kind else widget


def button(text: str, on_click: Callable[[], object], kind: str = "secondary") -> QPushButton:
    widget = of_kind(QPushButton(literal(text)), kind)
    widget.setAutoDefault(True)  # so that Enter presses it while it has the focus
    widget.clicked.connect(lambda: on_click())
    return widget


@guarded
class _Link(QToolButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.menu():
            self.showMenu()
        else:
            self.click()

    def stop_hovering(self) -> None:
        """The pointer left while its menu had the mouse, which Qt does not tell the button."""
        self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        self.update()


def link(text: str, on_click: Callable[[], object] | QMenu) -> QToolButton:
    """A flat button that acts, or opens a menu."""
    widget = of_kind(_Link(), "flat")
    widget.setAccessibleName(text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if isinstance(on_click, QMenu):
        widget.setText(f"{literal(text)} ▾")
        widget.setMenu(on_click)
        on_click.aboutToHide.connect(widget.stop_hovering)
        widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        widget.setText(literal(text))
        widget.clicked.connect(lambda: on_click())
    return widget


def action(
    parent: QWidget, text: str, on_trigger: Callable[[], object], *shortcuts: Shortcut, name: str = ""
) -> QAction:
    made = QAction(text, parent)
    made.setObjectName(name)
    keys = [QKeySequence.keyBindings(key) if not isinstance(key, str) else [QKeySequence(key)] for key in shortcuts]
    made.setShortcuts(list({key.toString(): key for group in keys for key in group}.values()))
    made.triggered.connect(lambda: on_trigger())
    return made


def passing_menu(parent: QWidget) -> QMenu:
    """One that is shown once."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def row(*parts: Part, margin: int | tuple[int, int, int, int] = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int | tuple[int, int, int, int] = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def discard_widgets(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) and (old := item.widget()):
        old.hide()
        old.deleteLater()


def card(layout: QLayout, kind: str = "card") -> QFrame:
    frame = of_kind(QFrame(), kind)
    frame.setLayout(layout)
    return frame


def divider() -> QFrame:
    line = of_kind(QFrame(), "divider")
    line.setFixedHeight(1)
    return line


@guarded
class DropDown(QComboBox, Generic[Option]):
    """A drop-down list of (text, value) that calls back only when the user picks."""

    def __init__(
        self, accessible: str, on_pick: Callable[[Option], object], letters: int = 8, most_letters: int = 22
    ) -> None:
        super().__init__()
        self._options: list[tuple[str, Option]] = []
        self._letters, self._most_letters = letters, most_letters
        self.setAccessibleName(accessible)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.currentIndexChanged.connect(lambda index: on_pick(self._options[index][1]))

    def offer(self, options: Sequence[tuple[str, Option]], current: Option | None) -> None:
        blocked = self.blockSignals(True)
        if list(options) != self._options:
            self._options = list(options)
            self.clear()
            self.addItems([text for text, _ in options])
            self.view().setMinimumWidth(self._width_for(60))
            self.updateGeometry()
        self.setCurrentIndex(next((index for index, (_, value) in enumerate(options) if value == current), -1))
        self.blockSignals(blocked)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the page. Over a closed list it would change a choice unnoticed."""
        event.ignore()

    def sizeHint(self) -> QSize:
        return QSize(self._width_for(self._most_letters), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(self._width_for(self._letters), super().sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt's own, but a long name ends in an ellipsis and is not just cut."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(*parts, self).width() - 2
        option.currentText = self.fontMetrics().elidedText(option.currentText, Qt.TextElideMode.ElideMiddle, room)
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def _width_for(self, letters: int) -> int:
        metrics = self.fontMetrics()
        longest = sorted((text for text, _ in self._options), key=len)[-5:]
        return (
            max((metrics.horizontalAdvance(text[:letters]) for text in longest), default=20) + 2 * metrics.height() + 4
        )


@guarded
class SnugDropDown(DropDown[Option]):
    """As wide as what it shows and not its longest option, for a row that has little room."""

    def offer(self, options: Sequence[tuple[str, Option]], current: Option | None) -> None:
        super().offer(options, current)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().horizontalAdvance(self.currentText()[:22]) + 2 * self.fontMetrics().height() + 6
        return QSize(text, super().sizeHint().height()).expandedTo(self.minimumSizeHint())


@guarded
class ElidedLabel(QLabel):
    """One line that shortens itself in place of widening the window."""

    def __init__(self, text: str = "", kind: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        of_kind(self, kind)

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), 4 * self.fontMetrics().height()), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, area.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def _filled(
    layout: QBoxLayout, parts: Iterable[Part], margin: int | tuple[int, int, int, int], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    layout.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QWidget):
            layout.addWidget(item, stretch)
        else:
            layout.addLayout(item, stretch)
    return layout
