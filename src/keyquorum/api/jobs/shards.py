"""Cutting the input into shards. The cuts depend on the files alone, never on the workers, so a job can resume."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any, Protocol

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.formats.collection import InputFile, file_broke, joined_documents, note_empty
from keyquorum.formats.listing import Entry
from keyquorum.formats.reading import Reading, ReadOptions
from keyquorum.formats.registry import Section
from keyquorum.formats.source import FileError, Source
from keyquorum.text.batches import BATCH_CHARACTERS, in_chunks

# One batch at most: a second, small one would pay again for each of its distinct words.
SHARD_BYTES = BATCH_CHARACTERS
_MOST_PARTS = 2000
# A file that cannot be cut is left to one worker if it is this small, both in bytes and as a share of the input.
_LARGEST_WHOLE_FILE = 8 << 20
_LARGEST_SHARE = 1 / 32

Event = list[Any]
"""The name of a method of `Replay`, then its arguments."""
Located = Iterator[tuple[str, Document]]


class Journal(Reading):
    """Keeps what a reader notes as events, which take effect when the job gets that far."""

    def __init__(self, options: ReadOptions) -> None:
        super().__init__(**options)
        self.events: list[Event] = []

    def note(self, verb: str, noun: str, reason: str, where: str) -> None:
        self.events.append(["note", verb, noun, reason, where])

    def irregular(self, kind: str, where: str) -> None:
        self.events.append(["irregular", kind, where])


class Part(Protocol):
    @property
    def size(self) -> int:
        """Roughly how many bytes of input this is."""

    def read(self, journal: Journal) -> Located: ...


Shard = list[Part]


@dataclass(frozen=True, slots=True)
class _OnDisk:
    """A file or a section of one, for the worker to read. `lengths` are those of the files that it opens."""

    file: InputFile
    section: Section | None
    lengths: dict[Path, int]
    size: int

    def read(self, journal: Journal) -> Located:
        for path, length in self.lengths.items():
            if _length(path) != length:
                raise DataError(
                    f"A worker finds {path} missing or changed. Leave the input alone while a job runs. "
                    "On a cluster, every machine needs it at that path; or else give it as standard input."
                )
        return self.file.documents(journal, self.section)


@dataclass(frozen=True, slots=True)
class _Loaded:
    """A document that only this process could read. Workers need no opinions, which are slow to send."""

    where: str
    text: str
    fields: dict[str, Any]

    @classmethod
    def of(cls, where: str, document: Document) -> "_Loaded":
        return cls(where, document.text, {name: getattr(document, name) for name in ("id", "title", "lang", "group")})

    @property
    def size(self) -> int:
        return len(self.text)

    def read(self, journal: Journal) -> Located:
        yield self.where, Document(self.text, **self.fields)


@dataclass(frozen=True, slots=True)
class _Noted:
    """What this process met while cutting, which travels along to keep its place in the order."""

    events: list[Event]
    size: int = 0

    def read(self, journal: Journal) -> Located:
        journal.events += self.events
        return iter(())


def plan(files: Sequence[InputFile], joined: list[Entry], options: ReadOptions) -> Iterator[Shard]:
    parts = _parts_with_notes(files, joined, Journal(options))
    yield from in_chunks(parts, lambda part: part.size, SHARD_BYTES, _MOST_PARTS)


def _parts_with_notes(files: Sequence[InputFile], joined: list[Entry], journal: Journal) -> Iterator[Part]:
    def noted() -> list[Part]:
        events, journal.events = journal.events, []
        return [_Noted(events)] if events else []

    try:
        for part in _parts(files, joined, journal):
            yield from (*noted(), part)
    except DataError as error:
        journal.events.append(["fail", str(error)])
    yield from noted()


def _parts(files: Sequence[InputFile], joined: list[Entry], journal: Journal) -> Iterator[Part]:
    total = sum(_length(file.entry.source.file) or 0 for file in files)
    largest_whole = max(SHARD_BYTES, min(total * _LARGEST_SHARE, _LARGEST_WHOLE_FILE))
    for file in files:
        try:
            yield from _parts_of(file, largest_whole, journal)
        except FileError as error:
            file_broke(file.entry, error, journal)
    yield from _loaded(joined_documents(joined, journal) if joined else ())


def _parts_of(file: InputFile, largest_whole: float, journal: Journal) -> Iterator[Part]:
    entry = file.entry
    paths = [entry.source.file, *(opinion.source.file for _, opinion in file.opinions)]
    lengths = {path: length for path in paths if path and (length := _length(path)) is not None}
    is_on_disk, size = len(lengths) == len(paths), sum(lengths.values())
    cut = entry.format.part("sections")
    if cut and (size > SHARD_BYTES or not is_on_disk) and (sections := cut(entry.source, journal, SHARD_BYTES)):
        yield from _in_sections(file, sections, lengths, journal)
    elif is_on_disk and (size <= largest_whole or entry.format.holds == "document"):
        yield _OnDisk(file, None, lengths, size)
    else:
        yield from _loaded(file.documents(journal))


def _in_sections(
    file: InputFile, sections: Iterable[Section], lengths: dict[Path, int], journal: Journal
) -> Iterator[Part]:
    source = file.entry.source
    # The name is enough for messages, and a pipe or an archive could not be sent.
    unopened = replace(file, entry=replace(file.entry, source=Source(source.name, source.path, BytesIO)))
    is_empty = True
    journal.events.append(["open_sections"])
    try:
        for section in sections:
            is_empty = False
            yield (
                _OnDisk(file, section, lengths, SHARD_BYTES)
                if section.opens_file
                else _OnDisk(unopened, section, {}, SHARD_BYTES)
            )
        if is_empty:
            note_empty(source, journal)
    except FileError as error:
        file_broke(file.entry, error, journal)
    journal.events.append(["close_sections"])


def _loaded(located: Iterable[tuple[str, Document]]) -> Iterator[Part]:
    return (_Loaded.of(where, document) for where, document in located)


def _length(path: Path | None) -> int | None:
    try:
        return path.stat().st_size if path else None
    except OSError:
        return None
