"""A Table as CSV, a workbook or a DataFrame. Cells stay as they came, and no spreadsheet runs any of them."""

import codecs
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from cutline import files
from cutline.data import formula_guard, limits, numbers
from cutline.data.table import Column, Table, Written
from cutline.work.progress import Progress, unwatched

if TYPE_CHECKING:
    import pandas as pd

_CELLS_AT_ONCE = 50_000  # so that the window's thread gets its turns
_BYTES_A_TEXT = 90  # besides its letters, as an object in a list


def write_table(
    table: Table,
    target: Path,
    sources: Iterable[Path] = (),
    progress: Progress = unwatched,
    separator: str = ",",
    decimal: str = ".",
) -> None:
    """A workbook if `target` is named like one, else CSV. `sources` are never overwritten."""
    texts = [column.levels for column in table.columns if column.levels]
    limits.check_room("Writing this table", sum(limits.text_bytes(each) + _BYTES_A_TEXT * len(each) for each in texts))
    with files.writing(target, sources) as file:
        if target.suffix.lower() == ".xlsx":
            _write_workbook(table, file, progress)
        else:
            _write_csv(table, file, progress, separator, decimal)


def frame_of(table: Table) -> "pd.DataFrame":
    """Text columns become categoricals."""
    import pandas as pd

    def values(column: Column) -> object:
        if column.levels is None:
            return column.values
        return pd.Categorical.from_codes(column.values, list(column.levels))

    return pd.DataFrame({column.name: values(column) for column in table.columns})


def cell_texts(column: Column) -> list[str]:
    """As a workbook would get them."""
    texts: list[str] = _CellTexts(column, ".", for_csv=False)[:].tolist()
    return texts


class _CellTexts:
    """A column's cells as they came, but for the decimal mark, which is the same throughout a file."""

    def __init__(self, column: Column, decimal: str, for_csv: bool) -> None:
        written = column.written or Written()
        self._values, self._own_codes = column.values, written.codes
        self._usual = Written(style=written.style, mark=decimal)
        prepared = formula_guard.guarded if for_csv else formula_guard.unguarded
        own_texts = written.texts
        self._levels = None
        if column.levels is None:
            own_texts = [numbers.with_mark(text, written.mark, decimal) for text in own_texts]
        else:
            self._levels = np.array([*prepared(column.levels), ""], object)
        self._own_texts = np.array(prepared(own_texts), object)

    def __getitem__(self, rows: slice) -> NDArray[np.object_]:
        values = self._values[rows]
        if self._levels is None:
            distinct, places = np.unique(values, return_inverse=True)
            cells: NDArray[np.object_] = np.array(self._usual.spell(distinct), object)[places]
        else:
            cells = self._levels[values]
        if self._own_codes is not None:
            codes = self._own_codes[rows]
            cells[codes >= 0] = self._own_texts[codes[codes >= 0]]
        return cells


def _row_blocks(table: Table, progress: Progress) -> Iterator[slice]:
    step = max(1, _CELLS_AT_ONCE // len(table.columns))
    for start in range(0, len(table), step):
        progress(start / len(table), "Writing")
        yield slice(start, start + step)


def _write_csv(table: Table, file: BinaryIO, progress: Progress, separator: str, decimal: str) -> None:
    def needs_quotes(text: str) -> bool:
        return separator in text or '"' in text or "\n" in text or "\r" in text

    def quoted(cells: list[str]) -> list[str]:
        """One search of them all spares most columns a look at each cell."""
        if not needs_quotes("".join(cells)):
            return cells
        return ['"{}"'.format(cell.replace('"', '""')) if needs_quotes(cell) else cell for cell in cells]

    def write(columns: Iterable[list[str]]) -> None:
        lines: Iterable[str] = map(separator.join, zip(*map(quoted, columns), strict=True))
        if len(table.columns) == 1:
            lines = (line or '""' for line in lines)  # an empty line would be no row
        file.write(("\r\n".join(lines) + "\r\n").encode("utf-8", "replace"))

    file.write(codecs.BOM_UTF8)  # without it, Excel misreads accents
    write([name] for name in formula_guard.guarded(table.names))
    texts = [_CellTexts(column, decimal, for_csv=True) for column in table.columns]
    for rows in _row_blocks(table, progress):
        write(column[rows].tolist() for column in texts)


def _write_workbook(table: Table, file: BinaryIO, progress: Progress) -> None:
    from cutline.data.sheet_writing import write_sheet

    texts = [_CellTexts(column, ".", for_csv=False) for column in table.columns]
    blocks = ([column[rows].tolist() for column in texts] for rows in _row_blocks(table, progress))
    write_sheet(file, table.names, len(table), list(map(_suits_number_cells, table.columns)), blocks)


def _suits_number_cells(column: Column) -> bool:
    """Not if it has both 1.1 and 1.10, which a sheet would make one number."""
    if column.levels is not None:
        return False
    if column.written is None or column.written.codes is None:
        return True
    present = ~np.isnan(column.values)
    return len(np.unique(column.as_written().values[present])) == len(np.unique(column.values[present]))
