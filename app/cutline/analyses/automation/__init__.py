"""With several classes: automate the cases that the model is surest of, and review the rest."""

from collections.abc import Iterator

from cutline.analyses.analysis import CUTOFF, Analysis, Fact, Part
from cutline.analyses.automation.choice import Automation, automated, corrected_accuracy, threshold_of
from cutline.analyses.automation.sections import automation_section, check_section
from cutline.analyses.top_class import has_confidence, top_class
from cutline.analyses.what_if import on_file
from cutline.charts.json_values import Json, estimate_json
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.options import Given, Option, as_number

AUTOMATE = Option("automate", "ACCURACY", "of several classes, automate as many cases as are this accurate", as_number)
AUTOMATE_FROM = Option("automate_from", "CONFIDENCE", "automate the cases with at least this confidence", as_number)


def _is_made(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(Automation) is not None and has_confidence(evaluation)


def _apply(study: Study, given: Given) -> Study:
    given.refuse_both(AUTOMATE, AUTOMATE_FROM, "say which cases are automated")
    goal, threshold = given.get(AUTOMATE), given.get(AUTOMATE_FROM)
    if goal is None and threshold is None:
        return study
    top_class(on_file(Evaluation(study)))  # which refuses data without a confidence
    return study.with_setting(Automation(threshold=threshold) if goal is None else Automation(goal))


def _json(evaluation: Evaluation) -> Json:
    wanted = evaluation.study.setting(Automation)
    if wanted is None or not has_confidence(evaluation):
        return {}
    evaluation = on_file(evaluation)
    threshold, corrected = threshold_of(evaluation), corrected_accuracy(evaluation)
    found = automated(evaluation, threshold)
    figures: Json = {
        "goal": wanted.goal if wanted.threshold is None else None,
        "threshold": threshold,
        "rows": found.cases,
        "reviewed": found.reviewed,
        "share": found.share,
        "accuracy": estimate_json(found.accuracy),
        "corrected_accuracy": corrected and estimate_json(corrected),
    }
    return {"automation": figures}


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    wanted = evaluation.study.setting(Automation)
    if wanted is not None and wanted.threshold is None:
        yield "Automated", f"As many cases as are {formats.share_text(wanted.goal)} accurate"
    elif wanted is not None and wanted.threshold is not None:
        yield "Automated", f"From a confidence of {formats.exact(wanted.threshold)}"


ANALYSIS = Analysis(
    key="automation",
    title="Automate or review",
    page=CUTOFF,
    parts=(
        Part("automation", "Automate or review", automation_section),
        Part(
            "automation-check",
            "Will the automation hold?",
            check_section,
            is_open=lambda evaluation: evaluation.study.holdout is not None,
        ),
    ),
    is_supported=has_confidence,
    made=_is_made,
    optional=True,
    settings=(Automation,),
    score_options=(AUTOMATE, AUTOMATE_FROM),
    apply=_apply,
    model_json=_json,
    facts=_facts,
    upshot=lambda evaluation: automation_section(evaluation).sentences,
)
