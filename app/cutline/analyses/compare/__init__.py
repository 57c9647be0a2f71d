"""Models side by side: their curves, their metrics and their differences."""

from collections.abc import Iterator

from cutline.analyses.analysis import COMPARE, Analysis, Fact, Part, always, window_part
from cutline.analyses.compare.added import AddedModels, add_compared, added_to, read_compared, set_same_cases
from cutline.analyses.compare.best import best_marker
from cutline.analyses.compare.contenders import contenders
from cutline.analyses.compare.curves import (
    RocExtras,
    curves_section,
    extras_of,
    has_rivals,
    partial_area,
    ranking,
    set_confidence_bands,
    set_partial,
    stretch_text,
)
from cutline.analyses.compare.differences import differences_section
from cutline.analyses.compare.flips import flips_json, flips_section, may_have_flips
from cutline.analyses.compare.pairs import AUC, Comparison, comparisons
from cutline.analyses.compare.tables import metrics_section, recall_section
from cutline.charts.json_values import Json, estimate_json
from cutline.data.table import as_source
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text.formats import listed
from cutline.text.options import Given, Option, as_number, as_setting, as_switch, one_of

_MOST_LISTED = 12


def _as_yes_or_no(value: object) -> bool:
    return value if isinstance(value, bool) else one_of("yes", "no")(value) == "yes"


FILES = Option("compare", "FILE", "another model's predictions or matrix", as_source, repeats=True)
SAME_CASES = Option("same_cases", "yes|no", "whether the compared files hold the first file's cases", _as_yes_or_no)
PARTIAL_AUC = Option("partial_auc", "specificity=X|sensitivity=X", "the area where that rate is at least X", as_setting)
ROC_BANDS = Option("roc_bands", "", "draw confidence bands in reports", as_switch)


def _is_compared(evaluation: Evaluation) -> bool:
    return has_rivals(evaluation) or (evaluation.study.setting(RocExtras) is not None and evaluation.has_curve)


def _apply(study: Study, given: Given) -> Study:
    for source in given.each(FILES):
        study = add_compared(study, read_compared(study, source))
    if (are_same := given.get(SAME_CASES)) is not None:
        for index in range(len(added_to(study))):
            study = set_same_cases(study, index, are_same)
    if (stretch := given.get(PARTIAL_AUC)) is not None:
        study = set_partial(study, stretch[0].lower(), as_number(stretch[1]))
    if (shown := given.get(ROC_BANDS)) is not None:
        study = set_confidence_bands(study, shown)
    return study


def _model_json(evaluation: Evaluation) -> Json:
    stretch = extras_of(evaluation.study).partial
    if stretch is None or not evaluation.has_curve:
        return {}
    area, standardised = partial_area(evaluation, stretch)
    return {"partial_auc": {"area": estimate_json(area), "standardised": estimate_json(standardised)}}


def _study_json(evaluation: Evaluation) -> Json:
    models = contenders(evaluation)
    pairs: dict[tuple[str, str], Json] = {}
    for comparison in comparisons(evaluation, models):
        pair = comparison.pair
        names = (pair.first.name, pair.second.name)
        about: Json = {"a": names[0], "b": names[1], "paired": pair.shared is not None, "rows": pair.shared_cases}
        entry = pairs.setdefault(names, about | {"flips": flips_json(pair)})
        entry["delong" if comparison.measure == AUC else comparison.measure] = _test_json(comparison)
    found: Json = {"comparisons": list(pairs.values())}
    if (best := best_marker(evaluation, models)) is not None:
        found["best"] = {"name": best.name, "rows": best.cases, "corrected": {AUC: estimate_json(best.corrected)}}
    return found


def _test_json(comparison: Comparison) -> Json:
    difference = comparison.difference
    found: Json = {"test": difference.test}
    if comparison.measure == AUC:
        found["z"] = difference.z
    found |= {"p": difference.p, "p_holm": comparison.adjusted, "difference": estimate_json(difference.estimate)}
    if comparison.obstacle is not None:
        found["no_verdict"] = comparison.obstacle.value
    return found


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    added, extras = added_to(evaluation.study), extras_of(evaluation.study)
    if added:
        yield "Compared with", listed((other.name for other in added), _MOST_LISTED)
    if extras.partial is not None:
        yield "Partial AUC", stretch_text(extras.partial)
    if extras.confidence_bands:
        yield "ROC confidence bands", "Pointwise, 95%"


def _upshot(evaluation: Evaluation) -> Iterator[str]:
    models = contenders(evaluation)
    if len(models) < 2:
        return
    if evaluation.is_binary:
        yield from ranking(evaluation, models)
    yield from metrics_section(evaluation).sentences
    yield from differences_section(evaluation).sentences


ANALYSIS = Analysis(
    key="compare",
    title="Models compared",
    page=COMPARE,
    parts=(
        Part("compare-curves", "Precision–recall curves, confidence bands and partial AUC", curves_section),
        Part("compare-metrics", "More metrics", metrics_section, is_shown=has_rivals),
        # With two classes, sensitivity and specificity have said it.
        Part(
            "compare-recall",
            "Each class",
            recall_section,
            is_reported=lambda evaluation: not evaluation.is_binary,
            is_detail=True,
            is_shown=lambda evaluation: has_rivals(evaluation) and not evaluation.is_binary,
        ),
        Part("compare-tests", "The tests behind the verdict", differences_section, is_shown=has_rivals),
        Part("compare-flips", "What changed", flips_section, may_have_flips, is_detail=True, is_shown=may_have_flips),
        window_part("models", "Names, cut-offs and directions", is_shown=has_rivals),
    ),
    is_offered=always,
    made=_is_compared,
    settings=(AddedModels, RocExtras),
    score_options=(SAME_CASES, PARTIAL_AUC, ROC_BANDS),
    count_options=(FILES,),
    apply=_apply,
    model_json=_model_json,
    study_json=_study_json,
    facts=_facts,
    upshot=_upshot,
)
