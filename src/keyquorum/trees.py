"""Scoring rows with stored decision trees, in NumPy alone."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.archive import Arrays
from keyquorum.arrays import Floats, Ints

MAX_DEPTH = 5
_LEAVES = 2**MAX_DEPTH
_SPLITS = _LEAVES - 1
_CELLS_AT_ONCE = 80_000

Table = NDArray[np.float32]
"""A row for each feature and a column for each item. No value is NaN."""


def _masks_without_left_leaves() -> NDArray[np.uint32]:
    masks = []
    for depth in range(MAX_DEPTH):
        width = _LEAVES >> depth
        masks += [~(((1 << width // 2) - 1) << place * width) & (2**_LEAVES - 1) for place in range(2**depth)]
    return np.array(masks, dtype=np.uint32)


@dataclass(frozen=True, eq=False)
class Forest:
    """Complete binary trees, one a row, whose values add up. Node `n` has the children `2n + 1` and `2n + 2`."""

    feature: NDArray[np.int16]
    threshold: NDArray[np.float32]
    """An item goes right when its feature is at least this. Infinite where a branch has already ended."""
    value: NDArray[np.float32]
    """Of every node, the leaves last. An inner node has the mean over the training items that reached it."""

    def __len__(self) -> int:
        return len(self.feature)

    def __getitem__(self, trees: slice) -> "Forest":
        return Forest(self.feature[trees], self.threshold[trees], self.value[trees])

    def __add__(self, other: "Forest") -> "Forest":
        return Forest(*(np.concatenate([getattr(self, part.name), getattr(other, part.name)]) for part in fields(self)))

    def scaled(self, factor: float) -> "Forest":
        return replace(self, value=self.value * np.float32(factor))

    def predict(self, table: Table) -> Floats:
        """The sum over the trees, by the QuickScorer method (Lucchese et al., 2015).

        Each test that sends an item right rules out the leaves to its left. One look-up for each feature gives what
        it rules out in all the trees, and an item ends in the first leaf that is left.
        """
        total = np.zeros(table.shape[1])
        if not len(self):
            return total
        bins = [(masks, np.searchsorted(cuts, table[feature], "right")) for feature, cuts, masks in self._lookups]
        leaves = self.value[:, _SPLITS:].ravel()
        before_first_leaf = np.arange(len(self)) * _LEAVES - 1
        step = max(_CELLS_AT_ONCE // len(self), 1)
        for start in range(0, len(total), step):
            items = slice(start, start + step)
            alive = np.full((len(total[items]), len(self)), 2**_LEAVES - 1, dtype=np.uint32)
            for masks, item_bins in bins:
                alive &= masks.take(item_bins[items], axis=0)
            total[items] = leaves.take(np.bitwise_count(alive ^ (alive - 1)) + before_first_leaf).sum(axis=1)
        return total

    @cached_property
    def _lookups(self) -> list[tuple[int, Floats, NDArray[np.uint32]]]:
        """For each feature: its thresholds, and the leaves of each tree still possible once n of them are passed."""
        tree, node = np.nonzero(np.isfinite(self.threshold))
        features, thresholds, node_masks = (
            self.feature[tree, node],
            self.threshold[tree, node],
            _masks_without_left_leaves(),
        )
        lookups = []
        for feature in sorted(set(features.tolist())):
            own = features == feature
            cuts, cut = np.unique(thresholds[own], return_inverse=True)
            masks = np.full((len(cuts) + 1, len(self)), 2**_LEAVES - 1, dtype=np.uint32)
            np.bitwise_and.at(masks, (cut + 1, tree[own]), node_masks[node[own]])
            lookups.append((feature, cuts, np.bitwise_and.accumulate(masks)))
        return lookups

    def contributions(self, table: Table) -> Floats:
        """How far each feature's tests moved each item from the trees' mean, in the shape of the table."""
        moved = np.zeros(table.shape)
        item, tree = np.arange(table.shape[1])[:, None], np.arange(len(self))
        node: Ints = np.zeros((table.shape[1], len(self)), dtype=np.int64)
        for _ in range(MAX_DEPTH):
            feature = self.feature[tree, node]
            child = 2 * node + 1 + (table[feature, item] >= self.threshold[tree, node])
            np.add.at(moved, (feature, item), self.value[tree, child] - self.value[tree, node])
            node = child
        return moved

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}/{part.name}": getattr(self, part.name) for part in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str, feature_count: int) -> "Forest":
        forest = cls(*(arrays[f"{prefix}/{part.name}"] for part in fields(cls)))
        shapes = [(len(forest), _SPLITS)] * 2 + [(len(forest), _SPLITS + _LEAVES)]
        if [forest.feature.shape, forest.threshold.shape, forest.value.shape] != shapes:
            raise ValueError("its trees have the wrong shape")
        if ((forest.feature < 0) | (forest.feature >= feature_count)).any() or not np.isfinite(forest.value).all():
            raise ValueError("its trees have impossible values")
        return forest

    @classmethod
    def blank(cls, count: int = 0) -> "Forest":
        """Trees that give 0."""
        return cls(
            np.zeros((count, _SPLITS), dtype=np.int16),
            np.full((count, _SPLITS), np.inf, dtype=np.float32),
            np.zeros((count, _SPLITS + _LEAVES), dtype=np.float32),
        )

    @classmethod
    def of_steps(cls, feature: int, cuts: Sequence[float], rises: Sequence[float]) -> "Forest":
        """A staircase in one feature, which rises by each amount from its cut on."""
        forest = cls.blank(len(cuts))
        forest.feature[:, 0] = feature
        forest.threshold[:, 0] = cuts
        for depth in range(1, MAX_DEPTH + 1):
            forest.value[:, 2**depth - 1 + 2 ** (depth - 1)] = rises
        return forest

    @classmethod
    def from_xgboost(cls, booster: Any, features: Sequence[int] | None = None) -> "Forest":
        """A booster's trees, without its base score. `features` gives the table row of each column it was fitted on."""
        trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
        forest = cls.blank(len(trees))
        for row, tree in enumerate(trees):
            forest._copy_branch(row, 0, tree, 0)
        if features is not None:
            forest.feature[:] = np.array(features)[forest.feature]
        return forest

    def _copy_branch(self, row: int, node: int, tree: dict[str, list[Any]], source: int) -> float:
        left, right = tree["left_children"][source], tree["right_children"][source]
        # XGBoost keeps a leaf's value where an inner node has its threshold.
        value: float = tree["split_conditions"][source]
        if left >= 0:
            self.feature[row, node], self.threshold[row, node] = tree["split_indices"][source], value
            share = tree["sum_hessian"][left] / (tree["sum_hessian"][left] + tree["sum_hessian"][right])
            value = share * self._copy_branch(row, 2 * node + 1, tree, left)
            value += (1 - share) * self._copy_branch(row, 2 * node + 2, tree, right)
        elif node < _SPLITS:
            self._copy_branch(row, 2 * node + 1, tree, source)
        self.value[row, node] = value
        return value
