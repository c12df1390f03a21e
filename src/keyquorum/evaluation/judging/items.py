"""The judged phrases and references of a collection as flat tables, and what a metric gives for them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from keyquorum.arrays import Floats, Ints
from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.judging.judged_collection import JudgedCollection
from keyquorum.evaluation.judging.judges import ASPECTS, scores_by_item
from keyquorum.judged import JudgedRun


@dataclass(frozen=True, slots=True)
class Subject:
    """One judged run as a metric may see it: no system, no group and no judgement."""

    document: Document
    phrases: list[str]
    references: list[str]


@dataclass(frozen=True, eq=False)
class Items:
    """For each judged phrase or reference: its run, its place in the run's subject, and the judges' mean score.

    Silence is turned, so that for both aspects more is better.
    """

    run: Ints
    place: Ints
    score: Floats


@dataclass(frozen=True, eq=False)
class Values:
    """A metric's values for one aspect's items, or else for whole runs. NaN where it has none."""

    values: Floats
    of_runs: bool = False


Scores = Mapping[str, Values]
"""By aspect."""

Credit = tuple[Sequence[float] | Floats, Sequence[float] | Floats]
"""A number for each of a subject's phrases, and one for each of its references."""


class Table:
    """`document` and `system` have an entry for each of the `subjects`."""

    def __init__(self, collection: JudgedCollection) -> None:
        self.collection = collection
        runs = list(collection.runs())
        self.document: Ints = np.array([number for number, _, _ in runs])
        self.system: Ints = np.array([collection.systems.index(run.system) for _, _, run in runs])
        self.subjects = [_subject(document, run) for _, document, run in runs]
        self.unknown = 0
        """How many scores are of a phrase that its run lacks, or of a reference that is not known."""
        self.items = {aspect: self._items([run for _, _, run in runs], aspect) for aspect in ASPECTS}
        if not any(subject.references for subject in self.subjects):
            raise DataError('The judged documents have no references. Give them "opinions" with keyphrases.')

    def _items(self, runs: Sequence[JudgedRun], aspect: str) -> Items:
        rows = []
        for number, (run, subject) in enumerate(zip(runs, self.subjects, strict=True)):
            listed = subject.phrases if aspect == "appropriateness" else subject.references
            places = {text: place for place, text in enumerate(listed)}
            for text, scores in scores_by_item(run, aspect).items():
                if text not in places:
                    self.unknown += len(scores)
                elif subject.references:
                    mean = fmean(scores.values())
                    rows.append((number, places[text], mean if aspect == "appropriateness" else 2 - mean))
            if aspect == "silence":
                self.unknown += sum(not entry.reference for each in run.judgements for entry in each.silence)
        run_numbers, places_in_runs, means = np.array(rows).reshape(len(rows), 3).T
        return Items(run_numbers.astype(np.int64), places_in_runs.astype(np.int64), means)

    def of_credits(self, credits: Iterable[Credit]) -> Scores:
        """From each subject's credits, in order."""
        scores = {}
        for aspect, lists in zip(ASPECTS, zip(*credits, strict=True), strict=True):
            items = self.items[aspect]
            values = [lists[run][place] for run, place in zip(items.run.tolist(), items.place.tolist(), strict=True)]
            scores[aspect] = Values(np.array(values, dtype=np.float64))
        return scores

    def of_runs(self, values: Floats) -> Scores:
        return dict.fromkeys(ASPECTS, Values(values, of_runs=True))

    def of_similarity(self, similarity: Callable[[str, str], float], key: Callable[[str, Subject], str]) -> Scores:
        """A phrase has its greatest similarity to a reference, and a reference its greatest to a phrase."""
        known: dict[str, dict[str, float]] = {}

        def credit(subject: Subject) -> Credit:
            references = [key(text, subject) for text in subject.references]
            rows = []
            for phrase in [key(text, subject) for text in subject.phrases]:
                found = known.setdefault(phrase, {})
                for reference in references:
                    if reference not in found:
                        found[reference] = similarity(phrase, reference) if phrase and reference else 0.0
                rows.append([found[reference] for reference in references])
            columns = list(map(max, zip(*rows, strict=True))) or [0.0] * len(references)
            return [max(row, default=0.0) for row in rows], columns

        return self.of_credits(map(credit, self.subjects))


def _subject(document: Document, run: JudgedRun) -> Subject:
    return Subject(
        Document(document.text, id=document.id, title=document.title, lang=document.lang),
        list(dict.fromkeys(phrase.text for phrase in run.keyphrases)),
        list(dict.fromkeys(phrase.text for opinion in document.opinions for phrase in opinion.keyphrases)),
    )
