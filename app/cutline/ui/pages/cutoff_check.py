"""Set test cases aside, or see how far a rule's cut-off wanders."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cutline.analyses.check import part_names, read_test_file, set_split, set_test_file
from cutline.analyses.needs import spare_columns, values_of
from cutline.study.edits import without_holdout
from cutline.study.evaluation import Evaluation
from cutline.ui.pages.file_strip import FileStrip
from cutline.ui.pages.parts import Controls, small_button
from cutline.ui.state.store import Store
from cutline.ui.widgets.areas import holder
from cutline.ui.widgets.basics import DropDown, ElidedLabel, column, label, literal, named, row, tip

_SPLIT = "Set test cases aside"


class CheckControls(Controls):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._strip, self._values = FileStrip(store), tuple[str, ...]()
        self._columns = QMenu(self)
        self._columns.aboutToShow.connect(self._list_columns)
        by_file = named(small_button("Test on another file…", self._ask_for_file), "testFile", "Test on another file")
        by_file.setToolTip(tip("The open file chooses the cut-off; the other one, with the same columns, is reported."))
        by_column = named(small_button("Split by a column", self._columns), "splitColumn", "Split by a column")
        by_column.setToolTip(tip("For one file with a column that marks the validation and the test cases."))
        self._validation = named(
            DropDown[str]("", partial(self._pick, 0), 6, 16), "validationPart", "The validation cases"
        )
        self._test = named(DropDown[str]("", partial(self._pick, 1), 6, 16), "testPart", "The test cases")
        self._files = ElidedLabel(kind="heading")
        unlock = named(
            small_button("Unlock", lambda: store.edit("Unlock the cut-off", without_holdout)), "unlock", "Unlock"
        )
        unlock.setToolTip(tip("Drops the test and returns to the cases that were open before."))
        self._offer = holder(row(by_file, by_column, None))
        self._split = holder(row(label("Choose on"), self._validation, label("and report on"), self._test))
        self._locked = holder(row(self._split, self._files, None, unlock))
        self.setLayout(column(self._offer, self._locked, self._strip, spacing=4))

    def compute(self, evaluation: Evaluation) -> Evaluation:
        holdout = evaluation.study.holdout
        self._values = values_of(evaluation, holdout.column) if holdout and holdout.whole else ()
        return evaluation

    def show_settings(self, evaluation: Evaluation) -> None:
        holdout = evaluation.study.holdout
        self._offer.setVisible(holdout is None and evaluation.study.data is not None)
        self._locked.setVisible(holdout is not None)
        if holdout is None:
            return
        self._split.setVisible(holdout.whole is not None)
        self._files.setText(
            "" if holdout.whole else "Chosen on {}, reported on {}".format(*part_names(evaluation.study))
        )
        for choice, value in zip((self._validation, self._test), holdout.values, strict=True):
            choice.offer([(each, each) for each in self._values], value)

    def _ask_for_file(self) -> None:
        if study := self.store.study:
            use = self.store.editor("Use a test file", set_test_file)
            self._strip.read("The test file", partial(read_test_file, study), use)

    def _list_columns(self) -> None:
        self._columns.clear()
        data = self.store.study and self.store.study.data
        for name in spare_columns(data) if data else ():
            self._columns.addAction(literal(name), partial(self._split_by, name))
        if self._columns.isEmpty():
            self._columns.addAction("The file has no other column").setEnabled(False)

    def _split_by(self, column: str) -> None:
        self.store.edit(_SPLIT, set_split, column, any_two=True)

    def _pick(self, side: int, value: str) -> None:
        """Picking the other side's value makes the two trade places."""
        if holdout := self.store.study and self.store.study.holdout:
            other = holdout.values[side] if value == holdout.values[1 - side] else holdout.values[1 - side]
            self.store.edit(_SPLIT, set_split, holdout.column, (other, value) if side else (value, other))
