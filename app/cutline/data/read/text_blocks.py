"""A text file as UTF-8, in blocks of whole lines."""

import codecs
import re
from collections.abc import Iterator
from functools import cached_property

from cutline.data import limits
from cutline.data.read.stored import KINDS_READ, Stored
from cutline.text import formats
from cutline.text.problems import Problem

_DECLARED = re.compile(rb'"?sep=([ -~\t])"?[;,\t]*(?=\r?\n)', re.IGNORECASE)
_MARGIN = re.compile(rb"^ *##?>?(?: |(?=\r?$))", re.MULTILINE)  # of R's output, knitted or commented out
# Each block's size in bytes, and the lines that it should hold however long they are.
_HEAD = (1 << 18, 25)  # shows the layout
_BODY = (1 << 20, 1_000)
_TAIL = (1 << 15, 25)  # holds any footer
_LARGEST_BLOCK = 1 << 23
_MOST_HEAD_LINES = 5_000  # since the head is read the slow way


class TextBlocks:
    """Gives each block with the share of the file read so far, which is 1 only for the last."""

    def __init__(self, stored: Stored, encoding: str) -> None:
        self._stored, self._encoding = stored, encoding

    @cached_property
    def declared_separator(self) -> str | None:
        """By a first line such as sep=; which Excel obeys."""
        declared = _DECLARED.match(next(self._decoded(), (b"", 1.0))[0])
        return declared[1].decode() if declared else None

    def __iter__(self) -> Iterator[tuple[bytes, float]]:
        rest = b""
        for number, (data, share) in enumerate(self._decoded()):
            if not number and (declared := _DECLARED.match(data)):
                data = data[declared.end() :]
            rest += data
            end = _end_of_lines(rest)
            self._check_line(len(rest) - end)
            if share == 1:
                yield rest if number else _without_margin(rest), share
            elif end:
                yield rest[:end], share
                rest = rest[end:]

    def _check_line(self, size: int) -> None:
        if size > limits.MOST_LINE_BYTES:
            raise Problem(
                f"{formats.quoted(self._stored.name)} has a line of more than "
                f"{formats.count(limits.MOST_LINE_BYTES)} characters, so it is not a table.",
                KINDS_READ,
            )

    def _decoded(self) -> Iterator[tuple[bytes, float]]:
        stored, encoding = self._stored, self._encoding
        decoder = None if encoding == "utf-8" else codecs.getincrementaldecoder(encoding)(errors="replace")
        done = 0
        with stored.open() as file:
            while data := file.read(self._next_size(done)):
                try:
                    text = decoder.decode(data).encode(errors="replace") if decoder else data
                except UnicodeError:  # UTF-16 without its mark
                    what = f"{formats.quoted(stored.name)} is not {encoding}."
                    raise Problem(what, "Choose another encoding.") from None
                text = text if done else text.removeprefix(codecs.BOM_UTF8)
                done += len(data)
                yield text, done / stored.size

    def _next_size(self, done: int) -> int:
        left, tail = self._stored.size - done, self._size_of(_TAIL)
        size = self._size_of(_BODY) if done else self._head_size()
        return left if left < 2 * tail or (not done and left < size + tail) else min(size, left - tail)

    def _head_size(self) -> int:
        size, stored = self._size_of(_HEAD), self._stored
        return size if stored.size < 2 * size else min(size, _MOST_HEAD_LINES * stored.size // stored.lines)

    def _size_of(self, block: tuple[int, int]) -> int:
        least, lines = block
        line = self._stored.size // self._stored.lines if self._stored.lines > 1 else 0
        return min(max(least, lines * line), _LARGEST_BLOCK)


def _without_margin(text: bytes) -> bytes:
    has_margin = all(_MARGIN.match(line) for line in text.splitlines() if line.strip())
    return _MARGIN.sub(b"", text) if has_margin else text


def _end_of_lines(data: bytes) -> int:
    """A return that is the very last byte may be half of a line's end."""
    return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
