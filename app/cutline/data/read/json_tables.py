"""JSON and JSON Lines, in the shapes that pandas, R and hand-written scripts give them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

from cutline.data import limits
from cutline.data.read.assembly import TableAssembler
from cutline.data.read.column_builder import ColumnBuilder, cell_text, finish_columns
from cutline.data.read.stored import Stored
from cutline.data.table import ReadOptions, Source, Table
from cutline.text import formats
from cutline.text.problems import Problem
from cutline.work.progress import Progress

Record = dict[str, Any]
Columns = dict[str, list[Any]]

_START = re.compile(r'\s*(\{\s*["}]|\[\s*(\{\s*["}]|\[|\]))')
_SPACE = re.compile(r"(?:[\s,]+|(?://|```).*)*+")  # with the comments and fences that people paste
_RECORDS = re.compile(r'\s*(\[?)\s*(?=\{\s*("[^"]*"))')
_NEXT_LINE = re.compile(r"\}\s*\n(?=\{)")
_STEP = 10_000
_CHARACTERS_AT_ONCE = 1 << 18
_MOST_FAILED_CUTS = 20
_BYTES_A_MARK = {"[": 250, ":": 100, ",": 40}  # in a document that is held whole: for a list, a field and a value
_LONGEST_INNER_LIST = 20


def is_json(stored: Stored, start: str) -> bool:
    is_named = bool(re.search(r"\.(nd)?jsonl?(\.gz)?$", stored.name.lower()))
    start = start[_after_space(start, 0) :]
    return bool(_START.match(start)) or (is_named and start.lstrip().startswith(("[", "{")))


def read_json(stored: Stored, text: str, options: ReadOptions, progress: Progress) -> Table:
    source = stored.source(replace(options, separator=None, header_row=None))
    try:
        return _streamed(source, text, progress) or _from_document(source, text, progress)
    except json.JSONDecodeError as error:
        raise Problem(
            f"{formats.quoted(stored.name)} is not valid JSON: it breaks off or goes wrong at line {error.lineno}, "
            f"column {error.colno}.",
            "Save or download it again.",
        ) from None
    except (RecursionError, ValueError, OverflowError):
        raise _no_table(source) from None


def _table(source: Source, pieces: Iterable[tuple[Columns, int]]) -> Table:
    """Each piece is some columns, with its number of rows."""
    builders: dict[str, ColumnBuilder] = {}
    length = 0
    for nested, size in pieces:
        piece = _flattened(nested, source.name)
        limits.check_shape(source.name, length + size, len(builders.keys() | piece.keys()))
        for name in piece:
            if name not in builders:
                builders[name] = ColumnBuilder()
                builders[name].add_cells([""] * length)
        for name, builder in builders.items():
            builder.add_cells(piece.get(name) or [""] * size)
        length += size
    columns, _ = finish_columns(list(builders), list(builders.values()), source.options.decimal)
    if not columns:
        raise _no_table(source)
    return Table(columns, (source,))


def _as_columns(records: list[Record], file: str) -> tuple[Columns, int]:
    if not all(records):
        records = [record or {} for record in records]
    if len(set(map(len, records))) == 1:
        with suppress(KeyError):  # mostly all have the first one's fields
            return {name: list(map(itemgetter(name), records)) for name in records[0]}, len(records)
    names = dict.fromkeys(chain.from_iterable(records))
    limits.check_shape(file, 0, len(names))
    return {name: list(map(dict.get, records, repeat(name))) for name in names}, len(records)


def _flattened(columns: Columns, file: str) -> Columns:
    """A column of records becomes a column for each of their fields, such as scores.cat."""
    flat = {}
    for name, cells in columns.items():
        if dict not in set(map(type, cells)):
            flat[name] = cells
            continue
        others = [None if type(cell) is dict else cell for cell in cells]
        if others.count(None) < len(others):
            flat[name] = others
        records = [cell if type(cell) is dict else {} for cell in cells]
        fields = _flattened(_as_columns(records, file)[0], file)
        flat |= {f"{name}.{field}": values for field, values in fields.items()}
    return flat


def _no_table(source: Source) -> Problem:
    return Problem(
        f"{formats.quoted(source.name)} is JSON, but holds no table.",
        "Save a list with one record for each case, or one list for each column.",
    )


# ---- A long list of records, a piece at a time


class _NotJustRecords(Exception):
    pass


def _streamed(source: Source, text: str, progress: Progress) -> Table | None:
    """None unless the text is a long list of records, or has one to a line."""
    try:
        return _table(source, (_as_columns(records, source.name) for records in _record_batches(text, progress)))
    except _NotJustRecords:
        return None


def _record_batches(text: str, progress: Progress) -> Iterator[list[Record]]:
    """A cut is right if what lies before it parses: inside a text or a record, something would be left open."""
    opening = _RECORDS.match(text)
    if len(text) < _CHARACTERS_AT_ONCE or not opening:
        raise _NotJustRecords
    is_list, start = bool(opening[1]), opening.end()
    between = re.compile(rf"\}}\s*,(?=\s*\{{\s*{re.escape(opening[2])})") if is_list else _NEXT_LINE
    if not between.search(text):
        raise _NotJustRecords
    reach, failures = start, 0
    while start < len(text):
        progress(start / len(text), "Reading the records")
        cut = between.search(text, reach + _CHARACTERS_AT_ONCE)
        reach = cut.end() if cut else len(text)
        records = _parsed_records(text[start : cut.start() + 1] if cut else text[start:], is_list, is_last=not cut)
        if records is not None:
            yield records
            start = reach
        elif not cut or (failures := failures + 1) > _MOST_FAILED_CUTS:
            raise _NotJustRecords


def _parsed_records(piece: str, is_list: bool, is_last: bool) -> list[Record] | None:
    if not is_list:
        piece = _NEXT_LINE.sub("},", piece)
    try:
        records: list[Record] = json.loads(f"[{piece}" if is_list and is_last else f"[{piece}]")
    except json.JSONDecodeError:
        return None
    return records if set(map(type, records)) == {dict} else None


# ---- Any other document, whole


def _from_document(source: Source, text: str, progress: Progress) -> Table:
    limits.check_memory(source.name, 2 * len(text) + sum(size * text.count(at) for at, size in _BYTES_A_MARK.items()))
    data = _tabular_part(_values(text, progress))
    if not data:
        raise _no_table(source)
    if isinstance(data, list) and isinstance(data[0], list):
        rows = [[cell_text(cell) if isinstance(cell, list | dict) else cell for cell in row] for row in data]
        return TableAssembler(source, rows, range(1, len(rows) + 1)).finish()
    return _table(source, _pieces(data, source.name, progress))


def _after_space(text: str, start: int) -> int:
    return space.end() if (space := _SPACE.match(text, start)) else start


def _values(text: str, progress: Progress) -> object:
    """One document, or a list of them if several follow each other."""
    seen = 0

    def watched(record: Record) -> Record:
        nonlocal seen
        seen += 1
        if seen % _STEP == 0:
            progress(None, "Reading the records")
        return record

    # Both hooks run Python, which lets the window's thread in.
    decoder = json.JSONDecoder(object_hook=watched, parse_float=lambda digits: float(digits))
    values, end = [], 0
    while (end := _after_space(text, end)) < len(text):
        value, end = decoder.raw_decode(text, end)
        values.append(value)
    return values[0] if len(values) == 1 else values


def _pieces(data: list[Record] | Columns, file: str, progress: Progress) -> Iterator[tuple[Columns, int]]:
    total = _row_count(data)
    for start in range(0, total, _STEP):
        progress(start / total, "Reading the records")
        rows = slice(start, start + _STEP)
        if isinstance(data, dict):
            yield {name: cells[rows] for name, cells in data.items()}, min(_STEP, total - start)
        else:
            yield _as_columns(data[rows], file)


def _row_count(data: list[Any] | Columns) -> int:
    return len(data if isinstance(data, list) else next(iter(data.values())))


def _tabular_part(value: object) -> list[Any] | Columns | None:
    """Records, rows or columns, wherever they lie in the document; None if there are none."""
    if isinstance(value, list):
        kinds = set(map(type, value))
        return value if kinds - {type(None)} == {dict} or kinds == {list} else None
    if not isinstance(value, dict) or not value:
        return None
    if found := _named_rows(value) or _parallel_lists(value) or _keyed_records(value):
        return found
    return max(filter(None, map(_tabular_part, value.values())), key=_row_count, default=None)


def _named_rows(value: Record) -> list[Record] | None:
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    return None


def _parallel_lists(value: Record) -> Columns | None:
    lists = {name: item for name, item in value.items() if isinstance(item, list) and item}
    longest = max(map(len, lists.values()), default=0)
    columns = {name: item for name, item in lists.items() if len(item) == longest}
    are_tables = all(isinstance(item[0], dict) for item in columns.values())
    return columns if len(columns) > 1 and not are_tables else None


def _keyed_records(value: Record) -> list[Record] | Columns | None:
    """Each column's cells under their ids, or each case's under its id."""
    inner = list(value.values())
    if len(inner) < 2 or set(map(type, inner)) != {dict}:
        return None
    keys = list(dict.fromkeys(chain.from_iterable(inner)))
    if _are_ids(keys, value):
        return {"": keys} | {name: [item.get(key) for key in keys] for name, item in value.items()}
    if all(2 * len(item) >= len(keys) and not _holds_records(item) for item in inner):
        return [{"": key} | item for key, item in value.items()]
    return None


def _are_ids(inner_keys: list[str], value: Record) -> bool:
    if all(key.lstrip("-").isdecimal() for key in inner_keys):
        return True
    is_full = all(len(item) == len(inner_keys) for item in value.values())
    return is_full and len(inner_keys) > len(value) and not all(map(str.isdecimal, value))


def _holds_records(item: Record) -> bool:
    return any(isinstance(value, list) and len(value) > _LONGEST_INNER_LIST for value in item.values())
