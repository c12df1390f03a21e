"""Cutting a file into ranges of whole lines, which workers read for themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from io import StringIO
from typing import IO

from keyquorum.errors import DataError
from keyquorum.formats.decoding import decoded, encoding_of, without_byte_order_mark


@dataclass(frozen=True, slots=True)
class LineRange:
    """Whole lines of a file, with what a reader needs to know of those before them."""

    start: int
    size: int
    first_line: int
    filled_before: int
    """How many earlier lines are not blank."""
    encoding: str | None

    def lines(self, file: IO[bytes]) -> Iterator[str]:
        file.seek(self.start)
        raw_lines = StringIO(file.read(self.size).decode("latin_1"), newline="")
        for number, line in enumerate(decoded(raw_lines, self.encoding), start=self.first_line):
            yield without_byte_order_mark(line) if number == 1 else line


def cut(raw_lines: Iterable[str], encoding: str | None, size: int) -> Iterator[LineRange]:
    """Ranges of about `size` bytes, each with a line that is not blank. An error comes after the lines before it."""
    part = LineRange(0, 0, 1, 0, encoding)
    taken = filled = 0
    problem = None
    try:
        for number, raw in enumerate(raw_lines, start=1):
            if encoding is None and not raw.isascii():
                encoding = encoding_of(raw)
            taken += len(raw)
            filled += raw.startswith("{") or _is_filled(raw, number, encoding)
            if taken >= size and filled:
                yield replace(part, size=taken)
                part = LineRange(part.start + taken, 0, number + 1, part.filled_before + filled, encoding)
                taken = filled = 0
    except DataError as error:
        problem = error
    if filled:
        yield replace(part, size=taken)
    if problem:
        raise problem


def _is_filled(raw: str, number: int, encoding: str | None) -> bool:
    [line] = decoded([raw], encoding)
    return bool((without_byte_order_mark(line) if number == 1 else line).strip())
