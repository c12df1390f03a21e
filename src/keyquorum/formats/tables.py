"""A table's header and rows, whichever kind of file they come from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from keyquorum.errors import DataError
from keyquorum.formats.columns import (
    COLLECTION_ROLES,
    SCORE_ROLES,
    SEPARATORS,
    Columns,
    find_columns,
    named_columns,
    names_one_phrase,
    opinion_columns,
    split_keyphrases,
)
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import FileError

Row = tuple[str, list[str] | str]
"""A place such as "line 3", with the cells there or with what is wrong with them."""

Cell = str | int | float | None

HeaderFit = Callable[[Sequence[str], Reading], int]
"""How much a row is like the header that is wanted; 0 if it cannot be one."""

DELIMITERS = ",;\t|"

HEADER_ROWS = 30
"""How far down the header may be."""

_OF_A_SCORE = {role: SCORE_ROLES[role] for role in ("id", "system", "score")}
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2_000_000


class NoHeaderError(FileError):
    """No row names the columns that are needed."""


def is_blank(cells: Iterable[str]) -> bool:
    return not any(cell.strip() for cell in cells)


def header_fit(cells: Sequence[str], reading: Reading) -> int:
    """How many known columns a row names, or 0 if those cannot make a collection, a run or a metric's scores."""
    columns = find_columns(cells, COLLECTION_ROLES, named_columns(reading))
    if (
        "text" in columns
        or {"id", "keyphrase"} <= columns.keys()
        or ("id" in columns and opinion_columns(cells, reading))
    ):
        return len(columns)
    return len(_OF_A_SCORE) if len(find_columns(cells, _OF_A_SCORE, {})) == len(_OF_A_SCORE) else 0


def header_position(rows: Sequence[Row], reading: Reading, fit: HeaderFit) -> int | None:
    """The row that is most like a header. Those above it are a title or notes."""
    fits = [0 if isinstance(cells, str) else fit(cells, reading) for _, cells in rows]
    return fits.index(max(fits)) if any(fits) else None


def first_rows(rows: Iterator[Row], count: int) -> list[Row]:
    """The next `count` rows, or fewer if they are large."""
    taken, size = [], 0
    for row in islice(rows, count):
        taken.append(row)
        size += sum(map(len, row[1]))
        if size > _SAMPLE_CHARACTERS:
            break
    return taken


@dataclass(slots=True)
class Table:
    header: list[str]
    rows: Iterator[Row]
    sample: list[list[str]]
    reading: Reading
    above: Sequence[Row] = ()
    """The rows that were taken for a title or notes."""

    @classmethod
    def find(cls, rows: Iterable[Row], reading: Reading, fit: HeaderFit) -> "Table | None":
        """The table under its header, less empty rows and repeats of the header. None if there is nothing at all."""
        filled = (row for row in rows if not is_blank(row[1]))
        sample = first_rows(filled, _SAMPLE_ROWS)
        if not sample:
            return None
        position = header_position(sample[:HEADER_ROWS], reading, fit)
        if position is None:
            raise no_header(sample, reading)
        names = sample[position][1]
        body = (row for row in chain(sample[position + 1 :], filled) if row[1] != names)
        whole = [cells for _, cells in sample[position + 1 :] if isinstance(cells, list)]
        return cls([name.strip() for name in names], body, whole, reading, sample[:position])

    def columns(self, roles: Mapping[str, Sequence[str]]) -> Columns:
        named = {role: name for role, name in named_columns(self.reading).items() if role in roles}
        columns = find_columns(self.header, roles, named)
        for role, name in named.items():
            if role not in columns and not (role == "keyphrase" and opinion_columns(self.header, self.reading)):
                raise FileError(f"There is no column {name!r} for --{role}-column. {_listing(self.header)}")
        for role, position in columns.items():
            if self.header.count(self.header[position]) > 1:
                raise FileError(f"Two columns are called {self.header[position]!r}. Rename one: which is the {role}?")
        return columns

    def cells(self, row: list[str] | str, needed: int) -> list[str]:
        """As many cells as the header has. Empty ones may be left off the end, but not the one at `needed`."""
        if isinstance(row, str):
            raise DataError(row)
        width = len(self.header)
        if len(row) <= needed:
            raise DataError(f"The row ends before the column {self.header[needed]!r}. Is it cut short, or a note?")
        if not is_blank(row[width:]):
            raise DataError(
                f"The row has {len(row)} cells and the header {width}. Put quotes around a cell with the delimiter."
            )
        return row[:width] + [""] * (width - len(row))

    def splitter(self, columns: Columns) -> "Splitter":
        position = columns.get("keyphrase")
        if position is None or columns.keys() & {"rank", "score", "start"}:
            return Splitter(self.reading.keyphrase_separator, one_phrase=True)
        cells = [row[position] for row in self.sample if position < len(row)]
        has_separators = any(mark in cell.strip() for cell in cells for mark in SEPARATORS)
        commas = not has_separators and not names_one_phrase(self.header[position])
        return Splitter(self.reading.keyphrase_separator, commas=commas)


@dataclass(frozen=True, slots=True)
class Splitter:
    """Turns the cells of one keyphrase column into phrases."""

    separator: str | None
    one_phrase: bool = False
    commas: bool = False

    def __call__(self, cell: str) -> list[str]:
        if self.one_phrase and self.separator is None:
            return [cell.strip()] if cell.strip() else []
        return split_keyphrases(cell, self.separator, commas=self.commas)


def _listing(header: Sequence[str]) -> str:
    return f"The columns are {', '.join(repr(name[:40]) for name in header[:20] if name.strip())}."


def no_header(sample: Sequence[Row], reading: Reading) -> FileError:
    whole = [cells for _, cells in sample[:HEADER_ROWS] if isinstance(cells, list)]
    if not whole:
        return FileError(str(sample[0][1]), sample[0][0])
    widest = max(whole, key=lambda cells: sum(map(bool, cells)))
    if reading.text_column:
        return NoHeaderError(f"There is no column {reading.text_column!r} for --text-column. {_listing(widest)}")
    return NoHeaderError(
        f"No column is called text, and none id and keyphrases as in a run. {_listing(widest)} "
        "Name the right one with --text-column, or add a header row."
    )


def number(cell: str, what: str) -> float | None:
    """A score, rank or offset, with a decimal point or comma."""
    if not cell.strip():
        return None
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        raise DataError(f"The {what} {cell[:40]!r} is not a number.") from None


def whole_number(cell: str, what: str) -> int | None:
    value = number(cell, what)
    if value is not None and not value.is_integer():
        raise DataError(f"The {what} {cell[:40]!r} is not a whole number.")
    return None if value is None else int(value)
