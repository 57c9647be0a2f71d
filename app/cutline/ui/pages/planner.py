"""The planner's aim and assumptions, and the sentence for a protocol."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from cutline.analyses.analysis import Part
from cutline.analyses.planner import assumptions
from cutline.analyses.planner.assumptions import AIMS, ASSUMPTIONS, Aim, StudyPlan
from cutline.analyses.planner.sizes import size_of
from cutline.charts.section import Section
from cutline.study.evaluation import Evaluation
from cutline.text.problems import Problem
from cutline.ui.pages.parts import SectionPanel
from cutline.ui.panels.panel import Pace, Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import holder
from cutline.ui.widgets.basics import DropDown, column, label, link, named, row
from cutline.ui.widgets.clipboard import confirm
from cutline.ui.widgets.refusal import Field

_CHANGE = "Change the plan"


def planner_view(store: Store, part: Part) -> QWidget:
    def without_protocol(evaluation: Evaluation) -> Section:
        """The controls show that sentence, below the figures that it comes from."""
        section = part.build(evaluation)
        return replace(section, sentences=section.sentences[:-1])

    return SectionPanel(store, without_protocol, PlannerControls(store))


class _Shown(NamedTuple):
    plan: StudyPlan
    figures: dict[str, float]
    protocol: str


class PlannerControls(Panel[_Shown]):
    pace = Pace.AT_THE_END

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._aim = named(DropDown[Aim]("", store.editor(_CHANGE, assumptions.set_aim), 24, 40), "planAim", "Aim")
        self._back = link("Back to the data’s figures", store.editor(_CHANGE, assumptions.without_assumptions))
        self._fields: dict[str, tuple[QWidget, Field]] = {}
        for key, assumption in ASSUMPTIONS.items():
            field = Field(assumption.name, partial(store.editor(_CHANGE, assumptions.assume), key))
            field.setObjectName(f"plan-{key}")
            name = label(assumption.name, "muted")
            self._fields[key] = holder(column(name, field, spacing=1)), field
        fields = row(*(part for part, _ in self._fields.values()), None, spacing=14)
        self._protocol = named(label(wrap=True), "protocol", "The sentence for a protocol")
        self._protocol.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._copy = named(link("Copy", self._copy_protocol), "copyProtocol", "Copy the sentence")
        heading = row(label("For a protocol", "heading"), self._copy, None)
        self._sentence = holder(column(heading, self._protocol, spacing=2))
        self.setLayout(column(row(label("Aim"), self._aim, self._back, None), fields, self._sentence))

    def compute(self, evaluation: Evaluation) -> _Shown:
        try:
            protocol = size_of(evaluation).protocol
        except Problem:  # the section says why
            protocol = ""
        return _Shown(assumptions.plan_of(evaluation.study), assumptions.figures_of(evaluation), protocol)

    def present(self, shown: _Shown) -> None:
        self._aim.offer([(name, aim) for aim, (name, _) in AIMS.items()], shown.plan.aim)
        self._back.setVisible(bool(shown.plan.assumed))
        for key, (part, field) in self._fields.items():
            part.setVisible(key in shown.figures)
            if key in shown.figures:
                field.show_value(ASSUMPTIONS[key].text(shown.figures[key]))
        self._protocol.setText(shown.protocol)
        self._sentence.setVisible(bool(shown.protocol))

    def _copy_protocol(self) -> None:
        QGuiApplication.clipboard().setText(self._protocol.text())
        confirm(self._copy, "Copied")
