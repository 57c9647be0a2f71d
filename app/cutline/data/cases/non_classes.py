"""Labels that are no classes: measurements, words for a gap or for no answer, and the code of unlabelled cases."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cutline.data import vocabulary
from cutline.data.cases import findings
from cutline.data.cases.classes import is_missing_word, stands_as_class, too_varied
from cutline.data.cases.label_columns import LabelColumns
from cutline.data.cases.translation import unlabelled_code
from cutline.data.codes import recode
from cutline.data.dataset import Choices, Unclear
from cutline.data.table import Column, Table
from cutline.text.findings import Finding
from cutline.text.formats import quoted
from cutline.text.problems import Problem

_MOST_FRACTIONS = 10  # as classes, such as half stars
_MOST_GRADES = 7  # whole numbers that are classes, however narrowly a model misses them
_FEWEST_MEASUREMENTS = 20
_LEAST_HIT_SHARE = 0.1
_FEWEST_HITS = 3


def check_not_measured(columns: LabelColumns, has_class_scores: bool) -> None:
    """Whole numbers can be measurements too: many values, and predictions that almost never hit them."""
    truth = columns.truth
    distinct = len(truth.spellings())
    rows = len(truth.column.values)
    is_fine_grained = truth.has_fractions and distinct > _MOST_FRACTIONS
    is_sparse = distinct > max(_FEWEST_MEASUREMENTS, rows / 4) and not has_class_scores
    if not is_fine_grained and (has_class_scores or distinct <= max(_MOST_GRADES, rows / 4)):
        return
    place = {key: index for index, key in enumerate(truth.keys)}
    actual, *said = (recode(one.labels.codes, [place.get(key, -1) for key in one.keys]) for one in columns.every)
    hits = max((np.mean((codes == actual) & (actual >= 0)) for codes in said), default=0)
    misses_narrowly = hits < 0.5 and any(_is_near(one.column, truth.column) for one in columns.predicted)
    if misses_narrowly or (hits < _LEAST_HIT_SHARE and (is_fine_grained or is_sparse)):
        raise too_varied(truth.column, distinct)


def _is_near(predicted: Column, truth: Column) -> bool:
    """Whether the misses are small beside the truth's spread, as a forecast's are and a classifier's are not."""
    if predicted.levels is not None or truth.levels is not None:
        return False
    gaps = np.abs(predicted.values - truth.values)
    return bool((gaps > 0).any() and gaps[gaps > 0].mean() < np.nanstd(truth.values) / 2)


def missing_words(
    columns: LabelColumns, scored: Collection[str], first_score: Column | None
) -> tuple[set[str], list[Finding]]:
    """Those of NA, None and the like that mark a gap here. `scored` are the classes that have a column of scores."""
    actual, missing, notes = set(columns.truth.spellings()), set(), []
    words = {key: spelling for column in columns.every for key, spelling in column.spellings().items()}
    for word in filter(is_missing_word, words):
        if word in columns.renames or word in scored:
            continue
        if word in actual and (stands_as_class(word, actual) or _is_predicted_as_class(word, columns, first_score)):
            notes.append(findings.word_is_class(words[word]))
        else:
            missing.add(word)
            notes.append(findings.word_is_missing(words[word]))
    return missing, notes


def _is_predicted_as_class(word: str, columns: LabelColumns, first_score: Column | None) -> bool:
    """A model predicts a class, with a score, and is sometimes right and sometimes wrong about it."""
    if not columns.predicted:
        return False
    said, true = columns.predicted[0].rows_with(word), columns.truth.rows_with(word)
    if first_score is not None and first_score.levels is None and np.isnan(first_score.values[said]).all():
        return False
    hits = np.count_nonzero(said & true)
    return bool(max(_FEWEST_HITS, np.count_nonzero(true) / 4) <= hits < np.count_nonzero(said | true))


def is_no_answer(key: str) -> bool:
    """Whether this may decline to answer, though it could be a class: unsure, equivocal, a refusal."""
    return vocabulary.is_word(key, "no_answer") or vocabulary.starts_with(key, "refusal")


def no_answers(columns: LabelColumns, scored: Collection[str], choices: Choices) -> tuple[set[str], list[Finding]]:
    """The predicted labels that decline to answer. None of them is an actual class."""
    said = {key: spelling for column in columns.predicted for key, spelling in column.spellings().items()}
    classes = {*columns.truth.spellings(), *scored}
    if choices.no_answers is None:
        found = set() if choices.exact_labels else set(filter(is_no_answer, said.keys() - classes - {*columns.renames}))
    else:
        found = set(map(columns.key_of, choices.no_answers)) & said.keys()
    if actual := found & classes:
        raise Problem(
            f"{quoted(said[min(actual)])} is one of the actual classes, so predicting it is an answer.",
            "Name only labels that occur among the predictions alone.",
            "--no-answer LABEL",
        )
    return found, [findings.read_as_no_answer(tuple(sorted(said[key] for key in found)))] if found else []


def unlabelled(
    columns: LabelColumns, scored: Collection[str], table: Table, choices: Choices
) -> tuple[set[str], list[Finding]]:
    """A negative code that no model knows. Such as 'unknown', and -1 beside 0 and 1, are asked about."""
    actual = columns.truth.classes()
    known = {*columns.renames, *scored, *(key for one in columns.predicted for key in one.spellings())}
    known |= {columns.key_of(name) for name in (choices.positive, choices.higher_means, *choices.order) if name}
    words = (key for key in actual if key not in known and vocabulary.starts_with(key, "unlabelled"))
    word = next(words, None) if len(actual) > 2 and (scored or columns.predicted) else None
    code = word or unlabelled_code(actual, known)
    if code is None or choices.exact_labels:
        return set(), []
    name, column = columns.truth.spellings()[code], columns.truth.name
    if not word and (scored or str(int(code) + 1) not in actual):
        return {code}, [findings.unlabelled_code(name, column)]
    answers = tuple(replace(choices, renames=(*choices.renames, (name, new))) for new in ("", name))
    raise Unclear(
        f"{quoted(name)} in {quoted(column)} is never predicted. It may be a class, or mark cases without a label.",
        "Leave those rows out, or keep it as a class.",
        table,
        answers[0],
        f'--where "{column}!={name}" or --labels exact',
        answers,
    )
