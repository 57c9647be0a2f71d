"""What a step shows: the window's own matrix, metrics and curves, beside the lesson's pictures."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QBoxLayout, QFrame, QToolButton, QWidget

from cutline.charts.section import Grid
from cutline.lessons.scene import Plotted
from cutline.lessons.walk import Walk
from cutline.stats.metrics import METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.overview import metric_name
from cutline.study.study import Study
from cutline.ui.lessons.controls import Move
from cutline.ui.lessons.plot import Plot
from cutline.ui.lessons.tiles import Tiles
from cutline.ui.matrix.panel import MatrixPanel
from cutline.ui.pages.curves import CurvesPanel
from cutline.ui.panels.metric_table import MetricRow
from cutline.ui.panels.metrics import MetricsPanel, ShownMetrics
from cutline.ui.state.store import Edit, Store, Values
from cutline.ui.widgets.areas import holder
from cutline.ui.widgets.basics import column, label, named, of_kind, row
from cutline.ui.widgets.chart_view import ChartView
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.grid_view import GridView

Direction = QBoxLayout.Direction


class _LessonStore(Store):
    """Hands what the panels change to the lesson, and keeps no history. The user's own store is another one."""

    def __init__(self, parent: QWidget, adopt: Callable[[Study], None]) -> None:
        super().__init__(parent)
        self._adopt = adopt

    def show(self, evaluation: Evaluation) -> None:
        self.study, self.evaluation = evaluation.study, evaluation
        self.changed.emit()

    def _edit(self, name: str, edit: Callable[[Study], Study], merge: bool) -> None:
        self.preview(edit)

    def preview(self, edit: Edit[Values], /, *values: Values.args, **named: Values.kwargs) -> None:
        if self.study is not None:
            self._adopt(edit(self.study, *values, **named))


class _FewMetrics(MetricsPanel):
    """Only the step's own metrics: the summary and the rest would give answers away."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.keys: tuple[str, ...] = ()
        self._summary.hide()

    def present(self, result: ShownMetrics) -> None:
        super().present(result)
        self._more.hide()

    def compute(self, evaluation: Evaluation) -> ShownMetrics:
        return ShownMetrics(evaluation, [_metric_row(evaluation, key) for key in self.keys], "")


@guarded
class LessonStage(QFrame):
    def __init__(self, move: Move, adopt: Callable[[Study], None]) -> None:
        super().__init__()
        self._move = move
        self._walk: Walk | None = None
        self.store = _LessonStore(self, adopt)
        self.matrix, self.metrics = _read_only(MatrixPanel(self.store)), _FewMetrics(self.store)
        self._numbers = holder(column(self.matrix, (self.metrics, 100), None))
        self.tiles, self.grid = Tiles(), named(GridView(""), "lessonTable", "The lesson’s table")
        self.tiles.turned.connect(self._turn)
        self._waiting = label("Answer the question to see more.", "muted", wrap=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        # Plots take a moment to build, so each is made when a step first needs it.
        self.curves: CurvesPanel | None = None
        self.views: list[Plot] = []
        self._pictures = row((self.tiles, 1), (self._waiting, 1), spacing=4)
        right = column((self._pictures, 1), self.grid)
        of_kind(self, "card").setLayout(row((self._numbers, 1), (right, 1), margin=(12, 6, 10, 8), spacing=14))

    def present(self, walk: Walk) -> None:
        self._walk, shows = walk, walk.shows
        pictures = [walk.scene.pictures[name]() for name in shows if name in walk.scene.pictures]
        charts = [picture for picture in pictures if isinstance(picture, Plotted)]
        grid = next((picture for picture in pictures if isinstance(picture, Grid)), None)
        tiles = next((picture for picture in pictures if not isinstance(picture, Plotted | Grid)), None)
        if "curves" in shows and self.curves is None:
            self.curves = CurvesPanel(self.store)
            self._pictures.addWidget(self.curves, 1)
        if self.curves is not None:
            self.curves.pr.setVisible("matrix" not in shows)  # there is no room for both
        visible = {
            self.curves: "curves" in shows,
            self.metrics: "metrics" in shows,
            self._numbers: "matrix" in shows,
            self.tiles: tiles is not None,
            self.grid: grid is not None,
            self._waiting: not pictures and "curves" not in shows,
        }
        # A panel follows the store only while visible: none may meet a study that was meant for another.
        self._set_visible(visible, False)
        self.metrics.keys = walk.step.metrics
        if walk.evaluation is not None:
            self.store.show(walk.evaluation)
        self._set_visible(visible, True)
        if tiles:
            self.tiles.show_tiles(tiles, not walk.is_locked)
        if grid:
            self.grid.show_grid(grid)
        self._show_charts(walk, charts, stacked="matrix" in shows)

    def reset_zoom(self) -> None:
        for view in self.findChildren(ChartView):
            view.drawn.reset_zoom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        letter = self.fontMetrics().horizontalAdvance("0")
        self._numbers.setMaximumWidth(min(52 * letter, round(0.48 * self.width())))

    def _set_visible(self, wanted: dict[QWidget | None, bool], visible: bool) -> None:
        for widget, is_wanted in wanted.items():
            if widget is not None and is_wanted == visible:
                widget.setVisible(visible)

    def _show_charts(self, walk: Walk, charts: list[Plotted], stacked: bool) -> None:
        while len(self.views) < len(charts):
            self.views.append(Plot(self._move))
            self._pictures.addWidget(self.views[-1])
        self._pictures.setDirection(Direction.TopToBottom if stacked else Direction.LeftToRight)
        for index, view in enumerate(self.views):
            view.setVisible(index < len(charts))
            if index < len(charts):
                view.present(walk, charts[index])
                self._pictures.setStretchFactor(view, 2 + 3 * index if stacked else 1)

    def _turn(self, index: int) -> None:
        assert self._walk is not None
        picks = list(self._walk.values["picks"])
        picks[index] = 1 - picks[index]
        self._move(picks=picks)


def _metric_row(evaluation: Evaluation, key: str) -> MetricRow:
    """Of several classes, a metric that describes one is given for the positive class, and says so."""
    metric = METRICS[key]
    if metric.applies_to(evaluation.evidence):
        return MetricRow(metric_name(metric, evaluation), metric)
    return MetricRow(f"{metric.name}, {evaluation.positive}", metric, evaluation.positive)


def _read_only(panel: MatrixPanel) -> MatrixPanel:
    """In a lesson the counts follow the picture, so they cannot be typed over."""
    view = panel.view
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
    for header in (view.horizontalHeader(), view.verticalHeader()):
        header.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    for opener in panel.findChildren(QToolButton):
        if opener.menu() is panel.edit_menu:
            opener.hide()
    return panel
