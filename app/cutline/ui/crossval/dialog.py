"""The wizard's window: its five steps, the way through them, and what becomes of the results."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QStackedWidget, QWidget

from cutline.crossval import exports
from cutline.crossval.results.result import CrossValidation
from cutline.crossval.setup.columns import Ambiguous
from cutline.crossval.setup.outline import DATA, MODELS
from cutline.crossval.setup.request import repeated
from cutline.data.table import Table
from cutline.study.evaluation import Evaluation
from cutline.study.from_crossval import study_of
from cutline.study.study import Study
from cutline.text.problems import Problem
from cutline.ui.crossval.data_page import DataPage
from cutline.ui.crossval.draft import WizardChoices
from cutline.ui.crossval.fitting import Fitting
from cutline.ui.crossval.models_page import LearnersPage
from cutline.ui.crossval.results_page import ResultsPage
from cutline.ui.crossval.run_page import RunPage
from cutline.ui.crossval.scheme_page import SchemePage
from cutline.ui.crossval.steps import StepStrip
from cutline.ui.crossval.unsaved_results import UnsavedResults
from cutline.ui.saving.dialogs import ask
from cutline.ui.state.jobs import Job
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import ElidedLabel, W, action, button, column, named, row
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.file_dialogs import ask_export, csv_marks, say_saved
from cutline.ui.widgets.host import Host
from cutline.ui.widgets.tab_order import move_focus
from cutline.ui.widgets.task_banner import BannerTask
from cutline.work.progress import Progress

RUN, RESULTS = MODELS + 1, MODELS + 2
_TITLES = ("Data", "Scheme", "Models", "Run", "Results")
_HINTS = (
    "The suggestions are sound for most tables, so you can simply press Next.",
    "A model looks better on rows that it learnt from, so it is only ever judged on rows that it has not seen.",
    "Missing values, scaling and categories are dealt with inside each training part.",
    "",
    "",
)
_NO_COPY = "No copy of these results can be kept in case of a crash. The disk may be full."
_AT_RISK = "These results will be lost unless you open them in the main window, where they can be saved."
_TITLE_BAR_BUTTONS = Qt.WindowType.WindowMaximizeButtonHint | Qt.WindowType.WindowCloseButtonHint
_ROOMY, _TITLE_BAR = QSize(1280, 700), 32


def show_wizard(window: Host, table: Table | Path | None = None) -> "Wizard":
    """On the table, if one is given; else on the open study's results, if it has any."""
    wizard = next((each for each in window.findChildren(Wizard) if each.isVisible()), None)
    if wizard is None:
        wizard = Wizard(window)
        if table is None and window.store.study and window.store.study.crossval:
            wizard.reopen(window.store.study.crossval)
    if table is not None:
        wizard.load(table)
    wizard.show()
    wizard.raise_()
    wizard.activateWindow()
    return wizard


@guarded
class Wizard(QWidget):
    def __init__(self, window: Host) -> None:
        # A dialog stays in front of the main window, though it does not block it.
        super().__init__(window, Qt.WindowType.Dialog | _TITLE_BAR_BUTTONS)
        self._window = window
        self.crossval: CrossValidation | None = None
        self.unsaved = UnsavedResults(self)
        self._heading_for: int | None = None  # the step to go to once the draft has settled
        self.banner = named(Banner(), "wizardMessage", "Message")
        self.draft, self.fitting = WizardChoices(self.banner), Fitting(self, self._failed)
        self._writer = BannerTask(self.banner)
        self.pages, self.step = QStackedWidget(), DATA
        study = window.store.study
        self.data = self._added(DataPage(self.draft, study.data if study and not study.crossval else None))
        self._steps, self._hint = StepStrip(_TITLES, self.go_to), ElidedLabel(kind="muted")
        self.back = named(button("Back", self._go_back), "back", "Back")
        self.cancel = named(button("Cancel the run", self._go_back), "cancelRun", "Cancel the run")
        self.save = named(button("Save predictions…", self._save_predictions), "savePredictions", "Save predictions")
        self.next = named(button("Next", self._go_on, "primary"), "next", "Next")
        footer = row((self._hint, 1), self.back, self.cancel, self.save, self.next, spacing=8)
        self.setLayout(
            column(row(self._steps, None), (self.pages, 1), self.banner, footer, margin=(14, 8, 14, 10), spacing=8)
        )
        named(self, "wizard", "Cross-validation").setWindowTitle("Cross-validate a table – Cutline")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.resize(_ROOMY.boundedTo(self.screen().availableSize() - QSize(0, _TITLE_BAR)))
        self.move(self.screen().availableGeometry().center() - self.rect().center() - QPoint(0, _TITLE_BAR // 2))
        self.addAction(action(self, "Close", self.close, QKeySequence.StandardKey.Close))
        self.addAction(action(self, "Next", self.next.click, "Ctrl+Return", QKeySequence.StandardKey.Forward))
        self.addAction(action(self, "Back", self._go_back, QKeySequence.StandardKey.Back))
        self.cancel.setShortcut("Esc")
        self.draft.changed.connect(self._drafted)
        self.draft.failed.connect(self._failed)
        self.unsaved.autosave.failed.connect(lambda: self.banner.say(_NO_COPY, "warning"))
        window.store.opened.connect(self._study_opened)
        window.installEventFilter(self)
        self._show_step(DATA)

    # The later pages are built when first shown, so that the wizard opens at once.
    @cached_property
    def scheme(self) -> SchemePage:
        return self._added(SchemePage(self.draft, self._export_folds))

    @cached_property
    def models(self) -> LearnersPage:
        return self._added(LearnersPage(self.draft))

    @cached_property
    def run(self) -> RunPage:
        return self._added(RunPage())

    @cached_property
    def results(self) -> ResultsPage:
        return self._added(ResultsPage(self._apply))

    def _added(self, page: W) -> W:
        self.pages.addWidget(page)
        return page

    def load(self, table: Table | Path) -> None:
        if self.step == RUN:
            return
        self._show_step(DATA)
        if isinstance(table, Path):
            self.draft.load(table)
        else:
            self.draft.adopt(table)

    def reopen(self, crossval: CrossValidation) -> None:
        survey, request = repeated(crossval)
        self.draft.start(survey, request)
        self._show_results(crossval)

    def go_to(self, step: int) -> None:
        """Or to an earlier step, if that has a problem. Going to RUN starts a run."""
        self.next.setFocus()  # a value that is still being typed counts
        found, self._heading_for = self.draft.outline, None
        if step in (DATA, RESULTS):
            self._show_step(step)
        elif not self.draft.is_settled:
            self._heading_for = step
        elif found is not None and found.problem and found.step < step:
            self._show_step(found.step)
        elif found is not None and found.prepared and step == RUN:
            self.run.begin(found.prepared)
            self.fitting.start_run(found.prepared, self.run.show_status, self._finished)
            self._show_step(RUN)
            self.run.setFocus()  # not on Cancel, which one Enter too many would press
        elif found is not None:
            self._show_step(step)

    def _go_on(self) -> None:
        if self.step != RESULTS:
            self.go_to(self.step + 1)
        else:
            self._send()

    def _go_back(self) -> None:
        self.fitting.cancel()
        self.go_to(MODELS if self.step >= RUN else max(self.step - 1, DATA))

    def _show_step(self, step: int) -> None:
        self.step, page = step, getattr(self, _TITLES[step].lower())
        self.pages.setCurrentWidget(page)
        found = self.draft.outline
        problem = found.problem if found is not None and found.step <= step <= MODELS else None
        if found is not None and step <= MODELS:
            page.show_outline(found)
            self.fitting.warm_up()
        self._steps.show_steps(step, self._can_reach)
        self._hint.setText(_HINTS[step] if found else "")
        self.back.setVisible(step not in (DATA, RUN))
        self.cancel.setVisible(step == RUN)
        self.save.setVisible(step == RESULTS)
        self.next.setEnabled(step == RESULTS or (step != RUN and found is not None and problem is None))
        self.next.setText({MODELS: "Run", RUN: "Run", RESULTS: "Open in the main window"}.get(step, "Next"))
        self.next.setAccessibleName(self.next.text())
        self._show_problem(problem)

    def _can_reach(self, step: int) -> bool:
        found = self.draft.outline
        if self.step == RUN:
            return False
        if step == RESULTS:
            return self.crossval is not None
        return found is not None and step <= (found.step if found.problem else MODELS)

    def _show_problem(self, problem: Problem | None) -> None:
        self.banner.hide()
        if isinstance(problem, Ambiguous):
            orders = (("Day first", True), ("Month first", False))
            self.banner.say(
                problem.in_window, "warning", *((text, partial(self.draft.reread, day_first=o)) for text, o in orders)
            )
        elif problem:
            self.banner.show_problem(problem)

    def _drafted(self) -> None:
        if self.step <= MODELS:
            is_first = self.step == DATA and self.data.currentIndex() == 0
            self._show_step(self.step)
            if is_first:
                self.next.setFocus()
        else:
            self._steps.show_steps(self.step, lambda index: self.step == RESULTS and index != RUN)
        if self._heading_for is not None:
            self.go_to(self._heading_for)

    def _finished(self, crossval: CrossValidation) -> None:
        self.unsaved.hold(crossval)
        self._show_results(crossval)

    def _show_results(self, crossval: CrossValidation) -> None:
        self.crossval = crossval
        self.results.show_crossval(crossval)
        self._show_step(RESULTS)
        self.next.setFocus()

    def _failed(self, problem: Problem) -> None:
        self._heading_for = None
        if self.step == RUN:
            self._show_step(MODELS)
        self.banner.show_problem(problem)

    def _write(self, what: str, write: Callable[[Path, exports.Marks, Progress], None]) -> None:
        if target := ask_export(self, f"Save the {what}", what, folder=self.draft.folder):
            work = partial(write, target, csv_marks())
            self._writer.start(f"Saving the {what}", work, lambda _: say_saved(self.banner, target), writes=target)

    def _export_folds(self) -> None:
        if self.draft.outline and self.draft.outline.prepared:
            self._write("folds", partial(exports.write_folds, self.draft.outline.prepared))

    def _save_predictions(self) -> None:
        if self.crossval:
            self._write("predictions", partial(exports.write_predictions, self.crossval))

    def _apply(self, model: int) -> None:
        """By way of the main window, since that is where the cut-off is set."""
        if self.crossval is not None:
            outcome = self.crossval.outcome
            self._send(partial(self._window.show_apply, model=outcome.fitted.index(outcome.models[model])))

    def _send(self, then: Callable[[], object] | None = None) -> None:
        def opened(study: Study) -> None:
            self._window.raise_()  # it may have a question to ask first
            self._window.activateWindow()
            self._window.open_study(study, then)

        crossval, study = self.crossval, self._window.store.study
        if study is not None and study.crossval is crossval:
            self.close()  # it is there already, perhaps with edits
            if then is not None:
                then()
        elif crossval is not None:
            Job(self, lambda _: Evaluation(study_of(crossval)).prepare().study, opened, self._failed)

    def _study_opened(self) -> None:
        study = self._window.store.study
        if study is not None and self.crossval is not None and study.crossval is self.crossval:
            self.unsaved.release()
            self.close()

    def _ask_before_closing(self, then: Callable[[], object]) -> bool:
        """Whether a run or its results would be lost. If so it asks, and does `then` if they may go."""

        def giving_up(let_go: Callable[[], None]) -> None:
            let_go()
            QTimer.singleShot(0, self._window, then)  # which asks again if an earlier run's results are at risk

        if self.step == RUN:
            stop = ("Stop it", partial(giving_up, self._go_back))
            ask(self, "keepResults", "The run has not finished. Stop it and close?", drop=stop)
        elif self.unsaved.is_at_risk:
            discard = ("Discard them", partial(giving_up, self.unsaved.release))
            ask(self, "keepResults", _AT_RISK, drop=discard, keep=("Open in the main window", self._send))
        return self.step == RUN or self.unsaved.is_at_risk

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward)  # the pages are built after the buttons below them

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(not self._ask_before_closing(self.close))
        if event.isAccepted():
            self._window.removeEventFilter(self)
            self.fitting.cancel()
            self.fitting.stop()
            self.draft.blockSignals(True)
            self.draft.reader.cancel()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The main window closes only if the wizard does."""
        if event.type() != QEvent.Type.Close:
            return False
        if self._ask_before_closing(self._window.close):
            event.ignore()
            return True
        return not self.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.step != RUN and any(url.isLocalFile() for url in event.mimeData().urls()[:1]):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.load(Path(event.mimeData().urls()[0].toLocalFile()))
