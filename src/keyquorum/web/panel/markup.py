"""A passage as HTML."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe

from keyquorum.text.display import printable
from keyquorum.web.panel.passages import Passage, is_word

SHADES = 5
_LINE_END = re.compile(r"\r\n|[\n\r\u2028\u2029]")
_WRAPPED_WIDTH = 100
# In tokens. Text taken from a PDF often has no paragraphs at all.
_LONGEST_PARAGRAPH = 400
_SHEET_TOKENS = 600
_MOST_TOKENS_IN_ONE_PIECE = 3000
_BREAK = '<span class="break">\n</span>'


def for_marking(passage: Passage) -> dict[str, SafeString]:
    """Each token in an element with its number. Tokens that count as the same share `data-form`.

    A long text is cut between paragraphs into sheets, which the browser need not lay out until they are near.
    """
    forms: dict[str, int] = {}

    def token(number: int) -> str:
        form = forms.setdefault(passage.forms[number], len(forms))
        kind = "word" if is_word(passage.written[number]) else "sign"
        return f'<span class="{kind}" data-token="{number}" data-form="{form}">{_text(passage, number)}</span>'

    def field(numbers: range, gap: Callable[[int], str]) -> str:
        if len(numbers) <= _MOST_TOKENS_IN_ONE_PIECE:
            return "".join(gap(number) + token(number) for number in numbers)
        sheets: list[list[str]] = [[]]
        for number in numbers:
            if gap(number) == _BREAK and len(sheets[-1]) >= _SHEET_TOKENS:
                sheets.append([])
            sheets[-1].append(gap(number) + token(number))
        return "".join(f'<span class="sheet">{"".join(sheet)}</span>' for sheet in sheets)

    return _fields(passage, field)


def shaded(passage: Passage, votes: Sequence[int] = (), voters: int = 0) -> dict[str, SafeString]:
    """Darker where more of the voters marked a token."""

    def field(numbers: range, gap: Callable[[int], str]) -> str:
        parts = []
        for count, group in groupby(numbers, lambda number: votes[number] if votes else 0):
            first, *rest = group
            words = _text(passage, first) + "".join(gap(number) + _text(passage, number) for number in rest)
            if count:
                shade = -(-SHADES * count // voters)
                words = f'<mark class="shade-{shade}" title="{count} / {voters}">{words}</mark>'
            parts.append(gap(first) + words)
        return "".join(parts)

    return _fields(passage, field)


def _text(passage: Passage, number: int) -> str:
    return escape(printable(passage.written[number]))


def _fields(passage: Passage, render: Callable[[range, Callable[[int], str]], str]) -> dict[str, SafeString]:
    lengths = [len(line) for line in _LINE_END.split(passage.text)]
    hard_wrapped = max(lengths) <= _WRAPPED_WIDTH

    def written_gap(number: int) -> str:
        between = passage.gap_before(number)
        if between in ("", " "):
            return between
        *ended, indent = _LINE_END.split(between)
        if not ended:
            return escape(printable(between)) if not between.isspace() or "\xa0" in between else " "
        mid_sentence = is_word(passage.written[number - 1]) or passage.written[number - 1] == ","
        return " " if len(ended) == 1 and not indent and hard_wrapped and mid_sentence else _BREAK

    gaps, opening = [], passage.title_tokens
    for number in range(len(passage)):
        gaps.append(written_gap(number))
        length = number - opening
        is_long = length > _LONGEST_PARAGRAPH and (
            passage.written[number - 1] == "." or length > 2 * _LONGEST_PARAGRAPH
        )
        if gaps[-1] == _BREAK or (is_long and gaps[-1] == " "):
            gaps[-1], opening = _BREAK, number
    gap = gaps.__getitem__
    title, text = range(passage.title_tokens), range(passage.title_tokens, len(passage))
    parts = {"title": render(title, gap), "text": render(text, gap), "direction": _direction(passage.text)}
    return {name: mark_safe(html) for name, html in parts.items()}


def _direction(text: str) -> str:
    """What `dir="auto"` would find, but Chromium looks again for every token that it parses."""
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return "ltr" if next(strong, "L") == "L" else "rtl"
