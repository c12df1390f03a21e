"""Phrases as the learned metric compares them: by stems without accents, and by the openings of their words."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from keyquorum.text.frequencies import UNKNOWN_ZIPF, zipf_table
from keyquorum.text.keys import stems, words
from keyquorum.text.languages import LANGUAGES

MOST_WORDS = 24
"""Of a longer phrase, only so many words are looked at."""

_ACCENTS = re.compile("[\u0300-\u036f]")
_SHARED_OPENING = 4


@lru_cache(maxsize=1 << 16)
def unaccented(word: str) -> str:
    """French indexers leave the accents off capitals."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word)).replace("œ", "oe").replace("æ", "ae")


@lru_cache(maxsize=1 << 16)
def stem_of(word: str, lang: str) -> str:
    return unaccented(stems([word], lang)[0])


@lru_cache(maxsize=1 << 16)
def pieces_of(form: str) -> frozenset[str]:
    """Runs of four letters, which find éthylène in polyéthylène."""
    return frozenset(f" {form} "[at : at + 4] for at in range(len(form) - 1))


def is_stop(word: str, lang: str) -> bool:
    stop_words = LANGUAGES[lang].stop_words
    return word in stop_words or f"{word}'" in stop_words


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    text: str
    words: tuple[str, ...]
    stems: tuple[str, ...]
    content: tuple[str, ...]
    """The distinct stems that are not of stop words, the head first."""
    zipfs: tuple[float, ...]
    """How common each of those words is."""
    trigrams: frozenset[str]
    pieces: tuple[frozenset[str], ...]
    """The `pieces_of` each word that is not a stop word."""


@lru_cache(maxsize=1 << 16)
def term_of(text: str, lang: str) -> Term:
    lower = tuple(words(text)[:MOST_WORDS])
    meaningful = [word for word in lower if not is_stop(word, lang)] or list(lower)
    content = {stem_of(word, lang): word for word in meaningful[:: 1 if LANGUAGES[lang].head_first else -1]}
    table = zipf_table(lang)
    padded = [f" {unaccented(word)} " for word in meaningful]
    return Term(
        text,
        lower,
        tuple(stem_of(word, lang) for word in lower),
        tuple(content),
        tuple(table.get(word, UNKNOWN_ZIPF) for word in content.values()),
        frozenset(word[at : at + 3] for word in padded for at in range(len(word) - 2)),
        tuple(pieces_of(unaccented(word)) for word in meaningful),
    )


@lru_cache(maxsize=1 << 18)
def kinship(first: str, second: str) -> float:
    """1 for the same stem, less for stems that open alike (épistémolog, épistémique) or where one holds the other."""
    if first == second:
        return 1.0
    shorter, longer = sorted((first, second), key=len)
    shared = next((at for at, letter in enumerate(shorter) if letter != longer[at]), len(shorter))
    if shared >= _SHARED_OPENING:
        return 0.9 * (shared / len(shorter) + shared / len(longer)) / 2
    return 0.5 if len(shorter) > _SHARED_OPENING and shorter in longer else 0.0


def found_among(term: Term, pieces: frozenset[str], name: str) -> dict[str, float]:
    """How much of each word's spelling is among some pieces."""
    shares = [len(own & pieces) / max(len(own), 1) for own in term.pieces] or [0.0]
    return {f"{name}_mean": sum(shares) / len(shares), f"{name}_least": min(shares), f"{name}_most": max(shares)}


class Likeness(NamedTuple):
    """How a phrase compares with a reference."""

    same: float
    overlap: float
    """The F1 of the next two."""
    of_phrase: float
    """The share of the phrase's words that the reference has."""
    of_reference: float
    rare_of_reference: float
    """As the last, with rare words weighing more."""
    trigrams: float
    heads: float
    phrase_head: float
    """How well the phrase's head is found anywhere in the reference."""
    reference_head: float


UNLIKE = Likeness(*[0.0] * len(Likeness._fields))


def rarity(zipf: float) -> float:
    return max(6.5 - zipf, 0.5)


def likeness(phrase: Term, reference: Term) -> Likeness:
    shared = len(phrase.trigrams & reference.trigrams)
    if not shared:
        return UNLIKE
    table = [[kinship(ours, theirs) for theirs in reference.content] for ours in phrase.content]
    ours, theirs = list(map(max, table)), list(map(max, zip(*table, strict=True)))
    precision, recall = sum(ours) / len(ours), sum(theirs) / len(theirs)
    weights = list(map(rarity, reference.zipfs))
    return Likeness(
        same=float(set(phrase.content) == set(reference.content)),
        overlap=2 * precision * recall / (precision + recall) if precision else 0.0,
        of_phrase=precision,
        of_reference=recall,
        rare_of_reference=sum(weight * found for weight, found in zip(weights, theirs, strict=True)) / sum(weights),
        trigrams=2 * shared / (len(phrase.trigrams) + len(reference.trigrams)),
        heads=table[0][0],
        phrase_head=ours[0],
        reference_head=theirs[0],
    )
