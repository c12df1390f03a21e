"""Passages that annotators marked: from an annotation tool's offsets to keyphrases, and back."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from unicodedata import normalize

from keyquorum.documents import Document, Opinion
from keyquorum.errors import DataError
from keyquorum.formats.fields import shown
from keyquorum.formats.reading import Reading
from keyquorum.keyphrases import Field, Keyphrase, Span

DEFAULT_TYPE = "Keyphrase"
"""The tools want a type for every mark. Any other than this is kept as the phrase's "type"."""

_INSIDE_WORD = re.compile(r"(?<=\w)[\w\u0300-\u036f]")
_WIDE = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Ruler:
    """Converts offsets into one text. Tools count an emoji as one or two, and a CRLF as two or one."""

    text: str
    field: Field = "text"

    @cached_property
    def _wide(self) -> list[int]:
        return [match.start() for match in _WIDE.finditer(self.text)]

    @cached_property
    def _wide_in_units(self) -> list[int]:
        return [position + count for count, position in enumerate(self._wide)]

    @cached_property
    def _line_ends(self) -> list[int]:
        """Where each CRLF would be if all were one character."""
        return [match.start() - count for count, match in enumerate(re.finditer("\r\n", self.text))]

    def to_utf16(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def from_utf16(self, offset: int) -> int:
        return offset - bisect_left(self._wide_in_units, offset)

    def span(self, start: int, end: int) -> Span | None:
        """Less the white space that a selection picks up at its ends. None if that leaves nothing."""
        passage = self.text[start:end]
        if not 0 <= start < end <= len(self.text) or passage.isspace():
            return None
        return Span(self.field, end - len(passage.lstrip()), start + len(passage.rstrip()))

    def cuts_word(self, span: Span) -> bool:
        """The only sign of shifted offsets where a tool stores no quote."""
        return any(_INSIDE_WORD.match(self.text, end) for end in (span.start, span.end))

    def phrase(self, span: Span, type: object) -> Keyphrase:
        return Keyphrase(" ".join(self.text[span.start : span.end].split()), spans=(span,), extra=_typed(type))

    def span_quoting(self, start: int, end: int, quote: str) -> Span | None:
        """The span under the first way of counting that gives the quote."""
        for in_units, short_ends, shift in product((False, True), (False, True), (0, -1)):  # -1: a byte order mark.
            ends = [self.from_utf16(end + shift) if in_units else end + shift for end in (start, end)]
            if short_ends:
                ends = [end + bisect_left(self._line_ends, end) for end in ends]
            span = self.span(*ends)
            if span and _comparable(self.text[span.start : span.end]) == _comparable(quote):
                return span
        return None

    @cached_property
    def _comparable_text(self) -> str:
        return _comparable(self.text)

    def checked(self, start: int, end: int, quote: str, type: object, reading: Reading, where: str) -> list[Keyphrase]:
        """The quoted phrase: with its span if the offsets agree, without if only the text has it, else none."""
        if span := self.span_quoting(start, end, quote):
            return [self.phrase(span, type)]
        if quote.strip() and _comparable(quote) in self._comparable_text:
            reading.leave_out("position", "whose offsets do not give the quote (the phrase is kept)", where)
            return [unplaced(quote, type)]
        reading.leave_out("mark", "whose quote is not in the text", f"{where}: {shown(quote)}")
        return []


def _comparable(text: str) -> str:
    # Label Studio writes a line break in a quote as a backslash and an n.
    return " ".join(normalize("NFC", text).replace("\\n", " ").split())


def _typed(type: object) -> dict[str, str]:
    return {"type": type} if isinstance(type, str) and type and type != DEFAULT_TYPE else {}


def unplaced(text: str, type: object = None) -> Keyphrase:
    return Keyphrase(" ".join(text.split()), extra=_typed(type))


def offsets(start: object, end: object) -> tuple[int, int]:
    if type(start) is not int or type(end) is not int:
        raise DataError(f"A mark's offsets must be whole numbers, not {shown(start)} and {shown(end)}.")
    return start, end


def joined(marks: Iterable[Keyphrase]) -> list[Keyphrase]:
    """Marks of the same words become one phrase with all their spans."""
    found: dict[str, tuple[Keyphrase, dict[Span, None]]] = {}
    for mark in marks:
        found.setdefault(mark.text, (mark, {}))[1].update(dict.fromkeys(mark.spans))
    return [replace(first, spans=tuple(spans)) for first, spans in found.values()]


def type_of(phrase: Keyphrase) -> str:
    return str(phrase.extra.get("type") or DEFAULT_TYPE)


def whole_text(document: Document) -> str:
    """For formats that have no title."""
    return f"{document.title}\n\n{document.text}" if document.title else document.text


def placed(document: Document, opinion: Opinion, losses: Reading) -> Iterator[tuple[int, int, str]]:
    """Each mark's start, end and type in `whole_text`. A phrase with no span is marked where it first occurs."""
    text = whole_text(document)
    shifts = {"title": 0, "text": len(text) - len(document.text)}
    if not opinion.keyphrases:
        losses.leave_out("empty opinion", "(in this format, that looks like a text never seen)", document.id or "")
    for phrase in opinion.keyphrases:
        for span in phrase.spans:
            yield span.start + shifts[span.field], span.end + shifts[span.field], type_of(phrase)
        if phrase.spans:
            continue
        words = r"\s+".join(map(re.escape, phrase.text.split()))
        pattern = rf"(?<!\w){words}(?!\w)"
        if words and (match := re.search(pattern, text) or re.search(pattern, text, re.IGNORECASE)):
            yield match.start(), match.end(), type_of(phrase)
        else:
            reason = "that the text does not have, since this format can only mark passages"
            losses.leave_out("phrase", reason, f"{document.id}: {shown(phrase.text)}")
