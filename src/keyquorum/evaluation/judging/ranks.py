"""Rank correlations under many weightings at once.

`weights` has a row for each item and a column for each resample, and says how often the item was drawn. The result
is what SciPy gives on the items repeated so often, or NaN where one side is constant.
"""

from collections.abc import Iterator

import numpy as np

from keyquorum.arrays import Floats, Ints

_PAIRS_AT_ONCE = 1 << 22
_CELLS_AT_ONCE = 1 << 19


def _levels(values: Floats) -> Ints:
    """Equal for values that differ only by the rounding of a mean."""
    return np.unique(np.round(values / (np.abs(values).max() or 1), 12), return_inverse=True)[1]


def totals(keys: Ints, weights: Floats) -> Floats:
    """The sum of the rows of each key that occurs, in the keys' order."""
    order = np.argsort(keys, kind="stable")
    edges = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return np.add.reduceat(weights[order], edges)


def _quotient(products: Floats, first: Floats, second: Floats) -> Floats:
    scale = np.sqrt(first * second)
    quotients: Floats = np.divide(products, scale, out=np.full(len(scale), np.nan), where=scale > 0)
    return quotients.clip(-1, 1)


def _centred_ranks(sizes: Floats) -> Floats:
    reached = sizes.cumsum(axis=0)
    ranks: Floats = reached - (sizes + reached[-1]) / 2
    return ranks


def spearman(x: Floats, y: Floats, owners: Ints, weights: Floats) -> Floats:
    """Here `weights` has a row for each owner, such as a document, whose items are drawn together."""
    x_levels, y_levels = _levels(x), _levels(y)
    width = y_levels.max() + 1
    # Items that tie on both sides are one cell. Most metrics have few, and then one product gives their sizes.
    cells, cell = np.unique(x_levels * width + y_levels, return_inverse=True)
    blocks: Iterator[Floats]
    if len(cells) * len(weights) <= _PAIRS_AT_ONCE // 4:
        owned = np.bincount(cell * len(weights) + owners, minlength=len(cells) * len(weights))
        blocks = (owned.reshape(len(cells), -1).astype(np.float64) @ each for each in _blocks(weights, len(cells)))
    else:
        blocks = (totals(cell, each[owners]) for each in _blocks(weights, len(x)))
    return np.concatenate([_spearman_of_cells(cells // width, cells % width, sizes) for sizes in blocks])


def _blocks(weights: Floats, rows: int) -> list[Floats]:
    return np.array_split(weights, min(1 + rows * weights.shape[1] // _CELLS_AT_ONCE, weights.shape[1]), axis=1)


def _spearman_of_cells(x: Ints, y: Ints, sizes: Floats) -> Floats:
    x_sizes, y_sizes = totals(x, sizes), totals(y, sizes)
    x_ranks, y_ranks = _centred_ranks(x_sizes), _centred_ranks(y_sizes)
    return _quotient(
        np.einsum("ib,ib,ib->b", sizes, x_ranks[x], y_ranks[y]),
        np.einsum("ib,ib,ib->b", x_sizes, x_ranks, x_ranks),
        np.einsum("ib,ib,ib->b", y_sizes, y_ranks, y_ranks),
    )


def kendall(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Tau-b."""
    x_levels, y_levels = _levels(x), _levels(y)
    concordance = np.zeros(weights.shape[1])
    for rows in np.array_split(np.arange(len(x)), 1 + len(x) ** 2 // _PAIRS_AT_ONCE):
        signs = np.sign(x_levels[rows, None] - x_levels) * np.sign(y_levels[rows, None] - y_levels)
        concordance += (weights[rows] * (signs.astype(np.float64) @ weights)).sum(axis=0)
    pairs = weights.sum(axis=0) ** 2
    return _quotient(concordance, *(pairs - (totals(each, weights) ** 2).sum(axis=0) for each in (x_levels, y_levels)))


def kendall_of_means(x: Floats, y: Floats, owners: Ints, weights: Floats) -> Floats:
    """Tau-b between the owners' means. An owner that a resample lacks is in none of its pairs."""
    sizes = totals(owners, weights)
    signs = []
    for values in (x, y):
        means = totals(owners, weights * values[:, None]) / sizes.clip(1) / (np.abs(values).max() or 1)
        signs.append(np.sign(np.round(means[:, None] - means, 12)) * (sizes[:, None] * sizes > 0))
    ours, theirs = signs
    return _quotient(*(each.sum(axis=(0, 1)) for each in (ours * theirs, ours**2, theirs**2)))
