"""Counting a background from a stream of documents, in bounded memory."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from keyquorum.arrays import Hashes, find, number_by_first_appearance
from keyquorum.documents import Document
from keyquorum.errors import DataError, KeyquorumWarning, UsageError
from keyquorum.extraction.background import MAX_PHRASE_TOKENS, Background
from keyquorum.extras import require
from keyquorum.parallel import ordered_map
from keyquorum.text.analysis import Analysis, analyse
from keyquorum.text.batches import Batch, batches, in_one_language
from keyquorum.text.candidates import windows
from keyquorum.text.hashing import within
from keyquorum.text.keys import stemmer_name
from keyquorum.text.languages import LANGUAGES
from keyquorum.training.topic_models import MAX_TOPICS, Bag, BagSample, bags_of_words, fit_topics

MAX_ENTRIES = 24_000_000
_MERGE_EVERY = 4_000_000
_FEW_DOCUMENTS = 50


class DocumentFrequencies:
    """In how many documents each hash was seen. When the table is full, the rarest entries make room."""

    def __init__(self, max_entries: int = MAX_ENTRIES) -> None:
        self._max_entries = max_entries
        self._hashes: Hashes = np.zeros(0, dtype=np.uint64)
        self._counts = np.zeros(0, dtype=np.uint32)
        self._waiting: list[Hashes] = []

    def add(self, hashes: Hashes) -> None:
        self._waiting.append(hashes)
        if sum(map(len, self._waiting)) >= min(_MERGE_EVERY, self._max_entries):
            self._merge()

    def _merge(self) -> None:
        hashes, counts = np.unique(np.concatenate([self._hashes[:0], *self._waiting]), return_counts=True)
        self._waiting = []
        place = find(self._hashes, hashes)
        known = place >= 0
        self._counts[place[known]] += counts[known].astype(np.uint32)
        gaps = np.searchsorted(self._hashes, hashes[~known])
        self._hashes = np.insert(self._hashes, gaps, hashes[~known])
        self._counts = np.insert(self._counts, gaps, counts[~known])
        if len(self._hashes) > self._max_entries:
            surplus = len(self._hashes) - self._max_entries * 3 // 4
            self._drop_up_to(int(np.partition(self._counts, surplus)[surplus]))

    def _drop_up_to(self, count: int) -> None:
        kept = self._counts > count
        self._hashes, self._counts = self._hashes[kept], self._counts[kept]

    def repeated(self) -> tuple[Hashes, NDArray[np.uint32]]:
        """The sorted hashes that were seen more than once, and their counts."""
        self._merge()
        self._drop_up_to(1)
        return self._hashes, self._counts


@dataclass(frozen=True)
class BatchCounts:
    lang: str
    documents: int
    hashes: Hashes
    """Each phrase once for every document that has it."""
    bags: list[Bag]


def count_batch(batch: Batch, *, with_bags: bool) -> BatchCounts:
    lang = batch[0][1]
    analysis = analyse([document for document, _ in batch], LANGUAGES[lang])
    return BatchCounts(lang, len(batch), _distinct_phrases(analysis), bags_of_words(analysis) if with_bags else [])


def _distinct_phrases(analysis: Analysis) -> Hashes:
    spans = list(windows(analysis, analysis.is_word, analysis.is_content, MAX_PHRASE_TOKENS))
    hashes = np.concatenate([analysis.hash_spans(starts, starts + size) for starts, size in spans])
    document = analysis.document[np.concatenate([starts for starts, _ in spans])]
    return hashes[number_by_first_appearance(within(document, hashes))[1]]


def build_background(
    documents: Iterable[tuple[Document, str]], *, topics: int = 0, seed: int = 0, workers: int = 1
) -> Background:
    check_topics(topics)
    work = partial(count_batch, with_bags=topics > 0)
    counts = ordered_map(work, batches(in_one_language(documents, "A background")), workers)
    return gather_background(counts, topics=topics, seed=seed)


def check_topics(topics: int) -> None:
    if not 0 <= topics <= MAX_TOPICS:
        raise UsageError(f"The number of topics is from 0 to {MAX_TOPICS:,}, not {topics}.")
    if topics:
        require("train", "sklearn")


def gather_background(counts: Iterable[BatchCounts], *, topics: int, seed: int) -> Background:
    frequencies, sample, lang, total = DocumentFrequencies(), BagSample(seed), "", 0
    for batch in counts:
        lang, total = batch.lang, total + batch.documents
        frequencies.add(batch.hashes)
        sample.add(batch.bags)
    if total < 2:
        raise DataError(f"A background needs at least two documents, and the input has {total}.")
    if total < _FEW_DOCUMENTS:
        warnings.warn(
            f"A background of only {total} documents says little about which words are rare.",
            KeyquorumWarning,
            stacklevel=2,
        )
    hashes, document_counts = frequencies.repeated()
    model = fit_topics(sample.bags, topics, seed) if topics else None
    return Background(lang, total, stemmer_name(lang), hashes, document_counts, model)
