"""CSV with one row for each value, so that all of a report's tables fit under one header."""

import csv
import io

from keyquorum.formats.spreadsheet import safe_cell
from keyquorum.reports.model import Cell, Report, Table
from keyquorum.text.display import printable


def render(report: Report) -> str:
    tables = [(part.heading, block) for part in report.sections for block in part.blocks if isinstance(block, Table)]
    labels = list(dict.fromkeys(name for _, table in tables for name in table.columns[: table.labels]))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    names = [_text(name.lower()) for name in labels]
    writer.writerow(["section", "table", *names, "column", "value", "low", "high", "sd", "signature"])
    for heading, table in tables:
        for row in table.rows:
            own = dict(zip(table.columns[: table.labels], row, strict=False))
            place = [_text(heading), _text(table.title), *(_values(own.get(name, ""))[0] for name in labels)]
            for column, cell in zip(table.columns[table.labels :], row[table.labels :], strict=True):
                writer.writerow([*place, _text(column), *_values(cell), _text(report.signature)])
    return text.getvalue()


def _text(text: str) -> str:
    # Values are fractions here, whatever the other formats show.
    return safe_cell(printable(text).replace(" (%)", ""))


def _values(cell: Cell) -> list[str]:
    if isinstance(cell, str):
        return [_text(cell), "", "", ""]
    numbers = [cell.value, *(cell.interval or (None, None)), cell.deviation]
    return ["" if number is None else f"{number:.10g}" for number in numbers]
