"""One line of text in a cell, for the tables that are painted in every frame of a drag."""

from functools import lru_cache
from typing import Literal

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from cutline.drawing.look import Look
from cutline.ui.widgets.theme import theme

Side = Literal["left", "centre", "right"]
_ACROSS = {"left": 0, "centre": 0.5, "right": 1}


class Letters:
    """A font that places its own text. Qt would lay out a paragraph, which takes twice as long."""

    def __init__(self, scale: float, bold: bool) -> None:
        self._font = theme().font(scale, bold)
        self._metrics = metrics = QFontMetricsF(self._font)
        self._below_middle = metrics.ascent() - metrics.height() / 2
        self.capital_height, self.line_height = round(metrics.capHeight()), metrics.lineSpacing()
        # Given the method itself, the cache would read its docstring, for which PySide parses all its signatures.
        self.width = lru_cache(maxsize=256)(lambda text: metrics.horizontalAdvance(text))

    def elided(self, text: str, room: int, mode: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> str:
        return text if self.width(text) <= room else self._metrics.elidedText(text, mode, room)

    def write(self, painter: QPainter, area: QRect, text: str, colour: str, side: Side = "centre") -> None:
        left = area.left() + _ACROSS[side] * (area.width() - self.width(text))
        painter.setFont(self._font)
        painter.setPen(tint(colour))
        painter.drawText(QPointF(left, area.top() + area.height() / 2 + self._below_middle), text)


def letters(scale: float = 1.0, bold: bool = False) -> Letters:
    return _letters(theme().look, scale, bold)


def tint(role: str, percent: int = 100) -> QColor:
    return _tint(theme().look, role, percent)


@lru_cache(maxsize=64)
def _letters(look: Look, scale: float, bold: bool) -> Letters:
    """`look` is new whenever the theme changes, which renews the cache."""
    return Letters(scale, bold)


@lru_cache(maxsize=256)
def _tint(look: Look, role: str, percent: int) -> QColor:
    return look.tint(role, percent / 100)
