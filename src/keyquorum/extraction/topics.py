"""A topic model at extraction time: which topics a document has, and how much each word belongs to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from keyquorum.arrays import Floats, Hashes, Ints, find, ranges, sum_by
from keyquorum.extraction.words import DocumentWords

_FOLD_IN_STEPS = 15


@dataclass(frozen=True, eq=False)
class TopicModel:
    """P(word | topic), sparse: word `w` has the entries from `offsets[w]` to `offsets[w + 1]`."""

    topic_count: int
    hashes: Hashes
    """Of the words' keys, sorted."""
    labels: list[str]
    offsets: Ints
    topics: Ints
    probabilities: Floats

    def top_words(self, count: int) -> list[list[str]]:
        """Each topic's likeliest words."""
        word = np.repeat(np.arange(len(self.labels)), np.diff(self.offsets))
        order = np.lexsort((-self.probabilities, self.topics))
        by_topic = np.split(word[order], np.searchsorted(self.topics[order], np.arange(1, self.topic_count)))
        return [[self.labels[index] for index in words[:count]] for words in by_topic]


class DocumentTopics:
    """The topics of a batch's documents, as one entry for each (word of a document, topic of that word)."""

    def __init__(self, model: TopicModel, words: DocumentWords) -> None:
        row = find(model.hashes, words.hash)
        known = np.flatnonzero(row >= 0)
        sizes = np.diff(model.offsets)[row[known]]
        entries = ranges(model.offsets[row[known]], sizes)
        self._words = words
        self._topic_count = model.topic_count
        self._word = np.repeat(known, sizes)
        self._cell = words.document[self._word] * model.topic_count + model.topics[entries]
        self._cell_count = words.document_count * model.topic_count
        self._word_given_topic = model.probabilities[entries].astype(np.float64)

    @cached_property
    def mixture(self) -> Floats:
        """P(topic | document), a row for each document, by expectation maximisation with the topics held fixed."""
        counts = self._words.count[self._word]
        tokens: Floats = np.ones(self._cell_count)
        for _ in range(_FOLD_IN_STEPS):
            joint = self._word_given_topic * tokens[self._cell]
            share = joint / sum_by(self._word, joint, len(self._words))[self._word]
            tokens = sum_by(self._cell, counts * share, self._cell_count) + 1e-9
        by_document = tokens.reshape(-1, self._topic_count)
        mixture: Floats = by_document / by_document.sum(axis=1, keepdims=True)
        return mixture

    def word_importance(self) -> Floats:
        """Equation 9 of Sterckx et al.: the cosine of P(word | topics) and P(topics | document)."""
        count = len(self._words)
        product = sum_by(self._word, self._word_given_topic * self.mixture.ravel()[self._cell], count)
        word_norm = np.sqrt(sum_by(self._word, self._word_given_topic**2, count))
        document_norm = np.sqrt((self.mixture**2).sum(axis=1))[self._words.document]
        importance: Floats = product / np.maximum(word_norm * document_norm, 1e-300)
        return importance

    def expected_preference(self) -> Floats:
        """Each topic's P(word | topic), normalised over the document's words, averaged by P(topic | document)."""
        within_topic = self._word_given_topic / sum_by(self._cell, self._word_given_topic, self._cell_count)[self._cell]
        return sum_by(self._word, within_topic * self.mixture.ravel()[self._cell], len(self._words))
