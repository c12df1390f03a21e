"""doccano's export of a sequence labelling project: a file for each annotator, with offsets in UTF-16 units."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from keyquorum.documents import Document, Opinion
from keyquorum.errors import DataError, UsageError
from keyquorum.files import PathLike
from keyquorum.formats import json_array, json_lines
from keyquorum.formats.fields import as_name, shown
from keyquorum.formats.folders import file_name
from keyquorum.formats.marks import Ruler, joined, offsets, placed, whole_text
from keyquorum.formats.reading import DEFAULT_ANNOTATOR, Reading
from keyquorum.formats.records import document_from_record
from keyquorum.formats.registry import extension_of, stem_of
from keyquorum.formats.source import Source
from keyquorum.formats.target import is_standard_output, new_folder, open_text
from keyquorum.keyphrases import Keyphrase

LOSES = ("title", "runs", "phrase details", "opinion extra")

_MARK_KEYS = ("label", "labels", "entities", "annotations")
_OWN_KEYS = (*_MARK_KEYS, "Comments", "relations", "username", "annotation_approver")
_SIGNS = re.compile(
    r'"labels?":\s*\[\s*\[\s*\d+\s*,\s*\d+\s*,|"(?:entities|annotations)":\s*\[\s*\{[^{}]*"start_offset"'
    r'|"(?:label|relations)":\s*\[\],\s*"Comments"|"data":\s*"(?:[^"\\]|\\.)*+",\s*"label":\s*\[\]'
)
_UNLABELLED = "unknown"  # What doccano calls the file of texts that nobody marked.


def recognises(opening: str) -> bool:
    is_json = json_lines.recognises(opening) or json_array.recognises(opening)
    return is_json and '"opinions"' not in opening and bool(_SIGNS.search(opening))


def _mark(item: Any, ruler: Ruler) -> Keyphrase | None:
    if isinstance(item, dict):
        item = [item.get("start_offset"), item.get("end_offset"), item.get("label")]
    if not isinstance(item, list) or len(item) != 3:
        raise DataError(f"A label must be [start, end, type], not {shown(item)}. Export a sequence labelling project.")
    start, end = map(ruler.from_utf16, offsets(item[0], item[1]))
    if not 0 <= start <= end <= len(ruler.text):
        raise DataError(f"The label {shown(item)} is outside the text's {ruler.to_utf16(len(ruler.text))} characters.")
    span = ruler.span(start, end)
    return ruler.phrase(span, item[2]) if span else None


def _document(record: Any, annotator: str, reading: Reading, where: str) -> Document:
    if not isinstance(record, dict):
        raise DataError(f"A record must be a JSON object, not {shown(record)}.")
    fields = {key: value for key, value in record.items() if key not in _OWN_KEYS}
    for old, new in (("data", "text"), ("doc_id", "id")):
        if old in fields and new not in fields:
            fields[new] = fields.pop(old)
    document = document_from_record(json_lines.with_standard_keys(fields, reading))
    annotator = as_name(record.get("username"), "username") or annotator
    ruler = Ruler(document.text)
    items: Any = next((record[key] for key in _MARK_KEYS if record.get(key)), [])
    marks: dict[str, list[Keyphrase]] = {}
    for item in items if isinstance(items, list) else [items]:
        user = as_name(item.get("user"), "user") if isinstance(item, dict) else None
        if mark := _mark(item, ruler):
            marks.setdefault(user or annotator, []).append(mark)
            if ruler.cuts_word(mark.spans[0]):
                reading.note("Kept", "mark", "with an end inside a word", f"{where}: {shown(mark.text)}")
        else:
            reading.leave_out("mark", "on nothing but white space", where)
    if not marks and annotator != _UNLABELLED:
        if reading.keep_empty_opinions:
            marks[annotator] = []
        else:
            reading.leave_out("empty opinion", "that may mean never seen (see --keep-empty-opinions)", where)
    return replace(document, opinions=[Opinion(name, joined(found)) for name, found in marks.items()])


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    annotator = stem_of(source.path) if source.path else DEFAULT_ANNOTATOR
    syntax = json_array if json_array.recognises(source.opening(reading.encoding)) else json_lines
    for place, record in syntax.records(source, reading):
        if record is not None:
            with reading.record(source.at(place)):
                yield place, _document(record, annotator, reading, source.at(place))


def _lines(documents: Iterable[Document], losses: Reading) -> Iterator[tuple[str, str]]:
    """Each annotator's line for each document."""
    for document in documents:
        ruler = Ruler(whole_text(document))
        record = replace(document, text=ruler.text, title=None, opinions=(), runs=()).to_dict()
        labels = {
            opinion.annotator: [
                [ruler.to_utf16(start), ruler.to_utf16(end), type]
                for start, end, type in placed(document, opinion, losses)
            ]
            for opinion in document.opinions
        }
        for annotator, marks in (labels or {_UNLABELLED: []}).items():
            own = {key: value for key, value in record.items() if key not in _OWN_KEYS}
            yield annotator, json_lines.to_json({**own, "label": marks, "Comments": []}) + "\n"


def write(documents: Iterable[Document], path: PathLike | None) -> None:
    """A folder with a file for each annotator or, where the name has an extension, one annotator's file."""
    losses = Reading()
    if path is None or is_standard_output(path) or extension_of(PurePath(path)):
        annotators = set()
        with open_text(path) as stream:
            for annotator, line in _lines(documents, losses):
                annotators |= {annotator} - {_UNLABELLED}
                if len(annotators) > 1:
                    raise UsageError("A doccano file holds one annotator's marks. Give a folder's name as the output.")
                stream.write(line)
    else:
        with new_folder(path) as root:
            for annotator, line in _lines(documents, losses):
                with (root / f"{file_name(annotator, losses)}.jsonl").open("ab") as file:
                    file.write(line.encode("utf-8", "backslashreplace"))
    losses.report()
