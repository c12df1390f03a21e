"""brat's standoff format: an .ann file has one annotator's marks in the text of the same name."""

import re
from collections.abc import Iterable, Iterator

from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.files import PathLike
from keyquorum.formats.folders import annotator_folder, file_name, write_new
from keyquorum.formats.marks import DEFAULT_TYPE, Ruler, joined, placed, unplaced, whole_text
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source
from keyquorum.formats.target import new_folder
from keyquorum.keyphrases import Keyphrase

LOSES = ("title", "lang", "group", "runs", "extra", "phrase details", "opinion extra")

_MARK = re.compile(r"T\S*\s+(\S+) (\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:\s(.*))?")
_OTHER = re.compile(r"(?:[REAMN#]\d\S*|[*#])\s")
_ONE_LINE = re.compile(r"\S(?:[^\r\n\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def _marks(line: str, ruler: Ruler, reading: Reading, where: str) -> list[Keyphrase]:
    match = _MARK.fullmatch(line)
    if match is None:
        raise DataError("This is not a brat annotation, which looks like: T1<tab>Type 0 5<tab>quote.")
    type, ends = match[1], [int(number) for number in re.findall(r"\d+", match[2])]
    covered = " ".join(ruler.text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True))
    quote = match[3] or covered
    # A mark across a line break is stored in fragments, yet is one passage. With words left out it is not.
    if len(ends) > 2 and not ruler.span_quoting(ends[0], ends[-1], quote) and quote.split() == covered.split():
        return [unplaced(quote, type)] if quote.strip() else []
    return ruler.checked(ends[0], ends[-1], quote, type, reading, where)


def read_keyphrases(source: Source, document: Document, reading: Reading) -> list[Keyphrase] | None:
    """None for a text that may never have been seen: brat needs an empty .ann file for each before work starts."""
    ruler = Ruler(document.text)
    marks: list[Keyphrase] = []
    for number, line in enumerate(re.split(r"\r\n|\r|\n", source.text(reading.encoding)), start=1):
        where = source.at(f"line {number}")
        if _OTHER.match(line.lstrip()):
            reading.leave_out("brat annotation", "of other kinds (relations, attributes, notes)", where)
        elif line.strip():
            with reading.record(where):
                marks += _marks(line.strip(), ruler, reading, where)
    if not marks and not reading.keep_empty_opinions:
        reading.leave_out("empty opinion", "that may mean never seen (see --keep-empty-opinions)", source.name)
        return None
    return joined(marks)


def _lines(text: str, marks: Iterable[tuple[int, int, str]]) -> Iterator[str]:
    for number, (start, end, type) in enumerate(marks, start=1):
        if fragments := list(_ONE_LINE.finditer(text, start, end)):
            ends = ";".join(f"{fragment.start()} {fragment.end()}" for fragment in fragments)
            yield f"T{number}\t{type} {ends}\t{' '.join(fragment[0] for fragment in fragments)}\n"


def write(documents: Iterable[Document], path: PathLike | None) -> None:
    """A folder for each annotator, with its own copy of the texts, as brat needs."""
    losses = Reading()
    types = {DEFAULT_TYPE}
    with new_folder(path) as root:
        for document in documents:
            name, text = file_name(document.id or "", losses), whole_text(document)
            files = {} if document.opinions else {root: ""}
            for opinion in document.opinions:
                found = placed(document, opinion, losses)
                marks = [(start, end, re.sub(r"[^\w-]", "_", type)) for start, end, type in found]
                types.update(type for *_, type in marks)
                files[annotator_folder(root, opinion.annotator, losses)] = "".join(_lines(text, marks))
            for folder, annotations in files.items():
                write_new(folder / f"{name}.txt", text)
                write_new(folder / f"{name}.ann", annotations)
        sections = ["[entities]", *sorted(types), "[relations]", "[events]", "[attributes]", ""]
        write_new(root / "annotation.conf", "\n".join(sections))
    losses.report()
