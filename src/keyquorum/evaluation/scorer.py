"""Scoring runs against one collection."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.alignment import Alignment, align
from keyquorum.evaluation.cases import HELD_OUT_SCENARIOS, SCENARIOS, Cases, Scenario, Targets
from keyquorum.evaluation.collection import with_ids, with_opinions
from keyquorum.evaluation.matches import Credits, get_match
from keyquorum.evaluation.metrics import MEASURES, Metric, parse_metric
from keyquorum.evaluation.metrics.base import Measure
from keyquorum.evaluation.metrics.cuts import Selection, select_first
from keyquorum.evaluation.phrases import Phrases
from keyquorum.evaluation.references import References
from keyquorum.evaluation.settings import Settings
from keyquorum.evaluation.tallies import Tally
from keyquorum.runs import Run
from keyquorum.version import __version__

Tallies = Mapping[tuple[str, str], Tally]
"""A system's tally for each scenario and metric."""

HUMAN_MEASURES = ("precision", "recall", "f1")


class Scorer:
    """Prepares the references once. `scorer.tally(run, "f1@5")` then has `.score`, and feeds `significance`."""

    def __init__(self, documents: Iterable[Document], settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.match = get_match(self.settings.match)
        named = with_ids(documents)
        self.unscored = frozenset(str(document.id) for document in named if not document.opinions)
        self.references = References(
            with_opinions(named),
            stemmed=self.match.stemmed,
            lang=self.settings.lang,
            presence=self.settings.references,
            gains=self.settings.gains,
        )
        self.targets = {name: self._targets(scenario) for name, scenario in SCENARIOS.items()}

    def _targets(self, scenario: Scenario) -> Targets:
        targets = scenario(self.references, self.settings)
        return targets.take(np.flatnonzero(targets.sets.sizes)) if self.settings.empty_rule == "skip" else targets

    @cached_property
    def _held_out_targets(self) -> dict[str, Targets]:
        return {name: self._targets(scenario) for name, scenario in HELD_OUT_SCENARIOS.items()}

    @property
    def has_several_opinions(self) -> bool:
        return bool((self.references.panels.sizes > 1).any())

    @property
    def signature(self) -> str:
        settings = self.settings
        quorum = f"{100 * settings.quorum:g}%" if isinstance(settings.quorum, float) else settings.quorum
        return (
            f"keyquorum:{__version__}|match:{settings.match}|stemmer:{self.references.stemmers}"
            f"|average:{settings.average}|denominator:{settings.denominator}|references:{settings.references}"
            f"|quorum:{quorum}|gains:{settings.gains}|empty:{settings.empty_rule}|seed:{settings.seed}"
        )

    def align(self, run: Run) -> Alignment:
        return align(run, self.references, self.unscored)

    def phrases(self, run: Run) -> Phrases:
        """The run, checked and keyed. Keep it to score one run many times."""
        return self.references.phrases_of(self.align(run).rankings)

    def cases(self, run: Run | Phrases, scenario: str = "pooled") -> Cases:
        phrases = self.phrases(run) if isinstance(run, Run) else run
        return Cases.of_system(self.references, self.targets[scenario], phrases, self.settings)

    def tally(self, run: Run | Phrases, metric: str, scenario: str = "pooled") -> Tally:
        """One metric's statistics for each document. For `@tuned` it also has the threshold to use on other ones."""
        return next(self._tally_each(self.cases(run, scenario), [parse_metric(metric)]))

    def score(self, run: Run | Phrases, metric: str, scenario: str = "pooled") -> float:
        tally = self.tally(run, metric, scenario)
        if tally.score is None:
            raise DataError(f"The run has no {metric}: {tally.obstacle}.")
        return tally.score

    def tallies(self, run: Run | Phrases, metrics: Sequence[Metric]) -> Tallies:
        phrases = self.phrases(run) if isinstance(run, Run) else run
        return {
            (scenario, metric.name): tally
            for scenario in SCENARIOS
            for metric, tally in zip(metrics, self._tally_each(self.cases(phrases, scenario), metrics), strict=True)
        }

    def _tally_each(self, cases: Cases, metrics: Sequence[Metric]) -> Iterator[Tally]:
        credited = {}
        for metric in metrics:
            if metric.cut not in credited:
                selection = metric.cut.select(cases, self.match)
                credited[metric.cut] = selection, self.match.credit(selection.cases)
            selection, credits = credited[metric.cut]
            yield self._tally(metric.measure, metric.checked(selection), credits)

    def _tally(self, measure: Measure, selection: Selection, credits: Credits) -> Tally:
        cases, obstacles = selection.cases, selection.obstacles
        micro = self.settings.average == "micro" and measure.has_micro
        return replace(
            Tally.of(cases, measure.fractions(cases, credits), micro=micro),
            obstacles={reason: cases.sum_per_document(where * 1) > 0 for reason, where in obstacles.items()},
            threshold=selection.threshold,
        )

    def against_the_others(self, phrases: Phrases | None) -> Tallies:
        """The human row for None: each annotator against the others. For a system, the same test in their place.

        An annotator's list has no order and no fixed length, so the system gives as many phrases as the annotator did.
        """
        tallies: dict[tuple[str, str], Tally] = {}
        settings = replace(self.settings, denominator="k" if self.settings.denominator == "k" else "returned")
        for scenario, targets in self._held_out_targets.items():
            assert targets.held_out is not None
            own = self.references.opinions.take(targets.held_out)
            if phrases is None:
                selection = Selection(Cases(self.references, targets, self.references.pool, own, settings))
            else:
                selection = select_first(Cases.of_system(self.references, targets, phrases, settings), own.sizes)
            credits = self.match.credit(selection.cases)
            tallies |= {(scenario, name): self._tally(MEASURES[name], selection, credits) for name in HUMAN_MEASURES}
        return tallies
