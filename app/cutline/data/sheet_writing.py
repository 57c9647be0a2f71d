"""A workbook of one long sheet. XlsxWriter makes all but the rows, which it would take five times as long over."""

import io
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO
from xml.sax.saxutils import escape

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from cutline.text import formats
from cutline.text.problems import Problem

_MOST_ROWS, _MOST_COLUMNS = 1_048_575, 16_384  # the rows are those under the header
_LONGEST_TEXT = 32_767
_MOST_PLACES = 30  # that a sheet can show
_ADVICE = "Save the table as CSV."
# A number that a sheet can show as it was written, or that is surely a measurement. 12E3 may be a code.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.(?P<decimals>\d+))?(?P<power>[eE][-+]\d+)?", re.ASCII)
# What XML cannot hold is written as _xHHHH_, and so is the start of any text that already looks like that.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_SHEET = "xl/worksheets/sheet1.xml"
_START = (
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><dimension ref="A1:{}"/>'
    '<sheetViews><sheetView tabSelected="1" workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><sheetData>'
)
_PLAIN, _BOLD = 0, 1  # styles; after them comes one for each number of decimal places

Block = Sequence[list[str]]  # some rows, as a list of texts for each column


def write_sheet(
    file: BinaryIO, names: Sequence[str], rows: int, are_numbers: Sequence[bool], blocks: Iterable[Block]
) -> None:
    """Only the columns that `are_numbers` get number cells. No cell is a formula."""
    if rows > _MOST_ROWS or len(names) > _MOST_COLUMNS:
        size = f"{formats.count(_MOST_ROWS)} rows and {formats.count(_MOST_COLUMNS)} columns"
        raise Problem(f"A sheet holds at most {size}.", _ADVICE)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        sheet = Path(scratch, "sheet.xml")
        with sheet.open("w", encoding="utf-8", errors="replace", newline="") as xml:
            xml.write(_START.format(f"{xl_col_to_name(len(names) - 1)}{rows + 1}"))
            xml.writelines(_rows(names, are_numbers, blocks))
            xml.write("</sheetData></worksheet>")
        with (
            zipfile.ZipFile(_empty_workbook()) as empty,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as book,
        ):
            for part in empty.namelist():
                if part != _SHEET:
                    book.writestr(part, empty.read(part))
            book.write(sheet, _SHEET)


def _empty_workbook() -> io.BytesIO:
    """Styles are numbered in the order of their first use."""
    looks = [{"bold": True}, *({"num_format": "0." + "0" * places} for places in range(1, _MOST_PLACES + 1))]
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, look in enumerate(looks):
            sheet.write_blank(row, 0, None, book.add_format(look))
    return content


def _rows(names: Sequence[str], are_numbers: Sequence[bool], blocks: Iterable[Block]) -> Iterator[str]:
    letters = [xl_col_to_name(place) for place in range(len(names))]
    headings = (f'<c r="{letter}1"{_text_cell(name, name, _BOLD)}' for letter, name in zip(letters, names, strict=True))
    yield f'<row r="1">{"".join(headings)}</row>'
    first = 2
    for block in blocks:
        rows = list(map(str, range(first, first + len(block[0]))))
        columns = [_cells(rows, *column) for column in zip(letters, names, are_numbers, block, strict=True)]
        lines = zip(rows, map("".join, zip(*columns, strict=True)), strict=True)
        yield "".join(f'<row r="{row}">{cells}</row>' for row, cells in lines)
        first += len(rows)


def _cells(rows: list[str], letter: str, name: str, is_number: bool, texts: list[str]) -> list[str]:
    """Each different text is looked at once."""
    ends = {text: (is_number and _number_cell(text)) or _text_cell(text, name) for text in set(texts)}
    return [f'<c r="{letter}{row}"{ends[text]}' if text else "" for row, text in zip(rows, texts, strict=True)]


def _number_cell(text: str) -> str:
    """The rest of a cell, after its place. With every digit: one less can move a score across a cut-off."""
    number = _NUMBER.fullmatch(text)
    if number is None:
        return ""
    decimals = "" if number["power"] else number["decimals"] or ""
    style = _BOLD + min(len(decimals), _MOST_PLACES) if decimals.endswith("0") else _PLAIN
    return f' s="{style}"><v>{text}</v></c>'


def _text_cell(text: str, column: str, style: int = _PLAIN) -> str:
    if len(text) > _LONGEST_TEXT:
        raise Problem(f"A text in {formats.quoted(column)} is too long for a sheet’s cell.", _ADVICE)
    safe = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text))
    spaces = "" if text == text.strip() else ' xml:space="preserve"'
    return f' s="{style}" t="inlineStr"><is><t{spaces}>{safe}</t></is></c>'
