"""Running every row on every round: tuning on the training documents first, then the final fits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from keyquorum.experiments.jobs import Labels, Rankings, Trained, Training, Workbench
from keyquorum.experiments.pieces import corpus_of, holding
from keyquorum.experiments.sample import Numbers, Round, Sample
from keyquorum.parallel import ordered_map
from keyquorum.training.coverage import best_examples

Job = TypeVar("Job")
Done = TypeVar("Done")
Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]
"""Passes on the results of a stage, given its name and their number."""


class Tuning(NamedTuple):
    """One round's choices for one row, all made on its training documents."""

    final: Training
    setting: str
    development: Rankings
    """Each training document's phrases, from a model that was not fitted on it."""


class Variant(NamedTuple):
    """A tuned row with other labels or, if `size` is given, only that many training documents."""

    row: str
    labels: Labels
    size: int | None = None


@dataclass(frozen=True)
class Trials:
    sample: Sample
    bench: Workbench
    depth: int
    workers: int
    progress: Progress

    def extract(self, rows: Sequence[str]) -> dict[str, Rankings]:
        return self._run(self.bench.extract, rows, "Extracting")

    def tune(self, rows: Sequence[str]) -> dict[str, list[Tuning]]:
        """A tuning for each round, for the rows that could be trained in all of them."""
        plans = {row: [self._plan(row, round) for round in self.sample.rounds] for row in rows}
        done = self._train((job for plan in plans.values() for _, jobs in plan for job in jobs.values()), "Tuning")
        tunings = {row: [self._choose(final, jobs, done) for final, jobs in plan] for row, plan in plans.items()}
        return {row: [each for each in found if each] for row, found in tunings.items() if all(found)}

    def test(self, tunings: Mapping[str, Sequence[Tuning]], variants: Sequence[Variant]) -> dict[Variant, Rankings]:
        """The test documents' phrases, for the variants that could be trained in every round."""
        plans = {
            variant: [
                replace(tuning.final, labels=variant.labels, training=tuning.final.training[: variant.size])
                for tuning in tunings[variant.row]
            ]
            for variant in variants
        }
        done = self._train((job for jobs in plans.values() for job in jobs), "Training")
        return {
            variant: {
                number: phrases
                for job in jobs
                for number, phrases in self.bench.rankings(job, done[job], job.unseen).items()
            }
            for variant, jobs in plans.items()
            if all(job in done for job in jobs)
        }

    def _plan(self, row: str, round: Round) -> tuple[Training, dict[Numbers, Training]]:
        """The final job, and the job that holds out each fold.

        Testing on part A and holding out B leaves the same documents to fit as the reverse. A job that ranks both
        parts serves both rounds, which halves the tuning.
        """
        recipe = self.bench.rows[row].recipe
        assert recipe
        corpus = corpus_of(holding(self.bench.pieces, round.training))
        pattern = recipe.pattern or best_examples(corpus, nested=recipe.starts_from_default).pattern
        shared = round.test if len(self.sample.rounds) > 1 else ()
        return Training(row, pattern, round.training, round.test, self.depth), {
            fold: Training(
                row, pattern, tuple(sorted(round.training_without(fold))), tuple(sorted(fold + shared)), self.depth
            )
            for fold in round.folds
        }

    def _choose(
        self, final: Training, jobs: Mapping[Numbers, Training], done: Mapping[Training, Trained]
    ) -> Tuning | None:
        if not all(job in done for job in jobs.values()):
            return None
        held_out = [lists for fold, job in jobs.items() for first, lists in done[job].items() if first in fold]
        best = int(np.sum([[shortlist.quality for shortlist in lists] for lists in held_out], axis=0).argmax())
        development: Rankings = {}
        for fold, job in jobs.items():
            development |= self.bench.rankings(job, done[job], fold, best)
        return Tuning(replace(final, setting=best), held_out[0][best].setting, development)

    def _train(self, jobs: Iterable[Training], stage: str) -> dict[Training, Trained]:
        distinct = list(dict.fromkeys(jobs))
        # Features are computed here, once, rather than in every worker.
        for job in distinct:
            self.bench.prepared(job, job.training + job.unseen)
        return {job: trained for job, trained in self._run(self.bench.train, distinct, stage).items() if trained}

    def _run(self, work: Callable[[Job], Done], jobs: Sequence[Job], stage: str) -> dict[Job, Done]:
        return dict(zip(jobs, self.progress(ordered_map(work, jobs, self.workers), stage, len(jobs)), strict=True))
