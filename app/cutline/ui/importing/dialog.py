"""What was understood of a file. Every change is tried at once, and nothing is kept until the user accepts it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFrame,
    QLineEdit,
    QPlainTextEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTabWidget,
    QWidget,
)

from cutline.data.cases.classes import class_key
from cutline.data.cases.scores import UnorderedRating
from cutline.data.dataset import Choices, Dataset, Predictions, ReadMatrix, Unclear
from cutline.data.table import ReadOptions
from cutline.text import formats
from cutline.text.findings import worded
from cutline.text.problems import Problem
from cutline.ui.importing import attempt as attempts
from cutline.ui.importing import grids
from cutline.ui.importing.attempt import Attempt
from cutline.ui.importing.class_names import ClassNames
from cutline.ui.importing.file_controls import FileControls
from cutline.ui.importing.filter_controls import FilterControls
from cutline.ui.importing.form import SideForm
from cutline.ui.importing.order_list import OrderList
from cutline.ui.importing.role_controls import ColumnControls, RowControls, ScoreControls
from cutline.ui.widgets.areas import holder, scrolling
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import ElidedLabel, button, card, column, divider, label, named, row, tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.grid_view import GridView, Index
from cutline.ui.widgets.task_banner import BannerTask
from cutline.ui.widgets.theme import theme
from cutline.work.progress import Progress

Accept = Callable[[Dataset | ReadMatrix], None]

_ORDER_TAB, _LEFT_OUT_TAB = 2, 3
_MOST_NOTE_LINES = 5


@guarded
class _Tint(QStyledItemDelegate):
    """Marks the columns that have a role, which come first."""

    used = 0

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if 0 < index.column() <= self.used:
            option.backgroundBrush = QBrush(theme().look.colour("accent", 0.1))


@guarded
class PreviewDialog(QDialog):
    def __init__(
        self, parent: QWidget, subject: Dataset | Unclear, on_accept: Accept, at_filters: bool = False
    ) -> None:
        """With `at_filters`, those come first in the lists."""
        super().__init__(parent)
        named(self, "preview", "How the file was read")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._subject, self._on_accept, self._at_filters = subject, on_accept, at_filters
        self._attempt = Attempt(subject.table, subject.choices, subject.table.sources[0].given, Problem(""))
        self._wanted = subject.choices  # runs ahead of the attempt while one is being made
        self.setWindowTitle(f"How {' + '.join(source.name for source in subject.table.sources)} was read")
        self._shows_guess = isinstance(subject, Unclear)
        self._build(self._shows_guess)
        self._task = BannerTask(self._progress)
        self.finished.connect(self._task.cancel)
        self._show(self._attempt)
        if isinstance(subject, Unclear):
            self._question.setText(f"{subject.what} A guess is filled in below: please check it.")
            self._choose(subject.choices)
            if isinstance(subject, UnorderedRating):
                self._tabs.setTabVisible(_ORDER_TAB, True)
                self._tabs.setCurrentIndex(_ORDER_TAB)
        else:
            self._try(lambda progress: attempts.described(subject))
        self.resize(self.sizeHint().expandedTo(parent.size() * 0.88).boundedTo(parent.size() * 0.96))

    def accept(self) -> None:
        result = self._attempt.result
        if not isinstance(result, Problem) and not self._task.is_running:
            super().accept()
            if result is not self._subject:
                self._on_accept(result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field or a class's name ends that edit, not the dialog."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        is_editing = self._task.is_running or self._classes.hasFocus() or isinstance(self.focusWidget(), QLineEdit)
        if not (is_enter and is_editing):
            super().keyPressEvent(event)

    def _build(self, is_question: bool) -> None:
        self._question, self._fault = label(wrap=True), named(label(wrap=True), "previewProblem", "Problem")
        self._question_card = card(row(self._question, margin=(10, 6, 10, 6)), "warning")
        self._fault_card = card(row(self._fault, margin=(10, 6, 10, 6)), "danger")
        self._progress = Banner()
        body = row(self._side(), (self._views(), 1), spacing=10)
        self._summary = named(ElidedLabel(kind="heading"), "previewSummary", "Result")
        self._open = button("Open" if is_question else "OK", self.accept, "primary")
        named(self._open, "previewAccept", "Accept")
        cancel = button("Cancel", self.reject)
        cancel.setAutoDefault(False)
        bottom = row((self._summary, 1), cancel, self._open)
        self.setLayout(
            column(self._question_card, self._fault_card, (body, 1), self._progress, bottom, margin=12, spacing=8)
        )
        self._open.setDefault(True)

    def _side(self) -> QWidget:
        lists = QWidget()
        form = SideForm(lists)
        filters = partial(FilterControls, form, self._choose, self._add_filter)
        self._controls: tuple[ColumnControls | ScoreControls | RowControls | FilterControls | FileControls, ...] = (
            *([filters()] if self._at_filters else []),
            ColumnControls(form, self._choose),
            ScoreControls(form, self._choose),
            RowControls(form, self._choose, self._rejoin),
            *([] if self._at_filters else [filters()]),
            FileControls(form, self._reread),
        )
        side = scrolling(lists)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setFixedWidth(20 * self.fontMetrics().height())
        return side

    def _views(self) -> QWidget:
        self._table, self._tint = named(GridView(""), "previewTable", "The table as it was read"), _Tint(self)
        self._table.setItemDelegate(self._tint)
        self._table.horizontalHeader().setResizeContentsPrecision(10)
        self._table.horizontalHeader().setMaximumSectionSize(20 * self.fontMetrics().height())
        self._order = OrderList(lambda order: self._choose(replace(self._attempt.pinned_choices, order=order)))
        self._tabs = named(QTabWidget(), "previewTabs", "Views of the file")
        self._tabs.addTab(self._table, "Table")
        self._tabs.addTab(self._classes_tab(), "Classes")
        self._tabs.addTab(self._order, "Order")
        self._tabs.addTab(self._left_out_tab(), "Left out")
        self._notes = named(QPlainTextEdit(readOnly=True), "previewNotes", "Notes")
        self._notes.setFrameShape(QFrame.Shape.NoFrame)
        self._notes.setTabChangesFocus(True)
        return card(column((self._tabs, 1), divider(), self._notes, margin=6, spacing=2))

    def _classes_tab(self) -> QWidget:
        self._classes = ClassNames(self._rename)
        self._exact = named(
            QCheckBox("Take labels exactly as written"), "previewExact", "Take labels exactly as written"
        )
        self._exact.setToolTip(tip("No spellings are merged, and no quotes or other marks are taken off."))
        self._exact.clicked.connect(lambda exact: self._choose(replace(self._wanted, exact_labels=exact)))
        hint = "Type a name under “Counts as” to rename a class. The same name merges two; no name leaves one out."
        return holder(column(label(hint, "muted", True), self._classes, self._exact, margin=(0, 6, 0, 6)))

    def _left_out_tab(self) -> QWidget:
        self._left_out = named(GridView(""), "previewLeftOut", "Rows that were left out")
        self._skipped = named(GridView("", most_rows=6), "previewSkipped", "Lines that are no cases")
        self._nothing_left = label("No row had to be left out.", "cover")
        self._nothing_left.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return holder(column(self._left_out, self._skipped, (self._nothing_left, 100), None, spacing=14))

    # ---- Trying

    def _choose(self, choices: Choices) -> None:
        self._wanted = choices
        self._try(partial(attempts.with_choices, self._attempt, choices))

    def _add_filter(self, choices: Choices, name: str) -> None:
        self._try(partial(attempts.with_filter_on, replace(self._attempt, choices=choices), name))

    def _reread(self, options: ReadOptions) -> None:
        self._try(partial(attempts.with_options, self._attempt, options))

    def _rejoin(self, name: str) -> None:
        self._try(partial(attempts.with_join_on, self._attempt, name))

    def _rename(self, spelling: str, name: str) -> None:
        choices = self._wanted
        shown = {one.spelling: one.counts_as for one in self._attempt.labels}
        # A rename may be stored under another spelling of the label, but look-alikes that are on show are others.
        renames = [
            (old, new)
            for old, new in choices.renames
            if old != spelling and (old in shown or class_key(old) != class_key(spelling))
        ]
        changed = choices.with_class_name(shown.get(spelling, spelling), name)
        self._choose(replace(changed, renames=(*renames, (spelling, name))))

    def _try(self, work: Callable[[Progress], Attempt]) -> None:
        self._task.start(
            "Reading", work, self._show, lambda problem: self._show(replace(self._attempt, result=problem))
        )

    # ---- Showing

    def _show(self, attempt: Attempt) -> None:
        self._attempt, self._wanted = attempt, attempt.choices
        for controls in self._controls:
            controls.show_attempt(attempt)
        self._show_rows(attempt)
        self._classes.show_labels(attempt.labels)
        self._exact.setChecked(attempt.choices.exact_labels)
        self._show_order(attempt)
        self._tabs.setEnabled(not isinstance(attempt.result, ReadMatrix))
        self._show_notes(attempt)
        self._show_problem(attempt.result if isinstance(attempt.result, Problem) else None)
        self._summary.setText(_summary(attempt.result))

    def _show_rows(self, attempt: Attempt) -> None:
        table, roles = attempt.table, grids.role_names(attempt.roles)
        predictions = attempt.dataset.predictions if attempt.dataset else None
        left_out = predictions.left_out if predictions else table.unusable
        is_filtered = attempt.choices.where or attempt.choices.conditions or (attempt.roles and attempt.roles.split)
        self._tint.used = len(roles)
        self._table.show_grid(grids.table_grid(table, roles, predictions.rows if predictions and is_filtered else None))
        self._table.resizeColumnsToContents()
        self._left_out.show_grid(grids.left_out_grid(table, roles, left_out))
        self._skipped.show_grid(grids.skipped_grid(table))
        lost = sum(len(group.rows) for group in left_out)
        self._left_out.setVisible(lost > 0)
        self._skipped.setVisible(bool(table.skipped))
        self._nothing_left.setVisible(not lost and not table.skipped)
        self._tabs.setTabText(_LEFT_OUT_TAB, f"Left out ({formats.count(lost)})" if lost else "Left out")

    def _show_order(self, attempt: Attempt) -> None:
        self._tabs.setTabVisible(_ORDER_TAB, attempt.ordering is not None)
        if attempt.ordering:
            self._order.show_ordering(attempt.ordering)
        if isinstance(attempt.result, UnorderedRating):
            self._tabs.setCurrentIndex(_ORDER_TAB)

    def _show_notes(self, attempt: Attempt) -> None:
        result = attempt.dataset.predictions if attempt.dataset else attempt.result
        notes = worded(result.notes if isinstance(result, Predictions | ReadMatrix) else attempt.table.notes)
        self._notes.setPlainText("\n".join(f"•  {note}" for note in notes) or "Nothing had to be converted or assumed.")
        self._notes.setFixedHeight((min(_MOST_NOTE_LINES, len(notes)) + 1) * self.fontMetrics().lineSpacing() + 10)

    def _show_problem(self, problem: Problem | None) -> None:
        text = problem.in_window if problem else ""
        is_asked = isinstance(self._subject, Unclear) and problem is not None and problem.what == self._subject.what
        if is_asked:  # there was no guess to fill in
            self._shows_guess = False
            self._question.setText(text)
        self._question_card.setVisible(is_asked or self._shows_guess)
        self._fault.setText(text)
        self._fault_card.setVisible(bool(text) and not is_asked)
        self._open.setEnabled(problem is None)


def _summary(result: Dataset | ReadMatrix | Problem) -> str:
    if isinstance(result, Problem):
        return ""
    if isinstance(result, ReadMatrix):
        return f"This holds a confusion matrix of {formats.counted(result.matrix.total, 'case')}."
    predictions = result.predictions
    cases = formats.counted(predictions.case_count, "case")
    if people := predictions.cases.cluster_count:
        cases += f" from {formats.counted(people, 'person', 'people')}"
    classes = formats.counted(len(predictions.classes), "class", "classes")
    summary = f"{cases}, {classes}, {formats.counted(len(predictions.models), 'model')}"
    if lost := predictions.left_out_count:
        summary += f"; {formats.counted(lost, 'row')} left out"
    return summary
