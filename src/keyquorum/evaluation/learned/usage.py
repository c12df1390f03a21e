"""How often words and phrases occur in scholarly abstracts, and how often their authors make them keywords."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.archive import Arrays, pack_words, unpack_words
from keyquorum.evaluation.learned.terms import Term

UNKNOWN = -1.0
"""Every feature's value where there are no counts for the language."""

Counts = tuple[int, int, int, int]
"""Abstracts that have it in their text; of those, in a keyword; as a whole keyword; in their title."""

# Of an action, a quality, a discipline, an agent, a participle and an adjective, and of a plural.
_FRENCH_ENDINGS = (
    ("tion", "tions", "sion"), ("ment", "ments", "age"), ("ité", "ités"), ("ie", "isme"), ("ique", "iques"),
    ("eur", "eurs"), ("é", "ée", "és", "ées"), ("al", "ale", "aux", "ales", "el", "elle", "if", "ive", "aire", "aires"),
    ("s", "x"),
)  # fmt: skip
_NEVER: Counts = (0, 0, 0, 0)


def key_of(term: Term) -> str:
    return " ".join(term.content)


def endings(term: Term) -> dict[str, float]:
    """What kind of word opens a reference. The tagger cannot say, as half of them are not in the text."""
    return {f"usage_ending_{kinds[0]}": "".join(term.words[:1]).endswith(kinds) for kinds in _FRENCH_ENDINGS}


@dataclass(frozen=True, eq=False)
class Usage:
    lang: str
    counts: Mapping[str, Counts]

    def describe(self, term: Term, lang: str) -> dict[str, float]:
        whole = self.counts.get(key_of(term), _NEVER)
        each = [self.counts.get(stem, _NEVER) for stem in term.content] or [_NEVER]
        chosen = [(in_keyword + 0.6) / (texts + 3) for texts, in_keyword, _, _ in each]
        titled = [(titles + 0.6) / (texts + 3) for texts, _, _, titles in each]
        spread = [log(1 + counts[0]) for counts in each]
        facts = {
            "usage_texts": log(1 + whole[0]),
            "usage_keywords": log(1 + whole[2]),
            "usage_as_keyword": (whole[2] + 0.2) / (whole[0] + 3),
            "usage_head_chosen": chosen[0],
            "usage_head_alone": (each[0][2] + 0.2) / (each[0][0] + 3),
            "usage_last_chosen": chosen[-1],
            "usage_least_chosen": min(chosen),
            "usage_most_chosen": max(chosen),
            "usage_mean_chosen": fmean(chosen),
            "usage_least_titled": min(titled),
            "usage_most_titled": max(titled),
            "usage_head_texts": spread[0],
            "usage_fewest_texts": min(spread),
            "usage_most_texts": max(spread),
        }
        return facts if lang == self.lang else dict.fromkeys(facts, UNKNOWN)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        keys = sorted(self.counts)
        return {
            "usage/keys": pack_words(keys),
            "usage/counts": np.array([self.counts[key] for key in keys], np.uint16).T.copy(),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, lang: str) -> "Usage":
        return cls(
            lang,
            dict(
                zip(unpack_words(arrays["usage/keys"]), zip(*arrays["usage/counts"].tolist(), strict=True), strict=True)
            ),
        )
