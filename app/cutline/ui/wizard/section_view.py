"""Any Section in the window: its sentences, cautions, charts and tables, scrolling if they must."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QLayout, QSizePolicy, QWidget

from cutline.charts.chart import Chart
from cutline.charts.section import Grid, Section
from cutline.ui.faults import guarded
from cutline.ui.widgets.basics import Part, card, column, label
from cutline.ui.widgets.chart_view import ChartView
from cutline.ui.widgets.grid_view import GridView
from cutline.ui.wizard.parts import scrolling

_MOST_ROWS = 24
_CHARTS_ACROSS = 3


def words(text: str, kind: str = "") -> QLabel:
    widget = label(text, kind, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def chart_view(chart: Chart, lines: int = 13) -> ChartView:
    view = ChartView(chart.title)
    view.setMinimumHeight(max(lines, round(1.25 * len(chart.y.ticks or ())) + 5) * view.fontMetrics().height())
    view.show_chart(chart)
    return view


@guarded
class _WholeGrid(GridView):
    """As tall as its rows, with the spare width given to a last column of text."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid.title, _MOST_ROWS)
        self.show_grid(grid)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        if len(grid.rows) and isinstance(grid.rows[0][-1], str):
            self.setColumnWidth(len(grid.headers) - 1, 0)
            self.horizontalHeader().setStretchLastSection(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        too_wide = self.horizontalHeader().length() > self.viewport().width()
        self.setFixedHeight(self.sizeHint().height() + too_wide * self.horizontalScrollBar().sizeHint().height())


def grid_block(grid: Grid) -> QLayout:
    return column(
        words(grid.title, "heading"), _WholeGrid(grid), *([words(grid.note, "muted")] * bool(grid.note)), spacing=4
    )


def section_parts(section: Section, charts_first: bool = True) -> list[Part]:
    plots = QGridLayout()
    across = 2 if len(section.charts) == 4 else _CHARTS_ACROSS
    for place, chart in enumerate(section.charts):
        plots.addWidget(chart_view(chart), *divmod(place, across))
    charts: list[Part] = [(plots, 100)] if section.charts else []
    grids: list[Part] = [grid_block(grid) for grid in section.grids]
    cautions = (
        [card(column(*map(words, section.cautions), margin=(10, 6, 10, 6), spacing=3), "warning")]
        if section.cautions
        else []
    )
    return [*map(words, section.sentences), *cautions, *(charts + grids if charts_first else grids + charts)]


def sheet(*parts: Part) -> QWidget:
    """Parts on a card that scrolls."""
    return scrolling(card(column(*parts, None, margin=12, spacing=8)))
