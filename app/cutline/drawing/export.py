"""A chart or the matrix on white, as a sharp PNG or TIFF, or a vector PDF. Only the main thread may paint a chart."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QBuffer, QEvent, QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QImageWriter, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsPathItem

from cutline.charts.chart import Chart, Layer, Line
from cutline.drawing.axes import Axes
from cutline.drawing.matrix import paint_matrix
from cutline.drawing.paper import PAPER, Pdf, font
from cutline.drawing.scene import ChartScene
from cutline.report.document import Picture
from cutline.report.style import DOTS_PER_INCH
from cutline.text.problems import Problem

_HATCH_GAP, _HATCH_WIDTH, _FINEST, _USUAL_TEXT = 5, 0.9, 0.7, 11  # dots
_LZW = 1  # Qt's number for the compression of a TIFF that journals ask for
_QUICK = 35  # of 100: for a PNG, a third quicker than the default and a little larger


def image_of(picture: Picture, scale: float) -> QImage:
    """`scale` pixels to the dot. The image knows its size on paper."""
    image = QImage(round(picture.width * scale), round(picture.height * scale), QImage.Format.Format_RGB32)
    image.fill(PAPER.colour("paper"))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint_picture(painter, picture)
    per_metre = round(scale * DOTS_PER_INCH / 0.0254)  # set only now, since it would rescale the axes
    image.setDotsPerMeterX(per_metre)
    image.setDotsPerMeterY(per_metre)
    return image


def png_of(image: QImage) -> bytes:
    return _encoded(image, "png", _QUICK)


def tiff_of(image: QImage) -> bytes:
    return _encoded(image, "tiff", _LZW)


def _encoded(image: QImage, kind: str, compression: int | None = None) -> bytes:
    """Safe in any thread."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QImageWriter(buffer, kind.encode())
    if compression is not None:
        writer.setCompression(compression)
    is_written, reason = writer.write(image), writer.errorString()
    del writer  # before its buffer
    if not is_written:
        raise Problem(f"The picture could not be made: {reason}.", "Save it as another kind of file.")
    return bytes(buffer.data().data())


def pdf_of(picture: Picture) -> bytes:
    pdf = Pdf(picture.content.title, picture.width, picture.height)
    with pdf.painting() as painter:
        painter.fillRect(QRectF(-1, -1, picture.width + 2, picture.height + 2), PAPER.colour("paper"))
        paint_picture(painter, picture)
    return pdf.content()


def paint_picture(painter: QPainter, picture: Picture) -> None:
    """With its top left corner at the painter's origin."""
    area = QRectF(0, 0, picture.width, picture.height)
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    if isinstance(picture.content, Chart):
        with laid_out(picture.content, area, picture.text, painter.deviceTransform().m11()) as plot:
            plot.scene().render(painter, area, area)
    else:
        paint_matrix(painter, picture.content, area, picture.text)
    painter.restore()


@contextmanager
def laid_out(chart: Chart, area: QRectF, text: int, device_scale: float = 1) -> Iterator[Axes]:
    """The chart as a plot that fills `area` of its scene."""
    look = replace(PAPER, line_scale=PAPER.line_scale * text / _USUAL_TEXT, device_scale=device_scale)
    view = pg.GraphicsView(background=None)
    try:
        plot = Axes()
        view.addItem(plot)
        plot.setGeometry(area)
        scene = ChartScene(plot, look, font(text))
        scene.show(replace(chart, layers=tuple(_thinned(layer, chart, area) for layer in chart.layers)))
        for axis in () if chart.grid else (plot.left, plot.bottom):
            axis.setTickPen(pg.mkPen(None))  # enlarged, a tick of no length becomes a blot
        for _ in range(2):  # the title's lines follow from the width, and the plot's height from them
            QApplication.sendPostedEvents(plot, QEvent.Type.LayoutRequest)
            plot.grid.activate()
        for item in view.scene().items():
            _hatch_with_lines(item, area)
        view.scene().prepareForPaint()
        yield plot
    finally:
        # At once, and here: Python's collector could do it in any thread.
        view.close()
        shiboken6.delete(view)


def _thinned(layer: Layer, chart: Chart, area: QRectF) -> Layer:
    """Without the points of a line that nobody could tell apart, so that a PDF does not grow with the rows."""
    if not isinstance(layer, Line):
        return layer
    x, y = np.asarray(layer.x, dtype=np.float64), np.asarray(layer.y, dtype=np.float64)
    with np.errstate(all="ignore"):
        across = np.diff(x) * area.width() / np.ptp(chart.x.range)
        steps = np.hypot(across, np.diff(y) * area.height() / np.ptp(chart.y.range)) / _FINEST
    walked = np.append(0, np.fmin(steps, 1).cumsum()) // 1  # a break counts as a whole step
    kept = np.append(np.diff(walked, prepend=-1)[:-1] > 0, True)[: len(x)]
    return replace(layer, x=x[kept], y=y[kept], zoomed=None)


def _hatch_with_lines(item: QGraphicsItem, area: QRectF) -> None:
    """Qt's hatching is a pattern of pixels, which stays tiny in an enlarged image and looks coarse in a PDF."""
    if not isinstance(item, QGraphicsPathItem) or item.brush().style() != Qt.BrushStyle.BDiagPattern:
        return
    strokes = QPainterPath()
    for outline in item.path().toSubpathPolygons():
        box = outline.boundingRect().intersected(area)
        first = math.ceil((box.left() + box.top()) / _HATCH_GAP) * _HATCH_GAP
        for diagonal in range(first, math.ceil(box.right() + box.bottom()), _HATCH_GAP):  # where x + y is this
            start, end = max(box.left(), diagonal - box.bottom()), min(box.right(), diagonal - box.top())
            strokes.moveTo(start, diagonal - start)
            strokes.lineTo(end, diagonal - end)
    pen = QPen(item.brush().color(), _HATCH_WIDTH)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    item.setPath(strokes)
    item.setPen(pen)
    item.setBrush(QBrush())
