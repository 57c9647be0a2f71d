"""Draws the icon in each platform's format. Run it to refresh resources/icons/cutline.png after editing the SVG."""

import struct

from common import ICON_SOURCE, ICONS
from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIZES = (16, 24, 32, 48, 64, 128, 256)
_APPLE_TYPES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON_SOURCE)).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())


def ico() -> bytes:
    """Qt writes only one size to a file, and a shortcut needs them all."""
    images = [png(size) for size in SIZES]
    directory, offset = struct.pack("<3H", 0, 1, len(images)), 6 + 16 * len(images)
    for size, image in zip(SIZES, images, strict=True):
        directory += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    return directory + b"".join(images)


def icns() -> bytes:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return kind + struct.pack(">I", 8 + len(body)) + body

    return chunk(b"icns", b"".join(chunk(kind, png(size)) for kind, size in _APPLE_TYPES.items()))


def setup_panel() -> QImage:
    """The picture beside the setup program's first and last page, at twice its nominal 164 x 314."""
    panel = QImage(328, 628, QImage.Format.Format_RGB888)
    panel.fill("#e8f0fa")
    with QPainter(panel) as painter:
        painter.drawImage(68, 72, QImage.fromData(png(192)))
    return panel


def write() -> None:
    ICONS.mkdir(parents=True, exist_ok=True)
    (ICONS / "cutline.ico").write_bytes(ico())
    (ICONS / "cutline.icns").write_bytes(icns())
    setup_panel().save(str(ICONS / "setup.bmp"))


if __name__ == "__main__":
    ICON_SOURCE.with_suffix(".png").write_bytes(png(256))
