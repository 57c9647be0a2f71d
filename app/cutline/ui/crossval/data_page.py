"""Step 1: the table, its target and its predictors."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from cutline.crossval.setup.columns import NUMBER, Predictor
from cutline.crossval.setup.outline import Outline
from cutline.crossval.setup.sample_tables import SampleTable, sample_tables
from cutline.data.dataset import Dataset
from cutline.text import formats
from cutline.ui.crossval.column_list import ColumnList
from cutline.ui.crossval.draft import WizardChoices
from cutline.ui.widgets.areas import holder, scrolling
from cutline.ui.widgets.basics import DropDown, ElidedLabel, button, card, column, label, link, literal, named, row
from cutline.ui.widgets.file_dialogs import ask_table

_MOST_CLASSES_NAMED = 4


class DataPage(QStackedWidget):
    def __init__(self, draft: WizardChoices, open_data: Dataset | None) -> None:
        super().__init__()
        self._draft, self._open_data = draft, open_data
        self.addWidget(scrolling(self._invitation()))
        self.addWidget(self._choices())

    def show_outline(self, found: Outline) -> None:
        survey, request, target = found.survey, found.request, found.target
        source, names = survey.table.sources[0], survey.table.names
        self._file.setText(source.name)
        self._size.setText(f"{formats.counted(len(survey.table), 'row')}, {formats.counted(len(names), 'column')}")
        self._sheet.offer([(name, name) for name in source.sheets], source.options.sheet)
        self._sheet.setVisible(len(source.sheets) > 1 and source.path is not None)
        self._target.offer([(name, name) for name in names], request.target)
        classes = list(zip(target.classes, target.counts, strict=True)) if target else []
        self._positive.offer([(name, name) for name, _ in classes], found.positive)
        self._guess.setVisible(found.positive_is_guess)
        self._positive_part.setVisible(len(classes) == 2)
        counts = [f"{formats.count(count)} {formats.quoted(name, 20)}" for name, count in classes]
        self._counts.setText(", ".join(counts) if len(counts) <= _MOST_CLASSES_NAMED else f"{len(counts)} classes")
        self._dates.offer([("Choose…", None), ("3 April", True), ("March 4", False)], survey.day_first)
        self._dates_part.setVisible(
            survey.day_first is not None or any(each.dates and each.dates.ambiguous for each in survey.profiles)
        )
        weights = [each.name for each in survey.profiles if each.name == found.weight or _could_weigh(each)]
        offered = [(name, name) for name in weights if name != request.target]
        self._weight.offer([("None", ""), *offered], found.weight or "")
        self._weight_part.setVisible(bool(offered))
        self.list.columns.show_outline(found)
        self._ticked.setText(f"{formats.count(len(self.list.columns.chosen))} ticked")
        self._recommended.setVisible(request.features is not None)
        self._offer_type()
        self.setCurrentIndex(1)

    def choose_file(self) -> None:
        if path := ask_table(self, "Choose a table of cases", self._draft.folder):
            self._draft.load(path)

    def _use_open_file(self) -> None:
        if data := self._open_data:
            # The window may have renamed the classes, so the wizard guesses the positive one afresh.
            self._draft.adopt(
                data.table,
                target=data.roles.truth,
                weight=data.roles.weight or data.roles.count,
                group=data.roles.cluster,
            )

    def _invitation(self) -> QWidget:
        title = label("Drop a table of cases here", "title")
        hint = label(
            "One row for each case, one column with the class to predict, and others to predict it from.", "muted", True
        )
        for words in (title, hint):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        kind = "secondary" if self._open_data else "primary"
        buttons = [named(button("Choose a file…", self.choose_file, kind), "chooseTable", "Choose a file")]
        if self._open_data:
            text = literal(f"Use the open file, {formats.quoted(self._open_data.name, 40)}")
            buttons.insert(0, named(button(text, self._use_open_file, "primary"), "useOpenFile", "Use the open file"))
        drop = card(column(title, hint, 8, row(None, *buttons, None, spacing=10), margin=36), "drop")
        samples = row(*((self._sample(sample), 1) for sample in sample_tables()), spacing=10)
        body = holder(column(drop, 14, label("Or try a sample", "heading"), samples))
        body.setMaximumWidth(920)
        return holder(column(None, row(None, (body, 100), None), None))

    def _sample(self, sample: SampleTable) -> QPushButton:
        load = partial(self._draft.load, sample.path, target=sample.target, positive=sample.positive)
        tile = named(button("", load), f"sample-{sample.path.stem}", sample.title)
        tile.setLayout(
            column(label(sample.title, "heading"), label(sample.about, "muted", True), None, margin=12, spacing=3)
        )
        tile.setMinimumHeight(6 * tile.fontMetrics().height())
        return tile

    def _choices(self) -> QWidget:
        draft = self._draft
        self._file, self._size, self._counts = ElidedLabel(kind="title"), label(kind="muted"), ElidedLabel(kind="muted")
        self._sheet = DropDown("Sheet", self._open_sheet)
        self._target = named(DropDown("Target", self._set_target, most_letters=28), "target", "Target")
        self._positive = named(
            DropDown[str]("", lambda name: draft.update(positive=name)), "positiveClass", "Positive class"
        )
        self._guess = label("a guess: please check", "alert")
        self._positive_part = holder(row(12, label("The class to look for (positive)"), self._positive, self._guess))
        self._dates = DropDown[bool | None]("The order of dates", lambda day_first: draft.reread(day_first=day_first))
        self._dates_part = holder(row(label("The date 03/04 means"), self._dates))
        self._weight = named(DropDown[str]("", self._set_weight, most_letters=28), "weight", "Sampling weights")
        self._weight_part = holder(row(label("Sampling weights"), self._weight))
        self.list = ColumnList(self._offer_type)
        self.list.columns.ticked.connect(lambda names: draft.update(features=names))
        self._ticked, self._type = label(kind="muted"), link("Change type", self._change_type)
        self._recommended = link("As recommended", lambda: draft.update(features=None))
        another = link("Choose another file…", self.choose_file)
        head = row(self._file, self._size, self._sheet, None, self._weight_part, 12, another, spacing=10)
        target = row(label("What to predict (target)"), self._target, self._positive_part, 12, self._counts, None)
        tools = row(
            *(label("Predictors", "heading"), self._ticked, 12, self._dates_part, None, self._type, self._recommended),
            link("Tick all", lambda: self.list.columns.tick({each.name for each in self.list.columns.profiles})),
            link("Untick all", lambda: self.list.columns.tick(set())),
        )
        hint = label("Tick only what is known at the moment when the prediction is needed.", "muted", True)
        predictors = card(column(tools, hint, 6, (self.list, 1), margin=12, spacing=0))
        return holder(column(card(column(head, target, margin=12, spacing=10)), (predictors, 1), spacing=10))

    def _set_target(self, name: str) -> None:
        self._draft.update(target=name, positive=None, features=None, metric="roc_auc", cutoff=None, weight=None)

    def _set_weight(self, name: str) -> None:
        features = self._draft.request.features
        self._draft.update(weight=name, features=features and tuple(each for each in features if each != name))

    def _open_sheet(self, sheet: str) -> None:
        if self._draft.outline and (path := self._draft.outline.survey.table.sources[0].path):
            self._draft.load(path, sheet)

    def _categories(self) -> tuple[str, ...]:
        return self._draft.outline.survey.categories if self._draft.outline else ()

    def _offer_type(self) -> None:
        own = self.list.coded(self._categories())
        self._type.setVisible(own is not None)
        if own is not None:
            self._type.setText(f"Treat this column as {'numbers' if own.name in self._categories() else 'categories'}")
            self._type.setAccessibleName(self._type.text())

    def _change_type(self) -> None:
        if own := self.list.coded(self._categories()):
            self._draft.reread(categories=tuple(sorted({*self._categories()} ^ {own.name})))


def _could_weigh(own: Predictor) -> bool:
    return own.kind == NUMBER and own.distinct > 1 and own.lowest >= 0
