"""A report as text. A new format is a file here and a line in `RENDERERS`."""

from collections.abc import Callable

from keyquorum.reports.model import Report
from keyquorum.reports.renderers import html, latex, markdown, spreadsheet, terminal

RENDERERS: dict[str, Callable[[Report], str]] = {
    "table": terminal.render,
    "csv": spreadsheet.render,
    "markdown": markdown.render,
    "latex": latex.render,
    "html": html.render,
}
