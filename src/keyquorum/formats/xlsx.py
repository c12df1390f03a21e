"""Excel workbooks."""

import re
import shutil
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, time
from tempfile import TemporaryFile
from typing import IO, Any

from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.files import PathLike
from keyquorum.formats import collection_tables, run_tables
from keyquorum.formats.extracted import parsing
from keyquorum.formats.fields import shown
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import FileError, Source
from keyquorum.formats.tables import (
    HEADER_ROWS,
    Cell,
    HeaderFit,
    Row,
    Table,
    first_rows,
    header_fit,
    header_position,
    is_blank,
)
from keyquorum.formats.target import open_bytes
from keyquorum.runs import Ranking

LOSES = collection_tables.LOSES
RANKINGS_LOSE = run_tables.RANKINGS_LOSE

_MAX_CELL = 32_767
_MAX_ROWS = 1_048_576
_MAX_BYTES = 1 << 30
_MAX_INFLATION = 200
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_KIND = "an .xlsx workbook without a password"


def _check_size(file: IO[bytes]) -> None:
    """Sheets are streamed, but the table of strings is loaded whole."""
    with zipfile.ZipFile(file) as archive:
        for part in archive.infolist():
            inflates = part.file_size > max(1 << 25, _MAX_INFLATION * part.compress_size)
            if inflates or (part.file_size > _MAX_BYTES and "worksheets/" not in part.filename):
                raise FileError("The workbook unpacks to more than can be read. Save the sheet as CSV.")


def _text(value: object) -> str:
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table short.
    width = 0
    with parsing("openpyxl", _KIND):
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            if not is_blank(cells := [_text(value) for value in values]):
                width = max(width, len(cells))
                yield f"row {number}", cells + [""] * (width - len(cells))


def _sheet(sheets: Sequence[Any], source: Source, reading: Reading, fit: HeaderFit) -> Any:
    if reading.sheet is not None:
        named = [sheet for sheet in sheets if sheet.title.casefold() == reading.sheet.casefold()]
        if not named:
            raise FileError(f"There is no sheet {reading.sheet!r}, only {', '.join(repr(s.title) for s in sheets)}.")
        return named[0]
    openings = [(sheet, rows) for sheet in sheets if (rows := first_rows(_rows(sheet), HEADER_ROWS))]
    usable = [sheet for sheet, rows in openings if header_position(rows, reading, fit) is not None]
    chosen = (usable or [sheet for sheet, _ in openings] or sheets)[0]
    for sheet, _ in openings:
        if sheet is not chosen:
            reading.leave_out("other sheet", "(choose with --sheet)", source.at(sheet.title))
    return chosen


@contextmanager
def open_table(source: Source, reading: Reading, fit: HeaderFit = header_fit) -> Iterator[Table | None]:
    from openpyxl import load_workbook

    with source.open_seekable() as file:
        with parsing("openpyxl", _KIND), warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions.
            _check_size(file)
            workbook = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheet = _sheet(workbook.worksheets, source, reading, fit)
        with closing(workbook):
            yield Table.find(_rows(sheet), reading, fit)


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    with open_table(source, reading) as table:
        if table:
            yield from collection_tables.documents_in(table, source)


def read_rankings(source: Source, reading: Reading) -> Iterator[tuple[str, Ranking]]:
    with open_table(source, reading) as table:
        if table:
            yield from run_tables.rankings_in(table, source)


def write_workbook(rows: Iterable[Sequence[Cell]], file: IO[bytes]) -> None:
    if file.isatty():
        raise UsageError("A workbook is not text. Name a file with --output.")
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def written(value: Cell, id: Cell) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
        if len(text.encode("utf-16-le")) > 2 * _MAX_CELL:
            raise DataError(f"Document {shown(id)} is too long for Excel's {_MAX_CELL:,} characters a cell. Write CSV.")
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # Even if it starts with "=".
        return cell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Keyquorum")
    sheet.freeze_panes = "A2"
    with closing(sheet):
        for number, row in enumerate(rows, start=1):
            if number > _MAX_ROWS:
                raise DataError(f"There are more than Excel's {_MAX_ROWS:,} rows. Write CSV.")
            sheet.append([written(value, row[0]) for value in row])
    with TemporaryFile() as saved:  # The target may not be able to seek.
        workbook.save(saved)
        saved.seek(0)
        shutil.copyfileobj(saved, file)


def write(documents: Iterable[Document], path: PathLike | None) -> None:
    with open_bytes(path) as file:
        write_workbook(collection_tables.collection_rows(documents), file)


def write_rankings(rankings: Iterable[Ranking], path: PathLike | None) -> None:
    with open_bytes(path) as file:
        write_workbook(run_tables.run_rows(rankings), file)
