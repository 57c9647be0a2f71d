"""What everything that leaves the screen shares: the white look, the letters, and PDF as a device.

Lengths are in dots of 1/96 inch, as in CSS.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QFont, QPageSize, QPainter, QPdfWriter, QPicture

from cutline.drawing.look import LIGHT
from cutline.report.style import DOTS_PER_INCH, FONTS
from cutline.version import __version__

PAPER = replace(LIGHT, roles={**LIGHT.roles, "muted": "#4d5866", "faint": "#cfd5dd"}, line_scale=0.85, on_screen=False)


@cache
def font(size: float, bold: bool = False) -> QFont:
    """Unhinted, so that text takes the same room at every enlargement. It is shared: change only a copy."""
    made = QFont(list(FONTS))
    made.setPixelSize(max(1, round(size)))
    made.setBold(bold)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return made


class Pdf:
    """A PDF in memory: on a path that cannot be written, Qt would fail silently."""

    def __init__(self, title: str, width: float, height: float) -> None:
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = writer = QPdfWriter(self._buffer)
        inches = QSizeF(width, height) / DOTS_PER_INCH
        writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(QPicture().logicalDpiX())  # axes are recorded pictures, which any other would rescale
        writer.setTitle(title)
        writer.setCreator(f"Cutline {__version__}")

    @contextmanager
    def painting(self) -> Iterator[QPainter]:
        with QPainter(self._writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            painter.scale(*[self._writer.resolution() / DOTS_PER_INCH] * 2)
            yield painter

    def new_page(self) -> None:
        self._writer.newPage()

    def content(self) -> bytes:
        return bytes(self._buffer.data().data())
