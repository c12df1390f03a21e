from dataclasses import dataclass

from keyquorum.arrays import Floats, sum_by
from keyquorum.extraction.background import Background
from keyquorum.extraction.rarity import phrase_idf
from keyquorum.text.candidates import Candidates


@dataclass(frozen=True)
class TfIdf:
    """How often the phrase stands as a candidate, times its inverse document frequency (Salton and Buckley, 1988)."""

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        occurrences = candidates.occurrences
        return sum_by(occurrences.candidate, occurrences.proposed, len(candidates)) * phrase_idf(candidates, background)
