"""The values that Keyquorum's metrics, and a user's own, give to what the judges scored."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any
from unicodedata import normalize

import numpy as np

from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.evaluation.judging.items import Credit, Scores, Subject, Table, Values
from keyquorum.evaluation.judging.judges import ASPECTS
from keyquorum.evaluation.matches import MATCHES, get_match
from keyquorum.evaluation.matches.graded import Graded
from keyquorum.evaluation.metrics import MEASURES, parse_metric
from keyquorum.evaluation.phrases import key_of
from keyquorum.evaluation.settings import Settings
from keyquorum.judged import Score
from keyquorum.wording import counted, examples

JUDGED = "judged"

ScoreFunction = Callable[[Document, list[str], list[str]], float | tuple[Sequence[float], Sequence[float]]]
"""From a document, a run's phrases and the references: a number for the run, or one for each phrase and reference."""


def check_metric(name: str) -> None:
    if name in MATCHES:
        return
    metric, _, match = name.partition(":")
    try:
        parse_metric(metric)
    except UsageError:
        raise UsageError(
            f"There is no metric {name!r}. Name a match ({', '.join(MATCHES)}), or a measure "
            f"({', '.join(MEASURES)}) with any cut and match, as in f1@5 or ndcg:chrf."
        ) from None
    get_match(match or "stem")
    if match == JUDGED:
        raise UsageError(
            f"{name} would use trees that saw these domains. Ask for the metric judged, which holds them out."
        )


def remarks_on_metric(table: Table, name: str) -> list[str]:
    """Why a metric's figures for this collection may mislead. One that cannot score it is refused."""
    if name != JUDGED:
        return []
    from keyquorum.evaluation.learned.model import remarks_on_languages

    return remarks_on_languages(str(document.lang) for document in table.collection.documents)


def built_in(table: Table, name: str) -> Scores:
    if name == JUDGED:
        return _held_out(table)
    if name not in MATCHES:
        return _of_whole_runs(table, name)
    match = MATCHES[name]

    def key(text: str, subject: Subject) -> str:
        lang = subject.document.lang or ""
        return key_of(text, lang if match.stemmed else None)

    return table.of_similarity(match.similarity if isinstance(match, Graded) else lambda a, b: float(a == b), key)


def _of_whole_runs(table: Table, name: str) -> Scores:
    metric, _, match = name.partition(":")
    scorer = table.collection.scorer(Settings(match=match or "stem"))
    assert scorer, "a table has references"
    tallies = [table.collection.tally(scorer, system, metric) for system in table.collection.systems]
    values = np.array([np.where(tally.scored, tally.by_document, np.nan) for tally in tallies])
    return table.of_runs(
        values[table.system, table.document] * (1 if parse_metric(metric).measure.higher_is_better else -1)
    )


def _held_out(table: Table) -> Scores:
    """As in `evaluate`, the metric sees the first of the phrases with the same stems. They share its credit."""
    from keyquorum.evaluation.learned.model import Question, shipped_metric

    documents = table.collection.documents
    model = shipped_metric()
    unaware = [model.fits_unaware_of(document) for document in documents]
    by_fits = defaultdict(list)
    for run, document in enumerate(table.document):
        by_fits[unaware[document]].append(run)
    credits: dict[int, Credit] = {}
    for fits, runs in by_fits.items():
        subjects = [table.subjects[run] for run in runs]
        firsts = [
            [_firsts(texts, each.document.lang) for texts in (each.phrases, each.references)] for each in subjects
        ]
        questions = [
            Question(subject.document, *(tuple(dict.fromkeys(texts)) for texts in own))
            for subject, own in zip(subjects, firsts, strict=True)
        ]
        for run, (phrases, references), asked, verdict in zip(
            runs, firsts, questions, model.judge(questions, fits), strict=True
        ):
            credits[run] = (
                [verdict.phrases[asked.phrases.index(text)] for text in phrases],
                [verdict.references[asked.references.index(text)] for text in references],
            )
    return table.of_credits(credits[run] for run in range(len(table.subjects)))


def _firsts(texts: Sequence[str], lang: str | None) -> list[str]:
    firsts: dict[str, str] = {}
    return [firsts.setdefault(key_of(text, lang), text) for text in texts]


def _finite(value: Any, name: str) -> float:
    """NaN stands for no value."""
    if not isinstance(value, Real | np.bool_) or math.isinf(value):
        raise DataError(f"The metric {name!r} gave {value!r:.60}, where a finite number is needed.")
    return float(value)


def of_similarity(table: Table, name: str, similarity: Callable[[str, str], float]) -> Scores:
    return table.of_similarity(
        lambda phrase, reference: _finite(similarity(phrase, reference), name), lambda text, _: text
    )


def of_function(table: Table, name: str, function: ScoreFunction) -> Scores:
    answers: list[Any] = [
        function(each.document, each.phrases.copy(), each.references.copy()) for each in table.subjects
    ]
    if not isinstance(answers[0], tuple | list):
        return table.of_runs(np.array([_finite(answer, name) for answer in answers]))
    for answer, subject in zip(answers, table.subjects, strict=True):
        sizes = [np.shape(part) for part in answer] if isinstance(answer, tuple | list) else None
        if sizes != [(len(subject.phrases),), (len(subject.references),)]:
            raise DataError(
                f"For document {subject.document.id!r}, the metric {name!r} must give one number, or two lists: "
                f"one for its {counted(len(subject.phrases), 'phrase')} and one for its "
                f"{counted(len(subject.references), 'reference')}."
            )
    return table.of_credits(
        ([_finite(value, name) for value in ours], [_finite(value, name) for value in theirs])
        for ours, theirs in answers
    )


def _plain(text: str | None) -> str | None:
    return text and " ".join(normalize("NFC", text).split())


def of_records(table: Table, name: str, records: Iterable[Score], remark: Callable[[str], None]) -> Scores:
    """An aspect takes its own items' scores, or else the runs'."""
    given: dict[Score, float] = {}
    for record in records:
        key = replace(record, phrase=_plain(record.phrase), reference=_plain(record.reference), score=0)
        if given.setdefault(key, record.score) != record.score:
            what = record.phrase or record.reference or "the run"
            raise DataError(f"{name} has two scores for {what[:60]!r} of {record.system!r} in document {record.id!r}.")
    runs = [
        Score(id=str(subject.document.id), system=table.collection.systems[system], score=0)
        for subject, system in zip(table.subjects, table.system, strict=True)
    ]
    keys = [
        (
            [replace(run, phrase=_plain(text)) for text in subject.phrases],
            [replace(run, reference=_plain(text)) for text in subject.references],
        )
        for run, subject in zip(runs, table.subjects, strict=True)
    ]
    unknown = given.keys() - {*runs, *(key for pair in keys for own in pair for key in own)}
    if len(unknown) == len(given):
        raise DataError(
            f"None of the scores of {name} is for a judged run. An id is like {runs[0].id!r}, "
            f"and the systems are {examples(table.collection.systems, 10)}."
        )
    if unknown:
        ids = examples(sorted({key.id for key in unknown}))
        remark(f"Left out {counted(len(unknown), 'score')} of {name} for what was not judged, in {ids}.")
    of_items = table.of_credits(
        ([given.get(key, math.nan) for key in ours], [given.get(key, math.nan) for key in theirs])
        for ours, theirs in keys
    )
    of_runs = Values(np.array([given.get(run, math.nan) for run in runs]), of_runs=True)
    return {aspect: of_runs if np.isnan(of_items[aspect].values).all() else of_items[aspect] for aspect in ASPECTS}
