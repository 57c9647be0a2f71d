"""The counts and metrics at every cut-off, as a table and as a file."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cutline.analyses.analysis import CUTOFF, Analysis, Part
from cutline.analyses.cells import table_note
from cutline.analyses.needs import dataset_of, is_scored, sweep_of
from cutline.analyses.threshold_plots import CutFigures, cost_of_cuts
from cutline.analyses.what_if import at_prevalence, on_file
from cutline.charts.lazy_rows import LazyRows
from cutline.charts.section import Cell, Grid, Section, bare
from cutline.data import limits
from cutline.data.codes import blocks
from cutline.data.table import Column, Table
from cutline.data.writing import write_table
from cutline.stats.matrix import Outcomes
from cutline.stats.metrics import METRICS
from cutline.stats.sweep import Cuts
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import cutoff_cell, cutoff_text
from cutline.text import formats
from cutline.text.options import Given, Option, as_path
from cutline.work.progress import Progress, unwatched

_MOST_LISTED = 1_000
_BYTES_A_SCORE, _BYTES_A_WRITTEN_ROW = 45, 160
_TABULATED = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Precision",
    "npv": "NPV",
    "f1": "F1",
    "youden_j": "Youden’s index",
}

CUTOFFS = Option(
    "cutoffs", "OUT", "write the counts and metrics at every cut-off, as .csv or .xlsx", as_path, writes=True
)


def cutoffs_section(evaluation: Evaluation, most: int = _MOST_LISTED) -> Section:
    evaluation = on_file(evaluation)
    grid = cutoffs_grid(evaluation, most)
    return Section("cutoffs", "All cut-offs", grids=(grid,), cautions=at_prevalence(evaluation))


def cutoffs_grid(evaluation: Evaluation, most: int | None = None) -> Grid:
    """A row for every cut-off that gives other counts, from flagging no one to everyone; or about `most` of them."""
    figures, cost = CutFigures(evaluation), cost_of_cuts(evaluation) if _has_costs(evaluation) else None
    sweep, levels = figures.sweep, evaluation.levels
    is_thinned = most is not None and len(sweep) > most
    found, alarms = _some_cuts(evaluation, most) if most and is_thinned else _all_cuts(evaluation)

    def row(index: int) -> Iterator[Cell]:
        tp, fp = found[index], alarms[index]
        threshold = sweep.threshold_for(tp, fp)
        yield from (cutoff_cell(levels, threshold), *sweep.outcomes_at(threshold))
        yield from (bare(float(figures.metric(key, tp, fp)), METRICS[key].style) for key in _TABULATED)
        if cost:
            yield bare(float(cost(tp, fp)), "ratio")

    headers = ["Cut-off", "Found", "Missed", "False alarms", "Cleared", *_TABULATED.values()]
    if cost:
        headers.append("Cost")
    title = f"{formats.counted(len(found), 'cut-off')}, with {formats.quoted(evaluation.positive, 30)} positive"
    notes = ["Where there are more, these are spread evenly and include the one in use."] if is_thinned else []
    note = table_note(evaluation, *notes)
    grid = Grid(title, tuple(headers), LazyRows(len(found), row), note)
    if most is None:  # the same object each time, so that the window keeps its place in the table
        return evaluation.remembered("cut-off table", evaluation.study.costs, lambda: grid)
    return grid


def cutoff_row(evaluation: Evaluation) -> int | None:
    """The row of the whole table that is in use."""
    if evaluation.line is None:
        return None
    every, now = _all_cuts(evaluation), sweep_of(evaluation).cuts_at(np.array([evaluation.line]))
    return int(max(every.tp.searchsorted(now.tp[0]), every.fp.searchsorted(now.fp[0])))


def threshold_in_row(evaluation: Evaluation, row: int) -> float:
    """Of the whole table."""
    every = _all_cuts(evaluation)
    return sweep_of(evaluation).threshold_for(every.tp[row], every.fp[row])


def export_cutoffs(evaluation: Evaluation, target: Path) -> None:
    write_table(cutoffs_table(evaluation), target, evaluation.study.source_paths)


def cutoffs_table(evaluation: Evaluation, progress: Progress = unwatched) -> Table:
    """To write out."""
    evaluation = on_file(evaluation)
    figures, (tp, fp) = CutFigures(evaluation), _all_cuts(evaluation)
    limits.check_room("Writing every cut-off", _BYTES_A_WRITTEN_ROW * len(tp), "round the scores")
    sweep, thresholds = figures.sweep, np.empty(len(tp))
    for rows in blocks(len(tp)):
        progress(None, "Listing the cut-offs")
        thresholds[rows] = sweep.thresholds_for(Cuts(tp[rows], fp[rows]))
    found, alarms = sweep.unweighted.cuts_at(thresholds)
    whole = sweep.outcomes_at(thresholds[0])
    counts = (found, whole.positives - found, alarms, whole.negatives - alarms)
    columns = {"cutoff": thresholds, **dict(zip(Outcomes._fields, counts, strict=True))}
    columns |= {key: figures.metric(key, tp, fp) for key in _TABULATED}
    if _has_costs(evaluation):
        columns["cost_per_case"] = cost_of_cuts(evaluation)(tp, fp)
    written = [Column(name, values.astype(np.float64, copy=False)) for name, values in columns.items()]
    if evaluation.levels:
        names = tuple(cutoff_text(evaluation.levels, threshold) for threshold in thresholds)
        written.insert(1, Column("rating", np.arange(len(names)), names))
    return Table(tuple(written), ())


def _has_costs(evaluation: Evaluation) -> bool:
    has_columns = set(evaluation.pricing.columns) <= set(dataset_of(evaluation.study).table.names)
    return bool(evaluation.study.costs) and evaluation.is_binary and has_columns


def _all_cuts(evaluation: Evaluation) -> Cuts:
    sweep = sweep_of(evaluation)
    assert evaluation.memo is not None

    def cuts() -> Cuts:
        limits.check_room("Listing every cut-off", _BYTES_A_SCORE * sweep.rows, "use fewer rows")
        return Cuts(*map(np.ascontiguousarray, sweep.all_cuts()))

    return evaluation.memo.get("cuts", evaluation.positive_index, cuts, sweep.rows, keep=1)


def _some_cuts(evaluation: Evaluation, most: int) -> Cuts:
    sweep = sweep_of(evaluation)
    cuts = np.array(sweep.thinned_cuts(most))
    if cuts.shape[1] > most:
        along = (cuts / cuts[:, -1:]).sum(axis=0)  # so that a rare class gets its share of the rows
        cuts = cuts[:, along.searchsorted(np.linspace(0, 2, most - 1))]
    now = sweep.cuts_at(np.array([] if evaluation.line is None else [evaluation.line]))
    return Cuts(*np.unique(np.hstack([cuts, now]), axis=1))


def _export(evaluation: Evaluation, given: Given) -> None:
    if target := given.get(CUTOFFS):
        export_cutoffs(evaluation, target)


ANALYSIS = Analysis(
    key="cutoffs",
    title="All cut-offs",
    page=CUTOFF,
    parts=(Part("cutoffs", "All cut-offs", cutoffs_section),),
    is_supported=is_scored,
    optional=True,
    score_options=(CUTOFFS,),
    export=_export,
)
