"""The table of markers with its controls, and the ticks that combine markers."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from cutline.analyses.compare.combination import can_combine, combined, set_ticked, ticked
from cutline.analyses.compare.contenders import Contender, contenders
from cutline.analyses.compare.markers import markers_on_page, markers_section, set_specificity, specificity_of
from cutline.analyses.compare.model_edits import turn_model
from cutline.charts.section import Section
from cutline.report.tables import printed
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.formats import quoted, share_text, shortened
from cutline.text.problems import Problem
from cutline.ui.pages.compare import AddModel
from cutline.ui.pages.dragging import typed_share
from cutline.ui.pages.file_strip import FileStrip
from cutline.ui.pages.parts import SectionPanel, small_button
from cutline.ui.panels.panel import Pace, Panel
from cutline.ui.state.jobs import Job
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import holder
from cutline.ui.widgets.basics import column, label, literal, named, row, tip
from cutline.ui.widgets.clipboard import TableTexts, confirm, copy_texts, printed_texts
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.picture_menu import save_picture
from cutline.ui.widgets.refusal import Field, refuse
from cutline.ui.widgets.wrapping import WrappingRow
from cutline.work.progress import Progress


def markers_view(store: Store) -> SectionPanel:
    panel: SectionPanel = SectionPanel(store, markers_on_page, _TableControls(store, lambda: panel.view.section))
    return panel


class _TableControls(Panel[tuple[Evaluation, list[Contender]]]):
    pace = Pace.AT_THE_END

    def __init__(self, store: Store, section: Callable[[], Section | None]) -> None:
        super().__init__(store)
        self._models: list[Contender] = []
        self._section, self._directions, strip = section, QMenu(), FileStrip(store)
        self._directions.aboutToShow.connect(self._fill_directions)
        self._turn = named(small_button("Direction", self._directions), "markerDirection", "Turn a marker round")
        self._specificity = named(Field("", self._enter, 6), "fixedSpecificity", "The fixed specificity")
        self._fixed = holder(row(4, label("Sensitivity at specificity"), self._specificity))
        self._copy = named(small_button("Copy for Word", self._copy_table), "copyMarkers", "Copy the table for Word")
        self._copy.setToolTip(tip("The whole table with its notes, set as a journal prints it."))
        figure = named(small_button("Save figure…", self._save_figure), "saveMarkerFigure", "Save the figure")
        self._combine = named(small_button("Combine", _TickMenu(store, strip)), "combineMarkers", "Combine markers")
        buttons = WrappingRow()
        controls = (AddModel(store, strip), self._turn, self._combine, self._fixed, self._copy, figure)
        buttons.hold([holder(row(each, margin=(0, 1, 6, 1))) for each in controls])
        self.setLayout(column(buttons, strip))

    def compute(self, evaluation: Evaluation) -> tuple[Evaluation, list[Contender]]:
        scored = [model for model in contenders(evaluation, lenient=True) if model.is_scored]
        _ = [model.seems_reversed for model in scored]
        return evaluation, scored

    def release(self) -> None:
        self._models = []

    def present(self, result: tuple[Evaluation, list[Contender]]) -> None:
        evaluation, self._models = result
        study = evaluation.study
        self._combine.setVisible(can_combine(evaluation))
        self._turn.setVisible(bool(self._models) and study.holdout is None)
        self._fixed.setVisible(bool(self._models))
        self._specificity.show_value(share_text(specificity_of(study)))

    def _fill_directions(self) -> None:
        self._directions.clear()
        doubtful = [model for model in self._models if model.seems_reversed]
        if len(doubtful) > 1:
            text = f"Turn round all {formats.count(len(doubtful))} with an AUC under one half"
            self._directions.addAction(text, partial(self._turn_round, doubtful))
        for model in self._models:
            own = model.evaluation
            other = "high" if own.sweep and own.sweep.low_is_positive else "low"
            text = f"{shortened(model.name, 40)}: make {other} values point to {quoted(own.positive, 20)}"
            self._directions.addAction(literal(text), partial(self._turn_round, [model]))

    def _turn_round(self, models: list[Contender]) -> None:
        def turned(study: Study) -> Study:
            for model in models:
                study = turn_model(study, model.source, model.evaluation.index)
            return study

        self.store.edit("Turn the score round", turned)

    def _enter(self, text: str) -> None:
        self.store.edit("Change the fixed specificity", set_specificity, typed_share(text))

    def _copy_table(self) -> None:
        def done(texts: TableTexts) -> None:
            copy_texts(texts)
            confirm(self._copy, "Copied the table")

        if (evaluation := self.store.evaluation) is not None:
            Job(
                self,
                lambda _: printed_texts(printed(markers_section(evaluation).grids[0])),
                done,
                partial(refuse, self._copy),
            )

    def _save_figure(self) -> None:
        if (section := self._section()) and section.charts:
            save_picture(self, section.charts[0])


@guarded
class _TickMenu(QMenu):
    """The markers to combine. It stays open, so that several can be ticked while the curve follows."""

    def __init__(self, store: Store, strip: FileStrip) -> None:
        super().__init__()
        self._store, self._strip = store, strip
        self.aboutToShow.connect(self._fill)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        tick = self.actionAt(event.position().toPoint())
        if tick is not None and tick.isCheckable():
            tick.trigger()
        else:
            super().mouseReleaseEvent(event)

    def _fill(self) -> None:
        self.clear()
        if (evaluation := self._store.evaluation) is None:
            return
        self.addAction("Tick two or more").setEnabled(False)
        for index, model in enumerate(evaluation.models):
            tick = self.addAction(literal(shortened(model.name, 40)))
            tick.setCheckable(True)
            tick.setChecked(index in ticked(evaluation.study))
            tick.toggled.connect(self._combine)

    def _combine(self) -> None:
        """The fit comes before the edit, so that cancelling it leaves the study as it was."""
        study, chosen = self._store.study, {index for index, tick in enumerate(self.actions()[1:]) if tick.isChecked()}
        assert study is not None

        def fit(progress: Progress) -> None:
            with suppress(Problem):  # the page will say what stands in the way
                combined(Evaluation(set_ticked(study, chosen)), progress)

        edit = self._store.editor("Change what is combined", set_ticked)
        self._strip.run("Combining the markers", fit, lambda _: edit(chosen))
