"""Where a run is cut before it is scored."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from keyquorum.arrays import Bools, Ints
from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.matches import Match
from keyquorum.evaluation.references import References
from keyquorum.evaluation.thresholds import ThresholdSearch

ORDER_LOST = "the order of its phrases is lost"


@dataclass(frozen=True, eq=False)
class Selection:
    """The cut cases, and the reasons why some of them could not be cut."""

    cases: Cases
    obstacles: Mapping[str, Bools] = field(default_factory=dict)
    threshold: float | None = None


class Cut(Protocol):
    def select(self, cases: Cases, match: Match) -> Selection: ...

    def depth(self, references: References) -> int | None:
        """How many phrases to ask an extractor for. None leaves that to the extractor."""


def select_first(cases: Cases, counts: Ints) -> Selection:
    unordered = ~cases.extracted.ranked[cases.documents] & (cases.phrases.sizes > counts)
    return Selection(cases.first(counts), {ORDER_LOST: unordered})


@dataclass(frozen=True)
class Top:
    count: int

    def select(self, cases: Cases, match: Match) -> Selection:
        return select_first(cases, np.full(len(cases), self.count))

    def depth(self, references: References) -> int | None:
        return self.count


@dataclass(frozen=True)
class AsManyAsReferences:
    def select(self, cases: Cases, match: Match) -> Selection:
        return select_first(cases, cases.references.sizes)

    def depth(self, references: References) -> int | None:
        return int(references.pool.by_document.sizes.max())


@dataclass(frozen=True)
class Everything:
    def select(self, cases: Cases, match: Match) -> Selection:
        return Selection(cases)

    def depth(self, references: References) -> int | None:
        return None


@dataclass(frozen=True)
class Threshold:
    """The phrases that score at least `lowest`. Without one, it is tuned for each document on other documents."""

    lowest: float | None = None

    def select(self, cases: Cases, match: Match) -> Selection:
        scores = cases.extracted.scores[cases.phrases.rows]
        if obstacle := self._obstacle(cases):
            return Selection(cases, {obstacle: np.ones(len(cases), dtype=np.bool_)})
        if self.lowest is not None:
            return Selection(cases.keeping(scores >= self.lowest))
        search = ThresholdSearch(cases, match)
        lowest = search.cross_validated()[cases.phrases.owners]
        return Selection(cases.keeping(scores >= lowest), threshold=search.best())

    def _obstacle(self, cases: Cases) -> str | None:
        scores = cases.extracted.scores[cases.phrases.rows]
        if not np.isfinite(scores).all():
            return "its phrases have no scores"
        ranked = cases.extracted.ranked[cases.documents][cases.phrases.owners]
        steps = np.diff(scores)[((cases.phrases.positions > 0) & ranked)[1:]]
        if np.sign(steps).sum() > 0:
            return "its scores rise down the ranking, and a threshold needs higher scores to be better"
        if self.lowest is None and np.count_nonzero(cases.per_document) < 2:
            return "there are no other documents to tune a threshold on"
        return None

    def depth(self, references: References) -> int | None:
        return max(50, 2 * int(references.pool.by_document.sizes.max()))


_NAMED: dict[str, Cut] = {
    "all": Everything(),
    "refs": AsManyAsReferences(),
    "tuned": Threshold(),
    # As the literature on keyphrase generation calls the first two.
    "m": Everything(),
    "o": AsManyAsReferences(),
}


def parse_cut(text: str) -> Cut | None:
    if re.fullmatch(r"[1-9][0-9]{0,5}", text):
        return Top(int(text))
    if found := re.fullmatch(r"score=(-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)", text):
        return Threshold(float(found[1])) if math.isfinite(float(found[1])) else None
    return _NAMED.get(text)
