"""Changes to what is evaluated and how. Each returns a new study that shares the arrays."""

from dataclasses import replace

from cutline import formats
from cutline.intake.dataset import Dataset, Model
from cutline.problems import Problem
from cutline.stats.rules import Rule
from cutline.study.study import Cutoff, Study


def set_threshold(study: Study, threshold: float, for_class: str) -> Study:
    return _set_cutoff(study, Cutoff(threshold=threshold, for_class=for_class))


def set_rule(study: Study, rule: Rule | None, for_class: str) -> Study:
    """None returns to the starting point."""
    return _set_cutoff(study, Cutoff(rule=rule, for_class=for_class) if rule else Cutoff())


def set_positive(study: Study, name: str) -> Study:
    share = study.prevalence
    if share is not None and name != study.positive:
        share = round(1 - share, 15)
    return replace(study, positive=name, positive_is_guess=False, prevalence=share)


def set_prevalence(study: Study, share: float | None) -> Study:
    if share is not None and not 0 < share < 1:
        raise Problem("A prevalence must lie between 0 and 1.", "For one case in a hundred, give 0.01 or 1%.")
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
    """Make high values of the shown model's score mean the other of two classes."""
    assert study.data is not None
    models = list(study.data.predictions.models)
    models[study.model] = replace(models[study.model], points_to=1 - models[study.model].points_to)
    return replace(_set_cutoff(study, Cutoff()), data=_with_models(study.data, models))


def back_to_file(study: Study) -> Study:
    """Drop a what-if."""
    if not study.is_what_if:
        return study
    fresh = Study.of(study.data or study.opened)  # type: ignore[arg-type]
    positive = study.positive if study.positive in study.order else fresh.positive
    return replace(study, typed=None, positive=positive, rows_assumed=study.rows_assumed and fresh.rows_assumed)


def with_dataset(study: Study, dataset: Dataset) -> Study:
    """The same file under other roles, or read again. Every choice that still makes sense is kept."""
    fresh, old = Study.of(dataset), study.data
    if old is None or set(dataset.predictions.classes) != set(study.order):
        return replace(fresh, notes=study.notes, beta=study.beta, validation=study.validation)
    models, cutoffs, shown = list(dataset.predictions.models), list(fresh.cutoffs), 0
    for index, roles in enumerate(dataset.roles.models):
        before = old.roles.models.index(roles) if roles in old.roles.models else None
        if before is not None and dataset.choices.higher_means == old.choices.higher_means:
            high = old.predictions.classes[old.predictions.models[before].points_to]
            models[index] = replace(models[index], points_to=dataset.predictions.classes.index(high))
            cutoffs[index] = study.cutoffs[before]
            shown = index if before == study.model else shown
    kept = replace(back_to_file(study), data=_with_models(dataset, models), cutoffs=tuple(cutoffs), model=shown)
    named = dataset.choices.positive != old.choices.positive and fresh.positive
    return set_positive(kept, named) if named else kept


def _with_models(dataset: Dataset, models: list[Model]) -> Dataset:
    return replace(dataset, predictions=replace(dataset.predictions, models=tuple(models)))


def _set_cutoff(study: Study, cutoff: Cutoff) -> Study:
    cutoffs = list(study.cutoffs)
    cutoffs[study.model] = cutoff
    return replace(back_to_file(study), cutoffs=tuple(cutoffs))
