"""The four steps of extraction: analyse, propose, score, select."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Literal

import numpy as np

from keyquorum.errors import DataError, UsageError
from keyquorum.extraction.background import Background
from keyquorum.extraction.default import default_model
from keyquorum.extraction.model import Model
from keyquorum.extraction.scoring import Reason, Scorer
from keyquorum.extraction.selection import select, to_keyphrases
from keyquorum.extraction.vocabulary import Vocabulary
from keyquorum.keyphrases import Keyphrase
from keyquorum.text.analysis import Analysis
from keyquorum.text.batches import Batch, describe, map_batch
from keyquorum.text.candidates import candidate_rule, propose

Top = int | Literal["auto"]

_MOST_AUTO_PHRASES = 100
_REASONS_SHOWN = 5


@dataclass(frozen=True, kw_only=True)
class Pipeline:
    """Where `pattern` or `diversity` is None, the scorer's own applies."""

    scorer: Scorer | None
    """None is the shipped model of each document's language, in `style`."""
    top: Top
    style: str = "balanced"
    pattern: str | None = None
    diversity: float | None = None
    block: tuple[str, ...] = ()
    background: Background | None = None
    vocabulary: Vocabulary | None = None
    explain: bool = False

    def __post_init__(self) -> None:
        if self.pattern is not None:
            candidate_rule(self.pattern)
        if not 0 <= (self.diversity or 0) <= 1:
            raise UsageError(f"The diversity is from 0 to 1, not {self.diversity}.")
        if self.top != "auto" and not (isinstance(self.top, int | np.integer) and self.top >= 1):
            raise UsageError(f"The number of phrases (top) is a whole number from 1, or 'auto', not {self.top!r}.")
        if self.top == "auto" and not isinstance(self.scorer, Model | None):
            raise UsageError(
                "Only the default and trained models can choose how many phrases to return. Give a number."
            )

    def __call__(self, batch: Batch) -> list[list[Keyphrase]]:
        return map_batch(self.rank, batch)

    def rank(self, analysis: Analysis) -> list[list[Keyphrase]]:
        check_language(self.background, analysis)
        scorer = self.scorer or default_model(analysis.language.code, self.style)
        pattern, diversity, threshold = "noun-phrases", 0.0, 0.0
        if isinstance(scorer, Model):
            pattern, diversity, threshold = scorer.pattern, scorer.diversity, scorer.threshold
            # The shortlist is drawn without regard to the vocabulary.
            scorer = replace(scorer, screening_trees=0) if self.vocabulary else scorer

        matches = self.vocabulary.match(analysis) if self.vocabulary else None
        candidates = propose(analysis, self.pattern or pattern, self.block, matches.spans if matches else None)
        own_scores = scores = scorer.score(candidates, self.background)
        if self.vocabulary and matches:
            term_numbers = matches.term_numbers(candidates)
            scores = self.vocabulary.rescore(scores, term_numbers >= 0)

        top, threshold = (_MOST_AUTO_PHRASES, threshold) if self.top == "auto" else (self.top, 0)
        chosen = select(candidates, scores, top, diversity if self.diversity is None else self.diversity, threshold)
        wanted = np.array([candidate for choices in chosen for candidate, _ in choices], dtype=np.int64)
        phrases: Iterator[Keyphrase] = chain.from_iterable(to_keyphrases(candidates, chosen))
        if matches:
            phrases = map(matches.labelled, phrases, term_numbers[wanted].tolist())
        if self.explain:
            reasons = scorer.explain(candidates, self.background, wanted)
            phrases = map(_explained, phrases, reasons, own_scores[wanted].tolist(), scores[wanted].tolist())
        return [list(islice(phrases, len(choices))) for choices in chosen]


def check_language(background: Background | None, analysis: Analysis) -> None:
    if background and background.lang != analysis.language.code:
        raise DataError(
            f"{describe(analysis.documents[0])} is in {analysis.language.code!r}, "
            f"but the background was made from texts in {background.lang!r}."
        )


def _explained(phrase: Keyphrase, reasons: Sequence[Reason], own_score: float, with_vocabulary: float) -> Keyphrase:
    shown = sorted((reason for reason in reasons if reason.effect), key=lambda reason: -abs(reason.effect))
    cuts = [
        Reason("not in the vocabulary", with_vocabulary - own_score),
        Reason("overlap with a better phrase", (phrase.score or 0) - with_vocabulary),
    ]
    shown = shown[:_REASONS_SHOWN] + [cut for cut in cuts if cut.effect < -1e-6]
    explanation = [{"reason": reason, "effect": round(float(effect), 4)} for reason, effect in shown]
    return replace(phrase, extra={"explanation": explanation})
