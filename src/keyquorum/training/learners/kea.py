"""KEA (Witten et al., 1999): naive Bayes on features that are cut into ranges by Fayyad and Irani's MDL rule."""

import numpy as np

from keyquorum.arrays import Floats, sum_by
from keyquorum.training.learners.problem import Fit, Problem
from keyquorum.trees import Forest

FEATURES = ("tfidf", "first_position")


def fit_kea(problem: Problem) -> list[Fit]:
    by_class = np.stack([problem.weight * (1 - problem.target), problem.weight * problem.target])
    totals = by_class.sum(axis=1)
    bias, forest = float(np.log((totals[1] + 1) / (totals[0] + 1))), Forest.blank()
    for row, values in enumerate(problem.table):
        distinct, place = np.unique(values, return_inverse=True)
        counts = np.stack([sum_by(place, weights, len(distinct)) for weights in by_class])
        cuts = _cuts(counts, 0)
        in_range = np.add.reduceat(counts, [0, *cuts], axis=1) + 1
        likelihood = in_range / in_range.sum(axis=1, keepdims=True)
        evidence = np.log(likelihood[1] / likelihood[0])
        bias += evidence[0]
        forest += Forest.of_steps(row, distinct[cuts].tolist(), np.diff(evidence).tolist())
    return [Fit(setting="MDL ranges", weights=np.zeros(len(problem.features)), bias=bias, forest=forest)]


def _entropy(counts: Floats) -> Floats:
    shares = counts / counts.sum(axis=0)
    entropy: Floats = -(shares * np.log2(np.maximum(shares, 1e-300))).sum(axis=0)
    return entropy


def _cuts(counts: Floats, first: int) -> list[int]:
    """Where ranges begin, given the weight of each class (rows) at each value (columns)."""
    if counts.shape[1] < 2:
        return []
    whole = counts.sum(axis=1)
    left = counts.cumsum(axis=1)[:, :-1]
    right = counts[:, ::-1].cumsum(axis=1)[:, -2::-1]
    total = whole.sum()
    gains = _entropy(whole) - (left.sum(axis=0) * _entropy(left) + right.sum(axis=0) * _entropy(right)) / total
    best = int(gains.argmax())
    whole_cost, left_cost, right_cost = (
        np.count_nonzero(part) * _entropy(part) for part in (whole, left[:, best], right[:, best])
    )
    description = np.log2(max(3 ** int(np.count_nonzero(whole)) - 2, 1)) - (whole_cost - left_cost - right_cost)
    if gains[best] <= (np.log2(max(total - 1, 2)) + description) / total:
        return []
    cut = best + 1
    return [*_cuts(counts[:, :cut], first), first + cut, *_cuts(counts[:, cut:], first + cut)]
