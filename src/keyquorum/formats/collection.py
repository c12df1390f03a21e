"""Reading any mix of files as one collection or run in which every id is unique."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, TypeVar

from keyquorum.documents import Document, Opinion
from keyquorum.errors import DataError
from keyquorum.formats.fields import shown
from keyquorum.formats.listing import Entry
from keyquorum.formats.pairing import Opinions, file_names, pair_opinions
from keyquorum.formats.reading import Reading, ReadOptions
from keyquorum.formats.records import RunNotCollectionError, document_from_record
from keyquorum.formats.registry import Section, formats_that
from keyquorum.formats.source import FileError, Source
from keyquorum.formats.spool import SeenIds, grouped
from keyquorum.runs import Ranking

Item = TypeVar("Item", Document, Ranking)
Found = TypeVar("Found")

BROKEN_FILE = ("Skipped all or the rest of", "broken file", "")


def read_documents(entries: Sequence[Entry], reading: Reading) -> Iterator[Document]:
    return reading.unless_all_skipped(with_unique_ids(_located_documents(entries, reading), reading))


def read_rankings(entries: Sequence[Entry], reading: Reading) -> Iterator[Ranking]:
    located = (found for entry in entries for found in _rankings_of(entry, reading))
    return reading.unless_all_skipped(with_unique_ids(located, reading))


def holds_run(entries: Sequence[Entry], reading: Reading) -> bool:
    """Whether the first file is a system's output rather than documents."""
    if not entries or entries[0].format.part("read_rankings") is None:
        return False
    try:
        next(_documents_of(entries[0], reading), None)
    except RunNotCollectionError:
        return True
    return False


def with_unique_ids(located: Iterable[tuple[str, Item]], reading: Reading) -> Iterator[Item]:
    with closing(SeenIds()) as seen:
        for where, item in located:
            if seen.add(item.id or ""):
                yield item
            else:
                report_repeated(item.id, where, reading)


def report_repeated(id: str | None, where: str, reading: Reading) -> None:
    reading.broken(where, f"The id {shown(id)} is repeated. Give each document an id of its own.")


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file of documents, with the files of opinions on it and what it takes to give its records ids."""

    entry: Entry
    opinions: Opinions
    name: str
    is_alone: bool

    def documents(self, reading: Reading, section: Section | None = None) -> Iterator[tuple[str, Document]]:
        prefix = "" if self.is_alone else f"{self.name}:"
        first = 1 + (section.records_before if section else 0)
        for number, (where, document) in enumerate(_documents_of(self.entry, reading, section), start=first):
            if document is None:
                continue
            if document.id is None:
                is_named = number == 1 and self._holds_one_document(reading)
                document = replace(document, id=self.name if is_named else f"{prefix}{number}")
            yield where, _with_opinions(document, self.opinions, reading) if self.opinions else document

    def _holds_one_document(self, reading: Reading) -> bool:
        entry = self.entry
        if entry.location is None or entry.format.holds == "document" or entry.source.is_pipe:
            return entry.location is not None and entry.format.holds == "document"
        # The reader may have only a section of the file, so look again from the start.
        options: dict[str, Any] = {name: getattr(reading, name) for name in ReadOptions.__optional_keys__}
        options["skip_errors"] = True
        try:
            found = entry.format.part("read")(entry.source, Reading(**options))
            return len(list(islice(found, 2))) == 1
        except FileError:
            return False


def input_files(entries: Sequence[Entry], reading: Reading) -> tuple[list[InputFile], list[Entry]]:
    """The files that are read one by one, and those that `joined_documents` reads together."""
    paired = pair_opinions(entries, reading)
    if entries and not paired:
        raise DataError(f"{entries[0].source.name} has only keyphrases. Give the folder that also has their texts.")
    shared = [entry for entry, _ in paired if entry.format.holds == "annotator"]
    others = [pair for pair in paired if pair[0].format.holds != "annotator"]
    names = file_names([entry for entry, _ in others])
    return [InputFile(*pair, name, len(paired) == 1) for pair, name in zip(others, names, strict=True)], shared


def _located_documents(entries: Sequence[Entry], reading: Reading) -> Iterator[tuple[str, Document]]:
    files, shared = input_files(entries, reading)
    for file in files:
        yield from file.documents(reading)
    if shared:
        yield from joined_documents(shared, reading)


def _located(found: Iterable[tuple[str, Found]], source: Source, reading: Reading) -> Iterator[tuple[str, Found]]:
    is_empty = True
    for place, item in found:
        is_empty = False
        yield source.at(place), item
    if is_empty:
        note_empty(source, reading)


def note_empty(source: Source, reading: Reading) -> None:
    reading.note("Found no records in", "file", "", source.name)


def _documents_of(
    entry: Entry, reading: Reading, section: Section | None = None
) -> Iterator[tuple[str, Document | None]]:
    source = entry.source
    read = section.read if section else entry.format.part("read")
    try:
        yield from _located(read(source, reading), source, reading)
    except FileError as error:
        file_broke(entry, error, reading)
    except RunNotCollectionError as error:
        error.args = (f"{source.name}: {error}",)
        raise


def _rankings_of(entry: Entry, reading: Reading) -> Iterator[tuple[str, Ranking]]:
    read = entry.format.part("read_rankings")
    if read is None:
        choices = formats_that("read_rankings")
        raise DataError(f"{entry.source.name}: A run must be in one of {choices}, not {entry.format.name}.")
    try:
        yield from _located(read(entry.source, reading), entry.source, reading)
    except FileError as error:
        file_broke(entry, error, reading)


def file_broke(entry: Entry, error: FileError, reading: Reading) -> None:
    where = entry.source.at(error.place)
    if not reading.skip_errors:
        raise DataError(f"{where}: {error}") from None
    reading.note(*BROKEN_FILE, f"{where}: {error}")


def _with_opinions(document: Document, files: Opinions, reading: Reading) -> Document:
    opinions: dict[str, Opinion] = {}
    for annotator, entry in files:
        if annotator in opinions:
            reading.leave_out("opinion file", "by an annotator who has another for that text", entry.source.name)
            continue
        try:
            phrases = entry.format.part("read_keyphrases")(entry.source, document, reading)
        except FileError as error:
            file_broke(entry, error, reading)
            continue
        if phrases is not None:
            opinions[annotator] = Opinion(annotator, phrases)
    return replace(document, opinions=[*document.opinions, *opinions.values()])


def joined_documents(entries: list[Entry], reading: Reading) -> Iterator[tuple[str, Document]]:
    """Join files that each have one annotator's opinions on the same documents, by id or else by text."""
    found = (
        (f"id {document.id}" if document.id else f"text {document.text}", (where, document.to_dict()))
        for entry in entries
        for where, document in _documents_of(entry, reading)
        if document
    )
    for number, ((first_place, merged), *copies) in enumerate(grouped(found), start=1):
        opinions = merged.setdefault("opinions", [])
        for where, copy in copies:
            added = copy.get("opinions", [])
            if copy["text"] != merged["text"]:
                reading.broken(where, f"The id {shown(copy['id'])} has another text in {first_place}.")
            elif {opinion["annotator"] for opinion in added} & {opinion["annotator"] for opinion in opinions}:
                reading.broken(where, f"This annotator already has an opinion on the document of {first_place}.")
            else:
                opinions += added
        yield first_place, document_from_record({"id": number, **merged})
