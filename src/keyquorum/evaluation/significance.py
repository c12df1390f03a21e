"""Intervals and paired tests over documents."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats, offsets_of
from keyquorum.evaluation.tallies import Tally, combine

ALPHA = 0.05
RESAMPLES = 10_000
MOST_RESAMPLES = 1_000_000

Interval = tuple[float, float]

_CELLS_AT_ONCE = 1 << 19
_TIE = 1e-9


def _blocks(resamples: int, documents: int) -> Iterator[int]:
    step = max(1, _CELLS_AT_ONCE // documents)
    return (min(step, resamples - done) for done in range(0, resamples, step))


def bootstrap_counts(documents: int, resamples: int, seed: int) -> Iterator[Floats]:
    """Blocks of resamples. A row says how often each document was drawn, so `block @ statistics` gives its sums."""
    generator = np.random.default_rng([seed, 0])
    for size in _blocks(resamples, documents):
        draws = generator.integers(documents, size=(size, documents), dtype=np.int32)
        counts = np.empty((size, documents))
        for row, drawn in enumerate(draws):
            counts[row] = np.bincount(drawn, minlength=documents)
        yield counts


def _coin_flips(documents: int, resamples: int, seed: int) -> Iterator[Floats]:
    generator = np.random.default_rng([seed, 1])
    for size in _blocks(resamples, documents):
        packed = generator.integers(256, size=(size, (documents + 7) // 8), dtype=np.uint8)
        yield np.unpackbits(packed, axis=1, count=documents).astype(np.float64)


def _resampled_sums(
    tallies: Sequence[Tally], draw: Callable[[int, int, int], Iterator[Floats]], resamples: int, seed: int
) -> list[Floats]:
    """Each tally's sums under the same draws. Tallies share many columns, and each is multiplied once."""
    columns = [column.tobytes() for tally in tallies for column in tally.sums.T]
    numbers = {column: number for number, column in enumerate(dict.fromkeys(columns))}
    distinct = np.column_stack([np.frombuffer(column) for column in numbers])
    sums = np.concatenate([block @ distinct for block in draw(len(distinct), resamples, seed)])
    edges = offsets_of(np.array([tally.sums.shape[1] for tally in tallies]))
    return np.split(sums[:, [numbers[column] for column in columns]], edges[1:-1], axis=1)


def percentile_interval(values: Floats) -> Interval:
    low, high = np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)


def intervals(tallies: Sequence[Tally], *, resamples: int = RESAMPLES, seed: int = 0) -> list[Interval | None]:
    """95% bootstrap intervals for tallies of the same documents. None where there is no score, or one document."""
    if not tallies or not resamples:
        return [None] * len(tallies)
    found: list[Interval | None] = []
    for tally, sums in zip(tallies, _resampled_sums(tallies, bootstrap_counts, resamples, seed), strict=True):
        # A resample may hold only documents that do not count.
        usable = sums[sums.any(axis=1)]
        if tally.obstacle or np.count_nonzero(tally.cases) < 2:
            found.append(None)
        else:
            found.append(percentile_interval(combine(usable if len(usable) else sums)))
    return found


@dataclass(frozen=True)
class PairedTest:
    """The first system's score less the second's, and the documents where the first is higher, level and lower."""

    difference: float
    p_value: float | None
    wins: int
    ties: int
    losses: int


def paired_tests(
    pairs: Sequence[tuple[Tally, Tally]], *, resamples: int = RESAMPLES, seed: int = 0
) -> list[PairedTest]:
    """Two-sided randomisation tests: how often swapping two systems on random documents gives as wide a gap."""
    tallies = list(dict.fromkeys(tally for pair in pairs for tally in pair))
    swapped = {}
    if tallies and resamples:
        swapped = dict(zip(tallies, _resampled_sums(tallies, _coin_flips, resamples, seed), strict=True))
    tests = []
    for first, second in pairs:
        ours, theirs = first.sums.sum(axis=0), second.sums.sum(axis=0)
        difference, p_value = float(combine(ours) - combine(theirs)), None
        if resamples:
            moved = swapped[second] - swapped[first]
            gaps = np.abs(combine(ours + moved) - combine(theirs - moved))
            p_value = (1 + int((gaps >= abs(difference) - _TIE).sum())) / (1 + resamples)
        leads = (first.by_document - second.by_document)[first.scored & second.scored]
        wins, losses = int((leads > _TIE).sum()), int((leads < -_TIE).sum())
        tests.append(PairedTest(difference, p_value, wins, len(leads) - wins - losses, losses))
    return tests


def paired_test(first: Tally, second: Tally, *, resamples: int = RESAMPLES, seed: int = 0) -> PairedTest:
    return paired_tests([(first, second)], resamples=resamples, seed=seed)[0]


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values of a family of tests, raised so that the chance of any false finding stays below the level."""
    order = np.argsort(p_values, kind="stable")
    raised = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [float(value) for value in np.minimum(raised, 1.0)[np.argsort(order)]]
