"""What a combination of markers gains, in words, tables and JSON."""

from collections.abc import Iterator

from cutline.analyses.analysis import COMPARE, Analysis, Fact, Part, always
from cutline.analyses.cells import LUCK, figure
from cutline.analyses.compare.combination import (
    Combination,
    CombinedModels,
    Regression,
    combine_named,
    combined,
    is_combined,
    ticked,
)
from cutline.analyses.compare.contenders import Contender
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Figure, Grid, Rows, Section
from cutline.crossval.results.as_json import effect_json, equation_json
from cutline.crossval.results.final_section import coefficient, written_out
from cutline.stats.metric import p_text
from cutline.study.evaluation import Evaluation
from cutline.study.measures import measures_json
from cutline.study.study import Study
from cutline.text.findings import Finding, Gravity, finding
from cutline.text.formats import counted, exact, listed, percent, quoted
from cutline.text.options import Given, Option, as_parts
from cutline.text.problems import Problem

_TITLE = "Markers combined"
_CASES_FOR_EACH_MARKER = 10  # of the rarer class, by the usual rule of thumb
_OF_TWO_TESTS = {"sensitivity": "Sensitivity", "specificity": "Specificity", "ppv": "PPV", "npv": "NPV"}

COMBINE = Option("combine", "A,B|all", "add these markers’ combination, and test what it gains", as_parts)


@finding("combination_separates", Gravity.CAUTION)
def _separates() -> str:
    return "Together the markers separate these cases perfectly, so the equation’s numbers are arbitrarily large."


@finding("combination_of_few_cases", Gravity.CAUTION)
def _few_cases(cases: int, markers: int) -> str:
    return (
        f"{counted(cases, 'case')} of the rarer class are few for {markers} markers, so the equation and "
        "its test are unsteady."
    )


def combine_section(evaluation: Evaluation) -> Section:
    made = combined(evaluation)
    if made.regression is None:
        return _of_two_tests(made)
    fit, positive = made.regression.fit, made.markers[0].positive
    found = fit.explanation
    rows: Rows = [
        (term.name, coefficient(term), Figure(ratio.estimate, "ratio"), ratio.unit)
        for term, ratio in zip(found.equations[0].terms[1:], found.odds_ratios, strict=True)
    ]
    note = " ".join([*written_out(found.equations, positive), *_codings(made.markers)])
    intercept = ("Intercept", coefficient(found.equations[0].terms[0]), "", "")
    grid = Grid("The equation", ("Term", "Coefficient", "Odds ratio", ""), [intercept, *rows], note)
    sentences, cautions = tuple(_verdict(made, made.regression)), tuple(_cautions(made, made.regression))
    return Section("combine", _TITLE, sentences, (grid,), (), cautions, (_method(made, made.regression),))


def _codings(markers: list[Evaluation]) -> Iterator[str]:
    """The numbers that stand for words in the equation."""
    for marker in markers:
        if marker.scores is None:
            yield f"{quoted(marker.name)} counts as 1 where it says {quoted(marker.positive)}, and else as 0."
        elif marker.levels:
            steps = ", ".join(f"{level.name} = {exact(level.score)}" for level in marker.levels)
            yield f"In {quoted(marker.name)}, {steps}."


def _is_tested_apart(made: CombinedModels) -> bool:
    return made.markers[0].study.holdout is not None


def _verdict(made: CombinedModels, regression: Regression) -> Iterator[str]:
    own, leader = made.models[0].evaluation, quoted(made.markers[regression.leader].name, 30)
    auc = own.curve_estimate("roc_auc")
    how = "on the test cases" if _is_tested_apart(made) else "cross-validated"
    is_part = any(marker.matrix.total > own.matrix.total for marker in made.markers)
    basis = f", on the {counted(own.matrix.total, 'case')} with every marker" if is_part else ""
    yield (
        f"Combined, the markers have an AUC of {Figure(auc)}, {how}{basis}. "
        f"The best alone, {leader}, has {Figure(regression.leader_auc)}."
    )
    p = regression.fit.adds.p
    others = [marker.name for place, marker in enumerate(made.markers) if place != regression.leader]
    subject, adds = (quoted(others[0], 30), "adds") if len(others) == 1 else ("the others", "add")
    if p is None:
        yield f"Nothing is left for {subject} to add: it is all in {leader} already."
    elif p < LUCK and (auc.value or 0) <= (regression.leader_auc.value or 0):
        yield f"What {subject} {adds} to it changes the fit ({p_text(p)}), but does not raise the AUC."
    elif p < LUCK and regression.fit.is_borderline:
        yield f"With so few cases in doubt, what {subject} {adds} to it could still be luck ({p_text(p)})."
    elif p < LUCK:
        yield f"What {subject} {adds} to it is more than luck explains ({p_text(p)})."
    else:
        yield f"What {subject} {adds} to it could be luck ({p_text(p)})."


def _cautions(made: CombinedModels, regression: Regression) -> Iterator[Finding]:
    if regression.fit.is_separated:
        yield _separates()
    cases = regression.learnt_from
    rarer = int(cases.cases.count_by(cases.truth, 2).min())
    if rarer < _CASES_FOR_EACH_MARKER * len(made.markers):
        yield _few_cases(rarer, len(made.markers))


def _method(made: CombinedModels, regression: Regression) -> str:
    from cutline.crossval.combining import SEED

    judged = f"judged on the pooled predictions of a {regression.fit.folds}-fold cross-validation (seed {SEED})"
    if _is_tested_apart(made):
        judged = "fitted to the validation cases and judged on the test cases"
    return (
        f"{listed((marker.name for marker in made.markers), 12)} were combined by logistic regression, {judged}. "
        f"What they add to the best alone was assessed by a {regression.fit.adds.test}."
    )


def _of_two_tests(made: CombinedModels) -> Section:
    def rates(model: Contender) -> str:
        found, cleared = (model.evaluation.estimate(key).value or 0 for key in ("sensitivity", "specificity"))
        return f"{percent(found, 0)} are found and {percent(cleared, 0)} cleared"

    both, either = made.models
    sentence = f"If both tests must flag a case, {rates(both)}. If either will do, {rates(either)}."
    named = [
        *((marker.name, marker) for marker in made.markers),
        *((each.name, each.evaluation) for each in made.models),
    ]
    rows: Rows = [(name, each.matrix.total, *(figure(each, key) for key in _OF_TWO_TESTS)) for name, each in named]
    return Section("combine", _TITLE, (sentence,), (Grid("", ("Test", "Cases", *_OF_TWO_TESTS.values()), rows),))


def _json(evaluation: Evaluation) -> Json:
    if not is_combined(evaluation):
        return {}
    try:
        made = combined(evaluation)
    except Problem as problem:
        return {"combination": {"problem": problem.what}}
    models = [{"name": name, "threshold": each.threshold, **measures_json(each)} for name, each, *_ in made.models]
    found: Json = {"markers": [marker.name for marker in made.markers], "models": models}
    if (regression := made.regression) is not None:
        fit, leader = regression.fit, made.markers[regression.leader].name
        found |= {
            "from": "test cases" if _is_tested_apart(made) else "cross-validation",
            "equation": equation_json(fit.explanation.equations[0]),
            "odds_ratios": list(map(effect_json, fit.explanation.odds_ratios)),
            "best_alone": {"name": leader, "roc_auc": estimate_json(regression.leader_auc)},
            "adds": fit.adds._asdict(),
            "notes": list(map(str, _cautions(made, regression))),
        }
    return {"combination": found}


def _apply(study: Study, given: Given) -> Study:
    names = given.get(COMBINE)
    return study if names is None else combine_named(study, names)


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if is_combined(evaluation):
        yield "Combined", listed((evaluation.models[index].name for index in ticked(evaluation.study)), 12)


ANALYSIS = Analysis(
    key="combine",
    title=_TITLE,
    page=COMPARE,
    parts=(Part("combine", "The combination", combine_section, is_open=always),),
    made=is_combined,
    settings=(Combination,),
    score_options=(COMBINE,),
    apply=_apply,
    study_json=_json,
    facts=_facts,
    upshot=lambda evaluation: combine_section(evaluation).sentences,
)
