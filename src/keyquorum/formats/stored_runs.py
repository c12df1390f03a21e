"""Storing runs in the documents that they were made from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.formats.reading import Reading
from keyquorum.judged import JudgedRun
from keyquorum.runs import Run


def with_runs(documents: Iterable[Document], runs: Sequence[Run]) -> Iterator[Document]:
    waiting = [{ranking.id: ranking for ranking in run} for run in runs]
    for document in documents:
        for run, rankings in zip(runs, waiting, strict=True):
            if ranking := rankings.pop(str(document.id), None):
                if any(stored.system == run.name for stored in document.runs):
                    raise DataError(f"Document {document.id!r} already has a run {run.name!r}. Rename the run's file.")
                added = JudgedRun(system=run.name, keyphrases=ranking.keyphrases, ranked=ranking.ranked)
                document = replace(document, runs=[*document.runs, added])
        yield document
    losses = Reading()
    for run, rankings in zip(runs, waiting, strict=True):
        if len(rankings) == len(run):
            raise DataError(f"Run {run.name!r} has none of the collection's documents. Check its ids.")
        for id in rankings:
            losses.leave_out("ranking", f"of {run.name} for an unknown document", id)
    losses.report()
