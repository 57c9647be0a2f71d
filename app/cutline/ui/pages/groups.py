"""The controls for splitting the cases by a column."""

from cutline.analyses.attributes import describing_columns
from cutline.analyses.groups.gaps import measures, shown_measure
from cutline.analyses.groups.own_cutoffs import rules_offered
from cutline.analyses.groups.splitting import (
    Grouping,
    edges_of,
    grouping_of,
    set_edges,
    set_group,
    set_group_rule,
    set_measure,
)
from cutline.analyses.what_if import on_file
from cutline.stats.rules import Rule, rule_title
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.ui.pages.parts import Controls
from cutline.ui.panels.panel import Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import DropDown, label, named, row, tip
from cutline.ui.widgets.refusal import Field


class GroupingControls(Controls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._column = named(
            DropDown[str | None]("", store.editor("Change the groups", set_group), 12), "group", "Split by"
        )
        pick = store.editor("Change the groups’ measure", set_measure)
        self._name, self._measure = label("Compare on"), named(DropDown("", pick, 14, 40), "groupMeasure", "Compare on")
        self.setLayout(row(label("Split by"), self._column, _Ranges(store), 12, self._name, self._measure, None))

    def show_settings(self, evaluation: Evaluation) -> None:
        data, grouping = evaluation.study.data, evaluation.study.setting(Grouping)
        current = grouping.column if grouping else None
        names = dict.fromkeys(filter(None, [*(describing_columns(data) if data else ()), current]))
        nothing = "(choose a column)" if names else "(no other column)"
        self._column.offer([("(nothing)" if current else nothing, None), *((name, name) for name in names)], current)
        self.setEnabled(bool(names))
        for widget in (self._name, self._measure):
            widget.setVisible(grouping is not None)
        self._measure.offer([(each.name, each.key) for each in measures(evaluation)], shown_measure(evaluation).key)


class _Ranges(Panel[tuple[float, ...] | None]):
    """Where a column of numbers is cut. It is empty for any other column."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._name, self._field = label("cut at"), Field("Where the ranges start", self._enter, 16)
        self._field.setObjectName("groupRanges")
        self._field.setPlaceholderText("each value")
        self._field.setToolTip(tip("Type the numbers at which the ranges start. Clear them to start again."))
        self.setLayout(row(self._name, self._field))
        self.present(None)

    def compute(self, evaluation: Evaluation) -> tuple[float, ...] | None:
        try:
            return edges_of(on_file(evaluation))
        except Problem:  # the section says why
            return None

    def present(self, edges: tuple[float, ...] | None) -> None:
        self._name.setVisible(edges is not None)
        self._field.setVisible(edges is not None)
        self._field.show_value(formats.number_list(edges or ()))

    def _enter(self, text: str) -> None:
        self.store.edit("Change the groups’ ranges", set_edges, formats.split_numbers(text))


class GroupRuleControls(Controls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        pick = store.editor("Change each group’s cut-off", set_group_rule)
        self._rule = named(DropDown[Rule | None]("", pick, 14, 40), "groupRule", "Goal for each group")
        self.setLayout(row(label("Goal for each group"), self._rule, None))

    def show_settings(self, evaluation: Evaluation) -> None:
        if evaluation.study.setting(Grouping) is not None:
            goals = ((rule_title(rule), rule) for rule in rules_offered(evaluation))
            self._rule.offer([("(none)", None), *goals], grouping_of(evaluation).rule)
