"""The models being compared, each with its own cut-off, and a dialog for typing one more."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QLineEdit, QTableWidget, QWidget

from cutline.analyses.compare.added import add_compared, set_same_cases
from cutline.analyses.compare.contenders import Contender, contenders
from cutline.analyses.compare.model_edits import remove_model, set_all_cutoffs, set_cutoff, turn_model
from cutline.analyses.compare.names import rename_model
from cutline.stats.matrix import Matrix
from cutline.stats.rules import RULES, Rule, rule_title
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import cutoff_text, parse_cutoff
from cutline.study.study import Cutoff, Study
from cutline.study.summary import START_NAMES
from cutline.text import formats
from cutline.text.formats import shortened
from cutline.text.problems import Problem
from cutline.ui.pages.parts import small_button
from cutline.ui.pages.threshold_bar import threshold_origin
from cutline.ui.panels.panel import Panel
from cutline.ui.state.store import Store
from cutline.ui.widgets.basics import DropDown, button, column, label, link, named, row, tip
from cutline.ui.widgets.refusal import Field

_CHANGE = "Change a model’s cut-off"


class ModelsPanel(Panel[tuple[Evaluation, list[Contender]]]):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._lines: list[_Line] = []
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(10)
        self._grid.setColumnStretch(6, 1)
        for at, heading in enumerate(("Name", "Cut-off", "Chosen by")):
            self._grid.addWidget(label(heading, "muted"), 0, at)
        self._to_all = small_button("", self._give_to_all)
        intro = label(
            "A rule applies to all the models. If you give one its own here, only their curves compare fairly.",
            wrap=True,
        )
        self.setLayout(column(intro, self._grid, row(self._to_all, None), margin=4, spacing=10))

    def compute(self, evaluation: Evaluation) -> tuple[Evaluation, list[Contender]]:
        models = contenders(evaluation, lenient=True)
        _ = [(model.evaluation.line, model.seems_reversed) for model in models]
        return evaluation, models

    def present(self, result: tuple[Evaluation, list[Contender]]) -> None:
        evaluation, models = result
        while len(self._lines) < len(models):
            self._lines.append(_Line(self.store, len(self._lines)))
            for at, widget in enumerate(self._lines[-1].widgets):
                self._grid.addWidget(widget, len(self._lines), at)
        for line, model in zip(self._lines, models, strict=False):
            line.show_model(model, evaluation.study)
        for widget in (widget for line in self._lines[len(models) :] for widget in line.widgets):
            widget.hide()
        self._to_all.setVisible(sum(model.is_scored for model in models) > 1)
        self._to_all.setText(f"Use “{rule_title(evaluation.rule or Rule('youden'))}” for all")

    def _give_to_all(self) -> None:
        if evaluation := self.store.evaluation:
            cutoff = Cutoff(rule=evaluation.rule or Rule("youden"), for_class=evaluation.positive)
            self.store.edit("Use one rule for all models", set_all_cutoffs, [cutoff])


class _Line:
    """One model's controls."""

    def __init__(self, store: Store, place: int) -> None:
        self._store = store
        self._source: int | None = None
        self._index, self._positive = 0, ""
        self._name = Field("", store.editor("Rename a model", lambda study, name: rename_model(study, place, name)), 20)
        self._name.setObjectName(f"modelName{place}")
        self._threshold = Field("", self._enter)
        self._rule, self._same = DropDown("", self._pick, 8, 26), QCheckBox("Same cases")
        self._same.setToolTip(tip("Whether it holds the open file’s cases, in which case the tests are paired."))
        self._same.clicked.connect(self._pair)
        self._remove = link("Remove", self._remove_model)
        self._turn = link("Turn the score round", self._turn_model)
        self.widgets = (self._name, self._threshold, self._rule, self._same, self._turn, self._remove)

    def show_model(self, model: Contender, study: Study) -> None:
        evaluation = model.evaluation
        self._source, self._index, self._positive = model.source, evaluation.index, evaluation.positive
        self._name.show_value(model.name)
        self._name.setCursorPosition(0)
        self._name.setAccessibleName(f"The name of {model.name}")
        self._name.setToolTip(tip(model.name, "Type another name for tables and figures."))
        self._threshold.setAccessibleName(f"The cut-off of {model.name}")
        self._rule.setAccessibleName(f"How the cut-off of {model.name} is chosen")
        is_added_file = model.source is not None and evaluation.predictions is not None and study.data is not None
        can_go = model.source is not None or (len(study.cutoffs) > 1 and model.is_scored and evaluation.is_binary)
        applies = (True, model.is_scored, model.is_scored, is_added_file, model.seems_reversed, can_go)
        for widget, shown in zip(self.widgets, applies, strict=True):
            widget.setVisible(shown)
        self._same.setChecked(model.same_cases)
        if model.is_scored:
            cutoff = evaluation.cutoff
            self._threshold.show_value(
                "" if evaluation.line is None else cutoff_text(evaluation.levels, evaluation.line)
            )
            rules = [cutoff.rule if cutoff.rule and cutoff.rule.key == key else Rule(key) for key in RULES]
            options = [(START_NAMES[evaluation.start_name], None), *((rule_title(rule), rule) for rule in rules)]
            by_hand = [(threshold_origin(evaluation), "hand")] if cutoff.threshold is not None else []
            self._rule.offer([*by_hand, *options], "hand" if by_hand else cutoff.rule)

    def _enter(self, text: str) -> None:
        self._set(Cutoff(self._typed(text), for_class=self._positive))

    def _typed(self, text: str) -> float:
        assert self._store.evaluation is not None
        models = contenders(self._store.evaluation, lenient=True)
        own = next(each for each in models if (each.source, each.evaluation.index) == (self._source, self._index))
        return parse_cutoff(own.evaluation.model, text)

    def _pick(self, rule: Rule | str | None) -> None:
        self._set(Cutoff(rule=rule, for_class=self._positive) if isinstance(rule, Rule) else Cutoff())

    def _pair(self, same: bool) -> None:
        if self._source is not None:
            self._store.edit("Pair or unpair the cases", set_same_cases, self._source, same)

    def _set(self, cutoff: Cutoff) -> None:
        self._store.edit(_CHANGE, set_cutoff, self._source, self._index, cutoff)

    def _turn_model(self) -> None:
        self._store.edit("Turn the score round", turn_model, self._source, self._index)

    def _remove_model(self) -> None:
        self._store.edit("Remove a model", remove_model, self._source, self._index)


class MatrixDialog(QDialog):
    def __init__(self, store: Store, classes: tuple[str, ...], parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._classes = store, classes
        self.setWindowTitle("Type a matrix to compare")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name = named(QLineEdit(), "comparedName", "The model’s name")
        self.table = named(QTableWidget(len(classes), len(classes)), "comparedCounts", "Counts")
        self.table.setHorizontalHeaderLabels([f"Predicted\n{shortened(name, 14)}" for name in classes])
        self.table.setVerticalHeaderLabels([f"Actual {shortened(name, 14)}" for name in classes])
        self.table.setSizeAdjustPolicy(QTableWidget.SizeAdjustPolicy.AdjustToContents)
        self.table.setMaximumSize(900, 420)
        self._problem = label(kind="alert", wrap=True)
        add = button("Add", self._add, "primary")
        add.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), add)
        self.setLayout(column(row(label("Name"), self.name), self.table, self._problem, buttons, margin=12))

    def _add(self) -> None:
        self.name.setFocus()  # ends an edit that is still open
        counts = np.zeros((len(self._classes),) * 2)
        try:
            for item in self.table.findItems("?*", Qt.MatchFlag.MatchWildcard):
                counts[item.row(), item.column()] = formats.parse_count(item.text()) if item.text().strip() else 0
            matrix = Matrix.of(self._classes, counts)
            if not matrix.total:
                raise Problem("Type a count into each cell.")
        except Problem as problem:
            self._problem.setText(problem.in_window)
            return
        self._store.edit("Add a model", add_compared, matrix, self.name.text())
        self.accept()
