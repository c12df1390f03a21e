"""Aligned plain text, with no markup or escape codes."""

import shutil
import textwrap
from collections.abc import Iterator
from dataclasses import replace

from rich.cells import cell_len

from keyquorum.reports.model import Cell, Number, Report, Table
from keyquorum.text.display import printable

_GAP = "   "
_WIDEST_PROSE = 100


def render(report: Report) -> str:
    """Warnings are left out, as they have gone to standard error."""
    width = shutil.get_terminal_size((120, 24)).columns
    parts = [_prose(report.summary, width)]
    for section in report.sections:
        if section.heading:
            heading = printable(section.heading)
            parts.append(f"{heading}\n{'=' * min(cell_len(heading), width)}")
        for block in section.blocks:
            if isinstance(block, Table):
                parts.append(_table(block, width))
            elif isinstance(block, str):
                parts.append(_prose(block, width))
    parts.append(report.signature and f"Signature: {printable(report.signature)}")
    return "\n\n".join(part for part in parts if part) + "\n"


def _prose(text: str, width: int) -> str:
    return textwrap.fill(printable(text), max(20, min(width, _WIDEST_PROSE)))


def _table(table: Table, width: int) -> str:
    if table.preview and len(table.rows) > table.preview:
        note = f"The first {table.preview} of {len(table.rows):,} rows; every other format has them all. {table.note}"
        table = replace(table, rows=table.rows[: table.preview], note=note)
    columns = [
        _column(printable(name), [row[at] for row in table.rows], numeric)
        for at, (name, numeric) in enumerate(zip(table.columns, table.numeric, strict=True))
    ]
    grids = [
        "\n".join(_GAP.join(line).rstrip() for line in zip(*part, strict=True))
        for part in _parts_that_fit(columns[: table.labels], columns[table.labels :], width)
    ]
    starred = any(isinstance(cell, Number) and cell.best for row in table.rows for cell in row)
    note = f"* is the best. {table.note}" if starred else table.note
    return "\n".join(filter(None, [printable(table.title), "\n\n".join(grids), _prose(note, width)]))


def _parts_that_fit(labels: list[list[str]], values: list[list[str]], width: int) -> Iterator[list[list[str]]]:
    """A table too wide for the terminal goes on below itself, with its labels again."""
    part = labels
    for column in values:
        if len(part) > len(labels) and cell_len(_GAP.join(each[0] for each in [*part, column])) > width:
            yield part
            part = labels
        part = [*part, column]
    yield part


def _column(name: str, cells: list[Cell], numeric: bool) -> list[str]:
    texts = [cell.main if isinstance(cell, Number) else printable(cell) for cell in cells]
    details = [_detail(cell) for cell in cells]
    if any(details):
        texts = [a + b for a, b in zip(_padded(texts, right=True), _padded(details, right=False), strict=True)]
    heading, *texts = _padded([name, *texts], right=numeric)
    if any(details):
        heading = _padded([name, heading], right=False)[0]
    return [heading, "─" * cell_len(heading), *texts]


def _detail(cell: Cell) -> str:
    if isinstance(cell, str):
        return ""
    return (("*" if cell.best else " ") + f" {cell.detail}").rstrip()


def _padded(texts: list[str], *, right: bool) -> list[str]:
    widths = [cell_len(text) for text in texts]
    widest = max(widths)
    gaps = (" " * (widest - width) for width in widths)
    return [gap + text if right else text + gap for text, gap in zip(texts, gaps, strict=True)]
