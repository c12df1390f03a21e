"""Word vectors from latent semantic analysis of scholarly abstracts: are two texts about the same subject?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.archive import Arrays, pack_words, unpack_words
from keyquorum.arrays import Floats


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
        rows = [self._rows[stem] for stem in stems if stem in self._rows] if lang == self.lang else []
        return unit(self._weighted[rows].sum(axis=0))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "subjects/stems": pack_words(self.stems),
            "subjects/vectors": self.vectors,
            "subjects/rarity": self.rarity,
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, lang: str) -> "Subjects":
        return cls(lang, unpack_words(arrays["subjects/stems"]), arrays["subjects/vectors"], arrays["subjects/rarity"])


def unit(vector: Floats) -> Floats:
    scaled: Floats = vector / (float(vector @ vector) ** 0.5 or 1.0)
    return scaled
