"""What the parts of a page are made of: a section, and controls under its sentences."""

from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from cutline.analyses.analysis import Part
from cutline.charts.section import Section
from cutline.study.evaluation import Evaluation
from cutline.text.problems import Problem
from cutline.ui.panels.panel import EvaluationPanel, Pace, Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import make_opaque, set_filling
from cutline.ui.widgets.basics import button, column
from cutline.ui.widgets.chart_view import ChartView
from cutline.ui.widgets.grid_view import GridView
from cutline.ui.widgets.section_view import SectionColumn

PartView = Callable[[Store, Part], QWidget]


class Controls(EvaluationPanel):
    """Widgets that show settings. A drag changes none of those."""

    def present(self, evaluation: Evaluation) -> None:
        if not self.store.is_dragging:
            self.show_settings(evaluation)

    def show_settings(self, evaluation: Evaluation) -> None:
        raise NotImplementedError


class SectionPanel(Panel[Section]):
    """Shows the section that `build` makes, or else its Problem, with `controls` under the sentences.

    `on_chart(index, view)` and `on_grid(index, view)` are called once for each plot and table, to tie up drags and
    clicks. It follows every frame of a drag in one of its own plots.
    """

    pace = Pace.CATCHING_UP

    def __init__(
        self,
        store: Store,
        build: Callable[[Evaluation], Section],
        controls: QWidget | None = None,
        on_chart: Callable[[int, ChartView], object] | None = None,
        on_grid: Callable[[int, GridView], object] | None = None,
    ) -> None:
        super().__init__(store)
        self._build, self._on_chart = build, on_chart
        self.view = SectionColumn(self._tie, on_grid, controls)
        self.setLayout(column(self.view))
        make_opaque(self)
        self.release()

    def compute(self, evaluation: Evaluation) -> Section:
        try:
            return self._build(evaluation)
        except Problem as problem:
            return Section("", "", (problem.in_window,))

    def present(self, section: Section) -> None:
        self.view.show_section(section, steady=self.store.is_dragging)
        set_filling(self, self.view.can_grow)

    def release(self) -> None:
        self.view.clear()
        self.view.show_section(Section("", "", (" ",)))  # a line's room for "Working…"

    def _tie(self, index: int, view: ChartView) -> None:
        view.dragged.connect(lambda: setattr(self, "pace", Pace.EVERY_FRAME))
        view.dropped.connect(lambda: setattr(self, "pace", Pace.CATCHING_UP))
        if self._on_chart is not None:
            self._on_chart(index, view)


def plain(store: Store, part: Part) -> QWidget:
    return SectionPanel(store, part.build)


def controlled(controls: Callable[[Store], QWidget]) -> PartView:
    """A part's section with these controls."""
    return lambda store, part: SectionPanel(store, part.build, controls(store))


def small_button(text: str, on_click: Callable[[], object] | QMenu) -> QPushButton:
    if not isinstance(on_click, QMenu):
        return button(text, on_click, "small")
    made = button(f"{text} ▾", lambda: on_click.popup(made.mapToGlobal(made.rect().bottomLeft())), "small")
    on_click.setParent(made, on_click.windowFlags())
    return made
