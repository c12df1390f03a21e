"""What a learner is given, and what it gives back."""

from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats, Ints
from keyquorum.extraction.model import Model
from keyquorum.trees import Forest, Table


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    features: tuple[str, ...]
    table: Table
    document: Ints
    target: Floats
    """1 for a keyphrase and 0 for another candidate, or in between where it may be an unlabelled keyphrase."""
    weight: Floats
    start: Model | None
    """The model to start from. Its features are the first in `features`."""
    start_trees: Floats
    """What its trees give for each column, or zeros."""
    seed: int = 0
    threads: int = 1

    def as_two_classes(self) -> tuple[Ints, Ints, Floats]:
        """Column, class and weight, with an in-between column counted once in each class."""
        positive, negative = np.flatnonzero(self.target > 0), np.flatnonzero(self.target < 1)
        weights = np.append((self.weight * self.target)[positive], (self.weight * (1 - self.target))[negative])
        return np.append(positive, negative), np.repeat([1, 0], [len(positive), len(negative)]), weights


@dataclass(frozen=True, kw_only=True, eq=False)
class Fit:
    """Log-odds of `bias + weights · features + forest + start_share × the starting model's trees`."""

    setting: str
    weights: Floats
    bias: float
    forest: Forest
    start_share: float = 0.0

    def log_odds(self, table: Table, start_trees: Floats) -> Floats:
        linear: Floats = self.bias + self.weights.astype(np.float32) @ table
        return linear + self.start_share * start_trees + self.forest.predict(table)


def standardise(columns: Floats, weight: Floats) -> tuple[Floats, Floats, Floats]:
    """The rows with mean 0 and deviation 1, and the means and deviations that they had."""
    mean = np.average(columns, axis=1, weights=weight)
    deviation = np.sqrt(np.average((columns - mean[:, None]) ** 2, axis=1, weights=weight))
    deviation[deviation < 1e-9] = 1
    return (columns - mean[:, None]) / deviation[:, None], mean, deviation
