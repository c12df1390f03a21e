"""Agreement between opinions, which needs no tagging."""

from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Bools, Floats, Ints, find, sum_by
from keyquorum.evaluation.lists import mean_of, ratio
from keyquorum.evaluation.references import References
from keyquorum.evaluation.tallies import Tally


@dataclass(frozen=True, eq=False)
class Pairs:
    """The F1 of every ordered pair of opinions on a document. Two empty opinions have none, and are left out."""

    references: References
    first: Ints
    f1: Floats

    @classmethod
    def of(cls, references: References) -> "Pairs":
        opinions, (first, second) = references.opinions, references.pairs
        stride = len(references.pool.keys)
        ours = opinions.take(first)
        shared = find(opinions.owners * stride + opinions.rows, second[ours.owners] * stride + ours.rows) >= 0
        sizes = opinions.sizes[first] + opinions.sizes[second]
        return cls(references, first[sizes > 0], ratio(2 * ours.total(shared), sizes)[sizes > 0])

    def tally(self) -> Tally:
        """Each document's mean over its pairs. The tally's `score` is the collection's pairwise F1."""
        documents, count = self.references.panels.owners[self.first], len(self.references)
        pairs = np.bincount(documents, minlength=count)
        return Tally.of_values(ratio(sum_by(documents, self.f1, count), pairs), pairs > 0)

    def by_opinion(self) -> tuple[Floats, Bools]:
        """Each opinion's mean F1 with the others on its document, and whether it has any."""
        count = len(self.references.opinions)
        pairs = np.bincount(self.first, minlength=count)
        return ratio(sum_by(self.first, self.f1, count), pairs), pairs > 0


@dataclass(frozen=True)
class Overlap:
    """The share of all `keyphrases` that at least this share of their document's `annotators` chose."""

    annotators: float
    keyphrases: float | None


def overlap_curve(references: References, documents: Ints) -> tuple[Overlap, ...]:
    """Figure 6 of Sterckx et al., over those of the documents that have several opinions."""
    documents = documents[references.panels.sizes[documents] > 1]
    pools = references.pool.by_document.take(documents)
    votes, voters = references.votes[pools.rows], references.panels.sizes[documents][pools.owners]
    return tuple(Overlap(tenths / 10, mean_of(10 * votes >= tenths * voters)) for tenths in range(1, 11))
