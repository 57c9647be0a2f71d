"""Opens files and pasted text in the background. Until one has opened whole, what was open stays untouched."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from cutline.analyses.analysis import COMPARE
from cutline.data.dataset import GUESSES, Choices, Dataset, ReadMatrix, Unclear
from cutline.data.table import FILE_SUFFIXES, ReadOptions, Table, UnreadableText
from cutline.project.names import SUFFIX, is_project, only_project
from cutline.study import edits, matrix_edits
from cutline.study.evaluation import Evaluation
from cutline.study.samples import Sample
from cutline.study.study import Cutoff, Study
from cutline.study.viewpoint import Viewpoint
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.state.origin import Origin, stamp_of
from cutline.ui.state.settings import last_folder, remember_file
from cutline.ui.widgets.host import Host
from cutline.ui.widgets.task_banner import BannerTask
from cutline.work.progress import Progress

_Result = TypeVar("_Result")

_AS_FOUND = ReadOptions()
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".gz")


class Opener(QObject):
    def __init__(self, window: Host) -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self._task = BannerTask(window.banner)
        self._is_reloading = False
        self._store.opened.connect(self._give_way)

    def ask(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (SUFFIX, *FILE_SUFFIXES))
        kinds = f"Tables and projects ({patterns});;Cutline projects (*{SUFFIX});;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(
            self._window, "Open predictions or a project", str(last_folder()), kinds
        )
        if names:
            self.open_paths([Path(name) for name in names])

    def open_paths(
        self,
        paths: Sequence[Path],
        choices: Choices = GUESSES,
        options: ReadOptions = _AS_FOUND,
        remember: bool = True,
        may_offer: bool = True,
    ) -> None:
        """With `may_offer`, a file with no truth is offered to the open study, to be decided."""
        current = self._store.study if may_offer and len(paths) == 1 and choices == GUESSES else None

        def read(progress: Progress) -> tuple[Study, Origin | None] | Table:
            if any(map(is_project, paths)):
                return _project(only_project(paths).absolute(), progress)
            content = _content_or_new_cases(paths, choices, options, current, progress)
            return content if isinstance(content, Table) else (_prepared(content, progress), None)

        def done(result: tuple[Study, Origin | None] | Table) -> None:
            if isinstance(result, Table):
                self._offer_to_apply(result, partial(self.open_paths, paths, choices, options, remember, False))
                return
            study, origin = result
            if origin is None:
                self._show(study, remember)
            else:
                remember_file(paths[0])
                self._window.open_study(study, self._window.show_wizard if _is_only_crossval(study) else None, origin)

        def read_again(options: ReadOptions) -> None:
            self.open_paths(paths, choices, options, remember)

        def failed(problem: Problem) -> None:
            is_text = isinstance(problem, UnreadableText) or any(map(_is_text_file, paths))
            self._failed(problem, partial(self._ask_about_text, options, read_again) if is_text else None)

        self._start(f"Opening {formats.listed(path.name for path in paths)}", read, done, failed)

    def open_sample(self, sample: Sample) -> None:
        self.open_paths([sample.path], Choices(positive=sample.positive), remember=False, may_offer=False)

    def open_text(self, text: str, options: ReadOptions = _AS_FOUND) -> None:
        """A matrix goes into the one on show, as an edit; rows of cases open like a file."""
        shows_a_matrix = self._store.study is not None

        def read(progress: Progress) -> Study:
            from cutline.data.opening import open_pasted, open_text

            if not text.strip():
                raise Problem("There is no text on the clipboard.", "Copy a matrix or some rows of predictions first.")
            return _prepared(
                open_pasted(text, options) if shows_a_matrix else open_text(text, GUESSES, options), progress
            )

        def done(study: Study) -> None:
            if study.opened is None or study.opened.further:
                self._show(study)
            elif self._store.study is None:
                self._show(replace(study, opened=None, typed=study.opened.matrix, order=()))
            else:
                self._store.edit("Paste", matrix_edits.paste_matrix, study.opened)

        def failed(problem: Problem) -> None:
            overrule = partial(self._ask_about_text, options, partial(self.open_text, text))
            self._failed(problem, overrule if text.strip() else None)

        self._start("Reading the pasted text", read, done, failed)

    def reload(self) -> None:
        data = self._store.study.data if self._store.study else None

        def read(progress: Progress) -> Dataset:
            from cutline.data.opening import reload

            assert data is not None
            return reload(data, progress)

        if data is not None:
            self._start(f"Reading {formats.quoted(data.name)} again", read, partial(self._reread, "Reload"))
            self._is_reloading = True

    def show_details(self, at_filters: bool = False) -> None:
        if self._store.study and self._store.study.data:
            self._review(self._store.study.data, partial(self._reread, "Change how the file is read"), at_filters)

    def cancel(self) -> None:
        self._task.cancel()

    def _offer_to_apply(self, table: Table, open_instead: Callable[[], None]) -> None:
        banner = self._window.banner

        def apply() -> None:
            banner.hide()
            self._window.show_apply(table)

        said = (
            f"{formats.quoted(table.sources[0].name)} has no actual classes, but the open cut-off can decide its rows."
        )
        banner.say(
            said, "info", ("Apply the cut-off", apply), ("Open it instead", open_instead), ("Close", banner.hide)
        )

    def _give_way(self) -> None:
        """Something else was opened meanwhile, and a reload must not land in that."""
        if self._is_reloading and self._task.is_running:
            self.cancel()

    def _start(
        self,
        doing: str,
        work: Callable[[Progress], _Result],
        on_done: Callable[[_Result], None],
        on_problem: Callable[[Problem], None] | None = None,
    ) -> None:
        self._is_reloading = False
        self._task.start(doing, work, on_done, on_problem or self._failed)

    def _show(self, study: Study, remember: bool = True) -> None:
        """What was pasted is in no file, so it is unsaved from the start."""
        paths = study.source_paths
        if remember and len(paths) == 1:
            remember_file(paths[0])
        show = partial(self._window.open_study, study, None, None if paths else Origin())
        if paths and (warning := _of_one_class(study)):
            self._window.banner.say(warning, "danger", ("Open it anyway", show), ("Close", self._window.banner.hide))
        else:
            show()

    def _failed(self, problem: Problem, overrule_text: Callable[[], None] | None = None) -> None:
        if isinstance(problem, Unclear):
            self._ask_about(problem)
        elif overrule_text:
            self._window.banner.show_problem(problem, ("Separator or encoding…", overrule_text))
        else:
            self._window.show_problem(problem)

    def _ask_about(self, unclear: Unclear) -> None:
        """The small question, if there is an answer to offer; else all the details."""
        from cutline.data.roles.question import NoPredictions, Question, answers_to
        from cutline.ui.importing.question import QuestionDialog

        details = partial(self._review, unclear, lambda content: self._show(Study.of(content)))
        is_for_wizard = (
            unclear.may_lack_predictions if isinstance(unclear, Question) else isinstance(unclear, NoPredictions)
        )
        if is_for_wizard or answers_to(unclear):
            wizard = partial(self._window.show_wizard, unclear.table) if is_for_wizard else None
            QuestionDialog(self._window, unclear, partial(self._answer, unclear.table), details, wizard).open()
        else:
            details()

    def _answer(self, table: Table, choices: Choices) -> None:
        from cutline.data.opening import interpret

        def read(progress: Progress) -> Study:
            study = _prepared(interpret(table, choices, progress), progress)
            is_comparison = len(choices.scores or ()) > 1 and len(study.cutoffs) > 1
            return study.with_setting(Viewpoint(COMPARE.key)) if is_comparison else study

        self._start("Opening", read, self._show)

    def _ask_about_text(self, options: ReadOptions, read_again: Callable[[ReadOptions], None]) -> None:
        from cutline.ui.importing.question_of_text import TextOptionsDialog

        TextOptionsDialog(self._window, options, read_again).open()

    def _review(
        self, subject: Dataset | Unclear, on_accept: Callable[[Dataset | ReadMatrix], None], at_filters: bool = False
    ) -> None:
        from cutline.ui.importing.dialog import PreviewDialog

        PreviewDialog(self._window, subject, on_accept, at_filters).open()

    def _reread(self, name: str, content: Dataset | ReadMatrix) -> None:
        if isinstance(content, Dataset):
            self._store.edit(name, edits.with_dataset, content)
        else:
            self._show(Study.of(content))


def can_reload(study: Study) -> bool:
    """A cross-validation's predictions are in no file, and a project may have travelled without its sources."""
    return study.data is not None and study.crossval is None and all(source.path for source in study.sources)


def _is_text_file(path: Path) -> bool:
    return path.suffix.lower() in _TEXT_SUFFIXES and path.is_file()


def _content_or_new_cases(
    paths: Sequence[Path], choices: Choices, options: ReadOptions, current: Study | None, progress: Progress
) -> Dataset | ReadMatrix | Table:
    """A bare table is one for the `current` study to decide."""
    from cutline.data.opening import open_files

    if current is None:
        return open_files(paths, choices, options, progress)
    from cutline.analyses.applying.offers import awaits_decisions
    from cutline.data.read.document import read_table

    try:
        content = open_files(paths, choices, options, progress)
    except Problem as problem:
        with suppress(Problem):
            table = problem.table if isinstance(problem, Unclear) else read_table(paths[0], options, progress)
            if awaits_decisions(current, table, None):
                return table
        raise
    if isinstance(content, Dataset) and awaits_decisions(current, content.table, content):
        return content.table
    return content


def _prepared(content: Dataset | ReadMatrix, progress: Progress) -> Study:
    study = Study.of(content)
    progress(None, "Working out the curves")
    Evaluation(study).prepare()
    return study


def _project(path: Path, progress: Progress) -> tuple[Study, Origin]:
    from cutline.project.file import open_project

    stamp = stamp_of(path)
    study = open_project(path, progress)
    return study, Origin(study, path, stamp)


def _of_one_class(study: Study) -> str:
    """What to say of a file whose cases all have the same truth; empty for any other."""
    matrix = Evaluation(study).matrix
    present = [name for name, cases in zip(matrix.classes, matrix.actual_totals, strict=True) if cases]
    if study.data is None or len(present) != 1:
        return ""
    file, column, only = map(formats.quoted, (study.name, study.data.roles.truth, present[0]))
    return f"In {file}, every case has {only} in {column}. ROC curves and most metrics need two classes."


def _is_only_crossval(study: Study) -> bool:
    """Nothing has been done yet with its held-out predictions."""
    is_untouched = set(study.cutoffs) == {Cutoff()} and study.typed is None and not study.notes
    return study.crossval is not None and is_untouched
