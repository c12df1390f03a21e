"""The units of work. Each depends only on its own description, so any process gives the same result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from keyquorum.arrays import Floats, Ints, rank_within
from keyquorum.errors import DataError
from keyquorum.experiments.pieces import Piece, corpus_of, holding
from keyquorum.experiments.rows import Row
from keyquorum.experiments.sample import Numbers
from keyquorum.extraction.selection import select
from keyquorum.keyphrases import Keyphrase
from keyquorum.training.coverage import check_learnable
from keyquorum.training.tuning import Prepared, Trainer, quality_by_document

Rankings = dict[int, list[Keyphrase]]
"""Phrases by the number of their document."""


class Labels(NamedTuple):
    name: str
    one_opinion: bool = False
    weighting: str = "pooled"
    positive_unlabelled: bool = False


POOLED = Labels("pooled")
VOTES = Labels("votes", weighting="votes")
ONE = Labels("one", one_opinion=True)
ONE_UNLABELLED = Labels("one+positive-unlabelled", one_opinion=True, positive_unlabelled=True)


@dataclass(frozen=True)
class Training:
    """Fit a row's model to some documents, and rank the candidates of others."""

    row: str
    pattern: str
    training: Numbers
    unseen: Numbers
    depth: int
    setting: int | None = None
    """None tries them all."""
    labels: Labels = POOLED


class Shortlist(NamedTuple):
    """What one setting made of one piece: the best candidates of each document, and how good their order is."""

    setting: str
    candidates: Ints
    scores: Floats
    quality: float


Trained = Mapping[int, Sequence[Shortlist]]
"""For each piece, under the number of its first document, a shortlist for each setting."""


@cache
def _thread_pools() -> Any:
    """Only libraries that are already loaded are found."""
    import_module("xgboost")
    return import_module("threadpoolctl").ThreadpoolController()


@dataclass(frozen=True)
class Workbench:
    pieces: Sequence[Piece]
    rows: Mapping[str, Row]

    def extract(self, row: str) -> Rankings:
        pipeline = self.rows[row].pipeline
        assert pipeline
        return {
            number: [Keyphrase(phrase.text, score=phrase.score) for phrase in phrases]
            for piece in self.pieces
            for number, phrases in zip(piece.numbers, pipeline.rank(piece.analysis), strict=True)
        }

    def prepared(self, job: Training, numbers: Numbers) -> list[Prepared]:
        recipe = self.rows[job.row].recipe
        assert recipe
        return [piece.prepared(job.pattern, recipe) for piece in holding(self.pieces, numbers)]

    def train(self, job: Training) -> Trained | None:
        """None if the training documents have too little to learn from."""
        # XGBoost starts OpenMP threads whatever it is told, and that hangs a worker forked after an earlier training.
        with _thread_pools().limit(limits=1):
            return self._train(job)

    def _train(self, job: Training) -> Trained | None:
        recipe, labels = self.rows[job.row].recipe, job.labels
        assert recipe
        recipe = replace(recipe, labels=labels.weighting, positive_unlabelled=labels.positive_unlabelled)
        examples = corpus_of(holding(self.pieces, job.training), one_opinion=labels.one_opinion).examples(job.pattern)
        try:
            check_learnable(examples)
            trainer = Trainer(examples, recipe, Prepared.join(self.prepared(job, job.training)))
            fits = trainer.fit_on_all()
        except DataError:
            return None
        fits = fits if job.setting is None else [fits[job.setting]]
        pieces = holding(self.pieces, job.unseen)
        unseen = corpus_of(pieces).examples(job.pattern)
        shortlists: dict[int, list[Shortlist]] = {piece.numbers[0]: [] for piece in pieces}
        all_scores = trainer.scores(fits, unseen, Prepared.join(self.prepared(job, job.unseen)))
        for fit, scores in zip(fits, all_scores, strict=True):
            quality = dict(zip(sorted(job.unseen), quality_by_document(unseen, scores).tolist(), strict=True))
            listed = rank_within(unseen.offsets, scores) < job.depth
            for piece, rows in zip(pieces, unseen.batch_rows, strict=True):
                best, total = np.flatnonzero(listed[rows]), sum(quality[number] for number in piece.numbers)
                shortlists[piece.numbers[0]].append(Shortlist(fit.setting, best, scores[rows][best], total))
        return shortlists

    def rankings(self, job: Training, trained: Trained, numbers: Numbers, setting: int = 0) -> Rankings:
        rankings: Rankings = {}
        for piece in holding(self.pieces, numbers):
            shortlist, candidates = trained[piece.numbers[0]][setting], piece.candidates(job.pattern)
            scores = np.full(len(candidates), -1.0)
            scores[shortlist.candidates] = shortlist.scores
            phrases = piece.keyphrases(job.pattern, select(candidates, scores, job.depth))
            rankings.update(zip(piece.numbers, phrases, strict=True))
        return rankings
