"""Asks for the separator and encoding of a text file that was refused."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from cutline.data.read.findings import ENCODINGS
from cutline.data.table import ReadOptions
from cutline.ui.importing.file_controls import SEPARATORS
from cutline.ui.widgets.basics import DropDown, button, column, label, named, row


class TextOptionsDialog(QDialog):
    def __init__(self, parent: QWidget, options: ReadOptions, on_accept: Callable[[ReadOptions], object]) -> None:
        super().__init__(parent)
        named(self, "textOptions", "Separator and encoding")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Separator and encoding")
        self._options = options
        form = QFormLayout()
        form.addRow("Separator", _choice("Separator", SEPARATORS, options.separator, self._set_separator))
        form.addRow("Encoding", _choice("Encoding", ENCODINGS, options.encoding, self._set_encoding))
        again = named(button("Read again", self.accept, "primary"), "readAgain", "Read again")
        again.setDefault(True)
        hint = label("Say what stands between the cells, or how the letters are stored.", "muted")
        self.setLayout(column(hint, form, row(None, button("Cancel", self.reject), again), margin=16, spacing=10))
        self.accepted.connect(lambda: on_accept(self._options))

    def _set_separator(self, separator: str | None) -> None:
        self._options = replace(self._options, separator=separator)

    def _set_encoding(self, encoding: str | None) -> None:
        self._options = replace(self._options, encoding=encoding)


def _choice(title: str, names: dict[str, str], current: str | None, on_pick: Callable[[str | None], None]) -> QWidget:
    box = named(DropDown[str | None](title, on_pick), f"text{title}", title)
    box.offer([("Work it out", None), *((name, value) for value, name in names.items())], current)
    return box
