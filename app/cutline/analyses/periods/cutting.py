"""Which column gives the time, and the cases cut into periods of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np

from cutline.analyses.attributes import attribute, date_columns
from cutline.analyses.needs import dataset_of
from cutline.crossval.setup.columns import DATE, NUMBER, Predictor
from cutline.data.dataset import Predictions
from cutline.stats.cases import Codes, Floats
from cutline.study.evaluation import Evaluation
from cutline.study.matching import column_named
from cutline.study.settings import ColumnSettings
from cutline.study.study import Study
from cutline.text import formats
from cutline.text.findings import Finding
from cutline.text.problems import Problem

if TYPE_CHECKING:
    import pandas as pd

Length = Literal["day", "week", "month", "quarter", "year"]
LENGTHS: tuple[Length, ...] = get_args(Length)

_FREQUENCIES = dict(zip(LENGTHS, "DWMQY", strict=True))
_NAMES = {"day": "%Y-%m-%d", "week": "%Y-%m-%d", "month": "%Y-%m", "quarter": "%Y Q%q", "year": "%Y"}
_MOST_PERIODS = 400
_MOST_UNASKED, _FEWEST_CASES = 31, 100  # for a length to be chosen: periods, and cases in the average one
_FEWEST_UNASKED = 3  # periods
_YEARS = (1800, 2200)
_UNIX_DAYS = (5_000, 50_000)  # 1983 to 2106
_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Timing(ColumnSettings):
    length: Length | None = None  # None for one that suits the dates
    day_first: bool | None = None  # where the dates leave it open


class Period(NamedTuple):
    name: str
    start: str  # its first day, as 2025-01-31
    step: int  # periods since the first, empty ones included
    rows: Codes  # among the model's own cases
    part: Predictions


class Periods(NamedTuple):
    timing: Timing
    length: Length
    periods: list[Period]
    undated: int  # cases
    notes: tuple[Finding, ...]


def timing_of(evaluation: Evaluation) -> Timing:
    """The user's, or else for the file's first column of dates."""
    if timing := evaluation.study.setting(Timing):
        return timing
    if names := date_columns(evaluation):
        return Timing(names[0])
    raise Problem("To follow the model over time, the file needs a column of dates.", option="--time COLUMN")


def set_timing(study: Study, timing: Timing | None) -> Study:
    if timing is None:
        return study.without_setting(Timing)
    return study.with_setting(replace(timing, column=column_named(dataset_of(study), timing.column).name))


def change_timing(study: Study, change: Callable[[Timing], Timing]) -> Study:
    return set_timing(study, change(timing_of(Evaluation(study))))


def periods_of(evaluation: Evaluation, timing: Timing) -> Periods:
    dataset = dataset_of(evaluation.study)

    def cut() -> Periods:
        import pandas as pd

        own = attribute(evaluation, column_named(dataset, timing.column), timing.day_first)
        day_of, days = pd.factorize(_days(own))
        dates, cases = pd.to_datetime(days, unit="D"), evaluation.own.cases
        length = timing.length or _suitable(dates, cases.real_total(len(day_of)))
        period_of, spans = pd.factorize(dates.to_period(_FREQUENCIES[length]), sort=True)
        if len(spans) > _MOST_PERIODS:
            raise Problem(
                f"These dates make {formats.count(len(spans))} {length}s, and at most {_MOST_PERIODS} can be shown.",
                "Choose a longer period.",
                f"--period {'|'.join(LENGTHS)}",
            )
        codes = np.append(period_of, -1).astype(np.int16)[day_of]
        rows, whole = pd.Series(codes).groupby(codes).indices, dataset.predictions.shared_by(evaluation.index)
        periods = [
            Period(
                _name(span, length), f"{span.start_time:%Y-%m-%d}", (span - spans[0]).n, rows[at], whole.part(rows[at])
            )
            for at, span in enumerate(spans)
        ]
        return Periods(timing, length, periods, int(cases.count_by(codes < 0, 2)[1]), own.notes)

    return evaluation.remembered("periods", timing, cut, 200_000)


def _days(own: Predictor) -> Floats:
    """Numbers are taken for years, or for seconds or milliseconds since 1970, where they all could be."""
    if problem := own.date_problem:
        raise problem
    values = own.feature.values
    if own.kind == DATE and own.filled:
        return values
    if own.kind == NUMBER and own.filled:
        low, high = own.lowest, own.lowest + own.span
        if own.is_whole and _YEARS[0] <= low and high <= _YEARS[1]:
            return np.asarray(np.ceil((values - 1970) * 365.2425) + 1)  # early in January
        for unit in (_SECONDS_A_DAY, 1000 * _SECONDS_A_DAY):
            if _UNIX_DAYS[0] <= low / unit and high / unit <= _UNIX_DAYS[1]:
                return np.asarray(np.floor(values / unit))
    raise Problem(
        f"{formats.quoted(own.name)} does not hold dates.", "Choose a column such as 2025-03-25.", "--time COLUMN"
    )


def _suitable(dates: "pd.DatetimeIndex", cases: int) -> Length:
    """The shortest that leaves few and full periods, but never so long that no trend could show."""
    counts = {length: dates.to_period(_FREQUENCIES[length]).nunique() for length in LENGTHS}
    if counts["day"] == 1:
        return "day"
    most = min(_MOST_UNASKED, cases // _FEWEST_CASES)
    wanted = max((count for count in counts.values() if count <= most), default=0)
    if wanted < _FEWEST_UNASKED:
        wanted = min((count for count in counts.values() if count >= _FEWEST_UNASKED), default=counts["day"])
    return next(length for length in reversed(LENGTHS) if counts[length] == wanted)


def _name(span: "pd.Period", length: Length) -> str:
    return str((span.asfreq("D", "start") if length == "week" else span).strftime(_NAMES[length]))
