"""Gathers a column's cells piece by piece, then settles whether it holds numbers or text."""

import datetime
import json
import math
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cutline.data import formula_guard, numbers, vocabulary
from cutline.data.codes import Codes, code_type, encode_numbers, recode
from cutline.data.packed_texts import MOST_UNPACKED, PackedTexts
from cutline.data.read.columns import with_unique_names
from cutline.data.read.number_columns import Floats, NumberCells, without_infinities
from cutline.data.table import Column, Written

_EXACT_INTEGERS = 2**53
_SAMPLE = 1_000
_BYTES_A_NUMBER = 10
_BYTES_A_NAME = 30  # besides its letters


def cell_text(cell: object) -> str:
    """Any reader's cell as a person would write it."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, np.ndarray):
        cell = cell.tolist()
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return numbers.number_text(cell)
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return _bytes_text(cell)
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime.datetime) else str(cell)


def _bytes_text(cell: bytes) -> str:
    """Older writers store text as bytes. Anything else, such as a UUID, must stay distinct."""
    try:
        return cell.decode()
    except UnicodeError:
        return cell.hex()


@dataclass(frozen=True)
class _Piece:
    size: int
    values: Floats | None = None
    codes: Codes | None = None
    untidy_codes: Codes | None = None


class ColumnBuilder:
    def __init__(self) -> None:
        self.expected: Written | None = None
        self._codes_of: dict[str, int] = {"": -1}
        self._packed: PackedTexts | None = None  # takes over from the dictionary in a long column of names
        self._untidy: list[str] = []  # cells as they came, where blanks or a formula guard were taken off
        self._pieces: list[_Piece] = []
        self._length = 0
        self._room = np.empty(0)  # for all the numbers, where their count is roughly known

    @property
    def texts(self) -> list[str]:
        return list(self._codes_of)[1:]

    @property
    def holds_names(self) -> bool:
        return self._packed is not None

    def reserve(self, rows: int) -> None:
        """Numbers then go straight to their place, so that a long column is never held twice."""
        self._room = np.empty(rows)

    def expect(self, written: Written, values: Floats | None) -> None:
        """The head of a long file has shown how the numbers are written, so plain ones are no longer kept as text.

        `values` are those of the texts so far, if they give every one of them back.
        """
        self.expected = written
        if values is not None:
            lookup = np.append(values, np.nan)
            self._pieces = [_Piece(piece.size, lookup[piece.codes]) for piece in self._pieces]
            self._codes_of, self._untidy = {"": -1}, []

    def add_array(self, values: NDArray[np.number]) -> None:
        if values.dtype == np.float32:
            values = numbers.shortest_decimals(values)
        elif values.dtype.kind != "f" and not _are_exact([int(values.min(initial=0)), int(values.max(initial=0))]):
            self.add_cells(values.tolist())
            return
        self._append(_Piece(len(values), self._in_place(values)))

    def add_coded(self, levels: Sequence[str], indices: NDArray[np.integer], others: Floats | None = None) -> None:
        """Text as indices into `levels`. At -1 a cell is missing or, where numbers are expected, is in `others`."""
        if self.expected:
            self._add_expected(levels, indices, self.expected.mark, others)
            return
        tidy = _tidied(levels)
        codes = np.append(self._encode(tidy), [-1]).astype(self._code_type).take(indices)
        self._append(_Piece(len(indices), None, codes, self._untidy_codes(levels, tidy, indices)))
        if len(self._codes_of) > MOST_UNPACKED and self._packed is None and self._holds_only_names():
            self._packed = PackedTexts()
            self._packed.extend(self.texts)

    def add_cells(self, cells: Sequence[Any]) -> None:
        kinds = set(map(type, cells))
        if kinds <= {str}:
            self._add_texts(cells)
        elif kinds.isdisjoint((float, int)):
            self._add_texts([cell if type(cell) is str else cell_text(cell) for cell in cells])
        elif kinds <= {float, int, type(None)} and (int not in kinds or _are_exact(cells)):
            self.add_array(np.array(cells, dtype=np.float64))
        else:
            self._add_mixed(cells)

    def bytes_a_row(self) -> float:
        """About how much memory the column will take, going by the rows so far."""
        texts, rows = self.texts, self._length
        if not texts or any(numbers.is_number(text) and not numbers.is_code(text) for text in texts[:3]):
            return _BYTES_A_NUMBER
        if 2 * len(texts) > rows:
            kept_twice = sum(map(sys.getsizeof, self._untidy)) / rows
            return _BYTES_A_NAME + sum(map(len, texts)) / len(texts) + kept_twice
        return 2 * self._code_type.itemsize

    def own_mark(self) -> str | None:
        """The decimal mark that this column's own text proves."""
        texts = self.texts
        if self.expected:
            return numbers.evident_mark([*texts, f"0{self.expected.mark}5"])
        return None if _is_wordy(texts) else numbers.evident_mark(texts)

    def finish(self, name: str, mark: str, mark_is_assumed: bool = False) -> Column:
        """The column, as numbers if that is what it holds. The builder is empty afterwards."""
        texts = self.texts
        whole = self._joined(len(self._packed or texts))
        values, codes = whole.values, whole.codes
        if codes is None:
            written = self.expected if self.expected and not self.expected.is_plain else None
            return without_infinities(Column(name, np.empty(0) if values is None else values, written=written))
        if self._packed is None and (values is not None or not _is_wordy(texts)):
            cells = NumberCells(texts, codes, mark, values)
            if cells.are_numbers():
                return cells.column(name, self.expected or Written(mark=mark), mark_is_assumed)
        written = None if whole.untidy_codes is None else Written(tuple(self._untidy), whole.untidy_codes)
        return replace(self._text_column(name, codes, values), written=written)

    def _append(self, piece: _Piece) -> None:
        self._pieces.append(piece)
        self._length += piece.size

    def _add_texts(self, cells: Sequence[str]) -> None:
        levels = cells if self.holds_names else list(dict.fromkeys(cells))
        if len(levels) == len(cells):
            self.add_coded(levels, np.arange(len(cells), dtype=np.int32))
        else:
            places = dict(zip(levels, count()))
            self.add_coded(levels, np.fromiter(map(places.__getitem__, cells), np.int32, len(cells)))

    def _add_expected(
        self, levels: Sequence[str], indices: NDArray[np.integer], mark: str, others: Floats | None
    ) -> None:
        plain = _plain_numbers(levels, mark)
        values, odd = np.append(plain, np.nan)[indices], np.flatnonzero(np.isnan(plain))
        if others is not None:
            values = np.where(indices < 0, others, values)
        if not len(odd):
            self.add_array(values)
            return
        codes = np.full(len(levels) + 1, -1)
        codes[odd] = self._encode(_tidied([levels[place] for place in odd.tolist()]))
        self._append(_Piece(len(indices), self._in_place(values), codes.astype(self._code_type).take(indices)))

    def _in_place(self, values: NDArray[np.number]) -> Floats:
        """The next rows' numbers, in the room reserved for them if there is any."""
        room = self._room[self._length : self._length + len(values)]
        if len(room) < len(values):
            return values.astype(np.float64, copy=False)
        room[:] = values
        return room

    def _add_mixed(self, cells: Sequence[Any]) -> None:
        is_plain = [type(cell) is float or (type(cell) is int and abs(cell) < _EXACT_INTEGERS) for cell in cells]
        values = np.array([cell if plain else math.nan for cell, plain in zip(cells, is_plain, strict=True)], float)
        texts = ["" if plain else cell_text(cell) for cell, plain in zip(cells, is_plain, strict=True)]
        self._append(_Piece(len(cells), values, self._encode(texts).astype(self._code_type)))

    def _untidy_codes(self, levels: Sequence[str], tidy: list[str], indices: NDArray[np.integer]) -> Codes | None:
        if tidy == list(levels):
            return None
        changed = [place for place, level in enumerate(levels) if level != tidy[place]]
        codes = np.full(len(levels) + 1, -1, code_type(len(self._untidy) + len(changed)))
        codes[changed] = np.arange(len(changed)) + len(self._untidy)
        self._untidy += [levels[place] for place in changed]
        return codes.take(indices)

    @property
    def _code_type(self) -> np.dtype[np.signedinteger]:
        return code_type(len(self._codes_of if self._packed is None else self._packed))

    def _holds_only_names(self) -> bool:
        if any(piece.values is not None for piece in self._pieces):
            return False
        sample = list(islice(self._codes_of, 1, _SAMPLE))
        is_mostly_new = 2 * len(self._codes_of) > self._length
        return is_mostly_new and (_is_wordy(sample) or all(map(numbers.is_code, sample)))

    def _text_column(self, name: str, codes: Codes, values: Floats | None) -> Column:
        if values is not None:
            distinct, places = encode_numbers(values)
            spelt = self._encode((self.expected or Written()).spell(distinct))
            codes = np.where(codes < 0, np.append(spelt, [-1])[places], codes).astype(self._code_type)
        if self._packed is None:
            return Column(name, codes, tuple(self.texts))
        levels, moved = self._packed.without_repeats()
        return Column(name, codes if moved is None else recode(codes, moved), levels)

    def _encode(self, texts: list[str]) -> Codes:
        if self._packed is None:
            known = self._codes_of
            return np.array([known.setdefault(text, len(known) - 1) for text in texts], np.int32)
        start, filled = len(self._packed), list(filter(None, texts))
        self._packed.extend(filled)
        codes = np.full(len(texts), -1, np.int32)
        places = slice(None) if len(filled) == len(texts) else np.fromiter(map(bool, texts), bool, len(texts))
        codes[places] = np.arange(start, start + len(filled))
        return codes

    def _joined(self, levels: int) -> _Piece:
        size = end = self._length
        room, self._room, self._length = self._room, np.empty(0), 0
        values = None
        if any(piece.values is not None for piece in self._pieces):
            values = room[:size] if size <= len(room) else np.empty(size)
        codes = np.full(size, -1, code_type(levels)) if levels or values is None else None
        untidy_codes = np.full(size, -1, code_type(len(self._untidy))) if self._untidy else None
        while self._pieces:  # each piece is freed as it is copied
            piece = self._pieces.pop()
            rows = slice(end - piece.size, end)
            end = rows.start
            if values is not None:
                values[rows] = np.nan if piece.values is None else piece.values
            for joined, own in ((codes, piece.codes), (untidy_codes, piece.untidy_codes)):
                if joined is not None and own is not None:
                    joined[rows] = own
        return _Piece(size, values, codes, untidy_codes)


def finish_columns(
    names: Sequence[str], builders: Sequence[ColumnBuilder], mark: str | None = None, likely_mark: str | None = None
) -> tuple[tuple[Column, ...], str]:
    """The columns, without those that have neither a name nor a value, and the decimal mark that most of them use.

    A column whose own text does not prove its mark (1,435) follows the others, else `likely_mark`.
    """
    own_marks = [mark or builder.own_mark() for builder in builders]
    proven = Counter(own for own in own_marks if own in (".", ","))
    usual = proven.most_common(1)[0][0] if proven else None
    kept = []
    for name, builder, own in zip(_tidied(names), builders, own_marks, strict=True):
        column = _finished(builder, name, own, usual, likely_mark)
        if name or not column.is_empty:
            kept.append(replace(column, named=bool(name)))
    return with_unique_names(kept), usual or "."


def _finished(builder: ColumnBuilder, name: str, own: str | None, usual: str | None, likely: str | None) -> Column:
    if not own and vocabulary.is_word(name, "count"):  # a count has no decimals, so 1.200 is thousands
        own = "," if any("." in text for text in builder.texts) else "."
    if known := own or usual:
        return builder.finish(name, known)
    if likely and any(likely in text for text in builder.texts[:_SAMPLE]):
        return builder.finish(name, likely, mark_is_assumed=True)
    return builder.finish(name, ".", mark_is_assumed=True)


def _are_exact(cells: Sequence[float | None]) -> bool:
    return bool(max(map(abs, filter(None, cells)), default=0) < _EXACT_INTEGERS)


def _tidied(texts: Sequence[str]) -> list[str]:
    stripped = list(map(str.strip, texts))
    return formula_guard.unguarded(stripped) if "'" in "".join(stripped) else stripped


def _plain_numbers(texts: Sequence[str], mark: str) -> Floats:
    def plain(text: str) -> float:
        try:
            return float(text)
        except ValueError:
            return math.nan

    if mark == ",":  # a point is then a thousands mark, which is left to the full parser
        texts = list(map(str.replace, map(str.replace, texts, repeat("."), repeat("_._")), repeat(","), repeat(".")))
    return np.fromiter(map(plain, texts), np.float64, len(texts))


def _is_wordy(texts: Sequence[str]) -> bool:
    """A quick look at a hundred texts, which spares parsing a million names."""
    return len(texts) > 200 and sum(map(numbers.is_number, texts[:: len(texts) // 100])) < 20
