"""Rows of a long table, each made only when it is read."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cutline.charts.section import Cell


class LazyRows(Sequence[Sequence[Cell]]):
    def __init__(self, length: int, row: Callable[[int], Iterable[Cell]]) -> None:
        self._places, self._row = range(length), row

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[place] for place in self._places[index]]
        return tuple(self._row(self._places[index]))
