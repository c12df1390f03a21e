from dataclasses import dataclass

from keyquorum.arrays import Floats, Ints
from keyquorum.extraction.background import Background
from keyquorum.extraction.rarity import phrase_idf
from keyquorum.extraction.scoring import Reason
from keyquorum.text.candidates import Candidates


@dataclass(frozen=True)
class TfIdf:
    """How often the phrase stands as a candidate, times its inverse document frequency (Salton and Buckley, 1988)."""

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        return candidates.proposed_count * phrase_idf(candidates, background)

    def explain(self, candidates: Candidates, background: Background | None, wanted: Ints) -> list[list[Reason]]:
        counts, idfs = candidates.proposed_count[wanted], phrase_idf(candidates, background)[wanted]
        return [
            [Reason(f"frequency {count} × rarity {idf:.2f}", count * idf)]
            for count, idf in zip(counts, idfs, strict=True)
        ]
