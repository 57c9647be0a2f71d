"""The lists for how a file is cut into cells."""

import re
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QSpinBox

from cutline.data.read.findings import ENCODINGS
from cutline.data.read.splitting import BLANKS, WIDE_BLANKS
from cutline.data.table import ReadOptions, Table
from cutline.text.formats import quoted
from cutline.ui.importing.attempt import Attempt
from cutline.ui.importing.form import SideForm
from cutline.ui.widgets.basics import DropDown, named

_LAST_HEADER_ROW = 9999
SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Vertical bar",
    BLANKS: "Spaces",
    WIDE_BLANKS: "Wide gaps",
}
_DECIMALS = {".": "Point (0.5)", ",": "Comma (0,5)"}


class FileControls:
    def __init__(self, form: SideForm, reread: Callable[[ReadOptions], None]) -> None:
        self._form, self._options = form, ReadOptions()
        self._heading = form.add_heading("File")
        self._sheet: DropDown[str] = form.add_list("Sheet", "previewSheet", lambda name: reread(ReadOptions(name)))
        self._header = named(QSpinBox(maximum=_LAST_HEADER_ROW), "previewHeader", "Header row")
        self._header.setKeyboardTracking(False)
        self._header.setSpecialValueText("No header")
        self._header.valueChanged.connect(lambda number: reread(replace(self._options, header_row=number)))
        form.add("Header row", self._header)
        self._separator: DropDown[str] = form.add_list(
            "Separator", "previewSeparator", lambda mark: reread(replace(self._options, separator=mark))
        )
        self._decimal: DropDown[str] = form.add_list(
            "Decimal mark", "previewDecimal", lambda mark: reread(replace(self._options, decimal=mark))
        )
        self._encoding: DropDown[str] = form.add_list(
            "Encoding",
            "previewEncoding",
            lambda name: reread(replace(self._options, encoding=name)),
            "Change this if letters with accents look wrong.",
        )

    def show_attempt(self, attempt: Attempt) -> None:
        sources, given = attempt.table.sources, attempt.options
        source = sources[0]
        used = replace(source.options, **{name: value for name, value in vars(given).items() if value is not None})
        self._options = replace(given, sheet=used.sheet if len(sources) == 1 else None)
        self._sheet.offer([(name, name) for name in source.sheets], used.sheet)
        blocked = self._header.blockSignals(True)
        self._header.setValue(used.header_row or 0)
        self._header.blockSignals(blocked)
        _offer(self._separator, SEPARATORS | _marks_in_lone_name(attempt.table), used.separator)
        _offer(self._decimal, _DECIMALS, used.decimal)
        _offer(self._encoding, ENCODINGS, used.encoding)
        can_reread = all(one.path or one.text for one in sources)
        applies = {
            self._sheet: len(source.sheets) > 1 and len(sources) == 1,
            self._header: source.options.header_row is not None,
            self._separator: source.options.separator is not None,
            self._decimal: source.options.decimal is not None,
            self._encoding: source.options.encoding is not None and source.path is not None,
        }
        for widget, is_shown in applies.items():
            self._form.setRowVisible(widget, is_shown and can_reread)
        self._form.setRowVisible(self._heading, can_reread and any(applies.values()))


def _marks_in_lone_name(table: Table) -> dict[str, str]:
    """Where nothing split the lines, a rarer separator will be in the one column's name."""
    marks = re.findall(r"[~^:#¦§!@/*]", table.names[0]) if len(table.columns) == 1 else []
    return {mark: quoted(mark) for mark in marks}


def _offer(choice: DropDown[str], names: dict[str, str], used: str | None) -> None:
    choice.offer([(names.get(key, key), key) for key in dict.fromkeys([*names, used]) if key], used)
