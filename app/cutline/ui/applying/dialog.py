"""Shows the decisions for a new file, and saves them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog

from cutline.analyses.applying.added import threshold_of
from cutline.analyses.applying.deciding import Decisions, decide, read_new, save
from cutline.analyses.applying.record import Applied
from cutline.analyses.applying.sections import section_of
from cutline.charts.section import Grid
from cutline.data.table import Table
from cutline.data.writing import cell_texts
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import button, card, column, label, link, named, of_kind, row
from cutline.ui.widgets.file_dialogs import TABLE_KINDS, ask_export, ask_table, csv_marks, say_saved
from cutline.ui.widgets.grid_view import GridView
from cutline.ui.widgets.host import Host
from cutline.ui.widgets.section_view import SectionView
from cutline.ui.widgets.task_banner import BannerTask
from cutline.work.progress import Progress

_ROOMY, _MARGIN = QSize(1040, 660), QSize(40, 60)
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _ROWS_IN_VIEW = 100, 30, 5
_CHOOSE = "Choose the new cases to decide"


def show_apply(window: Host, source: Path | Table | None = None, model: int | None = None) -> None:
    """With the model on show, unless another is given. It asks for a file, unless one is given."""
    study = window.store.study
    if study is None:
        return
    evaluation = Evaluation(study, model)
    if model is None:  # another model's curves would have to be worked out here
        try:
            threshold_of(evaluation)
        except Problem as problem:
            window.show_problem(problem)
            return
    source = ask_table(window, _CHOOSE) if source is None else source
    if source is not None:
        ApplyDialog(window, evaluation, source).open()


class ApplyDialog(QDialog):
    def __init__(self, window: Host, evaluation: Evaluation, source: Path | Table) -> None:
        super().__init__(window)
        named(self, "applyDialog", "Apply to new cases").setWindowTitle("Apply to new cases")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._evaluation = window, evaluation
        self._decisions: Decisions | None = None
        self.summary, self.banner = of_kind(SectionView(), "lead"), named(Banner(), "applyMessage", "Message")
        self.preview = named(GridView("", _ROWS_IN_VIEW), "applyPreview", "The first rows")
        self._task = BannerTask(self.banner)
        self.finished.connect(self._task.cancel)
        self._save = named(
            button("Save the decisions…", self._ask_to_save, "primary"), "applySave", "Save the decisions"
        )
        other = named(link("Another file…", self._ask_for_another), "applyOther", "Another file")
        footer = row(other, None, button("Cancel", self.reject), self._save, spacing=8)
        self._body = card(column((self.summary, 1), label("The first rows", "heading"), self.preview, margin=10))
        self.setLayout(column((self._body, 1), self.banner, footer, margin=12, spacing=8))
        self._load(source)

    def _load(self, source: Path | Table) -> None:
        def work(progress: Progress) -> tuple[Decisions, Grid]:
            decisions = decide(self._evaluation, read_new(self._evaluation, source, progress), progress)
            return decisions, _first_rows(decisions)

        self._hold(None)
        name = source.name if isinstance(source, Path) else source.sources[0].name
        self._task.start(f"Deciding {formats.quoted(name)}", work, lambda found: self._show(*found), self._failed)

    def _hold(self, decisions: Decisions | None) -> None:
        """Until there are decisions, the dialog is only as large as its message."""
        self._decisions = decisions
        self._body.setVisible(decisions is not None)
        self._save.setEnabled(decisions is not None)
        size = _ROOMY.boundedTo(self.screen().availableSize() - _MARGIN)
        self.setMinimumWidth(size.width() * 2 // 3)
        self.resize(size if decisions else QSize(self.minimumWidth(), 0))
        self.move(self._window.geometry().center() - self.rect().center())

    def _show(self, decisions: Decisions, first_rows: Grid) -> None:
        self.summary.show_section(section_of(decisions.record))
        self.preview.show_grid(first_rows)
        self._hold(decisions)
        self._save.setDefault(True)
        self._save.setFocus()

    def _failed(self, problem: Problem) -> None:
        close = self.banner.hide if self._decisions else self.reject  # or an empty dialog would be left
        self.banner.say(problem.in_window, "danger", ("Close", close))
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _ask_for_another(self) -> None:
        if source := ask_table(self, _CHOOSE):
            self._load(source)

    def _ask_to_save(self) -> None:
        decisions = self._decisions
        assert decisions is not None
        source = decisions.table.sources[0]
        kinds = TABLE_KINDS if source.options.sheet is None else dict(reversed(TABLE_KINDS.items()))
        name = f"{Path(source.name).stem} decisions"
        folder = source.path.parent if source.path else None
        if target := ask_export(self, "Save the decisions", name, kinds, folder):
            work = partial(save, decisions, target, csv_marks())
            self._task.start("Saving the decisions", work, partial(self._saved, target), self._failed, target)

    def _saved(self, target: Path, applied: Applied) -> None:
        self.accept()
        self._window.store.edit("Note the file that was decided", Study.with_setting, applied)
        say_saved(self._window.banner, target, formats.counted(applied.decided, "decision"))


def _first_rows(decisions: Decisions) -> Grid:
    """The added columns come first here, where they are what matters."""
    columns, added = decisions.table.columns, len(decisions.record.added)
    shown = [each.take(slice(_PREVIEW_ROWS)) for each in (*columns[-added:], *columns[:-added][:_PREVIEW_COLUMNS])]
    cells = [cell_texts(each) for each in shown]
    return Grid("", tuple(each.name for each in shown), list(zip(*cells, strict=True)))
