"""Several tasks side by side, and the figures over all of them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.analyses.analysis import OVERVIEW, Analysis, Part, Stage
from cutline.analyses.calls import calls
from cutline.analyses.cells import figure, table_note
from cutline.analyses.cutoff_choice import RULE, THRESHOLD
from cutline.analyses.needs import dataset_of
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Cell, Figure, Grid, Rows, Section
from cutline.data.cases.classes import polarity
from cutline.data.cases.weighting import cases_in_rows
from cutline.stats.cases import Codes
from cutline.stats.estimate import undefined
from cutline.stats.over_tasks import OverTasks, TaskCalls, over_tasks
from cutline.study import edits
from cutline.study.evaluation import Evaluation
from cutline.study.measures import measures_json
from cutline.study.study import CellCost, Cutoff, Study
from cutline.study.tasks import for_every_task, task_names, task_on_show, task_study
from cutline.text.findings import Finding, Gravity, finding
from cutline.text.formats import counted, listed, quoted
from cutline.text.options import Given, Option, as_text
from cutline.text.problems import Problem

TASK = Option("task", "NAME", 'of a file with several labels, the one to show; "" reads it as one task', as_text)


class Tasks(NamedTuple):
    judged: dict[str, Evaluation]
    failures: tuple[Finding, ...]


def has_tasks(evaluation: Evaluation) -> bool:
    return bool(task_names(evaluation.study))


def tasks_of(evaluation: Evaluation) -> Tasks:
    """Each on its real cases, whatever what-if it has."""
    study, shown = evaluation.study, task_on_show(evaluation.study)
    if shown is None:
        raise Problem("This needs a file with several labels or predicted fields.")
    judged, failures = {}, []
    for name in task_names(study):
        try:
            own = evaluation if name == shown else Evaluation(task_study(study, name))
            judged[name] = _real(on_file(own))
            _ = judged[name].matrix
        except Problem as problem:
            judged.pop(name, None)
            failures.append(_task_left_out(name, problem.what))
    return Tasks(judged, tuple(failures))


def _real(task: Evaluation) -> Evaluation:
    """At the cut-off that it has, but at the real prevalence."""
    study = task.study
    if study.prevalence is None:
        return task
    frozen = Cutoff(task.threshold, for_class=task.cut_class)
    return Evaluation(replace(study, prevalence=None).with_each_cutoff(frozen))


def overall_of(evaluation: Evaluation, tasks: Tasks) -> OverTasks:
    data, judged = dataset_of(evaluation.study), tasks.judged.values()

    def compute() -> OverTasks:
        is_used = np.zeros(len(data.table), bool)
        for task in judged:
            is_used[slice(None) if task.own.rows is None else task.own.rows] = True
        rows, places = np.flatnonzero(is_used), np.cumsum(is_used) - 1
        return over_tasks((_calls_of(task, places) for task in judged), len(rows), cases_in_rows(data, rows))

    key = tuple((name, task.index, task.positive, task.matrix) for name, task in tasks.judged.items())
    return evaluation.remembered("over tasks", key, compute, len(data.table) * len(judged) // 2)


def _calls_of(task: Evaluation, places: Codes) -> TaskCalls:
    classes = task.matrix.classes
    is_sought = np.array([not task.is_binary or name == task.positive for name in classes])
    return TaskCalls(task.own.of_rows(places), *calls(task), is_sought & _has_labels(task))


def _has_labels(task: Evaluation) -> bool:
    """Not where every case is 'no', which then stands in as the positive class."""
    return len(task.data_classes) > 1 or polarity(task.data_classes[0]) >= 0


def tasks_section(evaluation: Evaluation) -> Section:
    tasks = tasks_of(evaluation)
    overall, every = overall_of(evaluation, tasks), tasks.judged.values()
    micro, macro, exact = (Figure(each, "percent") for each in overall)
    sentences = [f"Over {counted(len(every), 'task')}, micro F1 is {micro} and macro F1 is {macro}."]
    if overall.exact_match.value is not None:
        sentences.append(f"Every label is right (exact match) in {exact} of the cases.")
    cautions = [*real_cases_only(evaluation), *tasks.failures]
    if unscored := tuple(name for name, task in tasks.judged.items() if _of_task(task, "f1").estimate.value is None):
        cautions.append(_tasks_without_f1(unscored))
    if any(task.is_flattered for task in every):
        cautions.append(_tasks_flattered())
    method = (
        "Micro F1 pools the tasks’ counts and macro F1 averages their F1 scores; their intervals rest on whole rows. "
        "Exact match is the share of the cases with all tasks in which every one is right."
    )
    grid = _by_task(evaluation, tasks)
    return Section("tasks", "Tasks", tuple(sentences), (grid,), cautions=tuple(cautions), methods=(method,))


def _of_task(task: Evaluation, key: str) -> Figure:
    if not _has_labels(task):
        return Figure(undefined("No case has this label or is given it."))
    return figure(task, key if task.is_binary else f"macro_{key}")


def _by_task(evaluation: Evaluation, tasks: Tasks) -> Grid:
    every = tasks.judged.values()
    has_scores, has_classes = any(task.scores for task in every), not all(task.is_binary for task in every)

    def row(name: str, task: Evaluation) -> Iterator[Cell]:
        yield name
        yield task.matrix.total if has_classes else task.evidence.outcomes.positives * _has_labels(task)
        if has_classes:
            yield figure(task, "accuracy")
        if has_scores:
            yield "" if task.threshold is None else task.threshold
        yield from (_of_task(task, key) for key in ("ppv", "sensitivity", "f1"))
        if has_scores:
            yield figure(task, "roc_auc")

    headers = ["Task", *(["Cases", "Accuracy"] if has_classes else ["Positive"]), *["Cut-off"] * has_scores]
    headers += ["Precision", "Sensitivity", "F1", *["ROC AUC"] * has_scores]
    notes = ["With three classes or more, precision, sensitivity and F1 are averages over them."] if has_classes else []
    rows: Rows = [tuple(row(name, task)) for name, task in tasks.judged.items()]
    return Grid("", tuple(headers), rows, table_note(evaluation, *notes))


@finding("task_left_out", Gravity.CAUTION, quotes=("reason",))
def _task_left_out(task: str, reason: str | None) -> str:
    return f"The task {quoted(task)} is left out. {reason or ''}".strip()


@finding("tasks_without_f1", Gravity.CAUTION)
def _tasks_without_f1(tasks: tuple[str, ...]) -> str:
    return f"Macro F1 leaves out {listed(tasks)}, which no case has or is given."


@finding("tasks_flattered", Gravity.CAUTION)
def _tasks_flattered() -> str:
    return "A rule chose a cut-off on these same cases, so these figures are optimistic."


def share_cutoff(study: Study) -> Study:
    """Gives the rule or the cut-off on show to every other task whose scores can take it, with any costs it needs."""
    cutoff = study.cutoffs[study.model]
    if cutoff.rule is None:
        study.refuse_if_locked()

    def adopt(task: Study) -> Study:
        changed = edits.back_to_file(task).with_each_cutoff(replace(cutoff, for_class=task.positive))
        if cutoff.rule is not None and cutoff.rule.key == "cost" and not task.costs:
            changed = replace(changed, costs=_costs_for(task, study))
        evaluation = Evaluation(changed)
        return changed if evaluation.is_binary and all(one.can_be_cut for one in evaluation.models) else task

    return for_every_task(study, adopt)


def _costs_for(task: Study, giver: Study) -> tuple[CellCost, ...]:
    """A miss costs what a miss does there, whatever the classes are called."""
    theirs, own = (Evaluation(each).matrix.classes for each in (giver, edits.back_to_file(task)))
    if not len(theirs) == len(own) == 2:
        return ()
    names = dict(zip(theirs, own, strict=True))
    return tuple((names[a], names[b], cost) for a, b, cost in giver.costs if a in names and b in names)


def _apply(study: Study, given: Given) -> Study:
    is_for_all = task_names(study) and TASK not in given and (RULE in given or THRESHOLD in given)
    return share_cutoff(study) if is_for_all else study


def _json(evaluation: Evaluation) -> Json:
    if not has_tasks(evaluation):
        return {}
    tasks = tasks_of(evaluation)
    overall = overall_of(evaluation, tasks)._asdict()
    each = [
        {
            "name": name,
            "positive": task.positive if task.is_binary else None,
            "threshold": task.threshold,
            **measures_json(task),
        }
        for name, task in tasks.judged.items()
    ]
    found: Json = {
        "task": task_on_show(evaluation.study),
        "tasks": each,
        "overall": {key: estimate_json(value) for key, value in overall.items()},
    }
    return found | ({"tasks_left_out": list(map(str, tasks.failures))} if tasks.failures else {})


ANALYSIS = Analysis(
    key="tasks",
    title="Tasks",
    page=OVERVIEW,
    parts=(Part("tasks", "All tasks", tasks_section, is_open=has_tasks),),
    made=has_tasks,
    stage=Stage.TASKS,
    apply=_apply,
    study_json=_json,
    upshot=lambda evaluation: tasks_section(evaluation).sentences,
)
