"""The decisions that differ between two models of the same cases: those that the second fixed, and those it broke."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutline.analyses.calls import calls
from cutline.analyses.cells import table_note
from cutline.analyses.compare import findings
from cutline.analyses.compare.added import added_to
from cutline.analyses.compare.contenders import contenders
from cutline.analyses.compare.pairs import Pair, are_paired, pair_of
from cutline.analyses.what_if import on_file, real_cases_only
from cutline.charts.json_values import Json
from cutline.charts.section import Grid, Rows, Section, bare
from cutline.stats.cases import Floats, Ints, Mask
from cutline.study.evaluation import Evaluation
from cutline.text import formats
from cutline.text.formats import quoted
from cutline.text.problems import Problem

_MOST_WORDED = 3
_PAIRS_KEPT = 200


class Flips(NamedTuple):
    """Each array has an entry for each actual class."""

    classes: tuple[str, ...]
    cases: Ints
    fixed: Ints
    broken: Ints
    both_wrong: Ints
    gain: Floats  # in the weighted share of the class that is right; NaN without cases


def may_have_flips(evaluation: Evaluation) -> bool:
    study = evaluation.study
    return study.data is not None and (len(study.cutoffs) > 1 or any(other.same_cases for other in added_to(study)))


def rivals_of(evaluation: Evaluation) -> list[str]:
    """The names of the models that have the cases of the one on show."""
    if not may_have_flips(evaluation):
        return []
    evaluation = on_file(evaluation)
    models = contenders(evaluation, lenient=True)
    shown = models[evaluation.index]
    return [other.name for other in models if other is not shown and are_paired(shown, other)]


def pairs_with(evaluation: Evaluation, names: list[str]) -> Iterator[Pair]:
    """From the model on show to each of these that shares cases with it."""
    evaluation = on_file(evaluation)
    models = contenders(evaluation)
    for other in models:
        if other.name in names and (pair := pair_of(models[evaluation.index], other)).shared is not None:
            yield pair


def are_right(evaluation: Evaluation) -> Mask:
    return np.asarray(np.equal(*calls(evaluation)))


def flips_of(first: Evaluation, second: Evaluation) -> Flips:
    """Both are on the same cases."""
    classes, cases = first.matrix.classes, first.own.cases

    def count() -> Flips:
        codes = 4 * calls(first)[0].astype(np.intp) + 2 * are_right(first) + are_right(second)
        # For each class: both wrong, fixed, broken, both right.
        real = cases.count_by(codes, 4 * len(classes)).reshape(-1, 4)
        weighted = cases.weigh_by(codes, 4 * len(classes)).reshape(-1, 4)
        with np.errstate(invalid="ignore"):
            gain = (weighted[:, 1] - weighted[:, 2]) / weighted.sum(axis=1)
        return Flips(classes, real.sum(axis=1), real[:, 1], real[:, 2], real[:, 0], gain)

    key = (second.identity, first.decision, second.decision)
    return first.remembered("flips", key, count, len(first.own.truth) // 4, _PAIRS_KEPT)


def flips_json(pair: Pair) -> Json | None:
    if pair.shared is None:
        return None
    flips = flips_of(*pair.shared)
    by_class = zip(flips.classes, flips.fixed.tolist(), flips.broken.tolist(), strict=True)
    return {
        "fixed": int(flips.fixed.sum()),
        "broken": int(flips.broken.sum()),
        "by_class": {name: {"fixed": fixed, "broken": broken} for name, fixed, broken in by_class},
    }


def flips_section(evaluation: Evaluation) -> Section:
    pairs = list(pairs_with(evaluation, rivals_of(evaluation)))
    found = [(pair.second.name, flips_of(*pair.shared)) for pair in pairs if pair.shared]
    if not found:
        raise Problem("No other model has the same cases, so no decision can be followed from one to the other.")
    shown = quoted(pairs[0].first.name, 30)
    sentences = [
        f"Against {shown}, {quoted(name, 30)} fixes {formats.counted(flips.fixed.sum(), 'decision')} and breaks "
        f"{formats.count(flips.broken.sum())}, of {formats.count(flips.cases.sum())}."
        for name, flips in found
    ]
    if len(found) > _MOST_WORDED:
        sentences = [f"The decisions that each other model fixes and breaks, against {shown}."]
    rows: Rows = [(name, *row) for name, flips in found for row in _by_class(flips)]
    headers = ("Model", "Actual class", "Cases", "Fixed", "Broken", "Both wrong", "Change in share right")
    note = table_note(evaluation, f"Fixed: {shown} is wrong and the other right. Broken: the reverse.")
    cautions = (*real_cases_only(evaluation), *findings.unlike_cutoffs([pairs[0].first, *(p.second for p in pairs)]))
    return Section("compare-flips", "What changed", tuple(sentences), (Grid("", headers, rows, note),), (), cautions)


def _by_class(flips: Flips) -> Rows:
    """Of more than two classes, those with the most changes come first."""
    order = np.argsort(-(flips.fixed + flips.broken), kind="stable") if len(flips.classes) > 2 else np.arange(2)
    counts = np.column_stack([flips.cases, flips.fixed, flips.broken, flips.both_wrong])
    return [(flips.classes[at], *counts[at].tolist(), bare(flips.gain[at])) for at in order if flips.cases[at]]
