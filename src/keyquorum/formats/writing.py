"""Writing a collection or a run in any format, with a warning for what the format cannot hold."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import PurePath
from typing import Any, TypeVar

from keyquorum.documents import Document
from keyquorum.errors import KeyquorumWarning, UsageError
from keyquorum.files import PathLike
from keyquorum.formats.registry import Format, extension_of, format_named, formats_that, formats_with
from keyquorum.formats.target import is_standard_output
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking
from keyquorum.wording import counted

Item = TypeVar("Item", Document, Ranking)

_LOOK_AHEAD = 100


def _phrases(item: Document | Ranking) -> Sequence[Keyphrase]:
    if isinstance(item, Ranking):
        return item.keyphrases
    return [phrase for opinion in item.opinions for phrase in opinion.keyphrases]


def _has_details(phrase: Keyphrase) -> bool:
    return phrase.score is not None or bool(phrase.key or phrase.label or phrase.uri or phrase.extra.keys() - {"type"})


# What a format's LOSES or RANKINGS_LOSE can name: how a warning calls it, and whether a record has it.
PARTS: Mapping[str, tuple[str, Callable[[Any], object]]] = {
    "title": ("titles apart from the text, so they open it", lambda item: item.title),
    "lang": ("languages", lambda item: item.lang),
    "group": ("groups", lambda item: item.group),
    "runs": ("runs and their judgements", lambda item: item.runs),
    "extra": ("keys of your own", lambda item: item.extra),
    "types": ("phrases' types", lambda item: any("type" in phrase.extra for phrase in _phrases(item))),
    "opinion extra": ("opinions' other keys", lambda item: any(opinion.extra for opinion in item.opinions)),
    "spans": ("phrases' positions", lambda item: any(phrase.spans for phrase in _phrases(item))),
    "phrase details": ("phrases' scores, keys or labels", lambda item: any(map(_has_details, _phrases(item)))),
    "phrase extra": ("phrases' other keys", lambda item: any(phrase.extra for phrase in _phrases(item))),
}


def output_format(path: PathLike | None, name: str | None, action: str) -> Format:
    """The format named, or else the extension's. No extension means a folder of .txt and .key files."""
    if name is not None:
        format = format_named(name)
    elif path is None or is_standard_output(path):
        format = format_named("jsonl")
    elif extension := extension_of(PurePath(path)):
        if not formats_with(extension):
            raise UsageError(f"Cannot tell a format from the name {path}. Give --format: {formats_that(action)}.")
        format = formats_with(extension)[-1]
    else:
        format = format_named(
            "key" if action == "write" and PurePath(path).suffix.lower() not in (".gz", ".bz2") else "jsonl"
        )
    if format.part(action) is None:
        what = "A collection" if action == "write" else "A run"
        raise UsageError(f"{what} cannot be written as {format.name}. Choose from {formats_that(action)}.")
    return format


def write_documents(documents: Iterable[Document], path: PathLike | None, format_name: str | None) -> int:
    format = output_format(path, format_name, "write")
    if format_name is None and format.name == "key":
        # Of the formats that are folders, only TEI holds runs and judgements.
        rest = iter(documents)
        first = list(islice(rest, _LOOK_AHEAD))
        documents = chain(first, rest)
        if any(document.runs or "tei" in document.extra for document in first):
            format = format_named("tei")
    return _write(documents, path, format, "write", "LOSES")


def write_rankings(rankings: Iterable[Ranking], path: PathLike | None, format_name: str | None) -> int:
    return _write(rankings, path, output_format(path, format_name, "write_rankings"), "write_rankings", "RANKINGS_LOSE")


def _write(items: Iterable[Item], path: PathLike | None, format: Format, action: str, losses: str) -> int:
    checks = [PARTS[part] for part in format.part(losses) or ()]
    lost: Counter[str] = Counter()
    written = 0

    def watched() -> Iterator[Item]:
        nonlocal written
        for item in items:
            written += 1
            lost.update(what for what, has in checks if has(item))
            yield item

    format.part(action)(watched(), path)
    if lost:
        parts = "; ".join(f"{what} ({counted(count, 'document')})" for what, count in lost.items())
        message = f"The {format.name} format cannot hold {parts}. JSON Lines holds everything."
        warnings.warn(message, KeyquorumWarning, stacklevel=4)
    return written
