"""How far two columns agree, where neither is the truth."""

from cutline.analyses.analysis import OVERVIEW, Analysis, Part, window_part
from cutline.analyses.cells import LUCK, figure, table_note
from cutline.charts.chart import Axis
from cutline.charts.forest import forest
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Grid, Rows, Section
from cutline.study.agreement import Agreement, agreement_metrics, has_truth, set_agreement, side_names
from cutline.study.evaluation import Evaluation
from cutline.study.study import Study
from cutline.text.formats import p_value, quoted
from cutline.text.options import Given, Option, as_switch

AGREEMENT = Option("agreement", "", "neither column is the actual class: give agreement and kappa", as_switch)
_JSON_KEYS = {"accuracy": "overall", "sensitivity": "positive", "specificity": "negative"}
_MOST_PLOTTED = 12  # classes


def agreement_section(evaluation: Evaluation) -> Section:
    first, second = map(quoted, side_names(evaluation))
    classes = evaluation.matrix.classes
    rows: Rows = [(name, *(figure(evaluation, key, name) for key in ("sensitivity", "ppv", "f1"))) for name in classes]
    note = "Each is the share of those cases that the other gives the same class."
    grid = Grid(
        "Agreement on each class",
        ("Class", f"Where {first} says it", f"Where {second} says it", "Where either does, averaged"),
        rows,
        table_note(evaluation, note),
    )
    plotted = [
        (one.name, evaluation.estimate(one.key), "") for one in agreement_metrics(evaluation) if one.key in _JSON_KEYS
    ]
    if 2 < len(classes) <= _MOST_PLOTTED:
        plotted += [(name, evaluation.estimate("f1", name), "") for name in classes]
    chart = forest("Agreement, with 95% intervals", Axis("Share of cases", percent=True), plotted, None)
    method = (
        f"Neither column was taken to be right. Positive and negative agreement are relative to {first}; "
        "the average is Cicchetti and Feinstein’s specific agreement."
    )
    overall, kappa = (figure(evaluation, key) for key in ("accuracy", "kappa"))
    sentences = (f"The two agree on {overall} of the cases; kappa is {kappa}.", *_leaning(evaluation))
    return Section("agreement", "Agreement", sentences, (grid,), (chart,), methods=(method,))


def _leaning(evaluation: Evaluation) -> tuple[str, ...]:
    p = evaluation.estimate("mcnemar_p").value if evaluation.is_binary else None
    if p is None or p >= LUCK:
        return ()
    outcomes = evaluation.evidence.weighted_outcomes
    keener = quoted(side_names(evaluation)[outcomes.fp > outcomes.fn])
    return (f"{keener} says {quoted(evaluation.positive, 30)} more often (p: {p_value(p)}).",)


def _apply(study: Study, given: Given) -> Study:
    return set_agreement(study, True) if AGREEMENT in given else study


def _json(evaluation: Evaluation) -> Json:
    if has_truth(evaluation):
        return {}
    keys = [metric.key for metric in agreement_metrics(evaluation)]
    return {"agreement": {_JSON_KEYS.get(key, key): estimate_json(evaluation.estimate(key)) for key in keys}}


def _is_wanted(evaluation: Evaluation) -> bool:
    return not has_truth(evaluation)


ANALYSIS = Analysis(
    key="agreement",
    title="Agreement",
    page=OVERVIEW,
    parts=(Part("agreement", "Agreement", agreement_section, is_reported=_is_wanted),),
    made=_is_wanted,
    settings=(Agreement,),
    count_options=(AGREEMENT,),
    apply=_apply,
    model_json=_json,
)
# The way in stands at the foot of the page, and the result at its head.
OFFER = Analysis(
    key="no-truth",
    title="Agreement",
    page=OVERVIEW,
    parts=(window_part("no-truth", "If neither column is the actual class"),),
    is_supported=lambda evaluation: evaluation.start_name == "labels",
)
