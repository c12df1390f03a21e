"""Reading and writing collections and runs."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import PurePath
from typing import Any, Unpack

from keyquorum.collector import without_collector
from keyquorum.documents import MAX_CHARACTERS, Document
from keyquorum.errors import DataError, UsageError
from keyquorum.files import PathLike
from keyquorum.formats.collection import holds_run, read_documents, read_rankings, with_unique_ids
from keyquorum.formats.fields import shown
from keyquorum.formats.listing import keep_pipes, list_files
from keyquorum.formats.reading import Reading, ReadOptions
from keyquorum.formats.records import document_from_record, ranking_from_record
from keyquorum.formats.registry import format_named, stem_of
from keyquorum.formats.source import TOO_LONG
from keyquorum.formats.stored_runs import with_runs
from keyquorum.formats.writing import write_documents, write_rankings
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking, Run

Paths = PathLike | Sequence[PathLike]
DocumentsLike = PathLike | Iterable[Document | Mapping[str, Any] | str]
RunLike = Run | PathLike | Iterable[Ranking | Mapping[str, Any]] | Mapping[str, Iterable[Keyphrase | str]]


def stream(source: Paths, **options: Unpack[ReadOptions]) -> Iterator[Document]:
    """The documents of files, folders or standard input ("-") one at a time, in flat memory. See `read`."""
    return _stream(_paths(source), _reading(options))


def read(source: Paths, **options: Unpack[ReadOptions]) -> list[Document]:
    """The documents of files, folders or standard input ("-"), each with an id of its own.

    `format` and `encoding` are found from the file unless given. In a table, `text_column`, `title_column`,
    `id_column`, `keyphrase_column` and `annotator_column` are found by name; `delimiter`, `keyphrase_separator` and
    `sheet` settle the rest. `keep_empty_opinions` counts a document with no marks in doccano or brat as seen.
    A broken record raises DataError, unless `skip_errors`. Whatever is left out is counted in a KeyquorumWarning.
    """
    with without_collector():
        return list(stream(source, **options))


def read_run(path: PathLike, *, name: str | None = None, **options: Unpack[ReadOptions]) -> Run:
    """One system's output, named by the file's stem unless `name` is given. The options are those of `read`."""
    reading = _reading(options)
    with without_collector(), ExitStack() as stack:
        rankings = list(read_rankings(list_files([path], reading, stack), reading))
    reading.report()
    return Run(name or ("stdin" if os.fspath(path) == "-" else stem_of(PurePath(path))), rankings)


def write(documents: DocumentsLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a collection, whole or not at all, in the format named or else that of the extension."""
    write_documents(as_documents(documents), path, format)


def write_run(run: RunLike, path: PathLike, *, format: str | None = None) -> None:
    """Write a run, whole or not at all, in the format named or else that of the extension."""
    is_streamed = not isinstance(run, str | os.PathLike)
    write_rankings(_as_rankings(run) if is_streamed else as_run(run, None), path, format)


def convert(source: Paths, path: PathLike, to: str | None, options: ReadOptions, runs: Sequence[Run] = ()) -> int:
    """Rewrite a collection, with `runs` stored in it, or else a run, and return the number of documents."""
    reading = _reading(options)
    with ExitStack() as stack:
        entries = list_files(_paths(source), reading, stack)
        keep_pipes(entries, stack)
        if not runs and holds_run(entries, _reading(options)):
            count = write_rankings(read_rankings(entries, reading), path, to)
        else:
            count = write_documents(with_runs(read_documents(entries, reading), runs), path, to)
    reading.report()
    return count


def as_documents(source: DocumentsLike) -> Iterator[Document]:
    """Lazily read a path, or check an iterable of Documents, records or texts. Missing ids count from 1."""
    if isinstance(source, str | os.PathLike):
        return stream(source)
    if isinstance(source, Document | Mapping):
        source = [source]
    if hasattr(source, "columns"):  # Iterating over a data frame would give its columns' names as texts.
        raise UsageError('Give a data frame as its rows, with frame.to_dict("records"), or give its column of texts.')
    located = (_as_document(item, number) for number, item in enumerate(source, start=1))
    return with_unique_ids(located, Reading())


def as_run(value: RunLike, name: str | None) -> Run:
    """A Run from a Run, a path, an iterable of Rankings or records, or a mapping of ids to phrases."""
    if isinstance(value, str | os.PathLike):
        return read_run(value, name=name)
    return Run(name or (value.name if isinstance(value, Run) else "run"), list(_as_rankings(value)))


def _paths(source: Paths) -> list[PathLike]:
    return [source] if isinstance(source, str | os.PathLike) else list(source)


def _reading(options: ReadOptions) -> Reading:
    if unknown := options.keys() - ReadOptions.__optional_keys__:
        raise TypeError(f"Unknown option {min(unknown)!r}. The options are {', '.join(ReadOptions.__annotations__)}.")
    if name := options.get("format"):
        format_named(name)
    return Reading(**options)


def _stream(paths: list[PathLike], reading: Reading) -> Iterator[Document]:
    with ExitStack() as stack:
        yield from read_documents(list_files(paths, reading, stack), reading)
    reading.report()


def _as_document(item: object, number: int) -> tuple[str, Document]:
    where = f"Document {number}"
    try:
        if isinstance(item, str):
            item = Document(item, id=str(number))
        elif isinstance(item, Mapping):
            item = document_from_record(item)
        if not isinstance(item, Document):
            hint = " Read files with keyquorum.read." if isinstance(item, os.PathLike) else ""
            raise DataError(f"It must be a Document, a dict or a text, not {shown(item)}.{hint}")
        if item.size > MAX_CHARACTERS:
            raise DataError(TOO_LONG)
    except DataError as error:
        raise DataError(f"{where}: {error}") from None
    if not isinstance(item.id, str):
        item = replace(item, id=str(number if item.id is None else item.id))
    return where, item


def _as_rankings(value: Any) -> Iterator[Ranking]:
    if isinstance(value, Mapping):
        value = ({"id": id, "keyphrases": _listed(phrases)} for id, phrases in value.items())
    return with_unique_ids((_as_ranking(item, number) for number, item in enumerate(value, start=1)), Reading())


def _listed(phrases: object) -> object:
    if isinstance(phrases, set | frozenset):
        raise DataError("A set of phrases has no order. Give a list, with the best phrase first.")
    return list(phrases) if isinstance(phrases, Iterable) and not isinstance(phrases, str) else phrases


def _as_ranking(item: Any, number: int) -> tuple[str, Ranking]:
    where = f"Ranking {number}"
    try:
        return where, item if isinstance(item, Ranking) else ranking_from_record(item)
    except DataError as error:
        raise DataError(f"{where}: {error}") from None
