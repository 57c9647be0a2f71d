"""From a table and a request to a Job, with everything that can go wrong explained before anything is fitted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline import formats
from cutline.intake.classes import class_key, classes_of, find_class, guess_positive
from cutline.intake.codes import Codes, recode
from cutline.intake.table import Column, Table
from cutline.problems import Problem
from cutline.resampling import coding
from cutline.resampling.cases import Cases, Layout, Rows
from cutline.resampling.job import Job
from cutline.resampling.learners import ModelGrid
from cutline.resampling.outcome import Plan
from cutline.stats.metrics import METRICS
from cutline.study.validation import columns, copies
from cutline.study.validation.dates import read_dates
from cutline.study.validation.request import USUAL_MODELS, Request, Splitting, splitting
from cutline.study.validation.result import Setup
from cutline.study.validation.survey import Survey, Target

USUAL_TEST_SHARE = 0.25
_LONGEST_RUN = 2 * 3600  # seconds
_MOST_CODED_CELLS = 400_000_000
_MOST_SEED = 2**31
# With fewer than these, one test part is too small to trust, and nested cross-validation uses the data better.
_ENOUGH_CASES, _ENOUGH_OF_EACH, _ENOUGH_GROUPS = 1_000, 100, 40


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    test_table: Table | None
    setup: Setup
    job: Job
    rows: Rows  # each case's row in the table, or in the test table for those that come from it
    notes: tuple[str, ...]  # about the data
    remarks: tuple[str, ...]  # about the splits
    cautions: tuple[str, ...]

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
        if len(job.cases) * coding.width(job.cases.features) > _MOST_CODED_CELLS:
            raise Problem("This table is too large to fit models to.", "Use fewer rows or predictors.")


def duration(seconds: float) -> str:
    if seconds < 10:
        return "a few seconds"
    if seconds < 55:
        return f"about {formats.count(5 * round(seconds / 5))} seconds"
    size, unit = (60, "minute") if seconds < 5400 else (3600, "hour") if seconds < 172_800 else (86_400, "day")
    return f"about {formats.counted(round(seconds / size), unit)}"


def chosen_features(survey: Survey, request: Request, taken: tuple[str | None, ...] = ()) -> tuple[str, ...]:
    """The predictors, less the columns that the scheme has `taken`."""
    target = survey.name_of(request.target)
    reasons = survey.advice(target).reasons
    if request.features is None:
        names = [name for name in survey.table.names if name not in (target, *taken, *reasons)]
    else:
        names = list(dict.fromkeys(map(survey.name_of, request.features)))
    if target in names:
        raise Problem(f"{formats.quoted(target)} is the target, so it cannot be a predictor too.", "Leave it out.")
    if not names:
        why = "".join(f" {formats.quoted(name)} is not used: {reason}." for name, reason in list(reasons.items())[:3])
        raise Problem("There are no predictors." + why * (request.features is None), "Choose at least one column.")
    for name in names:
        if problem := survey.profile(name).date_problem:
            raise problem
    return tuple(names)


def prepare(survey: Survey, request: Request) -> Prepared:
    table, target = survey.table, survey.target(survey.name_of(request.target))
    split = splitting(survey, request, target.name)
    features = chosen_features(survey, request, (split.group, split.time, split.fold))
    notes = [*table.notes, *table.column(target.name).notes]
    notes += [
        note for name in dict.fromkeys(filter(None, (*features, split.time))) for note in survey.profile(name).notes
    ]
    rows, layout = _layout(survey, target, split, notes)
    classes, layout = _classes_in_use(target, layout)
    positive = _positive(request, classes, layout, notes)
    profiles = [survey.profile(name) for name in features]
    own = tuple(
        each.feature if len(rows) == len(table) else replace(each.feature, values=each.feature.values[rows])
        for each in profiles
    )
    cases, case_rows = Cases(own, layout, classes, classes.index(positive or classes[0])), rows
    if not (split.group or split.time or split.fold) and (labels := copies.copy_groups(cases)) is not None:
        cases = replace(cases, layout=replace(layout, group=labels))
        repeats = formats.counted(len(labels) - labels.max() - 1, "row is an exact copy", "rows are exact copies")
        notes.append(f"{repeats} of others. Copies are kept on the same side of every split.")
    if (other := request.test_table) is not None:
        outside, truth = _test_truth(other, target.name, classes, notes)
        cases = extended(cases, profiles, rows, other, outside, truth, notes)
        case_rows = np.concatenate([rows, outside])
        if split.group:
            cases = _with_outside_groups(cases, table.column(split.group), rows, other, outside)
    job = Job(cases, split.design, _plan(request, cases))
    if request.features is None:
        reasons = survey.advice(target.name).reasons.items()
        taken = split.group, split.time, split.fold
        notes += [f"{formats.quoted(name)} is not a predictor: {why}." for name, why in reasons if name not in taken]
    setup = Setup(
        target.name,
        positive,
        features,
        split.design,
        job.plan,
        split.group,
        split.time,
        split.fold,
        survey.day_first,
        survey.categories,
    )
    return Prepared(
        table, other, setup, job, case_rows, tuple(notes), tuple(_remarks(job)), tuple(_cautions(survey, setup, job))
    )


def extended(
    cases: Cases, profiles: list[columns.Profile], rows: Rows, other: Table, used: Rows, truth: Codes, notes: list[str]
) -> Cases:
    """The cases, which are `rows` of the profiles, followed by the `used` rows of another file."""
    file, features = other.sources[0].name, []
    for each, column in zip(profiles, predictors_in(other, [each.name for each in profiles]), strict=True):
        feature, said = columns.appended(each, rows, replace(column, values=column.values[used]), file)
        features.append(feature)
        notes += said
    old = cases.layout

    def padded(values: NDArray[Any] | None) -> NDArray[Any] | None:
        # Each outside row is a group of its own, until it is known to be otherwise.
        return None if values is None else np.concatenate([values, np.arange(1, len(used) + 1) + values.max()])

    layout = Layout(np.concatenate([old.truth, truth]), padded(old.group), padded(old.time), padded(old.fold))
    return replace(cases, features=tuple(features), layout=layout, outside=len(used))


def predictors_in(other: Table, names: Sequence[str]) -> list[Column]:
    found = [_like(other, name) for name in names]
    if absent := [name for name, column in zip(names, found, strict=True) if column is None]:
        raise Problem(
            f"{formats.quoted(other.sources[0].name)} has no column {formats.listed(absent)}.",
            "It needs every predictor, under the same name.",
        )
    return list(filter(None, found))


def _with_outside_groups(cases: Cases, own: Column, rows: Rows, other: Table, used: Rows) -> Cases:
    """Where the test file names its groups too, its intervals allow for them."""
    column, group = _like(other, own.name), cases.layout.group
    if column is None or group is None:
        return cases
    codes = columns.appended(columns.as_categories(own), rows, replace(column, values=column.values[used]), "")[
        0
    ].values
    return replace(cases, layout=replace(cases.layout, group=np.where(codes < 0, group + int(codes.max()), codes)))


def usable_rows(table: Table, notes: list[str]) -> NDArray[np.bool_]:
    usable = np.ones(len(table), bool)
    for part in table.unusable:
        _leave_out(usable, np.isin(np.arange(len(table)), part.rows), part.reason, notes)
    return usable


def _like(table: Table, name: str) -> Column | None:
    alike = [column for column in table.columns if column.name.strip().casefold() == name.strip().casefold()]
    return table.column(name) if name in table.names else next(iter(alike), None)


def _leave_out(usable: NDArray[np.bool_], unwanted: NDArray[np.bool_], reason: str, notes: list[str]) -> None:
    if count := int(np.count_nonzero(usable & unwanted)):
        notes.append(f"{formats.counted(count, 'row was', 'rows were')} left out because {reason}.")
        usable &= ~unwanted


def _layout(survey: Survey, target: Target, split: Splitting, notes: list[str]) -> tuple[Rows, Layout]:
    usable = usable_rows(survey.table, notes)
    _leave_out(usable, target.codes < 0, f"{formats.quoted(target.name)} is empty", notes)
    group = None if split.group is None else survey.profile(split.group).codes()
    time = None if split.time is None else _times(survey, split.time)
    fold = None if split.fold is None else survey.profile(split.fold).codes()
    for name, values in ((split.group, group), (split.time, time), (split.fold, fold)):
        if name is not None and values is not None:
            missing = np.isnan(values) if values.dtype.kind == "f" else values < 0
            _leave_out(usable, missing, f"{formats.quoted(name)} is empty or unreadable", notes)
    if split.fold is not None and fold is not None:
        marks = [level.casefold()[:5] for level in survey.profile(split.fold).feature.levels or ()]
        if "train" in marks:
            fold = np.where(fold == marks.index("train"), -1, fold)
    rows = np.flatnonzero(usable)
    return rows, Layout(target.codes, group, time, fold).take(rows)


def _times(survey: Survey, name: str) -> NDArray[np.float64]:
    own = survey.profile(name)
    if problem := own.date_problem:
        raise problem
    if own.kind != columns.CATEGORY:
        return own.feature.values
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


def _classes_in_use(target: Target, layout: Layout) -> tuple[tuple[str, ...], Layout]:
    counts = np.bincount(layout.truth, minlength=len(target.classes))
    check_classes(target, counts)
    classes = tuple(name for name, count in zip(target.classes, counts, strict=True) if count)
    return classes, replace(layout, truth=(np.cumsum(counts > 0) - 1).astype(np.int8)[layout.truth])


def _positive(request: Request, classes: tuple[str, ...], layout: Layout, notes: list[str]) -> str | None:
    if request.positive is not None:
        named = find_class(request.positive, classes)
        return named if len(classes) == 2 else None
    positive, is_guess = guess_positive(classes, np.bincount(layout.truth).tolist())
    if positive is not None and is_guess:
        notes.append(f"The positive class, {formats.quoted(positive)}, is a guess.")
    return positive


def _test_truth(other: Table, name: str, classes: tuple[str, ...], notes: list[str]) -> tuple[Rows, Codes]:
    file, column = formats.quoted(other.sources[0].name), _like(other, name)
    if column is None:
        raise Problem(f"{file} has no column {formats.quoted(name)}.", "A test file needs the true classes too.")
    theirs, codes = classes_of(column)
    place = {class_key(each): index for index, each in enumerate(classes)}
    if unknown := [each for each in theirs if class_key(each) not in place]:
        raise Problem(
            f"{file} has classes that the table lacks: {formats.listed(unknown)}.",
            f"The table’s classes are {formats.listed(classes)}.",
        )
    usable = usable_rows(other, notes)
    _leave_out(usable, codes < 0, f"{formats.quoted(name)} is empty in {file}", notes)
    if not usable.any():
        raise Problem(
            f"{file} has no row with a class in {formats.quoted(name)}.", "A test file needs the true classes."
        )
    return np.flatnonzero(usable), recode(codes[usable], [place[class_key(each)] for each in theirs])


def tunable_metrics(class_count: int) -> list[str]:
    kinds = "any", "two" if class_count == 2 else "several"
    return [key for key, metric in METRICS.items() if metric.better and metric.classes in kinds]


def _plan(request: Request, cases: Cases) -> Plan:
    models = tuple(map(ModelGrid.of, USUAL_MODELS)) if request.models is None else request.models
    if request.metric not in (keys := tunable_metrics(len(cases.classes))):
        raise Problem(
            f"{formats.quoted(request.metric)} cannot be optimised with {len(cases.classes)} classes.",
            f"Use one of {', '.join(keys)}.",
        )
    if not 0 <= request.seed < _MOST_SEED:
        raise Problem(f"The seed cannot be {request.seed}.", f"Use a whole number from 0 to {_MOST_SEED - 1}.")
    share = request.test_share
    if share is not None and not 0 <= share <= 0.9:
        raise Problem("The share set aside for testing must be from 0 to 90%.", "Use one such as 25%.")
    is_tuned = any(len(grid.candidates) > 1 for grid in models)
    if cases.outside:
        if share:
            raise Problem("There is a test file, so no test part is needed.", "Use one or the other.")
        share = 0.0
    elif share is None:
        must = is_tuned and not request.may_nest
        share = USUAL_TEST_SHARE if must or has_plenty(cases.layout) else 0.0
    nested = is_tuned and request.may_nest and not share and not cases.outside
    return Plan(models, request.metric, request.one_se, share, nested, request.seed)


def has_plenty(layout: Layout) -> bool:
    """Whether a test part can be spared. Folds that were given are always used whole."""
    if layout.fold is not None or len(layout) < _ENOUGH_CASES or np.bincount(layout.truth).min() < _ENOUGH_OF_EACH:
        return False
    if layout.time is not None and len(np.unique(layout.time)) < 12:
        return False
    return layout.group is None or len(np.unique(layout.group)) >= _ENOUGH_GROUPS


def _remarks(job: Job) -> Iterator[str]:
    design, layout = job.design, job.cases.layout.take(job.parts[0])
    counts, folds = np.bincount(layout.truth, minlength=len(job.cases.classes)), sum(not s.repeat for s in job.splits)
    if design.scheme in ("kfold", "group", "forward") and folds < design.folds:
        units = {"kfold": "cases", "group": "groups", "forward": "dates"}[design.scheme]
        yield f"There are {units} enough for only {formats.counted(folds, 'fold')}, not {design.folds}."
    if job.pooled:
        rarest = int(counts.argmin())
        why = "Some tested parts lack a class"
        if design.scheme == "loo":
            why = "A single case has no AUC or kappa of its own"
        elif counts[rarest] < folds:
            name, cases = formats.quoted(job.cases.classes[rarest]), formats.counted(counts[rarest], "case")
            why = f"The class {name} has only {cases}, fewer than the {folds} folds"
        yield f"{why}, so the figures come from all the splits’ predictions pooled."


def _cautions(survey: Survey, setup: Setup, job: Job) -> Iterator[str]:
    advice, test = survey.advice(setup.target), job.parts[1]
    if advice.group and not (setup.group or setup.fold):
        name = formats.quoted(advice.group)
        yield f"{name} looks like a repeating id, and its rows are split between training and testing. " + (
            "The figures hold for the future of the same ones, not for new ones."
            if setup.time
            else "If the model is meant for new ones, the figures are too optimistic."
        )
    if advice.time and not (setup.time or setup.fold):
        yield (
            f"The rows have dates ({formats.quoted(advice.time)}), and later ones help to predict earlier ones. If the "
            "model is meant for the future, use forward chaining."
        )
    for name in setup.features:
        if name in advice.reasons:
            yield f"{formats.quoted(name)} is a predictor, though {advice.reasons[name]}."
    if len(test) and job.lacks_a_class(test):
        yield "The test cases lack a class, so some figures cannot be worked out from them."
    if not setup.plan.nested and not len(test) and any(len(grid.candidates) > 1 for grid in setup.plan.models):
        yield "The settings are chosen on the very splits that judge them, so the tuned figures are optimistic."
    group = job.cases.layout.group
    if job.cases.outside and group is not None and np.isin(group[test], group[job.parts[0]]).any():
        name = formats.quoted(setup.group or "")
        yield f"The test file shares values of {name} with the table, so its figures are too optimistic for new ones."
    if job.cases.outside and (shared := copies.outside_copies(job.cases)):
        yield f"{formats.counted(shared, 'test row is', 'test rows are')} also in the table, which flatters the models."
