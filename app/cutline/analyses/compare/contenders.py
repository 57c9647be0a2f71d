"""The models to compare."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from cutline.analyses.compare.added import Compared, added_to, can_be_paired
from cutline.data.vocabulary import is_word, words
from cutline.stats.matrix import Matrix
from cutline.stats.rules import checked
from cutline.study.evaluation import Evaluation
from cutline.study.model_names import shown_name
from cutline.study.study import Cutoff, Study
from cutline.text.formats import quoted
from cutline.text.problems import Problem

NEEDS_TWO = ("There is only one model so far.", "Add another from a column, a file or a typed matrix.")


class Contender(NamedTuple):
    name: str
    evaluation: Evaluation
    source: int | None = None  # its place in `added_to(study)`; None for the open file's own
    same_cases: bool = False  # as the open file
    original_name: str = ""  # under which the user's name for it is kept

    @property
    def is_scored(self) -> bool:
        return self.evaluation.evidence.scores is not None and self.evaluation.sweep is not None

    @property
    def has_curve(self) -> bool:
        return self.is_scored and self.evaluation.has_curve

    @property
    def has_cases(self) -> bool:
        return self.evaluation.predictions is not None and not self.evaluation.is_what_if

    @property
    def seems_reversed(self) -> bool:
        return self.has_cases and self.evaluation.seems_reversed

    @property
    def cut_by(self) -> Hashable:
        """How its cut-off was chosen: by which rule and whether on these cases, by hand, or not at all, as it came."""
        evaluation = self.evaluation
        if not self.has_cases:
            return None
        if evaluation.is_cut_by_hand:
            return "hand"
        if evaluation.rule is None:
            return None
        return checked(evaluation.rule), evaluation.study.holdout is None


def contenders(evaluation: Evaluation, lenient: bool = False) -> list[Contender]:
    """The open file's models, then those that were added, less any whose classes no longer match.

    A model whose rule cannot be met is a Problem or, if `lenient`, is given at its starting point.
    """
    study = evaluation.study
    found = [
        Contender(_own_name(model), model, None, study.data is not None, model.original_name)
        for model in evaluation.models
    ]
    for name, matrix in study.opened.further if study.opened else ():
        found += _of_matrix(evaluation, name, matrix, None)
    for source, other in enumerate(added_to(study)):
        found += _of_added(evaluation, other, source)
    return _named_apart([_with_cutoff(contender, lenient) for contender in found])


def at_least_two(evaluation: Evaluation) -> list[Contender]:
    models = contenders(evaluation)
    if len(models) < 2 and added_to(evaluation.study):
        raise Problem("The models that were added have other classes than the one on show.", "Undo brings them back.")
    if len(models) < 2:
        raise Problem(*NEEDS_TWO)
    return models


def are_cut_alike(models: list[Contender]) -> bool:
    return len({model.cut_by for model in models}) <= 1


def _own_name(model: Evaluation) -> str:
    """Beside other files, a lone column called “prob” or the like goes by its file's name, as they do."""
    study = model.study
    if model.is_what_if:
        return "What-if"
    files = [other.name for other in added_to(study) if not isinstance(other.content, Matrix)]
    if len(study.cutoffs) != 1 or not files or study.name in files or model.name != model.original_name:
        return model.name
    of_classes = {word for name in model.data_classes for word in words(name)}
    telling = (word for word in words(model.name) if len(word) > 1 and word not in of_classes)
    return study.name if all(is_word(word, "predicted", "probability", "score") for word in telling) else model.name


def _shared_choices(evaluation: Evaluation) -> Study:
    study = evaluation.study
    return Study(
        positive=evaluation.positive,
        order=study.order or evaluation.matrix.classes,
        prevalence=study.prevalence,
        costs=study.costs,
        beta=study.beta,
        settings=tuple(each for each in study.settings if each.reaches_added_models),
    )


def _of_matrix(evaluation: Evaluation, name: str, matrix: Matrix, source: int | None) -> Iterator[Contender]:
    classes = evaluation.matrix.classes
    if set(matrix.classes) <= set(classes):
        study = replace(_shared_choices(evaluation), typed=matrix.arranged(classes))
        yield Contender(
            shown_name(evaluation.study, name) if source is None else name, Evaluation(study), source, False, name
        )


def _of_added(evaluation: Evaluation, other: Compared, source: int) -> Iterator[Contender]:
    if isinstance(other.content, Matrix):
        yield from _of_matrix(evaluation, other.name, other.content, source)
        return
    study = replace(_shared_choices(evaluation), data=other.content, cutoffs=other.cutoffs)
    if set(other.content.predictions.classes) != set(study.order):
        return
    models = Evaluation(study).models
    # The open file may have been filtered or split since the two were paired.
    same_cases = other.same_cases and evaluation.remembered(
        "still paired", models[0].identity, lambda: can_be_paired(evaluation.study, other), keep=50
    )
    for model in models:
        original = f"{other.name}: {model.name}"
        name = shown_name(evaluation.study, original) if len(models) > 1 else other.name
        yield Contender(name, model, source, same_cases, original)


def _named_apart(models: list[Contender]) -> list[Contender]:
    seen: Counter[str] = Counter()
    named = []
    for model in models:
        seen[model.name] += 1
        named.append(model if seen[model.name] == 1 else model._replace(name=f"{model.name} ({seen[model.name]})"))
    return named


def _with_cutoff(contender: Contender, lenient: bool) -> Contender:
    name, evaluation = contender[:2]
    try:
        _ = evaluation.threshold
    except Problem as problem:
        if not lenient:
            raise Problem(f"For the model {quoted(name)}: {problem.what}", problem.advice) from None
        return contender._replace(evaluation=Evaluation(evaluation.study.with_each_cutoff(Cutoff()), evaluation.index))
    return contender
