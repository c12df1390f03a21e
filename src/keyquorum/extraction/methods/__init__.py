"""The unsupervised methods. Each is a dataclass of its parameters that scores candidates."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, Protocol

from keyquorum.arrays import Floats
from keyquorum.errors import UsageError
from keyquorum.extraction.background import Background
from keyquorum.extraction.methods.multipartiterank import MultipartiteRank
from keyquorum.extraction.methods.positionrank import PositionRank
from keyquorum.extraction.methods.singlerank import SingleRank
from keyquorum.extraction.methods.textrank import TextRank
from keyquorum.extraction.methods.tfidf import TfIdf
from keyquorum.extraction.methods.topical_pagerank import TopicalPageRank
from keyquorum.extraction.methods.topicrank import TopicRank
from keyquorum.text.candidates import Candidates


class Scorer(Protocol):
    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        """Higher is better. A candidate with a negative score is never returned."""


METHODS: dict[str, Callable[[], Scorer]] = {
    "tfidf": TfIdf,
    "textrank": TextRank,
    "singlerank": SingleRank,
    "topical-pagerank": TopicalPageRank,
    "topicrank": TopicRank,
    "positionrank": PositionRank,
    "multipartiterank": MultipartiteRank,
}


def make_method(name: str, **parameters: float | bool) -> Scorer:
    if name not in METHODS:
        raise UsageError(f"Unknown method {name!r}. Choose from: default, {', '.join(METHODS)}.")
    method: Any = METHODS[name]()
    if unknown := parameters.keys() - {field.name for field in fields(method)}:
        raise UsageError(f"The method {name} has no {min(unknown).replace('_', '-')} setting.")
    configured: Scorer = replace(method, **parameters)
    return configured
