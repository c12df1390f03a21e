"""A worker's report on one shard, and replaying the reports as if one process had read it all.

A worker knows nothing of other shards, so whatever depends on them waits for the replay: repeated ids, the count of
what was skipped, warnings that are given once, and which error came first. Checkpoints store reports: a change to
the events needs a new checkpoint version.
"""

import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from threading import Lock
from typing import Any

import msgpack

from keyquorum.api.jobs import OnError, Work
from keyquorum.api.jobs.shards import Event, Journal, Shard
from keyquorum.documents import Document
from keyquorum.errors import DataError, KeyquorumWarning
from keyquorum.formats.collection import BROKEN_FILE, report_repeated
from keyquorum.formats.reading import Reading, ReadOptions
from keyquorum.formats.spool import SeenIds
from keyquorum.wording import warn

# A Dask worker may have several threads, and they would share the warning filters.
_ONE_SHARD_AT_A_TIME = Lock()


@dataclass(frozen=True)
class ShardWork:
    work: Work[Any]
    options: ReadOptions

    def __call__(self, shard: Shard) -> bytes:
        journal = Journal(self.options)
        unanswered: deque[Event] = deque()

        def documents() -> Iterator[Document]:
            with _failure_noted(journal.events):
                for part in shard:
                    for where, document in part.read(journal):
                        unanswered.append(["document", where, document.id])
                        journal.events.append(unanswered[-1])
                        yield document

        with _ONE_SHARD_AT_A_TIME, _warnings_noted(journal.events), _failure_noted(journal.events):
            for entry in self.work(documents(), lambda error: unanswered.pop().extend([None, str(error)])):
                unanswered.popleft().append(entry)
        report: bytes = msgpack.packb(journal.events, unicode_errors="surrogatepass")
        return report


@contextmanager
def _failure_noted(events: list[Event]) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        events.append(["fail", str(error)])


@contextmanager
def _warnings_noted(events: list[Event]) -> Iterator[None]:
    show = warnings.showwarning

    def note(message: Warning | str, category: type[Warning], filename: str, lineno: int, *more: Any) -> None:
        if issubclass(category, KeyquorumWarning):
            events.append(["warn", f"{PurePath(filename).name}:{lineno}", str(message)])
        else:
            show(message, category, filename, lineno, *more)

    with warnings.catch_warnings(action="always", category=KeyquorumWarning):
        warnings.showwarning = note  # type: ignore[assignment]
        yield


class Replay:
    """Turns each report, in order, into its entries. Every event is a method here."""

    def __init__(self, reading: Reading, on_error: OnError) -> None:
        self.reading = reading
        self.documents = 0
        self._on_error = on_error
        self._ids = SeenIds()
        self._warned: set[str] = set()
        self._is_in_sections = self._is_abandoned = False

    def __call__(self, report: bytes) -> Iterator[Any]:
        for name, *arguments in msgpack.unpackb(report, unicode_errors="surrogatepass"):
            if self._is_abandoned and name not in ("close_sections", "fail"):
                continue
            if (entry := getattr(self, f"_on_{name}")(*arguments)) is not None:
                yield entry

    def close(self) -> None:
        self._ids.close()

    def _on_document(self, where: str, id: str, entry: Any = None, problem: str | None = None) -> Any:
        self.documents += 1
        if not self._ids.add(id):
            report_repeated(id, where, self.reading)
            return None
        if problem is not None:
            if self._on_error is None:
                raise DataError(problem)
            self._on_error(DataError(problem))
        return entry

    def _on_note(self, verb: str, noun: str, reason: str, where: str) -> None:
        self.reading.note(verb, noun, reason, where)
        # One process would never have come to the later sections of a broken file.
        self._is_abandoned = self._is_in_sections and (verb, noun, reason) == BROKEN_FILE

    def _on_irregular(self, kind: str, where: str) -> None:
        self.reading.irregular(kind, where)

    def _on_warn(self, origin: str, message: str) -> None:
        if origin not in self._warned:
            self._warned.add(origin)
            warn(message)

    def _on_fail(self, message: str) -> None:
        raise DataError(message)

    def _on_open_sections(self) -> None:
        self._is_in_sections = True

    def _on_close_sections(self) -> None:
        self._is_in_sections = self._is_abandoned = False
