"""CSV, with whichever delimiter its header shows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TextIO

from keyquorum.documents import MAX_CHARACTERS, Document
from keyquorum.files import PathLike
from keyquorum.formats import collection_tables, run_tables
from keyquorum.formats.decoding import Undecodable
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import TOO_LONG, FileError, Source
from keyquorum.formats.spreadsheet import original_cell, safe_cell
from keyquorum.formats.tables import DELIMITERS, HEADER_ROWS, Cell, HeaderFit, Row, Table, header_fit
from keyquorum.formats.target import open_text
from keyquorum.runs import Ranking

LOSES = collection_tables.LOSES
RANKINGS_LOSE = run_tables.RANKINGS_LOSE

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_OPENING_QUOTE = re.compile(r'(?:^|\t)"')
# A spreadsheet may split at any delimiter, whichever we use, and a formula could start there.
_NEEDS_QUOTES = re.compile(r"[,;\t\r]|^ ")
_AS_ROWS = "in quotation marks as rows, since each line has every column (for one cell, quote its neighbours too)"
_BAD_QUOTES = 'A quoted cell is not closed properly. Write a quotation mark inside a cell as "".'


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:4000].rstrip("\r\n")], delimiter=delimiter), [])


def _delimiter(lines: Sequence[str], reading: Reading, fit: HeaderFit) -> str | None:
    """The one that makes the best header. None if the header is a single column, whose cells may hold anything."""
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        return hint[1]
    splits = [(_split(line, mark), mark, number) for number, line in enumerate(lines) for mark in DELIMITERS]
    splits.sort(key=lambda split: (split[2], -len(split[0])))  # A tie goes to the first line, then the most columns.
    cells, mark, _ = max(splits, key=lambda split: fit(split[0], reading), default=([], ",", 0))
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


def read_table(source: Source, reading: Reading, fit: HeaderFit = header_fit) -> Table | None:
    lines = source.lines(reading.encoding)
    opening = list(islice(lines, HEADER_ROWS))
    delimiter = reading.delimiter or _delimiter(opening, reading, fit)
    header = max(opening, key=lambda line: fit(_split(line, delimiter or ","), reading), default="")
    # Spaces after delimiters are part of the text, unless the header has them too.
    is_padded = delimiter != " " and f"{delimiter} " in header
    rows = _rows(
        chain(opening, lines),
        delimiter,
        is_padded,
        width=header.count("\t") + 1,
        on_unquoted=lambda place: reading.note("Read", "passage", _AS_ROWS, source.at(place)),
    )
    return Table.find(rows, reading, fit)


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    if table := read_table(source, reading):
        yield from collection_tables.documents_in(table, source)


def read_rankings(source: Source, reading: Reading) -> Iterator[tuple[str, Ranking]]:
    if table := read_table(source, reading):
        yield from run_tables.rankings_in(table, source)


def write_rows(rows: Iterable[Sequence[Cell]], stream: TextIO, delimiter: str = ",") -> None:
    plain = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    quoted = csv.writer(stream, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        needs_quotes = any(isinstance(cell, str) and _NEEDS_QUOTES.search(cell) for cell in row)
        (quoted if needs_quotes else plain).writerow(safe_cell(cell) if isinstance(cell, str) else cell for cell in row)


def write(documents: Iterable[Document], path: PathLike | None, delimiter: str = ",") -> None:
    with open_text(path) as stream:
        write_rows(collection_tables.collection_rows(documents), stream, delimiter)


def write_rankings(rankings: Iterable[Ranking], path: PathLike | None, delimiter: str = ",") -> None:
    with open_text(path) as stream:
        write_rows(run_tables.run_rows(rankings), stream, delimiter)
