"""Step 5: the honest estimate, and the evidence behind it."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QTabWidget, QWidget

from cutline.study.validation import sections, wording
from cutline.study.validation.result import Validation
from cutline.ui.widgets.basics import Choice, Part, button, column, label, named, row
from cutline.ui.wizard.section_view import chart_view, grid_block, section_parts, sheet, words

_TITLES = ("Summary", "Tuning", "Comparison", "Final model", "Data and methods")
_FINAL = _TITLES.index("Final model")


class ResultsPage(QTabWidget):
    """Each tab is built when it is first opened."""

    score_wanted = Signal(int)  # with this model

    def __init__(self) -> None:
        super().__init__()
        named(self, "results", "Results")
        self._validation: Validation | None = None
        self._model = 0
        for title in _TITLES:
            page = QWidget()
            page.setLayout(column(margin=(0, 8, 0, 0)))
            self.addTab(page, title)
        self.currentChanged.connect(self._build)

    def show_validation(self, validation: Validation) -> None:
        self._validation, self._model = validation, validation.outcome.winner
        for index in range(self.count()):
            self._clear(index)
        self.setCurrentIndex(0)
        self._build(0)

    def _layout_of(self, index: int) -> QLayout:
        page = self.widget(index)
        layout = page.layout() if page else None
        assert layout is not None
        return layout

    def _clear(self, index: int) -> None:
        if (item := self._layout_of(index).takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()

    def _build(self, index: int) -> None:
        if self._validation is not None and not self._layout_of(index).count():
            build = (self._summary, self._tuning, self._comparison, self._final, self._notes)[index]
            self._layout_of(index).addWidget(sheet(*build(self._validation)))

    def _summary(self, validation: Validation) -> list[Part]:
        section = sections.summary(validation)
        rest = replace(
            section, sentences=(" ".join(section.sentences[1:]),), charts=sections.comparison(validation).charts
        )
        return [words(section.sentences[0], "title"), *section_parts(rest, charts_first=False)]

    def _tuning(self, validation: Validation) -> list[Part]:
        return section_parts(sections.candidates(validation))

    def _comparison(self, validation: Validation) -> list[Part]:
        return section_parts(sections.comparison(validation), charts_first=False)

    def _final(self, validation: Validation) -> list[Part]:
        section, models = sections.final_model(validation, self._model), validation.outcome.models
        choice = named(Choice("", self._show_model, most_letters=50), "finalModel", "The model to show")
        choice.offer([(wording.named(each), index) for index, each in enumerate(models) if each.estimates], self._model)
        score = button("Score another file…", lambda: self.score_wanted.emit(self._model))
        head = row(choice, spacing=8)
        parts: list[Part] = [head, *map(words, section.sentences)]
        is_tree = bool(models[self._model].explanation.tree)
        views = [chart_view(chart, 21 if is_tree else 12) for chart in section.charts[:1]]
        if len(section.charts) > 1:
            branch = Choice("The part of the tree to show", views[0].show_chart)
            branch.offer([(chart.title, chart) for chart in section.charts], section.charts[0])
            head.addWidget(label("Show"))
            head.addWidget(branch)
        head.addStretch(1)
        head.addWidget(named(score, "scoreFile", "Score another file"))
        grids = list(map(grid_block, section.grids))
        if views and not is_tree:
            return [*parts, row((views[0], 1), (column(*grids, None), 1), spacing=16)]
        return [*parts, *((view, 100) for view in views), *grids]

    def _notes(self, validation: Validation) -> list[Part]:
        notes, methods = sections.data_notes(validation).sentences, sections.summary(validation).methods
        return [words("Data", "heading"), *map(words, notes), 8, words("Methods", "heading"), words(" ".join(methods))]

    def _show_model(self, model: int) -> None:
        self._model = model
        self._clear(_FINAL)
        self._build(_FINAL)
        if choice := self.findChildren(Choice, "finalModel"):
            choice[-1].setFocus()
