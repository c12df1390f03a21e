"""The unsupervised methods. Each is a dataclass of its parameters that scores candidates."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from keyquorum.errors import UsageError
from keyquorum.extraction.methods.multipartiterank import MultipartiteRank
from keyquorum.extraction.methods.positionrank import PositionRank
from keyquorum.extraction.methods.singlerank import SingleRank
from keyquorum.extraction.methods.textrank import TextRank
from keyquorum.extraction.methods.tfidf import TfIdf
from keyquorum.extraction.methods.topical_pagerank import TopicalPageRank
from keyquorum.extraction.methods.topicrank import TopicRank
from keyquorum.extraction.scoring import Scorer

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
