"""The About box: the version, where the log is, and the third-party notices."""

import platform

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QLabel, QPlainTextEdit, QWidget

from cutline import assets, files
from cutline.ui.shell import libraries
from cutline.ui.shell.start_page import PITCH
from cutline.ui.state.jobs import Job
from cutline.ui.widgets.basics import button, column, label, named, row
from cutline.version import __version__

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
    title = label(f"Cutline {__version__}", "display")
    details = label(
        f"{PITCH}\n\n"
        "Free software under the MIT licence, © the Cutline authors. It never uses the network.\n"
        f"Running on Python {platform.python_version()} and Qt {qVersion()}.\n"
        f"Settings and the log are in {files.own_folder()}",
        wrap=True,
    )
    details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "notices", "Third-party notices")
    Job(text, lambda _: notices(), text.setPlainText, lambda problem: text.setPlainText(problem.in_window))
    close = button("Close", dialog.reject)

    head = row(column(icon, None), (column(title, details), 1), spacing=18)
    dialog.setLayout(column(head, 6, label(text.accessibleName(), "heading"), (text, 1), row(None, close), margin=20))
    dialog.resize(720, 540)
    close.setFocus()
    dialog.open()
    return dialog
