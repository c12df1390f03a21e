"""Phrase keys as 64-bit numbers, so that a batch's phrases can be compared in arrays.

A key's hash is the sum of its words' hashes, each times BASE to the power of its place. It therefore ignores how the
words fall into tokens ("high-tech", "high tech"), and any span's hash follows from two running sums.
Backgrounds and models store these numbers: changing them needs a new format version.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np

from keyquorum.arrays import Hashes, Ints, offsets_of

_BASE = 0x9E3779B97F4A7C15
_INVERSE_BASE = pow(_BASE, -1, 2**64)
_GROUP_MIXER = np.uint64(0xD6E8FEB86659FD93)


def _powers(base: int, count: int) -> Hashes:
    factors = np.full(count + 1, base, dtype=np.uint64)
    factors[0] = 1
    return np.cumprod(factors)


def word_hashes(stems: Iterable[str]) -> Hashes:
    return np.frombuffer(b"".join([blake2b(stem.encode(), digest_size=8).digest() for stem in stems]), dtype="<u8")


class SpanHasher:
    """Hashes any run of items, given each item's hash and how many words it has."""

    def __init__(self, hashes: Hashes, word_counts: Ints) -> None:
        places = offsets_of(word_counts)
        self._sums = np.zeros(len(places), dtype=np.uint64)
        np.cumsum(hashes * _powers(_BASE, places[-1])[places[:-1]], out=self._sums[1:])
        self._shifts = _powers(_INVERSE_BASE, places[-1])[places]

    def __call__(self, starts: Ints, ends: Ints) -> Hashes:
        return (self._sums[ends] - self._sums[starts]) * self._shifts[starts]


def join_hashes(hashes: Hashes, word_counts: Ints) -> Hashes:
    """The hash of each key, from the hashes of all their words end to end."""
    offsets = offsets_of(word_counts)
    return SpanHasher(hashes, np.ones(len(hashes), dtype=np.int64))(offsets[:-1], offsets[1:])


def key_hashes(keys: Sequence[str]) -> Hashes:
    split = [key.split() for key in keys]
    word_counts = np.array([len(stems) for stems in split], dtype=np.int64)
    return join_hashes(word_hashes(stem for stems in split for stem in stems), word_counts)


def within(groups: Ints, hashes: Hashes) -> Hashes:
    """Hashes that are equal only for the same key in the same group, usually a document."""
    return hashes + groups.astype(np.uint64) * _GROUP_MIXER
