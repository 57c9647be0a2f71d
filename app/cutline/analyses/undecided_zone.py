"""Two cut-offs that sort the cases into a low, an undecided and a high group."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cutline.analyses.analysis import CUTOFF, Analysis, Fact, Part
from cutline.analyses.cells import table_note
from cutline.analyses.needs import dataset_of, sweep_of, values_of
from cutline.analyses.threshold_plots import threshold_axis
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.chart import Axis, Boxes, Chart, Layer, ReferenceLine, Text
from cutline.charts.distribution import Distribution
from cutline.charts.forest import row_axis
from cutline.charts.json_values import Json, estimate_json
from cutline.charts.section import Figure, Grid, Rows, Section
from cutline.data.cases.classes import classes_of, coded_positive, find_class
from cutline.data.dataset import Dataset
from cutline.stats.cases import Floats
from cutline.stats.estimate import Estimate
from cutline.stats.shares import Share, share_of, shares_by
from cutline.stats.sweep import Sweep, shortest_between
from cutline.study.edits import back_to_file
from cutline.study.evaluation import Evaluation
from cutline.study.matching import column_named
from cutline.study.score_names import parse_cutoff, score_text
from cutline.study.settings import Settings
from cutline.study.study import Study
from cutline.text.findings import Gravity, finding
from cutline.text.formats import counted, exact, percent, quoted, shortened
from cutline.text.options import Given, Option, as_number, as_pair, as_setting, as_text
from cutline.text.problems import Problem

NAMES = ("Low", "Undecided", "High")
KEYS = ("low", "undecided", "high")

ZONE = Option("bands", "LOW,HIGH", "two cut-offs, making a low, an undecided and a high group", as_pair)
LOW_SCORE = Option("low_score", "COLUMN", "another model's score, for the LOW of the two cut-offs", as_text)
LOW_OUTCOME = Option("low_outcome", "COLUMN=VALUE", "the outcome that this other score predicts", as_setting)


@dataclass(frozen=True)
class UndecidedZone(Settings):
    """Scores under `low` make the low group, and scores from `high` up the high one."""

    low: float
    high: float
    low_score: str | None = None  # a column with another model's score, which `low` then applies to
    low_outcome: tuple[str, str] | None = None  # the column and the value that this other score predicts

    def carried_to(self, dataset: Dataset) -> Self | None:
        columns = (self.low_score, self.low_outcome and self.low_outcome[0])
        return self if all(name in dataset.table.names for name in columns if name) else None


class ZoneCounts(NamedTuple):
    """Each tuple has the low, the undecided and the high group. Counts are real cases, and shares are weighted."""

    cases: tuple[int, ...]
    events: tuple[int, ...]  # of the class that high scores point to
    shares: tuple[Share, ...]  # of all cases
    rates: tuple[Share, ...]  # of the events in the group
    other_rates: tuple[Share, ...] = ()  # of the low group's own outcome
    both: int = 0  # low on one score and high on the other
    missing: int = 0

    def rate(self, group: int, other: bool = False) -> Estimate:
        rates = self.other_rates if other and self.other_rates else self.rates
        return rates[group].estimate("The group is empty.")

    def share(self, group: int) -> Estimate:
        return self.shares[group].estimate()

    def turned(self) -> "ZoneCounts":
        """With the other of two classes as the event."""
        events = tuple(cases - events for cases, events in zip(self.cases, self.events, strict=True))
        rates = tuple(rate._replace(part=rate.whole - rate.part) for rate in self.rates)
        return self._replace(events=events, rates=rates)


def zone_counts(evaluation: Evaluation, zone: UndecidedZone) -> ZoneCounts:
    sweep = evaluation.sweep
    if sweep is None:
        raise Problem("Two cut-offs need a score for each case.")
    if zone.low_score is None and zone.low_outcome is None and sweep.is_simple:
        return evaluation.remembered("zone", zone, lambda: _counts_in_sweep(sweep, zone))
    return evaluation.remembered("zone", zone, lambda: _counts_of_cases(evaluation, zone), sweep.rows // 2)


def _counts_in_sweep(sweep: Sweep, zone: UndecidedZone) -> ZoneCounts:
    """Takes the same time at any size."""
    at_low, at_high = sweep.outcomes_at(zone.low), sweep.outcomes_at(zone.high)
    if sweep.low_is_positive:  # the events are the negatives, and the flagged cases are under the threshold
        events = np.diff([0, at_low.fp, at_high.fp, at_high.negatives])
        others = np.diff([0, at_low.tp, at_high.tp, at_high.positives])
    else:
        events = np.diff([0, at_low.fn, at_high.fn, at_high.positives])
        others = np.diff([0, at_low.tn, at_high.tn, at_high.negatives])
    cases = tuple((events + others).tolist())
    shares = tuple(Share(size, sum(cases)) for size in cases)
    return ZoneCounts(cases, tuple(events.tolist()), shares, tuple(map(Share, events.tolist(), cases)))


def _counts_of_cases(evaluation: Evaluation, zone: UndecidedZone) -> ZoneCounts:
    own, index = evaluation.own, evaluation.data_classes.index(evaluation.high_class)
    assert evaluation.scores is not None
    score = evaluation.scores.column(index)
    low_score = score if zone.low_score is None else _second_score(evaluation, zone.low_score)
    known, second_event = np.isfinite(low_score), None
    if zone.low_outcome is not None:
        column, value = zone.low_outcome
        classes, codes = classes_of(column_named(dataset_of(evaluation.study), column))
        codes = own.of_rows(codes)
        known &= codes >= 0
        second_event = (codes == classes.index(find_class(value, classes)))[known]
    is_low, is_high, is_event = (low_score < zone.low)[known], (score >= zone.high)[known], (own.truth == index)[known]
    cases, size = own.cases.take(known), len(NAMES)
    group = 1 + is_high.astype(np.int8) - is_low
    return ZoneCounts(
        tuple(cases.count_by(group, size).tolist()),
        tuple(cases.take(is_event).count_by(group[is_event], size).tolist()),
        tuple(share_of(group == part, cases) for part in range(size)),
        tuple(shares_by(group, size, is_event, cases)),
        () if second_event is None else tuple(shares_by(group, size, second_event, cases)),
        both=int(cases.count_by(is_low & is_high, 2)[1]),
        missing=int(own.cases.count_by(known, 2)[0]),
    )


def _second_score(evaluation: Evaluation, name: str) -> Floats:
    column = column_named(dataset_of(evaluation.study), name)
    if column.levels is not None:
        raise Problem(f"{quoted(column.name)} holds text, so it cannot be a score.", "Choose a column of numbers.")
    return evaluation.own.of_rows(column.values)


def set_zone(study: Study, zone: UndecidedZone | None) -> Study:
    if zone is None:
        return study.without_setting(UndecidedZone)
    if zone.low > zone.high and zone.low_score is None:
        low, high = exact(zone.low), exact(zone.high)
        raise Problem(f"The low cut-off, {low}, is above the high one, {high}.", "Give the smaller number first.")
    zone_counts(Evaluation(back_to_file(study)), zone)
    dataset = dataset_of(study)
    if zone.low_score is not None:  # a column may have been given by its number
        zone = replace(zone, low_score=column_named(dataset, zone.low_score).name)
    if zone.low_outcome is not None:
        column, value = zone.low_outcome
        zone = replace(zone, low_outcome=(column_named(dataset, column).name, value))
    return study.with_setting(zone)


def set_low_outcome(study: Study, column: str | None) -> Study:
    """Starts with the value of that column that people usually look for."""
    zone = study.setting(UndecidedZone)
    assert zone is not None
    if column is None:
        return set_zone(study, replace(zone, low_outcome=None))
    values = values_of(Evaluation(study), column)
    if not values:
        raise Problem(f"{quoted(column)} is empty.", "Choose another column.")
    return set_zone(study, replace(zone, low_outcome=(column, coded_positive(values) or values[-1])))


def suggested_zone(evaluation: Evaluation) -> UndecidedZone:
    """Round numbers near the thirds of the scores, to start from."""
    sweep = sweep_of(evaluation)
    sample = np.concatenate([part[:: max(1, len(sweep) // 2_000)] for part in (sweep.positives, sweep.negatives)])
    near = np.quantile(-sample if sweep.low_is_positive else sample, [0.28, 0.38, 0.62, 0.72]).tolist()
    return UndecidedZone(shortest_between(*near[:2]), shortest_between(*near[2:]))


def outcome_names(evaluation: Evaluation, zone: UndecidedZone) -> list[str]:
    own = quoted(evaluation.high_class, 24)
    if zone.low_outcome is None:
        return [own]
    pairs = ((dataset_of(evaluation.study).roles.truth, evaluation.high_class), zone.low_outcome)
    return [quoted(f"{column}: {value}", 30) for column, value in pairs]


def zone_section(evaluation: Evaluation) -> Section:
    cautions, evaluation = list(real_cases_only(evaluation)), on_file(evaluation)
    sweep_of(evaluation)
    zone = evaluation.study.setting(UndecidedZone)
    if zone is None:
        raise Problem("Two cut-offs sort the cases into a low, an undecided and a high group.")
    found, outcomes, limits = zone_counts(evaluation, zone), outcome_names(evaluation, zone), _limits(evaluation, zone)
    if found.both:
        cautions.append(_low_and_high(found.both))
    if found.missing:
        cautions.append(_in_no_group(found.missing))
    low_outcome, shown, shown_outcomes = f"not {outcomes[-1]}", found, outcomes
    if evaluation.is_binary and zone.low_outcome is None:
        low_outcome = quoted(next(name for name in evaluation.matrix.classes if name != evaluation.high_class), 24)
        if evaluation.high_class != evaluation.positive:
            shown, shown_outcomes = found.turned(), [low_outcome]
    grid = _grid(evaluation, shown, limits, shown_outcomes)
    charts = (_scores_chart(evaluation, zone), _sizes_chart(shown, shown_outcomes[0]))
    method = f"Cases were sorted into a low ({limits[0]}), a high ({limits[2]}) and an undecided group."
    story = tuple(_story(found, outcomes[0], low_outcome))
    return Section("bands", "Undecided zone", story, (grid,), charts, tuple(cautions), (method,))


def _limits(evaluation: Evaluation, zone: UndecidedZone) -> tuple[str, str, str]:
    """Who is in each group."""
    high = score_text(evaluation.levels, zone.high)
    if zone.low_score is None:
        return f"score < {score_text(evaluation.levels, zone.low)}", "the rest", f"score ≥ {high}"
    return f"{zone.low_score} < {exact(zone.low)}", "the rest", f"{evaluation.name} ≥ {high}"


def _grid(evaluation: Evaluation, found: ZoneCounts, limits: tuple[str, str, str], outcomes: list[str]) -> Grid:
    rows: Rows = []
    for group, name in enumerate(NAMES):
        figures = [found.share(group), found.rate(group)]
        if found.other_rates:
            figures.append(found.rate(group, other=True))
        rows.append((name, limits[group], found.cases[group], *(Figure(each, "percent") for each in figures)))
    headers = ("Group", "Who is in it", "Cases", "Share of all", *(f"Actually {name}" for name in outcomes))
    return Grid("", headers, rows, table_note(evaluation))


def _story(found: ZoneCounts, high_outcome: str, low_outcome: str) -> Iterator[str]:
    low, middle, high = found.rate(0, other=True).value, found.rate(1).value, found.rate(2).value
    if high is None:
        yield "Nobody is in the high group."
    else:
        yield f"In the high group, {percent(high, 0)} are {high_outcome}."
    if low is None:
        yield "Nobody is in the low group."
    else:
        yield f"In the low group, {percent(1 - low, 0)} are {low_outcome}."
    if middle is None:
        yield "Nobody is left undecided."
    else:
        undecided = percent(found.share(1).value or 0, 0)
        yield f"That leaves {undecided} of the cases undecided, of which {percent(middle, 0)} are {high_outcome}."


def _scores_chart(evaluation: Evaluation, zone: UndecidedZone) -> Chart:
    sweep, scores, axis = sweep_of(evaluation), evaluation.scores, threshold_axis(evaluation)
    assert scores is not None
    layers = evaluation.remembered(
        "zone bars", None, lambda: Distribution.of(sweep, axis.range, scores.is_probability).bars(None)
    )
    marks: tuple[Layer, ...] = (ReferenceLine(zone.high), Text(zone.high, 1.3, NAMES[2], anchor=(0, 0)))
    if zone.low_score is None:
        marks += (ReferenceLine(zone.low), Text(zone.low, 1.3, NAMES[0], anchor=(1, 0)))
    other = evaluation.matrix.classes[1] if evaluation.is_binary else "the rest"
    rows = ((0.55, shortened(evaluation.positive, 12)), (-0.55, shortened(other, 12)))
    return Chart(
        "Scores and the two cut-offs",
        replace(axis, label="Score", standard=""),
        Axis("Actual", (-1.1, 1.3), ticks=rows),
        layers,
        marks,
        grid=False,
        key="zone-scores",
    )


def _sizes_chart(found: ZoneCounts, outcome: str) -> Chart:
    cases = np.array([found.share(group).value or 0 for group in range(len(NAMES))])
    events = cases * [found.rate(group).value or 0 for group in range(len(NAMES))]
    rows = -np.arange(3)
    marks: tuple[Layer, ...] = (
        Boxes(0, events, rows - 0.3, rows + 0.3, "accent", label=f"Actually {outcome}"),
        Boxes(events, cases, rows - 0.3, rows + 0.3, "muted", hatched=True, label="Other cases"),
    )
    return Chart(
        "Who ends up where",
        Axis("Share of all cases", percent=True),
        row_axis(NAMES),
        (),
        marks,
        legend="below",
        key="zone-sizes",
    )


@finding("zone_low_and_high", Gravity.CAUTION)
def _low_and_high(cases: int) -> str:
    return f"{counted(cases, 'case is', 'cases are')} low on one score and high on the other, and so undecided."


@finding("zone_no_group", Gravity.CAUTION)
def _in_no_group(cases: int) -> str:
    return f"{counted(cases, 'case lacks', 'cases lack')} the second score or outcome, and so any group."


def zone_json(evaluation: Evaluation) -> Json:
    zone = evaluation.study.setting(UndecidedZone)
    if zone is None or evaluation.sweep is None:
        return {}
    found = zone_counts(on_file(evaluation), zone)

    def group(at: int) -> Json:
        figures: Json = {
            "rows": found.cases[at],
            "share": estimate_json(found.share(at)),
            "outcome": evaluation.high_class,
            "outcome_rows": found.events[at],
            "outcome_rate": estimate_json(found.rate(at)),
        }
        if found.other_rates:
            figures["second_outcome_rate"] = estimate_json(found.rate(at, other=True))
        return figures

    return {"bands": {key: group(at) for at, key in enumerate(KEYS)}}


def _has_zone(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(UndecidedZone) is not None and evaluation.has_curve


def _apply(study: Study, given: Given) -> Study:
    if (limits := given.get(ZONE)) is not None:
        model = Evaluation(study).model
        low, high = (parse_cutoff(model, text) if model and model.levels else as_number(text) for text in limits)
        return set_zone(study, UndecidedZone(low, high, given.get(LOW_SCORE), given.get(LOW_OUTCOME)))
    if LOW_SCORE in given or LOW_OUTCOME in given:
        raise Problem("A second score needs the two cut-offs.", "Give them too.", ZONE.usage)
    return study


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    zone = evaluation.study.setting(UndecidedZone)
    if zone is None:
        return
    yield "Two cut-offs", "{0} and {2}".format(*_limits(evaluation, zone))
    if zone.low_score is not None:
        yield "The low group’s score", zone.low_score
    if zone.low_outcome is not None:
        yield "The low group’s outcome", " = ".join(zone.low_outcome)


ANALYSIS = Analysis(
    key="bands",
    title="Undecided zone",
    page=CUTOFF,
    parts=(Part("bands", "An undecided zone", zone_section, is_open=_has_zone),),
    is_offered=lambda evaluation: evaluation.has_curve,
    made=_has_zone,
    settings=(UndecidedZone,),
    score_options=(ZONE, LOW_SCORE, LOW_OUTCOME),
    apply=_apply,
    model_json=zone_json,
    facts=_facts,
)
