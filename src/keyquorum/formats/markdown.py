"""A Markdown file, which is one document. What is not prose becomes white space, so the prose keeps its offsets."""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from keyquorum.documents import Document
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source
from keyquorum.text.languages import language_code

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n](?=\s*[\w\"'-]+[ \t]*[:=])(.*?[\r\n])(?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.S
)
_SETTING = re.compile(r"^(title|lang|language)[ \t]*[:=][ \t]*+([^>|\s].*)", re.M | re.I)
_CODE_TAG = re.compile(r"<(/?)(?:script|style|pre)\b", re.I)
_WORD_END = re.compile(r"[\w'’-]")
_SPACE = re.compile(r"\s")
# Left apart from the text around them, entities and escapes say how they were written.
_PARSER = MarkdownIt("js-default", {"html": True, "maxNesting": 40}).disable("text_join")


class _Piece(NamedTuple):
    start: int
    text: str


def _prose(tokens: list[Token], content: str, position: int, end: int) -> Iterator[_Piece]:
    """The text of one block, found again in the file: the parser knows only which lines a block has."""
    is_code, word_end = False, None
    for token in tokens:
        if token.type == "html_inline" and (tag := _CODE_TAG.match(token.content)):
            is_code = not tag[1]
        if is_code or token.type in ("softbreak", "hardbreak", "html_inline", "image"):
            word_end = None
        elif token.content:
            written = token.markup if token.type == "text_special" else token.content
            start = max(content.find(written, position, end), position)
            position = start + len(written)
            # A word with markup inside it is closed up.
            rest_of_word = _SPACE.split(token.content, maxsplit=1)[0] if word_end else ""
            if word_end and rest_of_word:
                yield (piece := _Piece(word_end, rest_of_word))
            if text := token.content[len(rest_of_word) :]:
                yield (piece := _Piece(start + len(rest_of_word), text))
            word_end = piece.start + len(piece.text) if _WORD_END.match(piece.text[-1]) else None


def _blocks(content: str) -> Iterator[tuple[bool, list[_Piece]]]:
    """Each heading, paragraph, list item and table cell that has text, with whether it is a heading."""
    lines = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", content)), len(content)]
    position = 0
    for before, block in pairwise([Token("", "", 0), *_PARSER.parse(content)]):
        inline = _PARSER.parseInline(block.content)[0] if block.type == "html_block" else block
        if inline.children and block.map:
            pieces = list(_prose(inline.children, content, max(position, lines[block.map[0]]), lines[block.map[1]]))
            if any(piece.text.strip() for piece in pieces):
                position = pieces[-1].start + len(pieces[-1].text)
                yield before.type == "heading_open", pieces


def _blank(text: str) -> str:
    return re.sub(r"\S", " ", text)


def _in_place(blocks: list[list[_Piece]], content: str) -> str:
    text = StringIO(newline="")
    for pieces in blocks:
        # Blocks are parted by a blank line or, where there is no room for one, by a paragraph separator.
        if text.tell():
            room = pieces[0].start - text.tell()
            text.write("\n\n".rjust(room) if room > 1 else "\u2029")
        for piece in pieces:
            text.write(_blank(content[text.tell() : piece.start]) + piece.text)
    return text.getvalue() + _blank(content[text.tell() :])


def parse(content: str) -> Document:
    content = content.replace("\0", " ")
    settings: dict[str, str] = {}
    if front := _FRONT_MATTER.match(content):
        found = _SETTING.findall(front[2].replace("\r", "\n"))
        settings = {key.lower(): value.strip().strip("\"'") for key, value in found}
        content = _blank(front[0]) + content[front.end() :]
    title, blocks = settings.get("title") or None, list(_blocks(content))
    if blocks and blocks[0][0]:
        heading = " ".join(_in_place([blocks[0][1]], content).split())
        if title in (None, heading):
            title, blocks = heading, blocks[1:]
    lang = settings.get("lang") or settings.get("language")
    text = _in_place([pieces for _, pieces in blocks], content)
    return Document(text, title=title, lang=language_code(lang) if lang else None)


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document]]:
    yield "", parse(source.text(reading.encoding))
