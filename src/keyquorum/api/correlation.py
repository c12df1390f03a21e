"""Checking metrics against experts' judgements."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.collector import without_collector
from keyquorum.errors import DataError, UsageError
from keyquorum.evaluation.collection import repeated
from keyquorum.evaluation.judging import sources
from keyquorum.evaluation.judging.correlations import MOST_RESAMPLES, RESAMPLES, Correlator
from keyquorum.evaluation.judging.items import Scores, Table
from keyquorum.evaluation.judging.judged_collection import JudgedCollection
from keyquorum.evaluation.judging.sources import ScoreFunction
from keyquorum.evaluation.matches import MATCHES
from keyquorum.evaluation.metrics import MEASURES
from keyquorum.evaluation.settings import check_choice, check_count
from keyquorum.files import PathLike
from keyquorum.formats.listing import list_files
from keyquorum.formats.reading import Reading
from keyquorum.formats.scores import read_scores, score_from_record
from keyquorum.judged import Score
from keyquorum.reports.correlation import Correlations
from keyquorum.text.keys import stemmer_name
from keyquorum.version import __version__
from keyquorum.wording import counted, examples, warn

OwnScores = ScoreFunction | PathLike | Iterable[Mapping[str, Any]]


def correlate(
    collection: DocumentsLike,
    *,
    metrics: str | Sequence[str] | None = None,
    scores: Mapping[str, OwnScores] | None = None,
    similarities: Mapping[str, Callable[[str, str], float]] | None = None,
    baseline: str | None = None,
    by: str = "group",
    lang: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Correlations:
    """How well each metric tracks the judges, for phrases, runs and systems, with a paired test of every two.

    `metrics` are Keyquorum's, by default all: matches such as "chrf", and measures of runs such as "f1@5:chrf".
    Your own come by name. `similarities` compare a phrase with a reference. `scores` are files or records with id,
    system, score, and perhaps phrase or reference; or functions of a document, its run's phrases and its references
    that give a number, or a list for the phrases and one for the references. Higher is always better.
    """
    check_count("The number of resamples", resamples, MOST_RESAMPLES)
    check_count("The seed", seed)
    asked = [metrics] if isinstance(metrics, str) else (*MATCHES, *MEASURES) if metrics is None else metrics
    ours = list(dict.fromkeys(name.strip().lower() for name in asked))
    scores, similarities = scores or {}, similarities or {}
    _check_names(ours, [*scores, *similarities], baseline)
    with without_collector():
        table = Table(JudgedCollection.of(as_documents(collection), lang=lang, by=by))
    remarks = []
    if table.unknown:
        remarks.append(f"Left out {counted(table.unknown, 'score')} by judges for an unknown phrase or reference.")
    own = {name: _own(table, name, given, remarks.append) for name, given in scores.items()}
    own |= {name: sources.of_similarity(table, name, similarity) for name, similarity in similarities.items()}
    with without_collector():
        values = dict(_built_in(table, ours, remarks, asked_for=bool(metrics))) | own
    remarks += _gaps(table, own if metrics is None else values, own)
    for remark in remarks:
        warn(remark)
    correlator = Correlator(table, values, resamples=resamples, seed=seed)
    languages = {str(document.lang) for document in table.collection.documents}
    stemmers = "+".join(sorted({stemmer_name(code) for code in languages}))
    return Correlations(
        signature=f"keyquorum:{__version__}|stemmer:{stemmers}|by:{by}|resamples:{resamples}|seed:{seed}",
        documents=len(table.collection.documents),
        runs=len(table.subjects),
        metrics=tuple(correlator.correlations()),
        comparisons=tuple(correlator.comparisons()),
        resamples=resamples,
        baseline=baseline or ("stem" if "stem" in values else next(iter(values))),
        warnings=(*table.collection.remarks, *remarks),
    )


def _check_names(ours: Sequence[str], own: Sequence[str], baseline: str | None) -> None:
    for name in ours:
        sources.check_metric(name)
    if twice := repeated([*ours, *own]):
        raise UsageError(f"Several metrics are named {examples(twice)}. Give yours a name of its own.")
    if not ours and not own:
        raise UsageError("There is no metric to correlate.")
    if baseline is not None:
        check_choice("metric", baseline, [*ours, *own])


def _built_in(
    table: Table, names: Sequence[str], remarks: list[str], *, asked_for: bool
) -> Iterator[tuple[str, Scores]]:
    """Unless it was asked for, a metric that does not suit the collection's language is passed over."""
    for name in names:
        try:
            remarks += sources.remarks_on_metric(table, name)
            yield name, sources.built_in(table, name)
        except DataError as error:
            if asked_for:
                raise
            remarks.append(f"Left out the metric {name}. {error}")


def _own(table: Table, name: str, given: OwnScores, remark: Callable[[str], None]) -> Scores:
    if callable(given):
        return sources.of_function(table, name, given)
    records = _read(given) if isinstance(given, str | os.PathLike) else map(score_from_record, given)
    return sources.of_records(table, name, records, remark)


def _read(path: PathLike) -> Iterator[Score]:
    reading = Reading()
    with ExitStack() as stack:
        for entry in list_files([path], reading, stack):
            yield from read_scores(entry, reading)
    reading.report()


def _gaps(table: Table, values: Mapping[str, Scores], own: Mapping[str, Scores]) -> Iterator[str]:
    """Figures on fewer items cannot be set beside the others, so say which of those asked for they are."""
    for name, scores in values.items():
        for aspect, given in scores.items():
            runs = table.items[aspect].run
            missing = np.isnan(given.values[np.unique(runs)] if given.of_runs else given.values)
            if missing.any() and (name in own or aspect == "appropriateness"):
                noun = "run" if given.of_runs else "phrase" if aspect == "appropriateness" else "reference"
                why = f" ({aspect})" if name in own else ", as their ranks are lost or their phrases have no scores"
                yield f"{name} has no value for {missing.sum():,} of {counted(len(missing), noun)}{why}."
