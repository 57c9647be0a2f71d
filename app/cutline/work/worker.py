"""A spawned process that runs functions for its parent, can be stopped mid-fit, and never outlives it."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any, TypeVar, cast

from cutline.text.problems import Problem

T = TypeVar("T")
_POLL = 0.05  # seconds
_starting = threading.Lock()
_parent: Any = None  # in a worker, the pipe to its parent


def tell(news: object) -> None:
    """From inside a call: pass something to the caller's `listen`."""
    _send(_parent, ("news", news))


class Worker:
    """Started at once, so that it can import while the user is still choosing. One call runs at a time."""

    def __init__(self, warm_up: Callable[[], object] | None = None) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, warm_up), name="Cutline worker", daemon=True)
        with _without_main_module():
            self._process.start()
        theirs.close()
        self._stopped = False

    @property
    def is_alive(self) -> bool:
        return not self._stopped and self._process.is_alive()

    def stop(self) -> None:
        """Safe from any thread."""
        self._stopped = True
        self._process.kill()

    def call(self, function: Callable[..., T], *arguments: Any, listen: Callable[[Any], None] = lambda news: None) -> T:
        """`listen` gets what the function tells, and None while it is silent. If it raises, the worker is stopped."""
        try:
            self._wait(listen)  # for the word that it is ready: a large message would block until then
            _send(self._pipe, (function, arguments))
            kind, content = self._wait(listen)
        except BaseException as error:
            self.stop()
            self._process.join()
            if isinstance(error, EOFError | OSError):
                raise Problem(
                    "The process that fits the models stopped unexpectedly, perhaps for lack of memory.",
                    "Your choices are kept. Close other programs, or use fewer rows or models, and try again.",
                ) from error
            raise
        if kind == "error":
            raise content
        return cast(T, content)

    def _wait(self, listen: Callable[[Any], None]) -> tuple[str, Any]:
        while True:
            kind, content = _receive(self._pipe) if self._pipe.poll(_POLL) else ("news", None)
            if kind != "news":
                return kind, content
            listen(content)


@contextmanager
def _without_main_module() -> Iterator[None]:
    """A spawned process runs its parent's main module again, which a user's script does not expect."""
    with _starting:
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = main


def _send(pipe: Any, message: object) -> None:
    """Arrays go beside the pickle, uncopied, so that a large table does not hold up the window's thread."""
    buffers: list[pickle.PickleBuffer] = []
    body = pickle.dumps(message, 5, buffer_callback=buffers.append)
    pipe.send([buffer.raw().nbytes for buffer in buffers])
    for part in (body, *(buffer.raw() for buffer in buffers if buffer.raw().nbytes)):
        pipe.send_bytes(part)


def _receive(pipe: Any) -> Any:
    sizes, body = pipe.recv(), pipe.recv_bytes()
    buffers = [bytearray(size) for size in sizes]
    for buffer in filter(None, buffers):
        pipe.recv_bytes_into(buffer)
    return pickle.loads(body, buffers=buffers)


def _serve(pipe: Any, warm_up: Callable[[], object] | None) -> None:
    global _parent
    _parent = pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to act on
    multiprocessing.current_process().daemon = False  # or it could not start workers of its own
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if warm_up:
        warm_up()
    with suppress(EOFError, OSError):
        while True:
            _send(pipe, ("ready", None))
            _send(pipe, _attempt(*_receive(pipe)))  # unnamed, so that an idle worker holds no table
    os._exit(0)


def _attempt(function: Callable[..., object], arguments: tuple[Any, ...]) -> tuple[str, object]:
    try:
        return "result", function(*arguments)
    except (Problem, MemoryError) as error:
        return "error", error
    except Exception:
        return "error", RuntimeError(traceback.format_exc())


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
