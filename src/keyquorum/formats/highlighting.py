"""A text as HTML, with phrases marked where they occur."""

import re
from collections import defaultdict
from collections.abc import Sequence
from html import escape

from keyquorum.keyphrases import Field, Keyphrase

# Control characters other than white space, overrides that would reorder the page, and halves of surrogate pairs.
_NOT_FOR_PAGES = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")


def html_text(text: str) -> str:
    """Safe between tags and in a quoted attribute."""
    return escape(_NOT_FOR_PAGES.sub("\ufffd", text))


def segments(text: str, phrases: Sequence[Keyphrase], field: Field = "text") -> list[tuple[str, tuple[int, ...]]]:
    """Cut the text at every span's ends. Each piece comes with the indices of the phrases that cover it."""
    changes: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index, phrase in enumerate(phrases):
        for span in phrase.spans:
            if span.field == field and 0 <= span.start < min(span.end, len(text)):
                changes[span.start].append((index, 1))
                changes[min(span.end, len(text))].append((index, -1))
    pieces = []
    depths: dict[int, int] = {}
    start = 0
    for end in sorted({*changes, len(text)}):
        if start < end:
            pieces.append((text[start:end], tuple(sorted(depths))))
        for index, step in changes[end]:
            depths[index] = depths.get(index, 0) + step
            if not depths[index]:
                del depths[index]
        start = end
    return pieces


def highlight(text: str, phrases: Sequence[Keyphrase], field: Field = "text") -> str:
    """Escaped text with `<mark data-phrases="1 3">` around what the phrases of those ranks cover.

    Spans may overlap or nest; marks never do.
    """
    parts = []
    for piece, covering in segments(text, phrases, field):
        if covering:
            ranks = " ".join(str(index + 1) for index in covering)
            parts.append(f'<mark data-phrases="{ranks}">{html_text(piece)}</mark>')
        else:
            parts.append(html_text(piece))
    return "".join(parts)
