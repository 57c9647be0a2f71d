"""The questions that saving and quitting ask. Each holds up its window, but returns at once."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from cutline.project.names import SUFFIX
from cutline.text import formats
from cutline.ui.widgets.banner import Remedy
from cutline.ui.widgets.basics import named

Button = QMessageBox.StandardButton


def ask(
    window: QWidget,
    name: str,
    question: str,
    drop: Remedy,
    keep: Remedy | None = None,
    detail: str = "",
    stay: str = "Cancel",
) -> None:
    """Before work is lost. `drop` gives it up, and `keep` saves it; Enter never does the first."""
    answers = {Button.Discard: drop} | ({Button.Save: keep} if keep else {})
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Cutline", question, Button.Cancel, window)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(detail)
    box.button(Button.Cancel).setText(stay)
    for kind, (text, _) in answers.items():
        box.addButton(kind).setText(text)
    box.setDefaultButton(Button.Save if keep else Button.Cancel)
    actions = {kind.value: act for kind, (_, act) in answers.items()}
    box.finished.connect(lambda answer: actions[answer]() if answer in actions else None)
    window.raise_()
    _open(window, named(box, name, question))


def ask_to_stop_writing(window: QWidget, paths: Sequence[Path], stop: Callable[[], None]) -> None:
    question = f"Cutline is still writing {formats.listed(path.name for path in paths)}. Quit without it?"
    ask(window, "unfinishedExport", question, drop=("&Quit without it", stop), stay="&Keep writing")


def ask_where(window: QWidget, title: str, suggestion: Path, on_choice: Callable[[Path], None]) -> None:
    dialog = QFileDialog(window, title, str(suggestion.parent), f"Cutline projects (*{SUFFIX})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(SUFFIX)
    dialog.selectFile(suggestion.name)
    dialog.accepted.connect(lambda: on_choice(Path(dialog.selectedFiles()[0])))
    _open(window, named(dialog, "saveWhere", title))


def _open(window: QWidget, dialog: QDialog) -> None:
    for earlier in window.findChildren(QDialog, dialog.objectName()):
        if earlier.isVisible():
            earlier.reject()
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
