"""The measures and type that every kind of report shares. Lengths are in dots of 1/96 inch, as in CSS."""

from typing import NamedTuple

from cutline.charts.chart import Colour

DOTS_PER_INCH = 96
TEXT_WIDTH = 640
GUTTER = 16  # between two pictures
FONTS = ("Arial", "Helvetica", "Liberation Sans", "Nimbus Sans", "Noto Sans")  # what journals ask for, or the like
CELL_PADDING = 6
INDENT = 8  # of text that follows a column of numbers
SHORT_TABLE = 10  # rows; no page ends inside one


class Type(NamedTuple):
    size: int
    bold: bool = False
    colour: Colour = "ink"
    before: int = 0  # the space above
    leading: float = 1.4


TYPES = {
    "title": Type(27, True, leading=1.2),
    "subtitle": Type(13, colour="muted", before=5),
    "heading": Type(18, True, "accent", 26, 1.25),
    "subheading": Type(14, True, before=16),
    "lead": Type(16, before=7),
    "body": Type(13, before=7, leading=1.45),
    "bullet": Type(13, before=5, leading=1.45),
    "warning": Type(13, before=10),
    "caption": Type(12, True, before=14),
    "note": Type(11, colour="muted", before=5),
    "cell": Type(12, leading=1.25),
    "aside": Type(10, colour="muted", leading=1.25),
    "tile": Type(15, leading=1.25),
    "tile_aside": Type(11, leading=1.25),
    "number": Type(23, True, leading=1.25),
}
