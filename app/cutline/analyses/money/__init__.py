"""The money behind the cases: how much of it is found, and how much a ranking by score times amount would find."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.analyses.analysis import IN_PRACTICE, Analysis, Fact, Part
from cutline.analyses.gain import FLAGGED, GUESSING, gain_line
from cutline.analyses.money.totals import (
    amount_column,
    cell_amounts,
    counted_amounts,
    in_money,
    set_amount,
    uncounted,
)
from cutline.analyses.needs import has_probabilities, spare_columns, sweep_of
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.chart import Axis, Chart, Layer, Line, Marker
from cutline.charts.distribution import OUTCOME_NAMES
from cutline.charts.json_values import Json, cells_json, estimate_json
from cutline.charts.section import Grid, Rows, Section, bare
from cutline.data.dataset import Dataset
from cutline.stats.capture import Capture
from cutline.stats.metric import interval_text
from cutline.study.amounts import AmountColumn
from cutline.study.evaluation import Evaluation
from cutline.study.overview import sums_grid
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.formats import percent, quoted
from cutline.text.options import Given, Option, as_text

AMOUNT = Option("amount", "COLUMN", "each case’s amount of money, to be added up in each cell", as_text)
_BY_BOTH = "Money, ranked by score × amount"


def money_section(evaluation: Evaluation) -> Section:
    cautions = (*uncounted(evaluation), *real_cases_only(evaluation))
    evaluation = on_file(evaluation)
    sentences = (*_answer(evaluation), *ranking_sentences(evaluation))
    charts = (_chart(evaluation),) if evaluation.has_curve and _positive_money(evaluation) else ()
    method = f"Shares of money weight each case by {quoted(amount_column(evaluation) or '')}."
    return Section("money", "Money", sentences, (_grid(evaluation),), charts, cautions, (method,))


def ranking_sentences(evaluation: Evaluation) -> tuple[str, ...]:
    """For someone who can handle only so many cases. Nothing without amounts and probabilities."""
    caught = _caught_by_both(evaluation)
    if caught is None:
        return ()
    outcomes = in_money(evaluation).matrix.weighted_outcomes(evaluation.positive)
    by_score = outcomes.tp / outcomes.positives
    return (
        f"Here, flagging as many cases by score × amount would find {percent(caught, 0)} of the "
        f"{quoted(evaluation.positive, 30)} money, against {percent(by_score, 0)} by score alone.",
    )


def money_grids(evaluation: Evaluation) -> tuple[Grid, ...]:
    """The money in each cell of the matrix, if there is any."""
    cells, note = cell_amounts(evaluation), "" if evaluation.matrix.weighted is None else "The money is weighted."
    return () if cells is None else (sums_grid(evaluation, cells, "money", "Money in each cell", note),)


def amount_candidates(dataset: Dataset) -> list[str]:
    """The spare columns of numbers."""
    spare = [name for name in spare_columns(dataset) if name != dataset.roles.cluster]
    return [name for name in spare if dataset.table.column(name).levels is None]


def _answer(evaluation: Evaluation) -> Iterator[str]:
    if not evaluation.is_binary:
        cells = in_money(evaluation).matrix.cells
        wrong, whole = formats.money(cells.sum() - cells.trace()), formats.money(cells.sum())
        yield f"Its mistakes hold {wrong} of the {whole} in all cases."
    yield _found(evaluation)
    if evaluation.is_flattered:
        yield "These cases chose the cut-off, so new ones may do less well."


def _found(evaluation: Evaluation) -> str:
    money, name = in_money(evaluation), quoted(evaluation.positive, 30)
    outcomes = money.matrix.weighted_outcomes(evaluation.positive)
    if not outcomes.positives:
        return f"The {name} cases hold none of the money."
    share = money.estimate("sensitivity", evaluation.positive)
    interval = interval_text(share, "percent")
    return (
        f"Of the money in {name} cases, it finds {formats.money(outcomes.tp)} of {formats.money(outcomes.positives)}, "
        f"or {percent(outcomes.tp / outcomes.positives)}{interval and f' ({interval})'}."
    )


def _grid(evaluation: Evaluation) -> Grid:
    name = evaluation.positive
    amounts = in_money(evaluation).matrix.weighted_outcomes(name)._asdict()
    sizes = evaluation.matrix.weighted_outcomes(name)._asdict()
    rows: Rows = []
    for outcome, cases in evaluation.matrix.outcomes(name)._asdict().items():
        mean = amounts[outcome] / sizes[outcome] if cases else None
        rows.append((OUTCOME_NAMES[outcome][0], cases, bare(amounts[outcome], "money"), bare(mean, "money")))
    note = "Counts are real cases; the money is weighted." if evaluation.matrix.weighted is not None else ""
    return Grid("", ("Outcome", "Cases", "Money", "Per case"), rows, note)


def _positive_money(evaluation: Evaluation) -> float:
    return in_money(evaluation).matrix.weighted_outcomes(evaluation.positive).positives


def _flagged(evaluation: Evaluation) -> float:
    outcomes = evaluation.matrix.weighted_outcomes(evaluation.positive)
    return (outcomes.tp + outcomes.fp) / outcomes.total


def _capture(evaluation: Evaluation, times_amount: bool) -> Capture:
    """The positive cases' money, in the order of the score or of probability times amount."""
    scores, index = evaluation.scores, evaluation.positive_index
    assert scores is not None

    def ranked() -> Capture:
        amounts, sign = counted_amounts(evaluation), -1 if sweep_of(evaluation).low_is_positive else 1
        score = scores.chances(index) if scores.is_probability else sign * scores.column(index)
        return Capture.of(score * amounts if times_amount else score, amounts * (scores.truth == index), scores.cases)

    return evaluation.remembered("capture", (amount_column(evaluation), times_amount), ranked, 2 * len(scores))


def _caught_by_both(evaluation: Evaluation) -> float | None:
    if amount_column(evaluation) is None or evaluation.is_what_if or not has_probabilities(evaluation):
        return None
    flagged = _flagged(evaluation)
    return _capture(evaluation, True).at(flagged) if 0 < flagged < 1 and _positive_money(evaluation) else None


def _chart(evaluation: Evaluation) -> Chart:
    def lines() -> tuple[Layer, ...]:
        drawn = [Line(*_capture(evaluation, False).thinned(), label="Money")]
        if has_probabilities(evaluation):
            drawn.append(Line(*_capture(evaluation, True).thinned(), "series1", "dash", label=_BY_BOTH))
        cases = replace(gain_line(sweep_of(evaluation), None), colour="muted", dash="dot", width=1.5, label="Cases")
        return *drawn, cases, GUESSING

    outcomes, flagged = in_money(evaluation).matrix.weighted_outcomes(evaluation.positive), _flagged(evaluation)
    marks = [Marker(flagged, outcomes.tp / outcomes.positives)]
    if (caught := _caught_by_both(evaluation)) is not None:
        marks.append(Marker(flagged, caught, "series1", "square", size=9))
    layers = evaluation.remembered("money lines", amount_column(evaluation), lines)
    y = Axis(f"Share of {quoted(evaluation.positive, 24)} found", percent=True)
    return Chart("Gain in money", FLAGGED, y, layers, tuple(marks), key="money")


def _has_amounts(evaluation: Evaluation) -> bool:
    return amount_column(evaluation) is not None


def _apply(study: Study, given: Given) -> Study:
    return set_amount(study, given.get(AMOUNT)) if AMOUNT in given else study


def _json(evaluation: Evaluation) -> Json:
    cells, classes = cell_amounts(evaluation), evaluation.matrix.classes
    if cells is None:
        return {}
    read = evaluation.pricing.amounts(amount_column(evaluation) or "")
    money: Json = {
        "column": amount_column(evaluation),
        "found": estimate_json(in_money(evaluation).estimate("sensitivity", evaluation.positive)),
        "found_by_score_times_amount": _caught_by_both(evaluation),
        "missing": read.missing,
        "negative": read.negative,
    }
    return {"amounts": cells_json(classes, cells), "money": money}


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if (name := amount_column(evaluation)) is not None:
        yield "Amounts", name


ANALYSIS = Analysis(
    key="money",
    title="Money",
    page=IN_PRACTICE,
    parts=(Part("money", "Money", money_section, is_open=_has_amounts),),
    made=_has_amounts,
    is_offered=lambda evaluation: evaluation.study.data is not None and bool(amount_candidates(evaluation.study.data)),
    settings=(AmountColumn,),
    score_options=(AMOUNT,),
    apply=_apply,
    model_json=_json,
    facts=_facts,
    upshot=lambda evaluation: _answer(on_file(evaluation)),
)
