"""Writing a judge's scores as spans that point to phrases and references."""

from collections.abc import Mapping
from dataclasses import dataclass

from keyquorum.formats.tei.extras import kept_list
from keyquorum.formats.tei.headers import NOWHERE
from keyquorum.formats.tei.tree import XML_ID, Node, element, text_element
from keyquorum.judged import Appropriateness, Silence

Ids = Mapping[str, list[str]]
"""For each text, the ids of the terms that have it."""


@dataclass(frozen=True)
class SpanWriter:
    """Writes the scores of one run. `prefix` is what the ids of its record start with."""

    phrases: Ids
    references: Ids
    prefix: str

    def appropriateness(self, entry: Appropriateness) -> Node:
        span = _Span(entry, entry.phrase, self.phrases, self.prefix)
        note: list[Node | str] = [entry.comment] if entry.comment else []
        if entry.redundant and (entry.preferred_form or not span.dangling("preferredForm")):
            span.point("preferredForm", entry.preferred_form, self.phrases)
        elif entry.preferred_form:
            form = text_element("term", entry.preferred_form)
            note.append(element("seg", " " * bool(note) + "Preferred form: ", form, type="preferredForm"))
        for reference in entry.references:
            span.point("INISTForm", reference, self.references)
        return span.finished("pertinence", ("preferredForm", "INISTForm") if entry.redundant else ("INISTForm",), note)

    def silence(self, entry: Silence) -> Node:
        span = _Span(entry, entry.reference, self.references, self.prefix)
        for phrase in entry.covered_by:
            span.point("TermithForm", phrase, self.phrases)
        return span.finished("silence", ("TermithForm",), [entry.comment] if entry.comment else [])


class _Span:
    """A score being written. A text that the file has no term for is pointed to as nowhere, and named in `n`."""

    def __init__(self, entry: Appropriateness | Silence, text: str | None, terms: Ids, prefix: str) -> None:
        self.entry = entry
        self.wanted = [f"{prefix}{id}" for id in kept_list(entry.extra, "ids")]
        target, name = self._target(text, terms)
        self.node = element("span", from_=target if text else next(iter(self.dangling("from")), target), n=name)

    def _target(self, text: str | None, terms: Ids) -> tuple[str, str | None]:
        ids = terms.get(text) if text is not None else None
        if not ids:
            return NOWHERE, text
        id = next((id for id in self.wanted if id in ids), ids[0])
        if id in self.wanted:
            self.wanted.remove(id)
        return f"#{id}", None

    def dangling(self, type: str) -> list[str]:
        kept = [each for each in kept_list(self.entry.extra, "dangling") if isinstance(each, Mapping)]
        targets = [str(each.get("target")) for each in kept if each.get("type") == type]
        return [target if XML_ID.fullmatch(target.removeprefix("#")) else NOWHERE for target in targets]

    def point(self, type: str, text: str | None, terms: Ids) -> None:
        target, name = self._target(text, terms)
        self.node.content.append(element("ptr", type=type, target=target, n=name))

    def finished(self, aspect: str, pointer_types: tuple[str, ...], note: list[Node | str]) -> Node:
        content = self.node.content
        content += [element("ptr", type=type, target=each) for type in pointer_types for each in self.dangling(type)]
        content.append(element("fs", element("f", element("numeric", value=str(self.entry.score)), name=aspect)))
        if note:
            content.append(element("note", *note))
        return self.node
