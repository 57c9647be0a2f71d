"""What the window shows while nothing is open."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QLayout, QPushButton, QScrollArea, QWidget

from cutline.assets import resource
from cutline.study.samples import samples
from cutline.ui.state.settings import recent_files
from cutline.ui.widgets.basics import (
    ElidedLabel,
    button,
    card,
    column,
    discard_widgets,
    label,
    named,
    of_kind,
    row,
    tip,
)
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.theme import theme

PITCH = "How good is a classifier really, and where should its cut-off go?"
_MOST_RECENT = 5


@guarded
class StartPage(QScrollArea):
    sample_chosen = Signal(object)
    file_chosen = Signal(object)

    def __init__(self, open_file: QAction, others: Sequence[tuple[str, QAction]]) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(QIcon(str(resource("icons", "cutline.png"))).pixmap(QSize(56, 56)))
        pitch = label(PITCH, "muted")
        head = row(logo, column(label("Cutline", "display"), pitch, spacing=0), None, spacing=14)
        invitation = label("Drop a file of predictions here", "title")
        kinds = label(
            "A table with the actual class and a prediction or score: CSV, Excel and more. Or paste it.", "muted", True
        )
        for words in (invitation, kinds):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = [
            button("Open a file…", open_file.trigger, "primary"),
            *(button(text, a.trigger) for text, a in others),
        ]
        drop = card(column(invitation, kinds, 8, row(None, *buttons, None, spacing=10), margin=24), "drop")
        examples = [
            _Entry(sample.title, sample.about, sample.credit, partial(self.sample_chosen.emit, sample))
            for sample in samples()
        ]
        self._recent = column(spacing=4)
        lists = row(
            (_titled("Try a sample", column(*examples, spacing=4)), 3),
            (_titled("Recent files", self._recent), 2),
            spacing=14,
        )
        self._body = body = QWidget()
        self._fit()
        theme().changed.connect(self._fit)
        body.setLayout(column(head, drop, lists, spacing=14))
        page = QWidget()
        page.setLayout(column(None, row(None, (body, 100), None), None, margin=14))
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        named(self, "startPage", "Start page").setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def showEvent(self, event: QShowEvent) -> None:
        self.list_recent()

    def _fit(self) -> None:
        self._body.setMaximumWidth(round(920 * theme().text_scale))

    def list_recent(self) -> None:
        discard_widgets(self._recent)
        paths = recent_files()[:_MOST_RECENT]
        for path in paths:
            self._recent.addWidget(_Entry(path.name, str(path.parent), str(path), partial(self.file_chosen.emit, path)))
        if not paths:
            nothing = label(
                "Files that you open will be listed here. They never leave this computer.", "muted", wrap=True
            )
            nothing.setContentsMargins(8, 4, 8, 4)
            self._recent.addWidget(nothing)


@guarded
class _Entry(QPushButton):
    def __init__(self, title: str, about: str, more: str, on_click: Callable[[], None]) -> None:
        super().__init__()
        of_kind(self, "entry").setAccessibleName(title)
        self.setAutoDefault(True)
        self.setToolTip(tip(more))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        words = column(ElidedLabel(title, "link"), ElidedLabel(about, "muted"), spacing=0)
        self._lines = row((words, 1), label("Open ›", "link"), margin=(10, 4, 10, 4))
        self.setLayout(self._lines)
        self.clicked.connect(lambda: on_click())

    def sizeHint(self) -> QSize:
        return QSize(200, self._lines.sizeHint().height())


def _titled(title: str, content: QLayout) -> QFrame:
    heading = label(title, "title")
    heading.setContentsMargins(8, 0, 0, 0)
    return card(column(heading, content, None, margin=10, spacing=4))
