"""Tells a matrix from a few rows in a table of cases, which gaps can set apart from the rest."""

from collections.abc import Iterable, Sequence
from itertools import islice, takewhile

from cutline.data.numbers import is_missing, is_number
from cutline.data.printouts.count_block import CountBlock
from cutline.data.printouts.lines import PrintedLine, PrintedPage, is_margin


def is_a_piece(block: CountBlock, page: PrintedPage, first: int, end: int) -> bool:
    """Whether rows named for its classes go on above or below the lines that it was read from."""
    if not block.rows:
        return False
    over_heading = islice((line for line in reversed(page.lines[:first]) if line.filled), 1, None)
    above = _further_rows(block, over_heading, page.is_aligned)[::-1]
    below = _further_rows(block, (line for line in page.lines[end:] if line.filled), page.is_aligned)
    return not (_repeats(block.rows, above) and _repeats(block.rows, below))


def _further_rows(block: CountBlock, lines: Iterable[PrintedLine], is_aligned: bool) -> list[str]:
    """The names of the first lines, for as long as they are rows of its classes."""
    classes = {*block.rows, *block.columns}
    names = []
    for line in lines:
        name, *values = line.filled
        if name not in classes or not values:
            break
        if not is_aligned and not all(is_number(value) or is_missing(value) for value in values):
            continue  # a sentence about the class, or a row with a word in it
        is_heading = list(takewhile(lambda cell: not is_margin(cell), line.filled)) == list(block.columns)
        if not is_heading:
            names.append(name)
    return names


def _repeats(rows: Sequence[str], names: list[str]) -> bool:
    """The same rows over again are other matrices, or its shares. A lone row proves nothing."""
    return not names or (len(rows) > 1 and names == list(rows) * (len(names) // len(rows)))
