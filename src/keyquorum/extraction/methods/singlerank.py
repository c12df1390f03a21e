from dataclasses import dataclass

from keyquorum.arrays import Floats
from keyquorum.extraction.background import Background
from keyquorum.extraction.graphs import WordGraphMethod
from keyquorum.extraction.words import DocumentWords
from keyquorum.text.candidates import Candidates


@dataclass(frozen=True)
class SingleRank(WordGraphMethod):
    """PageRank on links weighted by how often two words occur together (Wan and Xiao, 2008)."""

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        return self.rank(candidates, DocumentWords(candidates.analysis))
