"""Fitting a topic model (LDA) to a bounded sample of a stream of documents."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from keyquorum.arrays import Floats, Hashes, Ints, find, offsets_of
from keyquorum.errors import DataError
from keyquorum.extraction.topics import TopicModel
from keyquorum.extraction.words import DocumentWords
from keyquorum.text.analysis import Analysis
from keyquorum.text.tags import NOUN_OR_ADJECTIVE

MAX_TOPICS = 1000
SAMPLE_SIZE = 20_000
_WORDS_PER_DOCUMENT = 400
_VOCABULARY_SIZE = 20_000
_TOPICS_PER_WORD = 16
# Online learning converges sooner, but needs enough documents for many updates.
_ONLINE_FROM = 5000

PackedBag = tuple[bytes, bytes, str]


class Bag(NamedTuple):
    """A document's commonest nouns and adjectives. `forms` has them as first written, separated by spaces."""

    hashes: Hashes
    counts: Ints
    forms: str

    def packed(self) -> PackedBag:
        return self.hashes.tobytes(), self.counts.tobytes(), self.forms

    @classmethod
    def unpacked(cls, bag: PackedBag) -> "Bag":
        return cls(np.frombuffer(bag[0], dtype=np.uint64), np.frombuffer(bag[1], dtype=np.int32), bag[2])


def bags_of_words(analysis: Analysis) -> list[Bag]:
    types = analysis.types
    words = DocumentWords(analysis, NOUN_OR_ADJECTIVE[analysis.tag] & (types.length > 1)[analysis.word])
    bags = []
    for start, end in pairwise(np.searchsorted(words.first_token, analysis.offsets)):
        kept = start + np.argsort(-words.count[start:end], kind="stable")[:_WORDS_PER_DOCUMENT]
        forms = " ".join([types.lower[word] for word in analysis.word[words.first_token[kept]].tolist()])
        bags.append(Bag(words.hash[kept], words.count[kept].astype(np.int32), forms))
    return bags


class BagSample:
    """A uniform sample of at most SAMPLE_SIZE bags."""

    def __init__(self, seed: int) -> None:
        self.bags: list[Bag] = []
        self._seen = 0
        self._random = np.random.default_rng(seed)

    def add(self, bag: PackedBag) -> None:
        self._seen += 1
        if len(self.bags) < SAMPLE_SIZE:
            self.bags.append(Bag.unpacked(bag))
        elif (place := self._random.integers(self._seen)) < SAMPLE_SIZE:
            self.bags[place] = Bag.unpacked(bag)


def fit_topics(bags: Sequence[Bag], topic_count: int, seed: int) -> TopicModel:
    from sklearn.decomposition import LatentDirichletAllocation

    vocabulary = _vocabulary(bags)
    word_prior = 0.01
    online = len(bags) >= _ONLINE_FROM
    lda = LatentDirichletAllocation(
        topic_count,
        doc_topic_prior=min(0.1, 5 / topic_count),
        topic_word_prior=word_prior,
        learning_method="online" if online else "batch",
        max_iter=3 if online else 15,
        batch_size=500,
        learning_offset=2,
        learning_decay=0.6,
        max_doc_update_iter=30,
        random_state=seed,
    ).fit(_count_matrix(bags, vocabulary))
    return _sparse_model(lda.components_.T, word_prior, vocabulary, _labels(bags, vocabulary))


def _vocabulary(bags: Sequence[Bag]) -> Hashes:
    """The words in most documents, less those in only one and, given enough documents, those in over half."""
    hashes, documents = np.unique(np.concatenate([bag.hashes for bag in bags]), return_counts=True)
    useful = np.flatnonzero((documents > 1) & (documents <= max(len(bags) / 2, 20)))
    if not len(useful):
        raise DataError(
            "There are no topics to find: each noun and adjective is in only one document, or in most of them."
        )
    return hashes[np.sort(useful[np.argsort(-documents[useful], kind="stable")[:_VOCABULARY_SIZE]])]


def _count_matrix(bags: Sequence[Bag], vocabulary: Hashes) -> Any:
    from scipy.sparse import csr_matrix

    column = find(vocabulary, np.concatenate([bag.hashes for bag in bags]))
    row = np.repeat(np.arange(len(bags)), [len(bag.hashes) for bag in bags])
    counts, known = np.concatenate([bag.counts for bag in bags]).astype(np.float64), column >= 0
    return csr_matrix((counts[known], (row[known], column[known])), shape=(len(bags), len(vocabulary)))


def _labels(bags: Sequence[Bag], vocabulary: Hashes) -> list[str]:
    """Each word's commonest form."""
    seen: Counter[tuple[int, str]] = Counter()
    for bag in bags:
        pairs = zip(find(vocabulary, bag.hashes).tolist(), bag.forms.split(" "), strict=False)
        seen.update(pair for pair in pairs if pair[0] >= 0)
    labels = {word: form for (word, form), _ in reversed(seen.most_common())}
    return [labels[word] for word in range(len(vocabulary))]


def _sparse_model(weights: Floats, word_prior: float, vocabulary: Hashes, labels: list[str]) -> TopicModel:
    """Keep each word's main topics. What the prior alone gives it elsewhere carries no information."""
    main_topics = np.argsort(-weights, axis=1, kind="stable")[:, :_TOPICS_PER_WORD]
    main_weights = np.take_along_axis(weights, main_topics, axis=1)
    kept = main_weights > 10 * word_prior
    kept[:, 0] = True
    topics = main_topics[kept].astype(np.int16)
    probabilities = (main_weights[kept] / weights.sum(axis=0)[topics]).astype(np.float32)
    return TopicModel(weights.shape[1], vocabulary, labels, offsets_of(kept.sum(axis=1)), topics, probabilities)
