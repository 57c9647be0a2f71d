"""Shows a chart in a pyqtgraph plot. The window and every export draw through this."""

from dataclasses import replace

from PySide6.QtGui import QFont, QFontMetricsF

from cutline.charts.chart import Axis, Chart, Layer, Line, Range
from cutline.drawing.axes import Axes
from cutline.drawing.captions import Captions, legend_entries
from cutline.drawing.look import Look
from cutline.drawing.shapes import Frame, Shape, look_of

_PADDING = 0.025  # of a range, so that a marker on the edge is whole


class ChartScene:
    """Redraws only what changed: during a drag, that is the marks."""

    def __init__(self, plot: Axes, look: Look, font: QFont) -> None:
        self.plot, self.view = plot, plot.view
        self.look, self.font = look, font
        self.chart: Chart | None = None
        self._layers: list[Shape] = []
        self._marks: list[Shape] = []
        self._mark_looks: list[tuple[object, ...]] = []
        self._captions = Captions(plot, look, font)
        self.frame = Frame((0, 1), (0, 1), 1, 1)
        self._margins = 0.0, 0.0, 0.0
        self.is_changing = False
        self.least_top = 0  # pixels to keep free above the plot
        self.view.sigResized.connect(self._lay_out)
        self.view.sigRangeChanged.connect(self._lay_out)

    def restyle(self, look: Look, font: QFont) -> None:
        self.look, self.font = look, font
        chart, self.chart = self.chart, None
        if chart is not None:
            self.show(chart)

    def show(self, chart: Chart) -> None:
        old, self.chart = self.chart, chart
        same_axes = old is not None and (old.x, old.y, old.grid) == (chart.x, chart.y, chart.grid)
        same_layers = old is not None and old.layers is chart.layers
        looks = list(map(look_of, chart.marks))
        same_marks, self._mark_looks = old is not None and looks == self._mark_looks, looks
        self.is_changing = True
        if not same_layers:
            self._layers = self._rebuilt(self._layers, chart.layers)
        if not same_marks:
            self._marks = self._rebuilt(self._marks, chart.marks)
        if not same_axes:
            self.plot.bottom.show_axis(chart.x, self.look, self.font, chart.grid)
            self.plot.left.show_axis(chart.y, self.look, self.font, chart.grid)
            if old is None or (old.x.range, old.y.range) != (chart.x.range, chart.y.range):
                self.reset_zoom()
        self.is_changing = False
        if not (same_axes and same_layers):
            self._lay_out()
            return
        if same_marks:
            self._move_marks(chart)
        else:
            self._place(chart)
        if old is not None and _words(old, self.look) != _words(chart, self.look):
            self._caption()

    def reset_zoom(self) -> None:
        if self.chart is not None:
            (left, right), (bottom, top) = _padded(self.chart.x), _padded(self.chart.y)
            smallest = {"minXRange": (right - left) * 1e-7, "minYRange": (top - bottom) * 1e-7}
            self.view.setLimits(xMin=left, xMax=right, yMin=bottom, yMax=top, **smallest)
            self.view.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def in_view(self) -> tuple[Range, Range]:
        """The part of each axis that is showing. Unzoomed, these are exactly the chart's ranges."""
        if self.chart is None:
            return (0, 1), (0, 1)
        x, y = self.view.viewRange()
        return _overlap(x, self.chart.x.range), _overlap(y, self.chart.y.range)

    @property
    def is_zoomed(self) -> bool:
        return self.chart is not None and self.in_view() != (self.chart.x.range, self.chart.y.range)

    def refined(self, layer: Layer) -> Layer:
        """A thinned line, with the points that it has in the part that is in view."""
        if not (isinstance(layer, Line) and layer.zoomed and self.is_zoomed):
            return layer
        x, y = layer.zoomed(*self.in_view())
        return replace(layer, x=x, y=y)

    def _rebuilt(self, shapes: list[Shape], layers: tuple[Layer, ...]) -> list[Shape]:
        for shape in shapes:
            self.plot.scene().removeItem(shape.item)
        return [self._shape(layer) for layer in layers]

    def _shape(self, layer: Layer) -> Shape:
        return Shape(layer, self.view, self.look, self.font)

    def _lay_out(self, *_: object) -> None:
        if self.chart is None or self.is_changing:
            return
        x_range, y_range = self.view.viewRange()
        self.frame = Frame(x_range, y_range, self.view.width(), self.view.height())
        self._place(self.chart)
        self._caption()

    def _place(self, chart: Chart) -> None:
        for shape, layer in zip((*self._layers, *self._marks), (*chart.layers, *chart.marks), strict=True):
            shape.place(self.refined(layer), self.frame)

    def _move_marks(self, chart: Chart) -> None:
        """Nothing else has changed, and they look as before."""
        self._place(chart)

    def _caption(self) -> None:
        assert self.chart is not None
        for item in self._captions.items:
            self.plot.scene().removeItem(item)
        self._captions = Captions(self.plot, self.look, self.font)
        top, bottom = self._captions.write(self.chart)
        top = max(top, self.least_top)
        right = max(14, QFontMetricsF(self.font).horizontalAdvance("100%") / 2 - 3) if self.look.on_screen else 14
        if self._margins != (top, right, bottom):
            self._margins = top, right, bottom
            self.plot.grid.setContentsMargins(2, top, right, bottom)


def _words(chart: Chart, look: Look) -> tuple[object, ...]:
    labels = [layer.label for layer in legend_entries(chart.marks, look)]
    return chart.title, chart.subtitle, chart.empty, chart.legend, labels


def _padded(axis: Axis) -> Range:
    margin = (axis.range[1] - axis.range[0]) * _PADDING or 0.5
    return axis.range[0] - margin, axis.range[1] + margin


def _overlap(shown: Range, whole: Range) -> Range:
    low, high = max(shown[0], whole[0]), min(shown[1], whole[1])
    return (low, high) if low < high else whole
