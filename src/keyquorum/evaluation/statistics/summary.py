"""Tables 1 and 2 and figures 1, 2 and 7 of Sterckx et al., for a collection or a part of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.evaluation.lists import mean_of
from keyquorum.evaluation.records import as_record
from keyquorum.evaluation.statistics.survey import Survey

_COMMONEST = 12
_LENGTHS = ("1", "2", "3", "4+")


@dataclass(frozen=True, kw_only=True)
class Annotation:
    """Who annotated how much. The figures per document are over the annotated ones."""

    annotators: int
    annotated_documents: int
    opinions: int
    min_opinions_per_document: int | None
    max_opinions_per_document: int | None
    opinions_per_document: float | None
    documents_per_annotator: float | None
    documents_by_annotator: Mapping[str, int]
    documents_by_opinions: Mapping[int, int]


@dataclass(frozen=True, kw_only=True)
class Keyphrases:
    """A keyphrase counts once for each document, however many annotators chose it."""

    total: int
    per_opinion: float | None
    per_document: float | None
    words: float | None
    lengths: Mapping[str, float | None]
    present: float | None
    entities: float | None


@dataclass(frozen=True, kw_only=True)
class Missed:
    """`share` is of all keyphrases. The example is the one that most annotators chose."""

    tags: str
    keyphrases: int
    share: float
    example: str


@dataclass(frozen=True, kw_only=True)
class PatternCoverage:
    """`recall` is the ceiling for any extractor that chooses among this pattern's candidates."""

    pattern: str
    per_document: float | None
    words: float | None
    recall: float | None
    recall_of_present: float | None
    missed: tuple[Missed, ...]


@dataclass(frozen=True, kw_only=True)
class TagShare:
    """A sequence of tags, with its share of the keyphrases and of the first pattern's candidates."""

    tags: str
    keyphrases: float | None
    candidates: float | None


@dataclass(frozen=True, kw_only=True, eq=False)
class StatsSummary:
    documents: int
    words_per_document: float | None
    entities_per_document: float | None
    annotation: Annotation
    keyphrases: Keyphrases
    candidates: tuple[PatternCoverage, ...]
    tag_patterns: tuple[TagShare, ...]

    def to_dict(self) -> dict[str, Any]:
        return {field.name: as_record(getattr(self, field.name)) for field in fields(StatsSummary)}


def summarise(survey: Survey, documents: Ints) -> StatsSummary:
    tagged = documents[survey.tagged[documents]]
    rows = survey.references.pool.by_document.take(tagged).rows
    return StatsSummary(
        documents=len(documents),
        words_per_document=mean_of(survey.words[tagged]),
        entities_per_document=mean_of(survey.entities[tagged]),
        annotation=_annotation(survey, documents),
        keyphrases=_keyphrases(survey, documents, rows),
        candidates=tuple(_coverage(survey, pattern, tagged, rows) for pattern in survey.patterns),
        tag_patterns=_tag_shares(survey, tagged, rows),
    )


def _commonest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Unlike `most_common`, this breaks ties the same way whatever the order of the documents."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _annotation(survey: Survey, documents: Ints) -> Annotation:
    panels = survey.references.panels.take(documents)
    sizes: list[int] = panels.sizes[panels.sizes > 0].tolist()
    workloads = Counter(survey.references.annotators[opinion] for opinion in panels.rows.tolist())
    return Annotation(
        annotators=len(workloads),
        annotated_documents=len(sizes),
        opinions=sum(sizes),
        min_opinions_per_document=min(sizes, default=None),
        max_opinions_per_document=max(sizes, default=None),
        opinions_per_document=mean_of(sizes),
        documents_per_annotator=mean_of(list(workloads.values())),
        documents_by_annotator=dict(_commonest(workloads)),
        documents_by_opinions=dict(sorted(Counter(panels.sizes.tolist()).items())),
    )


def _keyphrases(survey: Survey, documents: Ints, tagged_rows: Ints) -> Keyphrases:
    references = survey.references
    pools = references.pool.by_document.take(documents[references.panels.sizes[documents] > 0])
    words = np.array([references.pool.keys[row].count(" ") + 1 for row in pools.rows.tolist()])
    lengths = np.minimum(words, len(_LENGTHS))
    return Keyphrases(
        total=len(words),
        per_opinion=mean_of(references.opinions.sizes[references.panels.take(documents).rows]),
        per_document=mean_of(pools.sizes),
        words=mean_of(words),
        lengths={name: mean_of(lengths == length) for length, name in enumerate(_LENGTHS, start=1)},
        present=mean_of(survey.present[pools.rows]),
        entities=mean_of(survey.is_entity[tagged_rows]),
    )


def _coverage(survey: Survey, pattern: str, documents: Ints, rows: Ints) -> PatternCoverage:
    proposed, candidates = survey.proposed[pattern], survey.candidates[pattern][documents]
    present = rows[survey.present[rows]]
    return PatternCoverage(
        pattern=pattern,
        per_document=mean_of(candidates),
        words=float(survey.candidate_words[pattern][documents].sum() / candidates.sum()) if candidates.any() else None,
        recall=mean_of(proposed[rows]),
        recall_of_present=mean_of(proposed[present]),
        missed=_missed(survey, present[~proposed[present]].tolist(), len(rows)),
    )


def _missed(survey: Survey, rows: Sequence[int], total: int) -> tuple[Missed, ...]:
    phrases, votes = survey.references.pool.keyphrases, survey.references.votes
    least_chosen_first = sorted(rows, key=lambda row: (votes[row], -len(phrases[row].text), phrases[row].text))
    examples = {survey.tags[row]: phrases[row].text for row in least_chosen_first}
    return tuple(
        Missed(tags=tags, keyphrases=count, share=count / total, example=examples[tags])
        for tags, count in _commonest(Counter(survey.tags[row] for row in rows))[:_COMMONEST]
    )


def _tag_shares(survey: Survey, documents: Ints, rows: Ints) -> tuple[TagShare, ...]:
    chosen = Counter(survey.tags[row] for row in rows.tolist())
    proposed: Counter[str] = Counter()
    for number in documents.tolist():
        proposed.update(survey.candidate_tags[number])
    shown = dict(_commonest(chosen)[:_COMMONEST] + _commonest(proposed)[: _COMMONEST // 2])
    return tuple(
        TagShare(
            tags=tags,
            keyphrases=chosen[tags] / chosen.total() if chosen else None,
            candidates=proposed[tags] / proposed.total() if proposed else None,
        )
        for tags in shown
    )
