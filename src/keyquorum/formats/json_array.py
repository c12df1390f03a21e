"""JSON: an array of records, or one record, read a piece at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from keyquorum.documents import Document
from keyquorum.files import PathLike
from keyquorum.formats.decoding import Undecodable
from keyquorum.formats.json_lines import documents_from, json_problem, rankings_from, to_json
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import MAX_RECORD, TOO_LONG, FileError, Source
from keyquorum.formats.target import open_text
from keyquorum.runs import Ranking

_OPENING = re.compile(r'\[\s*\{\s*"|\{[ \t\r]*\n\s*"')
_SPACE = re.compile(r"\s*")
_PIECE = 1 << 16
_decode = json.JSONDecoder().raw_decode


class _Scanner:
    """A window on a JSON text that moves along it and grows to fit one value."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text = ""
        self._position = 0
        self.line = 1

    def _extend(self) -> bool:
        parts = [self._text[self._position :]]
        missing = max(_PIECE, len(parts[0]))
        for piece in self._pieces:
            if isinstance(piece, Undecodable):
                raise FileError(Undecodable.PROBLEM, f"from line {self.line}")
            parts.append(piece)
            if (missing := missing - len(piece)) <= 0:
                break
        self._text, self._position = "".join(parts), 0
        return len(parts) > 1

    def _move_to(self, end: int) -> None:
        self.line += self._text.count("\n", self._position, end)
        self._position = end

    def peek(self) -> str:
        """The next character that is not white space, or "" at the end."""
        while True:
            self._move_to(_SPACE.match(self._text, self._position).end())  # type: ignore[union-attr]
            if self._position < len(self._text) or not self._extend():
                return self._text[self._position : self._position + 1]

    def skip(self, mark: str) -> bool:
        found = self.peek() == mark
        self._position += found
        return found

    def value(self) -> Any:
        while True:
            try:
                value, end = _decode(self._text, self._position)
            except json.JSONDecodeError as error:
                line = self.line + self._text.count("\n", self._position, error.pos)
                may_be_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if may_be_cut and len(self._text) - self._position > MAX_RECORD:
                    raise FileError(TOO_LONG, f"line {self.line}") from None
                if not (may_be_cut and self._extend()):
                    raise FileError(
                        f"This is not valid JSON ({error.msg.removesuffix(' at')}).", f"line {line}"
                    ) from None
            except (ValueError, RecursionError) as error:
                raise FileError(json_problem(error), f"line {self.line}") from None
            else:
                self._move_to(end)
                return value


def recognises(opening: str) -> bool:
    return bool(_OPENING.match(opening))


def _values(scanner: _Scanner) -> Iterator[tuple[int, Any]]:
    while scanner.peek():
        if not scanner.skip("["):
            yield scanner.line, scanner.value()
            continue
        while not scanner.skip("]"):
            yield scanner.line, scanner.value()
            if not scanner.skip(",") and scanner.peek() != "]":
                raise FileError("This is not valid JSON (a comma or the closing ] is missing).", f"line {scanner.line}")


def records(source: Source, reading: Reading) -> Iterator[tuple[str, Any]]:
    """The items of an array, or values that simply follow each other, each with its place."""
    for number, (line, value) in enumerate(_values(_Scanner(source.pieces(reading.encoding))), start=1):
        place = f"record {number} (line {line})"
        if value is None:
            reading.broken(source.at(place), "A record must be a JSON object, not null.")
        yield place, value


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    texts_as_records = ((place, {"text": v} if isinstance(v, str) else v) for place, v in records(source, reading))
    return documents_from(texts_as_records, source, reading)


def _ranking_records(found: Iterable[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    """A run may also be one object that maps ids to phrases."""
    for place, record in found:
        if isinstance(record, dict) and "keyphrases" not in record and all(type(v) is list for v in record.values()):
            yield from ((f"id {id}", {"id": id, "keyphrases": phrases}) for id, phrases in record.items())
        else:
            yield place, record


def read_rankings(source: Source, reading: Reading) -> Iterator[tuple[str, Ranking]]:
    return rankings_from(_ranking_records(records(source, reading)), source, reading)


def write_items(items: Iterable[str], stream: TextIO) -> None:
    """An array of items that are JSON already."""
    stream.write("[")
    for number, item in enumerate(items):
        stream.write((",\n" if number else "\n") + item)
    stream.write("\n]\n")


def write_array(values: Iterable[Any], path: PathLike | None) -> None:
    with open_text(path) as stream:
        write_items(map(to_json, values), stream)


def write(items: Iterable[Document | Ranking], path: PathLike | None) -> None:
    write_array((item.to_dict() for item in items), path)


write_rankings = write
