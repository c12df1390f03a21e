"""How well metrics track the judges: for phrases, for runs and for systems, all under the same resamples."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from keyquorum.arrays import Bools, Floats, sum_by
from keyquorum.evaluation.judging.items import Scores, Table, Values
from keyquorum.evaluation.judging.judges import ASPECTS
from keyquorum.evaluation.judging.ranks import kendall, kendall_of_means, spearman
from keyquorum.evaluation.lists import ratio
from keyquorum.evaluation.significance import Interval, bootstrap_counts, holm, percentile_interval

RESAMPLES = 1000
MOST_RESAMPLES = 20_000
LEVELS = ("phrase_spearman", "run_kendall", "system_kendall")
TESTED_LEVELS = LEVELS[:2]


@dataclass(frozen=True, kw_only=True)
class Correlation:
    """A metric against one aspect. Higher is closer to the judges; None is undefined. `groups` has `run_kendall`."""

    phrase_spearman: float | None
    run_kendall: float | None
    system_kendall: float | None
    intervals: Mapping[str, Interval | None]
    groups: Mapping[str, float | None]
    items: int
    runs: int


@dataclass(frozen=True, kw_only=True)
class MetricCorrelations:
    name: str
    appropriateness: Correlation
    silence: Correlation


@dataclass(frozen=True, kw_only=True)
class MetricComparison:
    """The first metric's correlation less the other's, on the items that both score."""

    metric: str
    other: str
    aspect: str
    level: str
    difference: float
    interval: Interval | None
    p_value: float | None
    adjusted_p_value: float | None = None


@dataclass(frozen=True, eq=False)
class _Draws:
    """Each figure on the data as it is, then on each resample."""

    levels: Mapping[str, Floats]
    groups: Mapping[str, Floats]
    items: int
    runs: int


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def _resampled(draws: Floats) -> Floats:
    usable: Floats = draws[1:][~np.isnan(draws[1:] + draws[0])]
    return usable


def _interval(draws: Floats) -> Interval | None:
    return percentile_interval(usable) if len(usable := _resampled(draws)) > 1 else None


def _mean(rows: Sequence[Floats]) -> Floats:
    """Over the groups where the figure is defined."""
    defined = (~np.isnan(rows)).sum(axis=0)
    return np.where(defined > 0, ratio(np.nansum(rows, axis=0), defined), np.nan)


class Correlator:
    def __init__(self, table: Table, metrics: Mapping[str, Scores], *, resamples: int, seed: int) -> None:
        self.table, self.metrics = table, metrics
        collection = table.collection
        resamples = resamples if len(collection.documents) > len(collection.groups) else 0
        self._counts = np.ones((len(collection.documents), 1 + resamples))
        for number, documents in enumerate(collection.groups.values() if resamples else ()):
            blocks = bootstrap_counts(len(documents), resamples, seed * len(collection.groups) + number)
            self._counts[documents, 1:] = np.concatenate(list(blocks)).T
        self._in_group = {name: np.isin(table.document, numbers) for name, numbers in collection.groups.items()}
        self._known: dict[tuple[str, str, bytes], _Draws] = {}

    def _scored(self, name: str, aspect: str) -> Bools:
        """The items that a metric has a value for."""
        given = self.metrics[name][aspect]
        return ~np.isnan(given.values[self.table.items[aspect].run] if given.of_runs else given.values)

    def _draws(self, name: str, aspect: str, used: Bools, with_items: bool = True) -> _Draws:
        """Asked for first with the items and then perhaps without, which is much quicker."""
        if (key := (name, aspect, used.tobytes())) not in self._known:
            self._known[key] = self._correlate(self.metrics[name][aspect], aspect, used, with_items)
        return self._known[key]

    def _correlate(self, given: Values, aspect: str, used: Bools, with_items: bool) -> _Draws:
        table, counts = self.table, self._counts
        run, judged = table.items[aspect].run[used], table.items[aspect].score[used]
        sizes = np.bincount(run, minlength=len(table.subjects))
        theirs = ratio(sum_by(run, judged, len(sizes)), sizes)
        ours = given.values if given.of_runs else ratio(sum_by(run, given.values[used], len(sizes)), sizes)
        undefined = by_item = np.full(counts.shape[1], np.nan)
        if len(run) and with_items and not given.of_runs:
            by_item = spearman(given.values[used], judged, table.document[run], counts)
        by_run, by_system = dict.fromkeys(self._in_group, undefined), [undefined]
        for name, in_group in self._in_group.items():
            if (own := in_group & (sizes > 0)).any():
                weights = counts[table.document[own]]
                by_run[name] = kendall(ours[own], theirs[own], weights)
                by_system.append(kendall_of_means(ours[own], theirs[own], table.system[own], weights))
        levels = dict(zip(LEVELS, (by_item, _mean(list(by_run.values())), _mean(by_system)), strict=True))
        return _Draws(levels, by_run, len(run), int(np.count_nonzero(sizes)))

    def _correlation(self, name: str, aspect: str) -> Correlation:
        draws = self._draws(name, aspect, self._scored(name, aspect))
        return Correlation(
            **{level: _number(values[0]) for level, values in draws.levels.items()},
            intervals={level: _interval(values) for level, values in draws.levels.items()},
            groups={group: _number(values[0]) for group, values in draws.groups.items()},
            items=draws.items,
            runs=draws.runs,
        )

    def correlations(self) -> Iterator[MetricCorrelations]:
        for name in self.metrics:
            yield MetricCorrelations(name=name, **{aspect: self._correlation(name, aspect) for aspect in ASPECTS})

    def comparisons(self) -> Iterator[MetricComparison]:
        """Every pair of metrics. Holm's adjustment is over the pairs of one aspect and level."""
        for aspect in ASPECTS:
            for level in TESTED_LEVELS:
                family = [
                    test for pair in combinations(self.metrics, 2) if (test := self._compare(*pair, aspect, level))
                ]
                adjusted = iter(holm([test.p_value for test in family if test.p_value is not None]))
                for test in family:
                    yield test if test.p_value is None else replace(test, adjusted_p_value=next(adjusted))

    def _compare(self, first: str, second: str, aspect: str, level: str) -> MetricComparison | None:
        if level == "phrase_spearman" and any(self.metrics[name][aspect].of_runs for name in (first, second)):
            return None
        shared = self._scored(first, aspect) & self._scored(second, aspect)
        ours, theirs = (self._draws(name, aspect, shared, level == "phrase_spearman") for name in (first, second))
        gaps = ours.levels[level] - theirs.levels[level]
        if math.isnan(gaps[0]):
            return None
        return MetricComparison(
            metric=first,
            other=second,
            aspect=aspect,
            level=level,
            difference=float(gaps[0]),
            interval=_interval(gaps),
            p_value=_p_value(gaps),
        )


def _p_value(gaps: Floats) -> float | None:
    """The difference over its bootstrap standard error, read on the normal curve.

    Counting resamples instead would put a floor under the p-values that Holm's adjustment lifts above 0.05.
    """
    if len(drawn := _resampled(gaps)) < 2:
        return None
    if (error := float(drawn.std(ddof=1))) < 1e-12:
        return 1.0 if abs(gaps[0]) < 1e-12 else None
    return math.erfc(abs(gaps[0]) / error / math.sqrt(2))
