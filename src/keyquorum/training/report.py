"""What training tells the user when it ends."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

METRICS = ("f1@5", "f1@10")
TESTED_METRIC = "f1@10"
TRAINED = "trained"
_SIGNIFICANT = 0.05


@dataclass(frozen=True, kw_only=True)
class TrainingReport:
    """`scores` are against the pooled opinions, by system and metric; the trained model's are cross-validated.

    `p_values` test its F1@10 against each other system's. Of the `references`, `uncovered` match no candidate, and
    `absent` are not in their document at all.
    """

    documents: int
    lang: str
    learner: str
    setting: str
    candidates: str
    threshold: float
    folds: int
    references: int
    uncovered: int
    absent: int
    scores: Mapping[str, Mapping[str, float]]
    p_values: Mapping[str, float]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        rows = [
            f"  {name:<10}{''.join(f'{100 * scores[metric]:>8.1f}' for metric in METRICS)}"
            for name, scores in self.scores.items()
        ]
        return "\n".join([
            f"Trained {self.learner} on {self.documents:,} documents ({self.lang}): {self.setting}.",
            f"Candidates: {self.candidates}. Threshold for --top auto: {self.threshold:.2f}.",
            "",
            f"{f'{self.folds}-fold CV':<12}{''.join(f'{metric.upper():>8}' for metric in METRICS)}",
            *rows,
            "",
            *map(self._verdict, self.p_values),
            f"Your phrases that no candidate covers: {self.uncovered:,} of {self.references:,} "
            f"({self.uncovered / self.references:.0%}), of which {self.absent:,} are not in their document.",
        ])  # fmt: skip

    def _verdict(self, other: str) -> str:
        gain = 100 * (self.scores[TRAINED][TESTED_METRIC] - self.scores[other][TESTED_METRIC])
        p_value = self.p_values[other]
        significance = "significant" if p_value < _SIGNIFICANT else "not significant"
        p_text = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
        return f"Against {other}: {gain:+.1f} points of {TESTED_METRIC.upper()}, {significance} ({p_text})."
