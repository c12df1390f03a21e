"""The third step of extraction, which is all that a method or a model supplies."""

from typing import NamedTuple, Protocol

from keyquorum.arrays import Floats, Ints
from keyquorum.extraction.background import Background
from keyquorum.text.candidates import Candidates


class Reason(NamedTuple):
    reason: str
    effect: float


class Scorer(Protocol):
    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        """Higher is better. A candidate with a negative score is never returned."""

    def explain(self, candidates: Candidates, background: Background | None, wanted: Ints) -> list[list[Reason]]:
        """What made the score of each wanted candidate."""
