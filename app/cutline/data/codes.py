"""Arrays of small integer codes, worked on in blocks so that no widened copy of a long column is made."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cutline.work.parallel import each

Codes = NDArray[np.integer]  # -1 where missing
_Result = TypeVar("_Result")

_BLOCK = 1 << 18
_SAMPLE = 1_000
_FEW = 8  # up to so many values, a pass for each beats counting or searching


def code_type(size: int) -> np.dtype[np.signedinteger]:
    """The smallest type that holds -1 to `size`."""
    return np.min_scalar_type(-size - 1)


def blocks(length: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, length, _BLOCK))


def _for_blocks(work: Callable[[slice], _Result], length: int) -> list[_Result]:
    return each(work, list(blocks(length)), length)


def recode(codes: Codes, new: Sequence[int] | Codes) -> Codes:
    """Code i becomes new[i]; missing stays missing."""
    lookup = np.append(np.asarray(new, dtype=np.int64), -1)
    kind = code_type(int(lookup.max()) + 1)
    if np.array_equal(lookup[:-1], np.arange(len(new))):
        return codes.astype(kind, copy=False)
    return looked_up(lookup.astype(kind), codes)


def looked_up(lookup: NDArray[Any], codes: Codes) -> NDArray[Any]:
    """`lookup[codes]`, on every core."""
    result = np.empty(len(codes), lookup.dtype)
    _for_blocks(lambda block: lookup.take(codes[block], out=result[block], mode="wrap"), len(codes))
    return result


def tally(codes: Codes, size: int) -> NDArray[np.int64]:
    """How often each of the codes 0 to size - 1 occurs."""
    if size <= _FEW:
        return np.array([np.count_nonzero(codes == code) for code in range(size)], dtype=np.int64)
    counts = np.zeros(size + 1, dtype=np.int64)
    for block in blocks(len(codes)):
        counts += np.bincount(codes[block].astype(np.intp) + 1, minlength=size + 1)
    return counts[1:]


def encode_numbers(values: NDArray[np.float64]) -> tuple[NDArray[np.float64], Codes]:
    """The distinct numbers in rising order, and each value's place among them."""
    distinct = _distinct(values[:_SAMPLE])
    if len(distinct) <= _FEW:  # the start usually shows all the classes
        codes = _places_among_few(values, distinct)
        strangers = values[codes < 0]
        if np.isnan(strangers).all():
            return distinct, codes
    distinct = _distinct(np.concatenate(_for_blocks(lambda block: np.unique(values[block]), len(values))))
    if len(distinct) <= _FEW:
        return distinct, _places_among_few(values, distinct)
    codes = np.empty(len(values), code_type(len(distinct)))

    def encode(block: slice) -> None:
        codes[block] = np.where(np.isnan(values[block]), -1, np.searchsorted(distinct, values[block]))

    _for_blocks(encode, len(values))
    return distinct, codes


def _distinct(values: NDArray[np.float64]) -> NDArray[np.float64]:
    distinct: NDArray[np.float64] = np.unique(values)
    return distinct[~np.isnan(distinct)]


def _places_among_few(values: NDArray[np.float64], known: NDArray[np.float64]) -> Codes:
    """-1 for any other value."""
    codes = np.full(len(values), -1, np.int8)

    def encode(block: slice) -> None:
        for step, number in enumerate(known, 1):
            codes[block] += (values[block] == number) * np.int8(step)

    _for_blocks(encode, len(values))
    return codes


def first_seen(values: NDArray[np.number]) -> tuple[NDArray[np.bool_], Codes]:
    """Which values are the first of their kind, and for each value the place of its kind among those."""
    order = values.argsort()
    ordered = values.take(order)
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    firsts = np.minimum.reduceat(order, starts)
    is_first = np.zeros(len(values), bool)
    is_first[firsts] = True
    places = np.empty(len(values), code_type(len(values)))
    ranks = np.cumsum(is_first, dtype=places.dtype).take(firsts) - 1
    places[order] = np.repeat(ranks, np.diff(starts, append=len(values)))
    return is_first, places
