"""What limits a comparison."""

from collections.abc import Iterator

from cutline.analyses.compare.added import added_to
from cutline.analyses.compare.contenders import Contender, are_cut_alike
from cutline.analyses.what_if import at_prevalence
from cutline.study.evaluation import Evaluation
from cutline.text.findings import Finding, Gravity, finding
from cutline.text.formats import listed, quoted


@finding("compared_cutoffs_flattered", Gravity.CAUTION)
def _flattered(models: tuple[str, ...]) -> str:
    return (
        f"A rule chose the cut-off of {listed(models, 3)} on these same cases, which flatters the figures "
        "that depend on it."
    )


@finding("compared_cutoffs_unlike", Gravity.CAUTION)
def _cut_differently() -> str:
    return "The cut-offs were chosen in different ways, so only the areas under the curves compare fairly."


@finding("compared_direction_unconfirmed", Gravity.GRAVE)
def _unconfirmed(models: tuple[str, ...]) -> str:
    return (
        f"The AUC of {listed(models, 3)} is under one half, so the score may point the other way. "
        "It takes part in no verdict until you turn it round or confirm it."
    )


@finding("compared_on_own_cases", Gravity.CAUTION)
def _own_cases() -> str:
    return "The models do not all cover the same cases. Each is judged on its own, and a pair on those that it shares."


@finding("compared_classes_differ", Gravity.CAUTION)
def _left_out(model: str) -> str:
    return f"{quoted(model)} is left out, as its classes are no longer the same."


@finding("compared_pairing")
def _pairing(model: str, same_cases: bool) -> str:
    how = "the same cases as" if same_cases else "other cases than"
    return f"{quoted(model)} is taken to hold {how} the open file."


@finding("compared_with_one_model")
def only_one_tested(most: int, model: str) -> str:
    return f"With over {most} models, only {quoted(model)} is tested against the others."


def curve_cautions(evaluation: Evaluation, models: list[Contender]) -> tuple[Finding, ...]:
    found = list(at_prevalence(evaluation))
    if len(models) > 1 and (doubtful := tuple(model.name for model in models if model.seems_reversed)):
        found.append(_unconfirmed(doubtful))
    if len({model.evaluation.matrix.total for model in models if model.same_cases and model.has_cases}) > 1:
        found.append(_own_cases())
    return tuple(found)


def cautions(evaluation: Evaluation, models: list[Contender]) -> tuple[Finding, ...]:
    found = list(curve_cautions(evaluation, models))
    if flattered := tuple(model.name for model in models if model.evaluation.is_flattered):
        found.append(_flattered(flattered))
    return *found, *unlike_cutoffs(models), *_added_files(evaluation, models)


def unlike_cutoffs(models: list[Contender]) -> tuple[Finding, ...]:
    return () if are_cut_alike(models) else (_cut_differently(),)


def _added_files(evaluation: Evaluation, models: list[Contender]) -> Iterator[Finding]:
    used = {model.source: model for model in models}
    for source, other in enumerate(added_to(evaluation.study)):
        if source not in used:
            yield _left_out(other.name)
        elif evaluation.predictions is not None and used[source].has_cases:
            yield _pairing(other.name, used[source].same_cases)
