"""The About box: the version, where the log is, and the third-party notices."""

import platform

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLabel, QPlainTextEdit, QWidget

import cutline
from cutline import assets, files
from cutline.ui import libraries

_ICON_SIZE = 72


def notices() -> str:
    """An installer carries the libraries, and so their licences in full. Anywhere else they came with their own."""
    generated = assets.resource("THIRD-PARTY-NOTICES.txt")
    if generated.exists():
        return generated.read_text(encoding="utf-8")
    listing = libraries.listing(libraries.libraries())
    return f"Cutline uses these libraries. Each was installed separately, under its own licence.\n\n{listing}"


def show_about(parent: QWidget | None) -> QDialog:
    dialog = QDialog(parent)
    dialog.setObjectName("about")
    dialog.setWindowTitle("About Cutline")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    icon = QLabel()
    icon.setPixmap(QIcon(str(assets.resource("icons", "cutline.svg"))).pixmap(_ICON_SIZE))
    title = _text(f"Cutline {cutline.__version__}")
    font = title.font()
    font.setPointSizeF(font.pointSizeF() * 1.6)
    font.setBold(True)
    title.setFont(font)
    details = _text(
        f"{cutline.__doc__}\n\n"
        "Free software under the MIT licence, © the Cutline authors. It never uses the network.\n"
        f"Running on Python {platform.python_version()} and Qt {qVersion()}.\n"
        f"Settings and the log are in {files.own_folder()}"
    )
    text = QPlainTextEdit(notices(), readOnly=True, tabChangesFocus=True)
    text.setObjectName("notices")
    text.setAccessibleName("Third-party notices")
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)

    grid = QGridLayout(dialog)
    grid.setContentsMargins(20, 20, 20, 16)
    grid.setHorizontalSpacing(18)
    grid.addWidget(icon, 0, 0, 2, 1, Qt.AlignmentFlag.AlignTop)
    grid.addWidget(title, 0, 1)
    grid.addWidget(details, 1, 1)
    grid.setRowMinimumHeight(2, 6)
    for row, widget in enumerate((_text(text.accessibleName()), text, buttons), start=3):
        grid.addWidget(widget, row, 0, 1, 2)
    grid.setColumnStretch(1, 1)
    dialog.resize(720, 540)
    buttons.setFocus()
    dialog.open()
    return dialog


def _text(words: str) -> QLabel:
    label = QLabel(words, wordWrap=True)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
