"""The four steps of extraction: analyse, propose, score, select."""

from dataclasses import dataclass

from keyquorum.errors import DataError, UsageError
from keyquorum.extraction.background import Background
from keyquorum.extraction.methods import Scorer
from keyquorum.extraction.selection import select, to_keyphrases
from keyquorum.keyphrases import Keyphrase
from keyquorum.text.analysis import Analysis
from keyquorum.text.batches import Batch, describe, map_batch
from keyquorum.text.candidates import candidate_rule, propose


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    scorer: Scorer
    pattern: str
    top: int
    threshold: float = 0.0
    diversity: float = 0.0
    block: tuple[str, ...] = ()
    background: Background | None = None
    explain: bool = False

    def __post_init__(self) -> None:
        candidate_rule(self.pattern)
        if not 0 <= self.diversity <= 1:
            raise UsageError(f"The diversity is from 0 to 1, not {self.diversity}.")

    def __call__(self, batch: Batch) -> list[list[Keyphrase]]:
        return map_batch(self.rank, batch)

    def rank(self, analysis: Analysis) -> list[list[Keyphrase]]:
        if self.background and self.background.lang != analysis.language.code:
            raise DataError(
                f"{describe(analysis.documents[0])} is in {analysis.language.code!r}, "
                f"but the background was made from texts in {self.background.lang!r}."
            )
        candidates = propose(analysis, self.pattern, self.block)
        scores = self.scorer.score(candidates, self.background)
        return to_keyphrases(candidates, select(candidates, scores, self.top, self.diversity, self.threshold))
