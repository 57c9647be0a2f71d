"""Carries out a RunPlan: every grid on every split, the nested searches, then the final models."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np

from cutline.crossval.learners.base import quiet
from cutline.crossval.results.outcome import Outcome
from cutline.crossval.run import final, task_pool, trials
from cutline.crossval.run.job import RunPlan
from cutline.crossval.run.summing import ModelRun, outcome_of

T = TypeVar("T")
_SMALL_FIT = 0.004  # seconds a tree or candidate; a fit this short is mostly Python, which threads cannot share
_WORTH_SPAWNING = 2  # seconds of such work, which is longer than a helper takes to start
_MOST_HELPERS = 7
_REPORT_EVERY = 0.1  # seconds


@dataclass(frozen=True)
class Standing:
    """How one model is doing while the run goes on."""

    name: str
    splits_done: int
    setting: str = ""  # the candidate that leads
    values: tuple[float, ...] = ()  # its optimised metric in each split so far, where defined


@dataclass(frozen=True)
class Status:
    share: float | None
    doing: str
    seconds_left: float | None = None
    standings: tuple[Standing, ...] = ()


Watch = Callable[[Status], None]  # may raise, to stop the run


def run(job: RunPlan, watch: Watch | None = None) -> Outcome:
    if watch:
        watch(Status(None, "Getting ready"))
    job.load()
    with quiet():
        return _Run(job, watch).outcome()


@dataclass(eq=False)
class _Batch(Generic[T]):
    """One kind of task for one model: its results so far, and its guessed and measured cost."""

    function: Callable[[int, int, RunPlan], T]
    model: int
    count: int
    guess: float  # seconds each
    spent: float = 0.0
    results: dict[int, T] = field(default_factory=dict)

    @property
    def in_order(self) -> list[T]:
        return [self.results[index] for index in sorted(self.results)]

    @property
    def pace(self) -> float | None:
        """The measured cost over the guessed one."""
        return self.spent / len(self.results) / self.guess if self.results else None


def _timed(task: Callable[[RunPlan], T], job: RunPlan) -> tuple[T, float]:
    start = time.perf_counter()
    return task(job), time.perf_counter() - start


class _Run:
    def __init__(self, job: RunPlan, watch: Watch | None) -> None:
        self.job, self.watch = job, watch
        models, count = range(len(job.grids)), len(job.splits)
        searched = models[:-1] if job.plan.nested else ()
        self.splits = [_Batch(trials.on_split, model, count, job.split_seconds[model]) for model in models]
        self.searches = [_Batch(trials.search_inside, model, count, job.search_seconds(model)) for model in searched]
        self.finals = [_Batch(final.refit, model, 1, job.split_seconds[model]) for model in models]
        self.started = self.report_at = time.perf_counter()
        self.share = 0.0

    def outcome(self) -> Outcome:
        job = self.job
        batches: list[_Batch[Any]] = [*self.splits, *self.searches]
        # Split by split, so that all the models advance together.
        work = [(batch, index) for index in range(len(job.splits)) for batch in batches]
        self._perform(work, "Fitting", self._helpers(batches))
        choices = [trials.choose(job, job.grids[batch.model], batch.in_order, job.pooled) for batch in self.splits]
        self._perform([(batch, choices[batch.model].candidate) for batch in self.finals], "Refitting", 0)
        inside = {batch.model: batch.in_order for batch in self.searches}
        runs = [
            ModelRun(job, model, self.splits[model].in_order, inside.get(model, []), choice, refits.in_order[0])
            for model, (choice, refits) in enumerate(zip(choices, self.finals, strict=True))
        ]
        return outcome_of(job, runs)

    def _helpers(self, batches: Sequence[_Batch[Any]]) -> int:
        job = self.job

        def holds_interpreter(model: int) -> bool:
            grid = job.grids[model]
            last = dict(grid.candidates[-1])
            fits = last.get("trees") or last.get("rounds") or len(grid.candidates)
            return grid.learner.load().holds_interpreter or job.split_seconds[model] / fits < _SMALL_FIT

        seconds = sum(batch.guess * batch.count for batch in batches if holds_interpreter(batch.model))
        return min(job.lanes - 1, _MOST_HELPERS, int(math.sqrt(seconds / _WORTH_SPAWNING)))  # each more saves less

    def _perform(self, work: Sequence[tuple[_Batch[Any], int]], doing: str, helpers: int) -> None:
        tasks = [partial(_timed, partial(batch.function, batch.model, index)) for batch, index in work]
        with closing(task_pool.share_out(self.job, tasks, self.job.lanes, helpers)) as endings:
            for ended in endings:
                if ended:
                    (batch, index), (result, seconds) = work[ended[0]], ended[1]
                    batch.results[index] = result
                    batch.spent += seconds
                if self.watch and (now := time.perf_counter()) > self.report_at:
                    self.watch(self._status(doing))
                    # Thousands of splits take a while to sum up, which must not crowd out the fitting.
                    self.report_at = now + max(_REPORT_EVERY, 10 * (time.perf_counter() - now))

    def _status(self, doing: str) -> Status:
        batches: list[_Batch[Any]] = [*self.splits, *self.searches, *self.finals]
        spent, left = sum(batch.spent for batch in batches), 0.0
        for batch in batches:
            pace = batch.pace or self.splits[batch.model].pace or 1
            left += pace * batch.guess * (batch.count - len(batch.results))
        self.share = max(self.share, spent / (spent + left + 1e-9))
        seconds_left = left / self.job.lanes if time.perf_counter() - self.started > 1 else None
        return Status(self.share, doing, seconds_left, tuple(map(self._standing, self.splits)))

    def _standing(self, batch: _Batch[trials.Trial]) -> Standing:
        job, done = self.job, batch.in_order
        grid, name = job.grids[batch.model], job.names[batch.model]
        if not done:
            return Standing(name, 0)
        leader = trials.choose(job, grid, done, job.pooled).candidate
        values = trials.figures(job, [trial.only(leader) for trial in done], job.pooled)[:, 0, 0]
        setting = grid.describe(grid.candidates[leader])
        return Standing(name, len(done), setting, tuple(values[~np.isnan(values)].tolist()))
