"""Choosing each document's best candidates and turning them into keyphrases."""

import heapq
import math
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from keyquorum.arrays import Floats, offsets_of
from keyquorum.keyphrases import Keyphrase, Span
from keyquorum.text.candidates import Candidates

Choice = tuple[int, float]
"""A candidate and its score."""

# Scores that differ only by rounding error must tie, and then go by position.
_DECIMALS = 9
_FRAGMENT_CUTS = 4


def select(
    candidates: Candidates, scores: Floats, top: int, diversity: float = 0.0, threshold: float = 0.0
) -> list[list[Choice]]:
    """For each document, up to `top` candidates, best first. The best is kept even if it misses the threshold."""
    scores = scores.round(_DECIMALS)
    chosen = []
    offsets = candidates.offsets.tolist()
    for start, end in pairwise(offsets):
        order = start + np.argsort(-scores[start:end], kind="stable")
        ranked = takewhile(lambda choice: choice[1] >= 0, zip(order.tolist(), scores[order].tolist(), strict=True))
        best = list(islice(_diversify(candidates, ranked, diversity) if diversity else ranked, min(top, end - start)))
        chosen.append(best[:1] + [choice for choice in best[1:] if choice[1] >= threshold])
    return chosen


def _diversify(candidates: Candidates, ranked: Iterator[Choice], diversity: float) -> Iterator[Choice]:
    """Greedily, with each score cut for what the phrase repeats of those already chosen.

    Scores only fall, so a candidate needs a second look only when it comes to the top of the queue.
    """
    taken: list[_Wording] = []
    queue: list[tuple[float, int, float, _Wording]] = []
    upcoming = next(ranked, None)
    while queue or upcoming:
        if upcoming and (not queue or (-upcoming[1], upcoming[0]) < queue[0][:2]):
            (candidate, score), upcoming = upcoming, next(ranked, None)
            bound, wording = -score, _Wording.of(candidates, candidate)
        else:
            bound, candidate, score, wording = heapq.heappop(queue)
        related = [other for other in taken if not wording.stems.isdisjoint(other.stems)]
        reduced = round(score * _share_kept(wording, related, diversity), _DECIMALS) if related else score
        if reduced < -bound:
            heapq.heappush(queue, (-reduced, candidate, score, wording))
        else:
            taken.append(wording)
            yield candidate, -bound


class _Wording(NamedTuple):
    stems: set[int]
    """Of the phrase's content words."""
    occurrences: int

    @classmethod
    def of(cls, candidates: Candidates, candidate: int) -> "_Wording":
        hashes = candidates.analysis.content_hashes[candidates.first[candidate] : candidates.end[candidate]]
        return cls(set(hashes.tolist()) - {0}, candidates.count.item(candidate))


def _share_kept(phrase: _Wording, better: list[_Wording], diversity: float) -> float:
    """The cut is repeated for a fragment: "nuit" adds nothing to "train de nuit" if it seldom occurs outside it."""
    overlap = max(len(phrase.stems & other.stems) / min(len(phrase.stems), len(other.stems)) for other in better)
    inside = sum(other.occurrences for other in better if phrase.stems <= other.stems)
    return math.pow(1 - diversity * overlap, 1 + _FRAGMENT_CUTS * min(inside / phrase.occurrences, 1))


def to_keyphrases(candidates: Candidates, chosen: list[list[Choice]]) -> list[list[Keyphrase]]:
    analysis, occurrences = candidates.analysis, candidates.occurrences
    wanted = np.array([candidate for choices in chosen for candidate, _ in choices], dtype=np.int64)
    place = np.full(len(candidates), -1)
    place[wanted] = np.arange(len(wanted))
    found = np.flatnonzero(place[occurrences.candidate] >= 0)
    found = found[np.argsort(place[occurrences.candidate[found]], kind="stable")]
    first, end = occurrences.first[found], occurrences.end[found]
    in_title = analysis.in_title[first]
    spans = [
        Span("title" if title else "text", start, stop)
        for title, start, stop in zip(
            in_title.tolist(), analysis.start[first].tolist(), analysis.end[end - 1].tolist(), strict=True
        )
    ]
    # Titles and sentence openings have capitals that are not the phrase's own.
    votes = np.where(in_title | analysis.opens_sentence[first], 0.6, 1.0) + occurrences.proposed[found]
    bounds = offsets_of(candidates.count[wanted]).tolist()
    keys = map(analysis.key, candidates.first[wanted].tolist(), candidates.end[wanted].tolist())
    details = zip(keys, map(slice, bounds, bounds[1:]), strict=True)
    vote_list = votes.tolist()

    results = []
    for document, choices in zip(analysis.documents, chosen, strict=True):
        phrases = []
        for (_, score), (key, own) in zip(choices, details, strict=False):
            text = _usual_wording([document.quote(span) for span in spans[own]], vote_list[own])
            phrases.append(Keyphrase(text, key, score, tuple(spans[own])))
        results.append(phrases)
    return results


def _usual_wording(quotes: list[str], votes: list[float]) -> str:
    totals: dict[str, float] = {}
    for quote, vote in zip(quotes, votes, strict=True):
        wording = " ".join(quote.split())
        # A word broken over two lines is shown only if it is never whole.
        totals[wording] = totals.get(wording, 0) + (0.01 if "- " in wording else vote)
    return max(totals, key=totals.__getitem__)
