"""Bringing documents and runs into a panel, while it serves."""

import hashlib
import json
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

from django.db import connection

from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.formats.records import document_from_record
from keyquorum.judged import JudgedRun
from keyquorum.runs import Run
from keyquorum.text.detection import document_language
from keyquorum.text.display import printable
from keyquorum.text.keys import words
from keyquorum.text.languages import language_code, supported_languages
from keyquorum.web.panel.models import Job, Kind, Text
from keyquorum.web.panel.passages import Passage
from keyquorum.web.panel.placement import Placements
from keyquorum.web.panel.tasks.base import Json, texts_of
from keyquorum.web.panel.transactions import writing
from keyquorum.wording import counted, warn

_HEADING_LENGTH = 120
_BATCH_DOCUMENTS = 100
_BATCH_BYTES = 1_000_000
# Longer than the longest sleep of a SQLite writer that waits for the lock, so that annotators get their turn.
_PAUSE_SECONDS = 0.11


@dataclass(slots=True)
class Imported:
    documents: int = 0
    known_documents: int = 0
    runs: int = 0

    def __str__(self) -> str:
        runs = f" and {counted(self.runs, 'set')} of phrases to judge" if self.runs else ""
        known = f" Already in the panel: {counted(self.known_documents, 'document')}." if self.known_documents else ""
        return f"Added {counted(self.documents, 'document')}{runs}.{known}"


def add(
    documents: Iterable[Document],
    runs: Sequence[Run] = (),
    *,
    lang: str | None = None,
    top: int | None = None,
    id_prefix: str = "",
) -> Imported:
    """Check everything first, so that bad input adds nothing. Then write in short turns.

    What the panel already has is passed over, so an import that was interrupted can simply be run again.
    """
    imported, placements = Imported(), Placements()
    lang = _checked_language(lang) if lang else None
    waiting = _by_document(runs, top, id_prefix)
    unmatched = {run.name: len(run) for run in runs}
    with tempfile.TemporaryFile("w+", encoding="ascii") as staged:
        for document in _with_runs(documents, waiting, id_prefix, placements):
            if lang:
                document = replace(document, lang=lang)
            print(json.dumps(_prepared(document, imported)), file=staged)
        for id in list(waiting):
            if text := Text.objects.filter(id_hash=id_hash(id)).first():
                placements.note(document_from_record(text.record), waiting[id])
                additions = [run.to_dict() for run in waiting.pop(id)]
                _new_runs(text.record, additions)
                print(json.dumps({"id_hash": text.id_hash, "runs": additions}), file=staged)
        placements.check()
        _report_unmatched(waiting, unmatched)
        staged.seek(0)
        for number, batch in enumerate(_batches(staged)):
            if number and not connection.in_atomic_block:
                time.sleep(_PAUSE_SECONDS)
            with writing():
                _store(batch, imported)
    return imported


def id_hash(id: str) -> str:
    """Ids can be longer, and hold stranger characters, than a database index allows."""
    return hashlib.sha256(id.encode(errors="surrogatepass")).hexdigest()


def _checked_language(name: str) -> str:
    """People can mark phrases in any language, but a slip of the keys would stay in the panel and its exports."""
    code = language_code(name)
    if not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
        raise UsageError(
            f"{name!r} is not a language code. Give one of {supported_languages()}, or another ISO 639 code."
        )
    return code


def _by_document(runs: Sequence[Run], top: int | None, id_prefix: str) -> dict[str, list[JudgedRun]]:
    names = [run.name for run in runs]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Two runs are called {repeated[0]!r}. A run is named by its file, so rename one.")
    waiting: dict[str, list[JudgedRun]] = {}
    for run in runs:
        for ranking in run:
            judged = JudgedRun(system=run.name, keyphrases=ranking.keyphrases[:top], ranked=ranking.ranked)
            waiting.setdefault(id_prefix + ranking.id, []).append(judged)
    return waiting


def _with_runs(
    documents: Iterable[Document], waiting: dict[str, list[JudgedRun]], prefix: str, placements: Placements
) -> Iterator[Document]:
    for document in documents:
        id = f"{prefix}{document.id}"
        offered = waiting.pop(id, [])
        placements.note(document, offered)
        new = _new_runs(document.to_dict(), [run.to_dict() for run in offered]) if offered else []
        fresh = {run["system"] for run in new}
        yield replace(document, id=id, runs=[*document.runs, *(run for run in offered if run.system in fresh)])


def _report_unmatched(waiting: dict[str, list[JudgedRun]], sizes: dict[str, int]) -> None:
    for name, size in sizes.items():
        ids = [id for id, runs in waiting.items() if any(run.system == name for run in runs)]
        if not size:
            raise DataError(f"The run {name!r} is empty.")
        if len(ids) == size:
            raise DataError(f"The run {name!r} is for other documents: none has its id {ids[0]!r}, nor any other.")
        if ids:
            message = (
                f"Left out {counted(len(ids), 'line')} of the run {name!r} with an unknown id, such as {ids[0]!r}."
            )
            warn(message)


def _prepared(document: Document, imported: Imported) -> Json:
    record = document.to_dict()
    runs, id = record.pop("runs", []), record["id"]
    entry = {"id_hash": id_hash(id), "runs": runs}
    if known := Text.objects.filter(id_hash=entry["id_hash"]).first():
        _check_same(known.record, record)
        _new_runs(known.record, runs)
        imported.known_documents += 1
        return entry
    lang = document_language(document).code
    passage = Passage.tokenised(document.title or "", document.text, lang)
    opening = " ".join((document.title or document.text)[:400].split())
    fields = {
        "label": printable(id[:200]),
        "heading": printable(opening if len(opening) <= _HEADING_LENGTH else opening[: _HEADING_LENGTH - 1] + "…"),
        "lang": printable(lang[:20]),
        "words": len(words(passage.title)) + len(words(passage.text)),
        "title_tokens": passage.title_tokens,
        "record": record,
    }
    return {**entry, "fields": fields, "offsets": passage.offsets.hex()}


def _check_same(known: Json, offered: Json) -> None:
    if (known["text"], known.get("title") or "") != (offered["text"], offered.get("title") or ""):
        raise DataError(
            f"The panel already has a different document with the id {offered['id']!r}, and texts never change. "
            "Give the new documents ids of their own, for example with --id-prefix week2-."
        )


def _new_runs(record: Json, offered: list[Json]) -> list[Json]:
    known = {run["system"]: texts_of(run["keyphrases"]) for run in record.get("runs", [])}
    for run in offered:
        if run["system"] in known and known[run["system"]] != texts_of(run["keyphrases"]):
            raise DataError(
                f"The document {record.get('id')!r} already has other phrases from a system called {run['system']!r}. "
                "A run is named by its file, so rename the new one."
            )
    return [run for run in offered if run["system"] not in known]


def _batches(lines: IO[str]) -> Iterator[list[Any]]:
    batch, size = [], 0
    for line in lines:
        batch.append(json.loads(line))
        size += len(line)
        if len(batch) == _BATCH_DOCUMENTS or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _store(batch: list[Json], imported: Imported) -> None:
    # Looked up again under the lock, because another import may have run since the checks.
    texts = Text.objects.in_bulk([entry["id_hash"] for entry in batch], field_name="id_hash")
    new = []
    for entry in batch:
        if entry["id_hash"] not in texts:
            new.append(Text(id_hash=entry["id_hash"], offsets=bytes.fromhex(entry["offsets"]), **entry["fields"]))
        elif "fields" in entry:
            _check_same(texts[entry["id_hash"]].record, entry["fields"]["record"])
    texts |= {text.id_hash: text for text in Text.objects.bulk_create(new)}
    Job.objects.bulk_create(Job(kind=Kind.ANNOTATE, text=text) for text in new if text.words)
    imported.documents += len(new)
    for entry in batch:
        text = texts[entry["id_hash"]]
        if runs := _new_runs(text.record, entry["runs"]):
            _store_runs(text, runs)
            imported.runs += len(runs)


def _store_runs(text: Text, runs: list[Json]) -> None:
    """New runs join the document's job until someone has started it. After that they make a job of their own."""
    text.record["runs"] = [*text.record.get("runs", []), *runs]
    text.save(update_fields=["record"])
    withdrawn = Job.objects.filter(text=text, withdrawn=True).exists()
    for kind in (Kind.JUDGE, Kind.COMPARE) if len(text.record["runs"]) > 1 else (Kind.JUDGE,):
        untouched = Job.objects.filter(text=text, kind=kind, assignment__isnull=True).first()
        job = untouched or Job(text=text, kind=kind, withdrawn=withdrawn)
        job.systems = [*job.systems, *(run["system"] for run in runs)]
        job.save()
