"""Text as rows of cells. Only a parser says where a quoted cell ends, anywhere in the file."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from cutline.data import limits
from cutline.data.read.stored import count_lines

if TYPE_CHECKING:
    from _csv import Reader

BLANKS = " "  # any run of blanks
WIDE_BLANKS = "  "  # two or more, as in columns aligned for printing

_WIDE = re.compile(r"\s{2,}|\t")

csv.field_size_limit(max(csv.field_size_limit(), limits.MOST_LINE_BYTES))


@dataclass(frozen=True)
class Dialect:
    separator: str
    skips_blanks: bool = False  # before a quoted cell, as people type it
    escape: str | None = None  # in place of a doubled quote
    has_quoting: bool = True
    wraps_rows: bool = False  # a whole row may be one quoted cell, as after a spreadsheet failed to split it


class RowSplitter:
    """Hands out a file's blocks, each starting at a row, and splits those that it is asked to."""

    def __init__(self, blocks: Iterator[tuple[bytes, float]], dialect: Dialect, lines_done: int = 0) -> None:
        self.dialect = dialect
        self.lines_done = lines_done
        self.share_read = 0.0
        self.faults = 0  # lines whose quotes made no sense
        self.is_garbled = False
        self.multiline_places: list[int] = []  # of the columns whose texts have line breaks
        # The first and last line of a quoted cell, as long as every such cell looks like swallowed rows.
        self.swallowed: tuple[int, int] | None = None
        self._blocks = blocks
        self._unread = b""

    def next_block(self) -> bytes:
        """Empty at the end of the file."""
        block, self._unread = self._unread, b""
        if not block:
            block, self.share_read = next(self._blocks, (b"", 1.0))
        return block

    def pass_over(self, block: bytes, end: int) -> None:
        """The rows up to `end` were read in another way. What is left goes before the next block."""
        self.lines_done += count_lines(block[:end]) or block.count(b"\r", 0, end)
        if end < len(block):
            self._unread = block[end:] + self.next_block()

    def split(self, block: bytes, most: int = sys.maxsize) -> tuple[list[list[str]], list[int]]:
        """The rows that start in this block, and the line on which each ends. The last may end in a later block."""
        lines = self._lines_of(block)
        own_lines, done = len(lines), 0
        rows: list[list[str]] = []
        ends: list[int] = []
        for row, end in self._rows(lines):
            if self.dialect.wraps_rows and len(row) == 1 and end == done + 1:
                row = self._split_leniently(row[0])
            if end > done + 1:
                self._note_long_row(lines, done, end, row)
            rows.append(row)
            ends.append(self.lines_done + end)
            done = end
            if done >= own_lines or len(rows) >= most:
                break
        self._unread = "".join(lines[done:]).encode()
        self.lines_done += done
        return rows, ends

    def _rows(self, lines: list[str]) -> Iterator[tuple[list[str], int]]:
        """Each row, with the number of lines used so far. `lines` grows when a quoted cell runs on."""
        if self.dialect.separator == WIDE_BLANKS:
            yield from ((_WIDE.split(line.strip()), end) for end, line in enumerate(lines, 1))
            return
        done = 0
        while done < len(lines):
            start = done
            reader = self._reader(chain(map(lines.__getitem__, range(start, len(lines))), self._further_lines(lines)))
            try:
                for row in reader:
                    done = start + reader.line_num
                    yield row, done
            except csv.Error:  # a stray quote must not swallow the lines after it
                self.faults += 1
                done += 1
                yield self._split_leniently(lines[done - 1]), done

    def _reader(self, lines: Iterable[str]) -> "Reader":
        dialect = self.dialect
        if dialect.separator == BLANKS:
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=dialect.separator,
            skipinitialspace=dialect.skips_blanks or dialect.separator == BLANKS,
            escapechar=dialect.escape,
            quoting=csv.QUOTE_MINIMAL if dialect.has_quoting else csv.QUOTE_NONE,
            strict=True,
        )

    def _further_lines(self, lines: list[str]) -> Iterator[str]:
        while further := self._lines_of(self.next_block()):
            lines += further
            yield from further

    def _lines_of(self, block: bytes) -> list[str]:
        text = block.decode(errors="replace")
        self.is_garbled |= "\ufffd" in text
        return list(io.StringIO(text, newline=""))

    def _split_leniently(self, line: str) -> list[str]:
        line, separator = line.rstrip("\r\n"), self.dialect.separator
        if line.replace('\\"', "").count('"') % 2 or len(line) > csv.field_size_limit():
            return [cell.strip('"') for cell in line.split(separator)]
        escape = "\\" if '\\"' in line else None
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, escapechar=escape))

    def _note_long_row(self, lines: list[str], start: int, end: int, row: list[str]) -> None:
        """Two stray quotes make valid CSV of the rows between them."""
        could_be_rows = not self.multiline_places and len(row) > 1
        if could_be_rows and all(line.count(self.dialect.separator) == len(row) - 1 for line in lines[start:end]):
            self.swallowed = self.swallowed or (self.lines_done + start + 1, self.lines_done + end)
            return
        self.swallowed = None
        known = self.multiline_places
        known += [place for place, cell in enumerate(row) if ("\n" in cell or "\r" in cell) and place not in known]
