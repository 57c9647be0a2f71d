"""What is open, which column does what, and the positive class."""

from cutline.data.dataset import Dataset
from cutline.study import edits, role_edits
from cutline.study.agreement import has_truth
from cutline.study.evaluation import Evaluation
from cutline.study.tasks import show_task, task_names, task_on_show
from cutline.ui.panels.panel import EvaluationPanel, Pace
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import ElidedLabel, SnugDropDown, label, named, row, tip
from cutline.ui.widgets.presenting import HiddenInPresentation

_NONE = "(none)"
_SIDES = {True: ("Actual", "Predicted"), False: ("Compare", "with")}  # by whether there is a truth


class RoleBar(EvaluationPanel):
    pace = Pace.AT_THE_END

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._name = ElidedLabel(kind="heading")
        self.truth = named(
            SnugDropDown("", store.editor("Change the actual column", role_edits.set_truth)),
            "truth",
            "Column of actual classes",
        )
        self.predicted = SnugDropDown("", store.editor("Change the predicted column", role_edits.set_predicted))
        self.score = named(
            SnugDropDown("", store.editor("Change the score", role_edits.set_scores)), "score", "Score column"
        )
        self.positive = SnugDropDown("", store.editor("Change the positive class", edits.set_positive))
        named(self.predicted, "predicted", "Predicted column")
        named(self.positive, "positive", "Positive class").setToolTip(tip("The class that you are looking for."))
        self.task = named(SnugDropDown("", store.editor("Show another task", show_task)), "task", "Task")
        self._task_name, self._positive_name = label("Task", "muted"), label(kind="muted")
        self._sides = label(kind="muted"), label(kind="muted")
        self._columns = [
            self._sides[0],
            self.truth,
            self._sides[1],
            self.predicted,
            label("Score", "muted"),
            self.score,
        ]
        for text in (*self._columns[::2], self._positive_name):
            text.setContentsMargins(6, 0, 0, 0)
        roles = HiddenInPresentation(row(*self._columns, spacing=5))
        parts = (self._name, None, self._task_name, self.task, roles, self._positive_name, self.positive)
        self.setLayout(row(*parts, margin=(4, 0, 0, 0), spacing=5))

    def present(self, evaluation: Evaluation) -> None:
        study = evaluation.study
        self._name.setText(study.name)
        self._name.setToolTip(tip(study.name))
        self._positive_name.setText("Positive class" if evaluation.is_binary else "Class in focus")
        self.positive.offer([(name, name) for name in evaluation.matrix.classes], evaluation.positive)
        for widget in self._columns:
            widget.setVisible(study.data is not None)
        self._show_tasks(evaluation)
        if study.data is not None:
            self._offer_columns(study.data, evaluation.index)

    def _show_tasks(self, evaluation: Evaluation) -> None:
        """The task names the actual column, so its list takes that one's place."""
        names = task_names(evaluation.study)
        self.task.offer([(name, name) for name in names], task_on_show(evaluation.study))
        self._task_name.setVisible(bool(names))
        self.task.setVisible(bool(names))
        for widget in self._columns[:2] if names else ():
            widget.hide()
        for text, name in zip(self._sides, _SIDES[has_truth(evaluation)], strict=True):
            text.setText(name)

    def _offer_columns(self, data: Dataset, shown: int) -> None:
        names, model = data.table.names, data.roles.models[shown]
        self.truth.offer([(name, name) for name in dict.fromkeys([*names, data.roles.truth])], data.roles.truth)
        labels = dict.fromkeys(filter(None, [*names, model.predicted]))
        self.predicted.offer([(_NONE, ""), *((name, name) for name in labels)], model.predicted or "")
        pairs = zip(data.roles.models, data.predictions.models, strict=True)
        scores: dict[tuple[str, ...], str] = {}
        for used, made in pairs:
            if len(used.scores) == 1:
                scores[used.scores] = used.scores[0]
            elif used.scores:
                scores[used.scores] = made.name if len(data.roles.models) > 1 else "One per class"
        numbers = (
            column.name for column in data.table.columns if column.levels is None and column.name != data.roles.truth
        )
        scores |= {(name,): name for name in numbers}
        self.score.offer([(_NONE, ()), *((text, columns) for columns, text in scores.items())], model.scores)
