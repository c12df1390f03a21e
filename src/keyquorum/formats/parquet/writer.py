"""Writing collections and runs as Parquet: a row per document, with phrases and spans as nested columns.

Keys that have no column, at any level, go in a JSON string called `extra`, so nothing is lost.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.extras import require
from keyquorum.files import PathLike
from keyquorum.formats.json_lines import to_json
from keyquorum.formats.target import open_bytes
from keyquorum.runs import Ranking

VERSION = 1
VERSION_KEY = b"keyquorum.version"

Shape = Mapping[str, "str | Shape"]
"""Each key's Arrow type, or the shape of the objects in its list."""

_SPAN: Shape = {"field": "string", "start": "int32", "end": "int32"}
_PHRASE: Shape = {
    "text": "string",
    "key": "string",
    "score": "double",
    "spans": _SPAN,
    "label": "string",
    "uri": "string",
}
_OPINION: Shape = {"annotator": "string", "keyphrases": _PHRASE}
DOCUMENT: Shape = {**dict.fromkeys(("id", "lang", "group", "title", "text"), "string"), "opinions": _OPINION}
RANKING: Shape = {**dict.fromkeys(("id", "lang", "system"), "string"), "ranked": "bool", "keyphrases": _PHRASE}

# Small enough that workers can each read their own row groups.
_GROUP_CHARACTERS = 4_000_000
_SURROGATE = re.compile("[\ud800-\udfff]")


def _shaped(record: Mapping[str, Any] | str, shape: Shape) -> dict[str, Any]:
    row: dict[str, Any] = {}
    extra = {}
    for key, value in ({"text": record} if isinstance(record, str) else record).items():
        if (kind := shape.get(key)) is None:
            extra[key] = value
        else:
            row[key] = value if isinstance(kind, str) else [_shaped(item, kind) for item in value]
    return {**row, "extra": to_json(extra)} if extra else row


def row_of(item: Document | Ranking) -> str:
    """A row as JSON, which Arrow parses far faster than it converts Python objects."""
    row = _shaped(item.to_dict(), DOCUMENT) if isinstance(item, Document) else _shaped(item.to_dict(), RANKING)
    if isinstance(item, Ranking):
        row["ranked"] = item.ranked
    # Parquet's strings are UTF-8. One character for another keeps the offsets.
    return _SURROGATE.sub("\ufffd", to_json(row))


def _fields(shape: Shape) -> list[tuple[str, Any]]:
    import pyarrow as pa

    return [
        (key, pa.type_for_alias(kind) if isinstance(kind, str) else pa.list_(pa.struct(_fields(kind))))
        for key, kind in {**shape, "extra": "string"}.items()
    ]


def _row_groups(rows: Iterable[str]) -> Iterator[bytes]:
    group: list[str] = []
    size = 0
    for row in rows:
        group.append(row)
        size += len(row)
        if size >= _GROUP_CHARACTERS:
            yield "\n".join(group).encode()
            group, size = [], 0
    if group:
        yield "\n".join(group).encode()


def _write_rows(rows: Iterable[str], shape: Shape, stream: IO[bytes]) -> None:
    require("corpora", "pyarrow")
    if stream.isatty():
        raise UsageError("Parquet is not text. Name a file with --output.")
    import pyarrow as pa
    from pyarrow import json, parquet

    schema = pa.schema(_fields(shape))
    parsing = json.ParseOptions(explicit_schema=schema)
    with parquet.ParquetWriter(stream, schema.with_metadata({VERSION_KEY: str(VERSION)}), compression="zstd") as file:
        for data in _row_groups(rows):
            whole = json.ReadOptions(use_threads=False, block_size=len(data) + 1)
            try:
                table = json.read_json(pa.BufferReader(data), whole, parsing)
            except pa.ArrowInvalid as error:
                raise DataError(f"A record cannot be written as Parquet ({error}).") from None
            file.write_table(table)


def write_run_rows(rows: Iterable[str], stream: IO[bytes]) -> None:
    _write_rows(rows, RANKING, stream)


def write(documents: Iterable[Document], path: PathLike | None) -> None:
    with open_bytes(path) as stream:
        _write_rows(map(row_of, documents), DOCUMENT, stream)


def write_rankings(rankings: Iterable[Ranking], path: PathLike | None) -> None:
    with open_bytes(path) as stream:
        write_run_rows(map(row_of, rankings), stream)
