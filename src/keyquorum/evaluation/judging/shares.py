"""Tables 1 to 3 of Bougouin et al., and where the judges and the automatic score part ways."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from keyquorum.arrays import Floats, Ints
from keyquorum.evaluation.judging.judged_collection import JudgedCollection
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.significance import Interval, intervals, paired_test
from keyquorum.evaluation.tallies import Tally

APPROPRIATENESS = ("2", "1", "1_redundant", "0")
SILENCE = ("2", "1", "0")

_TIE = 1e-9


@dataclass(frozen=True, kw_only=True)
class SystemShares:
    """One system in one group. The shares are of all scores pooled; "1" is without the redundant phrases.

    `mean_appropriateness` and `mean_silence` are the mean score over 2. `intervals` has the shape of the figures.
    """

    group: str | None
    system: str
    documents: int
    phrases: int
    references: int
    appropriateness: Mapping[str, float | None]
    silence: Mapping[str, float | None]
    mean_appropriateness: float | None
    mean_silence: float | None
    f1: float | None
    intervals: "ShareIntervals"


@dataclass(frozen=True, kw_only=True)
class ShareIntervals:
    appropriateness: Mapping[str, Interval | None]
    silence: Mapping[str, Interval | None]
    mean_appropriateness: Interval | None
    mean_silence: Interval | None
    f1: Interval | None


@dataclass(frozen=True, kw_only=True)
class Reversal:
    """Two systems that F1 and the judges put in opposite orders, on the documents that both were judged on."""

    group: str
    aspect: str
    f1_prefers: str
    judges_prefer: str
    f1_lead: float
    judges_lead: float
    f1_p_value: float | None
    judges_p_value: float | None


def _share(part: Floats, counts: Floats) -> Tally:
    totals = counts.sum(axis=1)
    return Tally(np.column_stack([part, totals]), (totals > 0).astype(np.int64), np.zeros(len(totals)))


class Shares:
    """Each system's counts for each document, from which any group's figures follow."""

    def __init__(self, collection: JudgedCollection, scorer: Scorer | None, *, resamples: int, seed: int) -> None:
        self._resamples, self._seed = resamples, seed
        size = len(collection.documents)
        phrases = {system: np.zeros((size, len(APPROPRIATENESS))) for system in collection.systems}
        references = {system: np.zeros((size, len(SILENCE))) for system in collection.systems}
        for number, _, run in collection.runs():
            for judgement in run.judgements:
                for entry in judgement.appropriateness:
                    kind = "1_redundant" if entry.score == 1 and entry.redundant else str(int(entry.score))
                    phrases[run.system][number, APPROPRIATENESS.index(kind)] += 1
                for silence in judgement.silence:
                    references[run.system][number, 2 - int(silence.score)] += 1
        self._tallies: dict[str, dict[str, Tally]] = {}
        for system in collection.systems:
            ours, theirs = phrases[system], references[system]
            self._tallies[system] = {
                **{f"phrases {kind}": _share(ours[:, at], ours) for at, kind in enumerate(APPROPRIATENESS)},
                **{f"references {kind}": _share(theirs[:, at], theirs) for at, kind in enumerate(SILENCE)},
                "appropriateness": _share(ours @ [1, 0.5, 0.5, 0], ours),
                "silence": _share(theirs @ [1, 0.5, 0], theirs),
                "f1": collection.tally(scorer, system, "f1@all") if scorer else _share(np.zeros(size), 0 * ours),
            }

    def _judged(self, system: str, documents: Ints) -> Ints:
        tallies = self._tallies[system]
        return documents[(tallies["appropriateness"].cases + tallies["silence"].cases)[documents] > 0]

    def of(self, group: str | None, documents: Ints) -> Iterator[SystemShares]:
        for system, whole in self._tallies.items():
            if not len(own := self._judged(system, documents)):
                continue
            tallies = {name: tally.take(own) for name, tally in whole.items()}
            found = intervals(list(tallies.values()), resamples=self._resamples, seed=self._seed)
            bounds = dict(zip(tallies, found, strict=True))
            yield SystemShares(
                group=group,
                system=system,
                documents=len(own),
                phrases=int(tallies["appropriateness"].sums[:, 1].sum()),
                references=int(tallies["silence"].sums[:, 1].sum()),
                appropriateness={kind: tallies[f"phrases {kind}"].score for kind in APPROPRIATENESS},
                silence={kind: tallies[f"references {kind}"].score for kind in SILENCE},
                mean_appropriateness=tallies["appropriateness"].score,
                mean_silence=tallies["silence"].score,
                f1=tallies["f1"].score,
                intervals=ShareIntervals(
                    appropriateness={kind: bounds[f"phrases {kind}"] for kind in APPROPRIATENESS},
                    silence={kind: bounds[f"references {kind}"] for kind in SILENCE},
                    mean_appropriateness=bounds["appropriateness"],
                    mean_silence=bounds["silence"],
                    f1=bounds["f1"],
                ),
            )

    def reversals(self, group: str, documents: Ints) -> Iterator[Reversal]:
        for pair in combinations(self._tallies, 2):
            for aspect, sign in {"appropriateness": 1, "silence": -1}.items():
                cases = [self._tallies[system][name].cases[documents] for system in pair for name in (aspect, "f1")]
                if len(shared := documents[np.all(cases, axis=0)]):
                    yield from self._reversal(group, pair, aspect, sign, shared)

    def _reversal(self, group: str, pair: Sequence[str], aspect: str, sign: int, shared: Ints) -> Iterator[Reversal]:
        automatic, manual = (
            paired_test(
                *(self._tallies[system][name].take(shared) for system in pair),
                resamples=self._resamples,
                seed=self._seed,
            )
            for name in ("f1", aspect)
        )
        leads = automatic.difference, sign * manual.difference
        if min(leads) < -_TIE and max(leads) > _TIE:
            yield Reversal(
                group=group,
                aspect=aspect,
                f1_prefers=pair[leads[0] < 0],
                judges_prefer=pair[leads[1] < 0],
                f1_lead=abs(leads[0]),
                judges_lead=abs(leads[1]),
                f1_p_value=automatic.p_value,
                judges_p_value=manual.p_value,
            )
