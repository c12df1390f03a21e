"""A .key file has one annotator's phrases for the text of the same name."""

from collections.abc import Iterable

from keyquorum.documents import Document
from keyquorum.files import PathLike
from keyquorum.formats.columns import split_keyphrases
from keyquorum.formats.folders import annotator_folder, file_name, write_new
from keyquorum.formats.json_lines import to_json
from keyquorum.formats.marks import whole_text
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source
from keyquorum.formats.target import new_folder
from keyquorum.keyphrases import Keyphrase

LOSES = ("title", "lang", "group", "runs", "extra", "spans", "types", "phrase details", "opinion extra")


def _phrases(content: str, separator: str | None) -> list[str]:
    """A phrase a line, unless there are enough semicolons for the lines to be a wrapped list."""
    lines = [line for line in content.splitlines() if line.strip()]
    if separator is None and content.count(";") < len(lines) - 1:
        return [" ".join(line.split()) for line in lines]
    if separator is None:
        return split_keyphrases(content, commas=False)
    return [phrase for line in lines for phrase in split_keyphrases(line, separator)]


def read_keyphrases(source: Source, document: Document, reading: Reading) -> list[Keyphrase]:
    phrases = _phrases(source.text(reading.encoding), reading.keyphrase_separator)
    if len(phrases) == 1 and phrases[0].count(",") > 1:
        reading.note("Took", "line", "with commas for one phrase (see --keyphrase-separator)", source.name)
    return [Keyphrase(text) for text in phrases]


def _content(texts: list[str]) -> str:
    lines = "".join(f"{text}\n" for text in texts)
    return lines if _phrases(lines, None) == texts else to_json(texts) + "\n"


def write(documents: Iterable[Document], path: PathLike | None) -> None:
    losses = Reading()
    with new_folder(path) as root:
        for document in documents:
            name = file_name(document.id or "", losses)
            write_new(root / f"{name}.txt", whole_text(document))
            for opinion in document.opinions:
                folder = annotator_folder(root, opinion.annotator, losses)
                write_new(folder / f"{name}.key", _content([phrase.text for phrase in opinion.keyphrases]))
    losses.report()
