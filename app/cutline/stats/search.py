"""Finds the best cuts of a sweep, or of many resamples of it, without visiting them all.

The curve is halved again and again, and a stretch is dropped once its best conceivable point is beaten. A resample
is drawn as it is needed: a stretch's resampled cases fall into its halves binomially, which is the ordinary
bootstrap within each class, exactly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.stats.cases import Amounts, Floats, Ints, Mask
from cutline.stats.sweep import Sweep

# Cover rounding, so that no true optimum is dropped. Sums of weights carry more of it.
_SLACK, _WEIGHTED_SLACK = 1e-14, 1e-12
_FEW_ROWS = 5_000  # up to here, trying every cut is quicker than searching


class Goal(NamedTuple):
    """What to maximise. Both functions take arrays of amounts; minus infinity rules a cut out."""

    merit: Callable[[Amounts, Amounts], Amounts]  # of tp and fp
    # The most that any cut between (tp, fp) and a later (tp, fp) can reach. None: more tp and fewer fp never hurt.
    bound: Callable[[Amounts, Amounts, Amounts, Amounts], Amounts] | None = None
    is_trade_off: bool = False  # merit changes smoothly, where a floor or a ceiling would make it jump
    in_real_cases: bool = False  # weights do not count


class Optima(NamedTuple):
    """The cuts within rounding of the best, ordered by resample and then from the strictest."""

    resample: Ints
    real: Amounts  # tp and fp among the real cases, 2 x cuts


class Lacking(NamedTuple):
    """Stretches that together make up each resample's curve, and the cases that it is expected to lack in them."""

    resample: Ints
    end: Amounts  # tp + fp among the real cases
    cases: Floats  # positives and negatives, 2 x stretches


def optima(sweep: Sweep, goal: Goal) -> Optima:
    """Of the real cases."""
    search = _Search(sweep, goal, 1, None)
    return search.try_all() if sweep.rows <= _FEW_ROWS else search.run()


def resampled_optima(sweep: Sweep, goal: Goal, resamples: int, random: np.random.Generator) -> tuple[Optima, Lacking]:
    """Only for independent cases without weights."""
    search = _Search(sweep, goal, resamples, random)
    return search.run(), Lacking(*(np.concatenate(parts, axis=-1) for parts in zip(*search.dropped, strict=True)))


@dataclass(frozen=True)
class _Open:
    """The stretches still to be searched, with an entry for each resample that needs one."""

    resample: Ints
    stretch: Ints
    start: Floats  # tp and fp in the resample
    stop: Floats

    def only(self, kept: Mask) -> "_Open":
        places = np.flatnonzero(kept)
        return _Open(self.resample[places], self.stretch[places], self.start.take(places, 1), self.stop.take(places, 1))

    def halved(self, between: Floats) -> "_Open":
        stretch = np.append(2 * self.stretch, 2 * self.stretch + 1)
        return _Open(
            np.tile(self.resample, 2), stretch, np.hstack([self.start, between]), np.hstack([between, self.stop])
        )


class _Search:
    def __init__(self, sweep: Sweep, goal: Goal, resamples: int, random: np.random.Generator | None) -> None:
        self.sweep, self.goal, self.random = sweep, goal, random
        self.slack = _WEIGHTED_SLACK if sweep.is_weighted else _SLACK
        self.best = np.full(resamples, -np.inf)
        self.last: Amounts = np.array([[sweep.positive_total], [sweep.negative_total]])  # of each stretch
        self.first: Amounts = np.zeros_like(self.last)
        self.visited: list[tuple[Ints, Amounts, Floats]] = []
        self.dropped: list[Lacking] = []

    def try_all(self) -> Optima:
        cuts = np.array(self.sweep.all_cuts())
        merit, resample = self.goal.merit(*cuts.astype(np.float64)), np.zeros(cuts.shape[1], np.int64)
        self.best[0] = merit.max()
        kept = self._contends(merit, resample)
        return Optima(resample[kept], cuts[:, kept])

    def run(self) -> Optima:
        size = len(self.best)
        start, stop = (np.repeat(end.astype(np.float64), size, axis=1) for end in (self.first, self.last))
        todo = _Open(np.arange(size), np.zeros(size, np.int64), start, stop)
        self._visit(todo, self.first, start)
        self._visit(todo, self.last, stop)
        while len(todo.resample):
            todo = self._halve(todo)
        resample, real, merit = (np.concatenate(parts, axis=-1) for parts in zip(*self.visited, strict=True))
        kept = np.flatnonzero(self._contends(merit, resample))
        kept = kept[np.lexsort((real[:, kept].sum(axis=0), resample[kept]))]
        return Optima(resample[kept], real[:, kept])

    def _halve(self, todo: _Open) -> _Open:
        first, last = self.first, self.last
        middle = _middles(self.sweep, first, last)
        divisible = np.asarray((middle > first).any(axis=0) & (middle < last).any(axis=0))
        if not divisible.all():
            todo = self._keep(todo, divisible[todo.stretch])
        if self.random is None:
            between = middle.take(todo.stretch, axis=1).astype(np.float64)
        else:
            share = ((middle - first) / np.maximum(last - first, 1)).take(todo.stretch, axis=1)
            between = todo.start + self.random.binomial((todo.stop - todo.start).astype(np.int64), share)
        self._visit(todo, middle, between)
        self.first, self.last = (np.stack(ends, axis=2).reshape(2, -1) for ends in ((first, middle), (middle, last)))
        todo = todo.halved(between)
        todo = self._keep(todo, self._contends(self._bound(todo), todo.resample))
        alive = np.bincount(todo.stretch, minlength=self.first.shape[1]) > 0
        self.first, self.last = self.first[:, alive], self.last[:, alive]
        return _Open(todo.resample, (np.cumsum(alive) - 1)[todo.stretch], todo.start, todo.stop)

    def _bound(self, todo: _Open) -> Floats:
        if self.goal.bound is None:
            return self.goal.merit(todo.stop[0], todo.start[1])
        return self.goal.bound(*todo.start, *todo.stop)

    def _contends(self, merit: Floats, resample: Ints) -> Mask:
        needed = self.best - self.slack * np.abs(self.best)
        return np.asarray((merit >= needed[resample]) & (merit > -np.inf))

    def _visit(self, todo: _Open, cuts: Amounts, drawn: Floats) -> None:
        merit = self.goal.merit(*drawn)
        np.maximum.at(self.best, todo.resample, merit)
        kept = np.flatnonzero(self._contends(merit, todo.resample))
        self.visited.append((todo.resample[kept], cuts[:, todo.stretch[kept]], merit[kept]))

    def _keep(self, todo: _Open, kept: Mask) -> _Open:
        if self.random is not None:
            gone, sizes = todo.only(~kept), self.last - self.first
            missed = (1 - 1 / np.maximum(sizes, 1)).take(gone.stretch, axis=1) ** (gone.stop - gone.start)
            ends = self.last.sum(axis=0)[gone.stretch]
            self.dropped.append(Lacking(gone.resample, ends, sizes.take(gone.stretch, axis=1) * missed))
        return todo.only(kept)


def _middles(sweep: Sweep, first: Amounts, last: Amounts) -> Amounts:
    """A cut near the middle of each stretch; its first cut where all its cases share one score."""
    medians = [side.first_beyond(at) for side, at in zip(sweep.sides, (first + last) / 2, strict=True)]
    levels = np.where(np.greater_equal(*(last - first)), *medians)
    past, at = (np.array([side.above(levels, inclusive) for side in sweep.sides]) for inclusive in (False, True))
    return np.where((past == first).all(axis=0) & (at != last).any(axis=0), at, past)
