"""What a study finds. Scores are fractions of 1, and None where there is none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from keyquorum.evaluation.significance import Interval

PRECISION, TUNED_F1, F1 = "precision@5", "f1@tuned", "f1@5"
MOST_PHRASES = 20
YOURS = "yours/"
"""Begins the key of a user's own system."""


@dataclass(frozen=True)
class Score:
    value: float | None = None
    interval: Interval | None = None
    deviation: float | None = None
    """Between a document's annotators."""
    development: float | None = None
    """Cross-validated on the training documents, with the setting and threshold that did best there."""


@dataclass(frozen=True, kw_only=True)
class Collection:
    """Table 4."""

    lang: str
    documents: int
    kept: int
    opinions: int
    rounds: int
    """1 for a split into training and test documents, and more for a cross-validation."""
    training_documents: int
    test_documents: int
    candidates: str
    candidate_recall: float
    """The share of the pooled keyphrases, by stem, that the paper's rows can find."""


@dataclass(frozen=True, kw_only=True)
class BackgroundUsed:
    source: str
    """"given", "collection" or "word frequencies"."""
    documents: int | None = None
    topics: int = 0


@dataclass(frozen=True, kw_only=True)
class SystemScores:
    """A row of tables 5 and 6, and its lines in figures 9 and 11."""

    key: str
    name: str
    background: str | None
    in_paper: bool
    missing: str | None = None
    pooled: Mapping[str, Score] = field(default_factory=dict)
    per_annotator: Mapping[str, Score] = field(default_factory=dict)
    by_phrases: Mapping[str, Sequence[Score]] = field(default_factory=dict)
    """For each scenario, F1 at 1 to 20 phrases."""
    by_length: Sequence[Score] = ()
    """Per-annotator F1 at the tuned threshold, for each of the study's `lengths`."""
    thresholds: Mapping[str, Sequence[float | None]] = field(default_factory=dict)
    """For each scenario, the threshold of each round."""
    settings: Sequence[str] = ()
    """What tuning chose in each round."""


@dataclass(frozen=True, kw_only=True)
class VariantScores:
    """F1@5 of a system trained on some kind of labels and number of documents: a point of figure 10."""

    system: str
    labels: str
    documents: int
    pooled: Score
    per_annotator: Score


@dataclass(frozen=True, kw_only=True)
class Length:
    """A band of the test documents by their number of words."""

    documents: int
    shortest: int
    median: int
    longest: int


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A claim that `first` beats `second`, tested on F1@5. The verdict goes by the per-annotator score."""

    key: str
    claim: str
    in_paper: bool
    first: str
    second: str
    difference: Mapping[str, float]
    p_value: Mapping[str, float | None]
    verdict: str
    """"holds", "reversed" or "unclear"."""


@dataclass(frozen=True, kw_only=True, repr=False)
class StudyResults:
    signature: str
    collection: Collection
    backgrounds: Mapping[str, BackgroundUsed]
    paper_model: str
    """The key of the paper's fullest XGBoost model that the own background allows."""
    best_unsupervised: str
    """The key of the paper's unsupervised row with the best per-annotator F1@5."""
    systems: Sequence[SystemScores]
    variants: Sequence[VariantScores]
    lengths: Sequence[Length]
    findings: Sequence[Finding]
    warnings: Sequence[str]
