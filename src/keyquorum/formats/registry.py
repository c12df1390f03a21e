"""The file formats. A new one is a module in this package and a line in `FORMATS`.

A module is imported on first use and defines those of these that it can:

    read(source, reading) -> Iterator[tuple[str, Document | None]]      with places such as "line 3"; None if skipped
    read_rankings(source, reading) -> Iterator[tuple[str, Ranking]]
    read_keyphrases(source, document, reading) -> list[Keyphrase] | None   for a file of one opinion on a text
    recognises(opening: str) -> bool                                    where formats share an extension
    write(documents, path), with LOSES                                  see `writing.PARTS`
    write_rankings(rankings, path), with RANKINGS_LOSE
"""

from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import Any, Literal

from keyquorum.errors import UsageError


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
    Format("tei", "tei", (".xml", ".tei", "")),
    Format("text", "plain_text", (".txt", ".text", ""), holds="document"),
    Format("markdown", "markdown", (".md", ".markdown"), holds="document"),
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
}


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
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def extension_of(path: PurePath) -> str:
    return without_gz(path).suffix.lower()


def stem_of(path: PurePath) -> str:
    return without_gz(path).stem
