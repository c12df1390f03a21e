"""A background: what a body of unlabelled text says about words and phrases."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.archive import Archive, open_archive, pack_words, save_archive, unpack_words
from keyquorum.arrays import Floats, Hashes, find
from keyquorum.errors import UsageError
from keyquorum.extraction.topics import TopicModel
from keyquorum.files import PathLike
from keyquorum.text.keys import check_stemmer

MAX_PHRASE_TOKENS = 5
"""Longer phrases are not counted, and pass for rare."""

_FORMAT_VERSION = 1
MAKE_TOPICS = "Make one with: keyquorum background TEXTS --topics 100 --output FILE, and pass it as --background."


@dataclass(frozen=True, eq=False)
class Background:
    """Document frequencies and, if asked for, topics. Make one with `keyquorum.background`."""

    lang: str
    document_count: int
    _stemmer: str
    _hashes: Hashes
    _counts: NDArray[np.uint32]
    """In how many documents each phrase of the sorted `_hashes` occurs. Phrases seen only once are left out."""
    _topics: TopicModel | None = None

    def __repr__(self) -> str:
        return (
            f"Background({self.lang!r}: {self.document_count:,} documents, "
            f"{len(self._hashes):,} words and phrases, {self.topic_count} topics)"
        )

    @property
    def topic_count(self) -> int:
        return self._topics.topic_count if self._topics else 0

    def topics(self, words: int = 10) -> list[list[str]]:
        """The likeliest words of each topic."""
        return topic_model(self, "Listing topics").top_words(words)

    @cached_property
    def fingerprint(self) -> str:
        """Identifies the content, so that a model can tell whether this is the background it was trained with."""
        digest = blake2b(f"{self.lang} {self.document_count}".encode(), digest_size=8)
        digest.update(self._hashes.data)
        digest.update(self._counts.data)
        if self._topics:
            digest.update(self._topics.probabilities.data)
        return digest.hexdigest()

    def save(self, path: PathLike) -> None:
        arrays: dict[str, NDArray[Any]] = {"hashes": self._hashes, "counts": self._counts}
        if model := self._topics:
            arrays |= {
                "topics/hashes": model.hashes,
                "topics/labels": pack_words(model.labels),
                "topics/offsets": model.offsets,
                "topics/topics": model.topics,
                "topics/probabilities": model.probabilities,
            }
        settings = {
            "lang": self.lang,
            "documents": self.document_count,
            "stemmer": self._stemmer,
            "topics": self.topic_count,
        }
        save_archive(path, "background", _FORMAT_VERSION, Archive(settings, arrays))

    @classmethod
    def load(cls, path: PathLike) -> "Background":
        with open_archive(path, "background", _FORMAT_VERSION) as archive:
            settings, arrays = archive.settings, archive.arrays
            check_stemmer(settings["stemmer"], settings["lang"], f"The background {path}")
            model = None
            if settings["topics"]:
                model = TopicModel(
                    settings["topics"],
                    arrays["topics/hashes"],
                    unpack_words(arrays["topics/labels"]),
                    arrays["topics/offsets"],
                    arrays["topics/topics"],
                    arrays["topics/probabilities"],
                )
            return cls(
                settings["lang"], settings["documents"], settings["stemmer"], arrays["hashes"], arrays["counts"], model
            )


def inverse_document_frequency(background: Background, hashes: Hashes) -> Floats:
    """log((N + 1) / documents with the phrase). An unlisted phrase counts as being in one document."""
    counts = np.ones(len(hashes))
    place = find(background._hashes, hashes)
    counts[place >= 0] = background._counts[place[place >= 0]]
    return np.log((background.document_count + 1) / counts)


def topic_model(background: Background | None, job: str) -> TopicModel:
    if background is None or background._topics is None:
        raise UsageError(f"{job} needs a background with topics. {MAKE_TOPICS}")
    return background._topics
