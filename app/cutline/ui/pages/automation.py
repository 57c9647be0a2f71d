"""Automate or review: a goal, or a confidence that is typed or dragged along the curve."""

import numpy as np
from PySide6.QtWidgets import QWidget

from cutline.analyses.analysis import Part
from cutline.analyses.automation.choice import automation_of, set_confidence, set_goal, threshold_of
from cutline.analyses.automation.sections import curve_of
from cutline.analyses.top_class import top_class
from cutline.analyses.what_if import on_file
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text import formats
from cutline.ui.pages.dragging import STEPS_ACROSS, typed_share
from cutline.ui.pages.parts import SectionPanel, small_button
from cutline.ui.panels.panel import Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import label, named, row
from cutline.ui.widgets.chart_view import ChartView
from cutline.ui.widgets.refusal import Field

_MOVE, _GOAL = "Move the confidence", "Set the accuracy to automate at"


def automation_view(store: Store, part: Part) -> QWidget:
    def tie(_: int, view: ChartView) -> None:
        named(view, "automationPlot", "").set_draggable(True)
        view.dragged.connect(lambda share, _: store.preview(_at_share, share))
        view.dropped.connect(lambda share, _: store.edit(_MOVE, _at_share, share))
        view.stepped.connect(lambda presses: store.continue_edit(f"{_MOVE} by key", _stepped, presses))

    return SectionPanel(store, part.build, _Controls(store), tie)


def _at_share(study: Study, share: float) -> Study:
    evaluation = on_file(Evaluation(study))
    top, (right, wrong) = top_class(evaluation), curve_of(evaluation)
    nearest = np.abs(right + wrong - share * top.total).argmin()
    return set_confidence(study, top.sweep.threshold_for(right[nearest], wrong[nearest]))


def _stepped(study: Study, presses: int) -> Study:
    evaluation = on_file(Evaluation(study))
    sweep, start = top_class(evaluation).sweep, threshold_of(evaluation)
    steps = -presses * max(1, len(sweep) // STEPS_ACROSS)
    return set_confidence(study, sweep.stepped(sweep.extent[1] if start is None else start, steps))


class _Controls(Panel[tuple[Evaluation, float | None]]):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._goal = named(Field("", self._enter_goal, 6), "automationGoal", "The least accuracy")
        self._confidence = named(
            Field("", self._enter_confidence), "automationFrom", "The lowest confidence to automate"
        )
        self._back = small_button("Back to the goal", lambda: self._enter_goal(self._goal.text()))
        parts = (label("At least"), self._goal, label("accurate, or drag: confidence ≥"), self._confidence, self._back)
        self.setLayout(row(*parts, None))

    def compute(self, evaluation: Evaluation) -> tuple[Evaluation, float | None]:
        return evaluation, threshold_of(on_file(evaluation))

    def present(self, result: tuple[Evaluation, float | None]) -> None:
        evaluation, threshold = result
        wanted = automation_of(evaluation.study)
        self._goal.show_value(formats.share_text(wanted.goal))
        self._confidence.show_value("" if threshold is None else formats.exact(threshold))
        if not self.store.is_dragging:
            self._back.setVisible(wanted.threshold is not None)

    def _enter_goal(self, text: str) -> None:
        self.store.edit(_GOAL, set_goal, typed_share(text))

    def _enter_confidence(self, text: str) -> None:
        self.store.edit(_MOVE, set_confidence, formats.parse_number(text))
