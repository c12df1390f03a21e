"""The choices that shape a training run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.extraction import features
from keyquorum.extraction.background import MAKE_TOPICS, Background
from keyquorum.extraction.model import Model
from keyquorum.extras import require
from keyquorum.text.candidates import candidate_rule
from keyquorum.training.learners import LEARNERS
from keyquorum.wording import warn

LABELS = ("pooled", "votes")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    learner: str = "xgboost"
    features: str | tuple[str, ...] = "rich"
    """"rich", which starts from the default model, "paper", or the names of features."""
    labels: str = "pooled"
    annotator: str | None = None
    positive_unlabelled: bool = False
    pattern: str | None = None
    background: Background | None = None
    seed: int = 0
    threads: int = 1

    def __post_init__(self) -> None:
        choices = {"learner": (self.learner, tuple(LEARNERS)), "labels": (self.labels, LABELS)}
        if isinstance(self.features, str):
            choices["features"] = (self.features, ("rich", "paper"))
        for option, (value, allowed) in choices.items():
            if value not in allowed:
                raise UsageError(f"Unknown {option} {value!r}. Choose from: {', '.join(allowed)}.")
        if self.pattern is not None:
            candidate_rule(self.pattern)
        if self.seed < 0 or self.threads < 1:
            raise UsageError("The seed must be 0 or more, and the number of workers 1 or more.")
        require("train", *LEARNERS[self.learner].needs)

    @property
    def starts_from_default(self) -> bool:
        return self.features == "rich" and LEARNERS[self.learner].features is None

    def feature_names(self, start: Model | None) -> tuple[str, ...]:
        topical = features.TOPICAL if self.background and self.background.topic_count else ()
        if start:
            return (
                *start.features,
                *features.OWN_LEXICAL,
                *(("idf", *features.TFIDF) if self.background else ()),
                *topical,
            )
        if own := LEARNERS[self.learner].features:
            return own
        if not isinstance(self.features, str):
            return self.features
        if not topical:
            warn(f"The paper's ninth feature is left out: it needs a background with topics. {MAKE_TOPICS}")
        return (*features.PAPER, *features.TFIDF, *topical)

    def labelled(self, documents: Sequence[Document]) -> list[Document]:
        """The documents that have an opinion to learn from, with only those opinions."""
        own = [
            replace(document, opinions=[one for one in document.opinions if self.annotator in (None, one.annotator)])
            for document in documents
        ]
        kept = [document for document in own if any(opinion.keyphrases for opinion in document.opinions)]
        annotators = sorted({opinion.annotator for document in documents for opinion in document.opinions})
        if annotators and self.annotator not in (None, *annotators):
            raise DataError(
                f"No opinion is by {self.annotator!r}. The annotators include: {', '.join(annotators[:10])}."
            )
        if not kept:
            raise DataError(
                "No document has keyphrases to learn from. In a table, name their column with --keyphrase-column."
            )
        if len(kept) < len(documents):
            whose = f" by {self.annotator!r}" if self.annotator else ""
            warn(f"Left out {len(documents) - len(kept):,} of {len(documents):,} documents: no keyphrases{whose}.")
        return kept
