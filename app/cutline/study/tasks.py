"""A file of several tasks: one is on show, and the study keeps what was chosen for each of the others."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from cutline.data.dataset import GUESSES, Choices, Dataset
from cutline.study import edits
from cutline.study.agreement import Agreement
from cutline.study.holdouts import with_split, with_test
from cutline.study.study import Holdout, Study, TaskChoices
from cutline.work.memo import QUICK_WORK

# Of `Choices`, what each task has for itself. Filters, weights and the like hold for all.
_OWN = ("predicted", "scores", "positive", "higher_means", "renames", "order", "directions", "scales", "no_answers")
_KEPT = tuple(field.name for field in fields(TaskChoices) if field.name not in ("name", "choices"))  # of `Study`


def task_names(study: Study) -> tuple[str, ...]:
    """Empty for an ordinary file."""
    return study.data.tasks.names if study.data and study.data.tasks else ()


def task_on_show(study: Study) -> str | None:
    return study.data.choices.task if study.data and study.data.tasks else None


def show_task(study: Study, name: str) -> Study:
    if name == task_on_show(study):
        return study
    leaving = _choices_of(edits.back_to_file(study))
    others = [each for each in study.other_tasks if each.name not in (name, leaving.name)]
    return replace(task_study(study, name), other_tasks=tuple(sorted((*others, leaving), key=lambda each: each.name)))


def for_every_task(study: Study, edit: Callable[[Study], Study]) -> Study:
    shown = task_on_show(study)
    assert shown is not None
    for name in task_names(study):
        study = edit(show_task(study, name))
    return show_task(study, shown)


def task_study(study: Study, name: str) -> Study:
    """Another task as an ordinary study, as the user left it."""
    kept = next((each for each in study.other_tasks if each.name == name), None)
    fresh = replace(_read(study, name, kept.choices if kept else GUESSES), notes=study.notes, beta=study.beta)
    if kept is not None and len(kept.cutoffs) == len(fresh.cutoffs) and set(kept.order) == set(fresh.order):
        fresh = replace(fresh, **_fields_of(kept, _KEPT))
    agreement = study.setting(Agreement)
    return fresh.with_setting(agreement) if agreement else fresh.without_setting(Agreement)


def _choices_of(study: Study) -> TaskChoices:
    assert study.data is not None and study.data.choices.task
    return TaskChoices(study.data.choices.task, _with_own(GUESSES, study.data.choices), **_fields_of(study, _KEPT))


def _with_own(shared: Choices, own: Choices) -> Choices:
    return replace(shared, **_fields_of(own, _OWN))


def _fields_of(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def _read(study: Study, name: str, own: Choices) -> Study:
    data, holdout = study.data, study.holdout
    assert data is not None and data.tasks is not None
    tasks, choices = data.tasks, replace(_with_own(data.choices, own), task=name, truth=None)

    key = (choices, data.table.sources, holdout and (holdout.column, holdout.values))
    return tasks.memo.get(
        "task", key, lambda: _opened(data, holdout, choices), QUICK_WORK + 1, keep=2 * len(tasks.names)
    )


def _opened(data: Dataset, holdout: Holdout | None, choices: Choices) -> Study:
    """With the same cases set aside for the test."""
    from cutline.data.opening import interpret

    dataset = interpret(data.table, choices, among=data.tasks)
    if holdout is None:
        return Study.of(dataset)
    if holdout.whole is not None:
        return with_split(Study.of(dataset), holdout.column, holdout.values)
    return with_test(Study.of(interpret(holdout.validation.table, choices, among=data.tasks)), dataset)
