"""Arrays as .npy streams, and long lists of text as two arrays."""

import io
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from cutline.data import limits

Array = NDArray[Any]

_BLOCK_BYTES = 1 << 20
_BLOCK_TEXTS = 1 << 14  # small enough never to hold the interpreter's lock for a frame


class Damaged(Exception):
    """What is wrong with a project, as a clause."""


def require(holds: object, fault: str) -> None:
    if not holds:
        raise Damaged(fault)


class EncodedTexts:
    """Texts as they will be written. They are encoded a block at a time, so that saving makes no copy of them."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        sizes = (map(len, block if "".join(block).isascii() else map(_encoded, block)) for block in self._blocks())
        ends = np.fromiter(chain.from_iterable(sizes), np.int64, len(texts))
        self.nbytes = int(np.cumsum(ends, out=ends)[-1])
        self.ends = ends.astype(np.int32) if self.nbytes < 2**31 else ends

    def __iter__(self) -> Iterator[bytes]:
        return (_encoded("".join(block)) for block in self._blocks())

    def _blocks(self) -> Iterator[list[str]]:
        rest, step = iter(self._texts), _BLOCK_BYTES * len(self._texts) // (limits.text_bytes(self._texts) + 1) + 1
        return iter(lambda: list(islice(rest, min(step, _BLOCK_TEXTS))), [])


def write_array(file: IO[bytes], array: Array | EncodedTexts, advance: Callable[[int], None]) -> None:
    blocks: Iterable[bytes | memoryview]
    if isinstance(array, EncodedTexts):
        header, blocks = {"descr": "|u1", "fortran_order": False, "shape": (array.nbytes,)}, array
    else:
        header, blocks = dict(npy.header_data_from_array_1_0(array)), _blocks(array)
    npy.write_array_header_1_0(file, header)
    for block in blocks:
        file.write(block)
        advance(len(block))


def read_array(file: IO[bytes], size: int, advance: Callable[[int], None]) -> Array:
    """Unlike NumPy's reader, this believes no header that disagrees with the stream's `size`, and can be cancelled."""
    require(npy.read_magic(file) == (1, 0), "an array is in an unknown form")
    length = file.read(2)
    shape, by_columns, dtype = _parsed_header(length + file.read(int.from_bytes(length, "little")))
    require(dtype.kind in "biuf", "an array holds something other than numbers")
    require(math.prod(shape) * dtype.itemsize == size - file.tell(), "an array has the wrong length")
    array = np.empty(shape, dtype, "F" if by_columns else "C")
    for block in _blocks(array):
        block[:] = file.read(len(block))
        advance(len(block))
    return array.astype(dtype.newbyteorder("="), copy=False)


@lru_cache(maxsize=64)
def _parsed_header(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Parsing takes longer than reading a small array, and a table's columns share a few headers."""
    return npy.read_array_header_1_0(io.BytesIO(header))


def _blocks(array: Array) -> Iterator[memoryview]:
    content = array.ravel("F" if array.flags.f_contiguous else "C").view(np.uint8).data
    return (content[start : start + _BLOCK_BYTES] for start in range(0, len(content), _BLOCK_BYTES))


class StoredTexts(Sequence[str]):
    """Texts end to end in UTF-8, so that a million ids open without making a million strings."""

    def __init__(self, utf8: Array, ends: Array) -> None:
        self.utf8, self.ends = utf8, ends

    def check(self) -> None:
        utf8, ends, fault = self.utf8, self.ends, "a column’s texts are garbled"
        require(utf8.dtype == np.uint8 and ends.dtype.kind == "i" and utf8.ndim == ends.ndim == 1 and len(ends), fault)
        require(ends[0] >= 0 and ends[-1] == len(utf8) and (ends[1:] >= ends[:-1]).all(), fault)
        if utf8.max(initial=0) >= 0x80:
            cuts = [0, *ends[::_BLOCK_TEXTS].tolist(), len(utf8)]
            for start, stop in pairwise(cuts):
                _decoded(utf8[start:stop].tobytes())
            require((utf8[ends[ends < len(utf8)]] >> 6 != 0b10).all(), fault)  # no text starts inside a character

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        return _decoded(self.utf8[self.ends[place - 1] if place else 0 : self.ends[place]].tobytes())

    def __iter__(self) -> Iterator[str]:
        start = 0
        for first in range(0, len(self), _BLOCK_TEXTS):
            ends = (self.ends[first : first + _BLOCK_TEXTS] - start).tolist()
            content = self.utf8[start : start + ends[-1]].tobytes()
            yield from [_decoded(content[begin:end]) for begin, end in pairwise([0, *ends])]
            start += ends[-1]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decoded(content: bytes) -> str:
    return content.decode("utf-8", "surrogatepass")
