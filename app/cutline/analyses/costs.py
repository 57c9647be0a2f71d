"""What each kind of call costs, and what that makes of the model and its cut-off."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from cutline.analyses.analysis import IN_PRACTICE, Analysis, Fact, Part, always
from cutline.analyses.needs import sweep_of
from cutline.analyses.threshold_plots import along_threshold, cost_of_cuts, threshold_axis
from cutline.analyses.what_if import at_prevalence
from cutline.charts.chart import Axis, Chart, Layer, Line, Marker, ReferenceLine
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Figure, Grid, Rows, Section, bare
from cutline.data.cases.classes import find_class
from cutline.stats import costs as cost_stats
from cutline.stats.estimate import Estimate
from cutline.stats.matrix import Matrix
from cutline.study.amounts import LARGEST, money_column
from cutline.study.evaluation import Evaluation
from cutline.study.expected_cost import baselines, corrected_cost, cost_finding, expected_cost
from cutline.study.study import CellCost, Study
from cutline.text.findings import Finding, Gravity, finding
from cutline.text.formats import count, counted, exact, parse_number, quoted
from cutline.text.options import Given, Option, as_number, as_pair, as_text
from cutline.text.problems import Problem


def _parse_amount(text: str) -> float:
    """A typed cost. 1,000 and 1.000 are refused, since amounts are often written with a thousands mark."""
    if re.fullmatch(r"[-−+]?[1-9]\d{0,2}([.,]\d{3})+", text.strip()):
        raise Problem(f"{quoted(text.strip())} could be a fraction or thousands.", "Type it without a thousands mark.")
    return parse_number(text)


def as_cost(value: object) -> float | str:
    """A number, or else the name of a column."""
    if not isinstance(value, str):
        return as_number(value)
    try:
        return _parse_amount(value)
    except Problem:
        if not any(map(str.isalpha, value)):
            raise
        return value.strip()


def _as_cell_cost(value: object) -> tuple[str, float | str]:
    """From "actual,predicted=cost", or an item of a dict from (actual, predicted) to the cost."""
    if isinstance(value, tuple) and len(value) == 2:
        cell, cost = value
        return cell if isinstance(cell, str) else ",".join(as_pair(cell)), as_cost(cost)
    cell, _, cost = as_text(value).rpartition("=")
    return cell, as_cost(cost)


COST = Option("cost", "ACTUAL,PREDICTED=X", "the cost of any one cell", _as_cell_cost, repeats=True)
_OUTCOME_OPTIONS = {  # by whether the case is positive, and whether it is flagged
    (True, False): Option(
        "cost_fn", "X", "the cost of a miss (1), or a column of them; a negative cost is a gain", as_cost
    ),
    (False, True): Option("cost_fp", "X", "the cost of a false alarm (1)", as_cost),
    (True, True): Option("cost_tp", "X", "the cost of a find (0)", as_cost),
    (False, False): Option("cost_tn", "X", "the cost of a cleared case (0)", as_cost),
}


def set_costs(study: Study, cells: Iterable[CellCost]) -> Study:
    costs = {(actual, predicted): cost for actual, predicted, cost in study.costs}
    costs |= {(actual, predicted): _checked(study, actual, predicted, cost) for actual, predicted, cost in cells}
    return replace(study, costs=tuple((*cell, cost) for cell, cost in costs.items()))


def _checked(study: Study, actual: str, predicted: str, cost: float | str) -> float | str:
    if not isinstance(cost, str):
        if not abs(cost) <= LARGEST:
            raise Problem(f"A cost or gain can be at most {count(LARGEST)}.", "Use a larger unit.")
        return float(cost)
    if study.data is None or len(study.order) != 2 or not {actual, predicted} <= set(study.order):
        raise Problem(f"{quoted(cost)} is not a number.", "A cost can be a column only in a file with two classes.")
    return money_column(study.data, cost)


def cost_text(cost: float | str) -> str:
    return cost if isinstance(cost, str) else exact(cost)


def costs_section(evaluation: Evaluation, lists_costs: bool = True) -> Section:
    cost = expected_cost(evaluation)
    if cost.value is None:
        return Section("costs", "Costs", (cost.reason,))
    total = evaluation.matrix.total
    options: list[tuple[str, Estimate]] = [("This model", cost)]
    if (corrected := corrected_cost(evaluation, cost)) is not None:
        options.append(("This model, expected on new cases", corrected))
    if (cheapest := _cheapest_class(evaluation)) is not None:
        options.append(("The cheapest class for each case, by its probabilities", cheapest))
    options += [(baseline.name, Estimate(baseline.cost)) for baseline in baselines(evaluation)]
    rows: Rows = [
        (name, Figure(each, "ratio"), bare(None if each.value is None else each.value * total, "ratio"))
        for name, each in options
    ]
    given = _listed_costs(evaluation)
    rest = "Unless given, an error costs 1 and a right prediction 0. A negative cost is a gain."
    note = f"Costs: {given}. {rest}" if given else rest
    grid = Grid(
        "Expected cost",
        ("Way of deciding", "Per case", f"All {counted(total, 'case')}"),
        rows,
        note if lists_costs else "",
    )
    is_plotted = evaluation.is_binary and evaluation.has_curve and not evaluation.is_what_if
    charts = (cost_chart(evaluation),) if is_plotted else ()
    method = f"The interval of the expected cost per case is from a {cost_stats.METHOD}."
    cautions = (*_column_cautions(evaluation), *at_prevalence(evaluation))
    return Section("costs", "Costs", cost_finding(evaluation, cost), (grid,), charts, cautions, (method,))


def _column_cautions(evaluation: Evaluation) -> Iterator[Finding]:
    for column in evaluation.pricing.columns:
        read = evaluation.pricing.amounts(column)
        if read.missing:
            yield _costs_missing(column, read.missing)
        if read.negative:
            yield _costs_negative(column, read.negative)
        if evaluation.is_what_if:
            yield _average_costs(column)


@finding("costs_missing", Gravity.CAUTION)
def _costs_missing(column: str, cases: int) -> str:
    return f"{quoted(column)} has no number for {counted(cases, 'case')}, where the cost counts as 0."


@finding("costs_negative", Gravity.CAUTION)
def _costs_negative(column: str, cases: int) -> str:
    return f"{quoted(column)} is negative for {counted(cases, 'case')}, where it counts as a gain."


@finding("average_costs", Gravity.CAUTION)
def _average_costs(column: str) -> str:
    return f"Typed counts have no rows, so each case costs the average {quoted(column)} of its class."


def _listed_costs(evaluation: Evaluation) -> str:
    classes = evaluation.matrix.classes
    return "; ".join(
        f"{quoted(actual)} predicted as {quoted(predicted)}: "
        + (f"the case’s {quoted(cost)}" if isinstance(cost, str) else exact(cost))
        for actual, predicted, cost in evaluation.study.costs
        if actual in classes and predicted in classes
    )


def cost_chart(evaluation: Evaluation) -> Chart:
    sweep, cost, axis = sweep_of(evaluation), cost_of_cuts(evaluation), threshold_axis(evaluation)

    def drawn() -> tuple[tuple[Layer, ...], Axis]:
        curve = along_threshold(sweep, axis.range, cost, 0, "This model")
        levels = baselines(evaluation)
        flat = [
            Line(axis.range, (level.cost, level.cost), "muted", "dot" if index else "dash", 1.5, level.name)
            for index, level in enumerate(levels)
        ]
        heights = np.append(curve.y, [0, *(level.cost for level in levels)])
        return (curve, *flat), Axis("Cost per case", (float(heights.min()), float(heights.max()) * 1.05 or 0.05))

    layers, y = evaluation.remembered("cost curve", evaluation.study.costs, drawn)
    marks: tuple[Layer, ...] = ()
    if (line := evaluation.line) is not None:
        now = cost(*sweep.cuts_at(np.array([line])))
        marks = (ReferenceLine(line), Marker(line, float(now[0]), "series0"))
    return Chart("Cost at each cut-off", axis, y, layers, marks, legend="below", key="costs")


def _cheapest_class(evaluation: Evaluation) -> Estimate | None:
    scores, classes = evaluation.evidence.scores, evaluation.data_classes
    if scores is None or not (scores.per_class and scores.is_probability and evaluation.study.costs):
        return None

    def cost() -> Estimate:
        table = evaluation.pricing.of_cells(classes)
        return cost_stats.expected_cost(
            Matrix.tally(classes, scores.truth, (scores.values @ table).argmin(axis=1), scores.cases), table
        )

    return evaluation.remembered("cheapest class", evaluation.study.costs, cost, scores.values.size // 4)


def _is_costed(evaluation: Evaluation) -> bool:
    return evaluation.is_costed


def _apply(study: Study, given: Given) -> Study:
    classes = study.typed.classes if study.typed else study.order
    cells = [(*_cell_named(cell, classes), cost) for cell, cost in given.each(COST)]
    for (is_positive, is_flagged), option in _OUTCOME_OPTIONS.items():
        if (cost := given.get(option)) is None:
            continue
        if study.positive is None or (len(classes) > 2 and not is_positive and not is_flagged):
            raise Problem("That cost does not say which cell of several classes is meant.", "Name it.", COST.usage)
        sides = {True: [study.positive], False: [name for name in classes if name != study.positive]}
        cells += [(actual, predicted, cost) for actual in sides[is_positive] for predicted in sides[is_flagged]]
    return set_costs(study, cells)


def _cell_named(text: str, classes: tuple[str, ...]) -> tuple[str, str]:
    for actual in classes:  # a class may have a comma in its name
        predicted = text.removeprefix(f"{actual},")
        if predicted != text and predicted in classes:
            return actual, predicted
    try:
        actual, predicted = as_pair(text)
    except Problem as problem:
        raise Problem(problem.what, "Name the actual and the predicted class.", COST.usage) from None
    return find_class(actual, classes), find_class(predicted, classes)


def _json(evaluation: Evaluation) -> Json:
    if not _is_costed(evaluation):
        return {}
    cost = expected_cost(evaluation)
    found: Json = {"per_case": estimate_json(cost)}
    if (corrected := corrected_cost(evaluation, cost)) is not None:
        found["corrected"] = estimate_json(corrected)
    if cost.value is not None:
        found["without_model"] = {baseline.predicted: baseline.cost for baseline in baselines(evaluation)}
    return {"cost": found}


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if given := _listed_costs(evaluation):
        yield "Costs", given


ANALYSIS = Analysis(
    key="costs",
    title="Costs",
    page=IN_PRACTICE,
    parts=(Part("costs", "Costs", costs_section, is_open=_is_costed),),
    is_offered=always,
    made=_is_costed,
    count_options=(*_OUTCOME_OPTIONS.values(), COST),
    apply=_apply,
    model_json=_json,
    facts=_facts,
)
