"""From JSON records to the core types, with a message for whatever is wrong."""

from collections.abc import Mapping
from functools import lru_cache
from math import isfinite
from numbers import Real
from typing import Any

from keyquorum.documents import MAX_CHARACTERS, Document, Opinion
from keyquorum.errors import DataError
from keyquorum.formats import fields
from keyquorum.formats.columns import is_scored_pair
from keyquorum.formats.fields import Record, shown
from keyquorum.formats.reading import DEFAULT_ANNOTATOR
from keyquorum.formats.source import TOO_LONG
from keyquorum.judged import Appropriateness, JudgedRun, Judgement, Silence
from keyquorum.keyphrases import Keyphrase, Span
from keyquorum.runs import Ranking
from keyquorum.text.languages import language_code

VERSION = 1
DOCUMENT_KEYS = frozenset({"id", "lang", "group", "title", "text", "opinions", "runs"})

_RANKING_KEYS = frozenset({"id", "lang", "system", "ranked", "keyphrases"})
_OPINION_KEYS = frozenset({"annotator", "keyphrases"})
_PHRASE_KEYS = frozenset({"text", "key", "score", "spans", "label", "uri"})
_SPAN_KEYS = frozenset({"field", "start", "end"})
_RUN_KEYS = frozenset({"system", "keyphrases", "ranked", "judgements"})
_JUDGEMENT_KEYS = frozenset({"judge", "appropriateness", "silence"})
_APPROPRIATENESS_KEYS = frozenset({"phrase", "score", "preferred_form", "redundant", "references", "comment"})
_SILENCE_KEYS = frozenset({"reference", "score", "covered_by", "comment"})

_language = lru_cache(maxsize=256)(language_code)


class RunNotCollectionError(DataError):
    """Documents were wanted, and the file has a system's phrases."""

    def __init__(self) -> None:
        super().__init__(
            "This has keyphrases but no text, so it looks like a run. Give a collection, or --text-column."
        )


def document_from_record(record: Record) -> Document:
    _check_line(record)
    if "text" not in record and "id" in record and ("keyphrases" in record or _is_run_of_keywords(record)):
        raise RunNotCollectionError
    if "text" not in record:
        raise DataError(f'There is no "text" among the keys {_keys(record)}. Name the right one with --text-column.')
    document = Document(
        fields.required_string(record, "text"),
        id=fields.name(record, "id"),
        title=fields.string(record, "title"),
        lang=_lang(record),
        group=fields.name(record, "group"),
        opinions=fields.each(record, "opinions", _opinion),
        runs=fields.each(record, "runs", _judged_run),
        extra=_line_extra(record, DOCUMENT_KEYS),
    )
    if document.size > MAX_CHARACTERS:
        raise DataError(TOO_LONG)
    _check_unique([opinion.annotator for opinion in document.opinions], "opinions by the annotator")
    _check_unique([run.system for run in document.runs], "runs of the system")
    _check_spans(document)
    return document


def ranking_from_record(record: Record) -> Ranking:
    _check_line(record)
    # Beside a text, keywords are more likely its references, which would score perfectly as a run.
    key = "keywords" if "keywords" in record and "keyphrases" not in record and "text" not in record else "keyphrases"
    if key not in record:
        hint = "This looks like a collection, not a run." if "text" in record else "Rename the one with the phrases."
        raise DataError(f'There is no "keyphrases" among the keys {_keys(record)}. {hint}')
    return Ranking(
        fields.required_name(record, "id"),
        _keyphrases(record, key),
        lang=_lang(record),
        system=fields.name(record, "system"),
        ranked=fields.flag(record, "ranked", default=True),
        extra=_line_extra(record, _RANKING_KEYS | {key}),
    )


def _is_run_of_keywords(record: Record) -> bool:
    """With any other key it may be a collection whose text has another name."""
    return record.keys() - _RANKING_KEYS == {"keywords"}


def _keys(record: Record) -> str:
    return shown(list(record))


def _is_version(value: object) -> bool:
    """Only a number is a format version: a table's column of that name arrives as a string."""
    return type(value) in (int, float)


def _check_line(record: object) -> None:
    if type(record) is not dict and not isinstance(record, Mapping):
        raise DataError(f"A record must be a JSON object, not {shown(record)}.")
    version = record.get("version")
    if version is not None and _is_version(version) and version != VERSION:
        raise DataError(
            f"The record is in format version {version}, and this Keyquorum reads version {VERSION}. "
            'Upgrade Keyquorum, or rename the "version" key if it is your own.'
        )


def _line_extra(record: Record, known: frozenset[str]) -> dict[str, Any]:
    extra = fields.other_keys(record, known)
    if extra and _is_version(extra.get("version")):
        del extra["version"]
    return {key: None if fields.is_nan(value) else value for key, value in extra.items()} if extra else extra


def _lang(record: Record) -> str | None:
    lang = fields.string(record, "lang")
    return _language(lang) or None if lang else None


def _check_unique(names: list[str], what: str) -> None:
    if len(set(names)) < len(names):
        repeated = next(name for index, name in enumerate(names) if name in names[:index])
        raise DataError(f"There are two {what} {shown(repeated)}. Merge them or rename one.")


def _check_spans(document: Document) -> None:
    lengths = {"text": len(document.text), "title": len(document.title or "")}
    holders: tuple[Opinion | JudgedRun, ...] = (*document.opinions, *document.runs)
    for phrase in [phrase for holder in holders for phrase in holder.keyphrases if phrase.spans]:
        for span in phrase.spans:
            if span.end > lengths[span.field]:
                raise DataError(
                    f"A span of {shown(phrase.text)} ends at {span.end}, "
                    f"past the {lengths[span.field]} characters of the {span.field}."
                )


def _span(record: Record) -> Span:
    field, start, end = record.get("field", "text"), record.get("start"), record.get("end")
    if field not in ("text", "title"):
        raise fields.wrong("field", '"text" or "title"', field)
    if type(start) is not int or type(end) is not int or not 0 <= start < end:
        raise DataError(f"A span needs whole numbers with 0 <= start < end, not {shown(start)} and {shown(end)}.")
    return Span(field, start, end, None if _SPAN_KEYS.issuperset(record) else fields.other_keys(record, _SPAN_KEYS))


def _keyphrase(value: Any) -> Keyphrase:
    if isinstance(value, str):
        return Keyphrase(value)
    if isinstance(value, Keyphrase):
        return value
    if is_scored_pair(value):
        return _keyphrase({"text": value[0]})
    if type(value) is not dict and not isinstance(value, Mapping):
        raise DataError(f'A keyphrase must be a string or an object with a "text", not {shown(value)}.')
    score = value.get("score")
    if score is not None and type(score) not in (float, int, bool) and isinstance(score, Real):
        score = float(score)  # JSON cannot write NumPy's.
    if score is not None and not (type(score) is int or (type(score) is float and isfinite(score))):
        raise fields.wrong("score", "a finite number", score)
    return Keyphrase(
        fields.required_string(value, "text"),
        fields.string(value, "key"),
        score,
        fields.each(value, "spans", _span),
        fields.string(value, "label"),
        fields.string(value, "uri"),
        fields.other_keys(value, _PHRASE_KEYS),
    )


def _keyphrases(record: Record, key: str = "keyphrases") -> tuple[Keyphrase, ...]:
    values = record.get(key)
    if not isinstance(values, (list, tuple)):
        raise fields.wrong(key, "a list", values)
    return tuple([Keyphrase(value) if type(value) is str else _keyphrase(value) for value in values])


def _opinion(record: Record) -> Opinion:
    annotator = (fields.name(record, "annotator") or DEFAULT_ANNOTATOR).strip()
    return Opinion(annotator, _keyphrases(record), fields.other_keys(record, _OPINION_KEYS))


def _judged_run(record: Record) -> JudgedRun:
    run = JudgedRun(
        system=fields.required_name(record, "system"),
        keyphrases=_keyphrases(record),
        ranked=fields.flag(record, "ranked", default=True),
        judgements=fields.each(record, "judgements", _judgement),
        extra=fields.other_keys(record, _RUN_KEYS),
    )
    _check_unique([judgement.judge for judgement in run.judgements], "judgements by the judge")
    return run


def _judgement(record: Record) -> Judgement:
    return Judgement(
        judge=fields.required_name(record, "judge"),
        appropriateness=fields.each(record, "appropriateness", _appropriateness),
        silence=fields.each(record, "silence", _silence),
        extra=fields.other_keys(record, _JUDGEMENT_KEYS),
    )


def _grade(record: Record) -> int:
    score = record.get("score")
    if score is None or isinstance(score, bool) or score not in (0, 1, 2):
        raise fields.wrong("score", "0, 1 or 2", score)
    return int(score)


def _appropriateness(record: Record) -> Appropriateness:
    return Appropriateness(
        phrase=fields.required_string(record, "phrase"),
        score=_grade(record),
        preferred_form=fields.string(record, "preferred_form"),
        redundant=fields.flag(record, "redundant", default=False),
        references=fields.strings(record, "references"),
        comment=fields.string(record, "comment"),
        extra=fields.other_keys(record, _APPROPRIATENESS_KEYS),
    )


def _silence(record: Record) -> Silence:
    return Silence(
        reference=fields.string(record, "reference"),
        score=_grade(record),
        covered_by=fields.strings(record, "covered_by"),
        comment=fields.string(record, "comment"),
        extra=fields.other_keys(record, _SILENCE_KEYS),
    )
