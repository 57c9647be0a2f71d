"""From a table and a request to a RunPlan, with everything that can go wrong explained before anything is fitted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from cutline.crossval import findings
from cutline.crossval.cases import Feature, LearningCases, Rows, RowTies
from cutline.crossval.learners.catalogue import ModelGrid
from cutline.crossval.results.outcome import Plan
from cutline.crossval.results.result import Setup
from cutline.crossval.run.job import RunPlan
from cutline.crossval.setup import columns, copies
from cutline.crossval.setup.cautions import cautions, remarks
from cutline.crossval.setup.request import Request, Splitting, chosen_models, splitting, weight_column
from cutline.crossval.setup.rows import extended, leave_out, truth_in, usable_rows, weights_in, with_groups
from cutline.crossval.setup.survey import Survey, Target
from cutline.data import limits
from cutline.data.cases.classes import find_class, guess_positive
from cutline.data.dates import read_dates
from cutline.data.table import Table
from cutline.stats.metrics import METRICS
from cutline.text import formats
from cutline.text.findings import Finding
from cutline.text.problems import Problem

USUAL_TEST_SHARE, _MOST_TEST_SHARE = 0.25, 0.9
_LONGEST_RUN = 2 * 3600  # seconds
_TIME_UNITS = ((60, "minute", 5400), (3600, "hour", 172_800), (86_400, "day", np.inf))  # seconds, name, limit
_BYTES_A_ROW = 70  # for finding copies and making the splits
_LIBRARY_BYTES = 400_000_000
_MOST_SEED = 2**31
# A test part's AUC then has a standard error of about 0.01. With fewer, nested cross-validation is far more precise.
_ENOUGH_OF_EACH, _ENOUGH_GROUPS = 2_000, 1_000
# By date, the alternative is a single period, which is smaller still than a test part.
_ENOUGH_BY_DATE, _ENOUGH_OF_EACH_BY_DATE, _ENOUGH_DATES = 1_000, 100, 12
_ENOUGH_CASES = 10_000


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    test_table: Table | None
    setup: Setup
    job: RunPlan
    rows: Rows  # each case's row in the table, or in the test table for those that come from it
    notes: tuple[Finding, ...]  # about the data
    remarks: tuple[Finding, ...]  # about the splits
    cautions: tuple[Finding, ...]

    @property
    def case_count(self) -> int:
        return len(self.job.cases) - self.job.cases.outside

    @cached_property
    def seconds(self) -> float:
        """A rough guess at how long the run takes."""
        return sum(map(self.job.model_seconds, range(len(self.job.grids))))

    def check_run(self) -> None:
        job = self.job
        if not job.plan.models:
            raise Problem("No model is chosen.", "Tick at least one.")
        slowest = job.grids[max(range(len(job.plan.models)), key=job.model_seconds)].learner.name
        if self.seconds > _LONGEST_RUN:
            raise Problem(
                f"This run would take {duration(self.seconds)}, most of it for the {slowest.lower()} on "
                f"{formats.count(len(job.parts[0]))} cases and {formats.counted(len(job.splits), 'split')}.",
                "Leave that model out, or use fewer rows, splits or settings.",
            )
        own_copy = sum(feature.values.nbytes for feature in job.cases.features)
        needed = own_copy + job.lanes * job.fit_bytes + job.prediction_bytes
        needed += min(needed, _LIBRARY_BYTES)  # in full only for a large run: a small one is always worth trying
        limits.check_room("This run", needed, "use fewer rows, predictors or models")


def duration(seconds: float) -> str:
    if seconds < 10:
        return "a few seconds"
    if seconds < 55:
        return f"about {formats.count(5 * round(seconds / 5))} seconds"
    size, unit = next((size, unit) for size, unit, below in _TIME_UNITS if seconds < below)
    return f"about {formats.counted(round(seconds / size), unit)}"


def chosen_features(survey: Survey, request: Request, taken: tuple[str | None, ...] = ()) -> tuple[str, ...]:
    """The predictors, less the columns that are `taken` for the scheme or the weights."""
    target = survey.name_of(request.target)
    flaws = survey.advice(target).flaws
    if request.features is None:
        names = [name for name in survey.table.names if name not in flaws and name not in (target, *taken)]
    else:
        names = list(dict.fromkeys(map(survey.name_of, request.features)))
    if target in names:
        raise Problem(f"{formats.quoted(target)} is the target, so it cannot be a predictor too.", "Leave it out.")
    if not names:
        unused = list(flaws.items())[:3] if request.features is None else []
        why = (str(findings.not_a_predictor(name, flaw)) for name, flaw in unused)
        raise Problem(" ".join(["There are no predictors.", *why]), "Choose at least one column.")
    for name in names:
        if problem := survey.profile(name).date_problem:
            raise problem
    return tuple(names)


def prepare(survey: Survey, request: Request) -> Prepared:
    limits.check_room("Preparing this run", _BYTES_A_ROW * len(survey.table), "use fewer rows")
    table, target = survey.table, survey.target(survey.name_of(request.target))
    split, weight = splitting(survey, request, target.name), weight_column(survey, request)
    if weight == target.name:
        raise Problem(f"{formats.quoted(weight)} cannot be both the target and the weights.", "Choose another.")
    taken = split.group, split.time, split.fold, weight
    features = chosen_features(survey, request, taken)
    notes = list(_column_notes(survey, request, split, features))
    usable = usable_rows(table, notes)
    weights = None
    if weight:
        weights = weights_in(table, weight, usable, notes)
        notes.append(findings.weighted(weight))
    rows, layout = _layout(survey, target, split, usable, notes)
    classes, layout = _classes_in_use(target, layout)
    positive = _positive(request, classes, layout, notes)
    own = _taken([survey.profile(name).feature for name in features], rows)
    cases = LearningCases(own, layout, classes, classes.index(positive or classes[0]))
    cases = replace(cases, weights=None if weights is None else weights[rows])
    if not (split.group or split.time or split.fold):
        cases = _with_copies_together(cases, notes)
    plan = _plan(request, chosen_models(survey, request), cases)
    setup = Setup(
        target.name, positive, features, split.design, plan, *taken[:3], survey.day_first, survey.categories, weight
    )
    case_rows = rows
    if request.test_table is not None:
        cases, case_rows = _with_test_file(survey, setup, cases, rows, request.test_table, notes)
    if request.features is None:
        flaws = survey.advice(target.name).flaws
        notes += [findings.not_a_predictor(name, flaw) for name, flaw in flaws.items() if name not in taken]
    job = RunPlan(cases, split.design, plan)
    doubts = tuple(cautions(survey, setup, job, rows))
    return Prepared(table, request.test_table, setup, job, case_rows, tuple(notes), tuple(remarks(job)), doubts)


def _taken(features: list[Feature], rows: Rows) -> tuple[Feature, ...]:
    if len(rows) == len(features[0].values):
        return tuple(features)
    limits.check_room("Preparing this run", sum(each.values.nbytes for each in features), "use fewer predictors")
    return tuple(replace(each, values=each.values[rows]) for each in features)


def _column_notes(survey: Survey, request: Request, split: Splitting, features: tuple[str, ...]) -> Iterator[Finding]:
    yield from survey.table.notes
    yield from survey.table.column(survey.name_of(request.target)).notes
    for name in dict.fromkeys(filter(None, (*features, split.time))):
        yield from survey.profile(name).notes
    if split.group and request.group is None:
        yield findings.guessed_group(split.group)
    if split.time and request.time is None:
        yield findings.guessed_time(split.time)


def _with_copies_together(cases: LearningCases, notes: list[Finding]) -> LearningCases:
    labels = copies.copy_groups(cases)
    if labels is None:
        return cases
    notes.append(findings.copied_rows(len(labels) - int(labels.max()) - 1))
    return replace(cases, layout=replace(cases.layout, group=labels))


def _with_test_file(
    survey: Survey, setup: Setup, cases: LearningCases, rows: Rows, other: Table, notes: list[Finding]
) -> tuple[LearningCases, Rows]:
    """The cases followed by the file's, and each one's row in its own table."""
    usable = usable_rows(other, notes)
    weights = weights_in(other, setup.weight, usable, notes) if setup.weight else None
    truth = truth_in(other, setup.target, cases.classes, usable, notes)
    outside = np.flatnonzero(usable)
    both = extended(cases, list(map(survey.profile, setup.features)), rows, other, outside, truth, notes)
    if setup.group:
        both = with_groups(both, survey.table.column(setup.group), rows, other, outside)
    if weights is not None and cases.weights is not None:
        both = replace(both, weights=np.append(cases.weights, weights[outside]))
    elif setup.weight:
        notes.append(findings.unweighted_test_file(setup.weight, other.sources[0].name))
    return both, np.concatenate([rows, outside])


def _layout(
    survey: Survey, target: Target, split: Splitting, usable: NDArray[np.bool_], notes: list[Finding]
) -> tuple[Rows, RowTies]:
    group = None if split.group is None else survey.profile(split.group).codes()
    time = None if split.time is None else _times(survey, split.time)
    fold = None if split.fold is None else survey.profile(split.fold).codes()
    for name, values in ((target.name, target.codes), (split.group, group), (split.time, time), (split.fold, fold)):
        if name is not None and values is not None:
            missing = np.isnan(values) if values.dtype.kind == "f" else values < 0
            leave_out(usable, missing, partial(findings.empty_cells, column=name), notes)
    counts = np.bincount(target.codes[usable], minlength=len(target.classes))
    check_classes(target, counts)
    for lone in np.flatnonzero(counts == 1):  # whenever it was tested, no model would have seen its class
        leave_out(usable, target.codes == lone, partial(findings.lone_class, name=target.classes[lone]), notes)
    if split.fold is not None and fold is not None:
        marks = [level.casefold()[:5] for level in survey.profile(split.fold).feature.levels or ()]
        if "train" in marks:
            fold = np.where(fold == marks.index("train"), -1, fold)
    rows = np.flatnonzero(usable)
    return rows, RowTies(target.codes, group, time, fold).take(rows)


def _times(survey: Survey, name: str) -> NDArray[np.float64]:
    own = survey.profile(name)
    if problem := own.date_problem:
        raise problem
    if own.kind != columns.CATEGORY:
        return own.moments
    column = survey.table.column(name)
    if column.levels is None:
        return column.values
    count, texts = columns.unreadable(column, read_dates(list(column.levels), True).days)
    raise Problem(
        f"{formats.quoted(name)} has {formats.counted(count, 'cell')} that cannot be read as a date, such as "
        f"{formats.listed(texts[:3])}.",
        "Write the dates as 2024-03-25, or choose another column.",
    )


def check_classes(target: Target, counts: NDArray[np.intp]) -> None:
    if np.count_nonzero(counts >= 3) < 2:
        rare = np.argsort(counts)[-2]
        name, cases = formats.quoted(target.classes[rare]), formats.counted(counts[rare], "usable case")
        raise Problem(
            f"The class {name} has only {cases}, which is too few to both learn from and test on.",
            "Two classes need at least 3 cases each, and a sound estimate needs dozens.",
        )


def _classes_in_use(target: Target, layout: RowTies) -> tuple[tuple[str, ...], RowTies]:
    counts = np.bincount(layout.truth, minlength=len(target.classes))
    classes = tuple(name for name, count in zip(target.classes, counts, strict=True) if count)
    return classes, replace(layout, truth=(np.cumsum(counts > 0) - 1).astype(np.int8)[layout.truth])


def _positive(request: Request, classes: tuple[str, ...], layout: RowTies, notes: list[Finding]) -> str | None:
    if request.positive is not None:
        named = find_class(request.positive, classes)
        return named if len(classes) == 2 else None
    positive, is_guess = guess_positive(classes, np.bincount(layout.truth).tolist())
    if positive is not None and is_guess:
        notes.append(findings.guessed_positive(positive))
    return positive


def tunable_metrics(class_count: int) -> list[str]:
    kinds = "any", "two" if class_count == 2 else "several"
    return [key for key, metric in METRICS.items() if metric.better and metric.classes in kinds]


def _plan(request: Request, models: tuple[ModelGrid, ...], cases: LearningCases) -> Plan:
    if request.metric not in (keys := tunable_metrics(len(cases.classes))):
        raise Problem(
            f"{formats.quoted(request.metric)} cannot be optimised with {len(cases.classes)} classes.",
            f"Use one of {', '.join(keys)}.",
        )
    if not 0 <= request.seed < _MOST_SEED:
        raise Problem(f"The seed cannot be {request.seed}.", f"Use a whole number from 0 to {_MOST_SEED - 1}.")
    if request.cutoff is not None and not (0 <= request.cutoff <= 1 and len(cases.classes) == 2):
        raise Problem("A cut-off lies between 0 and 1, and needs two classes.", "Use one such as 0.5, or none.")
    plan = Plan(models, request.metric, request.one_se, seed=request.seed, cutoff=request.cutoff)
    share = _test_share(request, plan, cases)
    chooses = plan.is_tuned or len(models) > 1  # picking a model flatters it, as picking a setting does
    return replace(
        plan, test_share=share, nested=chooses and request.may_nest and not share and request.test_table is None
    )


def _test_share(request: Request, plan: Plan, cases: LearningCases) -> float:
    share = request.test_share
    if share is not None and not 0 <= share <= _MOST_TEST_SHARE:
        raise Problem("The share set aside for testing must be from 0 to 90%.", "Use one such as 25%.")
    if request.test_table is not None:
        if share:
            raise Problem("There is a test file, so no test part is needed.", "Use one or the other.")
        return 0.0
    if share is not None:
        return share
    is_needed = plan.is_tuned and not request.may_nest
    return USUAL_TEST_SHARE if is_needed or has_plenty(cases.layout) else 0.0


def has_plenty(layout: RowTies) -> bool:
    """Whether a test part would be large enough to be worth quoting. Folds that were given are always used whole."""
    rarest = np.bincount(layout.truth).min()
    if layout.time is not None:
        is_large = len(layout) >= _ENOUGH_BY_DATE and rarest >= _ENOUGH_OF_EACH_BY_DATE
        return bool(is_large and len(np.unique(layout.time)) >= _ENOUGH_DATES)
    if layout.fold is not None or len(layout) < _ENOUGH_CASES or rarest < _ENOUGH_OF_EACH:
        return False
    return layout.group is None or len(np.unique(layout.group)) >= _ENOUGH_GROUPS
