"""Finds the best cuts of a sweep, or of many resamples of it, without visiting them all.

The curve is halved again and again, and a stretch is dropped once its best conceivable point is beaten. A resample
is drawn as it is needed: a stretch's resampled cases fall into its halves binomially, which is the ordinary
bootstrap within each class, exactly.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cutline.stats.sweep import Floats, Ints, Sweep

_SLACK = 1e-14  # covers rounding, so that no true optimum is dropped


class Goal(NamedTuple):
    """What to maximise. Both functions take arrays of counts; minus infinity rules a cut out."""

    merit: Callable[[Any, Any], Any]  # of tp and fp
    # The most that any cut between (tp, fp) and a later (tp, fp) can reach. None: more tp and fewer fp never hurt.
    bound: Callable[[Any, Any, Any, Any], Any] | None = None


class Optima(NamedTuple):
    """The cuts within rounding of the best, ordered by resample and then from the strictest."""

    resample: Ints
    real: Ints  # tp and fp among the real cases, 2 x cuts
    drawn: Floats  # the same in the resample


def optima(sweep: Sweep, goal: Goal, resamples: int = 1, random: np.random.Generator | None = None) -> Optima:
    """Without `random`, the one "resample" is the real data."""
    bound = goal.bound or (lambda tp, fp, later_tp, later_fp: goal.merit(later_tp, fp))
    first, last = np.zeros((2, 1), np.int64), np.array([[len(sweep.positives)], [len(sweep.negatives)]])
    owner, stretch = np.arange(resamples), np.zeros(resamples, np.intp)
    start, stop = (np.repeat(end.astype(np.float64), resamples, axis=1) for end in (first, last))
    best = np.full(resamples, -np.inf)
    found = []

    def contends(merit: Floats, whose: Ints) -> NDArray[np.intp]:
        return np.flatnonzero((merit >= (best - _SLACK * np.abs(best))[whose]) & (merit > -np.inf))

    def visit(cuts: Ints, drawn: Floats) -> None:
        merit = goal.merit(*drawn)
        np.maximum.at(best, owner, merit)
        kept = contends(merit, owner)
        found.append((owner[kept], cuts[:, stretch[kept]], drawn[:, kept], merit[kept]))

    visit(first, start)
    visit(last, stop)
    while len(owner):
        middle = _middles(sweep, first, last)
        divisible = (middle != first).any(axis=0)
        if not divisible.all():
            kept = np.flatnonzero(divisible[stretch])
            owner, stretch, start, stop = _columns(kept, owner, stretch, start, stop)
        if random is None:
            between = middle.take(stretch, axis=1).astype(np.float64)
        else:
            share = (middle - first) / np.maximum(last - first, 1)
            between = start + random.binomial((stop - start).astype(np.int64), share.take(stretch, axis=1))
        visit(middle, between)
        owner, stretch = np.tile(owner, 2), np.append(2 * stretch, 2 * stretch + 1)
        start, stop = np.hstack([start, between]), np.hstack([between, stop])
        kept = contends(bound(*start, *stop), owner)
        owner, stretch, start, stop = _columns(kept, owner, stretch, start, stop)
        alive = np.bincount(stretch, minlength=2 * first.shape[1]) > 0
        stretch = (np.cumsum(alive) - 1)[stretch]
        first, last = (np.stack(ends, axis=2).reshape(2, -1)[:, alive] for ends in ((first, middle), (middle, last)))
    whose, real, drawn, merit = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
    kept = contends(merit, whose)
    kept = kept[np.lexsort((real[:, kept].sum(axis=0), whose[kept]))]
    return Optima(whose[kept], real[:, kept], drawn[:, kept])


def _columns(kept: NDArray[np.intp], *arrays: NDArray[Any]) -> list[Any]:
    return [array.take(kept, axis=-1) for array in arrays]


def _middles(sweep: Sweep, first: Ints, last: Ints) -> Ints:
    """A cut near the middle of each stretch; its first cut where all its cases share one score."""
    parts = (sweep.positives, sweep.negatives)
    medians = [part.take(len(part) - 1 - at, mode="clip") for part, at in zip(parts, (first + last) // 2, strict=True)]
    levels = np.where(np.greater_equal(*(last - first)), *medians)
    past, at = (np.array([len(part) - part.searchsorted(levels, side) for part in parts]) for side in ("right", "left"))
    return np.where((past == first).all(axis=0) & (at != last).any(axis=0), at, past)
