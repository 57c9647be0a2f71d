"""The plain summary and the live metrics."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from PySide6.QtCore import QEvent, QModelIndex, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QHelpEvent
from PySide6.QtWidgets import QLabel, QToolTip

from cutline.stats.metric import Metric
from cutline.stats.metrics import (
    MAIN_PER_CLASS,
    METRICS,
    main_keys_for,
    metrics_for,
    per_class_metrics,
)
from cutline.study import edits
from cutline.study.agreement import agreement_metrics, has_truth
from cutline.study.evaluation import Evaluation
from cutline.study.overview import metric_name
from cutline.study.summary import summary
from cutline.text import formats
from cutline.ui.panels.metric_table import (
    COLUMNS,
    INTERVAL,
    NAME,
    NEW,
    VALUE,
    MetricModel,
    MetricRow,
    MetricTable,
)
from cutline.ui.panels.panel import Pace, Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import offer_copy
from cutline.ui.widgets.basics import ElidedLabel, column, label, link, named, row, tip
from cutline.ui.widgets.clipboard import copy_table
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.presenting import HiddenInPresentation
from cutline.ui.widgets.refusal import Field
from cutline.ui.widgets.theme import theme
from cutline.work.memo import Slow, without_waiting

_FEWEST_SPARE_ROWS = 6  # with less room than this left over, the list stays short
_LEAST_NAME = "No-information"


class ShownMetrics(NamedTuple):
    evaluation: Evaluation
    rows: list[MetricRow]
    summary: str


@guarded
class MetricsPanel(Panel[ShownMetrics]):
    pace = Pace.CATCHING_UP

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._shows_all = False
        self._room = 0  # in rows
        self._summary = named(_SteadyLabel(), "summary", "Summary")
        self._title = ElidedLabel("Metrics", "heading")
        self._more = named(link("Show all", self._toggle), "allMetrics", "Show all metrics")
        self._beta_name = label("β", "muted")
        self._beta = named(Field("", self._set_beta, letters=4), "beta", "β for F-beta")
        self._beta.setToolTip(tip("F-beta counts sensitivity β times as much as precision."))
        self._refill = QTimer(self, singleShot=True)
        self._refill.timeout.connect(self.refresh)
        self.model = MetricModel()
        self.view = self._table()
        head = row(self._title, None, self._beta_name, self._beta, self._more, spacing=4)
        self.setLayout(column(HiddenInPresentation(column(self._summary)), 6, head, (self.view, 1), spacing=0))
        theme().changed.connect(self._fit)

    def follow(self) -> None:
        """In a drag the values follow every frame, and the sentences and intervals a moment later."""
        evaluation = self.store.evaluation
        if evaluation is None or not self.store.is_mid_drag:
            self.refresh()
            return
        try:
            with without_waiting():
                _work_out_slow(evaluation, self.model.rows)
        except Slow:  # at another prevalence
            self.refresh()
        else:
            self.view.show_values(evaluation)
            self._show_title(evaluation)
            super().follow()

    def compute(self, evaluation: Evaluation) -> ShownMetrics:
        words = " ".join(summary(evaluation))
        if not has_truth(evaluation):
            return ShownMetrics(evaluation, list(_rows(evaluation, agreement_metrics(evaluation))), words)
        rows = list(_all_rows(evaluation) if self._shows_all else _main_rows(evaluation))
        if not self._shows_all and self._room - len(rows) >= _FEWEST_SPARE_ROWS:
            rows += _further_rows(evaluation, rows, self._room - len(rows))
        _work_out_slow(evaluation, rows)
        return ShownMetrics(evaluation, rows, words)

    def present(self, result: ShownMetrics) -> None:
        evaluation, rows, words = result
        self._summary.say(words, holds_height=self.store.is_dragging)
        self._more.setVisible(has_truth(evaluation))
        self._show_title(evaluation)
        was_corrected = self.model.is_corrected
        self._beta.show_value(formats.exact(evaluation.study.beta))
        if self.model.show_rows(evaluation, rows):
            for widget in (self._beta, self._beta_name):
                widget.setVisible(self._shows_all and has_truth(evaluation))
            self._fit()
        elif not self.store.is_dragging or was_corrected != self.model.is_corrected:
            self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._point_at(QModelIndex())
        elif isinstance(event, QHelpEvent) and watched is self.view.viewport():
            self._show_tip(self.view.indexAt(event.pos()))
            return True
        elif event.type() == QEvent.Type.Resize and watched is self.view.viewport():
            self._use_the_room()
        return False

    def _show_title(self, evaluation: Evaluation) -> None:
        share = evaluation.evidence.prevalence
        what_if = "" if share is None else f" if {formats.brief(100 * share)}% were positive"
        intervals = "" if self._shows_all else ", with 95% intervals"  # the field for β takes that room
        self._title.setText(f"Metrics{what_if or intervals}")

    def _use_the_room(self) -> None:
        self._fit()
        room = self.view.viewport().height() // self.view.verticalHeader().defaultSectionSize()
        if room != self._room and not self.store.is_dragging:
            self._room = room
            self._refill.start()

    def _table(self) -> MetricTable:
        view = named(MetricTable(self.model), "metrics", "Metrics")
        view.entered.connect(self._point_at)
        view.viewportEntered.connect(lambda: self._point_at(QModelIndex()))
        view.clicked.connect(self._explain)
        view.selectionModel().currentRowChanged.connect(self._explain)
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)
        offer_copy(view, self._copy)
        return view

    def _fit(self) -> None:
        metrics, model = QFontMetrics(theme().font()), self.model
        rows = [line for line in model.rows[:60] if line.metric]

        def widest(column: int, least: str) -> int:
            return max(
                metrics.horizontalAdvance(text) for text in (least, *(model.text(line, column) for line in rows))
            )

        is_corrected, room = model.is_corrected, self.view.viewport().width()
        name, value = widest(NAME, "") + 12, round(1.15 * widest(VALUE, "100.0%")) + 12
        interval = self.view.text_width = round(0.92 * widest(INTERVAL, "00.0–100.0%")) + 16
        new = value if is_corrected else 0
        # Short of room, long names are cut first. Then the intervals go, which pointing still shows.
        has_intervals = room - value - new - interval >= min(name, metrics.horizontalAdvance(_LEAST_NAME))
        name = min(name, room - value - new - interval) if has_intervals else room - value - new
        for at, width in zip(COLUMNS, (name, value, room - name - value - new, new), strict=True):
            self.view.setColumnHidden(at, width <= 0)
            self.view.setColumnWidth(at, max(width, 0))
        self.view.horizontalHeader().setVisible(is_corrected)
        self.view.verticalHeader().setDefaultSectionSize(round(metrics.capHeight() * 2.65))

    def _toggle(self) -> None:
        self._shows_all = not self._shows_all
        self._more.setText("Show fewer" if self._shows_all else "Show all")
        self.refresh()

    def _set_beta(self, text: str) -> None:
        self.store.edit("Change β", edits.set_beta, formats.parse_number(text))

    def _point_at(self, index: QModelIndex) -> None:
        line = self.model.rows[index.row()] if index.isValid() else MetricRow("")
        self.view.marked = index.row()
        self.view.viewport().update()
        self.store.pointed_at.emit(line.metric and (line.metric, line.for_class))

    def _explain(self, index: QModelIndex) -> None:
        """What pointing gives a mouse, for the keyboard and for a click."""
        if index.isValid() and self.view.hasFocus():
            self._point_at(index)
            self._show_tip(index)

    def _show_tip(self, index: QModelIndex) -> None:
        """Beside the list, so that it hides none of the figures."""
        area, line = self.view.viewport(), self.view.visualRect(index)
        line.setLeft(0)
        line.setRight(area.width())
        QToolTip.showText(area.mapToGlobal(line.topRight()), index.data(Qt.ItemDataRole.ToolTipRole) or "", area, line)

    def _copy(self) -> None:
        columns = COLUMNS if self.model.is_corrected else COLUMNS[:NEW]
        lines = [[self.model.text(line, at) for at in columns] for line in self.model.rows]
        copy_table([self.model.headings[: len(columns)], *lines])


@guarded
class _SteadyLabel(QLabel):
    """Wrapped text that does not shrink during a drag, so that the table below it stays still."""

    def __init__(self) -> None:
        super().__init__()
        self._height = 0
        self._holds_height = False
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setContentsMargins(0, 2, 0, 0)

    def say(self, text: str, holds_height: bool) -> None:
        if holds_height != self._holds_height:
            self._holds_height = holds_height
            self.updateGeometry()  # a drag may end on the very same words
        self.setText(text)

    def heightForWidth(self, width: int) -> int:
        needed = super().heightForWidth(width)
        if width == self.width():
            needed = self._height = max(needed, self._height) if self._holds_height else needed
        return needed

    def sizeHint(self) -> QSize:
        return QSize(200, self._height)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 0)


def _work_out_slow(evaluation: Evaluation, rows: list[MetricRow]) -> None:
    """The others are quick, and wait until they are scrolled into view."""
    for line in rows:
        if line.metric and line.metric.needs_scores:
            evaluation.estimate(line.metric.key, line.for_class)


def _rows(evaluation: Evaluation, metrics: Iterable[Metric], for_class: str | None = None) -> Iterator[MetricRow]:
    return (MetricRow(metric_name(metric, evaluation, for_class), metric, for_class) for metric in metrics)


def _class_rows(evaluation: Evaluation, name: str, metrics: Iterable[Metric]) -> Iterator[MetricRow]:
    yield MetricRow(f"{formats.quoted(name, 30)} against the rest")
    yield from _rows(evaluation, metrics, name)


def _main_rows(evaluation: Evaluation) -> Iterator[MetricRow]:
    keys = main_keys_for(evaluation.evidence)
    if evaluation.scores is None:  # a dash would waste one of few rows
        keys = tuple("mcc" if key == "roc_auc" else key for key in keys)
    yield from _rows(evaluation, (METRICS[key] for key in keys))
    if not evaluation.is_binary:
        yield from _class_rows(evaluation, evaluation.positive, (METRICS[key] for key in MAIN_PER_CLASS))


def _further_rows(evaluation: Evaluation, shown: list[MetricRow], room: int) -> list[MetricRow]:
    """To fill a tall window. Only those of the counts, which never make the list wait."""
    others = (row for row in _all_rows(evaluation) if row.metric and not row.metric.needs_scores and row not in shown)
    of_the_whole = list(islice(takewhile(lambda row: row.for_class is None, others), room - 1))
    return [MetricRow("More"), *of_the_whole] if of_the_whole else []


def _all_rows(evaluation: Evaluation) -> Iterator[MetricRow]:
    for group, metrics in groupby(metrics_for(evaluation.evidence), lambda metric: metric.group):
        yield MetricRow(group)
        yield from _rows(evaluation, metrics)
    if not evaluation.is_binary:
        yield from _class_rows(evaluation, evaluation.positive, per_class_metrics())
        for name in evaluation.matrix.classes:
            if name != evaluation.positive:
                yield from _class_rows(evaluation, name, (METRICS[key] for key in MAIN_PER_CLASS))
