"""How many cases the next study needs."""

from cutline.analyses.analysis import IN_PRACTICE, Analysis, Part, Stage
from cutline.analyses.planner.assumptions import (
    AIMS,
    ASSUMPTIONS,
    StudyPlan,
    assume,
    figures_of,
    guessed_figures,
    plan_of,
    set_aim,
)
from cutline.analyses.planner.pilot import paired_pilot
from cutline.analyses.planner.sizes import size_of
from cutline.charts.json_values import Json
from cutline.charts.section import Section
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text.findings import Gravity, finding
from cutline.text.formats import count, counted, listed, quoted
from cutline.text.options import Given, Option, as_setting, one_of
from cutline.text.problems import Problem

PLAN = Option("plan", "AIM", f"how many cases a study needs: {', '.join(AIMS)}", one_of(*AIMS))
ASSUME = Option(
    "assume", "NAME=VALUE", f"for the plan, in place of the data’s: {', '.join(ASSUMPTIONS)}", as_setting, repeats=True
)


def plan_section(evaluation: Evaluation) -> Section:
    if not evaluation.is_binary:
        raise Problem("A study can be planned only for two classes.")
    size, plan = size_of(evaluation), plan_of(evaluation.study)
    positives, negatives = size.fewest
    answer = (
        f"You need {counted(size.cases, 'case')}, to have at least {count(positives)} that are "
        f"{quoted(evaluation.positive, 24)} and {count(negatives)} that are not."
    )
    sentences, cautions = [answer], []
    pilot = paired_pilot(evaluation) if plan.aim == "two-aucs" else None
    if pilot is not None:
        sentences.append(f"The pilot is {quoted(evaluation.name)} against {quoted(pilot.other)}.")
    if guessed := guessed_figures(evaluation):
        cautions.append(_figures_are_examples(tuple(ASSUMPTIONS[key].name for key in guessed)))
    if evaluation.matrix.weighted is not None:
        cautions.append(_planned_unweighted())
    sentences.append(f"For a protocol: “{size.protocol}”")
    return Section("plan", "How many cases are needed", tuple(sentences), cautions=tuple(cautions))


@finding("plan_has_examples", Gravity.CAUTION)
def _figures_are_examples(names: tuple[str, ...]) -> str:
    return f"The open data does not give {listed(names)}. Replace the example with what you expect."


@finding("plan_is_unweighted", Gravity.CAUTION)
def _planned_unweighted() -> str:
    return "The figures are the weighted ones, and the plan is for a sample that needs no weights."


def _is_binary(evaluation: Evaluation) -> bool:
    return evaluation.is_binary


def _is_planned(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(StudyPlan) is not None and evaluation.is_binary


def _json(evaluation: Evaluation) -> Json:
    if not _is_planned(evaluation):
        return {}
    found: Json = {"aim": plan_of(evaluation.study).aim, "assumed": figures_of(evaluation)}
    try:
        size = size_of(evaluation)
    except Problem as problem:
        return {"plan": found | {"reason": problem.what}}
    positives, negatives = size.fewest
    found |= {"cases": size.cases, "positives": positives, "negatives": negatives, "protocol": size.protocol}
    return {"plan": found}


def _apply(study: Study, given: Given) -> Study:
    if PLAN not in given and ASSUME not in given:
        return study
    study = set_aim(study, given.get(PLAN) or plan_of(study).aim)
    assumed = {key.lower().replace("_", "-"): text for key, text in given.each(ASSUME)}
    for key, text in assumed.items():
        study = assume(study, key, text)
    evaluation = Evaluation(study)
    plan_section(evaluation)
    used = figures_of(evaluation)
    if idle := [key for key in assumed if key not in used]:
        raise Problem(f"This aim does not use {listed(idle)}.", f"It assumes {', '.join(used)}.", PLAN.usage)
    return study


ANALYSIS = Analysis(
    key="plan",
    title="How many cases are needed",
    page=IN_PRACTICE,
    parts=(Part("plan", "How many cases do I need?", plan_section),),
    is_supported=_is_binary,
    made=_is_planned,
    optional=True,
    settings=(StudyPlan,),
    count_options=(PLAN, ASSUME),
    stage=Stage.USE,
    apply=_apply,
    study_json=_json,
)
