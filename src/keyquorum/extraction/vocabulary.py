"""Finding a controlled vocabulary's concepts in a batch, in any inflection and under any of their labels."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from keyquorum.arrays import Bools, Floats, Hashes, Ints, find
from keyquorum.concepts import Concept
from keyquorum.errors import DataError, UsageError
from keyquorum.keyphrases import Keyphrase
from keyquorum.text.analysis import Analysis
from keyquorum.text.candidates import Candidates, Known, windows
from keyquorum.text.hashing import key_hashes, within
from keyquorum.text.keys import phrase_key, words
from keyquorum.text.patterns import MAX_TOKENS
from keyquorum.wording import warn

MODES = ("restrict", "favour")
# In favour mode, a phrase outside the vocabulary keeps this share of its score.
_OUTSIDE_SHARE = 0.3
_QUALIFIER = re.compile(r"\s+\([^()]*\)$")


class Term(NamedTuple):
    label: str
    uri: str | None
    key: str


@dataclass(frozen=True, eq=False)
class _Index:
    hashes: Hashes
    """Of the labels' keys, sorted."""
    readings: list[list[tuple[str, int]]]
    """For each of those, the labels that have it, with their terms' numbers."""
    terms: list[Term]
    term_hashes: Hashes


@dataclass(frozen=True, eq=False)
class Matches:
    spans: Known
    terms: list[Term]

    def term_numbers(self, candidates: Candidates) -> Ints:
        """For each candidate, its place in `terms`, or -1."""
        document = candidates.analysis.document[self.spans.first]
        hashes, earliest = np.unique(within(document, self.spans.hash), return_index=True)
        return np.append(earliest, -1)[find(hashes, within(candidates.document, candidates.hash))]

    def labelled(self, phrase: Keyphrase, term_number: int) -> Keyphrase:
        if term_number < 0:
            return phrase
        label, uri, key = self.terms[term_number]
        return replace(phrase, label=label, uri=uri, key=key)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    concepts: Sequence[Concept]
    mode: str = "restrict"
    _indexes: dict[str, _Index] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if not self.concepts:
            raise DataError("The vocabulary has no terms.")
        if self.mode not in MODES:
            raise UsageError(f"Unknown vocabulary mode {self.mode!r}. Choose from: {', '.join(MODES)}.")

    def rescore(self, scores: Floats, is_term: Bools) -> Floats:
        return np.where(is_term, scores, -1 if self.mode == "restrict" else _OUTSIDE_SHARE * scores)

    def match(self, analysis: Analysis) -> Matches:
        """Every span that reads as a label, with the hash of its concept's preferred label."""
        lang = analysis.language.code
        if lang not in self._indexes:
            self._indexes[lang] = _index(self.concepts, lang)
        index = self._indexes[lang]
        found = []
        for starts, size in windows(analysis, np.ones(len(analysis), dtype=np.bool_), analysis.is_word, MAX_TOKENS):
            place = find(index.hashes, analysis.hash_spans(starts, starts + size))
            hits: Bools = (place >= 0) & (analysis.is_content[starts] | (size > 1))
            for first, readings in zip(starts[hits].tolist(), place[hits].tolist(), strict=True):
                term = _closest(analysis.text(first, first + size), index.readings[readings])
                if term is not None:
                    found.append((first, first + size, term))
        first, end, term_number = np.array(sorted(found), dtype=np.int64).reshape(-1, 3).T
        return Matches(Known(first, end, index.term_hashes[term_number]), [index.terms[at] for at in term_number])


def _index(concepts: Sequence[Concept], lang: str) -> _Index:
    terms: list[Term] = []
    readings: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for concept in concepts:
        if labels := concept.labels(lang):
            # "Mercury (planet)" is written "Mercury".
            for label in dict.fromkeys([*labels, *(_QUALIFIER.sub("", label) for label in labels)]):
                readings[phrase_key(label, lang)].append((label, len(terms)))
            terms.append(Term(labels[0], concept.uri, phrase_key(labels[0], lang)))
    if not terms:
        languages = sorted({language or "" for concept in concepts for language in concept.preferred})
        raise DataError(f"The vocabulary has no labels in {lang!r}, only in: {', '.join(languages)}.")
    if too_long := [label for found in readings.values() for label, _ in found if len(label.split()) > MAX_TOKENS]:
        warn(f"Labels of over {MAX_TOKENS} words cannot match. The vocabulary has {len(too_long):,}: {too_long[0]!r}…")
    hashes = key_hashes(list(readings))
    order, by_key = np.argsort(hashes), list(readings.values())
    return _Index(hashes[order], [by_key[at] for at in order], terms, key_hashes([term.key for term in terms]))


def _closest(written: str, readings: list[tuple[str, int]]) -> int | None:
    """Of the labels that share the text's stems, the term of the one spelt most like it."""
    text = " ".join(words(written))
    best, best_distance = None, 0
    for label, term in readings:
        # The acronym "AIDS" is not the word "aid", and ".NET" not "net".
        if label.isupper() and len(label) <= 5 and not written.rstrip("s").isupper():
            continue
        # A comma in the text separates two things, unless the label has it too.
        if any(mark in written and mark not in label for mark in ",;:()"):
            continue
        spelling = " ".join(words(label))
        distance = len(text) + len(spelling) - 2 * len(commonprefix([text, spelling]))  # noqa: RUF071
        if best is None or distance < best_distance:
            best, best_distance = term, distance
    return best
