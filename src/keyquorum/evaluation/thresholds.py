"""Finding the score above which a system's phrases are worth keeping."""

from dataclasses import replace

import numpy as np

from keyquorum.arrays import Bools, Floats
from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.lists import ratio
from keyquorum.evaluation.matches import Match

FOLDS = 5


class ThresholdSearch:
    """F1 at every threshold at once: lowering it past a phrase changes only the F1 of that phrase's case."""

    def __init__(self, cases: Cases, match: Match) -> None:
        phrases = cases.phrases.sorted_by(-cases.extracted.scores[cases.phrases.rows])
        earned = match.credit(replace(cases, phrases=phrases)).phrases
        hits, sizes = phrases.running_total(earned), cases.references.sizes[phrases.owners] + phrases.positions
        change = ratio(2 * hits, sizes + 1) - ratio(2 * (hits - earned), sizes)
        change /= cases.per_document[cases.documents][phrases.owners]
        scores = cases.extracted.scores[phrases.rows]
        order = np.argsort(-scores, kind="stable")
        self._cases = cases
        self._scores, self._owners = scores[order], phrases.owners[order]
        self._earned, self._change = earned[order], change[order]

    def best(self, among: Bools | None = None) -> float | None:
        """The highest threshold that gives the best F1 on some of the cases, or all. None if they have no phrases."""
        among = np.ones(len(self._cases), dtype=np.bool_) if among is None else among
        used = among[self._owners]
        scores = self._scores[used]
        if not len(scores):
            return None
        if self._cases.settings.average == "micro":
            references = self._cases.references.sizes[among].sum()
            quality = np.cumsum(self._earned[used]) / (np.arange(1, len(scores) + 1) + references)
        else:
            quality = np.cumsum(self._change[used])
        last_of_score = np.append(scores[1:] != scores[:-1], True)
        quality = quality[last_of_score]
        return float(scores[last_of_score][np.argmax(quality >= quality.max() - 1e-9)])

    def cross_validated(self) -> Floats:
        """For each case, the best threshold on the documents of the other folds."""
        cases = self._cases
        by_id = sorted(np.flatnonzero(cases.per_document).tolist(), key=cases.collection.ids.__getitem__)
        folds = np.zeros(len(cases.collection), dtype=np.int64)
        folds[by_id] = np.random.default_rng(cases.settings.seed).permutation(len(by_id)) % FOLDS
        thresholds = [self.best(folds[cases.documents] != fold) for fold in range(FOLDS)]
        return np.array([-np.inf if found is None else found for found in thresholds])[folds[cases.documents]]
