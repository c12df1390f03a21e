"""Statistics per document, from which a score follows by summing. That makes resampling and sub-collections cheap."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from keyquorum.arrays import Bools, Floats, Ints
from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.lists import mean_of, ratio

Fraction = tuple[Floats, Floats | Ints]
"""A numerator and a denominator for each case."""


def combine(sums: Floats) -> Floats:
    """The scores for sums whose last axis holds one fraction, or the two whose harmonic mean is wanted."""
    first = ratio(sums[..., 0], sums[..., 1])
    if sums.shape[-1] == 4:
        second = ratio(sums[..., 2], sums[..., 3])
        first = ratio(2 * first * second, first + second)
    # Sums of partial credits can pass 1 by a rounding error.
    return np.minimum(first, 1.0)


def case_scores(fractions: Sequence[Fraction]) -> Floats:
    return combine(np.column_stack([column for fraction in fractions for column in fraction]).astype(np.float64))


@dataclass(frozen=True, eq=False)
class Tally:
    """One metric for one system in one scenario. Every array has a row for each document."""

    sums: Floats
    cases: Ints
    """How many sets of references the document was scored against. With none, it does not count."""
    deviations: Floats
    """The standard deviation of the score over those sets, where there are several."""
    obstacles: Mapping[str, Bools] = field(default_factory=dict)
    """Reasons why the metric cannot be computed, each with the documents that it applies to."""
    threshold: float | None = None

    @classmethod
    def of(cls, cases: Cases, fractions: Sequence[Fraction], *, micro: bool) -> "Tally":
        columns = [column for fraction in fractions for column in fraction]
        scores = case_scores(fractions)
        means, counts = cases.mean_per_document(scores), cases.per_document
        sums = [cases.sum_per_document(column) for column in columns] if micro else [means, counts > 0]
        squares = cases.sum_per_document((scores - means[cases.documents]) ** 2)
        return cls(np.column_stack(sums).astype(np.float64), counts, np.sqrt(ratio(squares, counts - 1)))

    @classmethod
    def of_values(cls, values: Floats, counts: Bools) -> "Tally":
        """The mean of one value from 0 to 1 for each document that counts."""
        sums = np.column_stack([np.where(counts, values, 0.0), counts])
        return cls(sums, counts.astype(np.int64), np.zeros(len(values)))

    def take(self, documents: Ints) -> "Tally":
        obstacles = {reason: where[documents] for reason, where in self.obstacles.items()}
        return replace(
            self,
            sums=self.sums[documents],
            cases=self.cases[documents],
            deviations=self.deviations[documents],
            obstacles=obstacles,
        )

    @property
    def obstacle(self) -> str | None:
        """Why there is no score, if there is none."""
        if not self.cases.any():
            return "no document has references to score against"
        return next((reason for reason, where in self.obstacles.items() if where.any()), None)

    @property
    def score(self) -> float | None:
        return None if self.obstacle else float(combine(self.sums.sum(axis=0)))

    @property
    def deviation(self) -> float | None:
        """The mean, over documents with several sets of references, of the score's standard deviation over them."""
        return None if self.obstacle else mean_of(self.deviations[self.cases > 1])

    @property
    def by_document(self) -> Floats:
        return combine(self.sums)

    @property
    def scored(self) -> Bools:
        """The documents that have a score of their own."""
        scored: Bools = self.cases > 0
        for where in self.obstacles.values():
            scored = scored & ~where
        return scored


def join(tallies: Sequence[Tally]) -> Tally:
    """The tallies of separate documents, such as the folds of a cross-validation, as one."""
    reasons = {reason for tally in tallies for reason in tally.obstacles}
    obstacles = {
        reason: np.concatenate([tally.obstacles.get(reason, np.zeros(len(tally.cases), np.bool_)) for tally in tallies])
        for reason in sorted(reasons)
    }
    return Tally(
        np.concatenate([tally.sums for tally in tallies]),
        np.concatenate([tally.cases for tally in tallies]),
        np.concatenate([tally.deviations for tally in tallies]),
        obstacles,
    )
