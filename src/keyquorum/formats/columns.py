"""Finding a table's header and what its columns mean, and splitting a cell of keyphrases."""

import ast
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from numbers import Real

from keyquorum.formats.reading import Reading
from keyquorum.text.languages import LANGUAGES

Columns = Mapping[str, int]
"""The position of the column that plays each role."""

# In order of preference, written as `plain_name` leaves them.
_ONE_PHRASE = "keyphrase keyword phrase term tag motcle trefwoord sleutelwoord"
_PHRASES = "keyphrases keywords phrases terms tags motscles motsclefs trefwoorden sleutelwoorden"
_PHRASES_IN_EXPORTS = "authorkeywords manualtags"
_NAMES = {
    "text": "text fulltext body bodytext content contents articletext texte contenu tekst inhoud "
    "abstract abstractnote article artikel resume samenvatting summary description",
    "title": "title headline titre titel kop heading documenttitle articletitle",
    "id": "id docid documentid articleid textid identifier identifiant doc document filename file",
    "lang": "lang language langue taal",
    "group": "group groupe groep",
    "annotator": "annotator annotatorid annotateur annotatornaam rater coder indexer tagger worker workerid",
    "keyphrase": f"{_PHRASES} {_PHRASES_IN_EXPORTS} {_ONE_PHRASE}",
}
_PER_PHRASE = {"rank": "rank rang", "score": "score weight", "start": "start startoffset", "end": "end endoffset"}
_RUN_ONLY = {"system": "system", "key": "key", "label": "label", "uri": "uri"}

COLLECTION_ROLES = {role: names.split() for role, names in _NAMES.items()}
PHRASE_ROLES = {role: names.split() for role, names in _PER_PHRASE.items()}
RUN_ROLES = {role: COLLECTION_ROLES[role] for role in ("id", "lang", "keyphrase")}
RUN_ROLES |= {role: names.split() for role, names in (_PER_PHRASE | _RUN_ONLY).items()}
SCORE_ROLES = {
    "id": RUN_ROLES["id"],
    "system": ["system", "run"],
    "phrase": ["phrase", "keyphrase"],
    "reference": ["reference"],
    "score": ["score", "value"],
}

_PHRASES_WORD = re.compile(r"[\W_]*(?:key[ _-]?(?:phrases|words)|mots[ _-]?cl[eé]f?s|trefwoorden)[\W_]*", re.IGNORECASE)
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_NUMPY_NUMBER = re.compile(r"np\.float\d+\(([^()]*)\)")

SEPARATORS = (";", "|", "\n")


@lru_cache(maxsize=256)
def plain_name(name: str) -> str:
    """A column's name without case, accents, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name[:100]).casefold())


def names_one_phrase(name: str) -> bool:
    return plain_name(name) in _ONE_PHRASE.split()


def named_columns(reading: Reading) -> dict[str, str]:
    named = {
        "text": reading.text_column,
        "title": reading.title_column,
        "id": reading.id_column,
        "keyphrase": reading.keyphrase_column,
        "annotator": reading.annotator_column,
    }
    return {role: name for role, name in named.items() if name is not None}


def find_columns(header: Sequence[str], roles: Mapping[str, Sequence[str]], named: Mapping[str, str]) -> Columns:
    """Give each role the column that the user named, or else the first of its usual names that is free."""
    plain = [plain_name(name) for name in header]
    columns: dict[str, int] = {}
    for role, name in named.items():
        if name in header:
            columns[role] = header.index(name)
        elif plain_name(name) and plain_name(name) in plain:
            columns[role] = plain.index(plain_name(name))
    for role, names in roles.items():
        free = [plain.index(name) for name in names if name in plain and plain.index(name) not in columns.values()]
        if free and role not in named:
            columns[role] = free[0]
    return columns


def opinion_columns(header: Sequence[str], reading: Reading) -> Columns:
    """Each annotator's column, where there are several: listed by the user, or named like "keyphrases_anna"."""
    taken = find_columns(header, COLLECTION_ROLES, named_columns(reading))
    if taken.keys() & {"keyphrase", "annotator"}:
        return {}
    if reading.keyphrase_column:
        listed = {name.strip(): name.strip() for name in reading.keyphrase_column.split(",")}
        positions = list(found.values()) if len(found := find_columns(header, {}, listed)) == len(listed) else []
    else:
        positions = [at for at, name in enumerate(header) if _PHRASES_WORD.search(name[:100])]
        positions = [at for at in positions if _owner(header[at]) not in (header[at].strip(), *LANGUAGES)]
    owners = {_owner(header[at]): at for at in positions if at not in taken.values()}
    return owners if 1 < len(owners) == len(positions) else {}


def _owner(column: str) -> str:
    """What a short name has before or after its word for keyphrases."""
    parts = [part for part in _PHRASES_WORD.split(column[:100]) if part]
    return parts[0].strip(" ()[]") if len(parts) == 1 and len(parts[0].split()) <= 3 else column.strip()


def is_scored_pair(value: object) -> bool:
    """Other tools give (phrase, score). Their order is kept and their scores are not: YAKE's are better when lower."""
    return isinstance(value, list | tuple) and len(value) == 2 and isinstance(value[1], Real)


def _listed(cell: str) -> list[str] | None:
    """A list as JSON writes it, or as pandas does."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    # NumPy writes no commas, and Python would join its strings into one.
    if not _STRING.sub("", cell[1:-1]).strip():
        cell = f"[{', '.join(_STRING.findall(cell))}]"
    for parse, written in ((json.loads, cell), (ast.literal_eval, _NUMPY_NUMBER.sub(r"\1", cell))):
        try:
            values = parse(written)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            continue
        if isinstance(values, list):
            texts = [value[0] if is_scored_pair(value) else value for value in values]
            if all(isinstance(text, str) for text in texts):
                return texts
    return None


def split_keyphrases(cell: str, separator: str | None = None, *, commas: bool = True) -> list[str]:
    """Split at the user's separator, or else at the first of `SEPARATORS` that the cell has, or else at commas."""
    cell = cell.strip()
    if separator is None and (listed := _listed(cell)) is not None:
        return listed
    separator = separator or next((mark for mark in SEPARATORS if mark in cell), "," if commas else ";")
    return [phrase for part in cell.split(separator) if (phrase := " ".join(part.split()))]
