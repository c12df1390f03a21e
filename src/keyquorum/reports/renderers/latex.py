"""LaTeX tables to paste into a paper. They need the booktabs package."""

from collections.abc import Iterable

from keyquorum.reports.model import Cell, Report, Table
from keyquorum.text.display import printable

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # Bare, these would be read as an argument of the \\ that ends the row before.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "…": r"\ldots{}",
    }
)


def render(report: Report) -> str:
    comments = [report.title, report.summary, *report.warnings, report.signature and f"Signature: {report.signature}"]
    parts = ["\n".join(f"% {printable(line)}" for line in [*comments, r"Needs \usepackage{booktabs}"] if line)]
    for section in report.sections:
        for block in section.blocks:
            if isinstance(block, Table):
                parts.append(_table(block, section.heading))
            elif isinstance(block, str):
                parts.append(f"% {printable(block)}")
    return "\n\n".join(parts) + "\n"


def _escape(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def _table(table: Table, heading: str) -> str:
    caption = ". ".join(part for part in (heading, table.title, table.note) if part)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escape(caption)}}}",
        rf"\begin{{tabular}}{{{''.join('r' if numeric else 'l' for numeric in table.numeric)}}}",
        r"\toprule",
        _row(table.columns),
        r"\midrule",
        *map(_row, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _row(cells: Iterable[Cell]) -> str:
    return " & ".join(map(_cell, cells)) + r" \\"


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return _escape(cell)
    main, detail = _escape(cell.main), cell.detail.replace("±", r"$\pm$")
    main, detail = main.replace("-", "$-$"), detail.replace("-", "$-$")
    return (rf"\textbf{{{main}}}" if cell.best else main) + (detail and rf" {{\scriptsize {detail}}}")
