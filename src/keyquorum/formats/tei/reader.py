"""Reading TEI files as documents with their runs and judgements."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from keyquorum.documents import MAX_CHARACTERS, Document, Opinion
from keyquorum.formats.reading import Reading
from keyquorum.formats.registry import stem_of
from keyquorum.formats.source import MAX_RECORD, TOO_LONG, FileError, Source
from keyquorum.formats.tei import headers
from keyquorum.formats.tei.extras import as_text, keep
from keyquorum.formats.tei.judgement_reader import SCORE_LISTS, JudgementReader, Terms
from keyquorum.formats.tei.oddities import Log, oddities_of
from keyquorum.formats.tei.tree import TEI, Node, parse
from keyquorum.judged import JudgedRun, Judgement
from keyquorum.keyphrases import Keyphrase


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


def _is_judgement(node: Node) -> bool:
    lists = node.all("so:listAnnotation")
    return node.get("type").endswith("-eval") or any(each.get("type") in SCORE_LISTS for each in lists)


def _is_run(node: Node) -> bool:
    inner = node.all("so:standOff")
    is_empty_run = not inner and node.first(f"teiHeader/{headers.APPLICATION}") is not None
    return bool(node.all("so:listAnnotation/tbx:termEntry")) or any(map(_is_judgement, inner)) or is_empty_run


class _Record:
    """The reading of one TEI element."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self.source, self.log = source, Log(source, reading)
        self.references = Terms()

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
            extra=keep(
                header=as_text(header.without([*lists, *filter(None, [id, group])])),
                runs_type=outer.get("type"),
                runs_header=as_text(headers.header_of(outer)),
            ),
        )
        if document.size > MAX_CHARACTERS:
            raise FileError(TOO_LONG, record.place)
        for kind in oddities_of(document):
            self.log.irregular(kind)
        return document

    def _id(self, header: Node, *, alone: bool) -> str | None:
        if alone and self.source.path:
            return re.sub("(?i)(?<=.)_tei$", "", stem_of(self.source.path))
        return next((node.text for node in header.all("fileDesc/publicationStmt/idno") if node.text), None)

    def _text(self, record: Node, abstract: Node | None) -> str:
        """The abstract, or else the body."""
        used = ("teiHeader", "so:standOff") if abstract else ("teiHeader", "so:standOff", "text")
        self.log.leave_out([node for node in record.children if node.tag not in used])
        node = abstract or record.first("text/body")
        if node is None:
            self.log.irregular("record with no abstract", record)
        return headers.paragraphs_of(node) if node else ""

    def _report_on_header(self, header: Node) -> None:
        ids = Counter(node.get("xml:id") for node in header.walk() if node.get("xml:id"))
        for _ in range(sum(count > 1 for count in ids.values())):
            self.log.irregular("repeated xml:id")
        for abstract in header.all("profileDesc/abstract")[1:]:
            self.log.irregular("second abstract, which is not part of the text", abstract)
        if marked := header.first("profileDesc/abstract/p/hi") or header.first("fileDesc/titleStmt/title/hi"):
            self.log.irregular("record with subscripts or other markup, read as plain text", marked)

    def _term(self, node: Node) -> str:
        if node.text != node.raw_text:
            self.log.irregular("term with line breaks or extra spaces, which are collapsed", node)
        return node.text

    def _opinions(self, lists: list[Node]) -> list[Opinion]:
        opinions: list[Opinion] = []
        for keywords in lists:
            phrases = []
            for term in keywords.all("term") + keywords.all("list/item"):
                if text := self._term(term):
                    self.references.add(term, text)
                    kept = keep(id=term.get("xml:id"), type=term.get("type"), corresp=term.get("corresp"))
                    phrases.append(Keyphrase(text, extra=kept))
                elif not keywords.get("n"):
                    self.log.leave_out([term])
            name = headers.unused(keywords.get("n") or headers.INDEXER, [opinion.annotator for opinion in opinions])
            opinions.append(Opinion(name, phrases, keep(scheme=keywords.get("scheme"))))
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
                self.log.leave_out([child for child in node.children if child.tag not in ("teiHeader", "so:standOff")])
                yield from self._run_nodes(node)

    def _run(self, node: Node, taken: list[str]) -> JudgedRun:
        header, terms, phrases = headers.header_of(node), Terms(), []
        for entry in [entry for each in node.all("so:listAnnotation") for entry in each.children]:
            forms = entry.all("tbx:langSet/tbx:tig/term") or entry.all("tbx:langSet/tbx:tig/tbx:term")
            self.log.leave_out(forms[1:] if forms else [entry])
            if forms:
                phrases.append(self._term(forms[0]))
                terms.add(entry, phrases[-1])
        judgements: list[Judgement] = []
        reader = JudgementReader(terms, self.references, self.log)
        for inner in node.all("so:standOff"):
            judgements.append(reader.read(inner, [judgement.judge for judgement in judgements]))
        return JudgedRun(
            system=headers.unused(headers.system_of(header, node.get("type")), taken),
            keyphrases=tuple(map(Keyphrase, phrases)),
            ranked=headers.is_ranked(header, phrases),
            judgements=tuple(judgements),
            extra=keep(type=node.get("type"), header=as_text(header)),
        )
