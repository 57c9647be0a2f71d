"""The models' metrics side by side, overall and class by class."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from cutline.analyses.cells import figure, table_note
from cutline.analyses.compare import findings
from cutline.analyses.compare.contenders import Contender, are_cut_alike, at_least_two
from cutline.charts.chart import Axis, Chart, Layer, series
from cutline.charts.forest import row_axis, whiskers
from cutline.charts.section import Cell, Figure, Grid, Section, bare
from cutline.stats.estimate import undefined
from cutline.stats.metrics import MAIN_FOR_SEVERAL, METRICS
from cutline.study.evaluation import Evaluation
from cutline.study.expected_cost import expected_cost
from cutline.study.overview import metric_name
from cutline.study.score_names import cutoff_cell
from cutline.text.formats import percent, quoted, shortened
from cutline.work.memo import spend

_FOR_TWO = ("roc_auc", "average_precision", "accuracy", "sensitivity", "specificity", "ppv", "npv", "f1", "kappa")
_MOST_ACROSS = 4  # more models than this go down the table
_MOST_PLOTTED_CLASSES = 15
_BLIND = 0.1  # a gap in the share found of one class that is worth a mention


def metrics_section(evaluation: Evaluation) -> Section:
    models = at_least_two(evaluation)
    each = [model.evaluation for model in models]
    has_scores = any(model.is_scored for model in models)
    lines: list[list[Cell]] = [["Cases", *(one.matrix.total for one in each), ""]]
    if has_scores:
        lines.append(["Cut-off", *map(_cutoff, each), ""])
    for key in _FOR_TWO if evaluation.is_binary else MAIN_FOR_SEVERAL:
        metric = METRICS[key]
        if has_scores or not metric.needs_scores:
            figures = [figure(one, key) for one in each]
            lines.append(_ranked(metric_name(metric, evaluation), models, figures, at_cutoff=not metric.needs_scores))
    if evaluation.study.costs:
        lines.append(_ranked("Cost per case", models, [Figure(expected_cost(one), "ratio") for one in each], sign=-1))
    note = table_note(evaluation, "The best value is in bold; a small lead may be luck.")
    grid, cautions = _side_by_side("Metric", models, lines, note), findings.cautions(evaluation, models)
    return Section("compare-metrics", "Models compared: metrics", tuple(_blind_spot(models)), (grid,), (), cautions)


def recall_section(evaluation: Evaluation) -> Section:
    models, classes = at_least_two(evaluation), evaluation.matrix.classes
    spend(500 * len(classes) * len(models))
    found = {
        name: [
            figure(model.evaluation, "sensitivity", name)
            if name in model.evaluation.matrix.classes
            else Figure(undefined("It has no such class."))
            for model in models
        ]
        for name in classes
    }
    grid = _side_by_side("Class", models, [_ranked(name, models, figures) for name, figures in found.items()])
    widest = sorted(classes, key=lambda name: -_spread(found[name]))[:_MOST_PLOTTED_CLASSES]
    plotted = [name for name in classes if name in widest]
    marks: list[Layer] = []
    for index, model in enumerate(models):
        heights = -np.arange(len(plotted)) + 0.5 * (0.5 - (index + 0.5) / len(models))
        colour, _, symbol = series(index)
        label = shortened(model.name, 24)
        marks += whiskers(
            [found[name][index].estimate for name in plotted], heights.tolist(), colour, symbol, label=label
        )
    subtitle = "where the models differ most" if len(plotted) < len(classes) else ""
    axis = Axis("Share of the class that is found (sensitivity)", percent=True)
    chart = Chart("Class by class", axis, row_axis(plotted), (), tuple(marks), subtitle, "below", key="compare-recall")
    return Section(
        "compare-recall",
        "Models compared: class by class",
        tuple(_blind_spot(models)),
        (grid,),
        (chart,),
        findings.cautions(evaluation, models),
    )


def _cutoff(evaluation: Evaluation) -> Cell:
    if evaluation.threshold is None or evaluation.is_what_if:
        return bare(None)
    return cutoff_cell(evaluation.levels, evaluation.threshold)


def _spread(figures: Sequence[Figure]) -> float:
    values = [each.estimate.value for each in figures if each.estimate.value is not None]
    return max(values, default=0) - min(values, default=0)


def _in_contest(models: list[Contender], at_cutoff: bool) -> list[Contender]:
    """Those of which the best may be named."""
    trusted = [model for model in models if not model.seems_reversed]
    return trusted if len(trusted) > 1 and (are_cut_alike(trusted) or not at_cutoff) else []


def _ranked(
    name: str, models: list[Contender], figures: list[Figure], sign: int = 1, at_cutoff: bool = True
) -> list[Cell]:
    """The figures with the best marked, and its model's name. Where all are equal, none is."""
    rivals = {model.name for model in _in_contest(models, at_cutoff)}
    values = {
        model.name: round(sign * each.estimate.value, 12)
        for model, each in zip(models, figures, strict=True)
        if model.name in rivals and each.estimate.value is not None
    }
    best = max(values.values(), default=None)
    winners = [rival for rival, value in values.items() if value == best]
    if len(winners) == len(values):
        winners = []
    marked = (replace(each, strong=model.name in winners) for model, each in zip(models, figures, strict=True))
    return [name, *marked, ", ".join(winners)]


def _side_by_side(corner: str, models: list[Contender], lines: list[list[Cell]], note: str = "") -> Grid:
    names = [*(model.name for model in models), "Best"]
    if len(models) <= _MOST_ACROSS or len(lines) > len(models) + 12:
        return Grid("", (corner, *names), lines, note)
    headers, *rows = zip(["Model", *names], *lines, strict=True)
    return Grid("", tuple(map(str, headers)), rows, note)


def _blind_spot(every: list[Contender]) -> Iterator[str]:
    """Names the most accurate model, and the class on which another does far better."""
    models = _in_contest(every, at_cutoff=True)
    if not models:
        return
    accuracies = [model.evaluation.estimate("accuracy").value or 0 for model in models]
    leader = models[int(np.argmax(accuracies))]
    classes, own = leader.evaluation.matrix.classes, leader.evaluation.matrix.shares_found
    gaps = []
    for other in models:
        if set(other.evaluation.matrix.classes) == set(classes):
            theirs = other.evaluation.matrix.arranged(classes).shares_found
            at = int((theirs - own).argmax())
            gaps.append((theirs[at] - own[at], other.name, at, theirs[at]))
    gap, rival, at, better = max(gaps)
    shared = "shares" if accuracies.count(max(accuracies)) > 1 else "has"
    start = f"{quoted(leader.name, 30)} {shared} the highest accuracy ({percent(max(accuracies))})"
    if gap < _BLIND or not leader.evaluation.matrix.actual_totals[at]:
        yield f"{start}."
    else:
        yield (
            f"{start}, but it finds only {percent(own[at], 0)} of {quoted(classes[at], 30)}, where "
            f"{quoted(rival, 30)} finds {percent(better, 0)}."
        )
