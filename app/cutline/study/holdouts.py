"""Setting test cases aside: some rows of the open file, or another file."""

from dataclasses import replace

import numpy as np

from cutline.data.cases import findings
from cutline.data.cases.classes import classes_of, find_class
from cutline.data.cases.ratings import on_levels_of
from cutline.data.dataset import Dataset, Model
from cutline.stats.cases import Codes
from cutline.study.matching import column_named, dataset_part, of_cases, with_classes
from cutline.study.study import Holdout, Study
from cutline.text.findings import Finding
from cutline.text.formats import listed, quoted
from cutline.text.problems import Problem

_OTHER_SCALE = 10  # times as large


def with_split(study: Study, column: str, values: tuple[str, str]) -> Study:
    """`values` are what the column holds for validation and for test cases."""
    assert study.data is not None
    holdout, test = split(study.data, column, values)
    return replace(study, data=test, holdout=holdout)


def with_test(study: Study, test: Dataset) -> Study:
    """The study's own cases become the validation cases."""
    assert study.data is not None
    return replace(study, data=as_test(test, study.data), holdout=Holdout(study.data))


def split(whole: Dataset, column: str, values: tuple[str, str]) -> tuple[Holdout, Dataset]:
    """The validation cases and the test cases."""
    source = column_named(whole, column)
    names, codes = classes_of(source)
    codes, (validation, test) = of_cases(whole, codes), (find_class(value, names) for value in values)
    if validation == test:
        raise Problem("The validation cases and the test cases must be different ones.", "Choose two values.")
    parts = [np.flatnonzero(codes == names.index(value)) for value in (validation, test)]
    for value, cases in zip((validation, test), parts, strict=True):
        if not len(cases):
            raise Problem(f"No case has {quoted(value)} in {quoted(source.name)}.", "Choose another value.")
    chosen_on, tested_on = (dataset_part(whole, cases) for cases in parts)
    _check_models_have_cases(chosen_on, validation)
    _check_models_have_cases(tested_on, test)
    # What was said of the column, such as a warning that it mixes training and test rows, no longer holds.
    notes = [note for note in whole.predictions.notes if source.name not in dict(note.figures).values()]
    notes += [findings.these_are_test_cases(source.name, test), *_shared_clusters(whole, parts[0], parts[1])]
    tested_on = replace(tested_on, predictions=replace(tested_on.predictions, notes=tuple(notes)))
    return Holdout(chosen_on, whole, source.name, (validation, test)), tested_on


def _check_models_have_cases(part: Dataset, value: str) -> None:
    for model in part.predictions.models:
        if model.own_cases is not None and not len(model.own_cases):
            raise Problem(
                f"{quoted(model.name)} has no value for any {quoted(value)} case.",
                "Remove that model, or split by another column.",
            )


def _shared_clusters(whole: Dataset, first: Codes, second: Codes) -> list[Finding]:
    clusters = whole.predictions.cases.clusters
    if clusters is None or whole.roles.cluster is None:
        return []
    shared = len(np.intersect1d(clusters[first], clusters[second]))
    return [findings.clusters_on_both_sides(whole.roles.cluster, shared)] if shared else []


def as_test(test: Dataset, validation: Dataset) -> Dataset:
    """With the validation cases' classes, models and directions."""
    test, models = with_classes(test, validation.predictions.classes), []
    for roles, leader in zip(validation.roles.models, validation.predictions.models, strict=True):
        if roles not in test.roles.models:
            wanted = listed(filter(None, [roles.predicted, *roles.scores]))
            raise Problem(
                f"{quoted(test.name)} does not hold the model in {wanted}.", "Both files need the same columns."
            )
        model = test.predictions.models[test.roles.models.index(roles)]
        aligned = _on_scale_of(leader, model)
        if aligned is None:
            raise Problem(
                f"The scores in {quoted(test.name)} are on another scale than those in {quoted(validation.name)}.",
                "A cut-off carries over only in the same units.",
            )
        models.append(replace(aligned, points_to=leader.points_to))
    predictions = replace(
        test.predictions,
        models=tuple(models),
        positive=validation.predictions.positive,
        is_ordered=validation.predictions.is_ordered,
    )
    return replace(
        test,
        choices=validation.choices,
        roles=replace(test.roles, models=validation.roles.models),
        predictions=predictions,
    )


def _on_scale_of(leader: Model, model: Model) -> Model | None:
    """So that a cut-off means the same for both. None if it cannot."""
    if model.score is None or leader.score is None:
        return model
    if leader.levels:
        return on_levels_of(leader.levels, model)
    if model.is_probability != leader.is_probability:
        smaller, larger = sorted(float(np.abs(score).max()) for score in (model.score, leader.score))
        if larger > _OTHER_SCALE * smaller:
            return None
    return replace(model, is_probability=model.is_probability and leader.is_probability)
