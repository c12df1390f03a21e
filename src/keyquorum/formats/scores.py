"""A file of a user's own scores: JSON Lines or a table, with id, system, score, and phrase or reference."""

import math
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

from keyquorum.errors import DataError
from keyquorum.formats import delimited, json_lines
from keyquorum.formats.columns import SCORE_ROLES
from keyquorum.formats.fields import as_name, shown
from keyquorum.formats.listing import Entry
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import FileError, Source
from keyquorum.formats.tables import number
from keyquorum.judged import Score

_NEEDED = "A score needs id, system and score, and may name a phrase or a reference"


def score_from_record(record: Any) -> Score:
    if not isinstance(record, Mapping):
        raise DataError(f"{_NEEDED}, as keys. This is {shown(record)}.")
    id, system, phrase, reference = (as_name(record.get(key), key) for key in ("id", "system", "phrase", "reference"))
    score = record.get("score")
    score = number(score, "score") if isinstance(score, str) else score
    if id is None or system is None or score is None:
        raise DataError(f"{_NEEDED}. This has {shown([key for key, value in record.items() if value != ''])}.")
    if not isinstance(score, Real) or not math.isfinite(score):
        raise DataError(f"A score must be a finite number, not {shown(score)}.")
    if phrase and reference:
        raise DataError("A score is for a phrase or for a reference, not for both.")
    return Score(id=id.strip(), system=system.strip(), phrase=phrase, reference=reference, score=float(score))


def read_scores(entry: Entry, reading: Reading) -> Iterator[Score]:
    source = entry.source
    try:
        for place, record in _records(source, reading):
            with reading.record(source.at(place)):
                yield score_from_record(record)
    except FileError as error:
        raise DataError(f"{source.at(error.place)}: {error}") from None


def _records(source: Source, reading: Reading) -> Iterator[tuple[str, Any]]:
    if json_lines.recognises(source.opening(reading.encoding)):
        yield from json_lines.records(source, reading)
    elif table := delimited.read_table(source, reading):
        columns = table.columns(SCORE_ROLES)
        for place, row in table.rows:
            with reading.record(source.at(place)):
                cells = table.cells(row, 0)
                yield place, {role: cells[position] for role, position in columns.items()}
