"""One page that needs no other file and runs no script."""

from importlib.resources import files

from keyquorum.reports.figures.canvas import escape
from keyquorum.reports.model import Block, Cell, Number, Report, Section, Table

_SECTIONS_WORTH_A_MENU = 3


def render(report: Report) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{escape(report.title)}</title>\n"
        "<style>:root { color-scheme: light dark; background: Canvas }\n"
        "body { margin: 0 auto; max-width: 62rem; padding: 1rem }</style>\n"
        f"</head>\n<body>\n<main>\n{fragment(report)}\n</main>\n</body>\n</html>\n"
    )


def fragment(report: Report) -> str:
    """The report with its style, to stand inside another page such as a notebook."""
    style = files("keyquorum.reports").joinpath("report.css").read_text(encoding="utf-8")
    parts = [
        f"<style>\n{style}</style>",
        '<div class="keyquorum-report">',
        f"<h1>{escape(report.title)}</h1>",
        _paragraph(report.summary, "summary"),
        *(_paragraph(warning, "warning") for warning in report.warnings),
        _menu(report),
        *(_section(section, number) for number, section in enumerate(report.sections)),
        report.signature and f'<p class="signature">Signature: <code>{escape(report.signature)}</code></p>',
        "</div>",
    ]
    return "\n".join(filter(None, parts))


def _paragraph(text: str, kind: str) -> str:
    return text and f'<p class="{kind}">{escape(text)}</p>'


def _menu(report: Report) -> str:
    links = [
        f'<a href="#section-{number}">{escape(section.heading)}</a>'
        for number, section in enumerate(report.sections)
        if section.heading
    ]
    return f"<nav>{' '.join(links)}</nav>" if len(links) >= _SECTIONS_WORTH_A_MENU else ""


def _section(section: Section, number: int) -> str:
    heading = section.heading and f'<h2 id="section-{number}">{escape(section.heading)}</h2>'
    return "\n".join([heading, *map(_block, section.blocks)])


def _block(block: Block) -> str:
    if isinstance(block, str):
        return _paragraph(block, "prose")
    if isinstance(block, Table):
        return _table(block)
    note = _paragraph(block.note, "note")
    return (
        f'<figure><figcaption>{escape(block.title)}</figcaption><div class="scroll">{block.svg()}</div>{note}</figure>'
    )


def _table(table: Table) -> str:
    classes = [' class="number"' if numeric else "" for numeric in table.numeric]
    head = "".join(
        f'<th scope="col"{kind}>{escape(name)}</th>' for name, kind in zip(table.columns, classes, strict=True)
    )
    columns = [
        _column([row[at] for row in table.rows], kind, is_label=at < table.labels) for at, kind in enumerate(classes)
    ]
    rows = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns, strict=True))
    title = escape(table.title)
    grid = (
        f'<div class="scroll" tabindex="0"><table aria-label="{title}">\n<thead><tr>{head}</tr></thead>\n'
        f"<tbody>\n{rows}\n</tbody></table></div>{_paragraph(table.note, 'note')}"
    )
    if table.preview and len(table.rows) > table.preview:
        return f"<details><summary>{title} ({len(table.rows):,} rows)</summary>{grid}</details>"
    return f"<figure><figcaption>{title}</figcaption>{grid}</figure>"


def _column(cells: list[Cell], kind: str, *, is_label: bool) -> list[str]:
    widest = max((len(cell.detail) for cell in cells if isinstance(cell, Number)), default=0)
    contents = [_content(cell, widest) for cell in cells]
    return [
        f'<th scope="row"{kind}>{content}</th>' if is_label else f"<td{kind}>{content}</td>" for content in contents
    ]


def _content(cell: Cell, detail_width: int) -> str:
    if isinstance(cell, str):
        return escape(cell)
    main = f"<strong>{escape(cell.main)}</strong>" if cell.best else escape(cell.main)
    # Details of one width keep the numbers before them in line.
    return (
        f'{main} <small style="min-width:{0.85 * detail_width:.1f}ch">{escape(cell.detail)}</small>'
        if detail_width
        else main
    )
