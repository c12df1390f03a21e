"""The file formats. A new one is a module in this package and a line in `FORMATS`.

A module is imported on first use and defines those of these that it can:

    read(source, reading) -> Iterator[tuple[str, Document | None]]      with places such as "line 3"; None if skipped
    read_rankings(source, reading) -> Iterator[tuple[str, Ranking]]
    read_keyphrases(source, document, reading) -> list[Keyphrase] | None   for a file of one opinion on a text
    sections(source, reading, size) -> Iterator[Section] | None         parts for workers, if the file can be cut
    recognises(opening: str) -> bool                                    where formats share an extension
    write(documents, path), with LOSES                                  see `writing.PARTS`
    write_rankings(rankings, path), with RANKINGS_LOSE
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import Any, Literal

from keyquorum.documents import Document
from keyquorum.errors import UsageError
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source


@dataclass(frozen=True, slots=True)
class Format:
    """`holds` says what one file is: many documents, one document, one opinion, or documents to be joined by id
    with other annotators' copies."""

    name: str
    module: str
    extensions: tuple[str, ...]
    holds: Literal["documents", "document", "opinion", "annotator"] = "documents"

    def part(self, name: str) -> Any:
        """A function or constant of the format's module, or None."""
        return getattr(import_module(f"keyquorum.formats.{self.module}"), name, None)


@dataclass(frozen=True, slots=True)
class Section:
    """A part of a file that another process can read: `read` pickles, and works like its format's own."""

    read: Callable[[Source, Reading], Iterator[tuple[str, Document | None]]]
    records_before: int = 0
    opens_file: bool = True


# Of formats that share an extension, the first that recognises a file reads it, and the last is the one written.
# The empty extension stands for standard input too.
FORMATS = (
    Format("label-studio", "label_studio", (".json", ".jsonl", ""), holds="annotator"),
    Format("doccano", "doccano", (".jsonl", ".json", ""), holds="annotator"),
    Format("json", "json_array", (".json", ".jsonl", "")),
    Format("jsonl", "json_lines", (".jsonl", ".ndjson", "")),
    Format("csv", "delimited", (".csv",)),
    Format("tsv", "tsv", (".tsv", ".tab")),
    Format("xlsx", "xlsx", (".xlsx", ".xlsm")),
    Format("parquet", "parquet", (".parquet", ".pq")),
    Format("wikipedia", "wikipedia", (".xml", "")),
    Format("tei", "tei", (".xml", ".tei", "")),
    Format("text", "plain_text", (".txt", ".text", ""), holds="document"),
    Format("markdown", "markdown", (".md", ".markdown"), holds="document"),
    Format("html", "web_page", (".html", ".htm", ".xhtml"), holds="document"),
    Format("pdf", "pdf", (".pdf",), holds="document"),
    Format("docx", "word", (".docx",), holds="document"),
    Format("key", "key_files", (".key", ".keys"), holds="opinion"),
    Format("brat", "brat", (".ann",), holds="opinion"),
)

_ALIASES = {
    "txt": "text",
    "md": "markdown",
    "labelstudio": "label-studio",
    "ndjson": "jsonl",
    "folder": "key",
    "xml": "tei",
    "htm": "html",
    "mediawiki": "wikipedia",
}
# Wikimedia names the parts of a large dump like pages-articles1.xml-p1p41242.bz2.
_PAGE_RANGE = re.compile(r"(?<=\.xml)-p\d+p\d+$")


def format_named(name: str) -> Format:
    wanted = name.lower().removesuffix(".gz").lstrip(".").replace("_", "-")
    for format in FORMATS:
        if format.name == _ALIASES.get(wanted, wanted):
            return format
    raise UsageError(f"There is no format {name!r}. Choose from {', '.join(format.name for format in FORMATS)}.")


def formats_with(extension: str) -> list[Format]:
    return [format for format in FORMATS if extension in format.extensions]


def formats_that(action: str) -> str:
    """The names of the formats whose modules define `action`, for a message."""
    return ", ".join(format.name for format in FORMATS if format.part(action))


def without_gz(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2") else path


def extension_of(path: PurePath) -> str:
    return _PAGE_RANGE.sub("", without_gz(path).suffix.lower())


def stem_of(path: PurePath) -> str:
    return without_gz(path).stem
