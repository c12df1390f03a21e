"""Several systems' scores on the same documents, with their intervals and the tests between them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.evaluation.cases import SCENARIOS
from keyquorum.evaluation.metrics import Metric
from keyquorum.evaluation.records import as_record
from keyquorum.evaluation.scorer import Tallies
from keyquorum.evaluation.significance import ALPHA, Interval, holm, intervals, paired_tests
from keyquorum.evaluation.tallies import Tally

HUMANS = "annotators"


@dataclass(frozen=True, kw_only=True)
class SystemScores:
    """A system's score by metric in each scenario. It is None where `undefined` says why there is none."""

    name: str
    pooled: Mapping[str, float | None]
    per_annotator: Mapping[str, float | None]
    per_annotator_sd: Mapping[str, float | None]
    intervals: Mapping[str, Mapping[str, Interval | None]] = field(repr=False)
    thresholds: Mapping[str, Mapping[str, float]] = field(repr=False)
    undefined: Mapping[str, Mapping[str, str]] = field(repr=False)

    def scores(self, scenario: str) -> Mapping[str, float | None]:
        return {"pooled": self.pooled, "per_annotator": self.per_annotator}[scenario]

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = as_record(self)
        return record


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """`system` against `other`. `adjusted_p_value` has Holm's correction over all pairs in this scenario and metric."""

    system: str
    other: str
    scenario: str
    metric: str
    difference: float
    p_value: float | None
    adjusted_p_value: float | None = None
    wins: int
    ties: int
    losses: int

    @property
    def significant(self) -> bool:
        return self.adjusted_p_value is not None and self.adjusted_p_value < ALPHA

    def reversed(self) -> "Comparison":
        return replace(
            self,
            system=self.other,
            other=self.system,
            difference=0.0 - self.difference,
            wins=self.losses,
            losses=self.wins,
        )

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "significant": self.significant}


@dataclass(frozen=True, kw_only=True)
class HumanRow:
    """Each annotator against the others, and each system in that annotator's place."""

    documents: int
    annotators: SystemScores
    systems: tuple[SystemScores, ...]

    def to_dict(self) -> dict[str, Any]:
        systems = [system.to_dict() for system in self.systems]
        return {**self.annotators.to_dict(), "documents": self.documents, "systems": systems}


@dataclass(frozen=True, kw_only=True, eq=False)
class Scoreboard:
    """`scored` says how many of the documents count in each scenario, when those with no references are skipped."""

    documents: int
    scored: Mapping[str, int]
    systems: tuple[SystemScores, ...]
    comparisons: tuple[Comparison, ...]
    human: HumanRow | None

    __iter__ = None  # Or Python would iterate by looking up the systems 0, 1, 2…

    def __getitem__(self, name: str) -> SystemScores:
        return {system.name: system for system in self.systems}[name]

    def to_dict(self) -> dict[str, Any]:
        return {
            "documents": self.documents,
            "scored": dict(self.scored),
            "systems": [system.to_dict() for system in self.systems],
            "comparisons": [comparison.to_dict() for comparison in self.comparisons],
            "human": self.human and self.human.to_dict(),
        }


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """Every tally of an evaluation, from which the scoreboard of any of its documents follows."""

    ids: Sequence[str]
    metrics: Sequence[Metric]
    systems: Mapping[str, Tallies]
    humans: Tallies
    in_place_of_humans: Mapping[str, Tallies]

    def scoreboard(self, documents: Ints, *, resamples: int, seed: int) -> Scoreboard:
        # In order of id, the draws fall on the same documents however the collection is ordered.
        chosen = np.array(sorted(documents.tolist(), key=self.ids.__getitem__))
        named = [*self.systems.items(), (HUMANS, self.humans), *self.in_place_of_humans.items()]
        rows = [(name, {key: tally.take(chosen) for key, tally in tallies.items()}) for name, tallies in named]
        every = [tally for _, tallies in rows for tally in tallies.values()]
        found = dict(zip(every, intervals(every, resamples=resamples, seed=seed), strict=True))
        scores = [_system_scores(name, tallies, found) for name, tallies in rows]
        count = len(self.systems)
        shared = max((np.count_nonzero(tally.cases) for tally in rows[count][1].values()), default=0)
        human = HumanRow(documents=int(shared), annotators=scores[count], systems=tuple(scores[count + 1 :]))
        return Scoreboard(
            documents=len(chosen),
            scored={scenario: int(np.count_nonzero(tally.cases)) for (scenario, _), tally in rows[0][1].items()},
            systems=tuple(scores[:count]),
            comparisons=tuple(_compare(dict(rows[:count]), self.metrics, resamples, seed)),
            human=human if shared else None,
        )


def _system_scores(name: str, tallies: Tallies, found: Mapping[Tally, Interval | None]) -> SystemScores:
    split = {
        scenario: {metric: tally for (within, metric), tally in tallies.items() if within == scenario}
        for scenario in SCENARIOS
    }
    return SystemScores(
        name=name,
        pooled={metric: tally.score for metric, tally in split["pooled"].items()},
        per_annotator={metric: tally.score for metric, tally in split["per_annotator"].items()},
        per_annotator_sd={metric: tally.deviation for metric, tally in split["per_annotator"].items()},
        intervals={key: {metric: found[tally] for metric, tally in part.items()} for key, part in split.items()},
        thresholds={
            key: {metric: tally.threshold for metric, tally in part.items() if tally.threshold is not None}
            for key, part in split.items()
        },
        undefined={
            key: {metric: tally.obstacle for metric, tally in part.items() if tally.obstacle}
            for key, part in split.items()
        },
    )


def _compare(
    systems: Mapping[str, Tallies], metrics: Sequence[Metric], resamples: int, seed: int
) -> Iterator[Comparison]:
    families = {
        (scenario, metric): list(
            combinations([name for name in systems if not systems[name][scenario, metric.name].obstacle], 2)
        )
        for scenario in SCENARIOS
        for metric in metrics
    }
    pairs = [
        (systems[first][scenario, metric.name], systems[second][scenario, metric.name])
        for (scenario, metric), family in families.items()
        for first, second in family
    ]
    remaining = iter(paired_tests(pairs, resamples=resamples, seed=seed))
    for (scenario, metric), family in families.items():
        tests = [next(remaining) for _ in family]
        adjusted = iter(holm([test.p_value for test in tests if test.p_value is not None]))
        for (first, second), test in zip(family, tests, strict=True):
            p_value = next(adjusted, None)
            compared = Comparison(
                system=first, other=second, scenario=scenario, metric=metric.name, adjusted_p_value=p_value,
                **asdict(test),
            )  # fmt: skip
            yield compared if metric.measure.higher_is_better else replace(compared, wins=test.losses, losses=test.wins)
