"""Long work for a page, such as reading or writing a file, with a strip that shows how it goes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from cutline.data.table import Table
from cutline.data.writing import write_table
from cutline.text.formats import counted, quoted
from cutline.ui.state.store import Store
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.file_dialogs import ask_export, ask_table, csv_marks, say_saved
from cutline.ui.widgets.task_banner import BannerTask
from cutline.work.progress import Progress

_Content = TypeVar("_Content")


class FileStrip(Banner):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._task, self._writing = BannerTask(self), BannerTask(self)
        store.opened.connect(self._task.cancel)  # it was meant for the study that has just been closed
        store.settled.connect(self._clear_problem)

    def run(self, doing: str, work: Callable[[Progress], _Content], on_done: Callable[[_Content], object]) -> None:
        self._task.start(doing, work, on_done)

    def read(
        self, title: str, work: Callable[[Path, Progress], _Content], on_done: Callable[[_Content], object]
    ) -> None:
        if path := ask_table(self, title):
            self.run(f"Reading {quoted(path.name)}", partial(work, path), on_done)

    def write(self, title: str, stem: str, make: Callable[[Progress], Table]) -> None:
        path, study, marks = ask_export(self, title, stem), self._store.study, csv_marks()
        if path is None or study is None:
            return

        def work(progress: Progress) -> str:
            table = make(progress)
            write_table(table, path, study.source_paths, progress, marks.separator, marks.decimal)
            return counted(len(table), "row")

        self._writing.start(f"Writing {quoted(path.name)}", work, partial(say_saved, self, path), writes=path)

    def _clear_problem(self) -> None:
        if self.property("kind") == "danger":
            self.hide()
