"""Reading any mix of files as one collection or run in which every id is unique."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TypeVar

from keyquorum.documents import Document, Opinion
from keyquorum.errors import DataError
from keyquorum.formats.listing import Entry
from keyquorum.formats.pairing import Opinions, file_names, pair_opinions
from keyquorum.formats.reading import Reading
from keyquorum.formats.records import RunNotCollectionError, document_from_record, shown
from keyquorum.formats.registry import formats_that
from keyquorum.formats.source import FileError, Source
from keyquorum.formats.spool import SeenIds, grouped
from keyquorum.runs import Ranking

Item = TypeVar("Item", Document, Ranking)
Found = TypeVar("Found")


def read_documents(entries: Sequence[Entry], reading: Reading) -> Iterator[Document]:
    return with_unique_ids(_located_documents(entries, reading), reading)


def read_rankings(entries: Sequence[Entry], reading: Reading) -> Iterator[Ranking]:
    return with_unique_ids((found for entry in entries for found in _rankings_of(entry, reading)), reading)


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
                reading.broken(where, f"The id {shown(item.id)} is repeated. Give each document an id of its own.")


def _located_documents(entries: Sequence[Entry], reading: Reading) -> Iterator[tuple[str, Document]]:
    paired = pair_opinions(entries, reading)
    if entries and not paired:
        raise DataError(f"{entries[0].source.name} has only keyphrases. Give the folder that also has their texts.")
    shared = [entry for entry, _ in paired if entry.format.holds == "annotator"]
    others = [pair for pair in paired if pair[0].format.holds != "annotator"]
    for (entry, opinions), name in zip(others, file_names([entry for entry, _ in others]), strict=True):
        prefix = f"{name}:" if len(paired) > 1 else ""
        is_named = entry.format.holds == "document" and entry.location is not None
        for number, (where, document) in enumerate(_documents_of(entry, reading), start=1):
            if document is None:
                continue
            if document.id is None:
                document = replace(document, id=name if is_named else f"{prefix}{number}")
            yield where, _with_opinions(document, opinions, reading) if opinions else document
    if shared:
        yield from _merged(shared, reading)


def _located(found: Iterable[tuple[str, Found]], source: Source, reading: Reading) -> Iterator[tuple[str, Found]]:
    is_empty = True
    for place, item in found:
        is_empty = False
        yield source.at(place), item
    if is_empty:
        reading.note("Found no records in", "file", "", source.name)


def _documents_of(entry: Entry, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    source = entry.source
    try:
        yield from _located(entry.format.part("read")(source, reading), source, reading)
    except FileError as error:
        _file_broke(entry, error, reading)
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
        _file_broke(entry, error, reading)


def _file_broke(entry: Entry, error: FileError, reading: Reading) -> None:
    where = entry.source.at(error.place)
    if not reading.skip_errors:
        raise DataError(f"{where}: {error}") from None
    reading.note("Skipped all or the rest of", "broken file", "", f"{where}: {error}")


def _with_opinions(document: Document, files: Opinions, reading: Reading) -> Document:
    opinions: dict[str, Opinion] = {}
    for annotator, entry in files:
        if annotator in opinions:
            reading.leave_out("opinion file", "by an annotator who has another for that text", entry.source.name)
            continue
        try:
            phrases = entry.format.part("read_keyphrases")(entry.source, document, reading)
        except FileError as error:
            _file_broke(entry, error, reading)
            continue
        if phrases is not None:
            opinions[annotator] = Opinion(annotator, phrases)
    return replace(document, opinions=[*document.opinions, *opinions.values()])


def _merged(entries: list[Entry], reading: Reading) -> Iterator[tuple[str, Document]]:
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
