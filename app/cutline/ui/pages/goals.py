"""Four goals for the cut-off, each with what it would come to, over the trade-off between them."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QRadioButton, QWidget

from cutline.analyses.analysis import Part
from cutline.analyses.goals import GOALS, Goal, Prospect, goals_section, prospects, set_miss_cost
from cutline.stats.rules import RULES, Rule
from cutline.study import edits
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.ui.pages.dragging import threshold_plots, typed_rule
from cutline.ui.pages.parts import SectionPanel
from cutline.ui.panels.panel import Pace, Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import ElidedLabel, column, label, named, of_kind, row, tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.refusal import Field

_CHOOSE = "Choose a goal"


def goals_view(store: Store, _: Part) -> QWidget:
    return SectionPanel(store, goals_section, _Goals(store), threshold_plots(store, "tradeOffPlot"))


@guarded
class _Goals(Panel[list[Prospect]]):
    pace = Pace.AT_THE_END

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._cards = [_Card(store, goal) for goal in GOALS]
        self._grid, self._across = QGridLayout(self), 0
        self._grid.setContentsMargins(0, 2, 0, 2)
        self._arrange()

    def compute(self, evaluation: Evaluation) -> list[Prospect]:
        return prospects(evaluation)

    def present(self, result: list[Prospect]) -> None:
        for card, prospect in zip(self._cards, result, strict=True):
            card.show_prospect(prospect)
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        """In one row if they fit, else in two."""
        needed = sum(card.sizeHint().width() + self._grid.spacing() for card in self._cards)
        across = len(self._cards) if needed <= self.width() else 2
        if across != self._across:
            self._across = across
            for place, card in enumerate(self._cards):
                self._grid.addWidget(card, *divmod(place, across))


@guarded
class _Card(QFrame):
    def __init__(self, store: Store, goal: Goal) -> None:
        super().__init__()
        self._store, self._rule = store, Rule(goal.rule)
        self._choice = of_kind(named(QRadioButton(goal.name), f"goal-{goal.rule}", goal.name), "heading")
        self._choice.setAutoExclusive(False)
        self._choice.clicked.connect(lambda: self._use(self._rule))
        self._field = named(Field("", self._enter, letters=4), f"goalValue-{goal.rule}", f"{goal.before} {goal.after}")
        self._value = label(goal.before), self._field, label(goal.after)
        self._elsewhere, self._outcome = ElidedLabel("As set under In practice"), ElidedLabel(kind="muted")
        value = row(*self._value, self._elsewhere, None, spacing=4)
        self.setLayout(column(self._choice, (value, 1), self._outcome, margin=(8, 4, 4, 4), spacing=1))
        self.setToolTip(tip(RULES[goal.rule].meaning))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_prospect(self, prospect: Prospect) -> None:
        self._rule = prospect.rule
        self._choice.setChecked(prospect.is_in_use)
        of_kind(self, "info" if prospect.is_in_use else "card")
        self._field.show_value(prospect.value)
        for widget in self._value:
            widget.setVisible(bool(prospect.value))
        self._elsewhere.setHidden(bool(prospect.value))
        self._outcome.setText(prospect.outcome)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._choice.click()

    def _enter(self, text: str) -> None:
        if self._rule.key == "cost":
            self._store.edit(_CHOOSE, set_miss_cost, formats.parse_number(text))
        else:
            self._use(typed_rule(self._rule.key, text))

    def _use(self, rule: Rule) -> None:
        if evaluation := self._store.evaluation:
            self._store.edit(_CHOOSE, edits.set_rule, rule, evaluation.positive)
