"""Parts of a result as DataFrames. An undefined value is NaN."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cutline.charts.section import Cell, Figure, Section
from cutline.stats.cases import Amounts

if TYPE_CHECKING:
    import pandas as pd

Estimates = Mapping[str, Mapping[str, object]]
_PARTS = ["value", "low", "high"]


def estimates(by_key: Estimates) -> pd.DataFrame:
    rows = [[estimate.get(part) for part in _PARTS] for estimate in by_key.values()]
    return _frame(rows, list(by_key), _PARTS, dtype=float).rename_axis(index="metric")


def counts(classes: Sequence[str], cells: Amounts) -> pd.DataFrame:
    return _frame(cells, list(classes), list(classes), copy=True).rename_axis(index="actual", columns="predicted")


def values(by_name: Mapping[str, Estimates], what: str) -> pd.DataFrame:
    rows = [{key: estimate["value"] for key, estimate in row.items()} for row in by_name.values()]
    return _frame(rows, list(by_name), dtype=float).rename_axis(index=what)


def tables(sections: Iterable[Section]) -> dict[str, pd.DataFrame]:
    found: dict[str, pd.DataFrame] = {}
    for section in sections:
        for grid in section.grids:
            title = wanted = grid.title or section.title
            number = 1
            while title in found:
                number += 1
                title = f"{wanted} ({number})"
            found[title] = _frame([list(map(_value, row)) for row in grid.rows], columns=list(grid.headers))
    return found


def _value(cell: Cell) -> str | float | None:
    return cell.estimate.value if isinstance(cell, Figure) else cell


def _frame(*parts: Any, **options: Any) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(*parts, **options)
