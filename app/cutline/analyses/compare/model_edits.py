"""Changes to any of the models in a comparison. `source` is an added file's place, or None for the open file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

from cutline.analyses.compare.added import added_to, has_scores, with_added, with_added_changed
from cutline.analyses.compare.contenders import contenders
from cutline.data.dataset import Dataset, Model
from cutline.study import role_edits
from cutline.study.directions import with_direction
from cutline.study.edits import back_to_file, show_model, turn_score
from cutline.study.evaluation import Evaluation
from cutline.study.score_names import parse_cutoff
from cutline.study.study import Cutoff, Study
from cutline.text import formats
from cutline.text.problems import Problem


def set_cutoff(study: Study, source: int | None, model: int, cutoff: Cutoff) -> Study:
    if source is None and cutoff.threshold is not None:
        study.refuse_if_locked()
    changed = _with_cutoff(back_to_file(study), source, model, cutoff)
    for contender in contenders(Evaluation(changed), lenient=True):
        if (contender.source, contender.evaluation.index) == (source, model) and contender.evaluation.cutoff != cutoff:
            contenders(Evaluation(changed))  # says why the rule cannot be met
    return changed


def set_all_cutoffs(study: Study, given: Sequence[Cutoff]) -> Study:
    """One for all the models that have scores, or one for each of them."""
    study = back_to_file(study)
    models = _every_model(study)
    scored = [model for model in models.values() if has_scores(model)]
    if not scored:
        raise Problem("A cut-off needs scores, and there are none.", "Name their column.", "--score COLUMN")
    if given[0].for_class is None and any(model.class_scores is not None for model in scored):
        raise Problem("With several classes, a cut-off is for one of them.", "Name it.", "--positive CLASS")
    if len(given) not in (1, len(scored)):
        counts = f"{formats.counted(len(given), 'cut-off')} for {formats.counted(len(scored), 'model')} with scores"
        raise Problem(f"There are {counts}.", "Give one for all, or one for each.")
    supply = cycle(given)
    for (source, index), model in models.items():
        study = _with_cutoff(study, source, index, next(supply) if has_scores(model) else Cutoff())
    if len(models) > 1:
        contenders(Evaluation(study))  # names a model that cannot meet the rule
    return study


def set_typed_thresholds(study: Study, texts: Sequence[str]) -> Study:
    """As `set_all_cutoffs`. Each is a number or, for a rating, one of its levels."""
    scored: list[Model | None] = [model for model in _every_model(study).values() if has_scores(model)]
    if len(texts) not in (1, len(scored)) or not scored:
        scored = [None] * len(texts)  # to be refused below
    thresholds = [_threshold(model, text) for model, text in zip(scored, cycle(texts))]
    return set_all_cutoffs(study, [Cutoff(each, for_class=study.positive) for each in thresholds])


def turn_model(study: Study, source: int | None, model: int) -> Study:
    """Makes its high scores mean the other of two classes."""
    if source is None:
        return show_model(turn_score(show_model(study, model)), study.model)
    other = added_to(study)[source]
    assert isinstance(other.content, Dataset)
    study = with_added_changed(study, source, replace(other, content=with_direction(other.content, model, turned=True)))
    return study if other.cutoffs[model].rule else _with_cutoff(study, source, model, Cutoff())


def remove_model(study: Study, source: int | None, model: int) -> Study:
    """One of the open file's models, or the whole of an added file."""
    if source is None:
        return role_edits.set_scores(show_model(study, model), ())
    return with_added(study, (other for index, other in enumerate(added_to(study)) if index != source))


def _threshold(model: Model | None, text: str) -> float:
    return parse_cutoff(model, text) if model is not None and model.levels else formats.parse_number(text)


def _every_model(study: Study) -> dict[tuple[int | None, int], Model]:
    files = {None: study.data} | {source: other.content for source, other in enumerate(added_to(study))}
    return {
        (source, index): model
        for source, file in files.items()
        if isinstance(file, Dataset)
        for index, model in enumerate(file.predictions.models)
    }


def _with_cutoff(study: Study, source: int | None, model: int, cutoff: Cutoff) -> Study:
    if source is None:
        return study.with_cutoff(model, cutoff)
    other = added_to(study)[source]
    cutoffs = (*other.cutoffs[:model], cutoff, *other.cutoffs[model + 1 :])
    return with_added_changed(study, source, replace(other, cutoffs=cutoffs))
