"""CSV, with whichever delimiter its header shows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TextIO

from keyquorum.documents import MAX_CHARACTERS, Document
from keyquorum.files import PathLike
from keyquorum.formats import collection_tables, run_tables
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import TOO_LONG, FileError, Source, Undecodable
from keyquorum.formats.spreadsheet import original_cell, safe_cell
from keyquorum.formats.tables import HEADER_ROWS, Cell, Row, Table, header_fit
from keyquorum.formats.target import open_text
from keyquorum.runs import Ranking

LOSES = collection_tables.LOSES
RANKINGS_LOSE = run_tables.RANKINGS_LOSE

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_OPENING_QUOTE = re.compile(r'(?:^|\t)"')
_AS_ROWS = "in quotation marks as rows, since each line has every column (for one cell, quote its neighbours too)"
_BAD_QUOTES = 'A quoted cell is not closed properly. Write a quotation mark inside a cell as "".'


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:4000].rstrip("\r\n")], delimiter=delimiter), [])


def _narrowness(split: tuple[list[str], str]) -> int:
    return -len(split[0])


def _delimiter(lines: Sequence[str], reading: Reading) -> str | None:
    """The one that makes the best header. None if the header is a single column, whose cells may hold anything."""
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        return hint[1]
    widest_first = [sorted(((_split(line, mark), mark) for mark in _DELIMITERS), key=_narrowness) for line in lines]
    splits = list(chain.from_iterable(widest_first))
    cells, mark = max(splits, key=lambda split: header_fit(split[0], reading), default=([], ","))
    return mark if len(cells) > 1 else None


class _Lines:
    """Feeds the CSV parser, and remembers the lines of the row that it is on."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self.of_row: list[str] = []
        self.size = 0

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = next(self._lines)
        self.of_row.append(line)
        self.size += len(line)
        if self.size > 4 * MAX_CHARACTERS:
            raise csv.Error("field larger than the limit")
        return line


def _are_whole_rows(lines: Sequence[str], width: int) -> bool:
    """Whether lines that one quotation mark would join each look like a row of a TSV file with no quoting."""
    return (
        len(lines) > 1
        and all(line.count("\t") == width - 1 and line[0] != "\t" for line in lines if line.strip())
        and sum(bool(line.strip()) for line in lines) > 1
    )


def _has_one_quoted_cell(lines: Sequence[str]) -> bool:
    return len(_OPENING_QUOTE.findall("".join(lines))) == 1


def _unquoted(lines: Sequence[str], first: int, delimiter: str) -> Iterator[Row]:
    for number, line in enumerate(lines, start=first):
        yield (
            f"line {number}",
            Undecodable.PROBLEM if type(line) is Undecodable else line.rstrip("\r\n").split(delimiter),
        )


def _rows(
    lines: Iterable[str], delimiter: str | None, is_padded: bool, width: int, on_unquoted: Callable[[str], None]
) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS + 1))
    feed = _Lines(lines)
    parser = csv.reader(feed, delimiter=delimiter or "\0", strict=True, skipinitialspace=is_padded)
    while True:
        first = parser.line_num + 1
        feed.of_row, feed.size, cells = [], 0, None
        try:
            cells = next(parser)
        except StopIteration:
            return
        except csv.Error as error:
            if "field larger" in str(error):
                raise FileError(f"{TOO_LONG} Or a quotation mark there is never closed.", f"line {first}") from None
        taken = feed.of_row
        place = f"lines {first} to {parser.line_num}" if len(taken) > 1 else f"line {first}"
        # Files with tabs or one column are often written with no quoting at all.
        if cells is None and len(taken) == 1 and delimiter in ("\t", None):
            yield from _unquoted(taken, first, delimiter or "\0")
        elif delimiter == "\t" and _are_whole_rows(taken, width) and (cells is None or _has_one_quoted_cell(taken)):
            if cells is not None:
                on_unquoted(place)
            yield from _unquoted(taken, first, delimiter)
        elif cells is None:
            yield place, _BAD_QUOTES
        elif any(type(line) is Undecodable for line in taken):
            yield f"line {first}", Undecodable.PROBLEM
        else:
            yield f"line {first}", [original_cell(cell) for cell in cells]


def read_table(source: Source, reading: Reading) -> Table | None:
    lines = source.lines(reading.encoding)
    opening = list(islice(lines, HEADER_ROWS))
    delimiter = reading.delimiter or _delimiter(opening, reading)
    header = max(opening, key=lambda line: header_fit(_split(line, delimiter or ","), reading), default="")
    # Spaces after delimiters are part of the text, unless the header has them too.
    is_padded = delimiter != " " and f"{delimiter} " in header
    rows = _rows(
        chain(opening, lines),
        delimiter,
        is_padded,
        width=header.count("\t") + 1,
        on_unquoted=lambda place: reading.note("Read", "passage", _AS_ROWS, source.at(place)),
    )
    return Table.find(rows, reading)


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    if table := read_table(source, reading):
        yield from collection_tables.documents_in(table, source)


def read_rankings(source: Source, reading: Reading) -> Iterator[tuple[str, Ranking]]:
    if table := read_table(source, reading):
        yield from run_tables.rankings_in(table, source)


def _written(cell: Cell, delimiter: str, is_quoted: bool) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = safe_cell(cell)
    # A spreadsheet may split at any of these, whichever we use, and a formula could start there.
    needs_quotes = text.startswith(" ") or any(mark in text for mark in (delimiter, '"', "\n", "\r", ",", ";", "\t"))
    return '"' + text.replace('"', '""') + '"' if needs_quotes or is_quoted else text


def write_rows(rows: Iterable[Sequence[Cell]], stream: TextIO, delimiter: str = ",") -> None:
    for row in rows:
        # A lone quoted cell with tabs and line breaks could pass for several rows with no quoting.
        is_quoted = delimiter == "\t" and any(isinstance(cell, str) and "\t" in cell for cell in row)
        stream.write(delimiter.join([_written(cell, delimiter, is_quoted) for cell in row]) + "\n")


def write(documents: Iterable[Document], path: PathLike | None, delimiter: str = ",") -> None:
    with open_text(path) as stream:
        write_rows(collection_tables.collection_rows(documents), stream, delimiter)


def write_rankings(rankings: Iterable[Ranking], path: PathLike | None, delimiter: str = ",") -> None:
    with open_text(path) as stream:
        write_rows(run_tables.run_rows(rankings), stream, delimiter)
