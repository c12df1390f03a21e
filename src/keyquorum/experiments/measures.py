"""Scoring a study's rankings on its test documents, with thresholds tuned on its training documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.evaluation.cases import SCENARIOS
from keyquorum.evaluation.metrics import parse_metric
from keyquorum.evaluation.phrases import Phrases
from keyquorum.evaluation.scorer import Scorer, Tallies
from keyquorum.evaluation.significance import intervals
from keyquorum.evaluation.tallies import Tally, join
from keyquorum.evaluation.thresholds import ThresholdSearch
from keyquorum.experiments.jobs import Rankings
from keyquorum.experiments.results import F1, MOST_PHRASES, PRECISION, TUNED_F1, Length, Score, SystemScores
from keyquorum.experiments.sample import Sample
from keyquorum.runs import Ranking

_BY_PHRASES = [f"f1@{count}" for count in range(1, MOST_PHRASES + 1)]
_MOST_BANDS = 5
_FEWEST_IN_A_BAND = 10
_RESAMPLES = 2000


@dataclass(frozen=True)
class Measures:
    """The scorer has the sample's documents, in their order."""

    sample: Sample
    scorer: Scorer

    def phrases(self, rankings: Rankings) -> Phrases:
        ids = self.scorer.references.ids
        return self.scorer.references.phrases_of([Ranking(id, rankings.get(at, ())) for at, id in enumerate(ids)])

    def on_test(self, phrases: Phrases, metrics: Sequence[str] = (F1,)) -> Tallies:
        tallies = self.scorer.tallies(phrases, [parse_metric(metric) for metric in metrics])
        return {key: tally.take(np.array(self.sample.test)) for key, tally in tallies.items()}

    def scores(self, tallies: Sequence[Tally]) -> list[Score]:
        found = intervals(tallies, resamples=_RESAMPLES, seed=self.scorer.settings.seed)
        return [Score(tally.score, interval, tally.deviation) for tally, interval in zip(tallies, found, strict=True)]

    def system(self, row: SystemScores, test: Phrases, development: Sequence[Phrases] = ()) -> SystemScores:
        """Fill in a row. One that is not trained has no `development` phrases: its own serve for the threshold."""
        on_test = dict(self.on_test(test, [PRECISION, *_BY_PHRASES]))
        tuned_on = development or [test] * len(self.sample.rounds)
        columns, thresholds, by_phrases = {}, {}, {}
        for scenario in SCENARIOS:
            thresholds[scenario] = self._thresholds(tuned_on, scenario)
            at_threshold = [f"f1@{'all' if found is None else f'score={found!r}'}" for found in thresholds[scenario]]
            on_test[scenario, TUNED_F1] = join(
                [
                    self.scorer.tally(test, metric, scenario).take(np.array(round.test))
                    for round, metric in zip(self.sample.rounds, at_threshold, strict=True)
                ]
            )
            rounds = len(at_threshold)
            metrics = {PRECISION: [PRECISION] * rounds, F1: [F1] * rounds, TUNED_F1: at_threshold}
            scores = self.scores([on_test[scenario, metric] for metric in (*metrics, *_BY_PHRASES)])
            columns[scenario] = {
                name: replace(score, development=self._development(development, by_round, scenario))
                for (name, by_round), score in zip(metrics.items(), scores, strict=False)
            }
            by_phrases[scenario] = scores[len(metrics) :]
        return replace(
            row,
            pooled=columns["pooled"],
            per_annotator=columns["per_annotator"],
            by_phrases=by_phrases,
            by_length=[self.scores([on_test["per_annotator", TUNED_F1].take(band)])[0] for band in self._bands],
            thresholds=thresholds,
        )

    def _thresholds(self, by_round: Sequence[Phrases], scenario: str) -> list[float | None]:
        thresholds = []
        for round, phrases in zip(self.sample.rounds, by_round, strict=True):
            cases = self.scorer.cases(phrases, scenario)
            training = np.isin(cases.documents, round.training)
            thresholds.append(ThresholdSearch(cases, self.scorer.match).best(training))
        return thresholds

    def _development(self, by_round: Sequence[Phrases], metrics: Sequence[str], scenario: str) -> float | None:
        tallies = [
            self.scorer.tally(phrases, metric, scenario).take(np.array(round.training))
            for round, phrases, metric in zip(self.sample.rounds, by_round, metrics, strict=False)
        ]
        return join(tallies).score if tallies else None

    @cached_property
    def _words(self) -> Ints:
        documents = [self.sample.documents[number] for number in self.sample.test]
        return np.array([len(f"{document.title or ''} {document.text}".split()) for document in documents])

    @cached_property
    def _bands(self) -> list[Ints]:
        """Equally many test documents in each, from the shortest to the longest."""
        count = min(max(len(self._words) // _FEWEST_IN_A_BAND, 1), _MOST_BANDS)
        return np.array_split(np.argsort(self._words, kind="stable"), count)

    @property
    def lengths(self) -> list[Length]:
        return [
            Length(documents=len(words), shortest=int(words[0]), median=int(np.median(words)), longest=int(words[-1]))
            for words in (self._words[band] for band in self._bands)
        ]
