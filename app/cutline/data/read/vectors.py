"""Cells as Python prints them: [0.2, 0.8] becomes a column for each probability, and [0.8] or tensor(0.8) a number."""

import re
from dataclasses import replace

import numpy as np

from cutline.data.numbers import is_missing
from cutline.data.read import findings
from cutline.data.read.columns import with_unique_names
from cutline.data.table import Column, Table, Written
from cutline.work.progress import Progress

_LIST = re.compile(r"\[([^\[\]]+)\][\])}]*$")
_WRAPPED = re.compile(r"(?:\[|[a-z][\w.]*\()\[*\s*(-?[0-9]+\.?[0-9]*(?:e[-+]?[0-9]+)?)\s*(?:\]+\)?|\]*(?:, \w+=.*)?\))")
_ENTRY = re.compile(r"""["']?([^{}"',:]+)["']?\s*:\s*([-+.\deE]+)""")


def with_vectors_split(table: Table, progress: Progress) -> Table:
    columns = tuple(part for column in table.columns for part in _split(column, progress) or [_unwrapped(column)])
    return table if columns == table.columns else replace(table, columns=with_unique_names(columns))


def _unwrapped(column: Column) -> Column:
    """Whole numbers are left to be classes, whose wrapping is stripped with a note."""
    levels = column.levels or ()
    if not any(map(_WRAPPED.fullmatch, levels[:3])):
        return column
    found = [_WRAPPED.fullmatch(level) for level in levels]
    if not all(match or is_missing(level) for match, level in zip(found, levels, strict=True)):
        return column
    numbers = np.array([*(match[1] if match else np.nan for match in found), np.nan], dtype=np.float64)
    if np.isinf(numbers).any() or not (numbers % 1 > 0).any():
        return column
    return replace(column, values=numbers[column.values], levels=None, written=Written(levels, column.values))


def _split(column: Column, progress: Progress) -> list[Column]:
    levels = column.levels or ()
    first = next(filter(None, map(_entries, levels[:3])), {})
    if len(first) < 2 or min(first.values()) < 0 or abs(sum(first.values()) - 1) > 0.02:
        return []
    values = np.full((len(levels) + 1, len(first)), np.nan)
    for place, level in enumerate(levels):
        if place % 10_000 == 0:
            progress(place / len(levels), "Reading the probabilities")
        entries = _entries(level)
        if entries.keys() == first.keys():
            values[place] = [entries[key] for key in first]
    sums = values[:-1].sum(axis=1)
    if np.mean(np.abs(sums - 1) <= 0.02) < 0.9 or np.isinf(sums).any():
        return []
    note = findings.lists_of_probabilities(column.name)
    return [
        Column(f"{column.name} ({key})", values[column.values, place], notes=(note,)) for place, key in enumerate(first)
    ]


def _entries(text: str) -> dict[str, float]:
    """A list's entries go by 1st, 2nd and so on, which cannot be mistaken for the classes 1 and 2."""
    try:
        if found := _LIST.search(text):
            parts = found[1].replace(",", " ").split()
            return {f"{place}{_ordinal(place)}": float(part) for place, part in enumerate(parts, 1)}
        return {key.strip(): float(number) for key, number in _ENTRY.findall(text)} if text.startswith("{") else {}
    except ValueError:
        return {}


def _ordinal(number: int) -> str:
    return "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
