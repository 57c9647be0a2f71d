"""Shares NumPy work, which releases the interpreter's lock, between cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def each(function: Callable[[T], R], items: Sequence[T], rows: int) -> list[R]:
    """`map`, on several threads where `rows` in all are enough to repay starting them."""
    if rows < 200_000 or len(items) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(min(len(items), cores(), 8)) as pool:
        return list(pool.map(function, items))
