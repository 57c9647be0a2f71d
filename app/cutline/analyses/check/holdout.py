"""Reading the test file, or finding the rows that a column marks for the test."""

from dataclasses import replace
from pathlib import Path

from cutline.analyses.needs import dataset_of
from cutline.data.cases.classes import classes_of, find_class
from cutline.data.dataset import EVERY_VALUE, Dataset
from cutline.data.table import Column, Table, as_source
from cutline.data.vocabulary import plain
from cutline.study import matching
from cutline.study.edits import with_dataset, without_holdout
from cutline.study.holdouts import with_split, with_test
from cutline.study.matching import first_reading
from cutline.study.study import Study
from cutline.text.formats import listed, quoted
from cutline.text.options import Option, as_pair, as_text
from cutline.text.problems import Problem
from cutline.work.memo import QUICK_WORK, spend
from cutline.work.progress import Progress, unwatched

# How the names of the parts of a split begin, the likeliest first.
_VALIDATION = ("val", "dev", "tun", "cal", "train", "learn", "deriv", "entre", "appr", "lern")
_TEST = ("test", "hold", "extern", "eval", "prue", "pruf", "val")


def _as_split(value: object) -> tuple[str, tuple[str, str] | None]:
    column, _, values = as_text(value).partition("=")
    return column, as_pair(values) if values else None


TEST = Option("test", "FILE", "choose on the first file and report on this one", as_source)
SPLIT = Option("split", "COLUMN[=VALIDATION,TEST]", "choose on some rows and report on others", _as_split)


def read_test_file(study: Study, source: Path | Table, progress: Progress = unwatched) -> Dataset:
    """With the open file's roles. It may lack a class, even the positive one."""
    validation = dataset_of(without_holdout(study))
    own_paths = [own.path for own in validation.table.sources if own.path and own.path.exists()]
    name = quoted(source.name if isinstance(source, Path) else source.sources[0].name)
    if isinstance(source, Path) and source.exists() and any(map(source.samefile, own_paths)):
        raise Problem(f"{name} is the file that the cut-off is chosen on.", "Test it on other cases.")
    choices = matching.same_roles(validation)
    try:
        test = first_reading(
            source, [choices, replace(choices, positive=None, higher_means=None, directions=())], progress
        )
    except Problem as problem:
        what = f"{name} cannot be the test file for {quoted(validation.name)}. {problem.what}"
        raise Problem(what, problem.advice) from None
    if not isinstance(test, Dataset):
        raise Problem(f"{name} holds a matrix.", "A test file needs a row for each case.")
    return test


def set_test_file(study: Study, test: Dataset) -> Study:
    dataset_of(study)
    spend(len(test.predictions) // 8)
    return with_test(without_holdout(study), test)


def set_split(study: Study, column: str, values: tuple[str, str] | None = None, any_two: bool = False) -> Study:
    """Without `values`, the names in the column must say which cases are for validation and which for the test,
    unless `any_two` will do to start with.
    """
    study = without_holdout(study)
    source = matching.column_named(dataset_of(study), column)
    spend(len(source.values))
    names = classes_of(source)[0]
    if len(names) < 2:
        raise Problem(f"{quoted(source.name)} has the same value in every row, so it splits nothing.")
    values = values or _guess_split(names)
    if values is None and not any_two:
        raise Problem(
            f"The values of {quoted(source.name)}, {listed(names)}, do not say which cases are for the test.",
            "Name the validation and the test value.",
            SPLIT.usage,
        )
    validation, test = (find_class(value, names) for value in values or names[:2])
    return with_split(_with_every_value(study, source), source.name, (validation, test))


def part_names(study: Study) -> tuple[str, str]:
    """Where the validation and the test cases come from."""
    holdout = study.holdout
    assert holdout is not None
    if holdout.whole is None:
        return holdout.validation.name, dataset_of(study).name
    return f"{holdout.column} = {holdout.values[0]}", f"{holdout.column} = {holdout.values[1]}"


def _with_every_value(study: Study, column: Column) -> Study:
    """Brings back any rows that were held back for their value in this column."""
    whole = dataset_of(study)
    choices = whole.choices
    others = [pair for pair in choices.where if matching.column_named(whole, pair[0]) is not column]
    if any(pair not in others and pair[1] != EVERY_VALUE for pair in choices.where):
        choices = replace(choices, where=(*others, (column.name, EVERY_VALUE)))
    if whole.roles.split == column.name:
        choices = replace(choices, part="all")
    if choices == whole.choices:
        return study
    spend(QUICK_WORK + 1)
    from cutline.data.opening import interpret

    return with_dataset(study, interpret(whole.table, choices))


def _guess_split(names: tuple[str, ...]) -> tuple[str, str] | None:
    def first(starts: tuple[str, ...], unless: str | None = None) -> str | None:
        matches = (name for start in starts for name in names if plain(name).startswith(start) and name != unless)
        return next(matches, None)

    test = first(_TEST)
    validation = first(_VALIDATION, test)
    if validation is None and test is not None and len(names) == 2 and not plain(test).startswith("val"):
        validation = names[1] if names[0] == test else names[0]
    return (validation, test) if validation and test else None
