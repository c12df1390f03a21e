"""Reading a judge's scores, and the pointers between phrases and references."""

import re
from dataclasses import dataclass
from typing import Any

from keyquorum.formats.source import FileError
from keyquorum.formats.tei import headers
from keyquorum.formats.tei.extras import as_text, keep
from keyquorum.formats.tei.oddities import Log
from keyquorum.formats.tei.tree import Node
from keyquorum.judged import Appropriateness, Judgement, Silence

SCORE_LISTS = ("pertinence", "silence")


class Terms:
    """The texts that ids stand for."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.first_ids: dict[str, str] = {}

    def add(self, node: Node, text: str) -> None:
        if id := node.get("xml:id"):
            if self.texts.setdefault(id, text) != text:
                raise FileError(f"Two terms have the id {id[:60]!r}, so a score could be for either.", node.place)
            self.first_ids.setdefault(text, id)


@dataclass
class _Links:
    """What one span points to. `ids` tell apart terms with the same text; `dangling` are pointers to nothing."""

    ids: list[str]
    dangling: list[dict[str, str]]

    def follow(self, node: Node, target: str, terms: Terms) -> str | None:
        id = target.strip().removeprefix("#")
        if id not in terms.texts:
            if not node.get("n"):
                self.dangling.append({"type": node.get("type") if node.tag == "ptr" else "from", "target": target})
            return node.get("n") or None
        if terms.first_ids[terms.texts[id]] != id:
            self.ids.append(id)
        return terms.texts[id]

    def of_type(self, span: Node, type: str, terms: Terms) -> tuple[str, ...]:
        pointers = [pointer for pointer in span.all("ptr") if pointer.get("type") == type]
        found = [self.follow(each, target, terms) for each in pointers for target in each.get("target").split()]
        return tuple(text for text in found if text is not None)


@dataclass(frozen=True)
class JudgementReader:
    """Reads the judgements of one run."""

    phrases: Terms
    references: Terms
    log: Log

    def read(self, node: Node, taken: list[str]) -> Judgement:
        spans: dict[str, list[Node]] = {name: [] for name in SCORE_LISTS}
        for child in node.children:
            if child.tag == "so:listAnnotation" and child.get("type") in spans:
                spans[child.get("type")] += child.all("span")
                self.log.leave_out([other for other in child.children if other.tag != "span"])
            elif child.tag != "teiHeader":
                self.log.leave_out([child])
        return Judgement(
            judge=headers.unused(headers.judge_of(headers.header_of(node)), taken),
            appropriateness=tuple(self._appropriateness(span) for span in spans["pertinence"]),
            silence=tuple(self._silence(span) for span in spans["silence"]),
            extra=keep(header=as_text(headers.header_of(node))),
        )

    def _appropriateness(self, span: Node) -> Appropriateness:
        links = _Links([], [])
        phrase = links.follow(span, span.get("from") or span.get("target"), self.phrases)
        preferred = links.of_type(span, "preferredForm", self.phrases)
        if len(preferred) > 1:
            self.log.leave_out([pointer for pointer in span.all("ptr") if pointer.get("type") == "preferredForm"][1:])
        references = links.of_type(span, "INISTForm", self.references)
        noted = span.first("note/seg/term") if _noted_forms(span) else None
        return Appropriateness(
            phrase=phrase or "",
            score=_score(span),
            preferred_form=preferred[0] if preferred else noted.text if noted else None,
            redundant=any(pointer.get("type") == "preferredForm" for pointer in span.all("ptr")),
            references=references,
            comment=_comment(span),
            extra=self._rest(span, links, ("preferredForm", "INISTForm")),
        )

    def _silence(self, span: Node) -> Silence:
        links = _Links([], [])
        return Silence(
            reference=links.follow(span, span.get("from") or span.get("target"), self.references),
            score=_score(span),
            covered_by=links.of_type(span, "TermithForm", self.phrases),
            comment=_comment(span),
            extra=self._rest(span, links, ("TermithForm",)),
        )

    def _rest(self, span: Node, links: _Links, types: tuple[str, ...]) -> dict[str, Any]:
        self.log.leave_out([pointer for pointer in span.all("ptr") if pointer.get("type") not in types])
        for pointer in links.dangling:
            self.log.irregular(
                "score for an unknown term" if pointer["type"] == "from" else "link to an unknown term", span
            )
        return keep(ids=links.ids, dangling=links.dangling)


def _score(span: Node) -> int:
    numeric = span.first("fs/f/numeric")
    if numeric is None:
        raise FileError("This span has no score. Give it fs/f/numeric with a value of 0, 1 or 2.", span.place)
    if not re.fullmatch(r"[012](\.0*)?", value := numeric.get("value").strip()):
        raise FileError(f"A score must be 0, 1 or 2, not {value[:40]!r}.", numeric.place)
    return int(value[0])


def _noted_forms(span: Node) -> list[Node]:
    return [seg for seg in span.all("note/seg") if seg.get("type") == "preferredForm"]


def _comment(span: Node) -> str | None:
    """As it was typed, but for the preferred form that the writer adds."""
    notes = span.all("note")
    return "\n".join([note.without(_noted_forms(span)).raw_text for note in notes]) or None
