"""How scores and their spread change with the number of opinions on a document."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats, Ints
from keyquorum.evaluation.cases import Cases, Targets
from keyquorum.evaluation.lists import Lists
from keyquorum.evaluation.metrics import Metric, parse_metric
from keyquorum.evaluation.phrases import Phrases
from keyquorum.evaluation.scoreboard import HUMANS
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.tallies import case_scores

_MOST_OPINIONS = 15
_TRIALS = 4000
_MOST_TRIALS_EACH = 200


@dataclass(frozen=True, kw_only=True)
class PanelScore:
    """A score against so many opinions. Each `sd` is how far one document's score moves with another draw of people."""

    opinions: int
    references: float
    pooled: float
    pooled_sd: float | None
    per_annotator: float
    per_annotator_sd: float | None


@dataclass(frozen=True, kw_only=True)
class PanelCurve:
    """Every point is on the same `documents`, so the points differ only by the number of opinions."""

    name: str
    metric: str
    documents: int
    points: tuple[PanelScore, ...]


def panel_curves(scorer: Scorer, documents: Ints, systems: Mapping[str, Phrases], metric: Metric) -> list[PanelCurve]:
    """The curve of an annotator who is held out, and of each system that can be scored."""
    sizes = scorer.references.panels.sizes[documents]
    if not (sizes > 1).any():
        return []
    # As many opinions as at least half of the documents with several have.
    several = np.sort(sizes[sizes > 1])
    most = min(int(several[len(several) // 2]), _MOST_OPINIONS)
    trials = _Trials(scorer, documents[sizes >= most])
    curves = [trials.curve(HUMANS, None, parse_metric("f1@all"), most - 1)]
    curves += [trials.curve(name, phrases, metric, most) for name, phrases in systems.items()]
    return [curve for curve in curves if curve.points]


class _Trials:
    """Each trial is one document with its opinions in a random order."""

    def __init__(self, scorer: Scorer, documents: Ints) -> None:
        self._scorer, references = scorer, scorer.references
        self._count = len(documents)
        self._documents = np.repeat(documents, min(math.ceil(_TRIALS / len(documents)), _MOST_TRIALS_EACH))
        panels = references.panels.take(self._documents)
        by_name = np.argsort(np.argsort(references.annotators, kind="stable"))
        panels = panels.sorted_by(by_name[panels.rows])
        self._panels = panels.sorted_by(np.random.default_rng(scorer.settings.seed).random(len(panels.rows)))

    def curve(self, name: str, phrases: Phrases | None, metric: Metric, most: int) -> PanelCurve:
        """Without phrases, each trial's last opinion is held out and scored against the ones before it."""
        panels = self._panels
        available = panels.sizes - (phrases is None)
        starts = panels.offsets[:-1, None]
        drawn = panels.rows[starts + np.arange(most)]
        # Panels drawn without replacement grow alike as they use up a document's opinions, which would hide the
        # spread. So the spread comes from two panels drawn with replacement.
        generator = np.random.default_rng([self._scorer.settings.seed, 1])
        twins = [panels.rows[starts + generator.integers(available[:, None], size=drawn.shape)] for _ in range(2)]
        alone: list[list[Floats]] = [[], [], []]
        points = []
        for size in range(1, most + 1):
            pooled = []
            for singles, opinions in zip(alone, [drawn, *twins], strict=True):
                single = self._scores(phrases, metric, self._pool(opinions[:, size - 1 : size]))
                together = self._scores(phrases, metric, self._pool(opinions[:, :size]))
                if single is None or together is None:
                    return PanelCurve(name=name, metric=metric.name, documents=self._count, points=())
                singles.append(single)
                pooled.append(together)
            averaged = [np.mean(singles, axis=0) for singles in alone]
            points.append(
                PanelScore(
                    opinions=size,
                    references=float(self._pool(drawn[:, :size]).sizes.mean()),
                    pooled=float(pooled[0].mean()),
                    pooled_sd=_spread(pooled[1] - pooled[2], available),
                    per_annotator=float(averaged[0].mean()),
                    per_annotator_sd=_spread(averaged[1] - averaged[2], available),
                )
            )
        return PanelCurve(name=name, metric=metric.name, documents=self._count, points=tuple(points))

    def _pool(self, opinions: Ints) -> Lists:
        """For each trial, the union of a row of opinions, weighted by votes."""
        references = self._scorer.references
        chosen, stride = references.opinions.take(opinions.ravel()), len(references.pool.keys) + 1
        codes, votes = np.unique(chosen.owners // opinions.shape[1] * stride + chosen.rows, return_counts=True)
        return Lists(np.bincount(codes // stride, minlength=len(opinions)), codes % stride, votes.astype(np.float64))

    def _scores(self, phrases: Phrases | None, metric: Metric, sets: Lists) -> Floats | None:
        scorer, references = self._scorer, self._scorer.references
        targets = Targets(self._documents, sets, np.zeros_like(self._documents))
        if phrases is None:
            held_out = references.opinions.take(self._panels.rows[self._panels.offsets[1:] - 1])
            cases = Cases(references, targets, references.pool, held_out, scorer.settings)
        else:
            cases = Cases.of_system(references, targets, phrases, scorer.settings)
        selection = metric.checked(metric.cut.select(cases, scorer.match))
        if any(where.any() for where in selection.obstacles.values()):
            return None
        return case_scores(metric.measure.fractions(selection.cases, scorer.match.credit(selection.cases)))


def _spread(differences: Floats, available: Ints) -> float | None:
    """The standard deviation behind the differences of paired draws, corrected for the few opinions drawn from."""
    varied = available > 1
    if not varied.any():
        return None
    return math.sqrt(np.mean(differences[varied] ** 2 / 2 * available[varied] / (available[varied] - 1)))
