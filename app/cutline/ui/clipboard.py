"""Puts a table on the clipboard so that Excel and Word paste it as one."""

import csv
import html
import io
from collections.abc import Sequence

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from cutline.charts.section import Cell, cell_text

_AS_TEXT = """ style='mso-number-format:"\\@"'"""  # tells Excel not to look for a formula or a date


def copy_table(rows: Sequence[Sequence[Cell]]) -> None:
    plain = io.StringIO()
    csv.writer(plain, "excel-tab", lineterminator="\n").writerows([_plain(cell) for cell in row] for row in rows)
    marked = "".join("<tr>" + "".join(map(_marked, row)) + "</tr>" for row in rows)
    data = QMimeData()
    data.setText(plain.getvalue())
    data.setHtml(f'<meta charset="utf-8"><table border="1" style="border-collapse:collapse">{marked}</table>')
    QGuiApplication.clipboard().setMimeData(data)


def _plain(cell: Cell) -> str:
    if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) and not cell[1:].isdigit():
        return f"'{cell}"
    return str(cell) if isinstance(cell, int) else cell_text(cell)


def _marked(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"<td{_AS_TEXT}>{html.escape(cell)}</td>"
    return f'<td align="right">{html.escape(_plain(cell))}</td>'
