"""What people read before they start: the organiser's text, or else ours."""

import re

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from keyquorum.web.panel.models import Panel
from keyquorum.web.panel.settings import HERE

_MARKED = re.compile(r"\[\[(.+?)\]\]")
_BOLD = re.compile(r"\*\*(.+?)\*\*")
_BLOCK = re.compile(r"(?m)(?P<heading>^#+ .*)|(?P<list>(?:^- .*\n?)+)|(?P<quote>(?:^>.*\n?)+)|(?:^(?!#+ |- |>).+\n?)+")


def default(role: str, lang: str) -> str:
    return (HERE / "briefings" / f"{role}.{lang}.txt").read_text(encoding="utf-8").strip()


def for_reader(panel: Panel, role: str, lang: str) -> tuple[str, str]:
    """The text and its language. The organiser's instructions in another language beat ours in the reader's own."""
    edited: dict[str, str] = panel.briefings.get(role, {})
    if edited:
        lang = lang if lang in edited else next(iter(edited))
    return edited.get(lang) or default(role, lang), lang


def as_html(text: str) -> SafeString:
    """Paragraphs, `# headings`, `- lists`, `> examples`, `**bold**` and `[[marked phrases]]`. HTML stays text."""
    return format_html_join("\n", "{}", ((_block(match),) for match in _BLOCK.finditer(text)))


def _block(match: re.Match[str]) -> SafeString:
    lines = match[0].strip().split("\n")
    if match["heading"]:
        return format_html("<h2>{}</h2>", _inline(lines[0].lstrip("# ")))
    if match["list"]:
        return format_html("<ul>{}</ul>", format_html_join("", "<li>{}</li>", ((_inline(each[2:]),) for each in lines)))
    if match["quote"]:
        paragraphs = format_html_join("", "<p>{}</p>", ((_inline(line[1:]),) for line in lines))
        return format_html("<blockquote>{}</blockquote>", paragraphs)
    return format_html("<p>{}</p>", _inline(" ".join(lines)))


def _inline(text: str) -> SafeString:
    return mark_safe(_BOLD.sub(r"<strong>\1</strong>", _MARKED.sub(r"<mark>\1</mark>", escape(text))))
