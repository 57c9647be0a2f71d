"""The quick way through a long text file: Arrow parses a block, expecting what the head showed."""

import io
import re

import numpy as np
from arro3.core import Array, DataType, Field, Schema
from arro3.io import read_csv
from numpy.typing import NDArray

from cutline.data import numbers
from cutline.data.read import arrow, layout
from cutline.data.read.assembly import TableAssembler
from cutline.data.read.column_builder import ColumnBuilder
from cutline.data.read.number_columns import Floats
from cutline.data.read.splitting import BLANKS, WIDE_BLANKS, Dialect
from cutline.data.read.stored import count_lines
from cutline.data.table import Written

CodedTexts = tuple[list[str], NDArray[np.integer]]

_SWAPPED_BYTES = bytes.maketrans(b".,", b",.")
_PLAIN = {mark: re.compile(rf"[-+]?\d*[{mark}]?\d*([eE][-+]?\d+)?") for mark in ".,"}
_MOST_EXAMINED = 2_000
_FEWEST_DISTINCT = 50  # fewer numbers than this are quicker as text
_PLAIN_SHARE = 0.9


class EvenBlockReader:
    def __init__(self, assembler: TableAssembler, dialect: Dialect, mark: str | None, rows: int) -> None:
        """`rows` is about how many the file has."""
        self._assembler, self._dialect = assembler, dialect
        builders = assembler.builders
        own_marks = [mark or builder.own_mark() for builder in builders]
        usual = "," if "," in own_marks else "."
        for builder, own in zip(builders, own_marks, strict=True):
            _expect_numbers(builder, assembler.length, own, usual)
        # Arrow knows only the decimal point, so the two marks trade places on the way in.
        self._swaps = usual == "," and dialect.separator not in ".,"
        readable = "," if self._swaps else "."
        marks = (builder.expected and builder.expected.mark for builder in builders)
        self._direct = {place for place, mark in enumerate(marks) if mark == readable}
        for place in self._direct:
            builders[place].reserve(rows)
        # How those columns are parsed. Once a cell such as NA has failed as a number, more are likely to follow.
        self._number_types = [arrow.NUMBER, arrow.NAMES] if self._direct else [arrow.NUMBER]

    def add(self, block: bytes, multiline_places: list[int]) -> int:
        """Returns where the last whole row ends; 0, with nothing added, unless every row is an ordinary one."""
        if not self._suits(block):
            return 0
        arrays, end = self._whole_rows(block, multiline_places)
        if not arrays or not end:
            return 0
        values = {place: arrow.floats(arrays[place].cast(arrow.NUMBER)) for place in self._direct}
        texts = {
            place: self._texts(array, values.get(place))
            for place, array in enumerate(arrays)
            if array.type != arrow.NUMBER
        }
        if _may_have_blank_row(arrays, texts):
            return 0
        has_quotes = b'"' in block
        for place, (levels, _) in texts.items():
            has_loose_quote = has_quotes and place not in multiline_places and _has_line_break("".join(levels))
            if has_loose_quote or self._assembler.needs_a_look(place, levels):
                return 0
        self._assembler.flush()
        for place, builder in enumerate(self._assembler.builders):
            if place in texts:
                builder.add_coded(*texts[place], values.get(place))
            else:
                builder.add_array(values[place])
        self._assembler.count(len(arrays[0]))
        return end

    def _whole_rows(self, block: bytes, multiline_places: list[int]) -> tuple[list[Array], int]:
        """The block may end inside a text. The parser itself tells, by how it reads an ending that suits both ways.

        Inside a text, the ending's first quote closes it, and its second line is a row with the cell x".
        Between rows, that quote opens a cell, and both lines are one row.
        """
        if not multiline_places:
            return self._parsed(block), len(block)
        separator, width = self._dialect.separator, len(self._assembler.names)
        for place in multiline_places:
            before, after = separator * place, separator * (width - 1 - place)
            arrays = self._parsed(block + f'{before}"{after}\n{before}x"{after}\n'.encode())
            if not arrays or place >= width or len(arrays[0]) < 2:
                continue
            rows, end = len(arrays[0]) - 1, len(block)
            if arrays[place][rows].as_py() == 'x"':
                rows -= 1
                lines = sum(str(array[rows].as_py()).count("\n") for array in arrays)
                end = len(block.rsplit(b"\n", lines + 1)[0]) + 1
            if rows and block.endswith(b"\n"):
                return [array.slice(0, rows) for array in arrays], end
        return [], 0

    def _suits(self, block: bytes) -> bool:
        separator = self._dialect.separator
        if not separator.isascii() or separator == WIDE_BLANKS:
            return False
        if separator == BLANKS and (b"  " in block or b"\n " in block):
            return False
        return self._dialect == Dialect(separator) or b'"' not in block

    def _parsed(self, block: bytes) -> list[Array]:
        lines = (count_lines(block) or block.count(b"\r")) + 1
        if self._swaps:
            block = block.translate(_SWAPPED_BYTES)
        separator = self._dialect.separator
        for number_type in self._number_types:
            schema = self._schema(number_type)
            try:
                reader = read_csv(io.BytesIO(block), schema, has_header=False, batch_size=lines, delimiter=separator)
                batches = list(reader)
            except Exception:  # Arrow raises nothing narrower for a cell that it cannot parse
                continue
            del self._number_types[: self._number_types.index(number_type)]
            return list(batches[0].columns) if len(batches) == 1 else []
        return []

    def _schema(self, number_type: DataType) -> Schema:
        kinds = [arrow.NAMES if builder.holds_names else arrow.TEXT for builder in self._assembler.builders]
        for place in self._direct:
            kinds[place] = number_type
        return Schema([Field(str(place), kind) for place, kind in enumerate(kinds)])

    def _texts(self, array: Array, values: Floats | None) -> CodedTexts:
        """Of the cells that have no number in `values`."""
        if values is None:
            levels, indices = arrow.coded(array)
            del levels[indices.max() + 1 :]  # those of rows that were cut off
        else:
            worded, indices = np.flatnonzero(np.isnan(values)), np.full(len(values), -1)
            levels, indices[worded] = arrow.coded(array.take(Array(worded)).cast(arrow.TEXT))
        if self._swaps:
            levels = [level.translate(numbers.SWAPPED_MARKS) for level in levels]
        return levels, indices


def _may_have_blank_row(arrays: list[Array], texts: dict[int, CodedTexts]) -> bool:
    """One column that is filled throughout rules it out, so those with the fewest texts are tried first."""
    gapless = (place for place, array in enumerate(arrays) if not array.null_count)
    levels = sorted((texts[place][0] if place in texts else [] for place in gapless), key=len)
    return all(map(layout.blank_cells, levels))


def _has_line_break(text: str) -> bool:
    return "\n" in text or "\r" in text


def _expect_numbers(builder: ColumnBuilder, rows: int, own_mark: str | None, usual_mark: str) -> None:
    """Tells the builder how its numbers are written, unless the column has to be kept as text."""
    head, mark = builder.texts, own_mark or usual_mark
    texts = [text for text in head[:_MOST_EXAMINED] if not numbers.is_missing(text)]
    if mark == numbers.EITHER_MARK or len(texts) <= min(_FEWEST_DISTINCT, rows // 2):
        return
    plain = list(filter(_PLAIN[mark].fullmatch if own_mark else _is_whole, texts))
    if len(plain) <= _PLAIN_SHARE * len(texts) or any(map(numbers.is_code, texts)):
        return
    values = numbers.parse(plain, mark).numbers
    fitting = _fitting_styles(plain, values, mark)
    if len(fitting) == 1:
        builder.expect(fitting[0], values if len(plain) == len(head) else None)
    elif not fitting and len(head) > min(_MOST_EXAMINED, _PLAIN_SHARE * rows):
        # Measurements. Spellings that follow no rule and repeat may be codes, such as 401.9 and 401.90, and are kept.
        builder.expect(Written(mark=mark), None)


def _fitting_styles(texts: list[str], values: Floats, mark: str) -> list[Written]:
    """Two, if too few numbers were seen to tell whether they are padded with zeros."""
    decimals = len(texts[0].partition(mark)[2].lower().partition("e")[0])
    padded = f".{decimals}f"
    could_be_either = decimals > 0 and all(text[-decimals - 1 :].startswith(mark) for text in texts)
    likeliest = ["", padded] if could_be_either else [""]
    for styles in (likeliest, [padded], [numbers.WITH_POINT], [f".{decimals}e"], [".17g"]):
        tried = [Written(style=style, mark=mark) for style in styles]
        if fitting := [each for each in tried if each.spell(values) == texts]:
            return fitting
    return []


def _is_whole(text: str) -> bool:
    return text.lstrip("+-").isdecimal()
