"""Rejoins the rows of a matrix that an empty line or a bad cell parts, so that no piece passes for the whole."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from cutline.data import vocabulary
from cutline.data.printouts.lines import UNEVEN_ROW, PrintedLine, PrintedPage, is_margin

_NEIGHBOURS = 2  # lines on each side that may show a row's shape
_HEADING_LINES = 6


def rejoined(page: PrintedPage) -> PrintedPage:
    """Without empty lines, and with every line that starts with a name from the heading taken for a row."""
    lines = [line for line in page.lines if line.filled]
    mended: list[PrintedLine] = []
    heading: set[str] = set()
    rows_so_far = 0
    for place, line in enumerate(lines):
        model = max(lines[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1], key=lambda one: len(one.numbers))
        if rows_so_far <= 1 and model.numbers:  # a heading of numbers is itself the first line of its run
            heading = _words(lines[max(0, place - _HEADING_LINES) : place])
        if len(line.numbers) < len(model.numbers):
            line = _as_row(line, model, heading, page.is_aligned)
        rows_so_far = rows_so_far + 1 if line.numbers else 0
        mended.append(line)
    return replace(page, lines=mended)


def _words(lines: Sequence[PrintedLine]) -> set[str]:
    return {word for line in lines for word in vocabulary.words(" ".join(line.cells))}


def _is_named(text: str, heading: set[str]) -> bool:
    """By its last word, since 'true_a' is the row of 'pred_a'."""
    return not heading.isdisjoint(vocabulary.words(text)[-1:])


def _as_row(line: PrintedLine, model: PrintedLine, heading: set[str], is_aligned: bool) -> PrintedLine:
    """In the shape of the `model` row. Its cells stay as they are, to be refused by name if they are no counts."""
    if is_aligned:
        name = line.cells[: model.start] if model.label else line.filled[:1]
        cells = [*line.cells, *[""] * (model.end - len(line.cells))]
        row = PrintedLine(cells, model.start, model.end)
    else:
        further = takewhile(lambda word: not word.isdecimal() and _is_named(word, heading), line.cells[1:])
        name = [line.cells[0], *further]
        width = len(model.numbers) if model.label else len(model.numbers) - 1
        counts = line.cells[len(name) :]
        if len(counts) != width:
            # Spaces do not show which count is missing, so the whole line stands for each.
            counts = [UNEVEN_ROW + " ".join(line.cells)] * width
        cells = [*name, *counts]
        row = PrintedLine(cells, len(cells) - len(model.numbers), len(cells))
    text = " ".join(name).strip()
    return row if _is_named(text, heading) and not is_margin(text) else line
