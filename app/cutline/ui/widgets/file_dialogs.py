"""Asks for a table to read, or for the name of a file to write, and says where that went."""

import re
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLocale, QSettings, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from cutline.data.table import FILE_SUFFIXES
from cutline.text import formats
from cutline.ui.state.settings import last_folder, settings
from cutline.ui.widgets.banner import Banner

TABLE_KINDS = {".csv": "CSV", ".xlsx": "Excel workbook"}
_FOLDER = "export_folder"
_WINDOWS_REGION = r"HKEY_CURRENT_USER\Control Panel\International"


class CsvMarks(NamedTuple):
    separator: str
    decimal: str


def ask_table(parent: QWidget, title: str, folder: Path | None = None) -> Path | None:
    kinds = f"Tables ({' '.join(f'*{suffix}' for suffix in FILE_SUFFIXES)});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder or last_folder()), kinds)
    return Path(name) if name else None


def ask_export(
    parent: QWidget, title: str, stem: str, kinds: Mapping[str, str] = TABLE_KINDS, folder: Path | None = None
) -> Path | None:
    """`kinds` has a name for each suffix. The first is suggested, and the answer ends in one of them."""
    filters, suggested = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}, next(iter(kinds))
    folder = folder or Path(str(settings().value(_FOLDER, "")) or last_folder())
    name = " ".join(re.sub(r"[^\w.,()–-]", " ", stem).split()).strip(".")[:60] + suggested
    typed, chosen = QFileDialog.getSaveFileName(parent, title, str(folder / name), ";;".join(filters))
    if not typed:
        return None
    target, picked = Path(typed), filters.get(chosen, suggested)
    suffix = target.suffix.lower().replace(".tiff", ".tif")
    if suffix not in kinds:
        target = Path(typed + picked)
    elif suffix == suggested != picked:  # some dialogs leave it in place when another kind is picked
        target = target.with_suffix(picked)
    if target != Path(typed) and target.exists() and not _may_replace(parent, target):
        return None
    settings().setValue(_FOLDER, str(target.parent))
    return target


def say_saved(banner: Banner, target: Path, contents: str = "") -> None:
    """`contents` is such as '200 rows'."""
    view = partial(QDesktopServices.openUrl, QUrl.fromLocalFile(target.absolute()))
    what = f"{contents} as " if contents else ""
    text = f"Saved {what}{formats.quoted(target.name)} in {target.parent}."
    banner.say(text, "info", ("Open it", view), ("Close", banner.hide))


def _may_replace(parent: QWidget, target: Path) -> bool:
    """For a name that the file dialog has not asked about."""
    question = f"{formats.quoted(target.name)} already exists. Replace it?"
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Question, "Replace the file", question, buttons.Yes | buttons.No, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(buttons.No)
    return box.exec() == buttons.Yes


def csv_marks() -> CsvMarks:
    """What this computer's spreadsheet expects of a CSV file that is double-clicked."""
    decimal = "," if QLocale.system().decimalPoint() == "," else "."
    separator = ""
    if sys.platform == "win32":
        separator = str(QSettings(_WINDOWS_REGION, QSettings.Format.NativeFormat).value("sList", ""))
    if len(separator) != 1 or separator == decimal:
        separator = ";" if decimal == "," else ","
    return CsvMarks(separator, decimal)
