"""Each annotator's habits and agreement with the rest, which needs no tagging."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.evaluation.agreement.pairs import Pairs
from keyquorum.evaluation.lists import mean_of


@dataclass(frozen=True, kw_only=True)
class Profile:
    """One annotator, or several together. `f1` and `confirmed` cover the documents that somebody else annotated too."""

    name: str
    annotators: int
    opinions: int
    share_of_opinions: float
    keyphrases_per_opinion: float
    words_per_keyphrase: float | None
    f1: float | None
    """The mean F1 of an opinion with each other opinion on its document."""
    confirmed: float | None
    """The share of the phrases that another annotator chose too."""


class Annotators:
    """The annotators of some documents, by default all."""

    def __init__(self, pairs: Pairs, documents: Ints | None = None) -> None:
        references = self._references = pairs.references
        self._f1, self._has_pair = pairs.by_opinion()
        self._words = np.array([key.count(" ") + 1 for key in references.pool.keys])
        opinions = (references.panels if documents is None else references.panels.take(documents)).rows.tolist()
        self._total = len(opinions)
        by_name = defaultdict(list)
        for opinion in opinions:
            by_name[references.annotators[opinion]].append(opinion)
        self._opinions = dict(sorted(by_name.items(), key=lambda item: (-len(item[1]), item[0])))

    def each(self) -> tuple[Profile, ...]:
        """The most active first."""
        return tuple(self._profile(name, [name]) for name in self._opinions)

    def halves(self) -> tuple[Profile, ...]:
        """The more active half and the less active, parted as near the middle as keeps the equally active together."""
        names, sizes = list(self._opinions), [len(opinions) for opinions in self._opinions.values()]
        steps = [at for at in range(1, len(sizes)) if sizes[at] < sizes[at - 1]]
        if not steps:
            return ()
        half = min(steps, key=lambda at: abs(2 * at - len(sizes)))
        return self._profile("more active", names[:half]), self._profile("less active", names[half:])

    def _profile(self, name: str, members: list[str]) -> Profile:
        references = self._references
        opinions = np.array([opinion for member in members for opinion in self._opinions[member]])
        compared = opinions[self._has_pair[opinions]]
        return Profile(
            name=name,
            annotators=len(members),
            opinions=len(opinions),
            share_of_opinions=len(opinions) / self._total,
            keyphrases_per_opinion=float(references.opinions.sizes[opinions].mean()),
            words_per_keyphrase=mean_of(self._words[references.opinions.take(opinions).rows]),
            f1=mean_of(self._f1[compared]),
            confirmed=mean_of(references.votes[references.opinions.take(compared).rows] > 1),
        )
