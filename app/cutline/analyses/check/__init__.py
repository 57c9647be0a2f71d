"""Whether a chosen cut-off holds up on cases that did not choose it."""

from collections.abc import Iterator

from cutline.analyses.analysis import CUTOFF, Analysis, Fact, Part, Stage
from cutline.analyses.check.holdout import SPLIT, TEST, part_names, read_test_file, set_split, set_test_file
from cutline.analyses.check.sections import check_section, wander
from cutline.analyses.top_class import has_confidence
from cutline.charts.json_values import Json, estimate_json
from cutline.stats.metrics import metrics_for
from cutline.study.evaluation import Evaluation
from cutline.study.measures import measures_json
from cutline.study.study import Study
from cutline.text.formats import quoted
from cutline.text.options import Given

__all__ = ["ANALYSIS", "check_section", "part_names", "read_test_file", "set_split", "set_test_file"]


def _is_checkable(evaluation: Evaluation) -> bool:
    return evaluation.study.holdout is not None or evaluation.rule is not None


def _can_be_checked(evaluation: Evaluation) -> bool:
    return evaluation.has_curve or _is_checkable(evaluation)


def _is_own_part(evaluation: Evaluation) -> bool:
    """Where cases can be automated, that has the same controls, until a class gets a cut-off."""
    return evaluation.threshold is not None or not has_confidence(evaluation)


def _apply(study: Study, given: Given) -> Study:
    given.refuse_both(TEST, SPLIT, "say which cases are for the test")
    if (source := given.get(TEST)) is not None:
        return set_test_file(study, read_test_file(study, source))
    if split := given.get(SPLIT):
        return set_split(study, *split)
    return study


def _json(evaluation: Evaluation) -> Json:
    found: Json = {}
    if evaluation.is_flattered and evaluation.rechosen is not None:
        metrics = metrics_for(evaluation.evidence.against_rest(evaluation.cut_class))
        figures = {metric.key: evaluation.corrected(metric.key) for metric in metrics}
        place = "corrected" if evaluation.is_binary else "corrected_for_class"
        found[place] = {key: estimate_json(figure) for key, figure in figures.items() if figure is not None}
        if len(evaluation.rechosen):
            found["threshold_in_resamples"] = estimate_json(wander(evaluation))
    if evaluation.study.holdout is not None:
        found["validation"] = measures_json(evaluation.chooser)
    return found


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if evaluation.study.holdout is not None:
        yield "Validation and test", " and ".join(map(quoted, part_names(evaluation.study)))


ANALYSIS = Analysis(
    key="check",
    title="How well the cut-off holds up",
    page=CUTOFF,
    parts=(Part("check", "Will it hold?", check_section, is_shown=_is_own_part, is_open=_is_checkable),),
    is_offered=_can_be_checked,
    made=_is_checkable,
    score_options=(TEST, SPLIT),
    stage=Stage.CASES,
    apply=_apply,
    model_json=_json,
    facts=_facts,
)
