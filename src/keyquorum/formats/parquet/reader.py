"""Reading Parquet: our own files, and any table whose columns a CSV file could have."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, time
from functools import partial
from itertools import islice
from math import ceil, isfinite
from typing import Any

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.extras import require
from keyquorum.formats import collection_tables, run_tables
from keyquorum.formats.columns import COLLECTION_ROLES, RUN_ROLES, names_one_phrase, opinion_columns, split_keyphrases
from keyquorum.formats.json_lines import rankings_from, to_json
from keyquorum.formats.parquet.writer import DOCUMENT, RANKING, VERSION, VERSION_KEY, Shape
from keyquorum.formats.reading import Reading
from keyquorum.formats.records import DOCUMENT_KEYS, RunNotCollectionError, document_from_record
from keyquorum.formats.registry import Section
from keyquorum.formats.source import FileError, Source
from keyquorum.formats.tables import Table, header_fit, no_header
from keyquorum.runs import Ranking

Rows = Iterator[tuple[str, dict[str, Any]]]

_BATCH_ROWS = 128
_SAMPLE_ROWS = 200
# A worker decodes a row group from its start, so a large one is not worth cutting.
_LARGEST_GROUP_TO_CUT = 32 << 20
_MOST_SECTION_ROWS = 2000


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    require("corpora", "pyarrow")
    from pyarrow import ArrowException, parquet

    with source.open_seekable() as stream:
        try:
            file = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            version = (file.schema_arrow.metadata or {}).get(VERSION_KEY, b"%d" % VERSION)
            if version != b"%d" % VERSION:
                raise FileError("A newer Keyquorum wrote this file. Upgrade Keyquorum.")
            yield file
        except (ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise FileError(f"This is not a Parquet file, or it is damaged or cut short ({error}).") from None


def _plain(value: Any) -> Any:
    """As JSON could hold it."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if isfinite(value) else None
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, bytes):  # Older writers do not mark their strings as such.
        return value.decode(errors="replace")
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _header(file: Any) -> list[str]:
    """Less the row numbers that pandas stores after a filter."""
    return [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]


def _values(column: Any) -> list[Any]:
    import pyarrow as pa

    if pa.types.is_timestamp(column.type):  # Python has no nanoseconds, which is pandas' unit.
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    return list(map(_plain, column.to_pylist()))


def _group_rows(file: Any, group: int, before: int, wanted: range) -> Rows:
    """The `wanted` rows of a row group that has `before` rows before it."""
    header, position = _header(file), 0
    for batch in file.iter_batches(_BATCH_ROWS, row_groups=[group], use_threads=False):
        start, stop = max(wanted.start - position, 0), min(wanted.stop - position, len(batch))
        if start < stop:
            columns = [_values(column[start:stop]) for column in batch.columns]
            for number, values in enumerate(zip(*columns, strict=True), start=before + position + start + 1):
                row = zip(batch.schema.names, values, strict=True)
                yield f"row {number}", {name: value for name, value in row if value is not None and name in header}
        position += len(batch)
        if position >= wanted.stop:
            return


def _groups(file: Any) -> Iterator[tuple[int, int, Any]]:
    before = 0
    for group in range(file.num_row_groups):
        metadata = file.metadata.row_group(group)
        yield group, before, metadata
        before += metadata.num_rows


def _rows(file: Any) -> Rows:
    for group, before, metadata in _groups(file):
        yield from _group_rows(file, group, before, range(metadata.num_rows))


def _as_table(file: Any, reading: Reading) -> Table:
    def cells(row: Mapping[str, Any]) -> list[str]:
        values = [row.get(name, "") for name in header]
        return [value if isinstance(value, str) else to_json(value) for value in values]

    header = _header(file)
    sample = [cells(row) for _, row in islice(_rows(file), _SAMPLE_ROWS)]
    return Table(header, ((place, cells(row)) for place, row in _rows(file)), sample, reading)


def _roles(file: Any, reading: Reading, roles: Mapping[str, list[str]]) -> dict[str, str]:
    """The column that plays each role."""
    header = _header(file)
    if not header_fit(header, reading):
        raise no_header([("", header)], reading)
    return {role: header[place] for role, place in Table(header, iter(()), [], reading).columns(roles).items()}


def _has_lists(file: Any, column: str) -> bool:
    return bool(file.schema_arrow.field(column).type.num_fields)


def _has_row_per_document(file: Any, roles: Mapping[str, str], reading: Reading) -> bool:
    if opinion_columns(_header(file), reading):
        return False
    phrases = roles.get("keyphrase")
    return phrases is None or (
        "annotator" not in roles and (_has_lists(file, phrases) or not names_one_phrase(phrases))
    )


def _unshaped(row: Any, shape: Shape) -> Any:
    """Undo the writer's `extra`, wherever it holds a JSON object."""
    if not isinstance(row, dict):
        return row
    for key, kind in shape.items():
        if not isinstance(kind, str) and isinstance(row.get(key), list):
            row[key] = [_unshaped(item, kind) for item in row[key]]
    if isinstance(extra := row.get("extra"), str) and extra.startswith("{"):
        try:
            return json.loads(extra) | {key: value for key, value in row.items() if key != "extra"}
        except (ValueError, RecursionError):
            pass
    return row


def _record(row: dict[str, Any], roles: Mapping[str, str], reading: Reading) -> dict[str, Any]:
    fields = {role: row.pop(column) for role, column in roles.items() if role != "annotator" and column in row}
    own = {f"original_{name}" if name in roles and name in DOCUMENT_KEYS else name: row[name] for name in row}
    if phrases := fields.pop("keyphrase", None):
        phrases = split_keyphrases(phrases, reading.keyphrase_separator) if isinstance(phrases, str) else phrases
        own["opinions"] = [*own.get("opinions", ()), {"keyphrases": phrases}]
    return dict(_unshaped(own | fields, DOCUMENT))


def _documents(
    rows: Rows, roles: Mapping[str, str], source: Source, reading: Reading
) -> Iterator[tuple[str, Document | None]]:
    for place, row in rows:
        document = None
        try:
            record = _record(row, roles, reading)
            if "text" not in record:
                reading.note("Found no text for", "document", "", source.at(place))
            document = document_from_record({"text": "", **record})
        except DataError as error:
            reading.broken(source.at(place), error)
        yield place, document


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    with _opened(source) as file:
        roles = _roles(file, reading, COLLECTION_ROLES)
        if not _has_row_per_document(file, roles, reading):
            yield from collection_tables.documents_in(_as_table(file, reading), source)
        elif "text" not in roles:
            raise RunNotCollectionError
        else:
            yield from _documents(_rows(file), roles, source, reading)


def read_rankings(source: Source, reading: Reading) -> Iterator[tuple[str, Ranking]]:
    with _opened(source) as file:
        roles = _roles(file, reading, RUN_ROLES)
        if "keyphrase" not in roles or not _has_lists(file, roles["keyphrase"]):
            yield from run_tables.rankings_in(_as_table(file, reading), source)
            return
        keys = {column: "keyphrases" if role == "keyphrase" else role for role, column in roles.items()}
        rows = ((place, {keys.get(name, name): row[name] for name in row}) for place, row in _rows(file))
        records = ((place, _unshaped({"keyphrases": [], **row}, RANKING)) for place, row in rows)
        yield from rankings_from(records, source, reading)


def _read_rows(
    group: int, before: int, wanted: range, source: Source, reading: Reading
) -> Iterator[tuple[str, Document | None]]:
    with _opened(source) as file:
        roles = _roles(file, reading, COLLECTION_ROLES)
        yield from _documents(_group_rows(file, group, before, wanted), roles, source, reading)


def sections(source: Source, reading: Reading, size: int) -> Iterator[Section] | None:
    if source.plain_head() is None:
        return None
    with _opened(source) as file:
        roles, groups = _roles(file, reading, COLLECTION_ROLES), list(_groups(file))
        if "text" not in roles or not _has_row_per_document(file, roles, reading):
            return None
    if any(metadata.total_byte_size > _LARGEST_GROUP_TO_CUT for _, _, metadata in groups):
        return None
    return (
        Section(partial(_read_rows, group, before, rows), before + rows.start)
        for group, before, metadata in groups
        for rows in _cut(metadata.num_rows, metadata.total_byte_size / size)
    )


def _cut(count: int, parts: float) -> list[range]:
    step = min(ceil(count / max(ceil(parts), 1)), _MOST_SECTION_ROWS) or 1
    return [range(start, min(start + step, count)) for start in range(0, count, step)]
