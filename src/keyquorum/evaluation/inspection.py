"""One document's hits and misses."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from keyquorum.evaluation.cases import Cases, pooled
from keyquorum.evaluation.metrics.cuts import Cut, Everything
from keyquorum.evaluation.phrases import Phrases
from keyquorum.evaluation.scorer import Scorer


@dataclass(frozen=True)
class CreditedPhrase:
    """`reference` is the one that the phrase stands for, and `votes` the number of annotators who chose that."""

    text: str
    credit: float
    reference: str | None
    votes: int


@dataclass(frozen=True)
class CoveredReference:
    text: str
    credit: float
    votes: int
    present: bool


@dataclass(frozen=True)
class HitsAndMisses:
    """A system's phrases in its order, and the pooled references with the most chosen first."""

    system: str
    ranked: bool
    phrases: tuple[CreditedPhrase, ...]
    references: tuple[CoveredReference, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.system,
            "ranked": self.ranked,
            "phrases": [asdict(phrase) for phrase in self.phrases],
            "references": [asdict(reference) for reference in self.references],
        }


def hits_and_misses(scorer: Scorer, system: str, phrases: Phrases, document: int, cut: Cut) -> HitsAndMisses:
    collection, ranked = scorer.references, bool(phrases.ranked[document])
    targets = pooled(collection, scorer.settings).take(np.array([document]))
    whole = Cases.of_system(collection, targets, phrases, scorer.settings)
    cases = (cut if ranked else Everything()).select(whole, scorer.match).cases
    credits, wording = scorer.match.credit(cases), collection.wording(document)
    pool = collection.pool
    references = [
        CoveredReference(pool.keyphrases[row].text, credit, int(collection.votes[row]), pool.keys[row] in wording)
        for row, credit in zip(cases.references[0], credits.references.tolist(), strict=True)
    ]
    credited = []
    for row, credit, entry in zip(cases.phrases[0], credits.phrases.tolist(), credits.stands_for.tolist(), strict=True):
        reference, votes = (references[entry].text, references[entry].votes) if entry >= 0 else (None, 0)
        credited.append(CreditedPhrase(phrases.keyphrases[row].text, credit, reference, votes))
    references.sort(key=lambda reference: (-reference.votes, reference.text))
    return HitsAndMisses(system, ranked, tuple(credited), tuple(references))
