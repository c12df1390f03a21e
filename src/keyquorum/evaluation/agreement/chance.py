"""Agreement beyond chance. Each annotator rates each of a document's items as a keyphrase or not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from keyquorum.arrays import Bools, Floats, Ints, sum_by
from keyquorum.evaluation.lists import ratio
from keyquorum.evaluation.phrases import key_of
from keyquorum.evaluation.references import References
from keyquorum.evaluation.significance import Interval, bootstrap_counts, percentile_interval
from keyquorum.evaluation.tagging import analyses
from keyquorum.text.candidates import Candidates, propose
from keyquorum.text.keys import phrase_key

Outside = Literal["add", "ignore"]
"""What becomes of an annotated phrase that is no candidate: it is one more item, or it does not count."""


@dataclass(frozen=True, eq=False)
class Ratings:
    """For each document, all that kappa and alpha need of its table of items and votes."""

    raters: Ints
    items: Floats
    votes: Floats
    disagreements: Floats
    """Over all items, the pairs of raters of whom one chose the item and the other did not."""
    annotated: Floats
    outside: Floats
    """How many of the `annotated` phrases are no candidates."""

    @property
    def rated(self) -> Bools:
        return (self.raters > 1) & (self.items > 0)

    def kappa(self) -> tuple[Floats, Bools]:
        """Fleiss' kappa, and where it is defined. It is not when every rating is the same: chance then agrees fully."""
        ratings = self.items * self.raters
        chosen = ratio(self.votes, ratings)
        observed = ratio(self.disagreements, ratings * (self.raters - 1) / 2)
        defined = self.rated & (self.votes > 0) & (self.votes < ratings)
        # Equation 1 of Sterckx et al., with 1 - P and 1 - Pe as the observed and the expected disagreement.
        return 1 - ratio(observed, 2 * chosen * (1 - chosen)), defined

    def alpha(self, documents: Ints, *, resamples: int, seed: int) -> tuple[float | None, Interval | None]:
        """Krippendorff's alpha for nominal data, with the items of all these documents as its units."""
        columns = [self.votes, self.items * self.raters - self.votes, ratio(self.disagreements, self.raters - 1)]
        sums = np.column_stack(columns)[documents[self.rated[documents]]]
        overall = _alphas(sums.sum(axis=0, keepdims=True))
        if not len(overall):
            return None, None
        if not resamples or len(sums) < 2:
            return float(overall[0]), None
        drawn = np.concatenate([_alphas(counts @ sums) for counts in bootstrap_counts(len(sums), resamples, seed)])
        return float(overall[0]), percentile_interval(drawn) if len(drawn) else None


def _alphas(sums: Floats) -> Floats:
    """Alpha for each row that has ratings of both kinds."""
    yes, no, mismatches = sums[(sums[:, 0] > 0) & (sums[:, 1] > 0)].T
    alphas: Floats = 1 - (yes + no - 1) * mismatches / (yes * no)
    return alphas


def rate(references: References, pattern: str, outside: Outside) -> Ratings:
    """Documents in a language with no tagger get no items."""
    pool, count = references.pool, len(references)
    candidates, tagged = np.zeros(count), np.zeros(count, dtype=np.bool_)
    is_candidate = np.zeros(len(pool.keys), dtype=np.bool_)
    for numbers, analysis in analyses(references):
        tagged[numbers] = True
        for number, keys in zip(numbers.tolist(), _keys(propose(analysis, pattern), references.stemmed), strict=True):
            annotated = _reference_keys(references, number)
            is_candidate[pool.by_document[number]] = proposed = [key in keys for key in annotated]
            # Two spellings of one candidate that evaluation keeps apart are two items.
            candidates[number] = len(keys.difference(annotated)) + sum(proposed)
    owners, raters = pool.by_document.owners, references.panels.sizes
    missed = sum_by(owners, tagged[owners] & ~is_candidate, count)
    votes = references.votes * (tagged[owners] if outside == "add" else is_candidate)
    return Ratings(
        raters=raters,
        items=candidates + missed if outside == "add" else candidates,
        votes=sum_by(owners, votes, count),
        disagreements=sum_by(owners, votes * (raters[owners] - votes), count),
        annotated=sum_by(owners, tagged[owners], count),
        outside=missed,
    )


def _reference_keys(references: References, number: int) -> Sequence[str]:
    """Candidates' keys fold a few more spellings than evaluation's do."""
    pool = references.pool
    if not references.stemmed:
        return pool.listed[number]
    return [phrase_key(pool.keyphrases[row].text, references.languages[number]) for row in pool.by_document[number]]


def _keys(candidates: Candidates, stemmed: bool) -> Iterator[set[str]]:
    if stemmed:
        return map(set, candidates.keys())
    analysis, found = candidates.analysis, candidates.occurrences
    keys: list[set[str]] = [set() for _ in analysis.documents]
    for first, end in zip(found.first[found.proposed].tolist(), found.end[found.proposed].tolist(), strict=True):
        keys[analysis.document[first]].add(key_of(analysis.text(first, end), None))
    return iter(keys)
