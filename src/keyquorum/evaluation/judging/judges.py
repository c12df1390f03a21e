"""How far judges agree on the phrases and references that several of them scored."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np

from keyquorum.arrays import Floats, Ints
from keyquorum.evaluation.judging.judged_collection import JudgedCollection
from keyquorum.evaluation.significance import Interval, bootstrap_counts, percentile_interval
from keyquorum.judged import JudgedRun

ASPECTS = ("appropriateness", "silence")

_SQUARED_GAPS = np.subtract.outer(np.arange(3), np.arange(3)) ** 2


@dataclass(frozen=True, kw_only=True)
class JudgePair:
    """`kappa` is Cohen's, with quadratic weights."""

    judges: tuple[str, str]
    items: int
    identical: float
    kappa: float | None


@dataclass(frozen=True, kw_only=True)
class JudgeAgreement:
    """`alpha` is Krippendorff's for ordinal data. `group` is None for the whole collection."""

    group: str | None
    aspect: str
    items: int
    identical: float
    alpha: float | None
    alpha_interval: Interval | None
    pairs: tuple[JudgePair, ...]


def scores_by_item(run: JudgedRun, aspect: str) -> dict[str, dict[str, int]]:
    """For each phrase or reference, each judge's score. Of a judge's scores for one text, the first counts."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for judgement in run.judgements:
        phrases = [(entry.phrase, entry.score) for entry in judgement.appropriateness]
        references = [(entry.reference, entry.score) for entry in judgement.silence]
        for text, score in phrases if aspect == "appropriateness" else references:
            if text:
                found[text].setdefault(judgement.judge, int(score))
    return found


def agreement_of(
    collection: JudgedCollection, group: str | None, documents: Ints, *, resamples: int, seed: int
) -> Iterator[JudgeAgreement]:
    for aspect in ASPECTS:
        coincidences = np.zeros((len(documents), 3, 3))
        tables: dict[tuple[str, str], Floats] = defaultdict(lambda: np.zeros((3, 3)))
        items = 0
        for row, number in enumerate(documents):
            runs = collection.documents[number].runs
            for scores in [each for run in runs for each in scores_by_item(run, aspect).values() if len(each) > 1]:
                items += 1
                for first, second in permutations(scores.values(), 2):
                    coincidences[row, first, second] += 1 / (len(scores) - 1)
                for one, other in combinations(sorted(scores), 2):
                    tables[one, other][scores[one], scores[other]] += 1
        if items:
            total = coincidences.sum(axis=0)
            alpha = _alphas(total[None])
            yield JudgeAgreement(
                group=group,
                aspect=aspect,
                items=items,
                identical=float(total.trace() / total.sum()),
                alpha=float(alpha[0]) if len(alpha) else None,
                alpha_interval=_interval(coincidences[coincidences.any(axis=(1, 2))], resamples, seed),
                pairs=tuple(_pair(judges, tables[judges]) for judges in sorted(tables)),
            )


def _alphas(coincidences: Floats) -> Floats:
    """For each 3 × 3 table that has more than one kind of score."""
    totals = coincidences.sum(axis=2)
    ranks = totals.cumsum(axis=1) - totals / 2
    distances = (ranks[:, :, None] - ranks[:, None, :]) ** 2
    observed = (coincidences * distances).sum(axis=(1, 2))
    expected = np.einsum("bi,bj,bij->b", totals, totals, distances) / (totals.sum(axis=1) - 1)
    alphas: Floats = 1 - observed[expected > 0] / expected[expected > 0]
    return alphas


def _interval(coincidences: Floats, resamples: int, seed: int) -> Interval | None:
    if not resamples or len(coincidences) < 2:
        return None
    blocks = bootstrap_counts(len(coincidences), resamples, seed)
    drawn = np.concatenate([_alphas(np.tensordot(counts, coincidences, 1)) for counts in blocks])
    return percentile_interval(drawn) if len(drawn) else None


def _pair(judges: tuple[str, str], table: Floats) -> JudgePair:
    expected = (np.outer(table.sum(axis=1), table.sum(axis=0)) * _SQUARED_GAPS).sum() / table.sum()
    return JudgePair(
        judges=judges,
        items=int(table.sum()),
        identical=float(table.trace() / table.sum()),
        kappa=float(1 - (table * _SQUARED_GAPS).sum() / expected) if expected else None,
    )
