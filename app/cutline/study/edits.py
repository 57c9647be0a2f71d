"""Changes to what is evaluated and how. Each returns a new study that shares the arrays."""

from collections.abc import Callable
from dataclasses import replace

from cutline.data.dataset import Dataset, ModelRoles
from cutline.stats.rules import Rule
from cutline.study.directions import is_direction_given, with_direction
from cutline.study.evaluation import Evaluation
from cutline.study.holdouts import with_split, with_test
from cutline.study.study import Cutoff, Holdout, Study
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.work.memo import QUICK_WORK, spend


def set_threshold(study: Study, threshold: float, for_class: str) -> Study:
    study.refuse_if_locked()
    return back_to_file(study).with_cutoff(study.model, Cutoff(threshold=threshold, for_class=for_class))


def set_rule(study: Study, rule: Rule | None, for_class: str) -> Study:
    """For every model that can meet it, so that they stay comparable. None returns them to their starting points."""
    cutoff = Cutoff(rule=rule, for_class=for_class) if rule else Cutoff()
    study = back_to_file(study).with_cutoff(study.model, cutoff)
    for index in range(len(study.cutoffs)):
        changed = study.with_cutoff(index, cutoff)
        if index != study.model and Evaluation(changed, index).can_be_cut:
            study = changed
    return replace(study, settings=tuple(each.with_rule(rule, for_class) for each in study.settings))


def set_positive(study: Study, name: str) -> Study:
    share = study.prevalence
    if share is not None and name != study.positive:
        share = round(1 - share, 15)
    return replace(study, positive=name, positive_is_guess=False, prevalence=share)


def set_prevalence(study: Study, share: float | None) -> Study:
    if share is not None and not 0 < share < 1:
        raise Problem("A prevalence must lie between 0 and 1.", "For one case in a hundred, give 0.01 or 1%.")
    if share is not None and min(share, 1 - share) < 0.999e-9:
        raise Problem("A prevalence cannot be closer to 0 or 1 than one in a billion.")
    if share is not None and len(study.typed.classes if study.typed else study.order) != 2:
        raise Problem("Another prevalence can be tried only with two classes.")
    return replace(study, prevalence=share)


def set_beta(study: Study, beta: float) -> Study:
    if not 0.01 <= beta <= 100:
        raise Problem(f"β must lie between {formats.fixed(0.01, 2)} and 100.")
    return replace(study, beta=beta)


def show_model(study: Study, index: int) -> Study:
    return replace(back_to_file(study), model=index)


def turn_score(study: Study) -> Study:
    """Make high values of the shown model's score mean the other of two classes. A rule stays; a threshold cannot."""
    study = back_to_file(study).with_cutoff(study.model, study.cutoffs[study.model].for_other_scores)
    return with_each_dataset(study, lambda dataset: with_direction(dataset, study.model, turned=True))


def confirm_direction(study: Study) -> Study:
    """The shown model's score does point the way that was assumed."""
    return with_each_dataset(study, lambda dataset: with_direction(dataset, study.model, turned=False))


def with_each_dataset(study: Study, change: Callable[[Dataset], Dataset]) -> Study:
    """Changes the cases on show, and alike those that were set aside for validation."""
    holdout = study.holdout
    if holdout is not None:
        holdout = replace(holdout, validation=change(holdout.validation), whole=holdout.whole and change(holdout.whole))
    return replace(study, data=study.data and change(study.data), holdout=holdout)


def without_holdout(study: Study) -> Study:
    """Back to the cases that were open before any were set aside as a test."""
    study = back_to_file(study)
    if study.holdout is None:
        return study
    return replace(study, data=study.holdout.whole or study.holdout.validation, holdout=None)


def back_to_file(study: Study) -> Study:
    """Drop a what-if."""
    content = study.data or study.opened
    if content is None or study.typed is None:
        return study
    fresh = Study.of(content)
    positive = study.positive if study.positive in study.order else fresh.positive
    return replace(study, typed=None, positive=positive, rows_assumed=study.rows_assumed and fresh.rows_assumed)


def with_dataset(study: Study, dataset: Dataset) -> Study:
    """The same file under other roles, or read again. Every choice that still makes sense is kept."""
    if study.holdout is None:
        kept = _with_choices_kept(study, dataset)
    else:
        kept = _with_holdout_kept(study, study.holdout, dataset)
    carried = (each.carried_to(dataset) for each in study.settings)
    costs = tuple(cell for cell in kept.costs if not isinstance(cell[2], str) or cell[2] in dataset.table.names)
    return replace(kept, costs=costs, settings=tuple(each for each in carried if each is not None))


def _with_holdout_kept(study: Study, holdout: Holdout, dataset: Dataset) -> Study:
    spend(QUICK_WORK + 1)
    if holdout.whole is not None:
        return with_split(_with_choices_kept(without_holdout(study), dataset), holdout.column, holdout.values)
    from cutline.data.opening import interpret

    kept = _with_choices_kept(without_holdout(study), interpret(holdout.validation.table, dataset.choices))
    return with_test(kept, dataset)


def _with_choices_kept(study: Study, dataset: Dataset) -> Study:
    fresh, old = Study.of(dataset), study.data
    if old is None or set(dataset.predictions.classes) != set(study.order):
        return replace(
            fresh, notes=study.notes, beta=study.beta, crossval=study.crossval, other_tasks=study.other_tasks
        )
    models, cutoffs, shown = list(dataset.predictions.models), list(fresh.cutoffs), 0
    for index, roles in enumerate(dataset.roles.models):
        before = _same_model(roles, old)
        if before is None:
            if roles.scores and not roles.predicted:
                cutoffs[index] = study.cutoffs[study.model].for_other_scores
            continue
        shown = index if before == study.model else shown
        was = old.predictions.models[before]
        high = dataset.predictions.classes.index(old.predictions.classes[was.points_to])
        if not is_direction_given(dataset, index):  # a guess may hang on what was just changed
            models[index] = replace(models[index], points_to=high)
        # Labels that were just chosen are meant to be seen, so they take the place of a cut-off.
        has_new_labels = roles.predicted not in (None, old.roles.models[before].predicted)
        is_same_score = (models[index].points_to, models[index].kind, models[index].levels) == (
            high,
            was.kind,
            was.levels,
        )
        if is_same_score and not has_new_labels:
            cutoffs[index] = study.cutoffs[before]
    data = replace(dataset, predictions=replace(dataset.predictions, models=tuple(models)))
    kept = replace(back_to_file(study), data=data, cutoffs=tuple(cutoffs), model=shown)
    if dataset.choices.order != old.choices.order:
        kept = replace(kept, order=fresh.order)
    if fresh.positive and dataset.choices.positive != old.choices.positive:
        kept = set_positive(kept, fresh.positive)
    return kept


def _same_model(roles: ModelRoles, old: Dataset) -> int | None:
    """The place that the model with these columns had before."""
    if roles in old.roles.models:
        return old.roles.models.index(roles)
    return next((at for at, was in enumerate(old.roles.models) if roles.scores and was.scores == roles.scores), None)
