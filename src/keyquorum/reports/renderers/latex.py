"""LaTeX tables to paste into a paper. They need the booktabs package, and with graphicx they shrink to fit."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from keyquorum.reports.model import Cell, Report, Table
from keyquorum.text.display import printable

_PACKAGES = r"Needs \usepackage{booktabs}. With \usepackage{graphicx}, wide tables shrink to fit."
_ROWS_ON_A_PAGE = 36
_LIGATURE = re.compile(r"([-',])(?=\1)")
_MATH = {
    **{
        letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        for letter in "αβγδεζηθικλμνξπρστυφχψω"
    },
    "Δ": "Delta",
    "Σ": "Sigma",
    "Ω": "Omega",
    "±": "pm",
    "≤": "leq",
    "≥": "geq",
    "≈": "approx",
}
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # Bare, these would be read as an argument of the \\ that ends the row before.
        **{character: f"{{{character}}}" for character in "[]*"},
        **{character: f"$\\{name}$" for character, name in _MATH.items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "…": r"\ldots{}",
    }
)


def render(report: Report) -> str:
    parts: list[str] = []
    for section in report.sections:
        for block in section.blocks:
            if isinstance(block, Table):
                parts += _floats(block, section.heading)
            elif isinstance(block, str):
                parts.append(f"% {printable(block)}")
    comments = [report.title, report.summary, *report.warnings, report.signature and f"Signature: {report.signature}"]
    comments.append(_PACKAGES)
    if not all(part.isascii() for part in parts):
        comments.append(r"Latin letters may need \usepackage[T1]{fontenc}, and other scripts LuaLaTeX and a font.")
    return "\n\n".join(["\n".join(f"% {printable(line)}" for line in comments if line), *parts]) + "\n"


def _escape(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", printable(text).translate(_ESCAPES))


def _floats(table: Table, heading: str) -> Iterator[str]:
    """A float cannot break across pages, so a long table is several."""
    title, numeric = ". ".join(filter(None, (heading, table.title))), table.numeric
    caption = ". ".join(filter(None, (title, table.note)))
    yield _float(caption, table.columns, numeric, table.rows[:_ROWS_ON_A_PAGE])
    for start in range(_ROWS_ON_A_PAGE, len(table.rows), _ROWS_ON_A_PAGE):
        # LaTeX holds only so many floats that wait for a page.
        yield r"\clearpage"
        yield _float(f"{title} (continued)", table.columns, numeric, table.rows[start : start + _ROWS_ON_A_PAGE])


def _float(caption: str, columns: Sequence[str], numeric: Sequence[bool], rows: Sequence[Sequence[Cell]]) -> str:
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escape(caption)}}}",
        r"\providecommand{\resizebox}[3]{#3}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join('r' if is_numeric else 'l' for is_numeric in numeric)}}}",
        r"\toprule",
        _row(columns),
        r"\midrule",
        *map(_row, rows),
        r"\bottomrule",
        r"\end{tabular}}",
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
