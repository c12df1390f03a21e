"""A sample cut into pieces, so that hundreds of trainings share one analysis and one table of features.

Every set that a study trains or tests on is made of whole pieces. A trainer is given those pieces and no others, so
it cannot see a label that it should not.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from keyquorum.experiments.sample import Numbers, Sample
from keyquorum.extraction.selection import Choice, to_keyphrases
from keyquorum.keyphrases import Keyphrase
from keyquorum.text.analysis import Analysis
from keyquorum.text.candidates import Candidates, propose
from keyquorum.training.examples import Corpus, Examples, votes_by_key
from keyquorum.training.recipe import Recipe
from keyquorum.training.tuning import Prepared


@dataclass(frozen=True, eq=False)
class Piece:
    numbers: range
    analysis: Analysis
    votes: Sequence[Counter[str]]
    votes_of_one: Sequence[Counter[str]]
    """Of each document's first opinion alone."""
    _candidates: dict[str, Candidates] = field(default_factory=dict)
    _prepared: dict[tuple[str, Recipe], Prepared] = field(default_factory=dict)
    _wordings: dict[str, dict[int, str]] = field(default_factory=dict)

    def candidates(self, pattern: str) -> Candidates:
        if pattern not in self._candidates:
            self._candidates[pattern] = propose(self.analysis, pattern)
        return self._candidates[pattern]

    def prepared(self, pattern: str, recipe: Recipe) -> Prepared:
        key = (pattern, replace(recipe, labels="pooled", positive_unlabelled=False))
        if key not in self._prepared:
            self._prepared[key] = Prepared.of(corpus_of([self]).examples(pattern), recipe)
        return self._prepared[key]

    def keyphrases(self, pattern: str, chosen: list[list[Choice]]) -> list[list[Keyphrase]]:
        """Without spans. Models mostly choose the same candidates, so each is put into words only once."""
        known = self._wordings.setdefault(pattern, {})
        new = [[choice for choice in choices if choice[0] not in known] for choices in chosen]
        for choices, phrases in zip(new, to_keyphrases(self.candidates(pattern), new), strict=True):
            known.update((candidate, phrase.text) for (candidate, _), phrase in zip(choices, phrases, strict=True))
        return [[Keyphrase(known[candidate], score=score) for candidate, score in choices] for choices in chosen]


@dataclass(frozen=True, eq=False)
class _Joined(Corpus):
    pieces: Sequence[Piece]

    def examples(self, pattern: str) -> Examples:
        return Examples(self, pattern, [piece.candidates(pattern) for piece in self.pieces])


def corpus_of(pieces: Sequence[Piece], *, one_opinion: bool = False) -> Corpus:
    analyses = [piece.analysis for piece in pieces]
    documents = [document for analysis in analyses for document in analysis.documents]
    votes = [votes for piece in pieces for votes in (piece.votes_of_one if one_opinion else piece.votes)]
    return _Joined(analyses[0].language.code, documents, analyses, votes, pieces)


def cut_into_pieces(sample: Sample, lang: str) -> list[Piece]:
    starts = {0, len(sample.documents)}
    for round in sample.rounds:
        starts |= {part[0] for part in (round.test, *round.folds)}
        starts |= {round.training[size] for size in sample.smaller_sizes}
    pieces: list[Piece] = []
    for start, end in pairwise(sorted(starts)):
        for analysis in Corpus.of(sample.documents[start:end], lang).analyses:
            first = pieces[-1].numbers.stop if pieces else 0
            documents = analysis.documents
            votes = [votes_by_key(document, lang) for document in documents]
            of_one = [votes_by_key(replace(document, opinions=document.opinions[:1]), lang) for document in documents]
            pieces.append(Piece(range(first, first + len(documents)), analysis, votes, of_one))
    return pieces


def holding(pieces: Sequence[Piece], numbers: Numbers) -> list[Piece]:
    wanted = set(numbers)
    found = [piece for piece in pieces if piece.numbers[0] in wanted]
    assert {number for piece in found for number in piece.numbers} == wanted
    return found
