"""SPSS, Stata and SAS files. A code stays the value; its label is only its name."""

import io
import re
import struct
from dataclasses import replace
from typing import Any

import numpy as np
import pyreadstat

from cutline.data import limits
from cutline.data.read import findings
from cutline.data.read.column_builder import ColumnBuilder, cell_text, finish_columns
from cutline.data.read.stored import Stored, no_rows, reader_failures
from cutline.data.table import ReadOptions, Table
from cutline.text.findings import Finding
from cutline.work.progress import Progress

_READERS = {
    "SPSS": "read_sav",
    "SPSS portable": "read_por",
    "Stata": "read_dta",
    "SAS": "read_sas7bdat",
    "SAS transport": "read_xport",
}

_STEP = 50_000
_BYTES_A_CELL = 36  # the reader makes an object of each, besides the letters of a text
_ANY_BYTES = "latin1"
# Places in the header of an SPSS file, and the record that describes eight bytes of a case.
_LAYOUT_CODE, _WEIGHT_INDEX, _FIRST_VARIABLE = 64, 76, 176
_VARIABLE = "6i8s"


class _PackageFile:
    def __init__(self, stored: Stored, kind: str) -> None:
        self._kind = kind
        with stored.open() as file:
            self.content = file.read()
        self.odd_columns: list[str] = []

    def about(self) -> Any:
        try:
            return self._read(metadataonly=True)[1]
        except (pyreadstat.ReadstatError, UnicodeError):  # a label that is not in the file's encoding
            return self._read(metadataonly=True, **self._lenient)[1]

    def cells(self, names: list[str], is_all: bool = True) -> dict[str, list[Any]]:
        """One bad date or character stops the reader, so the columns are halved until it is found."""
        try:
            return dict(self._read(usecols=None if is_all else names)[0])
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
            if len(names) < 2:
                self.odd_columns += names
                return dict(self._read(usecols=names, disable_datetime_conversion=True, **self._lenient)[0])
        half = len(names) // 2
        return self.cells(names[:half], is_all=False) | self.cells(names[half:], is_all=False)

    @property
    def _lenient(self) -> dict[str, str]:
        return {} if self._kind == "SPSS portable" else {"encoding": _ANY_BYTES}

    def _read(self, **how: object) -> Any:
        return getattr(pyreadstat, _READERS[self._kind])(io.BytesIO(self.content), output_format="dict", **how)


def read_package_file(stored: Stored, kind: str, progress: Progress) -> Table:
    limits.check_memory(stored.name, stored.size)
    file = _PackageFile(stored, kind)
    with reader_failures(stored.name, f"{kind} file"):
        about = file.about()
        names = list(about.column_names)
        rows = about.number_rows or stored.size // max(1, sum(about.variable_storage_width.values()))
        limits.check_shape(stored.name, rows, len(names))
        limits.check_memory(stored.name, rows * len(names) * _BYTES_A_CELL + 1.5 * stored.size, rows)
        progress(None, "Reading the rows")
        data = file.cells(names)
    builders: list[ColumnBuilder] = []
    for name in names:
        progress(len(builders) / len(names), "Reading the rows")
        builders.append(_gathered(list(data.pop(name, ())), about.readstat_variable_types.get(name) == "float"))
    labels = about.variable_value_labels
    columns = [
        replace(column, value_labels=_in_order(labels.get(column.name, {})))
        for column in finish_columns(names, builders)[0]
    ]
    notes: tuple[Finding, ...] = (findings.odd_cells(tuple(file.odd_columns)),) if file.odd_columns else ()
    weight = _weight_by(file.content, names) if kind == "SPSS" else None
    table = Table(tuple(columns), (stored.source(ReadOptions()),), notes, weight_column=weight)
    if not len(table):
        raise no_rows(stored.name)
    return table


def _gathered(cells: list[Any], is_single_precision: bool) -> ColumnBuilder:
    builder = ColumnBuilder()
    for start in range(0, len(cells), _STEP):
        piece = cells[start : start + _STEP]
        if is_single_precision and set(map(type, piece)) <= {float, type(None)}:
            builder.add_array(np.array(piece, np.float32))
        else:
            builder.add_cells(piece)
    return builder


def _in_order(labels: dict[float | str, str]) -> tuple[tuple[str, str], ...]:
    """Stata's marks for 'missing' are letters among the numbers."""
    codes = sorted(labels, key=lambda code: (isinstance(code, str), code))
    return tuple((cell_text(code), labels[code].strip()) for code in codes if labels[code].strip())


def _weight_by(content: bytes, names: list[str]) -> str | None:
    """The variable of SPSS's WEIGHT BY, which the reader does not tell."""
    order = "<" if content[_LAYOUT_CODE] else ">"
    (index,) = struct.unpack_from(f"{order}i", content, _WEIGHT_INDEX)
    place, short = _FIRST_VARIABLE, b""
    for _ in range(index):
        record, _, has_label, missing_values, _, _, short = struct.unpack_from(order + _VARIABLE, content, place)
        if record != 2:
            return None
        place += struct.calcsize(order + _VARIABLE)
        if has_label:
            (length,) = struct.unpack_from(f"{order}i", content, place)
            place += 4 + (length + 3) // 4 * 4
        place += 8 * abs(missing_values)
    if not short:
        return None
    # A later record gives each variable's full name, as SHORT=Full.
    listed = re.compile(rb"[\t\0]" + re.escape(short.rstrip()) + rb"=([^\0-\x1f]+)").search(content, place)
    full = listed[1] if listed else short.rstrip()
    return next((name for name in names if _spells(full, name)), None)


def _spells(stored_name: bytes, name: str) -> bool:
    """Whatever the file's encoding."""
    return name.encode("ascii", "ignore").decode().upper() == stored_name.decode("ascii", "ignore").upper()
