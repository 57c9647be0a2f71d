"""The same model and cut-off, through periods of time."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.analyses.analysis import WEAK_SPOTS, Analysis, Fact, Part, always
from cutline.analyses.attributes import date_columns
from cutline.analyses.periods.cutting import LENGTHS, Timing, periods_of, set_timing, timing_of
from cutline.analyses.periods.measures import courses_of, evaluations_of, stabilities_of
from cutline.analyses.periods.sections import table_section, trend_section
from cutline.analyses.what_if import on_file
from cutline.charts.json_values import Json, estimate_json
from cutline.study.evaluation import Evaluation
from cutline.study.measures import measures_json
from cutline.study.study import Study
from cutline.text.options import Given, Option, as_text, one_of

TIME = Option("time", "COLUMN", "follow the results through the dates in this column", as_text)
PERIOD = Option("period", "|".join(LENGTHS), "the length of those periods", one_of(*LENGTHS))
DATES = Option("dates", "day-first|month-first", "how to read 03/04/2024", one_of("day-first", "month-first"))


def _is_timed(evaluation: Evaluation) -> bool:
    return evaluation.study.setting(Timing) is not None and evaluation.study.data is not None


def _apply(study: Study, given: Given) -> Study:
    column = given.get(TIME)
    if column == "":
        return set_timing(study, None)
    if column is None and PERIOD not in given and DATES not in given:
        return study
    timing = timing_of(Evaluation(study)) if column is None else Timing(column)
    day_first = given.get(DATES) == "day-first" if DATES in given else timing.day_first
    timing = replace(timing, length=given.get(PERIOD) or timing.length, day_first=day_first)
    study = set_timing(study, timing)
    periods_of(Evaluation(study), timing_of(Evaluation(study)))  # so that a column without dates is refused
    return study


def _json(evaluation: Evaluation) -> Json:
    evaluation = on_file(evaluation)
    if evaluation.study.data is None or not (_is_timed(evaluation) or date_columns(evaluation)):
        return {}
    cut = periods_of(evaluation, timing_of(evaluation))
    courses, stabilities = courses_of(evaluation, cut), stabilities_of(evaluation, cut)
    periods = [
        {"start": period.start, **measures_json(part), "psi": found.psi}
        for period, part, found in zip(cut.periods, evaluations_of(evaluation, cut), stabilities, strict=True)
    ]
    for course in courses:
        if course.key == "mean_probability":
            for period, estimate in zip(periods, course.estimates, strict=True):
                period[course.key] = estimate_json(estimate)
    trends = {each.key: {**estimate_json(each.trend.slope), "p": each.trend.p} for each in courses if each.trend}
    time = {"column": cut.timing.column, "period": cut.length, "undated": cut.undated, "trends": trends}
    return {"periods": periods, "time": time}


def _facts(evaluation: Evaluation) -> Iterator[Fact]:
    if timing := evaluation.study.setting(Timing):
        order = {None: "", True: ", day first", False: ", month first"}[timing.day_first]
        yield "Time", timing.column + (f", by {timing.length}" if timing.length else "") + order


def _upshot(evaluation: Evaluation) -> tuple[str, ...]:
    """That nothing changed is only news to someone who asked."""
    evaluation = on_file(evaluation)
    courses = courses_of(evaluation, periods_of(evaluation, timing_of(evaluation)))
    is_news = _is_timed(evaluation) or any(course.is_clear for course in courses)
    return trend_section(evaluation).sentences if is_news else ()


ANALYSIS = Analysis(
    key="periods",
    title="Over time",
    page=WEAK_SPOTS,
    parts=(
        Part("periods", "Over time", trend_section, is_open=always),
        Part("period-figures", "Each period’s figures", table_section, is_detail=True),
    ),
    is_supported=lambda evaluation: bool(date_columns(evaluation)),
    made=_is_timed,
    settings=(Timing,),
    score_options=(TIME, PERIOD, DATES),
    apply=_apply,
    model_json=lambda evaluation: _json(evaluation) if _is_timed(evaluation) else {},
    shown_json=_json,
    facts=_facts,
    upshot=_upshot,
)
