"""The one small question that is asked where a file can be read in more than one way."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QLabel, QPushButton, QWidget

from cutline.data.dataset import Choices, Unclear
from cutline.data.roles.question import Answer, answers_to
from cutline.stats.matrix import Matrix, outcome_of
from cutline.text import formats
from cutline.ui.importing.question_previews import AnswerPreview, preview_of
from cutline.ui.widgets.banner import Banner
from cutline.ui.widgets.basics import button, card, column, label, link, named, row
from cutline.ui.widgets.task_banner import BannerTask
from cutline.ui.widgets.theme import theme

_CARD_WIDTH, _LEAST_WIDTH = 15, 26  # in lines of text
_MOST_CLASSES_SHOWN, _MOST_MARKERS_SHOWN = 3, 5
_LONGEST_CLASS = 11
_TINT = 0.22


class QuestionDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        unclear: Unclear,
        on_answer: Callable[[Choices], object],
        on_details: Callable[[], object],
        on_wizard: Callable[[], object] | None,
    ) -> None:
        """`on_wizard` is given for a table that may have no predictions yet."""
        super().__init__(parent)
        named(self, "question", "How to read the file")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Opening {' + '.join(source.title for source in unclear.table.sources)}")
        answers = answers_to(unclear)
        self._cards = [
            _AnswerCard(number, answer, partial(self._close_with, partial(on_answer, answer.choices)))
            for number, answer in enumerate(answers, 1)
        ]
        what = named(label(unclear.what, "heading", wrap=True), "questionText", "Question")
        hint = label(_hint(len(answers), on_wizard is not None), "muted", wrap=True)
        progress = Banner()
        cards = row(*((each, 1) for each in self._cards), spacing=10)
        ways_on = self._ways_on(on_details, on_wizard)
        self.setLayout(column(what, hint, 4, (cards, 1), progress, 4, row(*ways_on), margin=16, spacing=6))
        line = self.fontMetrics().height()
        self.setMinimumWidth(min(line * max(_LEAST_WIDTH, _CARD_WIDTH * len(answers) + 3), parent.width()))
        self._task = BannerTask(progress)
        self.finished.connect(self._task.cancel)
        if not answers:
            self.findChildren(QPushButton)[-1].setFocus()
        else:
            self._cards[0].take.setFocus()
            self._task.start(
                "Counting the cases",
                lambda progress: [preview_of(unclear.table, answer.choices, progress) for answer in answers],
                self._show_previews,
                lambda problem: self._show_previews([AnswerPreview(remark=problem.what)] * len(answers)),
            )

    def _ways_on(
        self, on_details: Callable[[], object], on_wizard: Callable[[], object] | None
    ) -> list[QWidget | None]:
        text = "None of these: choose in Details…" if self._cards else "Choose the columns in Details…"
        details = named(link(text, partial(self._close_with, on_details)), "questionDetails", "Details")
        cancel = button("Cancel", self.reject)
        if on_wizard is None:
            return [details, None, cancel]
        wizard = button(
            "Cross-validate it", partial(self._close_with, on_wizard), "secondary" if self._cards else "primary"
        )
        wizard.setDefault(not self._cards)
        return [details, None, cancel, named(wizard, "questionWizard", "Cross-validate it")]

    def _close_with(self, then: Callable[[], object]) -> None:
        self.accept()
        then()

    def _show_previews(self, previews: list[AnswerPreview]) -> None:
        for each, preview in zip(self._cards, previews, strict=True):
            each.show_preview(preview)
        QTimer.singleShot(0, self, self._fit)  # once the new labels are laid out

    def _fit(self) -> None:
        widest = max(each.minimumSizeHint().width() for each in self._cards)
        needed = self.width() + len(self._cards) * widest - sum(each.width() for each in self._cards)
        width = min(needed, self.screen().availableSize().width())
        if width > self.width():
            self.move(self.x() - (width - self.width()) // 2, self.y())
            self.setMinimumWidth(width)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


class _AnswerCard(QFrame):
    def __init__(self, number: int, answer: Answer, on_take: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("kind", "card")
        self.take: QPushButton = named(button("Read it this way", on_take), f"answer{number}", answer.title)
        self._grid = QGridLayout()
        self._grid.setVerticalSpacing(2)
        self._grid.setHorizontalSpacing(6)
        place = named(card(self._grid, ""), f"answerMatrix{number}", f"The matrix if {answer.title}")
        place.setMinimumHeight(6 * self.fontMetrics().height())
        title, reason = label(answer.title, "heading", wrap=True), label(str(answer.reason or ""), "muted", wrap=True)
        self.setLayout(column(title, reason, None, place, self.take, margin=10))

    def show_preview(self, preview: AnswerPreview) -> None:
        self._grid.setContentsMargins(0, 0, 0, 4)
        if preview.areas:
            for place, (name, area) in enumerate(preview.areas[:_MOST_MARKERS_SHOWN]):
                self._grid.addWidget(label(formats.shortened(name, 2 * _LONGEST_CLASS)), place, 0)
                self._grid.addWidget(label(f"AUC {formats.fixed(area, 2)}", "muted"), place, 1)
        elif preview.matrix is None:
            self._grid.addWidget(label(preview.remark, "caution", wrap=True), 0, 0)
        else:
            _fill(self._grid, preview.matrix)


def _hint(answers: int, may_lack_predictions: bool) -> str:
    if not answers:
        return "Cutline can fit models to this table and test them on cases that they have not seen."
    asked = "Which reading is right?" if answers > 1 else "Is this reading right?"
    return f"{asked} If the table has no predictions yet, cross-validate it." if may_lack_predictions else asked


def _fill(grid: QGridLayout, matrix: Matrix) -> None:
    """The commonest classes, with actual ones in rows."""
    if len(matrix.classes) > _MOST_CLASSES_SHOWN:
        matrix = matrix.arranged([matrix.classes[place] for place in (-matrix.actual_totals).argsort(kind="stable")])
    shown = matrix.classes[:_MOST_CLASSES_SHOWN]
    grid.addWidget(
        _centred("Predicted" if matrix.weighted is None else "Predicted (weighted)", "muted"), 0, 1, 1, len(shown)
    )
    grid.addWidget(label("Actual", "muted"), 1, 0)
    for place, name in enumerate(shown):
        short = formats.shortened(name, _LONGEST_CLASS)
        grid.addWidget(_centred(short), 1, place + 1)
        grid.addWidget(label(short), place + 2, 0)
        grid.setColumnStretch(place + 1, 1)
        for called in range(len(shown)):
            grid.addWidget(_cell(matrix, place, called), place + 2, called + 1)
    if len(shown) < len(matrix.classes):
        rest = formats.counted(len(matrix.classes) - len(shown), "more class", "more classes")
        grid.addWidget(_centred(f"and {rest}", "muted"), len(shown) + 2, 0, 1, len(shown) + 1)


def _cell(matrix: Matrix, actual: int, called: int) -> QLabel:
    cell = _centred(formats.count(float(matrix.cells[actual, called])))
    colour = "tp" if actual == called else "fn"
    if len(matrix.classes) == 2:
        colour = outcome_of(actual == 0, called == 0)
    tint = theme().look.colour(colour, _TINT).name(QColor.NameFormat.HexArgb)
    cell.setStyleSheet(f"background: {tint}; border-radius: 4px; padding: 4px;")
    return cell


def _centred(text: str, kind: str = "") -> QLabel:
    made = label(text, kind)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made
