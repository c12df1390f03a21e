"""Counting a background from a stream of documents, in bounded memory."""

from collections.abc import Iterable
from contextlib import closing
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyquorum.arrays import Hashes, number_by_first_appearance
from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.extraction.background import MAX_PHRASE_TOKENS, Background
from keyquorum.extras import require
from keyquorum.parallel import ordered_map
from keyquorum.text.analysis import Analysis
from keyquorum.text.batches import Batch, batches, map_batch
from keyquorum.text.candidates import windows
from keyquorum.text.hashing import within
from keyquorum.text.keys import stemmer_name
from keyquorum.training.topic_models import MAX_TOPICS, BagSample, PackedBag, bags_of_words, fit_topics
from keyquorum.wording import warn

MAX_ENTRIES = 24_000_000
_MERGE_EVERY = 4_000_000
_FEW_DOCUMENTS = 50


class DocumentFrequencies:
    """In how many documents each hash was seen. When the table is full, the rarest entries make room.

    That happens after set numbers of hashes, so the result does not depend on how the stream was cut up.
    """

    def __init__(self, max_entries: int = MAX_ENTRIES) -> None:
        self._max_entries = max_entries
        self._hashes: Hashes = np.zeros(0, dtype=np.uint64)
        self._counts = np.zeros(0, dtype=np.uint32)
        self._waiting: Hashes = np.empty(min(_MERGE_EVERY, max_entries // 6 + 1), dtype=np.uint64)
        self._filled = 0

    def add(self, hashes: Hashes) -> None:
        while len(hashes):
            taken = min(len(hashes), len(self._waiting) - self._filled)
            self._waiting[self._filled : self._filled + taken] = hashes[:taken]
            self._filled, hashes = self._filled + taken, hashes[taken:]
            if self._filled == len(self._waiting):
                self._merge()

    def _merge(self) -> None:
        hashes, counts = np.unique(self._waiting[: self._filled], return_counts=True)
        self._filled = 0
        place = np.searchsorted(self._hashes, hashes)
        known = self._hashes.take(place, mode="clip") == hashes if len(self._hashes) else place < 0
        self._counts[place[known]] += counts[known].astype(np.uint32)
        gaps = place[~known]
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


class Counts(NamedTuple):
    """What one document adds to a background, as plain values that a worker can send and a checkpoint can keep."""

    id: str | None
    lang: str
    hashes: bytes
    """Each of its phrases once."""
    bag: PackedBag | None
    unsure: tuple[str | None, str] | None = None
    """The title and text, if `lang` is only a guess and they may have to be counted again."""


def count_batch(batch: Batch, *, with_bags: bool) -> list[Counts]:
    return map_batch(partial(_count, with_bags=with_bags), batch)


def _count(analysis: Analysis, *, with_bags: bool) -> list[Counts]:
    bags = [bag.packed() for bag in bags_of_words(analysis)] if with_bags else repeat(None)
    return [
        Counts(document.id, analysis.language.code, hashes.tobytes(), bag)
        for document, hashes, bag in zip(analysis.documents, _distinct_phrases(analysis), bags, strict=False)
    ]


def _distinct_phrases(analysis: Analysis) -> list[Hashes]:
    """For each document, in an order that does not depend on the batch."""
    spans = list(windows(analysis, analysis.is_word, analysis.is_content, MAX_PHRASE_TOKENS))
    hashes = np.concatenate([analysis.hash_spans(starts, starts + size) for starts, size in spans])
    document = analysis.document[np.concatenate([starts for starts, _ in spans])]
    first = number_by_first_appearance(within(document, hashes))[1]
    first = first[np.argsort(document[first], kind="stable")]
    return np.split(hashes[first], np.searchsorted(document[first], np.arange(1, len(analysis.documents))))


def build_background(
    documents: Iterable[tuple[Document, str]], *, topics: int = 0, seed: int = 0, workers: int = 1
) -> Background:
    check_topics(topics)
    counted = ordered_map(partial(count_batch, with_bags=topics > 0), batches(documents), workers)
    with closing(counted):
        return gather_background(chain.from_iterable(counted), topics=topics, seed=seed)


def check_topics(topics: int) -> None:
    if not 0 <= topics <= MAX_TOPICS:
        raise UsageError(f"The number of topics is from 0 to {MAX_TOPICS:,}, not {topics}.")
    if topics:
        require("train", "sklearn")


def gather_background(counts: Iterable[Counts], *, topics: int, seed: int) -> Background:
    frequencies, sample, lang, total = DocumentFrequencies(MAX_ENTRIES), BagSample(seed), "", 0
    for id, own_lang, phrases, bag, _ in counts:
        lang, total = lang or own_lang, total + 1
        if own_lang != lang:
            raise DataError(
                f"A background is for one language. Document {id!r} is in {own_lang!r} and those before it are in "
                f"{lang!r}. Split the input, or read it all as one with --lang."
            )
        frequencies.add(np.frombuffer(phrases, dtype=np.uint64))
        if bag is not None:
            sample.add(bag)
    if total < 2:
        raise DataError(f"A background needs at least two documents, and the input has {total}.")
    if total < _FEW_DOCUMENTS:
        warn(f"A background of only {total} documents says little about which words are rare.")
    hashes, document_counts = frequencies.repeated()
    model = fit_topics(sample.bags, topics, seed) if topics else None
    return Background(lang, total, stemmer_name(lang), hashes, document_counts, model)
