"""Any file as a Table. Its kind is told by its content, whatever its name says."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.data import limits
from cutline.data.read import findings, json_tables
from cutline.data.read.assembly import texts_of
from cutline.data.read.decoding import find_encoding, whole_text
from cutline.data.read.delimited import read_delimited
from cutline.data.read.signatures import kind_of
from cutline.data.read.stored import Stored, stored_file
from cutline.data.read.vectors import with_vectors_split
from cutline.data.table import ReadOptions, Source, Table
from cutline.stats.matrix import MOST_CLASSES
from cutline.text.findings import Finding
from cutline.text.problems import Problem
from cutline.work.progress import Progress, unwatched

if TYPE_CHECKING:
    from cutline.data.read.workbooks import Workbook

AS_FOUND = ReadOptions()

_MOST_MATRIX_LINES = MOST_CLASSES + 100
_HEAD_ROWS = 30
_JSON_BYTES_A_BYTE = 3  # as bytes, as text and as columns
_WIDE_TEXT_BYTES = 2  # more, since one emoji widens every character of a text
_MOST_MATRIX_BYTES = 30_000_000


class OpenFile:
    """An open file or pasted text. A workbook has a page for each sheet; anything else has the one page None."""

    def __init__(self, stored: Stored, options: ReadOptions, progress: Progress) -> None:
        self._stored, self._given, self._progress = stored, options, progress
        self._kind = kind_of(stored)
        if self._kind == "text":
            options = replace(options, encoding=find_encoding(stored, options.encoding) if stored.path else "utf-8")
        self._options = options

    @cached_property
    def pages(self) -> list[str | None]:
        return list(self._workbook.candidates(self._options.sheet, self._progress)) if self._has_sheets else [None]

    @property
    def largest_page(self) -> str | None:
        return max(self.pages, key=self.size)

    def size(self, page: str | None) -> int:
        """A sheet's number of cells."""
        return 0 if page is None else self._workbook.size(page)

    def source(self, page: str | None) -> Source:
        return self._stored.source(replace(self._options, sheet=page), self._workbook.names if self._has_sheets else ())

    def table(self, page: str | None) -> Table:
        table = with_vectors_split(self._table(page), self._progress)
        text = "" if self._stored.path else self._text()
        return replace(table, sources=(replace(table.sources[0], given=self._given, text=text),))

    def mentions(self, page: str, name: str) -> bool:
        """Whether a cell near the top of the sheet is this name."""
        head = texts_of(islice(self._workbook.rows(page), _HEAD_ROWS))
        return name.casefold() in (cell.casefold() for row in head for cell in row)

    def matrix_text(self, page: str | None) -> str | None:
        """The page as text, if it is small enough to be a matrix."""
        if page is not None:
            height, width = self._workbook.shape(page)
            if max(height, width) > _MOST_MATRIX_LINES or height > width + 100:
                return None
            rows = texts_of(self._workbook.rows_with_failures(page))
            return "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in rows)
        if self._kind != "text" or self._stored.lines > _MOST_MATRIX_LINES or self._stored.size > _MOST_MATRIX_BYTES:
            return None
        return self._text()

    def sheet_notes(self, page: str | None) -> tuple[Finding, ...]:
        others = [other for other in self.pages if other and other != page]
        if not page or not others:
            return ()
        return (findings.sheet_read(page, tuple(others)),)

    @property
    def has_given_options(self) -> bool:
        return self._given != AS_FOUND

    @property
    def _has_sheets(self) -> bool:
        return self._kind == "workbook"

    @cached_property
    def _workbook(self) -> "Workbook":
        from cutline.data.read.workbooks import Workbook

        return Workbook(self._stored)

    def _text(self) -> str:
        return whole_text(self._stored, self._options.encoding or "utf-8")

    def _table(self, page: str | None) -> Table:
        stored, options, progress = self._stored, self._options, self._progress
        if page is not None:
            return self._workbook.table(page, options, progress)
        if self._kind == "Parquet":
            from cutline.data.read.parquet import read_parquet

            return read_parquet(stored, progress)
        if self._kind != "text":
            from cutline.data.read.stat_packages import read_package_file

            return read_package_file(stored, self._kind, progress)
        if json_tables.is_json(stored, stored.sample[:400].replace(b"\0", b"").decode("ascii", errors="ignore")):
            limits.check_size(stored.name, stored.size, limits.MOST_JSON_BYTES)
            widened = _WIDE_TEXT_BYTES if stored.telling_lines else 0
            limits.check_memory(stored.name, (_JSON_BYTES_A_BYTE + widened) * stored.size)
            return json_tables.read_json(stored, self._text(), options, progress)
        return read_delimited(stored, options, progress)


@contextmanager
def opened(path: Path, options: ReadOptions, progress: Progress) -> Iterator[OpenFile]:
    with stored_file(path, progress) as stored:
        yield OpenFile(stored, options, limits.watching_memory(progress))


def read_table(
    path: Path | Table,
    options: ReadOptions = AS_FOUND,
    progress: Progress = unwatched,
    suits: Callable[[Table], bool] = lambda table: True,
) -> Table:
    """Of a workbook's sheets, the one in `options`, else the largest that `suits`, else the largest."""
    if isinstance(path, Table):
        return path
    with opened(path, options, progress) as document:
        pages = sorted(document.pages, key=document.size, reverse=True)
        page, table = pages[0], document.table(pages[0])
        for other in pages[1:]:
            with suppress(Problem):  # a sheet that holds no table
                if not suits(table) and suits(candidate := document.table(other)):
                    page, table = other, candidate
        return replace(table, notes=(*document.sheet_notes(page), *table.notes))
