"""The table, its left-out rows and the lines around it, as grids whose rows are made only when seen."""

from collections.abc import Sequence

import numpy as np

from cutline.charts.lazy_rows import LazyRows
from cutline.charts.section import Grid
from cutline.data.codes import Codes
from cutline.data.dataset import Roles
from cutline.data.numbers import number_text
from cutline.data.table import Column, LeftOut, Table
from cutline.text import formats

_MOST_ROWS = 100_000
_MOST_COLUMNS = 100
_MOST_LETTERS = 200


def role_names(roles: Roles | None) -> dict[str, str]:
    """The columns in use, in the order in which they are shown."""
    if roles is None:
        return {}
    pairs: list[tuple[str | None, str]] = [(roles.truth, "actual")]
    for number, model in enumerate(roles.models, 1):
        which = f", model {number}" if len(roles.models) > 1 else ""
        pairs += [(model.predicted, f"predicted{which}"), *((name, f"score{which}") for name in model.scores)]
    pairs += [(roles.count, "count"), (roles.weight, "weight"), (roles.id, "id"), (roles.cluster, "person")]
    pairs += [(roles.fold, "fold"), (roles.split, "split")]
    return {name: role for name, role in pairs if name}


def table_grid(table: Table, roles: dict[str, str], rows: Codes | None = None) -> Grid:
    columns = _shown_columns(table, roles)
    places = range(len(table))[:_MOST_ROWS] if rows is None else rows[:_MOST_ROWS]
    headers = ("Row\n", *(f"{column.name}\n{roles.get(column.name, '').upper()}" for column in columns))
    return Grid("", headers, LazyRows(len(places), lambda index: _cells(columns, int(places[index]))))


def left_out_grid(table: Table, roles: dict[str, str], groups: Sequence[LeftOut]) -> Grid:
    columns, ends = _shown_columns(table, roles), np.cumsum([0, *(len(group.rows) for group in groups)])

    def row(index: int) -> list[str]:
        place = int(np.searchsorted(ends, index, "right")) - 1
        number, *cells = _cells(columns, int(groups[place].rows[index - ends[place]]))
        return [number, str(groups[place].reason), *cells]

    headers = ("Row", "Left out because", *(column.name for column in columns))
    return Grid("", headers, LazyRows(min(int(ends[-1]), _MOST_ROWS), row))


def skipped_grid(table: Table) -> Grid:
    rows = [(formats.count(line.number), str(line.reason), line.text) for line in table.skipped]
    return Grid("", ("Line of the file", "Why it is no case", "What it says"), rows)


def _shown_columns(table: Table, roles: dict[str, str]) -> list[Column]:
    rank = {name: place for place, name in enumerate(roles)}
    return sorted(table.columns, key=lambda column: rank.get(column.name, len(rank)))[:_MOST_COLUMNS]


def _cells(columns: Sequence[Column], row: int) -> list[str]:
    return [formats.count(row + 1), *(_cell(column, row) for column in columns)]


def _cell(column: Column, row: int) -> str:
    """As it was read, since a misread decimal mark must show. Text that became no number stays as it was written."""
    value, written = column.values[row], column.written
    if column.levels is not None:
        return " ".join(column.levels[int(value)][:_MOST_LETTERS].split()) if value >= 0 else ""
    if np.isnan(value):
        if written is None or written.codes is None or written.codes[row] < 0:
            return ""
        return written.texts[int(written.codes[row])][:_MOST_LETTERS]
    name = dict(column.value_labels).get(number_text(float(value)))
    return f"{formats.exact(value)} = {name}" if name else formats.exact(value)
