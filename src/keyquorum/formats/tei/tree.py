"""XML to a tree that knows its lines, and back. Tags read `title`, `so:standOff` and `tbx:tig`, whatever the file's
own prefixes; those of other namespaces read `{uri}name`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NoReturn
from xml.parsers import expat

from keyquorum.formats.source import FileError

TEI = "http://www.tei-c.org/ns/1.0"
NAMESPACES = f' xmlns="{TEI}" xmlns:so="http://standoff.proposal" xmlns:tbx="http://www.tbx.org"'
XML_ID = re.compile(r"[A-Za-z_À-ÖØ-öø-ÿ][-.0-9A-Za-z_À-ÖØ-öø-ÿ]*")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_PREFIXES = {
    TEI: "",
    "http://standoff.proposal": "so:",
    "http://www.tbx.org": "tbx:",
    "http://www.w3.org/XML/1998/namespace": "xml:",
}
_MAX_DEPTH = 100
_SPACE = re.compile(r"[ \t\r\n]+")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;", '"': "&quot;", "\n": "&#10;", "\t": "&#9;"}
_IN_TEXT, _IN_ATTRIBUTE = re.compile("[&<>\r]"), re.compile('[&<>\r"\n\t]')
# White space means nothing between the children of these, so it is dropped on reading and added on writing.
_STRUCTURE = frozenset(
    """TEI teiCorpus teiHeader fileDesc titleStmt respStmt publicationStmt availability sourceDesc biblStruct analytic
    monogr imprint encodingDesc projectDesc editorialDecl normalization appInfo application profileDesc langUsage
    textClass keywords textDesc abstract so:standOff so:listAnnotation""".split()  # noqa: SIM905
)


@dataclass(slots=True, eq=False)
class Node:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    content: list["Node | str"] = field(default_factory=list)
    line: int = 0

    @property
    def children(self) -> list["Node"]:
        return [item for item in self.content if isinstance(item, Node)]

    @property
    def place(self) -> str:
        return f"line {self.line}"

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    def all(self, path: str) -> list["Node"]:
        """The nodes at a path of child tags, such as `fs/f/numeric`."""
        found = [self]
        for tag in path.split("/"):
            found = [item for node in found for item in node.content if isinstance(item, Node) and item.tag == tag]
        return found

    def first(self, path: str) -> "Node | None":
        return next(iter(self.all(path)), None)

    def ensure(self, path: str) -> "Node":
        """The first node at a path, added if there is none."""
        node = self
        for tag in path.split("/"):
            if (child := node.first(tag)) is None:
                node.content.append(child := Node(tag))
            node = child
        return node

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def without(self, unwanted: list["Node"]) -> "Node":
        """A copy that lacks some descendants."""
        content = [
            item if isinstance(item, str) else item.without(unwanted) for item in self.content if item not in unwanted
        ]
        return Node(self.tag, self.attributes, content, self.line)

    @property
    def raw_text(self) -> str:
        """All inner text, so that H<hi>2</hi>O is one word."""
        inner = "".join([item if isinstance(item, str) else item.raw_text for item in self.content])
        return inner or ("\n" if self.tag == "lb" else "")

    @property
    def text(self) -> str:
        """Without the line breaks and indentation of the file's layout."""
        return self.raw_text if self.get("xml:space") == "preserve" else collapsed(self.raw_text)


def collapsed(text: str) -> str:
    return _SPACE.sub(" ", text).strip(" ")


def element(tag: str, *content: Node | str, **attributes: str | None) -> Node:
    """`xml_id` stands for `xml:id`, and `from_` for `from`. Attributes with no value are left out."""
    named = {name.rstrip("_").replace("_", ":"): value for name, value in attributes.items() if value}
    return Node(tag, named, list(content))


def text_element(tag: str, text: str, **attributes: str | None) -> Node:
    """An element whose `text` reads back as it is given."""
    return element(tag, text, **attributes, xml_space=None if collapsed(text) == text else "preserve")


@lru_cache(maxsize=1024)
def _short_name(name: str, plain: str = "") -> str:
    uri, _, local = name.rpartition("}")
    return _PREFIXES.get(uri, f"{{{uri}}}" if uri else plain) + local


def parse(data: bytes | str, encoding: str | None = None) -> Node:
    """The root. Entities are refused, never expanded or fetched."""
    parser = expat.ParserCreate(encoding, "}")
    stack = [Node("")]

    def refuse(problem: str) -> NoReturn:
        raise FileError(problem, f"line {parser.CurrentLineNumber}")

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(stack) > _MAX_DEPTH:
            refuse(f"Elements are nested more than {_MAX_DEPTH} deep.")
        if attributes:
            attributes = {_short_name(key): value for key, value in attributes.items()}
        node = Node(_short_name(name, "{}"), attributes, [], parser.CurrentLineNumber)
        stack[-1].content.append(node)
        stack.append(node)

    def characters(text: str) -> None:
        if stack[-1].tag not in _STRUCTURE or not text.isspace():
            stack[-1].content.append(text)

    def entity(name: str, *_details: object) -> NoReturn:
        refuse(f"The file has the entity {name[:40]!r}, and entities are never expanded. Write its text in its place.")

    parser.buffer_text = parser.specified_attributes = True
    parser.StartElementHandler, parser.CharacterDataHandler = start, characters
    parser.EndElementHandler = lambda _name: stack.pop()
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    _feed(parser, data)
    return stack[0].children[0]


def _feed(parser: expat.XMLParserType, data: bytes | str) -> None:
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        problem = f"The XML is broken at column {error.offset + 1}: {expat.ErrorString(error.code)}."
        if error.code == expat.errors.codes[expat.errors.XML_ERROR_INVALID_TOKEN]:
            problem += " Write & and < as &amp; and &lt;, or give --encoding if the file declares the wrong one."
        raise FileError(problem, f"line {error.lineno}") from None
    except FileError:
        raise
    except (LookupError, ValueError) as error:
        raise FileError(f"The file's encoding cannot be read ({error}). Save it as UTF-8.", "line 1") from None


def parse_fragment(xml: str) -> Node:
    """What `serialise` gave, which declares no namespaces."""
    return parse(f"<TEI{NAMESPACES}>{NOT_IN_XML.sub(' ', xml)}</TEI>").ensure("teiHeader")


def serialise(node: Node, indent: str | None = None, declarations: str = "") -> str:
    """On one line, or laid out from `indent`."""
    tag = node.tag
    if tag[0] == "{":
        uri, _, local = tag[1:].rpartition("}")
        tag, declarations = (f"other:{local}", f' xmlns:other="{_quoted(uri)}"') if uri else (local, ' xmlns=""')
    opening = tag + declarations
    for number, (name, value) in enumerate(node.attributes.items()):
        if name[0] == "{":
            uri, _, local = name[1:].rpartition("}")
            name = f'xmlns:a{number}="{_quoted(uri)}" a{number}:{local}'
        opening += f' {name}="{_quoted(value)}"'
    if not node.content:
        return f"<{opening}/>"
    if indent is not None and tag in _STRUCTURE and len(node.children) == len(node.content):
        inner = "".join([f"\n{indent}  {serialise(child, indent + '  ')}" for child in node.children]) + f"\n{indent}"
    else:
        inner = "".join([_IN_TEXT.sub(_escape, x) if isinstance(x, str) else serialise(x) for x in node.content])
    return f"<{opening}>{inner}</{tag}>"


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES[match[0]]


def _quoted(value: str) -> str:
    return _IN_ATTRIBUTE.sub(_escape, value)
