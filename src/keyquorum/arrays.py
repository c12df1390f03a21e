"""Operations on many short lists held end to end in one NumPy array, which is how a batch of documents is kept."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Hashes = NDArray[np.uint64]


def offsets_of(sizes: Ints) -> Ints:
    """Where each list starts, and last where the final one ends."""
    offsets = np.zeros(len(sizes) + 1, dtype=np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`arange(start, start + size)` for each pair, joined."""
    offsets = offsets_of(sizes)
    joined: Ints = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes)
    return joined


def number_by_first_appearance(values: NDArray[Any]) -> tuple[Ints, Ints]:
    """A number for each value, shared by equal values, and the index at which each number first appears.

    The numbering does not depend on the values' sort order, so a document's results do not depend on its batch.
    """
    if not len(values):
        return np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64)
    order = np.argsort(values)
    ordered = values[order]
    run_starts = np.flatnonzero(np.concatenate(([True], ordered[1:] != ordered[:-1])))
    first = np.minimum.reduceat(order, run_starts)
    is_first = np.zeros(len(values), dtype=np.bool_)
    is_first[first] = True
    numbers = np.empty(len(values), dtype=np.int64)
    numbers[order] = np.repeat(np.cumsum(is_first)[first] - 1, np.diff(run_starts, append=len(values)))
    return numbers, np.flatnonzero(is_first)


def sum_by(groups: Ints, values: NDArray[Any], count: int) -> Floats:
    """The sum of the values in each of `count` groups."""
    return np.bincount(groups, weights=values, minlength=count).astype(np.float64, copy=False)


def find(sorted_values: NDArray[Any], wanted: NDArray[Any]) -> Ints:
    """The index of each wanted value, or -1."""
    if not len(sorted_values):
        return np.full(len(wanted), -1)
    at = np.minimum(np.searchsorted(sorted_values, wanted), len(sorted_values) - 1)
    return np.where(sorted_values[at] == wanted, at, -1)


def rank_within(offsets: Ints, scores: Floats) -> Ints:
    """Each score's place in its own list, from 0 for the highest. Ties go to the earlier."""
    ranks = np.empty(len(scores), dtype=np.int64)
    for start, end in pairwise(offsets.tolist()):
        ranks[start:end][np.argsort(-scores[start:end], kind="stable")] = np.arange(end - start)
    return ranks


def sigmoid(log_odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-log_odds.clip(-50, 50)))
    return chance
