"""Word vectors from latent semantic analysis of scholarly abstracts: are two texts about the same subject?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.archive import Arrays, pack_words, unpack_words
from keyquorum.arrays import Floats
from keyquorum.evaluation.learned.usage import UNKNOWN

_SAME = 0.999
_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Subjects:
    lang: str
    stems: Sequence[str]
    vectors: NDArray[np.int8]
    rarity: NDArray[np.float16]
    """Each stem's inverse document frequency."""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {stem: row for row, stem in enumerate(self.stems)}

    @cached_property
    def _weighted(self) -> Floats:
        vectors = self.vectors.astype(np.float64)
        weighted: Floats = vectors * (self.rarity / np.linalg.norm(vectors, axis=1).clip(1))[:, None]
        return weighted

    def direction(self, stems: Iterable[str], lang: str) -> Floats:
        """A unit vector, or zeros when no stem is known."""
        return unit(self._known(stems, lang).sum(axis=0))

    def each(self, stems: Iterable[str], lang: str) -> Floats:
        """A unit vector for each distinct stem that is known."""
        known = self._known(dict.fromkeys(stems), lang)
        units: Floats = known / np.sqrt((known * known).sum(axis=1, keepdims=True)).clip(1e-9)
        return units

    def _known(self, stems: Iterable[str], lang: str) -> Floats:
        return self._weighted[[self._rows[stem] for stem in stems if stem in self._rows] if lang == self.lang else []]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "subjects/stems": pack_words(self.stems),
            "subjects/vectors": self.vectors,
            "subjects/rarity": self.rarity,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, lang: str) -> "Subjects":
        return cls(lang, unpack_words(arrays["subjects/stems"]), arrays["subjects/vectors"], arrays["subjects/rarity"])


def nearness(words: Floats, others: Floats, name: str) -> dict[str, float]:
    """How near some words come to others, which may be their synonyms or the things that they imply."""
    values = [UNKNOWN] * 4
    if len(words) and len(others):
        cosines = words @ others.T
        best = cosines.max(axis=1).tolist()
        different = np.sort(cosines * (cosines < _SAME), axis=1)[:, -_NEIGHBOURS:].ravel().tolist()
        values = [sum(best) / len(best), min(best), max(different), sum(different) / len(different)]
    kinds = ("mean", "least", "other", "neighbours")
    return {f"subject_{name}_{kind}": round(value, 4) for kind, value in zip(kinds, values, strict=True)}


def unit(vector: Floats) -> Floats:
    scaled: Floats = vector / (float(vector @ vector) ** 0.5 or 1.0)
    return scaled
