"""Fitting a model, with its settings and threshold chosen by cross-validation over documents."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keyquorum.arrays import Bools, Floats, Ints, rank_within, sigmoid, sum_by
from keyquorum.errors import DataError
from keyquorum.extraction.background import Background
from keyquorum.extraction.default import default_model
from keyquorum.extraction.features import OWN_LEXICAL
from keyquorum.extraction.lexicon import Lexicon
from keyquorum.extraction.model import Model
from keyquorum.training.coverage import check_learnable
from keyquorum.training.examples import Examples
from keyquorum.training.learners import LEARNERS
from keyquorum.training.learners.problem import Fit, Problem
from keyquorum.training.lexicons import Choices
from keyquorum.training.recipe import Recipe
from keyquorum.trees import Table

FOLDS = 4
_TUNED_DEPTH = 15
# Beyond this many candidates in a document, those that occur once are sampled.
_CANDIDATES_IN_FULL = 300

Progress = Callable[[range], Iterable[int]]


@dataclass(frozen=True, eq=False)
class Tuned:
    model: Model
    setting: str
    folds: int
    held_out_scores: Floats
    """Each candidate's score from a model that neither was fitted on its document nor had its setting chosen on it."""


def tune(examples: Examples, recipe: Recipe, progress: Progress = iter) -> Tuned:
    check_learnable(examples)
    trainer = Trainer(examples, recipe)
    fold_count = int(trainer.folds.max()) + 1
    row_fold = trainer.folds[examples.document]
    held_out = []
    for fold in progress(range(fold_count + 1)):
        table = trainer.table_without(fold)
        fits = trainer.fit(table, row_fold != fold)
        if fold < fold_count:
            rows = np.flatnonzero(row_fold == fold)
            unseen = table.take(rows, axis=1)
            held_out.append([fit.log_odds(unseen, trainer.start_trees[rows]) for fit in fits])

    scores = np.empty((len(fits), len(examples)))
    scores[:, np.argsort(row_fold, kind="stable")] = sigmoid(np.concatenate(held_out, axis=1))
    quality = np.array([quality_by_document(examples, of_setting) for of_setting in scores])
    best = int(quality.mean(axis=1).argmax())
    best_elsewhere = np.array([quality[:, trainer.folds != fold].mean(axis=1).argmax() for fold in range(fold_count)])
    threshold = best_threshold(scores[best], examples.votes > 0, int(examples.corpus.reference_counts.sum()))
    model = trainer.model(fits[best], threshold)
    return Tuned(model, fits[best].setting, fold_count, scores[best_elsewhere[row_fold], np.arange(len(examples))])


def quality_by_document(examples: Examples, scores: Floats) -> Floats:
    """The mean of F1@1 to F1@15, which is steadier than any one of them."""
    ranks = rank_within(examples.offsets, scores)
    hits = np.flatnonzero((examples.votes > 0) & (ranks < _TUNED_DEPTH))
    cuts, references = np.arange(1, _TUNED_DEPTH + 1), examples.corpus.reference_counts
    credit = 2 * (ranks[hits, None] < cuts) / (cuts + references[examples.document[hits], None])
    return sum_by(examples.document[hits], credit.mean(axis=1), len(references))


def best_threshold(scores: Floats, correct: Bools, reference_count: int) -> float:
    """The lowest score to keep for the best micro F1."""
    order = np.argsort(-scores, kind="stable")
    f1 = 2 * np.cumsum(correct[order]) / (np.arange(1, len(order) + 1) + reference_count)
    # Equal scores are kept or dropped together.
    f1[:-1][np.diff(scores[order]) == 0] = 0
    return float(scores[order[f1.argmax()]]) - 1e-6


class Prepared(NamedTuple):
    """What training needs to know of candidates before it sees a label, so that many trainings can share it."""

    table: Table
    start_trees: Floats

    @classmethod
    def of(cls, examples: Examples, recipe: Recipe) -> "Prepared":
        start = _start(examples, recipe)
        return cls.with_features(examples, recipe.feature_names(start), recipe.background, start)

    @classmethod
    def with_features(
        cls, examples: Examples, features: Sequence[str], background: Background | None, start: Model | None
    ) -> "Prepared":
        table = examples.table(features, background, start.lexicon if start else None)
        return cls(table, start.forest.predict(table) if start else np.zeros(len(examples)))

    @classmethod
    def join(cls, parts: Sequence["Prepared"]) -> "Prepared":
        """A copy, which a trainer may write in."""
        return cls(np.hstack([part.table for part in parts]), np.concatenate([part.start_trees for part in parts]))


def _start(examples: Examples, recipe: Recipe) -> Model | None:
    return default_model(examples.corpus.lang) if recipe.starts_from_default else None


class Trainer:
    """The features, labels and folds of one training run."""

    def __init__(self, examples: Examples, recipe: Recipe, prepared: Prepared | None = None) -> None:
        self.examples, self.recipe = examples, recipe
        self.start = _start(examples, recipe)
        self.features = recipe.feature_names(self.start)
        self.lexicon = self.start.lexicon if self.start else Lexicon()
        prepared = prepared or Prepared.with_features(examples, self.features, recipe.background, self.start)
        self._table, self.start_trees = prepared
        self._own_rows = [self.features.index(name) for name in OWN_LEXICAL if name in self.features]
        self._own_features: dict[frozenset[int], Table] = {}

    @cached_property
    def folds(self) -> Ints:
        """Each document's fold. Those with something to learn from are dealt first, so that every fold has some."""
        examples = self.examples
        teaches = sum_by(examples.document, examples.votes, len(examples.corpus.documents)) > 0
        shuffled = np.random.default_rng(self.recipe.seed).permutation(len(teaches))
        folds = np.empty(len(teaches), dtype=np.int64)
        folds[shuffled[np.argsort(~teaches[shuffled], kind="stable")]] = np.arange(len(teaches))
        return folds % min(FOLDS, int(teaches.sum()))

    @cached_property
    def _choices(self) -> Choices:
        return Choices.of(self.examples, self.folds)

    @cached_property
    def _own_lexicon(self) -> Lexicon:
        return self._choices.lexicon() if self._own_rows else Lexicon()

    def table_without(self, held_out: int) -> Table:
        """The features, where those learned from labels see neither the held-out fold nor the row's own."""
        row_fold = self.folds[self.examples.document]
        for fold in range(int(self.folds.max()) + 1) if self._own_rows else ():
            unseen = frozenset([fold, held_out])
            if unseen not in self._own_features:
                self._own_features[unseen] = self.examples.table(OWN_LEXICAL, own_lexicon=self._choices.lexicon(unseen))
            rows = np.flatnonzero(row_fold == fold)
            self._table[np.array(self._own_rows)[:, None], rows] = self._own_features[unseen][:, rows]
        return self._table

    @cached_property
    def _weights(self) -> Floats:
        """0 for a row that is left out of the sample, whose weight goes to those that are in it."""
        examples, chosen = self.examples, self.examples.votes > 0
        counts = np.concatenate([batch.count for batch in examples.batches])
        kept_share = (_CANDIDATES_IN_FULL / np.diff(examples.offsets)[examples.document] * counts**2).clip(max=1)
        weights: Floats = (np.random.default_rng(self.recipe.seed).random(len(examples)) < kept_share) / kept_share
        weights[chosen] = examples.votes[chosen] / examples.votes[chosen].mean() if self.recipe.labels == "votes" else 1
        return weights

    def fit(self, table: Table, usable: Bools) -> list[Fit]:
        rows = np.flatnonzero(usable & (self._weights > 0))
        problem = Problem(
            features=self.features,
            table=table.take(rows, axis=1),
            document=self.examples.document[rows],
            target=(self.examples.votes[rows] > 0).astype(np.float64),
            weight=self._weights[rows],
            start=self.start,
            start_trees=self.start_trees[rows],
            seed=self.recipe.seed,
            threads=self.recipe.threads,
        )
        if problem.target.all():
            raise DataError("Every candidate is a keyphrase, so there is nothing to tell apart. Give longer texts.")
        fit = LEARNERS[self.recipe.learner].fit
        return fit(with_unlabelled_positives(problem, fit(problem)[0]) if self.recipe.positive_unlabelled else problem)

    def fit_on_all(self) -> list[Fit]:
        """Every setting, fitted as `tune` fits its final model."""
        return self.fit(self.table_without(FOLDS), np.ones(len(self.examples), dtype=np.bool_))

    def scores(self, fits: Sequence[Fit], unseen: Examples, prepared: Prepared) -> list[Floats]:
        """What the model of each of `fit_on_all`'s fits gives the candidates of other documents."""
        table, start_trees = prepared
        if self._own_rows:
            table[self._own_rows] = unseen.table(OWN_LEXICAL, own_lexicon=self._own_lexicon)
        # `Fit.log_odds` rounds by a candidate's place in the table, which would break ties unlike the model.
        return [
            sigmoid(self.model(fit, 0).linear_part(table) + fit.start_share * start_trees + fit.forest.predict(table))
            for fit in fits
        ]

    def model(self, fit: Fit, threshold: float) -> Model:
        """The starting model's trees and lexicon are copied in, so a later default model cannot change this one."""
        background = self.recipe.background
        return Model(
            lang=self.examples.corpus.lang,
            pattern=self.examples.pattern,
            features=self.features,
            weights=fit.weights,
            bias=float(fit.bias),
            forest=self.start.forest.scaled(fit.start_share) + fit.forest if self.start else fit.forest,
            lexicon=self.lexicon,
            own_lexicon=self._own_lexicon,
            threshold=threshold,
            background=background.fingerprint if background else None,
            about={
                "learner": self.recipe.learner,
                "setting": fit.setting,
                "documents": len(self.folds),
                "background": background
                and f"{background.document_count:,} documents, {background.topic_count} topics",
                **({"credit": self.start.about["credit"]} if self.start else {}),
            },
        )


def with_unlabelled_positives(problem: Problem, first_fit: Fit) -> Problem:
    """Count each unchosen candidate partly as a keyphrase that another annotator would choose.

    After Elkan and Noto (2008): one annotator marks a share c of the true keyphrases, so a candidate that a first fit
    gives the chance g, and that was not marked, is one with chance (1 - c) / c × g / (1 - g). The best-scored
    candidates are taken for certain keyphrases, which makes their mean g an estimate of c.
    """
    chance = sigmoid(first_fit.log_odds(problem.table, problem.start_trees)).clip(max=0.999)
    best_in_document = np.zeros(problem.document.max() + 1)
    np.maximum.at(best_in_document, problem.document, chance)
    marked_share = best_in_document[best_in_document > 0].mean()
    unmarked = ((1 - marked_share) / marked_share * chance / (1 - chance)).clip(max=0.9)
    return replace(problem, target=np.maximum(problem.target, unmarked))
