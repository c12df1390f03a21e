from dataclasses import dataclass

from keyquorum.arrays import Floats
from keyquorum.extraction.background import Background, topic_model
from keyquorum.extraction.graphs import WordGraphMethod, word_pagerank
from keyquorum.extraction.topics import DocumentTopics
from keyquorum.extraction.words import DocumentWords


@dataclass(frozen=True)
class TopicalPageRank(WordGraphMethod):
    """SingleRank with jumps toward the words of the document's topics.

    By default jumps follow topical word importance (Sterckx et al., 2015). `per_topic` gives the original, one
    PageRank for each topic, averaged by the document's topics (Liu et al., 2010). PageRank is linear in its jumps,
    so that average is computed exactly as one PageRank with the averaged jumps.
    """

    damping: float = 0.7
    per_topic: bool = False

    def rank_words(self, words: DocumentWords, background: Background | None) -> Floats:
        topics = DocumentTopics(topic_model(background, "Topical PageRank"), words)
        preference = topics.expected_preference() if self.per_topic else topics.word_importance()
        return word_pagerank(words, self.window, self.damping, preference)
