from dataclasses import dataclass

from keyquorum.arrays import Floats
from keyquorum.extraction.background import Background
from keyquorum.extraction.graphs import WordGraphMethod, word_pagerank
from keyquorum.extraction.words import DocumentWords


@dataclass(frozen=True)
class TextRank(WordGraphMethod):
    """PageRank on unweighted links between neighbouring words (Mihalcea and Tarau, 2004)."""

    window: int = 2

    def rank_words(self, words: DocumentWords, background: Background | None) -> Floats:
        return word_pagerank(words, self.window, self.damping, weighted=False)
