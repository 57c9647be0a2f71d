"""A chart in the window, with dragging, a read-out, zoom and reset, and a menu to copy or save it."""

from collections.abc import Callable
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QScrollArea, QToolButton, QWidget

from cutline.charts.chart import Chart, ReferenceLine
from cutline.drawing.screen import ScreenScene
from cutline.ui.widgets.basics import label, link, named, passing_menu, tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.picture_menu import add_picture_actions, copy_picture
from cutline.ui.widgets.theme import theme

Key = Qt.Key
_ARROWS = {
    Key.Key_Right: 1,
    Key.Key_Up: 1,
    Key.Key_Left: -1,
    Key.Key_Down: -1,
    Key.Key_PageUp: 10,
    Key.Key_PageDown: -10,
}
_RIGHT_MARGIN = 16  # pixels beside every plot
_ZOOM_KEYS = {Key.Key_Plus: 0.7, Key.Key_Equal: 0.7, Key.Key_Minus: 1 / 0.7}


@guarded
class ChartView(pg.GraphicsView):  # type: ignore[misc]
    """With `draggable`, the left button reports where it is and the wheel zooms; otherwise Ctrl and the wheel do.

    The middle button, or Shift and the left, moves a zoomed plot.
    """

    dragged = Signal(float, float)
    dropped = Signal(float, float)
    stepped = Signal(int)  # by an arrow key; right and up are positive
    zoomed = Signal()

    def __init__(self, accessible: str, draggable: bool = False, zoom_y: bool = True) -> None:
        super().__init__()
        self.draggable = draggable
        self.read_out: Callable[[float, float], str] | None = None
        self.drawn = ScreenScene(self, theme().look, theme().font(0.95))
        self.is_locked: Callable[[], bool] = lambda: False
        self._zoom_y = zoom_y
        self._dragging = False
        self._panned_from: QPointF | None = None
        self._readout = label(kind="readout")
        self._handle = named(label("◂ drag ▸", "handle"), "handle", "Drag to move the line")
        for words in (self._readout, self._handle):
            words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._reset = link("Reset zoom", self.drawn.reset_zoom)
        self._export: QToolButton | None = None
        for overlay in (self._handle, self._readout, self._reset):
            overlay.setParent(self)
            overlay.hide()
        self.setAccessibleName(accessible)
        self.drawn.view.sigRangeChanged.connect(self._range_changed)
        self.drawn.view.sigResized.connect(self._place_handle)
        theme().changed.connect(self._restyle)

    def show_chart(self, chart: Chart) -> None:
        old = self.drawn.chart
        self._keep_room_for_handle()
        self.drawn.show(chart)
        self._place_handle()
        if old is None or old.subtitle != chart.subtitle or old.empty != chart.empty:
            self.setAccessibleDescription(" ".join(filter(None, [chart.title, chart.subtitle, chart.empty])))

    def getViewBox(self) -> pg.ViewBox:
        """As of any pyqtgraph plot."""
        return self.drawn.view

    def set_draggable(self, draggable: bool) -> None:
        if draggable != self.draggable:
            self.draggable = draggable
            self.viewport().unsetCursor()
            self._place_handle()

    def as_seen(self) -> Chart | None:
        """The chart, cut down to the part that is in view."""
        chart = self.drawn.chart
        if chart is None or not self.drawn.is_zoomed:
            return chart
        across, up = self.drawn.in_view()
        layers = tuple(map(self.drawn.refined, chart.layers))
        return replace(chart, x=replace(chart.x, range=across), y=replace(chart.y, range=up), layers=layers)

    def picture_menu(self) -> QMenu:
        menu = passing_menu(self)
        menu.aboutToHide.connect(lambda: self._offer_export(False))  # no leave event follows
        if (chart := self.as_seen()) is not None:
            add_picture_actions(menu, self, chart, with_shortcut=True)
        return menu

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_keyboard = event.reason() == QContextMenuEvent.Reason.Keyboard
        self.picture_menu().popup(self.mapToGlobal(self.rect().center()) if by_keyboard else event.globalPos())

    def sizeHint(self) -> QSize:
        return QSize(360, 260)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 110)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            self.drawn.paint(painter, event.region())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._readout.hide()
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and self.draggable and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._dragging = self._is_near_plot(event.position())
            self.mouseMoveEvent(event)
        elif is_left or event.button() == Qt.MouseButton.MiddleButton:
            self._panned_from = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.dragged.emit(*self._point(event.position()))
        elif self._panned_from is not None:
            (x, y), (old_x, old_y) = self._point(event.position()), self._point(self._panned_from)
            self.drawn.view.translateBy(x=old_x - x, y=old_y - y)
            self._panned_from = event.position()
        else:
            self._hover(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._panned_from = None
        if self._dragging and event.button() == Qt.MouseButton.LeftButton:
            self._dragging = False
            self.dropped.emit(*self._point(event.position()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (
            self.draggable and not self._is_on_scrolling_page()
        ) or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom(0.8 ** (event.angleDelta().y() / 120), QPointF(*self._point(event.position())))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _ARROWS and self.draggable:
            self.stepped.emit(_ARROWS[Key(key)])
        elif event.matches(QKeySequence.StandardKey.Copy) and (chart := self.as_seen()) is not None:
            copy_picture(self, chart)
        elif key in _ZOOM_KEYS:
            self._zoom(_ZOOM_KEYS[Key(key)], None)
        elif key in (Key.Key_0, Key.Key_Escape) and self.drawn.is_zoomed:
            self.drawn.reset_zoom()
        else:
            QWidget.keyPressEvent(self, event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self.drawn.set_highlighted(True)
            self._offer_export(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.drawn.set_highlighted(False)
        self._offer_export(self.underMouse())

    def enterEvent(self, event: QEvent) -> None:
        self._offer_export(True)

    def leaveEvent(self, event: QEvent) -> None:
        self._readout.hide()
        self._offer_export(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if "_reset" in self.__dict__:  # pyqtgraph resizes while it is still being built
            self.drawn.renew_backdrop()
            self._place_buttons()

    def _offer_export(self, offered: bool) -> None:
        """The menu has a button while the pointer or the keyboard is on the plot, so that it can be found."""
        if offered and self._export is None:
            self._export = link("Copy or save the plot", self._open_from_button)
            self._export.setToolTip(tip("This plot as a picture. Right-click or the Menu key also opens this."))
            self._export.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._export.setParent(self)
            self._export.setStyleSheet("padding: 0")
        if self._export is not None:
            self._export.setVisible(offered and self.drawn.chart is not None and not self.drawn.chart.empty)
            self._place_buttons()

    def _open_from_button(self) -> None:
        assert self._export is not None
        self.picture_menu().popup(self._export.mapToGlobal(self._export.rect().bottomLeft()))

    def _is_on_scrolling_page(self) -> bool:
        page = self.parentWidget()
        while page is not None and not isinstance(page, QScrollArea):
            page = page.parentWidget()
        return page is not None and page.verticalScrollBar().maximum() > 0

    def _point(self, position: QPointF) -> tuple[float, float]:
        area, (x, y) = self.drawn.area, self.drawn.frame[:2]
        across, down = (position.x() - area.left()) / area.width(), (position.y() - area.top()) / area.height()
        return x[0] + across * (x[1] - x[0]), y[1] - down * (y[1] - y[0])

    def _is_near_plot(self, position: QPointF) -> bool:
        return self.drawn.area.adjusted(-24, -24, 24, 24).contains(position)

    def _hover(self, position: QPointF) -> None:
        inside = self.drawn.area.contains(position)
        cursor = Qt.CursorShape.CrossCursor if inside and self.draggable else Qt.CursorShape.ArrowCursor
        if self._handle.isVisible() and (inside or self._handle.geometry().contains(position.toPoint())):
            cursor = Qt.CursorShape.SizeHorCursor
        self.viewport().setCursor(cursor)
        text = self.read_out(*self._point(position)) if inside and self.read_out else ""
        self._readout.setText(text)
        self._readout.adjustSize()
        room = self.size() - self._readout.size()
        x, y = round(position.x()) + 14, round(position.y()) + 16
        self._readout.move(max(0, min(x, room.width())), y if y < room.height() else y - self._readout.height() - 28)
        self._readout.setVisible(bool(text))

    def _zoom(self, factor: float, centre: QPointF | None) -> None:
        self._readout.hide()
        self.drawn.view.scaleBy(x=factor, y=factor if self._zoom_y else 1, center=centre)

    def _range_changed(self) -> None:
        self._place_buttons()
        self._place_handle()
        self._reset.setVisible(self.drawn.is_zoomed)
        self.zoomed.emit()

    def _keep_room_for_handle(self) -> None:
        self.drawn.least_top = self.fontMetrics().height() + 4 if self.draggable else 0

    def _place_handle(self, *_: object) -> None:
        """On the one line that a drag moves. It is no part of the chart, so no export has it."""
        chart = self.drawn.chart
        marks = chart.marks if chart and self.draggable and not self.is_locked() else ()
        lines = [mark.at for mark in marks if isinstance(mark, ReferenceLine) and mark.upright]
        low, high = self.drawn.frame.x_range
        is_shown = len(lines) == 1 and bool(low <= lines[0] <= high)
        if is_shown and chart is not None:
            area, size = self.drawn.area, self._handle.sizeHint()
            left = area.left() + self.drawn.frame.x(lines[0]) - size.width() / 2
            is_under_title = bool(chart.title) and left < _title_width(chart) + _RIGHT_MARGIN
            top = area.top() - (0 if is_under_title else size.height())
            self._handle.resize(size)
            self._handle.move(min(max(round(left), 0), self.width() - size.width()), max(round(top), 0))
        self._handle.setVisible(is_shown)

    def _place_buttons(self) -> None:
        if (chart := self.drawn.chart) is None:
            return
        half_name = self.fontMetrics().horizontalAdvance(chart.x.label) / 2
        area = self.drawn.area
        if self._export is not None:
            self._place_export(self._export, chart, area.center().x() - half_name)
        self._reset.adjustSize()
        left, bottom = self.width() - self._reset.width(), self.height() - self._reset.height()
        self._reset.move(left, bottom if area.center().x() + half_name < left else round(area.top()))

    def _place_export(self, button: QToolButton, chart: Chart, before_axis_name: float) -> None:
        """Where it covers nothing: beside the title, else beside the axis's name, else in the right margin."""
        button.setText("Copy ▾")
        button.adjustSize()
        has_title_line = bool(chart.title or chart.subtitle) and self._handle.isHidden()  # the handle runs along it
        if has_title_line and _title_width(chart) + button.width() < self.width():
            button.move(self.width() - button.width(), 0)
        elif chart.x.label and chart.legend != "below" and button.width() < before_axis_name:
            button.move(0, self.height() - button.height())
        else:
            button.setText("▾")
            button.setGeometry(self.width() - _RIGHT_MARGIN, 0, _RIGHT_MARGIN, button.height())

    def _restyle(self) -> None:
        self._keep_room_for_handle()
        self.drawn.restyle(theme().look, theme().font(0.95))


def _title_width(chart: Chart) -> int:
    return QFontMetrics(theme().font(bold=True)).horizontalAdvance(f"{chart.title}  {chart.subtitle}")
