"""Qt's side of the start. It imports nothing else of ours, so that it works when the rest does not."""

import builtins
import logging
import os
from collections.abc import Callable

from PySide6.QtCore import QMessageLogContext, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QMessageBox

_LEVELS = {QtMsgType.QtDebugMsg: logging.DEBUG, QtMsgType.QtInfoMsg: logging.INFO}


def import_plainly() -> None:
    """PySide reads the source of every module that is imported after it, for a `__feature__` that we do not use."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def log_qt_messages(on_fatal: Callable[[str], None]) -> None:
    """Qt raises nothing when it finds no screen: it gives one last message and aborts."""

    def handle(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
        logging.getLogger("qt").log(_LEVELS.get(kind, logging.WARNING), message)
        if kind == QtMsgType.QtFatalMsg and "platform plugin" in message:
            on_fatal("No window could be opened: there is no screen, or one of the desktop's libraries is missing.")
            os._exit(1)

    qInstallMessageHandler(handle)


def show_failure(title: str, message: str) -> None:
    _application = QApplication.instance() or QApplication([])
    box = QMessageBox(QMessageBox.Icon.Critical, title, message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.exec()
