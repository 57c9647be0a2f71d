"""Starts the window with a log, and tells the user if it cannot start."""

import faulthandler
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from cutline import files
from cutline.version import __version__

_LOG_NAME = "cutline.log"
_LARGEST_LOG = 1_000_000
_TITLE = "Cutline could not start"

_log = logging.getLogger(__name__)


def launch(paths: list[Path], self_check: bool) -> int:
    # A dialog would hold up a script for ever, and someone at a terminal can read the message there.
    unattended = self_check or os.environ.get("QT_QPA_PLATFORM") == "offscreen"
    wants_dialog = not unattended and not (sys.stderr and sys.stderr.isatty())
    log = start_log()
    _restore_environment()

    def report(cause: str, qt_may_work: bool = False) -> None:
        message = f"{cause}\n\nInstalling Cutline again may help. The details are in the log:\n{log}"
        print(f"{_TITLE}. {message}", file=sys.stderr, flush=True)
        if wants_dialog and not (qt_may_work and _show_with_qt(message)):
            _show_without_qt(message)

    try:
        from cutline.ui.shell import startup

        startup.log_qt_messages(on_fatal=report)
        startup.import_plainly()
        if self_check:
            from cutline.ui.shell.self_check import check

            return check(log)
        from cutline.ui.shell.app import run

        return run(paths)
    except Exception as error:
        _log.exception(_TITLE)
        last_line = (str(error).strip() or type(error).__name__).splitlines()[-1]  # some libraries write a page
        report(f"Part of the program is missing or does not work here ({last_line[:200]}).", qt_may_work=True)
        return 1


def log_fault(error: Exception) -> str:
    """Keeps the traceback for a bug report, and returns what to tell the user."""
    log = start_log()
    _log.error("Unexpected fault", exc_info=error)
    return f"Something went wrong in Cutline ({type(error).__name__}: {error}). The details are in the log: {log}"


def start_log() -> Path:
    """Sends the log, warnings and the trace of a crash to one file, and returns where that is."""
    try:
        stream = _open_log()
    except OSError:
        # A locked-down or full profile. Settings and recovery data follow the log to a private stand-in.
        os.environ["CUTLINE_HOME"] = tempfile.mkdtemp(prefix="cutline-")
        stream = _open_log()
    # A program started without a console has no standard streams.
    sys.stdout, sys.stderr = sys.stdout or stream, sys.stderr or stream
    layout = "%(asctime)s [%(process)d] %(levelname)s %(name)s: %(message)s"
    logging.basicConfig(stream=stream, level=logging.INFO, format=layout, force=True)
    logging.captureWarnings(True)
    faulthandler.enable(stream)
    _log.info("Cutline %s, Python %s, %s", __version__, sys.version.split()[0], sys.platform)
    return Path(stream.name)


def _open_log() -> TextIO:
    """Copies running at once all append to the one file, so it is set aside only here, and only if that is allowed."""
    log = files.own_folder() / _LOG_NAME
    with suppress(OSError):
        if log.stat().st_size > _LARGEST_LOG:
            log.replace(log.with_suffix(".old.log"))
    return log.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")


def _restore_environment() -> None:
    """Keeps the bundle's libraries from the programs that Cutline starts, such as the viewer of a report."""
    if not getattr(sys, "frozen", False) or sys.platform != "linux":
        return
    for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own workers find them afresh


def _show_with_qt(message: str) -> bool:
    try:
        from cutline.ui.shell.startup import show_failure

        show_failure(_TITLE, message)
    except Exception:
        return False
    return True


def _show_without_qt(message: str) -> None:
    if sys.platform == "win32":
        import ctypes

        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, message, _TITLE, error_icon)
        return
    alert = "on run words_\ndisplay alert (item 1 of words_) message (item 2 of words_) as critical\nend run"
    for command in (
        ["osascript", "-e", alert, _TITLE, message],
        ["zenity", "--error", "--no-markup", "--title", _TITLE, "--text", message],
        ["kdialog", "--title", _TITLE, "--error", message],
        ["xmessage", "-center", f"{_TITLE}.\n\n{message}"],
        ["notify-send", _TITLE, message],
    ):
        if shutil.which(command[0]):
            subprocess.call(command, stderr=subprocess.DEVNULL)
            return
