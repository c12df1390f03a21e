"""Telling that a run was made from other texts. Ids cannot: those of any two spreadsheets begin 1, 2, 3."""

from collections import Counter
from collections.abc import Iterable

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.judged import JudgedRun
from keyquorum.keyphrases import Span
from keyquorum.web.panel.passages import fold


class Placements:
    """For each system, how many phrases say where they stand, and how many of those are not in the document."""

    def __init__(self) -> None:
        self._placed: Counter[str] = Counter()
        self._astray: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def note(self, document: Document, runs: Iterable[JudgedRun]) -> None:
        folded = None
        for run in runs:
            for phrase in (phrase for phrase in run.keyphrases if phrase.spans):
                self._placed[run.system] += 1
                # A vocabulary's label can differ from the words that it was found in.
                if all(_is_on_words(document, span) for span in phrase.spans):
                    continue
                folded = folded or fold(f"{document.title or ''} {document.text}")
                if fold(phrase.text) not in folded:
                    self._astray[run.system] += 1
                    self._examples.setdefault(run.system, f"{phrase.text!r} is not in the document {document.id!r}")

    def check(self) -> None:
        for system, astray in self._astray.items():
            if 2 * astray > self._placed[system]:
                raise DataError(
                    f"The run {system!r} was made from other texts with the same ids: {self._examples[system]}. "
                    "Give its own documents too. With `panel add`, --id-prefix keeps their ids apart."
                )


def _is_on_words(document: Document, span: Span) -> bool:
    source = document.text if span.field == "text" else document.title or ""
    quote = document.quote(span)
    cuts_a_word = any(0 < at < len(source) and source[at - 1 : at + 1].isalnum() for at in (span.start, span.end))
    return span.start < span.end <= len(source) and quote == quote.strip() and not cuts_a_word
