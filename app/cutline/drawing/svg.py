"""A picture as SVG. Its words stay text, which a drawing program can edit."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem

from cutline.charts.chart import Chart
from cutline.drawing.export import laid_out, paint_picture
from cutline.drawing.paper import PAPER
from cutline.report.document import Picture
from cutline.report.style import DOTS_PER_INCH

_END = "</svg>"


def svg_of(picture: Picture) -> bytes:
    """Qt's own clipping outlasts its item and hides those that follow. So the data is drawn apart, and clipped here."""
    area = QRectF(0, 0, picture.width, picture.height)
    if not isinstance(picture.content, Chart):
        return _painted(picture, lambda painter: paint_picture(painter, picture)).encode()
    with laid_out(picture.content, area, picture.text) as plot:
        inside = plot.view

        def render(painter: QPainter) -> None:
            plot.scene().render(painter, area, area)

        inside.setOpacity(0)
        frame = _painted(picture, render)
        inside.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresParentOpacity)
        inside.setOpacity(1)
        plot.setOpacity(0)
        data, box = _painted(picture, render, on_white=False), inside.geometry()
    rectangle = f'<rect x="{box.x()}" y="{box.y()}" width="{box.width()}" height="{box.height()}"/>'
    marks = data[data.index("<g") : data.rindex(_END)]
    clipped = f'<defs><clipPath id="plot">{rectangle}</clipPath></defs>\n<g clip-path="url(#plot)">\n{marks}</g>\n'
    return f"{frame[: frame.rindex(_END)]}{clipped}{_END}\n".replace(' version="1.2" baseProfile="tiny"', "").encode()


def _painted(picture: Picture, paint: Callable[[QPainter], None], on_white: bool = True) -> str:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    svg = QSvgGenerator()
    svg.setOutputDevice(buffer)
    resolution = QPicture().logicalDpiX()  # axes are recorded pictures, which any other would rescale
    svg.setResolution(resolution)
    svg.setSize(QSize(picture.width, picture.height) * (resolution / DOTS_PER_INCH))
    svg.setViewBox(QRectF(0, 0, picture.width, picture.height))
    svg.setTitle(picture.content.title)
    svg.setDescription("")
    with QPainter(svg) as painter:
        if on_white:
            painter.fillRect(svg.viewBoxF(), PAPER.colour("paper"))
        paint(painter)
    return bytes(buffer.data().data()).decode()
