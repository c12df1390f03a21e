"""The part-of-speech tagger: a window network over word types, trained by scripts/train_tagger.py.

Its weights are small integers, so every sum is exact and a token's tag is the same on any machine and in any batch.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from keyquorum.archive import SHIPPED, Archive, Arrays, open_archive, pack_words, save_archive, unpack_words
from keyquorum.arrays import Floats, Ints
from keyquorum.files import PathLike
from keyquorum.text.tags import TAGS

REACH = 2
"""A token's hidden vector sees this many tokens on either side."""
PROJECTION_DIVISOR = 128
HIDDEN_LIMIT = 1300
"""Keeps the output sums below 2**24, where float32 stops being exact."""

_FORMAT_VERSION = 1
_TOKENS_AT_ONCE = 2048
_REPEATS = re.compile(r"(.)\1+")


@lru_cache(maxsize=4096)
def _letter_class(letter: str) -> str:
    return "X" if letter.isupper() else "x" if letter.isalpha() else "0" if letter.isdigit() else letter


def _shape(form: str) -> str:
    if form.isalpha():
        if form.islower():
            return "x"
        if form.istitle() and len(form) > 1:
            return "Xx"
    return _REPEATS.sub(r"\1", "".join(map(_letter_class, form[:20])))


def word_features(forms: Sequence[str]) -> dict[str, list[str]]:
    """For each kind of feature, its value for each word."""
    lower = [form.lower() for form in forms]
    return {
        "word": lower,
        "last_part": [word.rpartition("-")[2] for word in lower],
        "shape": [_shape(form) for form in forms],
        **{f"suffix{size}": [word[-size:] for word in lower] for size in (1, 2, 3, 4, 5)},
        **{f"prefix{size}": [word[:size] for word in lower] for size in (2, 4)},
    }


def feature_rows(forms: Sequence[str], rows: Mapping[str, Mapping[str, int]]) -> Ints:
    """The embedding row of each kind of feature (first axis) for each word. Row 0 stands for an unknown value."""
    return np.stack([
        np.fromiter(map(rows[kind].get, values, repeat(0)), dtype=np.int32, count=len(forms))
        for kind, values in word_features(forms).items()
    ])  # fmt: skip


def number_rows(values_by_kind: Mapping[str, Sequence[str]]) -> dict[str, dict[str, int]]:
    """Give each feature value its embedding row, after row 0 (unknown) and row 1 (beyond the sentence)."""
    rows, first = {}, 2
    for kind, values in values_by_kind.items():
        rows[kind] = dict(zip(values, range(first, first + len(values)), strict=True))
        first += len(values)
    return rows


def padded_positions(sentence: Ints) -> Ints:
    """Where each token goes when every sentence has REACH empty places before it."""
    positions: Ints = np.arange(len(sentence)) + REACH * (sentence + 1) + 1
    return positions


@dataclass(frozen=True)
class Tagger:
    rows: Mapping[str, Mapping[str, int]]
    embeddings: NDArray[np.int8]
    projection: Floats
    """(window place, embedding, hidden)"""
    hidden_bias: NDArray[np.int16]
    output: Floats
    """(previous, own or next token, hidden, tag)"""
    output_bias: Floats

    def tag(self, forms: Sequence[str], word: Ints, sentence: Ints) -> NDArray[np.uint8]:
        """The tag of each token, given its index in `forms` and its sentence's number from 0."""
        if not len(word):
            return np.zeros(0, dtype=np.uint8)
        projected = self._project(forms)
        positions = padded_positions(sentence)
        margin = REACH + 1
        padded = np.full(positions[-1] + margin + 1, len(forms))
        padded[positions] = word
        tags = np.zeros(len(padded), dtype=np.uint8)
        for start in range(margin, len(padded) - margin, _TOKENS_AT_ONCE):
            window = padded[start - margin : start + _TOKENS_AT_ONCE + margin]
            tags[start : start + len(window) - 2 * margin] = self._best_tags(projected, window)
        return tags[positions]

    def _project(self, forms: Sequence[str]) -> list[NDArray[np.int16]]:
        """What each word adds to a hidden vector from each place in the window. The last row is the padding's."""
        embedded = np.zeros((len(forms) + 1, self.embeddings.shape[1]), dtype=np.int16)
        for rows in feature_rows(forms, self.rows):
            embedded[:-1] += self.embeddings.take(rows, axis=0)
        embedded[-1] = self.embeddings[1]
        scaled = embedded.astype(np.float32) / PROJECTION_DIVISOR
        projected = [(scaled @ weights).astype(np.int16) for weights in self.projection]
        projected[REACH] += self.hidden_bias
        return projected

    def _best_tags(self, projected: list[NDArray[np.int16]], window: Ints) -> Ints:
        size = len(window) - 2 * REACH
        hidden = projected[0].take(window[:size], axis=0)
        for place in range(1, 2 * REACH + 1):
            hidden += projected[place].take(window[place : place + size], axis=0)
        active = hidden.astype(np.float32).clip(0, HIDDEN_LIMIT)
        active[window[REACH:-REACH] == len(projected[0]) - 1] = 0
        scores = active[:-2] @ self.output[0] + active[1:-1] @ self.output[1] + active[2:] @ self.output[2]
        best: Ints = (scores + self.output_bias).argmax(axis=1)
        return best

    def save(self, path: PathLike, credit: str) -> None:
        arrays: Arrays = {
            "embeddings": self.embeddings,
            "projection": self.projection.astype(np.int8),
            "hidden_bias": self.hidden_bias,
            "output": self.output.astype(np.int8),
            "output_bias": self.output_bias,
            **{f"values/{kind}": pack_words(list(values)) for kind, values in self.rows.items()},
        }
        settings = {"tags": TAGS, "features": list(self.rows), "credit": credit}
        save_archive(path, "tagger", _FORMAT_VERSION, Archive(settings, arrays))

    @classmethod
    def load(cls, path: PathLike) -> "Tagger":
        with open_archive(path, "tagger", _FORMAT_VERSION) as archive:
            arrays = archive.arrays
            return cls(
                number_rows({kind: unpack_words(arrays[f"values/{kind}"]) for kind in archive.settings["features"]}),
                arrays["embeddings"],
                arrays["projection"].astype(np.float32),
                arrays["hidden_bias"],
                arrays["output"].astype(np.float32),
                arrays["output_bias"],
            )


@cache
def shipped_tagger(lang: str) -> Tagger:
    return Tagger.load(SHIPPED / f"{lang}.tagger")
