"""How a grid is printed: which rows, where the intervals go, and how wide each column is."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

from cutline.charts.matrix import MatrixFigure
from cutline.charts.section import Cell, Figure, Grid, cell_text
from cutline.report.document import Align, Entry, PrintedTable, Slab
from cutline.report.style import CELL_PADDING, INDENT, TEXT_WIDTH, TYPES
from cutline.stats.metric import interval_text, value_text
from cutline.text import formats

MOST_ROWS, MOST_COLUMNS = 60, 26
INTERVAL = "95% interval"
_LONGEST_TEXT = 1_000  # letters, so that a row is never taller than a page
_WIDEST_WORD, _WIDEST_HEADER, _NARROWEST_PROSE = 170, 105, 90
_ROOMY_PROSE = 200
_MOST_REASONS = 4


class _Column(NamedTuple):
    header: str
    entries: tuple[Entry, ...]
    align: Align
    least: float
    wanted: float


def printed(grid: Grid, caption: str = "") -> PrintedTable:
    if len(grid.headers) > MOST_COLUMNS:
        return PrintedTable(grid, (), caption, grid.note)
    headers, rows = grid.headers, [grid.rows[index] for index in range(min(len(grid.rows), MOST_ROWS))]
    notes, with_intervals = [grid.note, *_reasons(rows)], interval_columns(rows)
    columns = _columns(*intervals_apart(headers, rows))
    is_crowded = sum(min(column.wanted, _ROOMY_PROSE) for column in columns) > TEXT_WIDTH
    slabs = tuple(_slabs(columns))
    if grid.breaks or len(with_intervals) > (1 if is_crowded else 2):
        pieces = replace(grid, rows=rows).pieces()
        slabs = tuple(slab for piece in pieces for slab in _slabs(_columns(piece.headers, piece.rows)))
        notes.append(f"Under each value is its {INTERVAL}.")
    if len(grid.rows) > len(rows):
        notes.append(f"These are the first {len(rows)} of {formats.count(len(grid.rows))} rows; the workbook has more.")
    return PrintedTable(grid, slabs, caption, " ".join(filter(None, notes)))


def interval_columns(rows: Sequence[Sequence[Cell]]) -> list[int]:
    return [at for at, cells in enumerate(zip(*rows, strict=True)) if any(map(_interval, cells))]


def intervals_apart(
    headers: Sequence[str], rows: Sequence[Sequence[Cell]]
) -> tuple[tuple[str, ...], list[Sequence[Cell]]]:
    """Each interval in a column of its own, after its figure."""
    apart = set(interval_columns(rows))

    def parts(at: int, cell: Cell) -> tuple[Cell, ...]:
        if at not in apart:
            return (cell,)
        bare = replace(cell, estimate=replace(cell.estimate, low=None)) if isinstance(cell, Figure) else cell
        return bare, _interval(cell)

    names = ((header, INTERVAL) if at in apart else (header,) for at, header in enumerate(headers))
    lines = ([part for pair in enumerate(row) for part in parts(*pair)] for row in rows)
    return tuple(name for each in names for name in each), list(lines)


def tiled(figure: MatrixFigure, grid: Grid) -> Slab | None:
    """The matrix's grid with its counts coloured, unless there are too many classes to read it that way."""
    size = figure.size
    totals = _width(max("Total", formats.count(figure.matrix.total), key=len)) + 16
    side = min(max(_width(str(row[0]), bold=True) for row in grid.rows) + 8, 150 if size <= 4 else 110)
    each = min((TEXT_WIDTH - side - totals) / size, 240)
    words = (word for header in grid.headers for word in header.split())
    if each < _width(formats.count(figure.counts.max()), "tile") or size > 8:
        return None
    if size > 4 and each < max(_width(word, bold=True) for word in words):
        return None

    def entry(row: int, column: int) -> Entry:
        if column < 0 or size in (row, column):
            text = formats.shortened(cell_text(grid.rows[row][column + 1]), _LONGEST_TEXT)
            return Entry(text, strong=column < 0 and row < size, muted=size in (row, column))
        tile = figure.tile(row, column)
        aside = "\n".join([" · ".join(filter(None, [*tile.names[:1], tile.share])), *tile.names[1:]])
        return Entry(
            tile.cases, aside, tile.is_right or size == 2, tile.colour == "faint", (tile.colour, tile.strength)
        )

    rows = tuple(tuple(entry(row, column) for column in range(-1, size + 1)) for row in range(size + 1))
    middle: list[Align] = ["center" for _ in range(size)]
    headers = tuple(formats.shortened(header, _LONGEST_TEXT // size) for header in grid.headers)
    return Slab(headers, rows, (TEXT_WIDTH - each * size - totals, *[each] * size, totals), ("left", *middle, "right"))


def _interval(cell: Cell) -> str:
    return interval_text(cell.estimate, cell.style) if isinstance(cell, Figure) else ""


def _reasons(rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    """Why a figure or its interval is missing, where its row does not say."""
    found: dict[str, str] = {}
    for row in rows:
        for estimate in (cell.estimate for cell in row if isinstance(cell, Figure) and not cell.is_explained):
            if estimate.reason:
                about = "A dash" if estimate.value is None else formats.shortened(cell_text(row[0]), 40)
                found.setdefault(estimate.reason, f"{about}: {estimate.reason}")
    return islice(found.values(), _MOST_REASONS)


def _columns(headers: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[_Column]:
    """Empty ones are dropped."""
    columns = [_column(header, [row[at] for row in rows]) for at, header in enumerate(headers)]
    return [column for column in columns if any(entry.text for entry in column.entries)] or columns


def _column(header: str, cells: Sequence[Cell]) -> _Column:
    entries = tuple(
        Entry(value_text(cell.estimate.value, cell.style), _interval(cell), cell.strong)
        if isinstance(cell, Figure)
        else Entry(formats.shortened(cell_text(cell), _LONGEST_TEXT), muted=header == INTERVAL)
        for cell in cells
    )
    header = formats.shortened(header, _LONGEST_TEXT // 5)
    is_text = all(isinstance(cell, str) for cell in cells)
    whole = max((max(_width(e.text, bold=e.strong), _width(e.aside, "aside")) for e in entries), default=0)
    words = [_width(word, bold=True) for word in header.split()]
    if is_text and header != INTERVAL:
        words += [min(whole, _NARROWEST_PROSE), *(_width(word) for entry in entries for word in entry.text.split())]
        least = min(max(words), _WIDEST_WORD)
    else:
        least = max(whole, min(max(words, default=0), _WIDEST_WORD))
    wanted = max(least, whole, min(_width(header, bold=True), _WIDEST_HEADER))
    indent = INDENT if is_text else 0
    return _Column(header, entries, "left" if is_text else "right", least + indent, wanted + indent)


def _slabs(columns: list[_Column]) -> Iterator[Slab]:
    """A table that is too wide is cut into even parts, which each start with the columns that name its rows."""
    keys = columns[: 2 if len(columns) > 2 and columns[1].align == "left" else 1]
    rest = _kept_together(columns[len(keys) :])
    for count in range(1, len(rest) + 2):
        step = math.ceil(len(rest) / count) or 1
        parts = [[*keys, *chain(*rest[start : start + step])] for start in range(0, len(rest) or 1, step)]
        if all(sum(column.least for column in part) <= TEXT_WIDTH for part in parts):
            break
    for part in parts:
        headers, entries, aligns, _, _ = zip(*part, strict=True)
        yield Slab(headers if any(headers) else (), tuple(zip(*entries, strict=True)), _widths(part), aligns)


def _kept_together(columns: list[_Column]) -> list[list[_Column]]:
    """A column whose header repeats, such as "SD", is about the one before it."""
    headers = [column.header for column in columns]
    groups: list[list[_Column]] = []
    for column in columns:
        if groups and headers.count(column.header) > 1:
            groups[-1].append(column)
        else:
            groups.append([column])
    return groups


def _widths(columns: list[_Column]) -> tuple[float, ...]:
    """Spare room goes to the columns that need least of it first, so that short labels are not broken for prose."""
    widths = [column.least for column in columns]
    by_need = sorted(range(len(columns)), key=lambda at: columns[at].wanted - columns[at].least)
    for place, at in enumerate(by_need):
        fair = max(0, TEXT_WIDTH - sum(widths)) / (len(columns) - place)
        widths[at] = min(columns[at].wanted, widths[at] + fair)
    for _ in range(int(TEXT_WIDTH - sum(widths))):  # what is left evens them out
        widths[widths.index(min(widths))] += 1
    return tuple(width * TEXT_WIDTH / sum(widths) for width in widths)


def _width(text: str, voice: str = "cell", bold: bool = False) -> float:
    """A generous guess, with the padding: Word and browsers choose their own font."""
    return sum(map(_letter_width, text)) * TYPES[voice].size * (1.08 if bold else 1) + 2 * CELL_PADDING + 2


@lru_cache(maxsize=1024)
def _letter_width(letter: str) -> float:
    if letter in "%mwMW" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0 if not letter.isascii() else 0.9
    if letter in " .,:;'’()iljtf":
        return 0.32
    return 0.72 if letter.isupper() else 0.58
