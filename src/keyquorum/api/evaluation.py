"""Scoring and comparing systems."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Protocol

import numpy as np

from keyquorum.api.files import DocumentsLike, RunLike, as_documents, as_run
from keyquorum.collector import without_collector
from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.evaluation.alignment import stored_runs
from keyquorum.evaluation.collection import remarks_on, remarks_on_unstemmed, repeated, split_by
from keyquorum.evaluation.matches.judged import Judged, remarks_on_judged
from keyquorum.evaluation.metrics import Metric, parse_metric
from keyquorum.evaluation.scoreboard import Scoreboard, Sheet
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.settings import (
    PRESETS,
    Average,
    Denominator,
    Empty,
    Gains,
    Presence,
    check_choice,
    check_count,
)
from keyquorum.evaluation.significance import ALPHA, MOST_RESAMPLES, RESAMPLES
from keyquorum.keyphrases import Keyphrase
from keyquorum.reports.evaluation import Evaluation, Workings
from keyquorum.runs import Run
from keyquorum.wording import counted, examples, warn

Extracted = Iterable[Keyphrase | str]


class Pipe(Protocol):
    """A user's own extractor: for each document, in order, its phrases with the best first."""

    def pipe(self, documents: Iterable[Document], /) -> Iterable[Extracted]: ...


System = RunLike | Pipe | Callable[[Document], Extracted]
Systems = Mapping[str, System] | Sequence[System] | System

_EMPTY_OPINIONS = {
    "zero": "Every system scores 0 against an empty opinion; --empty skip leaves them out.",
    "skip": "No system is scored against an empty opinion.",
}


def evaluate(
    collection: DocumentsLike,
    systems: Systems | None = None,
    *,
    metrics: str | Sequence[str] | None = None,
    preset: str = "default",
    match: str | None = None,
    average: Average | None = None,
    denominator: Denominator | None = None,
    references: Presence | None = None,
    quorum: int | float | None = None,
    gains: Gains | None = None,
    empty: Empty | None = None,
    lang: str | None = None,
    by: str | None = None,
    baseline: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Evaluation:
    """Score systems against a collection's opinions, pooled and per annotator, and compare them.

    `systems` maps names to systems; runs and paths, which have names, may come alone or in a list. A system is a Run,
    a path, a mapping of ids to phrases, an Extractor, any object with `pipe(documents)`, or a function from a Document
    to phrases. Without `systems`, the runs stored in the documents are scored. Options left at None are the preset's.
    """
    check_choice("preset", preset, PRESETS)
    check_count("The number of resamples", resamples, MOST_RESAMPLES)
    chosen: dict[str, Any] = {
        "match": match, "average": average, "denominator": denominator, "references": references, "quorum": quorum,
        "gains": gains, "empty": empty, "lang": lang, "seed": seed,
    }  # fmt: skip
    settings = replace(PRESETS[preset].settings, **{key: value for key, value in chosen.items() if value is not None})
    names = [metrics] if isinstance(metrics, str) else metrics or PRESETS[preset].metrics
    parsed = list({metric.name: metric for metric in map(parse_metric, names)}.values())
    with without_collector():
        documents = list(as_documents(collection))
        scorer = Scorer(documents, settings)
    remarks = [*remarks_on(documents, _EMPTY_OPINIONS[settings.empty_rule])]
    remarks += remarks_on_unstemmed(scorer.references.languages) if scorer.match.stemmed else ()
    groups = split_by(by, scorer.references.documents, scorer.references.languages) if by else {}
    runs = runs_of(systems, scorer, _depth(scorer, parsed))
    uncut = any(metric.cut.depth(scorer.references) is None for metric in parsed)
    own_length = _at_own_length(systems, scorer) if uncut else []
    if baseline is not None:
        check_choice("system", baseline, [run.name for run in runs])
    with without_collector():
        workings = _work_out(scorer, runs, own_length, parsed)
    overall = workings.sheet.scoreboard(np.arange(len(scorer.references)), resamples=resamples, seed=seed)
    if not any(overall.scored.values()):
        raise DataError(f"No document has any references to score against, with {scorer.signature}.")
    remarks += [remark for alignment in workings.alignments.values() for remark in alignment.remarks]
    remarks += remarks_on_judged(scorer.references) if isinstance(scorer.match, Judged) else ()
    return Evaluation(
        **vars(overall),
        signature=scorer.signature,
        resamples=resamples,
        by=by,
        groups={name: workings.sheet.scoreboard(part, resamples=resamples, seed=seed) for name, part in groups.items()},
        warnings=(*remarks, *_warn_of_undefined(overall), *_warn_of_few_resamples(len(runs), resamples)),
        baseline=baseline,
        _workings=workings,
    )


def _depth(scorer: Scorer, metrics: Sequence[Metric]) -> int:
    """How many phrases an extractor must give for the metrics' cuts and the human row."""
    depths = [metric.cut.depth(scorer.references) or 1 for metric in metrics]
    return max(*depths, int(scorer.references.opinions.sizes.max()))


def _at_own_length(systems: Systems | None, scorer: Scorer) -> list[Run]:
    """The Extractors' runs with their own `top`, so that a score at all phrases does not depend on other metrics."""
    extractors = [(name, system) for name, system in _named(systems) if _is_extractor(system)]
    return [_run(system, name, scorer, None) for name, system in extractors]


def _work_out(scorer: Scorer, runs: Sequence[Run], own_length: Sequence[Run], metrics: Sequence[Metric]) -> Workings:
    alignments = {run.name: scorer.align(run) for run in runs}
    phrases = {name: scorer.references.phrases_of(alignment.rankings) for name, alignment in alignments.items()}
    tallies = {name: scorer.tallies(found, metrics) for name, found in phrases.items()}
    uncut = [metric for metric in metrics if metric.cut.depth(scorer.references) is None]
    for run in own_length:
        tallies[run.name] = {**tallies[run.name], **scorer.tallies(scorer.references.phrases_of(run.rankings), uncut)}
    several = scorer.has_several_opinions
    sheet = Sheet(
        ids=scorer.references.ids,
        metrics=metrics,
        systems=tallies,
        humans=scorer.against_the_others(None) if several else {},
        in_place_of_humans={name: scorer.against_the_others(found) for name, found in phrases.items() if several},
    )
    return Workings(scorer=scorer, sheet=sheet, alignments=alignments, phrases=phrases)


def _warn_of_undefined(board: Scoreboard) -> Iterator[str]:
    for system in board.systems:
        undefined = system.undefined["pooled"]
        for reason in dict.fromkeys(undefined.values()):
            metrics = ", ".join(metric for metric, why in undefined.items() if why == reason)
            remark = f"Run {system.name!r} has no {metrics}: {reason}."
            warn(remark)
            yield remark


def _warn_of_few_resamples(systems: int, resamples: int) -> Iterator[str]:
    """No p-value is below 1 / (1 + resamples), and Holm's correction multiplies the least by the number of pairs."""
    needed = math.ceil(math.comb(systems, 2) / ALPHA)
    if 0 < resamples < needed:
        remark = (
            f"With {counted(resamples, 'resample')}, no difference among {systems} systems can be significant. "
            f"Give --resamples {10 * needed} or more."
        )
        warn(remark)
        yield remark


def runs_of(systems: Systems | None, scorer: Scorer, depth: int | None) -> list[Run]:
    """Each system's run on the scorer's documents. An Extractor is asked for `depth` phrases."""
    if systems is None:
        runs = stored_runs(scorer.references.documents)
    else:
        runs = [_run(system, name, scorer, depth) for name, system in _named(systems)]
    if not runs:
        raise UsageError("There is nothing to evaluate. Give a run, or a collection that has runs stored in it.")
    if twice := repeated(run.name for run in runs):
        raise UsageError(f"Several systems are named {examples(twice)}. Give each a name of its own.")
    return runs


def _named(systems: Any) -> list[tuple[str | None, Any]]:
    if isinstance(systems, Mapping):
        for name, system in systems.items():
            if isinstance(system, list | tuple) and any(isinstance(item, str | Keyphrase) for item in system):
                raise UsageError(f'System {name!r} is a list of phrases. Name the run: {{"mine": {{id: phrases}}}}.')
        return [(str(name), system) for name, system in systems.items()]
    return [(None, system) for system in (systems if isinstance(systems, list | tuple) else [systems])]


def _run(system: Any, name: str | None, scorer: Scorer, depth: int | None) -> Run:
    if not hasattr(system, "pipe") and not callable(system):
        if isinstance(system, Iterable | os.PathLike):
            return as_run(system, name)
        raise UsageError(
            "A system must be a run, a path, a mapping of ids to phrases, an object with pipe(documents) "
            f"or a function, not {type(system).__name__}."
        )
    name = name or str(getattr(system, "name", None) or getattr(system, "__name__", type(system).__name__))
    documents = _without_answers(scorer)
    if _is_extractor(system):
        extracted = system.pipe(documents, top=depth)
    else:
        extracted = system.pipe(documents) if hasattr(system, "pipe") else map(system, documents)
    ids = scorer.references.ids
    lists = list(islice(extracted, len(ids) + 1))
    if len(lists) != len(ids):
        raise DataError(f"System {name!r} must give one list of phrases for each of {counted(len(ids), 'document')}.")
    return as_run(dict(zip(ids, lists, strict=True)), name)


def _without_answers(scorer: Scorer) -> list[Document]:
    """A system must not see the opinions, nor the stored runs and other keys that may give them away."""
    return [
        Document(document.text, id=document.id, title=document.title, lang=lang, group=document.group)
        for document, lang in zip(scorer.references.documents, scorer.references.languages, strict=True)
    ]


def _is_extractor(system: object) -> bool:
    if not hasattr(system, "pipe"):
        return False
    # Scoring files should not pay for loading the extractors.
    from keyquorum.api.extraction import Extractor

    return isinstance(system, Extractor)
