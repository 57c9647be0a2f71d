"""Writes a report or a picture beside the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from cutline import files
from cutline.text.problems import Problem
from cutline.ui.state.jobs import Job
from cutline.ui.widgets.file_dialogs import say_saved
from cutline.ui.widgets.host import host_of
from cutline.work.progress import Progress


def write_target(
    owner: QWidget,
    target: Path,
    content: Callable[[], bytes],
    on_done: Callable[[], None],
    on_problem: Callable[[Problem], None],
) -> Job:
    """`content` is called in a thread. The main window then says where the file is, and offers to open it."""
    window = host_of(owner)
    study = window.store.study if window else None
    sources = study.source_paths if study else ()

    def write(progress: Progress) -> None:
        made = content()
        progress(None, "Writing")  # the last moment to cancel
        with files.writing(target, sources) as file:
            file.write(made)

    def done(_: None) -> None:
        if window is not None:
            say_saved(window.banner, target)
        on_done()

    return Job(owner, write, done, on_problem, writes=target)
