"""What the format's headers say: of the record, of a system and of a judge. The reader and the writer share it."""

import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from keyquorum.formats.tei.tree import Node
from keyquorum.text.languages import language_code

OWN = "keyquorum"
"""Marks what Keyquorum adds to the format: a document's id and group, and a system's name."""
INDEXER = "indexer"
"""Whose references they are when the file does not say."""
EVALUATOR = "IndexingEvaluator"
APPLICATION = "encodingDesc/appInfo/application"
NOWHERE = "#NotFound"

_BLOCKS = frozenset(("div", "head", "p", "ab", "item", "label", "l", "cell", "speaker", "figDesc"))
_SYSTEMS = {"tfidf": "TF-IDF", "kea": "KEA", "topicrank": "TopicRank"}
_RUN_TYPES = {"p3mi1": "TF-IDF", "p3mi2": "TopicRank", "p3mi4": "KEA"}
# The first round of TermITH-Eval stored its phrases in alphabetical order.
_SORTED_ROUND = "lina-1:"
# Seven ranked phrases are in alphabetical order once in 5,040 runs.
_SORTED_BY_DESIGN = 7


def _lang(node: Node) -> str:
    return language_code(node.get("xml:lang")) if node.get("xml:lang") else ""


def header_of(node: Node) -> Node:
    return node.first("teiHeader") or Node("teiHeader")


def title_of(header: Node) -> Node | None:
    titles = header.all("fileDesc/titleStmt/title")
    return next((title for title in titles if title.get("type") == "main"), titles[0] if titles else None)


def language_of(header: Node) -> str | None:
    title = title_of(header)
    stated = [
        _lang(title) if title else "",
        *(language_code(node.get("ident")) for node in header.all("profileDesc/langUsage/language")),
        *map(_lang, header.all("profileDesc/abstract")),
    ]
    return next(filter(None, stated), None)


def abstract_of(header: Node, lang: str | None) -> Node | None:
    abstracts = header.all("profileDesc/abstract")
    return next((node for node in abstracts if _lang(node) in (lang, "")), abstracts[0] if abstracts else None)


def paragraphs_of(node: Node) -> str:
    """Blank lines part the blocks. Notes follow the text, so that they break no sentence."""
    notes = [each for each in node.walk() if each.tag == "note"]
    return "\n\n".join(filter(None, (block for part in (node, *notes) for block in _blocks(_as_read(part)))))


def _blocks(node: Node) -> Iterator[str]:
    inline = Node(node.tag, node.attributes)
    has_text = any(isinstance(item, str) and item.strip() for item in node.content)
    has_only_blocks = node.tag in ("abstract", "body", "div") and not has_text
    for item in node.content:
        if isinstance(item, Node) and (has_only_blocks or any(each.tag in _BLOCKS for each in item.walk())):
            yield inline.text
            yield from _blocks(item)
            inline.content = []
        else:
            inline.content.append(item)
    yield inline.text


def _as_read(node: Node) -> Node:
    """Without notes, and with one reading of each choice: the corrected or expanded one."""
    content = [item for item in node.content if isinstance(item, str) or item.tag != "note"]
    if node.tag == "choice":
        content = [*sorted(node.children, key=lambda each: each.tag in ("sic", "abbr", "orig"))[:1]]
    return Node(node.tag, node.attributes, [item if isinstance(item, str) else _as_read(item) for item in content])


def reference_lists(header: Node, lang: str | None) -> list[Node]:
    """Not the subject codes, nor the references' translations."""
    lists = [node for node in header.all("profileDesc/textClass/keywords") if node.get("scheme") != "cc"]
    lang = lang or next(filter(None, map(_lang, lists)), None)
    return [node for node in lists if _lang(node) in (lang, "")]


def own_id(header: Node) -> Node | None:
    return next((node for node in header.all("fileDesc/publicationStmt/idno") if node.get("type") == OWN), None)


def own_group(header: Node) -> Node | None:
    return next((node for node in header.all("profileDesc/textClass/classCode") if node.get("scheme") == OWN), None)


def system_of(header: Node, run_type: str) -> str:
    application = header.first(APPLICATION) or Node("application")
    fields = application.get("ident").split(":")
    if fields[0] == OWN and (label := application.first("label")) and label.text.strip():
        return label.text
    method = fields[2] if len(fields) == 4 else application.get("ident")
    return _SYSTEMS.get(method.lower(), method) or _RUN_TYPES.get(run_type, run_type) or "run"


def is_ranked(header: Node, phrases: Sequence[str]) -> bool:
    application = header.first(APPLICATION) or Node("application")
    if application.get("type") in ("ranked", "unranked"):
        return application.get("type") == "ranked"
    unaccented = [re.sub("[\u0300-\u036f]", "", normalize("NFD", phrase.lower())) for phrase in phrases]
    is_sorted = list(phrases) == sorted(phrases) or unaccented == sorted(unaccented)
    return not (application.get("ident").startswith(_SORTED_ROUND) or (is_sorted and len(phrases) >= _SORTED_BY_DESIGN))


def judge_of(header: Node) -> str:
    authors = [author for author in header.all("fileDesc/titleStmt/author") if author.get("role") == EVALUATOR]
    return next((author.text for author in authors if author.text.strip()), "judge")


def unused(name: str, taken: Sequence[str] | set[str], pattern: str = "{} ({})") -> str:
    """The name, numbered if it is taken."""
    numbered = (pattern.format(name, number) for number in range(2, len(taken) + 3))
    return name if name not in taken else next(other for other in numbered if other not in taken)
