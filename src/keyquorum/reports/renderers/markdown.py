"""Markdown with pipe tables."""

import re
from collections.abc import Iterable

from keyquorum.reports.model import Cell, Report, Table
from keyquorum.text.display import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$]")


def render(report: Report) -> str:
    parts = [f"# {_escape(report.title)}", _escape(report.summary)]
    parts += [f"> {_escape(warning)}" for warning in report.warnings]
    for section in report.sections:
        parts.append(section.heading and f"## {_escape(section.heading)}")
        for block in section.blocks:
            if isinstance(block, Table):
                parts += [f"**{_escape(block.title)}**", _table(block), _escape(block.note)]
            elif isinstance(block, str):
                parts.append(_escape(block))
    parts.append(report.signature and f"Signature: `{printable(report.signature).replace('`', '')}`")
    return "\n\n".join(part for part in parts if part) + "\n"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _table(table: Table) -> str:
    rule = ["---:" if numeric else ":---" for numeric in table.numeric]
    rows = [map(_cell, row) for row in table.rows]
    return "\n".join(map(_line, [map(_escape, table.columns), rule, *rows]))


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return _escape(cell)
    main = _escape(cell.main)
    return f"{f'**{main}**' if cell.best else main} {cell.detail}".rstrip()
