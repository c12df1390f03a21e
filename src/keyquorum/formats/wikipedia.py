"""A MediaWiki XML dump, as Wikimedia publishes for each Wikipedia: the prose of its articles, streamed."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from keyquorum.documents import Document
from keyquorum.extras import require
from keyquorum.formats.reading import Reading
from keyquorum.formats.records import document_from_record
from keyquorum.formats.registry import Section
from keyquorum.formats.source import FileError, Source

_ROOT = re.compile(r"(?:<\?xml[^>]*>\s*)?<mediawiki[\s>]")
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_FILE_AND_CATEGORY_KEYS = ("-2", "6", "14")
# Every wiki knows the English names. The others are older names, which articles still use and no dump lists.
_FILE_AND_CATEGORY_NAMES = frozenset(
    {"file", "image", "media", "category", "afbeelding", "bild", "imagen", "immagine", "imagem", "arquivo"}
)
_NOT_PROSE = frozenset(
    {"ref", "references", "table", "gallery", "imagemap", "math", "chem", "score", "timeline", "graph"}
    | {"source", "syntaxhighlight", "pre", "templatedata", "mapframe", "inputbox", "categorytree", "includeonly"}
)
_BREAKS = frozenset({"br", "hr", "li", "dd", "dt", "p", "div", "blockquote"})
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_LEFTOVERS = re.compile(r"'{2,}|__[A-Z]+__|\([ ,;]*\)")


class _Page(NamedTuple):
    id: str | None
    title: str
    markup: str
    lang: str | None
    hidden_links: frozenset[str]
    """The namespaces whose links place an image or a category rather than words."""


def recognises(opening: str) -> bool:
    return _ROOT.match(opening) is not None


def _elements(source: Source) -> Iterator[tuple[str, Any, Any]]:
    """Each element as it closes, with its plain name and the root."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, iterparse

    with source.open_bytes() as stream:
        try:
            events = iterparse(stream, events=("start", "end"))
            _, root = next(events)
            if root.tag.rpartition("}")[2] != "mediawiki":
                raise FileError("This is not a MediaWiki dump. Wikimedia's are called pages-articles.xml.bz2.")
            for event, element in events:
                if event == "end":
                    yield element.tag.rpartition("}")[2], element, root
        except (ParseError, DefusedXmlException) as error:
            raise FileError(f"The dump is damaged or cut short ({error}).") from None


def _pages(source: Source, reading: Reading) -> Iterator[_Page]:
    require("corpora", "mwparserfromhell")
    hidden, markup = _FILE_AND_CATEGORY_NAMES, ""
    for name, element, root in _elements(source):
        if name == "namespace" and element.get("key") in _FILE_AND_CATEGORY_KEYS:
            hidden |= {(element.text or "").lower()}
        elif name == "revision":  # In a dump with history, the last is the current one.
            markup = element.findtext("{*}text", "")
            element.clear()
        elif name == "page":
            title = element.findtext("{*}title", "")
            if element.findtext("{*}ns", "0") == "0" and element.find("{*}redirect") is None:
                yield _Page(element.findtext("{*}id"), title, markup, root.get(_XML_LANG), hidden)
            else:
                reading.leave_out("page", "(a redirect, or not an article)", source.at(f"page {title!r}"))
            markup = ""
            del root[:]


def _words(code: Any, hidden: frozenset[str]) -> Iterator[str]:
    """What a reader sees as running text. Templates cannot be expanded without the wiki, so they go."""
    from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Tag, Text, Wikilink

    for node in code.nodes if code is not None else ():
        match node:
            case Text():
                yield node.value
            case HTMLEntity():
                yield node.normalize()
            case Wikilink():
                yield from _link_words(node, hidden)
            case ExternalLink():
                yield from _words(node.title, hidden)
            case Heading():
                yield "\n\n"
            case Tag() if (tag := str(node.tag).strip().lower()) not in _NOT_PROSE:
                yield "\n\n" if tag in _BREAKS else ""
                yield from _words(node.contents, hidden)


def _link_words(link: Any, hidden: frozenset[str]) -> Iterator[str]:
    prefix, colon, _ = str(link.title).partition(":")
    if colon and (prefix.strip().lower() in hidden or (not link.text and _LANGUAGE_PREFIX.fullmatch(prefix))):
        return
    yield "".join(_words(link.text or link.title, hidden)).removeprefix(":")


def _prose(page: _Page) -> str:
    import mwparserfromhell

    try:
        # Unbalanced quote marks would make the parser give up on the table or reference around them.
        text = "".join(_words(mwparserfromhell.parse(page.markup, skip_style_tags=True), page.hidden_links))
    except (mwparserfromhell.parser.ParserError, RecursionError):
        return ""
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n\s*\n", _LEFTOVERS.sub("", text)))
    return "\n\n".join(filter(None, paragraphs))


def _documents(pages: Iterable[_Page], source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    for page in pages:
        place, document = f"page {page.title!r}", None
        if text := _prose(page):
            with reading.record(source.at(place)):
                record = {"id": page.id or page.title, "title": page.title, "lang": page.lang, "text": text}
                document = document_from_record(record)
        else:
            reading.leave_out("article", "with no prose", source.at(place))
        yield place, document


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    return _documents(_pages(source, reading), source, reading)


def sections(source: Source, reading: Reading, size: int) -> Iterator[Section]:
    """The dump is unpacked here, and each section carries its pages' markup, whose stripping is most of the work."""
    pages: list[_Page] = []
    taken, problem = 0, None
    try:
        for page in _pages(source, reading):
            pages.append(page)
            taken += len(page.markup) + 100
            if taken >= size:
                yield Section(partial(_documents, pages), opens_file=False)
                pages, taken = [], 0
    except FileError as error:
        problem = error
    if pages:
        yield Section(partial(_documents, pages), opens_file=False)
    if problem:
        raise problem
