"""The documents of a collection that have judgements, with their languages and groups."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.collection import UNGROUPED, languages_of, remarks_on_unstemmed, split_by, with_ids
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.settings import Settings
from keyquorum.evaluation.tallies import Tally
from keyquorum.judged import JudgedRun
from keyquorum.runs import Ranking
from keyquorum.wording import counted, examples, warn


def _is_judged(run: JudgedRun) -> bool:
    return any(judgement.appropriateness or judgement.silence for judgement in run.judgements)


@dataclass(frozen=True, eq=False)
class JudgedCollection:
    """Each document states its language and has only its judged runs. `groups` holds documents' numbers."""

    documents: list[Document]
    groups: dict[str, Ints]
    remarks: tuple[str, ...]

    @classmethod
    def of(cls, documents: Iterable[Document], *, lang: str | None = None, by: str = "group") -> "JudgedCollection":
        named = with_ids(documents)
        judged = [replace(each, runs=runs) for each in named if (runs := list(filter(_is_judged, each.runs)))]
        if not judged:
            raise DataError(
                f"The collection has {counted(len(named), 'document')} and no judgements. "
                'Give TermITH-Eval files, a panel\'s export, or documents whose "runs" have "judgements".'
            )
        _check_scores(judged)
        # In order of id, resamples fall on the same documents however the collection is ordered.
        judged.sort(key=lambda document: str(document.id))
        languages = languages_of(judged, lang)
        is_one_group = by == "group" and not any(document.group for document in judged)
        groups = {UNGROUPED: np.arange(len(judged))} if is_one_group else split_by(by, judged, languages)
        remarks = tuple(_left_out(named))
        for remark in remarks:
            warn(remark)
        remarks += remarks_on_unstemmed(languages)
        return cls([replace(each, lang=code) for each, code in zip(judged, languages, strict=True)], groups, remarks)

    @cached_property
    def systems(self) -> list[str]:
        return sorted({run.system for document in self.documents for run in document.runs})

    def runs(self) -> Iterator[tuple[int, Document, JudgedRun]]:
        return ((number, document, run) for number, document in enumerate(self.documents) for run in document.runs)

    def scorer(self, settings: Settings) -> Scorer | None:
        """None if no document has references."""
        return Scorer(self.documents, settings) if any(each.opinions for each in self.documents) else None

    def tally(self, scorer: Scorer, system: str, metric: str) -> Tally:
        """With a row for every document. Those that lack references or the system's run do not count."""
        stored = [
            next((run for run in each.runs if run.system == system), None) for each in scorer.references.documents
        ]
        rankings = [Ranking("", run.keyphrases, ranked=run.ranked) if run else None for run in stored]
        tally = scorer.tally(scorer.references.phrases_of(rankings), metric)
        rows = {id: row for row, id in enumerate(scorer.references.ids) if stored[row]}
        wanted = np.array([rows.get(str(document.id), -1) for document in self.documents])
        spread, counts = tally.take(wanted), wanted >= 0
        obstacles = {reason: where & counts for reason, where in spread.obstacles.items()}
        return replace(spread, sums=spread.sums * counts[:, None], cases=spread.cases * counts, obstacles=obstacles)


def _check_scores(documents: list[Document]) -> None:
    for document in documents:
        for judgement in [judgement for run in document.runs for judgement in run.judgements]:
            scores = [entry.score for entry in judgement.appropriateness] + [entry.score for entry in judgement.silence]
            if wrong := [score for score in scores if score not in (0, 1, 2)]:
                raise DataError(f"Document {document.id!r} has the score {wrong[0]!r}. A score must be 0, 1 or 2.")


def _left_out(documents: list[Document]) -> Iterator[str]:
    if bare := [str(document.id) for document in documents if not any(map(_is_judged, document.runs))]:
        yield f"Left out {counted(len(bare), 'document')} with no judgement: {examples(bare)}."
    runs = [
        run.system for each in documents if any(map(_is_judged, each.runs)) for run in each.runs if not _is_judged(run)
    ]
    if runs:
        yield f"Left out {counted(len(runs), 'run')} that nobody judged, of {examples(sorted(set(runs)))}."
