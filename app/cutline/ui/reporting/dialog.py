"""The report: its length, kind and sections, beside a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QDialog, QGridLayout, QLineEdit, QRadioButton, QWidget

from cutline.drawing.pages import Page, lay_out
from cutline.drawing.reports import drawn
from cutline.report.as_xlsx import sheets_of
from cutline.report.compose import compose, usual_title
from cutline.report.document import Document
from cutline.report.kinds import KINDS, ReportFormat
from cutline.report.parts import BRIEF, FOLDERS, MODIFIERS, PRIVATE, TITLES, Length, parts_of
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.reporting.preview import Preview
from cutline.ui.reporting.stepper import Stepper
from cutline.ui.reporting.targets import write_target
from cutline.ui.state.jobs import Job
from cutline.ui.state.settings import settings
from cutline.ui.widgets.areas import holder, scrolling
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import button, column, label, literal, named, row
from cutline.ui.widgets.file_dialogs import ask_export
from cutline.ui.widgets.host import Host

_KIND = "report_kind"
_LENGTHS = {
    Length.BRIEF: ("Brief", "One page, read in a minute."),
    Length.STANDARD: ("Standard", "With your analyses and methods."),
    Length.FULL: ("Full", "All that a reviewer may ask for."),
}


class ReportDialog(QDialog):
    def __init__(self, window: Host, evaluation: Evaluation) -> None:
        super().__init__(window)
        named(self, "reportDialog", "Report").setWindowTitle("Report")
        self._evaluation = evaluation
        self.kind = KINDS.get(str(settings().value(_KIND, "")), KINDS[".pdf"])
        self.length = Length.STANDARD
        self.document: Document | None = None  # None while it is out of date
        self._said: dict[str, bool] = {}  # the user's own ticks, which outlast a change of kind
        self._target: Path | None = None  # while a file is being saved
        self._job: Job | None = None
        self._just_ticked = ""
        self._laying_out, self._drawing = Stepper(self), Stepper(self)
        self.preview = named(Preview(), "reportPreview", "Preview of the report")
        self.title = named(QLineEdit(usual_title(evaluation)), "reportTitle", "Title")
        self.title.setMaxLength(200)
        self.title.setCursorPosition(0)
        self.title.textEdited.connect(self._retitle)
        self.boxes = {key: self._box(key) for key in TITLES}
        self.banner, self._status = Banner(), label(kind="muted")
        self._scope, self._purpose = label(kind="muted", wrap=True), label(kind="muted", wrap=True)
        self.save_button = named(button("Save…", self._ask, "primary"), "saveReport", "Save the report")
        self._choices = self._side()
        foot = row(self._status, None, button("Cancel", self.reject), self.save_button)
        self.setLayout(
            column((row(self._choices, (self.preview, 1), spacing=10), 1), self.banner, foot, margin=12, spacing=8)
        )
        self.save_button.setDefault(True)
        self.save_button.setFocus()
        self.resize(QSize(1140, 900).boundedTo(window.size() - QSize(40, 60)))
        self.finished.connect(self._end)
        self._set_kind(self.kind)

    @property
    def is_busy(self) -> bool:
        return self._job is not None or self._laying_out.is_running or self._drawing.is_running

    def save(self, target: Path) -> None:
        """As soon as the document is ready."""
        self._target = target
        self._choices.setEnabled(False)
        self.save_button.setEnabled(False)
        self.banner.say(f"Saving {formats.quoted(target.name)}…", "info", ("Stop", self._refresh))
        self.banner.progress(None)
        if (document := self.document) is None:
            return
        if self.kind.is_workbook:
            self._write(partial(self.kind.write, document))
        else:
            self._drawing.start(drawn(document, self.kind), self._write)

    def _box(self, key: str) -> QCheckBox:
        box = named(QCheckBox(literal(TITLES[key])), f"section_{key}", TITLES[key])
        box.clicked.connect(lambda: self._tick(key, box.isChecked()))
        return box

    def _side(self) -> QWidget:
        lengths, kinds = row(spacing=10), QGridLayout()
        group = QButtonGroup(self)
        for length, (name, _) in _LENGTHS.items():
            pick = partial(self._set_length, length)
            lengths.addWidget(_choice(group, f"length_{name.lower()}", name, length is self.length, pick))
        group = QButtonGroup(self)
        for index, kind in enumerate(KINDS.values()):
            pick = partial(self._set_kind, kind)
            choice = _choice(group, f"kind_{kind.suffix[1:]}", kind.name, kind is self.kind, pick)
            kinds.addWidget(choice, *divmod(index, 2))
        self._private = label("Left out unless you tick them", "heading")
        usual = [box for key, box in self.boxes.items() if key not in PRIVATE]
        parts = (
            *(label("Kind", "heading"), kinds, self._purpose, 6, label("Title", "heading"), self.title, 6),
            *(label("Length", "heading"), lengths, self._scope, 6),
            *(label("Sections", "heading"), *usual, 6, self._private, *(self.boxes[key] for key in PRIVATE), None),
        )
        content = holder(column(*parts, margin=(0, 0, 6, 0), spacing=0))
        area = named(scrolling(content), "reportChoices", "What the report has")
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFixedWidth(content.minimumSizeHint().width() + 3 * self.fontMetrics().height())
        return area

    def _set_kind(self, kind: ReportFormat) -> None:
        self.kind = kind
        settings().setValue(_KIND, kind.suffix)
        self._purpose.setText(kind.purpose)
        self._set_ticks()

    def _set_length(self, length: Length) -> None:
        """Starts the ticks afresh."""
        self.length = length
        self._said.clear()
        self._set_ticks()

    def _set_ticks(self) -> None:
        self._scope.setText(_LENGTHS[self.length][1])
        usual = {part.key: part.is_in(self.length) for part in parts_of(self._evaluation, self.kind.is_workbook)}
        for key, box in self.boxes.items():
            box.setVisible(key in usual)
            box.setChecked(key in usual and self._said.get(key, usual[key]))
        self._private.setVisible(any(key in usual for key in PRIVATE))
        self._refresh()

    def _tick(self, key: str, is_on: bool) -> None:
        self._said[key], self._just_ticked = is_on, "repeat" if key == FOLDERS else key
        self._refresh()

    def _retitle(self) -> None:
        if self.document is not None:
            self._composed(self.document)

    def _refresh(self) -> None:
        self._stop()
        self.document = None
        self.boxes[FOLDERS].setEnabled(self.boxes["repeat"].isChecked())  # that is where they would be named
        keys = [key for key, box in self.boxes.items() if box.isChecked()]
        self.save_button.setEnabled(any(key not in MODIFIERS for key in keys))
        if self.length is Length.BRIEF:
            keys.append(BRIEF)
        self._status.setText("Working…")
        work = partial(compose, self._evaluation, keys, "", self.kind.is_workbook)
        self._job = Job(self, work, self._composed, self._failed)

    def _composed(self, document: Document) -> None:
        self._job = None
        self.document = replace(document, title=self.title.text().strip() or usual_title(self._evaluation))
        self._laying_out.start(lay_out(self.document), self._laid_out)
        if self._target is not None:
            self.save(self._target)

    def _laid_out(self, pages: list[Page]) -> None:
        assert self.document is not None
        self.preview.show_pages(pages, self._just_ticked)
        self._just_ticked = ""
        length = formats.counted(len(pages), "page")
        if not self.document.chapters:
            self._status.setText("Tick at least one section.")
        elif self.kind.is_workbook:
            self._status.setText(f"{formats.counted(len(sheets_of(self.document)), 'sheet')}, shown here as pages")
        else:
            self._status.setText(length if self.kind.suffix == ".pdf" else f"About {length}")

    def _ask(self) -> None:
        study = self._evaluation.study
        stem = f"{Path(study.sources[0].name).stem} report" if study.sources else "Report"
        if target := ask_export(self, "Save the report", stem, {self.kind.suffix: self.kind.name}):
            self.save(target)

    def _write(self, content: Callable[[], bytes]) -> None:
        assert self._target is not None
        self._job = write_target(self, self._target, content, self.accept, self._failed)

    def _failed(self, problem: Problem) -> None:
        self._stop()
        self.save_button.setEnabled(self.document is not None)
        if self.document is not None:
            self._composed(self.document)
        else:
            self._status.clear()
        self.banner.show_problem(problem)

    def _stop(self) -> None:
        if self._job is not None:
            self._job.cancel()
        self._job = self._target = None
        self._laying_out.cancel()
        self._drawing.cancel()
        self._choices.setEnabled(True)
        self.banner.hide()

    def _end(self) -> None:
        self._stop()
        self.deleteLater()


def _choice(group: QButtonGroup, name: str, text: str, is_on: bool, on_pick: Callable[[], None]) -> QRadioButton:
    choice = named(QRadioButton(text), name, text)
    group.addButton(choice)
    choice.setChecked(is_on)
    choice.toggled.connect(lambda is_picked: on_pick() if is_picked else None)
    return choice
