"""Label Studio's JSON and JSON-MIN exports. Only submitted work counts."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from keyquorum.documents import Document, Opinion
from keyquorum.errors import DataError
from keyquorum.files import PathLike
from keyquorum.formats import json_array, json_lines
from keyquorum.formats.columns import COLLECTION_ROLES, find_columns, split_keyphrases
from keyquorum.formats.fields import as_name, shown
from keyquorum.formats.marks import Ruler, joined, offsets, type_of, unplaced
from keyquorum.formats.reading import DEFAULT_ANNOTATOR, Reading
from keyquorum.formats.records import document_from_record
from keyquorum.formats.source import Source
from keyquorum.keyphrases import Keyphrase

LOSES = ("runs", "phrase details", "opinion extra")

_TASK = re.compile(r'"(?:annotations|completions|predictions)":\s*\[')
_DATA = re.compile(r'"data":\s*\{')
_MINIMAL_KEYS = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")

Record = dict[str, Any]


def recognises(opening: str) -> bool:
    if '"opinions"' in opening or not (json_array.recognises(opening) or json_lines.recognises(opening)):
        return False
    is_full = _TASK.search(opening) and (_DATA.search(opening) or '"completed_by"' in opening)
    is_minimal = '"annotation_id"' in opening and '"annotator"' in opening
    return is_minimal or (bool(is_full) and not _is_our_own(opening))


def _is_our_own(opening: str) -> bool:
    """A task keeps its text in "data". A collection or a run may have keys of its own with a task's names."""
    try:
        first, _ = json.JSONDecoder().raw_decode(opening, opening.index("{"))
    except (ValueError, RecursionError):
        return False
    return "text" in first or "keyphrases" in first


def _object(value: Any, what: str) -> Record:
    if not isinstance(value, dict):
        raise DataError(f"{what} must be a JSON object, not {shown(value)}.")
    return value


def _objects(record: Record, key: str) -> list[Record]:
    values = record.get(key) or []
    if not isinstance(values, list):
        raise DataError(f'"{key}" must be a list, not {shown(values)}.')
    return [_object(value, f'An item of "{key}"') for value in values]


def _is_marks(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) and "start" in item for item in value)


def _from_minimal(record: Record, reading: Reading) -> Record:
    """JSON-MIN has a flat record for each annotation, and does not say whether one without marks was skipped."""
    marks = {key: value for key, value in record.items() if _is_marks(value)}
    results = [{"value": mark} for found in marks.values() for mark in found]
    data = {key: value for key, value in record.items() if key not in marks and key not in _MINIMAL_KEYS}
    if reading.keyphrase_column and (typed := data.pop(reading.keyphrase_column, None)):
        results.append({"value": {"text": typed if isinstance(typed, list) else [typed]}})
    is_seen = bool(results) or reading.keep_empty_opinions
    annotation = {"completed_by": record.get("annotator"), "result": results, "was_cancelled": not is_seen}
    return {"data": data, "annotations": [annotation] if record.get("annotation_id") else []}


def _bare_document(task: Record, reading: Reading) -> Document:
    data = json_lines.with_standard_keys(_object(task["data"], '"data"'), reading)
    if "text" not in data:
        strings = [key for key, value in data.items() if isinstance(value, str)]
        position = find_columns(strings, COLLECTION_ROLES, {}).get("text", 0 if len(strings) == 1 else None)
        if position is not None:
            data["text"] = data.pop(strings[position])
    return document_from_record({"id": task.get("id"), **data})


def _annotator(annotation: Record) -> str:
    user = annotation.get("completed_by")
    name = user.get("email") or user.get("id") if isinstance(user, dict) else user
    return as_name(annotation.get("created_username") if name is None else name, "completed_by") or DEFAULT_ANNOTATOR


def _phrases(result: Record, rulers: Mapping[str, Ruler], reading: Reading, where: str) -> list[Keyphrase]:
    value = _object(result.get("value", {}), '"value"')
    quote, types = value.get("text"), value.get("labels")
    type = types[0] if isinstance(types, list) and types else None
    if "start" not in value and isinstance(quote, list) and all(isinstance(entry, str) for entry in quote):
        separator = reading.keyphrase_separator
        return [unplaced(text) for entry in quote for text in split_keyphrases(entry, separator, commas=False)]
    if "start" not in value or isinstance(quote, list) or result.get("type") not in (None, "labels", "hypertextlabels"):
        reading.leave_out("result", "that is neither a marked passage nor typed text", where)
        return []
    if isinstance(value["start"], str) and isinstance(quote, str):  # In HTML, positions are paths to elements.
        return [unplaced(quote, type)]
    start, end = offsets(value["start"], value.get("end"))
    ruler = rulers["title" if result.get("to_name") == "title" and rulers["title"].text else "text"]
    if isinstance(quote, str):
        return ruler.checked(start, end, quote, type, reading, where)
    if span := ruler.span(start, end):
        return [ruler.phrase(span, type)]
    raise DataError(f"The mark from {start} to {end} is outside the text.")


def _document(record: Any, reading: Reading, where: str) -> Document:
    task = _object(record, "A task")
    if not isinstance(task.get("data"), dict):
        task = _from_minimal(task, reading)
    document = _bare_document(task, reading)
    for key, noun in (("drafts", "draft"), ("predictions", "prediction")):
        for _ in task[key] if isinstance(task.get(key), list) else ():
            reading.leave_out(noun, "", where)
    rulers = {"text": Ruler(document.text), "title": Ruler(document.title or "", "title")}
    opinions: dict[str, Opinion] = {}
    annotations = _objects(task, "annotations") or _objects(task, "completions")
    for annotation in sorted(annotations, key=lambda work: str(work.get("updated_at") or work.get("created_at") or "")):
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            reading.leave_out("cancelled annotation", "", where)
            continue
        if (annotator := _annotator(annotation)) in opinions:
            reading.leave_out("earlier annotation", "by someone who submitted another", where)
        marks = [mark for result in _objects(annotation, "result") for mark in _phrases(result, rulers, reading, where)]
        opinions[annotator] = Opinion(annotator, joined(marks))
    return replace(document, opinions=list(opinions.values()))


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document | None]]:
    for place, record in json_array.records(source, reading):
        if record is not None:
            with reading.record(source.at(place)):
                yield place, _document(record, reading, source.at(place))


def _results(document: Document, opinion: Opinion) -> Iterator[Record]:
    for phrase in opinion.keyphrases:
        for span in phrase.spans:
            value = {"start": span.start, "end": span.end, "text": document.quote(span), "labels": [type_of(phrase)]}
            control = "label" if span.field == "text" else "title_label"
            yield {"type": "labels", "from_name": control, "to_name": span.field, "value": value}
    if typed := [phrase.text for phrase in opinion.keyphrases if not phrase.spans]:
        entries = [t if split_keyphrases(t, commas=False) == [t] else json_lines.to_json([t]) for t in typed]
        yield {"type": "textarea", "from_name": "keyphrases", "to_name": "text", "value": {"text": entries}}


def _annotation(document: Document, opinion: Opinion) -> Record:
    """An import refuses a `completed_by` that is not a member, and takes work for ground truth unless told."""
    name = opinion.annotator
    author = {"completed_by": {"email": name}} if "@" in name else {"created_username": name}
    return {**author, "ground_truth": False, "result": list(_results(document, opinion))}


def _task(document: Document) -> Record:
    annotations = [_annotation(document, opinion) for opinion in document.opinions]
    return {"data": replace(document, opinions=(), runs=()).to_dict(), "annotations": annotations}


def write(documents: Iterable[Document], path: PathLike | None) -> None:
    json_array.write_array(map(_task, documents), path)
