"""The order of a rating's levels or of the classes, which can be dragged."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from cutline.text.formats import quoted
from cutline.ui.importing.attempt import Ordering
from cutline.ui.widgets.basics import button, column, label, named, row


class OrderList(QWidget):
    def __init__(self, on_order: Callable[[tuple[str, ...]], None]) -> None:
        """An empty order takes back the user's."""
        super().__init__()
        self._on_order = on_order
        self._hint = label("", "muted", wrap=True)
        self._list = named(QListWidget(), "previewOrder", "Order, lowest first")
        self._list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self._list.setDefaultDropAction(Qt.DropAction.MoveAction)
        self._list.setFixedWidth(18 * self.fontMetrics().height())
        self._list.model().rowsMoved.connect(lambda: on_order(self._names()))
        self._list.currentRowChanged.connect(lambda: self._enable_moves())
        self._up = named(button("Move up", lambda: self._move(-1)), "previewOrderUp", "Move up")
        self._down = named(button("Move down", lambda: self._move(1)), "previewOrderDown", "Move down")
        self._use = named(
            button("Use this order", lambda: on_order(self._names())), "previewOrderUse", "Use this order"
        )
        self._forget = named(button("Forget my order", lambda: on_order(())), "previewOrderForget", "Forget my order")
        buttons = (self._up, self._down, self._use, self._forget)
        for each in buttons:
            each.setAutoDefault(False)
        self.setLayout(column(self._hint, (row(self._list, column(*buttons, None), None), 1), margin=(0, 6, 0, 6)))

    def show_ordering(self, ordering: Ordering) -> None:
        self._hint.setText(_hint(ordering))
        if ordering.names != self._names():
            self._list.clear()
            for name in ordering.names:
                item = QListWidgetItem(name, self._list)
                item.setSizeHint(QSize(0, self.fontMetrics().height() + 10))
        self._use.setVisible(not ordering.is_in_use)
        self._forget.setVisible(ordering.is_given)
        self._enable_moves()

    def _names(self) -> tuple[str, ...]:
        return tuple(self._list.item(place).text() for place in range(self._list.count()))

    def _enable_moves(self) -> None:
        place = self._list.currentRow()
        self._up.setEnabled(place > 0)
        self._down.setEnabled(0 <= place < self._list.count() - 1)

    def _move(self, step: int) -> None:
        place = self._list.currentRow()
        self._list.insertItem(place + step, self._list.takeItem(place))
        self._list.setCurrentRow(place + step)
        self._on_order(self._names())


def _hint(ordering: Ordering) -> str:
    if ordering.of_rating:
        return f"The levels of {quoted(ordering.of_rating)}, lowest first. Drag one to move it."
    if ordering.is_in_use:
        return "The classes, lowest first. Drag one to move it. Weighted kappa depends on this order."
    return "These classes have no known order, so there is no weighted kappa. If they have one, drag them into it."
