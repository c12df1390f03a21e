"""JSON Lines, the native format of collections and runs."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.files import PathLike
from keyquorum.formats.columns import named_columns, split_keyphrases
from keyquorum.formats.decoding import Undecodable
from keyquorum.formats.fields import shown
from keyquorum.formats.line_ranges import LineRange
from keyquorum.formats.reading import Reading
from keyquorum.formats.records import RunNotCollectionError, document_from_record, ranking_from_record
from keyquorum.formats.registry import Section
from keyquorum.formats.source import Source
from keyquorum.formats.target import open_text
from keyquorum.runs import Ranking

Records = Iterable[tuple[str, Any]]


def _plain(value: Any) -> Any:
    """The dates and NumPy values that the rows of a data frame have."""
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it has no place for a {type(value).__name__}")


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def recognises(opening: str) -> bool:
    return opening.startswith("{") and opening[1:200].lstrip()[:1] in ('"', "}")


def json_problem(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"This is not valid JSON ({error.msg.removesuffix(' at')}, at column {error.colno})."
    return "This JSON is nested too deeply or has too long a number."


def records(source: Source, reading: Reading, part: LineRange | None = None) -> Iterator[tuple[str, Any]]:
    """Each line's JSON value with its place. A skipped line still comes, as None, to keep later records' numbers."""
    lines = source.lines_in(part) if part else source.lines(reading.encoding)
    for number, line in enumerate(lines, start=part.first_line if part else 1):
        if not line or line.isspace():
            continue
        place = f"line {number}"
        try:
            if type(line) is Undecodable:
                raise DataError(Undecodable.PROBLEM)
            # Files joined with `cat` have a byte order mark in the middle.
            record = json.loads(line.removeprefix("\ufeff"))
            if record is None:
                raise DataError("A record must be a JSON object, not null.")
        except (ValueError, RecursionError) as error:
            hint = " JSON Lines has one whole object a line: try --input-format json." if len(line.strip()) == 1 else ""
            reading.broken(source.at(place), error if isinstance(error, DataError) else json_problem(error) + hint)
            record = None
        yield place, record


def with_standard_keys(record: Any, reading: Reading, *, is_run: bool = False) -> Any:
    """Rename the keys that the user named as columns."""
    if not isinstance(record, dict):
        return record
    record = dict(record)
    named = {"text": reading.text_column, "title": reading.title_column, "id": reading.id_column}
    values = {key: record.pop(column, None) for key, column in named.items() if column and column in record}
    if reading.text_column and "text" not in values:
        raise DataError(f"There is no key {reading.text_column!r} among {shown(list(record))}.")
    for key in values.keys() & record.keys():
        record[f"original_{key}"] = record[key]
    record |= values
    if reading.keyphrase_column and (phrases := record.pop(reading.keyphrase_column, None)) is not None:
        if isinstance(phrases, str):
            phrases = split_keyphrases(phrases, reading.keyphrase_separator)
        annotator = record.pop(reading.annotator_column, None) if reading.annotator_column else None
        opinion = {"annotator": annotator, "keyphrases": phrases}
        record |= {"keyphrases": phrases} if is_run or "text" not in record else {"opinions": [opinion]}
    return record


def _renamed(record: Any, reading: Reading, where: str) -> Any:
    """A key may be left out of a record, but a misspelt option must not pass in silence."""
    for role, key in named_columns(reading).items():
        if role != "text" and isinstance(record, dict) and key not in record:
            reading.note("Read", "record", f"with no key {key!r} for --{role}-column", where)
    return with_standard_keys(record, reading)


def documents_from(
    found: Records, source: Source, reading: Reading, before: int = 0
) -> Iterator[tuple[str, Document | None]]:
    renames = bool(named_columns(reading))
    for number, (place, record) in enumerate(found, start=before):
        document = None
        try:
            if record is not None:
                document = document_from_record(_renamed(record, reading, source.at(place)) if renames else record)
        except DataError as error:
            if number == 0 and isinstance(error, RunNotCollectionError):
                raise
            reading.broken(source.at(place), error)
        yield place, document


def rankings_from(found: Records, source: Source, reading: Reading) -> Iterator[tuple[str, Ranking]]:
    renames = reading.id_column or reading.keyphrase_column
    for place, record in found:
        try:
            if record is not None:
                standard = with_standard_keys(record, reading, is_run=True) if renames else record
                yield place, ranking_from_record(standard)
        except DataError as error:
            reading.broken(source.at(place), error)


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    return documents_from(records(source, reading), source, reading)


def _read_range(part: LineRange, source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    return documents_from(records(source, reading, part), source, reading, part.filled_before)


def sections(source: Source, reading: Reading, size: int) -> Iterator[Section] | None:
    parts = source.line_ranges(reading.encoding, size)
    return None if parts is None else (Section(partial(_read_range, part), part.filled_before) for part in parts)


def read_rankings(source: Source, reading: Reading) -> Iterator[tuple[str, Ranking]]:
    return rankings_from(records(source, reading), source, reading)


def to_json(record: Any) -> str:
    """One line, even for tools that also end lines at Unicode's separators."""
    try:
        line = _encode(record)
    except (TypeError, ValueError) as error:
        raise DataError(f"Cannot write {shown(record)} as JSON: {error}.") from None
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def write(items: Iterable[Document | Ranking], path: PathLike | None) -> None:
    with open_text(path) as stream:
        for item in items:
            stream.write(to_json(item.to_dict()) + "\n")


write_rankings = write
