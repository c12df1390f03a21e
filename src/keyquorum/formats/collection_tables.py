"""A collection as a table, with a row per document, per opinion or per phrase."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from tempfile import TemporaryFile
from typing import Any

from keyquorum.documents import Document, Opinion
from keyquorum.errors import DataError
from keyquorum.formats.columns import (
    COLLECTION_ROLES,
    PHRASE_ROLES,
    SEPARATORS,
    names_one_phrase,
    opinion_columns,
    plain_name,
)
from keyquorum.formats.fields import shown
from keyquorum.formats.json_lines import to_json
from keyquorum.formats.reading import DEFAULT_ANNOTATOR
from keyquorum.formats.records import DOCUMENT_KEYS, RunNotCollectionError, document_from_record
from keyquorum.formats.source import FileError, Source
from keyquorum.formats.spool import grouped
from keyquorum.formats.tables import Cell, Table, number, whole_number

LOSES = ("runs", "spans", "types", "phrase details", "opinion extra")

_FIELDS = ("id", "lang", "group", "title", "text")

Record = dict[str, Any]
Phrase = Record | str


class _Layout:
    """What each column of one table means."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = columns = table.columns(COLLECTION_ROLES)
        self.opinion_columns = opinion_columns(table.header, table.reading)
        if "text" not in columns and "annotator" not in columns and not self.opinion_columns:
            raise RunNotCollectionError
        if "annotator" in columns and "keyphrase" not in columns:
            if table.reading.annotator_column:
                raise FileError("There are annotators but no keyphrases. Name their column with --keyphrase-column.")
            self.columns = columns = {role: place for role, place in columns.items() if role != "annotator"}
        per_phrase = "keyphrase" in columns and names_one_phrase(table.header[columns["keyphrase"]])
        if per_phrase:
            details = dict(table.columns(PHRASE_ROLES))
            if not {"start", "end"} <= details.keys():
                details = {role: place for role, place in details.items() if role not in ("start", "end")}
            self.columns = {**details, **columns}
        self.has_many_rows = per_phrase or "annotator" in columns
        self.split = table.splitter(self.columns)
        self._split_own = {name: table.splitter({"keyphrase": at}) for name, at in self.opinion_columns.items()}
        self.others: dict[str, int] = {}
        for position, name in enumerate(table.header):
            if position not in (*self.columns.values(), *self.opinion_columns.values()):
                key = f"original_{name}" if name in DOCUMENT_KEYS else name
                self.others[key if key and key not in self.others else f"{key or 'column'} {position + 1}"] = position

    def cell(self, cells: Sequence[str], role: str) -> str:
        return cells[self.columns[role]] if role in self.columns else ""

    def fields(self, cells: Sequence[str]) -> Record:
        """What a row says about its document, less empty cells."""
        fields = {role: self.cell(cells, role) for role in _FIELDS}
        fields |= {role: fields[role].strip() for role in ("id", "lang", "group")}
        fields |= {name: cells[position] for name, position in self.others.items()}
        return {name: value for name, value in fields.items() if value}

    def phrases(self, cells: Sequence[str]) -> Sequence[Phrase]:
        texts = self.split(self.cell(cells, "keyphrase"))
        if "score" not in self.columns and "start" not in self.columns:
            return texts
        details: Record = {"score": number(self.cell(cells, "score"), "score")}
        start, end = (whole_number(self.cell(cells, role), role) for role in ("start", "end"))
        if start is not None or end is not None:
            details["spans"] = [{"start": start, "end": end}]
        return [{"text": text, **details} for text in texts]

    def opinions(self, cells: Sequence[str]) -> list[Record]:
        """Those in a row that is a whole document. An empty cell is no opinion."""
        found = {name: self._split_own[name](cells[at]) for name, at in self.opinion_columns.items()}
        lists: Mapping[str, Sequence[Phrase]] = found or {DEFAULT_ANNOTATOR: self.phrases(cells)}
        return [{"annotator": name, "keyphrases": phrases} for name, phrases in lists.items() if phrases]

    def whole(self, cells: list[str] | str) -> list[str]:
        return self.table.cells(cells, self.columns.get("text", 0))

    def row(self, cells: list[str] | str) -> tuple[Record, str, Sequence[Phrase]]:
        whole = self.whole(cells)
        return self.fields(whole), self.cell(whole, "annotator").strip(), self.phrases(whole)


def documents_in(table: Table, source: Source) -> Iterator[tuple[str, Document | None]]:
    layout = _Layout(table)
    reading = table.reading
    if layout.has_many_rows:
        yield from _joined_documents(layout, source)
        return
    if layout.opinion_columns and not reading.keyphrase_column:
        owners = ", ".join(map(shown, layout.opinion_columns))
        reading.note("Read", "table", "with a column of keyphrases for each annotator", f"{source.name}: {owners}")
    for place, cells in table.rows:
        document = None
        with reading.record(source.at(place)):
            whole = layout.whole(cells)
            fields = layout.fields(whole)
            if "text" not in fields:
                reading.note("Found no text for", "document", "", source.at(place))
            document = document_from_record({"text": "", **fields, "opinions": layout.opinions(whole)})
        yield place, document


def _keyed_rows(layout: _Layout, source: Source) -> Iterator[tuple[str, Any]]:
    """Each row with the key of its document. A row that names no document continues the one above."""
    key, annotator = None, ""
    spellings: dict[str, str] = {}
    above: tuple[str, Record] | None = None
    for place, cells in layout.table.rows:
        with layout.table.reading.record(source.at(place)):
            fields, own_annotator, phrases = layout.row(cells)
            if "id" in fields or "text" in fields:
                key = f"id {fields['id']}" if "id" in fields else f"text {fields['text']}"
                annotator = ""
            if key is None:
                raise DataError("The row has neither an id nor a text.")
            annotator = own_annotator or annotator
            if (usual := spellings.setdefault(plain_name(annotator), annotator)) != annotator:
                where = f"{source.at(place)}: {shown(annotator)} and {shown(usual)}"
                layout.table.reading.note("Kept apart", "row", "whose annotator is spelled almost like another", where)
            if phrases and not annotator and "annotator" in layout.columns:
                raise DataError("The row has keyphrases but no annotator.")
            # Most rows repeat the text of the row above, which need not be stored again.
            yield key, (place, {} if above == (key, fields) else fields, annotator, phrases)
            above = key, fields


def _joined_documents(layout: _Layout, source: Source) -> Iterator[tuple[str, Document | None]]:
    reading = layout.table.reading
    for rows in grouped(_keyed_rows(layout, source)):
        first_place = rows[0][0]
        record: Record = {}
        opinions: dict[str, list[Phrase]] = {}
        for place, fields, annotator, phrases in rows:
            with reading.record(source.at(place)):
                if "text" in fields and "text" in record and _differ(record["text"], fields["text"]):
                    raise DataError(
                        f"The id {shown(fields['id'])} is repeated, with another text than in {first_place}."
                    )
                if any(record.get(name, value) != value for name, value in fields.items() if name != "text"):
                    reading.note("Kept the first row's value for", "row", "with other details", source.at(place))
                record |= {name: value for name, value in fields.items() if name not in record}
                if annotator or phrases:
                    opinions.setdefault(annotator or DEFAULT_ANNOTATOR, []).extend(phrases)
        if "text" not in record:
            reading.note("Found no text for", "document", "", source.at(first_place))
        document = None
        with reading.record(source.at(first_place)):
            listed = [{"annotator": name, "keyphrases": _merged(phrases)} for name, phrases in opinions.items()]
            document = document_from_record({"text": "", **record, "opinions": listed})
        yield first_place, document


def _differ(text: str, other: str) -> bool:
    return text != other and text.split() != other.split()


def _merged(phrases: list[Phrase]) -> list[Phrase]:
    """Rows that mark one phrase in several places become one phrase with several spans."""
    merged: list[Phrase] = []
    marked: dict[str, Record] = {}
    for phrase in phrases:
        if isinstance(phrase, str) or "spans" not in phrase:
            merged.append(phrase)
        elif (first := marked.setdefault(phrase["text"], phrase)) is not phrase:
            first["spans"] = first["spans"] + phrase["spans"]
        else:
            merged.append(phrase)
    return merged


def joined_phrases(texts: Sequence[str]) -> str:
    """With semicolons, or as a JSON list where those would not be read back the same."""
    marks = (*SEPARATORS, ",", "[")
    if any(not text or text != " ".join(text.split()) or any(mark in text for mark in marks) for text in texts):
        return to_json(list(texts))
    return "; ".join(texts)


def _opinion_cells(opinion: Opinion) -> Record:
    return {"annotator": opinion.annotator, "keyphrases": joined_phrases([p.text for p in opinion.keyphrases])}


def collection_rows(documents: Iterable[Document]) -> Iterator[Sequence[Cell]]:
    """A header, then a row per opinion. The columns are known only at the end, so rows wait in a temporary file."""
    used = {"id": None, "text": None}
    with TemporaryFile("w+", encoding="ascii") as waiting:
        for document in documents:
            cells = {role: value for role in _FIELDS if (value := getattr(document, role)) is not None}
            for name, value in document.extra.items():
                column = f"original_{name}" if name in ("annotator", "keyphrases") else name
                cells[column] = value if value is None or type(value) in (str, int, float) else to_json(value)
            opinions = [_opinion_cells(opinion) for opinion in document.opinions] or [{}]
            used |= dict.fromkeys([*cells, *opinions[0]])
            waiting.write(json.dumps([cells, opinions]) + "\n")
        standard = [name for name in (*_FIELDS, "annotator", "keyphrases") if name in used]
        header = standard + [name for name in used if name not in standard]
        yield header
        waiting.seek(0)
        for line in waiting:
            cells, opinions = json.loads(line)
            for opinion in opinions:
                yield list(map((cells | opinion).get, header))
