"""Many short lists of row numbers, held end to end so that a whole collection is scored at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.arrays import Bools, Floats, Ints, offsets_of, ranges, sum_by


@dataclass(frozen=True, eq=False)
class Lists:
    """List `i` is the next `sizes[i]` entries of `rows`. Each entry has a weight."""

    sizes: Ints
    rows: Ints
    weights: Floats

    @classmethod
    def consecutive(cls, sizes: Sequence[int] | Ints) -> "Lists":
        """Lists that hold the rows 0, 1, 2… in order."""
        counts = np.asarray(sizes, dtype=np.int64)
        total = int(counts.sum())
        return cls(counts, np.arange(total), np.ones(total))

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> list[int]:
        rows: list[int] = self.rows[self.offsets[index] : self.offsets[index + 1]].tolist()
        return rows

    @cached_property
    def offsets(self) -> Ints:
        return offsets_of(self.sizes)

    @cached_property
    def owners(self) -> Ints:
        """The list that each entry is in."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def positions(self) -> Ints:
        """Each entry's place in its list, from 0."""
        return np.arange(len(self.rows)) - self.offsets[self.owners]

    def take(self, which: Ints) -> "Lists":
        """The chosen lists. One may be chosen several times."""
        entries = ranges(self.offsets[which], self.sizes[which])
        return Lists(self.sizes[which], self.rows[entries], self.weights[entries])

    def keep(self, wanted: Bools) -> "Lists":
        """The same lists with only the wanted entries."""
        return Lists(np.bincount(self.owners[wanted], minlength=len(self)), self.rows[wanted], self.weights[wanted])

    def sorted_by(self, values: NDArray[Any]) -> "Lists":
        """Each list in ascending order of its entries' values. Ties keep their order."""
        order = np.lexsort((values, self.owners))
        return Lists(self.sizes, self.rows[order], self.weights[order])

    def total(self, values: NDArray[Any]) -> Floats:
        """Each list's sum of its entries' values."""
        return sum_by(self.owners, values, len(self))

    def running_total(self, values: NDArray[Any]) -> Floats:
        """For each entry, the sum of its list's values up to and including its own."""
        sums = np.concatenate(([0.0], np.cumsum(values)))
        running: Floats = sums[1:] - sums[self.offsets[self.owners]]
        return running


def ratio(numerators: NDArray[Any], denominators: NDArray[Any]) -> Floats:
    """The quotients, with 0 where there is nothing to divide by."""
    quotients = np.zeros(np.broadcast_shapes(np.shape(numerators), np.shape(denominators)))
    np.divide(numerators, denominators, out=quotients, where=denominators > 0)
    return quotients


def mean_of(values: NDArray[Any] | Sequence[float]) -> float | None:
    """The mean, or None when there are no values."""
    return float(np.mean(values)) if len(values) else None
