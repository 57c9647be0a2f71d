"""Shares tasks between cores.

Threads come first: large fits release the interpreter's lock, the data is not copied, and scikit-learn, which takes
seconds to import, is imported once. Only work that threads cannot share, and enough of it, gets more processes.
"""

import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

from cutline.crossval.learners.base import quiet
from cutline.text.problems import Problem
from cutline.work.worker import Worker

Task = Callable[[Any], Any]  # called with what all the tasks share
_POLL = 0.1  # seconds
_adopted: Any = None  # in a helper process, what the tasks share


@contextmanager
def fitting_alone() -> Iterator[None]:
    """Each fit keeps to one core, since the lanes fill the others, and skips checks of input that is known good."""
    from sklearn import config_context

    with _thread_pools().limit(limits=1), config_context(skip_parameter_validation=True):
        yield


@cache
def _thread_pools() -> Any:
    """Finding them takes longer than a small run. Importing scikit-learn has loaded them all."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def share_out(
    shared: Any, tasks: Sequence[Task], lanes: int, helpers: int = 0
) -> Generator[tuple[int, Any] | None, None, None]:
    """Each task's index and result as it ends, and None now and then meanwhile. Closing the iterator stops the work."""
    waiting = deque(enumerate(tasks))
    ended: queue.SimpleQueue[tuple[int, Any, BaseException | None]] = queue.SimpleQueue()

    def work(worker: Worker | None) -> None:
        with suppress(Problem):  # a helper that dies hands its lane back to this process
            if worker:
                worker.call(_adopt, shared)
        with fitting_alone(), suppress(IndexError):
            while True:
                index, task = waiting.popleft()
                try:
                    ended.put((index, _perform(task, shared, worker), None))
                except BaseException as error:
                    ended.put((index, None, error))

    workers = [Worker() for _ in range(helpers)]
    try:
        with fitting_alone():  # limits are partly global, so they are restored only when all the lanes are done
            for worker in [None] * (min(lanes, len(tasks)) - helpers) + workers:
                threading.Thread(target=work, args=(worker,), daemon=True).start()
            left = len(tasks)
            while left:
                try:
                    index, result, error = ended.get(timeout=_POLL)
                except queue.Empty:
                    yield None
                    continue
                if error:
                    raise error
                left -= 1
                yield index, result
    finally:
        waiting.clear()
        for worker in workers:
            worker.stop()


def _perform(task: Task, shared: Any, worker: Worker | None) -> Any:
    with suppress(Problem):
        if worker and worker.is_alive:
            return worker.call(_perform_adopted, task)
    return task(shared)


def _adopt(shared: Any) -> None:
    global _adopted
    shared.load()
    stack = ExitStack()  # held for the life of the process
    stack.enter_context(quiet())
    stack.enter_context(fitting_alone())
    _adopted = shared, stack


def _perform_adopted(task: Task) -> Any:
    return task(_adopted[0])
