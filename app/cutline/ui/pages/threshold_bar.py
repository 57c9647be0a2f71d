"""The threshold as a number, the rule behind it, and which way the score points."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from cutline.stats.rules import RULES, Rule, checked
from cutline.study import edits
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import cutoff_text
from cutline.study.summary import START_NAMES
from cutline.text import formats
from cutline.ui.pages.dragging import step_threshold, typed_rule, typed_threshold
from cutline.ui.panels.panel import EvaluationPanel
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import make_opaque
from cutline.ui.widgets.basics import ElidedLabel, SnugDropDown, column, divider, label, named, row, tip
from cutline.ui.widgets.faults import guarded
from cutline.ui.widgets.presenting import HiddenInPresentation
from cutline.ui.widgets.refusal import Field

_START, _BY_HAND = "start", "hand"
_STEP_KEYS: dict[int, int] = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}
_STANDINGS = {
    "locked": "It was settled on the validation cases. Unlock it on the Cut-off page.",
    "untested": "If you chose it by looking at these cases, the figures flatter it. Test it on the Cut-off page.",
}


def threshold_origin(evaluation: Evaluation) -> str:
    """What a list of rules calls a plain threshold."""
    is_learnt = evaluation.cutoff.threshold is not None and not evaluation.is_cut_by_hand
    return "Learnt in training" if is_learnt else "By hand"


@guarded
class ThresholdBar(EvaluationPanel):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._sentence = ElidedLabel(kind="heading")
        self.field = named(Field("", self._set_threshold), "threshold", "Cut-off")
        self.field.setToolTip(tip("Type a number, use the arrow keys, or drag in any plot."))
        self.field.setPlaceholderText(formats.DASH)
        self.field.installEventFilter(self)
        self.rule = named(SnugDropDown("", self._set_rule, letters=8), "rule", "How the cut-off is chosen")
        self.value = named(Field("", self._set_value, letters=5), "ruleValue", "The rule’s value")
        self._direction_name = label("Higher means", "muted")
        self.direction = named(SnugDropDown("", self._turn, letters=6), "higherMeans", "Higher values mean")
        self._standing = label(kind="caution")
        self._where = row(self._sentence, self.field, self._standing, None)
        how = row(label("Rule", "muted"), self.rule, self.value, None, self._direction_name, self.direction)
        self._how = HiddenInPresentation(how)
        self._halves = row(self._where, (self._how, 1), margin=(4, 0, 4, 0), spacing=3)
        self.setLayout(column(divider(), self._halves, margin=(0, 2, 0, 0), spacing=5))
        make_opaque(self)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._where.minimumSize().width(), super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        """In one line if all of it can be read there."""
        is_narrow = self.width() < self._where.sizeHint().width() + self._how.sizeHint().width() + 20
        self._halves.setDirection(QBoxLayout.Direction.TopToBottom if is_narrow else QBoxLayout.Direction.LeftToRight)
        self._halves.setSpacing(3 if is_narrow else 12)

    def present(self, evaluation: Evaluation) -> None:
        if evaluation.sweep is None:
            return
        if self.store.is_mid_drag and evaluation.line is not None:  # only the number changes
            self.field.show_value(cutoff_text(evaluation.levels, evaluation.line), may_shrink=False)
            return
        self._show_threshold(evaluation, evaluation.sweep.low_is_positive)
        self._show_rule(evaluation)
        classes = evaluation.data_classes
        self.direction.offer([(name, name) for name in classes[:2]], evaluation.high_class)
        for widget in (self._direction_name, self.direction):
            widget.setVisible(len(classes) == 2 and evaluation.study.holdout is None)
        if not self.store.is_dragging:
            self._arrange()

    def _show_threshold(self, evaluation: Evaluation, low_is_positive: bool) -> None:
        line, is_locked = evaluation.line, evaluation.study.holdout is not None
        if evaluation.levels:
            self._sentence.setText(f"{formats.quoted(evaluation.high_class, 20)} when rated")
        else:
            side = "<" if low_is_positive else "≥"
            self._sentence.setText(f"{formats.quoted(evaluation.positive, 20)} when score {side}")
        self.field.show_value("" if line is None else cutoff_text(evaluation.levels, line))
        self.field.setReadOnly(is_locked)
        standing = "untested" if evaluation.is_cut_by_hand else ""
        if is_locked:
            standing = "locked"
        self._standing.setText(standing)
        self._standing.setToolTip(tip(_STANDINGS.get(standing, "")))

    def _show_rule(self, evaluation: Evaluation) -> None:
        rule, threshold = evaluation.cutoff.rule, evaluation.cutoff.threshold
        current = _START if threshold is None else _BY_HAND
        if rule is not None:
            current = rule.key
        options = {_START: START_NAMES[evaluation.start_name], _BY_HAND: threshold_origin(evaluation)}
        options |= {key: kind.name for key, kind in RULES.items() if key != evaluation.start_name or key == current}
        # With several classes a cut-off stays with the class that it was set for.
        if threshold is not None and evaluation.line is None:
            options[current] = formats.exact(threshold)
        if evaluation.cut_class != evaluation.positive and (rule is not None or evaluation.line is None):
            options[current] += f", for {formats.quoted(evaluation.cut_class, 12)}"
        self.rule.offer([(text, key) for key, text in options.items()], current)
        self.rule.setToolTip(tip(RULES[rule.key].meaning) if rule else "")
        value = checked(rule).value if rule else None
        self.value.setVisible(value is not None)
        if rule is not None and value is not None:
            self.value.show_value(RULES[rule.key].value_text(value))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            presses = _STEP_KEYS.get(event.key())
            if presses:
                step_threshold(self.store, presses)
                return True
        return False

    @property
    def _positive(self) -> str:
        assert self.store.evaluation is not None
        return self.store.evaluation.positive

    def _set_threshold(self, text: str) -> None:
        number = typed_threshold(self.store, text)
        self.store.edit("Set the cut-off", edits.set_threshold, number, self._positive)

    def _set_rule(self, key: str) -> None:
        evaluation = self.store.evaluation
        assert evaluation is not None and evaluation.sweep is not None
        if key == _BY_HAND:
            at, counted = evaluation.line, evaluation.sweep.unweighted
            if at is None:
                middle = counted.outcomes_at(sum(counted.extent) / 2)
                at = counted.threshold_for(middle.tp, middle.fp)
            self.store.edit("Set the cut-off", edits.set_threshold, at, self._positive)
        else:
            self.store.edit("Change the rule", edits.set_rule, None if key == _START else Rule(key), self._positive)

    def _set_value(self, text: str) -> None:
        rule = self.store.evaluation and self.store.evaluation.cutoff.rule
        if rule:
            self.store.edit("Change the rule", edits.set_rule, typed_rule(rule.key, text), self._positive)

    def _turn(self, _: str) -> None:
        self.store.edit("Turn the score round", edits.turn_score)
