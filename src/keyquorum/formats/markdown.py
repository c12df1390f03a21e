"""A Markdown file, which is one document. What is not prose is blanked in place, so the prose keeps its offsets."""

import re
from collections.abc import Iterator
from html import unescape

from keyquorum.documents import Document
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source
from keyquorum.text.languages import language_code

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*[\r\n](?=\s*[\w\"'-]+[ \t]*[:=])(.*?[\r\n])(?:\1|\.\.\.)[ \t]*(?=[\r\n]|\Z)", re.S
)
_SETTING = re.compile(r"^(title|lang|language)[ \t]*[:=][ \t]*+([^>|\s].*)", re.M | re.I)
_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
_FENCE = re.compile(r"[ \t>]*+(`{3,}+(?!.*`)|~{3,}+)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+")
_HEADING_END = re.compile(r"[ \t](?:#+|\{#[\w-]+\})[ \t]*$")
_RULE = re.compile(r" {0,3}[-=*_|:][-=*_|: \t]{2,}+$")
_DEFINITION = re.compile(r" {0,3}\[(?!\^)[^\]]+\]:[ \t]*\S")
_LIST_ITEM = re.compile(r"\s*+(?:[-+*]|\d+[.)])[ \t]")
_QUOTE = re.compile(r"^[ >]*>")
_TARGET = r"\((?:[^()\n]|\([^()\n]*+\))*+\)|\[[^\[\]\n]*+\]"
# Each alternative blanks what it matches, except a group, which stays. None can run on without bound.
_INLINE = re.compile(
    "|".join(
        (
            r"<!--(?:(?!<!--|-->).)*+-->",
            r"<(?:script|style|pre)\b(?:(?!</?(?:script|style|pre)\b).)*+</\w+>",
            r"\\([^\w\s])",
            r"(?<!`)`++([^`\n]++)`++",
            rf"!\[[^\[\]]*+\](?:{_TARGET})",
            r"\[\^[^\[\]\s]++\]:?",
            rf"\](?:{_TARGET})",
            rf"\[(?=(?:[^\[\]]|\[[^\[\]]*+\])*+\](?:{_TARGET}))",
            r"</?[A-Za-z][\w:@./-]*+(?:[\s?#][^<>]{0,2000}+)?>",
            r"(?<![\w*])\*{1,3}+(?=\S)|(?<=[^\s*])\*{1,3}+(?!\w)|(?<!\w)_{1,3}+(?=\S)|(?<=[^\s_])_{1,3}+(?!\w)|~~",
        )
    ),
    re.S,
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_NOT_LINE_BREAK = re.compile(r"[^\r\n]")


def _blank(text: str) -> str:
    return _NOT_LINE_BREAK.sub(" ", text)


def _blank_match(match: re.Match[str]) -> str:
    if match.lastindex is None:
        return _blank(match[0])
    start, end = match.span(match.lastindex)
    return " " * (start - match.start()) + match[match.lastindex] + " " * (match.end() - end)


def _without_inline_markup(text: str) -> str:
    return _ENTITY.sub(lambda match: unescape(match[0]).ljust(len(match[0])), _INLINE.sub(_blank_match, text))


def _without_code(lines: list[str]) -> Iterator[str]:
    fence, previous, in_list = "", "", False
    for line in lines:
        mark = _FENCE.match(line)
        is_indented = line.startswith(("    ", "\t"))
        if fence:
            if mark and mark[1].startswith(fence) and not line[mark.end() :].strip():
                fence = ""
            previous = _blank(line)
        elif mark or (is_indented and not in_list and not previous.strip()):
            fence, previous = mark[1] if mark else "", _blank(line)
        else:
            if line.strip() and not line[0].isspace():
                in_list = bool(_LIST_ITEM.match(line))
            in_list = in_list or bool(_LIST_ITEM.match(line))
            previous = line
        yield previous


def _take_title(lines: list[str], title: str | None) -> str | None:
    """Blank a heading that opens the document and return it, unless the front matter has another title."""
    first = next((index for index, line in enumerate(lines) if _without_inline_markup(line).strip()), None)
    if first is None:
        return title
    marks = _HEADING.match(lines[first])
    if not marks and not re.fullmatch(r"={2,}\s*|-{2,}\s*", "".join(lines[first + 1 : first + 2])):
        return title
    heading = " ".join(
        _without_inline_markup(_HEADING_END.sub("", lines[first][marks.end() if marks else 0 :])).split()
    )
    if title not in (None, heading):
        return title
    lines[first] = _blank(lines[first])
    return heading or None


def _prose_line(line: str, following: str) -> str:
    if _RULE.match(line) or _DEFINITION.match(line):
        return _blank(line)
    if marks := _HEADING.match(line):
        heading = _HEADING_END.sub(lambda match: _blank(match[0]), _blank(marks[0]) + line[marks.end() :])
        # With no blank line after it, a heading would run on into the next sentence. It moves left to make one.
        return heading[2:] + "\n " if following.strip() else heading
    return _QUOTE.sub(lambda match: _blank(match[0]), line)


def parse(content: str) -> Document:
    settings: dict[str, str] = {}
    if front := _FRONT_MATTER.match(content):
        settings = {
            key.lower(): value.strip().strip("\"'") for key, value in _SETTING.findall(front[2].replace("\r", "\n"))
        }
        content = _blank(front[0]) + content[front.end() :]
    pairs = _LINE.findall(content)
    lines = list(_without_code([line for line, _ in pairs]))
    title = _take_title(lines, settings.get("title") or None)
    prose = map(_prose_line, lines, [*lines[1:], ""])
    text = _without_inline_markup("".join(line + end for line, (_, end) in zip(prose, pairs, strict=True)))
    lang = settings.get("lang") or settings.get("language")
    return Document(text, title=title, lang=language_code(lang) if lang else None)


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document]]:
    yield "", parse(source.text(reading.encoding))
