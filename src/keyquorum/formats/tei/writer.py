"""Writing documents as TEI that passes TermITH-Eval's schema."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Any

from keyquorum.documents import Document, Opinion
from keyquorum.errors import DataError
from keyquorum.files import PathLike
from keyquorum.formats.folders import file_name, write_new
from keyquorum.formats.reading import Reading
from keyquorum.formats.registry import extension_of
from keyquorum.formats.target import is_standard_output, new_folder, open_text
from keyquorum.formats.tei import headers
from keyquorum.formats.tei.extras import kept_header, kept_token
from keyquorum.formats.tei.headers import OWN
from keyquorum.formats.tei.judgement_writer import SpanWriter
from keyquorum.formats.tei.tree import NAMESPACES, NOT_IN_XML, XML_ID, Node, collapsed, element, serialise, text_element
from keyquorum.judged import JudgedRun, Judgement

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_LANGUAGE = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")


def write(documents: Iterable[Document], path: PathLike | None) -> None:
    """One XML file if the name has an extension, else a folder with a file for each document, as TermITH-Eval has."""
    losses = Reading()
    if path is None or is_standard_output(path) or extension_of(PurePath(path)) in (".xml", ".tei"):
        with open_text(path) as stream:
            stream.writelines(_one_file(iter(documents), losses))
    else:
        with new_folder(path) as root:
            for document in documents:
                write_new(_path_in(root, document, losses), f"{_DECLARATION}{_xml(document, losses)}\n")
    losses.report()


def _path_in(root: Path, document: Document, losses: Reading) -> Path:
    id, group = document.id or "", document.group
    name = id if not group or id.startswith(f"{group}_") else f"{group}_{id}"
    return (root / file_name(f"corpus_{group}", losses) if group else root) / f"{file_name(name, losses)}_tei.xml"


def _one_file(documents: Iterator[Document], losses: Reading) -> Iterator[str]:
    first = list(islice(documents, 2))
    if not first:
        raise DataError("There are no documents to write, and a TEI file cannot be empty.")
    yield _DECLARATION
    if len(first) == 1:
        yield _xml(first[0], losses) + "\n"
        return
    ids: set[str] = set()
    yield f"<teiCorpus{NAMESPACES}>\n{serialise(_new_header('Keyphrases and their judgements'), '')}\n"
    yield from (
        _xml(document, losses, ids, f"d{number}.") + "\n" for number, document in enumerate(chain(first, documents), 1)
    )
    yield "</teiCorpus>\n"


def _xml(document: Document, losses: Reading, ids: set[str] | None = None, prefix: str = "") -> str:
    try:
        xml = serialise(_Record(document, set() if ids is None else ids, prefix).node(), "", NAMESPACES)
    except DataError as error:
        raise DataError(f'Document {document.id!r} has a damaged "tei" key. Remove it. {error}') from None
    for what in _lost(document):
        losses.note("Left out of", "document", f"{what}, which TEI cannot hold and JSON Lines can", str(document.id))
    if NOT_IN_XML.search(xml):
        losses.note("Wrote spaces in", "document", "for control characters, which XML forbids", str(document.id))
    return NOT_IN_XML.sub(" ", xml)


def _lost(document: Document) -> Iterator[str]:
    holders: list[Opinion | JudgedRun] = [*document.opinions, *document.runs]
    phrases = [phrase for holder in holders for phrase in holder.keyphrases]
    judgements = [judgement for run in document.runs for judgement in run.judgements]
    entries = [entry for judgement in judgements for entry in (*judgement.appropriateness, *judgement.silence)]
    if any(phrase.spans or phrase.score is not None or phrase.key or phrase.label or phrase.uri for phrase in phrases):
        yield "the phrases' positions, weights, keys or labels"
    records: list[Any] = [document, *holders, *phrases, *judgements, *entries]
    if any(record.extra.keys() - {"tei"} for record in records):
        yield "keys of your own"


def _new_header(title: str, *people: Node) -> Node:
    description = element(
        "fileDesc",
        element("titleStmt", element("title", title), *people),
        element("publicationStmt", element("distributor", "Keyquorum")),
        element("sourceDesc", element("p", "Exported from Keyquorum.")),
    )
    return element("teiHeader", description)


def _filled(tag: str, children: list[Node], **attributes: str | None) -> list[Node]:
    """The schema has no empty lists."""
    return [element(tag, *children, **attributes)] if children else []


class _Record:
    """The writing of one TEI element. `ids` are those that its file already has; `prefix` keeps its own apart."""

    def __init__(self, document: Document, ids: set[str], prefix: str) -> None:
        self.document, self.ids, self.prefix = document, ids, prefix
        self.lang = document.lang if _LANGUAGE.fullmatch(document.lang or "") else None
        self.references: dict[str, list[str]] = defaultdict(list)

    def node(self) -> Node:
        document = self.document
        header = self._header()
        outer = self._with_own_ids(kept_header(document.extra, "runs_header") or _new_header("Keyphrase extraction"))
        runs = [self._run(run, number) for number, run in enumerate(document.runs, start=1)]
        type = kept_token(document.extra, "runs_type") or "indexation"
        return element("TEI", header, element("so:standOff", outer, *runs, type=type))

    def _new_id(self, wanted: str) -> str:
        id = headers.unused(self.prefix + wanted, self.ids, "{}.{}")
        self.ids.add(id)
        return id

    def _with_own_ids(self, header: Node) -> Node:
        for node in header.walk():
            if id := node.get("xml:id"):
                node.attributes["xml:id"] = self._new_id(id)
        return header

    def _header(self) -> Node:
        """The header that the document came with, brought up to date, or a new one."""
        document = self.document
        header = self._with_own_ids(kept_header(document.extra) or _new_header(""))
        title = headers.title_of(header) or header.ensure("fileDesc/titleStmt/title")
        abstract = headers.abstract_of(header, headers.language_of(header)) or header.ensure("profileDesc/abstract")
        if title.text != (document.title or ""):
            fresh = text_element("title", document.title or "")
            title.attributes, title.content = fresh.attributes, fresh.content
        title.attributes["type"] = "main"
        if headers.paragraphs_of(abstract) != document.text or not abstract.content:
            parts = document.text.split("\n\n")
            is_plain = all(part and part == collapsed(part) for part in parts)
            abstract.content = [text_element("p", part) for part in (parts if is_plain else [document.text])]
        if self.lang:
            title.attributes["xml:lang"] = abstract.attributes["xml:lang"] = self.lang
        publication = header.ensure("fileDesc/publicationStmt")
        if publication.first("p"):  # Prose and an identifier cannot stand side by side.
            publication.content = [element("distributor", "Keyquorum"), element("availability", *publication.all("p"))]
        publication.content.append(text_element("idno", document.id or "", type=OWN))
        classes = header.ensure("profileDesc/textClass")
        codes = sum(node.get("scheme") == "cc" for node in classes.children)
        classes.content[codes:codes] = map(self._keywords, document.opinions)
        if document.group:
            classes.content.append(text_element("classCode", document.group, scheme=OWN))
        return header

    def _keywords(self, opinion: Opinion) -> Node:
        terms = []
        for number, phrase in enumerate(opinion.keyphrases, start=1):
            wanted = kept_token(phrase.extra, "id")
            id = self._new_id(wanted if wanted and XML_ID.fullmatch(wanted) else f"ikw{self.lang or ''}{number}")
            self.references[phrase.text].append(id)
            corresp = (kept_token(phrase.extra, "corresp") or "").replace("#", f"#{self.prefix}")
            terms.append(
                text_element("term", phrase.text, xml_id=id, type=kept_token(phrase.extra, "type"), corresp=corresp)
            )
        name = None if opinion.annotator == headers.INDEXER and terms else opinion.annotator
        scheme = kept_token(opinion.extra, "scheme")
        return element("keywords", *(terms or [element("term")]), scheme=scheme, xml_lang=self.lang, n=name)

    def _run(self, run: JudgedRun, number: int) -> Node:
        type = kept_token(run.extra, "type")
        type = type if type and XML_ID.fullmatch(type) else f"run{number}"
        phrases: dict[str, list[str]] = defaultdict(list)
        entries = []
        for place, phrase in enumerate(run.keyphrases, start=1):
            phrases[phrase.text].append(id := self._new_id(f"{type}kw{place}"))
            forms = element("tbx:langSet", element("tbx:tig", text_element("term", phrase.text)), xml_lang=self.lang)
            entries.append(element("tbx:termEntry", forms, xml_id=id))
        spans = SpanWriter(phrases, self.references, self.prefix)
        judgements = [self._judgement(judgement, spans, type) for judgement in run.judgements]
        header = self._with_own_ids(_run_header(run, type))
        return element("so:standOff", header, *_filled("so:listAnnotation", entries), *judgements, type=type)

    def _judgement(self, judgement: Judgement, spans: SpanWriter, run_type: str) -> Node:
        header = kept_header(judgement.extra)
        if header is None or headers.judge_of(header) != judgement.judge:
            header = _new_header("Judgement", text_element("author", judgement.judge, role=headers.EVALUATOR))
        pertinence = [spans.appropriateness(entry) for entry in judgement.appropriateness]
        silence = [spans.silence(entry) for entry in judgement.silence]
        return element(
            "so:standOff",
            self._with_own_ids(header),
            *_filled("so:listAnnotation", pertinence, type="pertinence"),
            *_filled("so:listAnnotation", silence, type="silence"),
            type=f"{run_type}-eval",
        )


def _run_header(run: JudgedRun, type: str) -> Node:
    header = kept_header(run.extra)
    if header is None or header.first(headers.APPLICATION) is None or headers.system_of(header, type) != run.system:
        header = _new_header("Extracted keyphrases")
        method = re.sub("[^a-z0-9]", "", run.system.lower()) or "system"
        application = element(
            "application", text_element("label", run.system), ident=f"{OWN}:notice:{method}:keyphrases", version="1.0"
        )
        header.ensure("encodingDesc/appInfo").content.append(application)
    if headers.is_ranked(header, [phrase.text for phrase in run.keyphrases]) != run.ranked:
        header.ensure(headers.APPLICATION).attributes["type"] = "ranked" if run.ranked else "unranked"
    return header
