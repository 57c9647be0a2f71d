"""Sorting orders, from NumPy's plain sort, which is several times as fast as its argsort."""

import numpy as np

from cutline.stats.cases import BLOCK, Codes, Floats, Ints, Mask
from cutline.work.parallel import each

_FEWEST_TO_PACK = 50_000
_FEWEST_TO_SHARE = 500_000
_MOST_UNSPLIT = 0.65  # of all the values; below this, splitting costs what it saves
_ALL_BUT_SIGN = np.int64(2**63 - 1)


def sort_each(arrays: list[Floats]) -> None:
    """In place. An array with most of the values is first split at a rank, so that two cores have equal work."""
    total = sum(map(len, arrays))
    *smaller, largest = sorted(arrays, key=len)
    half = total // 2
    if total >= _FEWEST_TO_SHARE and _MOST_UNSPLIT * total < len(largest):
        largest.partition(half)
        arrays = [largest[:half], largest[half:], *smaller]
    each(np.ndarray.sort, arrays, total)


def sorted_with_order(values: Floats, chosen: Mask | None = None) -> tuple[Floats, Ints]:
    """The values, or the chosen ones, ascending; and where each came from."""
    order = np.arange(len(values)) if chosen is None else np.flatnonzero(chosen)
    if len(order) < _FEWEST_TO_PACK:
        order = order[values[order].argsort()]
        return values[order], order
    # Each place is sorted with its value's leading bits in front of it.
    values, place_mask = np.ascontiguousarray(values, dtype=np.float64), (1 << len(values).bit_length()) - 1
    for start in range(0, len(order), BLOCK):
        places = order[start : start + BLOCK]
        places |= _sorting_alike((values.take(places) + 0.0).view(np.int64)) & ~place_mask
    order.sort()
    order &= place_mask
    ordered = values.take(order)
    _mend(ordered, order, place_mask)
    return ordered, order


def _sorting_alike(bits: Ints) -> Ints:
    """Turns the bits of floats into integers that sort as the floats do, and those back again."""
    return bits ^ (bits >> 63 & _ALL_BUT_SIGN)


def _mend(ordered: Floats, order: Ints, given_up: int) -> None:
    """Values that differ only in the bits given up are neighbours, and may be the wrong way round."""
    wrong = np.flatnonzero(ordered[1:] < ordered[:-1])
    runs = np.unique(_sorting_alike((ordered[wrong] + 0.0).view(np.int64)) & ~given_up, sorted=True)
    starts, ends = (ordered.searchsorted(_sorting_alike(keys).view(np.float64)) for keys in (runs, runs + given_up + 1))
    lengths = ends - starts
    places = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    mended = places[ordered[places].argsort()]
    ordered[places], order[places] = ordered[mended], order[mended]


def stable_order(codes: Codes) -> Ints:
    """By code, and within each by place."""
    shift = len(codes).bit_length()
    keys = codes.astype(np.int64) << shift | np.arange(len(codes))
    keys.sort()
    return keys & ((1 << shift) - 1)
