"""Reading TEI files as documents with their runs and judgements."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from keyquorum.documents import MAX_CHARACTERS, Document, Opinion
from keyquorum.formats.reading import Reading
from keyquorum.formats.registry import stem_of
from keyquorum.formats.source import MAX_RECORD, TOO_LONG, FileError, Source
from keyquorum.formats.tei import headers
from keyquorum.formats.tei.oddities import oddities_of
from keyquorum.formats.tei.tree import TEI, Node, parse, serialise
from keyquorum.judged import Appropriateness, JudgedRun, Judgement, Silence
from keyquorum.keyphrases import Keyphrase

_SCORE_LISTS = ("pertinence", "silence")


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    with source.open_bytes() as stream:
        data = stream.read(MAX_RECORD + 1)
    if len(data) > MAX_RECORD:
        raise FileError(f"The file is larger than the limit of {MAX_RECORD // 10**6} MB. Split it into several.")
    root = parse(data, reading.encoding)
    if root.tag not in ("TEI", "teiCorpus"):
        raise FileError(f"This XML is not TEI: its root must be TEI or teiCorpus in the namespace {TEI}.", root.place)
    for record in _records(root):
        try:
            document = _Record(source, reading).document(record, alone=record is root)
        except FileError as error:
            reading.broken(source.at(error.place), error)
            document = None
        yield record.place, document


def _records(node: Node) -> list[Node]:
    return [node] if node.tag == "TEI" else [record for child in node.children for record in _records(child)]


def _group_in(name: str) -> str | None:
    """From `chimie_91-0048510_tei.xml`, or else from its folder `corpus_chimie`."""
    path = PurePath(name)
    in_name = re.fullmatch(r"([^_]+)_.+_tei", stem_of(path), re.IGNORECASE)
    in_folder = re.fullmatch(r"corpus_(.+)", path.parent.name, re.IGNORECASE)
    if in_folder and (not in_name or path.name.startswith(f"{in_folder[1]}_")):
        return in_folder[1]
    return in_name[1] if in_name else None


def _kept(**values: Any) -> dict[str, Any]:
    kept = {name: value for name, value in values.items() if value}
    return {"tei": kept} if kept else {}


def _header_of(node: Node) -> Node:
    return node.first("teiHeader") or Node("teiHeader")


def _stored(header: Node) -> str | None:
    return serialise(header) if header.content else None


def _is_judgement(node: Node) -> bool:
    lists = node.all("so:listAnnotation")
    return node.get("type").endswith("-eval") or any(each.get("type") in _SCORE_LISTS for each in lists)


def _is_run(node: Node) -> bool:
    inner = node.all("so:standOff")
    is_empty_run = not inner and node.first(f"teiHeader/{headers.APPLICATION}") is not None
    return bool(node.all("so:listAnnotation/tbx:termEntry")) or any(map(_is_judgement, inner)) or is_empty_run


class _Terms:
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

    def follow(self, node: Node, target: str, terms: _Terms) -> str | None:
        id = target.strip().removeprefix("#")
        if id not in terms.texts:
            if not node.get("n"):
                self.dangling.append({"type": node.get("type") if node.tag == "ptr" else "from", "target": target})
            return node.get("n") or None
        if terms.first_ids[terms.texts[id]] != id:
            self.ids.append(id)
        return terms.texts[id]

    def of_type(self, span: Node, type: str, terms: _Terms) -> tuple[str, ...]:
        pointers = [pointer for pointer in span.all("ptr") if pointer.get("type") == type]
        found = [self.follow(each, target, terms) for each in pointers for target in each.get("target").split()]
        return tuple(text for text in found if text is not None)


class _Record:
    """The reading of one TEI element."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self.source, self.reading = source, reading
        self.references = _Terms()

    def report(self, kind: str, node: Node | None = None) -> None:
        name = PurePath(self.source.name).name
        self.reading.irregular(kind, f"{name}, {node.place}" if node else name)

    def leave_out(self, nodes: list[Node]) -> None:
        for node in nodes:
            self.reading.leave_out(
                "TEI element", "that Keyquorum has no use for", f"{self.source.at(node.place)}: {node.tag}"
            )

    def document(self, record: Node, *, alone: bool) -> Document:
        header = record.first("teiHeader")
        if header is None:
            raise FileError("The record has no teiHeader.", record.place)
        lang = headers.language_of(header)
        title, lists = headers.title_of(header), headers.reference_lists(header, lang)
        id, group = headers.own_id(header), headers.own_group(header)
        opinions = self._opinions(lists)
        self._report_on_header(header)
        outer = next((node for node in record.all("so:standOff") if not _is_run(node)), Node("so:standOff"))
        document = Document(
            self._text(record, headers.abstract_of(header, lang)),
            id=id.text if id else self._id(header, alone=alone),
            title=(title.text or None) if title else None,
            lang=lang,
            group=group.text if group else None if id else _group_in(self.source.name),
            opinions=opinions,
            runs=self._runs(record),
            extra=_kept(
                header=_stored(header.without([*lists, *filter(None, [id, group])])),
                runs_type=outer.get("type"),
                runs_header=_stored(_header_of(outer)),
            ),
        )
        if document.size > MAX_CHARACTERS:
            raise FileError(TOO_LONG, record.place)
        for kind in oddities_of(document):
            self.report(kind)
        return document

    def _id(self, header: Node, *, alone: bool) -> str | None:
        if alone and self.source.path:
            return re.sub("(?i)(?<=.)_tei$", "", stem_of(self.source.path))
        return next((node.text for node in header.all("fileDesc/publicationStmt/idno") if node.text), None)

    def _text(self, record: Node, abstract: Node | None) -> str:
        """The abstract, or else the body."""
        used = ("teiHeader", "so:standOff") if abstract else ("teiHeader", "so:standOff", "text")
        self.leave_out([node for node in record.children if node.tag not in used])
        node = abstract or record.first("text/body")
        if node is None:
            self.report("record with no abstract", record)
        return headers.paragraphs_of(node) if node else ""

    def _report_on_header(self, header: Node) -> None:
        ids = Counter(node.get("xml:id") for node in header.walk() if node.get("xml:id"))
        for _ in range(sum(count > 1 for count in ids.values())):
            self.report("repeated xml:id")
        for abstract in header.all("profileDesc/abstract")[1:]:
            self.report("second abstract, which is not part of the text", abstract)
        if marked := header.first("profileDesc/abstract/p/hi") or header.first("fileDesc/titleStmt/title/hi"):
            self.report("record with subscripts or other markup, read as plain text", marked)

    def _term(self, node: Node) -> str:
        if node.text != node.raw_text:
            self.report("term with line breaks or extra spaces, which are collapsed", node)
        return node.text

    def _opinions(self, lists: list[Node]) -> list[Opinion]:
        opinions: list[Opinion] = []
        for keywords in lists:
            phrases = []
            for term in keywords.all("term") + keywords.all("list/item"):
                if text := self._term(term):
                    self.references.add(term, text)
                    kept = _kept(id=term.get("xml:id"), type=term.get("type"), corresp=term.get("corresp"))
                    phrases.append(Keyphrase(text, extra=kept))
                elif not keywords.get("n"):
                    self.leave_out([term])
            name = headers.unused(keywords.get("n") or headers.INDEXER, [opinion.annotator for opinion in opinions])
            opinions.append(Opinion(name, phrases, _kept(scheme=keywords.get("scheme"))))
        return opinions

    def _runs(self, record: Node) -> list[JudgedRun]:
        runs: list[JudgedRun] = []
        for node in self._run_nodes(record):
            runs.append(self._run(node, [run.system for run in runs]))
        return runs

    def _run_nodes(self, parent: Node) -> Iterator[Node]:
        for node in parent.all("so:standOff"):
            if _is_run(node):
                yield node
            else:
                self.leave_out([child for child in node.children if child.tag not in ("teiHeader", "so:standOff")])
                yield from self._run_nodes(node)

    def _run(self, node: Node, taken: list[str]) -> JudgedRun:
        header, terms, phrases = _header_of(node), _Terms(), []
        for entry in [entry for each in node.all("so:listAnnotation") for entry in each.children]:
            forms = entry.all("tbx:langSet/tbx:tig/term") or entry.all("tbx:langSet/tbx:tig/tbx:term")
            self.leave_out(forms[1:] if forms else [entry])
            if forms:
                phrases.append(self._term(forms[0]))
                terms.add(entry, phrases[-1])
        judgements: list[Judgement] = []
        for inner in node.all("so:standOff"):
            judgements.append(self._judgement(inner, terms, [judgement.judge for judgement in judgements]))
        return JudgedRun(
            system=headers.unused(headers.system_of(header, node.get("type")), taken),
            keyphrases=tuple(map(Keyphrase, phrases)),
            ranked=headers.is_ranked(header, phrases),
            judgements=tuple(judgements),
            extra=_kept(type=node.get("type"), header=_stored(header)),
        )

    def _judgement(self, node: Node, phrases: _Terms, taken: list[str]) -> Judgement:
        spans: dict[str, list[Node]] = {name: [] for name in _SCORE_LISTS}
        for child in node.children:
            if child.tag == "so:listAnnotation" and child.get("type") in spans:
                spans[child.get("type")] += child.all("span")
                self.leave_out([other for other in child.children if other.tag != "span"])
            elif child.tag != "teiHeader":
                self.leave_out([child])
        return Judgement(
            judge=headers.unused(headers.judge_of(_header_of(node)), taken),
            appropriateness=tuple(self._appropriateness(span, phrases) for span in spans["pertinence"]),
            silence=tuple(self._silence(span, phrases) for span in spans["silence"]),
            extra=_kept(header=_stored(_header_of(node))),
        )

    def _appropriateness(self, span: Node, phrases: _Terms) -> Appropriateness:
        links = _Links([], [])
        phrase = links.follow(span, span.get("from") or span.get("target"), phrases)
        preferred = links.of_type(span, "preferredForm", phrases)
        if len(preferred) > 1:
            self.leave_out([pointer for pointer in span.all("ptr") if pointer.get("type") == "preferredForm"][1:])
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

    def _silence(self, span: Node, phrases: _Terms) -> Silence:
        links = _Links([], [])
        return Silence(
            reference=links.follow(span, span.get("from") or span.get("target"), self.references),
            score=_score(span),
            covered_by=links.of_type(span, "TermithForm", phrases),
            comment=_comment(span),
            extra=self._rest(span, links, ("TermithForm",)),
        )

    def _rest(self, span: Node, links: _Links, types: tuple[str, ...]) -> dict[str, Any]:
        self.leave_out([pointer for pointer in span.all("ptr") if pointer.get("type") not in types])
        for pointer in links.dangling:
            self.report("score for an unknown term" if pointer["type"] == "from" else "link to an unknown term", span)
        return _kept(ids=links.ids, dangling=links.dangling)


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
