"""The brief report: the verdict, the cautions that matter, the matrix and one figure, with no headings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from cutline.analyses import catalogue
from cutline.charts.chart import Axis, Chart
from cutline.charts.forest import forest
from cutline.charts.matrix import MatrixFigure
from cutline.charts.people import PEOPLE, among_people, people_chart
from cutline.report.blocks import Blocks
from cutline.report.chapters import Chapters
from cutline.report.document import Block, Chapter, Paragraph, Pictures
from cutline.report.parts import has_curves
from cutline.report.style import TEXT_WIDTH
from cutline.study.evaluation import Evaluation
from cutline.study.summary import cutoff_sentence
from cutline.text import formats
from cutline.text.findings import Gravity

_ON_THE_PAGE = ("finding", "cautions", "matrix", "curves")
_MOST_CAUTIONS = 3
_TALLEST_FIGURE, _TALLEST_MATRIX = 230, 430
_MOST_CLASSES_WITH_A_FIGURE = 6


class OnePage(Chapters):
    """Any further chapter follows as in a longer report."""

    def chapter(self, key: str) -> Chapter:
        chapter = super().chapter(key)
        if key not in _ON_THE_PAGE:
            return chapter
        return Chapter(key, "", tuple(map(_lowered, chapter.blocks)))

    def told_analyses(self) -> Iterable[str]:
        return catalogue.made_keys(self.evaluation)

    def cautions(self) -> Blocks:
        cautions = self.make.word(self.findings(Gravity.CAUTION))
        shown = list(cautions[:_MOST_CAUTIONS])
        if more := len(cautions) - len(shown):
            shown.append(f"The standard report has {formats.counted(more, 'more caution')}.")
        if shown:
            yield Paragraph("\n".join(shown), "warning")

    def matrix(self, model: Evaluation) -> Blocks:
        if model is not self.evaluation:
            yield from super().matrix(model)
            return
        if not model.is_what_if and (sentence := cutoff_sentence(model)):
            yield Paragraph(sentence)
        yield from self.counts(model)
        if not has_curves(model) and self._has_room():
            yield from self._across(_without_scores(model))

    def curves(self) -> Blocks:
        if not self._has_room():
            return
        if self.crossval:
            yield from self._across(self.crossval[0].charts[:1])
        else:
            yield from (Pictures((replace(picture, width=TEXT_WIDTH),)) for picture in self.scores())

    def _has_room(self) -> bool:
        return len(self.evaluation.matrix.classes) <= _MOST_CLASSES_WITH_A_FIGURE or "matrix" not in self.keys

    def _across(self, charts: Iterable[Chart]) -> Blocks:
        return (Pictures((replace(self.make.chart(chart, ""), width=TEXT_WIDTH),)) for chart in charts)


def _without_scores(evaluation: Evaluation) -> Iterator[Chart]:
    """The one figure, where there is no plot of scores to give."""
    if not evaluation.is_binary:
        rows = [(name, evaluation.estimate("sensitivity", name), "") for name in evaluation.matrix.classes]
        yield forest("The share of each class that is found", Axis("Sensitivity", percent=True), rows, None)
        return
    outcomes, prevalence = evaluation.evidence.weighted_outcomes, evaluation.estimate("prevalence").value
    if outcomes.positives and outcomes.negatives and prevalence is not None:
        yield replace(people_chart(among_people(outcomes, prevalence)), title=f"Of {formats.count(PEOPLE)} such cases")


def _lowered(block: Block) -> Block:
    if not isinstance(block, Pictures):
        return block
    (picture,) = block.pictures
    tallest = _TALLEST_MATRIX if isinstance(picture.content, MatrixFigure) else _TALLEST_FIGURE
    return Pictures((replace(picture, height=min(picture.height, tallest)),))
