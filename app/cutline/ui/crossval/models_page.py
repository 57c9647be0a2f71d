"""Step 3: the models, the values to try for each, and how to choose between them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from cutline.crossval.learners.catalogue import LEARNERS, Learner, ModelGrid
from cutline.crossval.results.outcome import EVEN
from cutline.crossval.setup.outline import Outline
from cutline.crossval.setup.preparing import duration, tunable_metrics
from cutline.crossval.setup.request import Request, chosen_models
from cutline.stats.metrics import METRICS
from cutline.text import formats
from cutline.ui.crossval.draft import WizardChoices
from cutline.ui.crossval.parts import tick_box
from cutline.ui.widgets.areas import holder, scrolling
from cutline.ui.widgets.basics import DropDown, card, column, divider, label, link, named, row, tip
from cutline.ui.widgets.refusal import Field
from cutline.ui.widgets.theme import theme

_OFFERED = (
    "roc_auc",
    "accuracy",
    "kappa",
    "balanced_accuracy",
    "f1",
    "macro_f1",
    "mcc",
    "average_precision",
    "brier",
    "log_loss",
)
_WORTH_NAMING = 10  # seconds


class _ModelRow:
    """One model's tick box and description, and its values to try, which are folded away until asked for."""

    def __init__(self, learner: Learner, on_change: Callable[[], None]) -> None:
        self.grid, self._on_change = ModelGrid.of(learner.key), on_change  # kept while the model is not ticked
        self.tick = named(tick_box(learner.name, lambda _: on_change()), f"model-{learner.key}", learner.name)
        self.tick.setFont(theme().font(bold=True))
        self.time = label(kind="alert")
        self._fields: dict[str, Field] = {}
        fields = row()
        for place, parameter in enumerate(learner.parameters):
            field = Field("", partial(self._set_values, parameter.key), 6 if place else 28)
            named(field, f"{learner.key}-{parameter.key}", f"{learner.name}: {parameter.name}")
            field.setToolTip(tip(parameter.meaning))
            name = label(parameter.name)
            name.setMinimumWidth(0 if place else 6 * name.fontMetrics().height())
            fields.addLayout(row(name, field, 10))
            self._fields[parameter.key] = field
        fields.addStretch(1)
        self.values = holder(column(fields, label(learner.parameters[0].meaning, "muted", True), spacing=1))

    def show_grid(self, grid: ModelGrid | None, seconds: float) -> None:
        """None for a model that is not chosen."""
        self.grid = grid or self.grid
        self.tick.setChecked(grid is not None)
        self.time.setText(duration(seconds) if seconds >= _WORTH_NAMING else "")
        for key, field in self._fields.items():
            field.setEnabled(grid is not None)
            if not field.isModified():
                field.show_value(formats.number_list(self.grid.tried(key)))

    def _set_values(self, key: str, text: str) -> None:
        typed = tuple(map(formats.parse_number, formats.split_numbers(text)))
        self.grid = ModelGrid.of(self.grid.key, dict(self.grid.values) | {key: typed})
        self._fields[key].show_value(formats.number_list(self.grid.tried(key)))
        self._on_change()


class LearnersPage(QWidget):
    def __init__(self, draft: WizardChoices) -> None:
        super().__init__()
        self._draft = draft
        self._rows = {key: _ModelRow(learner, self._send) for key, learner in LEARNERS.items()}
        self._unfold = named(link("", lambda: self._fold(not self._is_folded)), "showTuning", "Tuning values")
        self._metric = named(
            DropDown[str]("", lambda key: draft.update(metric=key)), "metric", "The metric to optimise"
        )
        self._rule = DropDown[bool]("How to choose", lambda one_se: draft.update(one_se=one_se), most_letters=50)
        self._cutoff = DropDown[float | None]("", lambda cutoff: draft.update(cutoff=cutoff), most_letters=40)
        self._cutoff_part = holder(row(12, label("Cut-off"), named(self._cutoff, "cutoff", "Cut-off")))
        self._fine_print = holder(row(label("Take"), self._rule, self._cutoff_part, None))
        self._meaning, self._total = label(kind="muted", wrap=True), label(kind="heading")
        judging = row(label("Judge them by"), self._metric, 8, (self._meaning, 1), 12, self._total)
        lower = card(column(judging, self._fine_print, margin=12))
        self.setLayout(column((scrolling(holder(column(card(self._table())))), 1), lower, spacing=10))
        self._fold(True)

    def show_outline(self, found: Outline) -> None:
        request, job = found.request, found.prepared and found.prepared.job
        chosen = {grid.key: grid for grid in chosen_models(found.survey, request)}
        seconds = {grid.key: job.model_seconds(index) for index, grid in enumerate(job.plan.models)} if job else {}
        for key, model in self._rows.items():
            model.show_grid(chosen.get(key), seconds.get(key, 0))
        self._total.setText(f"Takes {duration(found.prepared.seconds)}" if found.prepared and chosen else "")
        self._show_choosing(request, len(found.target.classes) if found.target else 2)

    def _show_choosing(self, request: Request, class_count: int) -> None:
        keys = tunable_metrics(class_count)
        offered = [key for key in dict.fromkeys((*_OFFERED, request.metric)) if key in keys]
        self._metric.offer([(METRICS[key].name, key) for key in offered], request.metric)
        self._meaning.setText(METRICS[request.metric].meaning)
        rules = [("the best value", False), ("the simplest within one standard error of the best", True)]
        self._rule.offer(rules, request.one_se)
        fixed = EVEN if request.cutoff is None else request.cutoff
        cutoffs = [("learnt in each training part", None), (f"fixed at {formats.exact(fixed)}", fixed)]
        self._cutoff.offer(cutoffs, request.cutoff)
        self._cutoff_part.setVisible(class_count == 2)

    def _table(self) -> QGridLayout:
        table = QGridLayout()
        table.setContentsMargins(12, 10, 12, 8)
        table.setHorizontalSpacing(14)
        table.setVerticalSpacing(4)
        table.setColumnStretch(0, 1)
        self._table_layout = table
        hint = label("Each is tuned for you, and set against always guessing the commonest class.", "muted", True)
        table.addLayout(row(label("Models to try", "heading"), 8, (hint, 1), self._unfold), 0, 0, 1, 2)
        for place, (key, model) in enumerate(self._rows.items(), 1):
            about = label(LEARNERS[key].about, "muted", True)
            about.setContentsMargins(22, 0, 0, 0)
            table.addWidget(divider(), 2 * place - 1, 0, 1, 2)
            table.addLayout(column(None, row(model.tick, model.time, None), about, None, spacing=0), 2 * place, 0)
            table.addWidget(model.values, 2 * place, 1, Qt.AlignmentFlag.AlignVCenter)
            table.setRowStretch(2 * place, 1)
        return table

    def _fold(self, is_folded: bool) -> None:
        self._is_folded = is_folded
        self._table_layout.setColumnStretch(1, 0 if is_folded else 1)
        self._unfold.setText("Show the tuning values" if is_folded else "Hide the tuning values")
        for part in (self._fine_print, *(model.values for model in self._rows.values())):
            part.setVisible(not is_folded)

    def _send(self) -> None:
        self._draft.update(models=tuple(model.grid for model in self._rows.values() if model.tick.isChecked()))
