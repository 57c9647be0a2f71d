"""Dealing cases at random into two halves, in a way that the order of the rows cannot change."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cutline.stats.cases import Amounts, Cases, Codes
from cutline.stats.intervals import SEED

MOST_SEARCHED = 100_000  # rows in a half; any beyond serve only to confirm
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Halves(NamedTuple):
    """An entry for each row, or two where a row that counts several cases was dealt to both halves."""

    rows: Codes | None  # None where the entries are the rows
    cases: Cases
    sides: Codes  # 0 or 1 for a half, and more for neither


def shuffled(contents: Iterable[Amounts], cases: Cases) -> Codes:
    """The rows in a seeded random order. Rows that are alike in all `contents` may trade places, and no others."""
    return _shuffled(_keys(contents, cases))


def halves(contents: Iterable[Amounts], cases: Cases) -> Halves:
    """A cluster is never divided."""
    keys = _keys(contents, cases)
    parts = max(2, -(-len(keys) // MOST_SEARCHED))
    if cases.clusters is not None:
        _, clusters = np.unique(cases.clusters, return_inverse=True)
        sums = np.zeros(int(clusters.max()) + 1, np.uint64)
        np.add.at(sums, clusters, keys)
        return Halves(None, cases, _dealt(sums, parts)[clusters])
    if cases.counts is None:
        return Halves(None, cases, _dealt(keys, parts))
    order = _shuffled(keys)
    first = np.random.default_rng(SEED).binomial(cases.counts[order], 0.5)
    counts = np.concatenate([first, cases.counts[order] - first])
    rows, sides = np.tile(order, 2)[counts > 0], np.repeat([0, 1], len(order))[counts > 0]
    return Halves(rows, replace(cases.take(rows), counts=counts[counts > 0]), sides)


def _keys(contents: Iterable[Amounts], cases: Cases) -> NDArray[np.uint64]:
    """A hash of each row."""
    arrays = [*contents, *(each for each in (cases.weights, cases.counts) if each is not None)]
    keys = np.zeros(len(arrays[0]), np.uint64)
    for values in arrays:
        keys += values.view(f"u{values.itemsize}")
        keys *= _MIXER
        if values.itemsize > 1:  # a product carries a float's leading bits nowhere
            keys ^= keys >> np.uint64(32)
    return (keys ^ (keys >> np.uint64(32))) * _MIXER


def _shuffled(keys: NDArray[np.uint64]) -> Codes:
    return np.random.default_rng(SEED).permutation(np.argsort(keys))


def _dealt(keys: NDArray[np.uint64], parts: int) -> Codes:
    sides = np.empty(len(keys), np.int16)
    sides[_shuffled(keys)] = np.arange(len(keys)) % parts
    return sides
