"""The search for one model at its cut-off."""

from typing import NamedTuple

import numpy as np

from cutline.analyses.calls import calls
from cutline.analyses.needs import dataset_of
from cutline.analyses.periods.cutting import Timing
from cutline.analyses.subsets import on_cases
from cutline.analyses.weak_spots.columns import SearchColumns, candidates, search_columns
from cutline.analyses.what_if import on_file
from cutline.stats.cases import Mask
from cutline.stats.segments.binned import members
from cutline.stats.segments.halves import Halves, halves
from cutline.stats.segments.mistakes import Mistakes
from cutline.stats.segments.search import Glimpse, Reach, Spot, glimpses, reach, weak_segments
from cutline.study.evaluation import Evaluation
from cutline.text.problems import Problem
from cutline.work.memo import QUICK_WORK
from cutline.work.progress import Progress, unwatched

_READING = 0.3  # of the whole work


class WeakSpots(NamedTuple):
    columns: SearchColumns
    spots: list[Spot]  # the worst first
    reach: Reach | None
    wrong: float  # the share of all cases
    glimpses: tuple[Glimpse, ...] = ()  # to show where there is no spot

    def words(self, spot: Spot) -> str:
        return ", and ".join(self.columns.searched[column].words(first, stop) for column, first, stop in spot.segment)

    def members(self, spot: Spot) -> Mask:
        """Among the model's own cases."""
        return members(spot.segment, [each.binned for each in self.columns.searched])

    def names(self, spot: Spot) -> list[str]:
        return [self.columns.searched[run.column].name for run in spot.segment]


def can_be_searched(evaluation: Evaluation) -> bool:
    return evaluation.study.data is not None and bool(candidates(evaluation.study.data))


def weak_spots_of(evaluation: Evaluation, progress: Progress = unwatched) -> WeakSpots:
    """Never on the window's thread, whatever the size. The columns are binned once, for every cut-off."""
    evaluation = on_file(evaluation)
    names = tuple(candidates(dataset_of(evaluation.study)))
    if not names:
        raise Problem(
            "To look for weak spots, the file needs columns that describe the cases.",
            "Add some, such as a site, an age or a date.",
        )

    timing = evaluation.study.setting(Timing)
    day_first = timing.day_first if timing else None

    def prepare() -> tuple[SearchColumns, Halves]:
        columns = search_columns(evaluation, day_first, lambda done, doing: progress(_READING * (done or 0), doing))
        return columns._replace(contents=[]), halves(columns.contents, evaluation.own.cases)

    def report(done: float) -> None:
        progress(_READING + (1 - _READING) * done, "Searching")

    def search() -> WeakSpots:
        columns, dealt = evaluation.remembered("search columns", (names, day_first), prepare, keep=1)
        actual, predicted = calls(evaluation)
        mistakes = Mistakes(actual, actual != predicted, evaluation.own.cases)
        wrong, binned = mistakes.cases.average(mistakes.wrong), [each.binned for each in columns.searched]
        if not binned:
            return WeakSpots(columns, [], None, wrong)
        spots = weak_segments(binned, mistakes, dealt, report)
        shown = () if spots else tuple(glimpses(binned, mistakes))
        return WeakSpots(columns, spots, reach(binned, mistakes), wrong, shown)

    key = (names, day_first, evaluation.decision)
    return evaluation.remembered("weak spots", key, search, 2 * QUICK_WORK, keep=8)


def within(evaluation: Evaluation, found: WeakSpots, spot: Spot, inside: bool = True) -> Evaluation:
    """The model on a weak spot's cases, or on all the others."""
    evaluation = on_file(evaluation)
    whole = dataset_of(evaluation.study).predictions
    part = evaluation.remembered(
        "weak spot",
        (found.columns.searched[0], spot.segment, inside),
        lambda: whole.shared_by(evaluation.index).part(np.flatnonzero(found.members(spot) == inside)),
        len(whole) // 2,
        keep=4,
    )
    return on_cases(evaluation, part)
