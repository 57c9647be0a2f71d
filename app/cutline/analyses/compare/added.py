"""Further files and matrices, set beside the study's own models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from cutline.data.dataset import Choices, Dataset, Model, ReadMatrix
from cutline.data.table import Table
from cutline.stats.matrix import Matrix
from cutline.stats.rules import Rule
from cutline.study import matching
from cutline.study.evaluation import Evaluation
from cutline.study.matching import first_reading
from cutline.study.pairing import paired, side_by_side
from cutline.study.renaming import renamed_cutoffs, renamed_dataset, renamed_matrix
from cutline.study.settings import Settings
from cutline.study.study import Cutoff, Study
from cutline.text.formats import quoted
from cutline.text.problems import Problem
from cutline.work.memo import spend
from cutline.work.progress import Progress, unwatched


@dataclass(frozen=True)
class Compared:
    """A further file or matrix, set beside the study's own models. It has the study's classes."""

    name: str
    content: Dataset | Matrix
    cutoffs: tuple[Cutoff, ...] = ()  # one for each model of a file
    same_cases: bool = False  # as the study's data


@dataclass(frozen=True)
class AddedModels(Settings):
    models: tuple[Compared, ...]

    def with_class_renamed(self, rename: Callable[[str], str]) -> Self:
        def renamed(other: Compared) -> Compared:
            if isinstance(other.content, Matrix):
                return replace(other, content=renamed_matrix(other.content, rename))
            content = renamed_dataset(other.content, rename)
            return replace(other, content=content, cutoffs=renamed_cutoffs(other.cutoffs, rename))

        return replace(self, models=tuple(map(renamed, self.models)))

    def with_rule(self, rule: Rule | None, for_class: str | None) -> Self:
        cutoff = Cutoff(rule=rule, for_class=for_class) if rule else Cutoff()
        models = (replace(other, cutoffs=_for_each_model(other.content, cutoff)) for other in self.models)
        return replace(self, models=tuple(models))

    @property
    def datasets(self) -> tuple[Dataset, ...]:
        return tuple(other.content for other in self.models if isinstance(other.content, Dataset))


def added_to(study: Study) -> tuple[Compared, ...]:
    setting = study.setting(AddedModels)
    return () if setting is None else setting.models


def with_added(study: Study, models: Iterable[Compared]) -> Study:
    setting = AddedModels(tuple(models))
    return study.with_setting(setting) if setting.models else study.without_setting(AddedModels)


def with_added_changed(study: Study, index: int, changed: Compared) -> Study:
    models = list(added_to(study))
    models[index] = changed
    return with_added(study, models)


def has_scores(model: Model) -> bool:
    return model.score is not None or model.class_scores is not None


def read_compared(study: Study, source: Path | Table, progress: Progress = unwatched) -> Dataset | ReadMatrix:
    """With the open file's roles if it has those columns, else with its own."""
    own = Choices(renames=study.data.choices.renames if study.data else ())
    tries = [replace(own, positive=study.positive), own]
    if study.data is not None:
        tries.insert(0, matching.same_roles(study.data))
    return first_reading(source, tries, progress)


def add_compared(study: Study, content: Dataset | ReadMatrix | Matrix, name: str = "") -> Study:
    evaluation = Evaluation(study)
    if isinstance(content, Dataset):
        new = [_added_file(evaluation, content, name or content.name)]
    elif isinstance(content, ReadMatrix):
        named = [(name or content.name or content.source.name, content.matrix), *content.further]
        new = [_added_matrix(evaluation, matrix, own_name) for own_name, matrix in named]
    else:
        new = [_added_matrix(evaluation, content, name)]
    return with_added(study, (*added_to(study), *new))


def set_same_cases(study: Study, index: int, same: bool) -> Study:
    other = added_to(study)[index]
    if same and not can_be_paired(study, other):
        raise Problem(
            f"The actual classes in {quoted(other.name)} differ from the open file’s, so the cases are not the same.",
            "Put the rows in the same order, or give both files an id column.",
        )
    return with_added_changed(study, index, replace(other, same_cases=same))


def can_be_paired(study: Study, other: Compared) -> bool:
    if study.data is None or isinstance(other.content, Matrix):
        return False
    spend(2 * len(other.content.predictions))
    return side_by_side(study.data, other.content) is not None


def _added_file(evaluation: Evaluation, dataset: Dataset, name: str) -> Compared:
    spend(len(dataset.predictions))
    dataset = matching.with_classes(dataset, evaluation.data_classes or evaluation.matrix.classes)
    aligned = evaluation.study.data and paired(dataset, evaluation.study.data)
    cutoff = evaluation.cutoff.for_other_scores
    return Compared(name, aligned or dataset, _for_each_model(dataset, cutoff), same_cases=aligned is not None)


def _added_matrix(evaluation: Evaluation, matrix: Matrix, name: str) -> Compared:
    if not matrix.total:
        raise Problem("The matrix has no cases.", "Type its counts first.")
    name = " ".join(name.split()) or f"Matrix {len(added_to(evaluation.study)) + 2}"
    return Compared(name, matching.matrix_with_classes(matrix, evaluation.matrix.classes, name))


def _for_each_model(content: Dataset | Matrix, cutoff: Cutoff) -> tuple[Cutoff, ...]:
    if isinstance(content, Matrix):
        return ()
    return tuple(cutoff if has_scores(model) else Cutoff() for model in content.predictions.models)
