"""One of a lesson's own charts."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent

from cutline.charts.chart import Chart, Points
from cutline.study.lessons.scene import Crowd, Draggable, Plotted
from cutline.study.lessons.script import Control
from cutline.study.lessons.walk import Walk
from cutline.ui.faults import guarded
from cutline.ui.lessons.controls import Move
from cutline.ui.theme import theme
from cutline.ui.widgets.chart_view import ChartView

_CROWD_PITCH = 9.5  # pixels between people at which their symbols have their own size


@guarded
class Plot(ChartView):
    _crowd: Chart | None = None

    def __init__(self, move: Move) -> None:
        super().__init__("")
        self.setObjectName("lessonPlot")
        self._move = move
        self._control: Control | None = None
        self._stop = 0
        self.dragged.connect(self._drag)
        self.stepped.connect(lambda presses: self._go(self._stop + presses))

    def present(self, walk: Walk, picture: Plotted) -> None:
        chart = picture if isinstance(picture, Chart) else picture.chart
        self._control, self._crowd = None, chart if isinstance(picture, Crowd) else None
        if isinstance(picture, Draggable) and picture.control in walk.step.controls and not walk.is_locked:
            self._control = walk.script.controls[picture.control]
            self._stop = self._control.nearest(walk.values[picture.control])
        self.set_draggable(self._control is not None)
        self.setAccessibleName(chart.title or chart.x.label)
        self.show_chart(self._grown(chart) if self._crowd else chart)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._crowd:
            self.show_chart(self._grown(self._crowd))

    def _grown(self, chart: Chart) -> Chart:
        sides = ((self.width() - 20, chart.x.range), (self.height() - 40, chart.y.range))
        growth = min(room / (high - low + 2) for room, (low, high) in sides) / _CROWD_PITCH / theme().look.line_scale
        marks = (replace(mark, size=mark.size * growth) if isinstance(mark, Points) else mark for mark in chart.marks)
        return replace(chart, marks=tuple(marks))

    def _drag(self, x: float, _: float) -> None:
        if self._control:
            self._go(self._control.nearest(x))

    def _go(self, stop: int) -> None:
        if control := self._control:
            self._move(**{control.key: control.stops[min(max(stop, 0), len(control.stops) - 1)]})
