"""What each chapter of a report says."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial

from cutline.analyses import catalogue
from cutline.analyses.class_map import map_figure
from cutline.analyses.cutoff_table import cutoffs_section
from cutline.analyses.money import money_grids
from cutline.analyses.money.totals import cell_amounts
from cutline.charts.matrix import MatrixFigure
from cutline.charts.section import Grid
from cutline.crossval.results import sections as crossval_sections
from cutline.crossval.results.final_section import final_model
from cutline.crossval.results.wording import lower
from cutline.report import grids
from cutline.report.blocks import BlockMaker, Blocks
from cutline.report.cautions import report_findings, scope
from cutline.report.document import Block, Chapter, KeyFigure, KeyFigures, Paragraph, Picture
from cutline.report.figures import in_rows
from cutline.report.methods import Methods
from cutline.report.parts import BRIEF, CASES, CUTOFFS, DETAILS, FOLDERS, TITLES
from cutline.report.provenance import provenance
from cutline.report.tables import INTERVAL, printed, tiled
from cutline.stats.metrics import METRICS
from cutline.study import overview
from cutline.study.agreement import has_truth, metric_for, side_names
from cutline.study.evaluation import Evaluation
from cutline.study.plots import curve_chart, score_chart
from cutline.study.summary import cutoff_sentence, summary
from cutline.text import formats
from cutline.text.findings import Finding, Gravity
from cutline.text.problems import Problem

_CUTOFF_ROWS = {False: 40, True: 1_000}  # on paper, and in a workbook
_CASES = {False: (25, 20), True: (1_000, 250)}  # rows and columns
_WIDEST_MATRIX = 250  # classes
_MOST_OTHER_MODELS = 30
_SCORES_HEIGHT = 210


class Chapters:
    """Chapters must be asked for in their order: they number their tables, and the methods describe what came first."""

    def __init__(self, evaluation: Evaluation, keys: Collection[str], workbook: bool) -> None:
        self.evaluation, self.keys, self._workbook = evaluation, keys, workbook
        crossval = evaluation.study.crossval
        self.crossval = crossval_sections.sections(crossval) if crossval else ()
        self.methods = Methods(each for section in self.crossval for each in section.methods)
        self.make = BlockMaker(self.methods, workbook, shows_rows=CASES in keys, is_numbered=BRIEF not in keys)
        self._findings = report_findings(evaluation)
        self.make.told.update(self.findings(Gravity.GRAVE))
        if "cautions" in keys:
            self.make.told.update(self.findings(Gravity.CAUTION))

    def findings(self, gravity: Gravity) -> list[Finding]:
        return [each for each in self._findings if each.gravity is gravity]

    def warnings(self) -> tuple[str, ...]:
        """Without these, every figure could be misread."""
        return self.make.word(self.findings(Gravity.GRAVE))

    def subject(self) -> str:
        evaluation = self.evaluation
        if crossval := evaluation.study.crossval:
            return (
                f"Predicting {formats.quoted(crossval.setup.target)} in {formats.counted(crossval.case_count, 'case')}."
            )
        model = f"The model is {formats.quoted(evaluation.name)}. " if len(evaluation.models) > 1 else ""
        if evaluation.is_binary:
            return f"{model}The positive class is {formats.quoted(evaluation.positive)}."
        return f"{model}There are {formats.count(len(evaluation.matrix.classes))} classes."

    def chapter(self, key: str) -> Chapter:
        try:
            return Chapter(key, TITLES[key], tuple(self._blocks(key)))
        except Problem as problem:
            return Chapter(key, TITLES[key], (Paragraph(problem.what),))

    def _blocks(self, key: str) -> Iterable[Block]:
        evaluation, make = self.evaluation, self.make
        own: dict[str, Callable[[], Iterable[Block]]] = {
            "finding": self.finding,
            "cautions": self.cautions,
            "notes": lambda: (Paragraph(line) for line in evaluation.study.notes.splitlines() if line.strip()),
            "matrix": partial(self.matrix, evaluation),
            "metrics": partial(self._metrics, evaluation),
            "curves": self.curves,
            "validation": self._crossval,
            "models": self._other_models,
            "methods": lambda: [Paragraph(self.methods.paragraph(evaluation, self.keys))],
            "repeat": self._repeat,
            "all-metrics": lambda: make.grids([overview.metrics_grid(evaluation)]),
            CUTOFFS: lambda: make.sections([cutoffs_section(evaluation, _CUTOFF_ROWS[self._workbook])]),
            CASES: lambda: make.sections([grids.individual_rows(evaluation, *_CASES[self._workbook])]),
        }
        if key in own:
            return own[key]()
        return make.sections(list(catalogue.sections(evaluation, [key], with_details=DETAILS in self.keys)))

    def told_analyses(self) -> Iterable[str]:
        """Those of which the finding says what they come to."""
        return self.keys

    def finding(self) -> Blocks:
        evaluation = self.evaluation
        if self.crossval:
            lead, *rest = self.crossval[0].sentences
        else:
            lead, rest = " ".join(summary(evaluation)), list(catalogue.upshots(evaluation, self.told_analyses()))
        yield Paragraph(lead, "lead")
        if figures := tuple(self._key_figures()):
            yield KeyFigures(figures)
            outlook = "These are the figures to expect on new cases. " if grids.is_corrected(evaluation) else ""
            yield Paragraph(f"{outlook}Under each figure is its {INTERVAL}.", "note")
        if rest:
            yield Paragraph(" ".join(rest))

    def cautions(self) -> Blocks:
        for text in (*self.make.word(self.findings(Gravity.CAUTION)), scope(self.evaluation)):
            yield Paragraph(text, "bullet")

    def matrix(self, model: Evaluation) -> Blocks:
        is_shown = model is self.evaluation
        sentences = [overview.heading(model)] if self.crossval or not is_shown else []
        if not model.is_what_if:
            sentences.append(cutoff_sentence(model))
        if not (is_shown and "finding" in self.keys) or self.crossval:
            sentences += summary(model)
        if any(sentences):
            yield Paragraph(" ".join(filter(None, sentences)))
        yield from self.counts(model)
        if model.is_what_if and model.file_matrix is not None:
            yield from self.counts(Evaluation(replace(model.study, typed=None), model.index), "The file’s own counts")

    def counts(self, model: Evaluation, title: str = "") -> Blocks:
        title = title or ("What-if counts" if model.is_what_if else _counts_title(model))
        figure = MatrixFigure(model.matrix, model.positive, sides=side_names(model), amounts=cell_amounts(model))
        diagonal = f"{'Right predictions' if figure.has_truth else 'Agreements'} lie on the diagonal."
        if figure.size > _WIDEST_MATRIX and self._workbook:
            yield from self.make.grids([grids.filled_cells(model)])
        elif figure.size <= _WIDEST_MATRIX and (slab := tiled(figure, grid := overview.matrix_grid(model))):
            yield self.make.tiles(grid, slab, title, f"Percentages are shares of {figure.basis}. {diagonal}")
            if self._workbook or (figure.size > 2 and BRIEF not in self.keys):  # two classes' tiles have them
                yield from self.make.grids(_sums(model))
        elif self._workbook:
            yield from self.make.grids([grid, *_sums(model)])
        else:
            note = f"{diagonal} Saved as a workbook, this report lists every count."
            yield from in_rows([self.make.picture(map_figure(model), title, note)])

    def curves(self) -> Blocks:
        evaluation = self.evaluation
        if evaluation.has_curve:
            for key in ("roc_auc", "average_precision"):
                self.methods.used_for(evaluation.curve_estimate(key), lower(METRICS[key].name))
            yield Paragraph("The curves show what every other cut-off would give: finding more flags more by mistake.")
        roc, precision_recall = curve_chart(evaluation, "roc"), curve_chart(evaluation, "pr")
        pictures = [
            self.make.chart(chart, "", f"The closer to the {corner} corner, the better. {_marks_note(evaluation)}")
            for chart, corner in ((roc, "top left"), (precision_recall, "top right"))
            if not chart.empty
        ]
        yield from in_rows([*pictures, *self.scores()])

    def scores(self) -> Iterator[Picture]:
        note = "" if self.evaluation.line is None else "The upright line is the cut-off; hatched parts are errors."
        if not (chart := score_chart(self.evaluation)).empty:
            yield replace(self.make.chart(chart, "The scores of each class", note), height=_SCORES_HEIGHT)

    def _key_figures(self) -> Iterator[KeyFigure]:
        for key, estimate in grids.key_estimates(self.evaluation).items():
            metric = metric_for(key, self.evaluation)
            self.methods.used_for(estimate if self.crossval else self.evaluation.estimate(key), lower(metric.name))
            name = overview.metric_name(metric, self.evaluation)
            yield KeyFigure(name, metric.text(estimate.value), metric.interval_text(estimate))

    def _metrics(self, model: Evaluation) -> Blocks:
        for key in grids.main_keys(model):
            self.methods.used_for(model.estimate(key), lower(metric_for(key, model).name))
        return self.make.grids(grids.main_metrics(model))

    def _crossval(self) -> Blocks:
        """Without details, only the estimates, the comparison and the winner's final model."""
        crossval = self.evaluation.study.crossval
        assert crossval is not None
        overall, *rest = self.crossval
        if DETAILS not in self.keys:
            winner = final_model(crossval, crossval.outcome.winner)
            rest = [crossval_sections.comparison(crossval), winner]
        if "finding" in self.keys:
            overall = replace(overall, sentences=())
        yield from self.make.section(overall, self.make.told)
        yield from self.make.sections(rest)

    def _other_models(self) -> Blocks:
        others = [model for model in self.evaluation.models if model is not self.evaluation]
        for model in others[:_MOST_OTHER_MODELS]:
            yield Paragraph(model.name, "subheading")
            yield from self.matrix(model)
            yield from self._metrics(model)
        if len(others) > _MOST_OTHER_MODELS:
            yield Paragraph(f"{formats.counted(len(others) - _MOST_OTHER_MODELS, 'more model')} not shown.", "note")

    def _repeat(self) -> Blocks:
        yield printed(provenance(self.evaluation, FOLDERS in self.keys))
        for note in self.make.word(self.findings(Gravity.NOTE)):
            yield Paragraph(note, "bullet")


def _sums(evaluation: Evaluation) -> tuple[Grid, ...]:
    return *overview.weighted_grids(evaluation), *money_grids(evaluation)


def _counts_title(evaluation: Evaluation) -> str:
    if has_truth(evaluation):
        return "Cases by actual and predicted class"
    return f"Cases by {formats.listed(side_names(evaluation))}"


def _marks_note(evaluation: Evaluation) -> str:
    if evaluation.is_what_if:
        return "The dot is the file’s matrix, the diamond the what-if."
    return "" if evaluation.sweep is None else "The dot is the cut-off in use."
