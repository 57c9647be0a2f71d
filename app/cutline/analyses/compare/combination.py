"""The ticked markers as one more model: their logistic regression or, of two yes/no tests, "both" and "either"."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from cutline.analyses.compare.contenders import Contender, contenders
from cutline.analyses.needs import dataset_of
from cutline.analyses.what_if import on_file
from cutline.data.dataset import Dataset, Model, ModelRoles, Predictions
from cutline.stats.cases import Floats, Mask
from cutline.stats.estimate import Estimate
from cutline.stats.rules import Rule
from cutline.stats.scores import Scores
from cutline.study.evaluation import Evaluation
from cutline.study.settings import Settings
from cutline.study.study import Cutoff, Holdout, Study
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.work.memo import QUICK_WORK
from cutline.work.progress import Progress, unwatched

if TYPE_CHECKING:
    from cutline.crossval.combining import Combined

NAME = "Combined"
_MOST_SPELT_OUT = 2_000_000  # cases behind counted rows


@dataclass(frozen=True)
class Combination(Settings):
    columns: tuple[str, ...]  # one for each ticked model; a single one is not yet a combination

    def carried_to(self, dataset: Dataset) -> Self | None:
        kept = tuple(name for name in columns_of(dataset) if name in self.columns)
        return replace(self, columns=kept) if kept and len(dataset.predictions.classes) == 2 else None


class Regression(NamedTuple):
    fit: "Combined"
    leader: int  # the place, among the ticked markers, of the best one alone
    leader_auc: Estimate  # on the cases on which the combination is judged
    learnt_from: Predictions  # with its held-out probabilities


class _Made(NamedTuple):
    cases: Predictions  # with the new models only
    regression: Regression | None = None
    auc: Estimate | None = None  # where it was cross-validated


class CombinedModels(NamedTuple):
    markers: list[Evaluation]
    models: list[Contender]
    regression: Regression | None


def columns_of(dataset: Dataset) -> list[str]:
    """The one by which each model is known, whatever it is called."""
    return [(*roles.scores, roles.predicted or "")[0] for roles in dataset.roles.models]


def can_combine(evaluation: Evaluation) -> bool:
    """Not the wizard's models: each of their predictions came from the other cases' outcomes."""
    study = evaluation.study
    return len(study.cutoffs) > 1 and len(evaluation.data_classes) == 2 and study.crossval is None


def ticked(study: Study) -> list[int]:
    setting = study.setting(Combination)
    if setting is None or study.data is None:
        return []
    return [index for index, name in enumerate(columns_of(study.data)) if name in setting.columns]


def is_combined(evaluation: Evaluation) -> bool:
    return can_combine(evaluation) and len(ticked(evaluation.study)) > 1


def set_ticked(study: Study, chosen: set[int]) -> Study:
    columns = tuple(name for index, name in enumerate(columns_of(dataset_of(study))) if index in chosen)
    return study.with_setting(Combination(columns)) if columns else study.without_setting(Combination)


def combine_named(study: Study, names: Sequence[str]) -> Study:
    """Each is a model's name or column; "all" is every model."""
    evaluation = Evaluation(study)
    if not can_combine(evaluation):
        what = "Combining needs two classes, and two markers or more in one file."
        raise Problem(what, "Name each marker.", "--score COLUMN")
    known = [model.name for model in evaluation.models]
    places = {name: index for each in (columns_of(dataset_of(study)), known) for index, name in enumerate(each)}
    if list(names) == ["all"]:
        names = known
    for name in names:
        if name not in places:
            raise Problem(f"There is no marker {formats.quoted(name)}.", f"The markers are {formats.listed(known)}.")
    study = set_ticked(study, {places[name] for name in names})
    combined(Evaluation(study))  # says what stands in the way
    return study


def with_combined(evaluation: Evaluation) -> list[Contender]:
    """The contenders, and after them the combination if it can be made. Its own section says why not."""
    models = contenders(evaluation)
    if is_combined(evaluation):
        with suppress(Problem):
            return [*models, *combined(evaluation).models]
    return models


def combined(evaluation: Evaluation, progress: Progress = unwatched) -> CombinedModels:
    if not is_combined(evaluation):
        raise Problem("A combination needs two markers or more.", "Name them.", "--combine A,B")
    evaluation = on_file(evaluation)
    markers = [evaluation.models[index] for index in ticked(evaluation.study)]
    key = tuple((each.name, each.identity, each.chooser.identity) for each in markers)
    made = markers[0].remembered("combined", key, lambda: _make(markers, progress), QUICK_WORK + 1, keep=4)
    study = _study_of(made, markers[0])
    models = [Evaluation(study, index, made.auc) for index in range(len(study.cutoffs))]
    _ = [model.threshold for model in models]  # a rule that it cannot meet is a Problem
    taken = {model.name for model in evaluation.models}
    names = (f"{model.name} (new)" if model.name in taken else model.name for model in models)
    return CombinedModels(markers, list(map(Contender, names, models)), made.regression)


def for_new_cases(made: CombinedModels, outputs: Sequence[Model]) -> tuple[Model, ...]:
    """What each of its models says of other cases, given what each marker says of them."""
    first = made.markers[0]
    positive = first.positive_index
    if made.regression is None:
        return _both_and_either(outputs, made.markers, positive)
    return (_model_of(made.regression.fit.applied_to(_values(outputs, positive)), positive),)


def _study_of(made: _Made, first: Evaluation) -> Study:
    """Its cut-off is chosen as the first marker's is, so that their rows of a table compare fairly."""
    study, dataset = first.study, dataset_of(first.study)
    roles = replace(dataset.roles, models=(ModelRoles(),) * len(made.cases.models))
    choices = replace(dataset.choices, higher_means=first.positive)
    data = replace(dataset, choices=choices, roles=roles, predictions=made.cases)
    cutoff, holdout = Cutoff(), None
    if made.regression is not None:
        starts_at_half = first.start_name == "half" and first.cutoff == Cutoff()
        if not starts_at_half:
            cutoff = Cutoff(rule=first.rule or Rule("youden"), for_class=first.cut_class)
        if study.holdout is not None:  # its rows may be another file's, with costs of their own
            table = study.holdout.validation.table
            holdout = Holdout(replace(data, table=table, predictions=made.regression.learnt_from))
    return replace(study, data=data, model=0, cutoffs=(cutoff,) * len(roles.models), holdout=holdout, settings=())


def _make(markers: list[Evaluation], progress: Progress) -> _Made:
    first, indices = markers[0], [each.index for each in markers]
    positive = first.positive_index
    judged = dataset_of(first.study).predictions.shared_by(*indices)
    if not len(judged):
        raise Problem("No case has all of these markers.", "Tick fewer.")
    if len(markers) == 2 and all(map(_is_yes_or_no, markers)):
        return _Made(replace(judged, models=_both_and_either(judged.models, markers, positive), notes=()))
    if first.chooser is first:
        return _regressed(_one_row_each(judged), None, positive, progress)
    learning = dataset_of(first.chooser.study).predictions.shared_by(*indices)
    return _regressed(_one_row_each(learning), judged, positive, progress)


def _is_yes_or_no(marker: Evaluation) -> bool:
    """Labels alone, or a score with two values, whose curve has one corner between its ends."""
    return marker.sweep is None or len(marker.sweep.thinned_cuts(4).tp) == 3


def _both_and_either(outputs: Sequence[Model], markers: list[Evaluation], positive: int) -> tuple[Model, ...]:
    def flags(model: Model, marker: Evaluation) -> Mask:
        if model.score is None or marker.sweep is None:
            return np.asarray(model.predicted == positive)
        return np.asarray((model.score >= marker.sweep.extent[1]) == (model.points_to == positive))

    first, second = map(flags, outputs, markers)
    ways = (("Both", np.logical_and(first, second)), ("Either", np.logical_or(first, second)))
    return tuple(Model(name, np.where(flagged, positive, 1 - positive).astype(np.int8)) for name, flagged in ways)


def _regressed(learning: Predictions, test: Predictions | None, positive: int, progress: Progress) -> _Made:
    """Judged on `test` if cases were set aside, and else by cross-validation."""
    from cutline.crossval.combining import combine

    def auc(cases: Predictions, values: Floats) -> Estimate:
        return Scores(cases.truth, values, 2, positive, cases=cases.cases).areas(positive).roc_auc

    def scored(cases: Predictions, chances: Floats) -> Predictions:
        return replace(cases, models=(_model_of(chances, positive),), notes=())

    values = _values(learning.models, positive)
    leads = np.array([auc(learning, column).value or 0 for column in values.T]) - 0.5
    leader = int(np.abs(leads).argmax())
    fit = combine([model.name for model in learning.models], values, learning, positive, leader, progress)
    judged = learnt_from = scored(learning, fit.held_out)
    held_out = None
    if test is None:
        held_out = _reaching_up(auc(learning, fit.held_out), auc(learning, fit.applied_to(values)))
    else:
        values = _values(test.models, positive)
        judged = scored(test, fit.applied_to(values))
    alone = auc(judged, values[:, leader] * (1 if leads[leader] >= 0 else -1))
    return _Made(judged, Regression(fit, leader, alone, learnt_from), held_out)


def _reaching_up(held_out: Estimate, apparent: Estimate) -> Estimate:
    """Pooled folds mark the final equation down and its own cases flatter it, so its AUC lies between the two."""
    high = max(held_out.high or 0, apparent.high or 0)
    return replace(held_out, high=high, method=f"{held_out.method}, up to the final equation’s upper limit")


def _model_of(chances: Floats, positive: int) -> Model:
    return Model(NAME, score=chances, points_to=positive, is_probability=True)


def _values(outputs: Sequence[Model], positive: int) -> Floats:
    """Cases x markers, in the file's units. A label is 1 where it is the positive class."""
    columns = [np.asarray(model.predicted == positive) if model.score is None else model.score for model in outputs]
    return np.column_stack(columns).astype(np.float64, copy=False)


def _one_row_each(cases: Predictions) -> Predictions:
    """The cases behind a counted row must be able to fall into different folds."""
    counts = cases.cases.counts
    if counts is None:
        return cases
    if cases.case_count > _MOST_SPELT_OUT:
        raise Problem(f"Counted rows can be combined up to {formats.count(_MOST_SPELT_OUT)} cases.")
    spelt_out = cases.part(np.repeat(np.arange(len(cases)), counts))
    return replace(spelt_out, cases=replace(spelt_out.cases, counts=None))
