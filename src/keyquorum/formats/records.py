"""From JSON records to the core types, with a message for whatever is wrong."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import isfinite
from numbers import Real
from typing import Any, TypeVar

from keyquorum.documents import MAX_CHARACTERS, Document, Opinion
from keyquorum.errors import DataError
from keyquorum.formats.reading import DEFAULT_ANNOTATOR
from keyquorum.formats.source import TOO_LONG
from keyquorum.judged import Appropriateness, JudgedRun, Judgement, Silence
from keyquorum.keyphrases import Keyphrase, Span
from keyquorum.runs import Ranking
from keyquorum.text.languages import language_code

VERSION = 1
DOCUMENT_KEYS = frozenset({"id", "lang", "group", "title", "text", "opinions", "runs"})

Record = Mapping[str, Any]
Item = TypeVar("Item")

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
    if "text" not in record and "keyphrases" in record and "id" in record:
        raise RunNotCollectionError
    if "text" not in record:
        raise DataError(f'There is no "text" among the keys {_keys(record)}. Name the right one with --text-column.')
    document = Document(
        _required_string(record, "text"),
        id=_name(record, "id"),
        title=_string(record, "title"),
        lang=_lang(record),
        group=_name(record, "group"),
        opinions=_each(record, "opinions", _opinion),
        runs=_each(record, "runs", _judged_run),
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
    if "keyphrases" not in record:
        hint = " This looks like a collection, not a run." if "text" in record else ""
        raise DataError(f'There is no "keyphrases" among the keys {_keys(record)}.{hint}')
    return Ranking(
        _required_name(record, "id"),
        _keyphrases(record),
        lang=_lang(record),
        system=_name(record, "system"),
        ranked=_flag(record, "ranked", default=True),
        extra=_line_extra(record, _RANKING_KEYS),
    )


def shown(value: object) -> str:
    """A value cut short for a message."""
    text = "null" if value is None else repr(value)
    return text if len(text) <= 60 else text[:59] + "…"


def _keys(record: Record) -> str:
    return shown(list(record))


def _wrong(key: str, wanted: str, value: object) -> DataError:
    return DataError(f'"{key}" must be {wanted}, not {shown(value)}.')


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


def _extra(record: Record, known: frozenset[str]) -> dict[str, Any]:
    return {} if known.issuperset(record) else {key: value for key, value in record.items() if key not in known}


def _line_extra(record: Record, known: frozenset[str]) -> dict[str, Any]:
    extra = _extra(record, known)
    if extra and _is_version(extra.get("version")):
        del extra["version"]
    return extra


def _string(record: Record, key: str) -> str | None:
    value = record.get(key)
    if value is None or isinstance(value, str):
        return value
    raise _wrong(key, "a string", value)


def _required_string(record: Record, key: str) -> str:
    value = record.get(key)
    if isinstance(value, str):
        return value
    raise _wrong(key, "a string", value)


def as_name(value: object, key: str) -> str | None:
    """An id or a name, which tools write as a string or a number. Blank is missing."""
    if isinstance(value, str):
        return value if value.strip() else None
    if value is None:
        return None
    if isinstance(value, float) and isfinite(value):
        return str(int(value) if value.is_integer() else value)
    if hasattr(value, "__index__") and not isinstance(value, bool):
        return str(value)
    raise _wrong(key, "a string or a number", value)


def _name(record: Record, key: str) -> str | None:
    return as_name(record.get(key), key)


def _required_name(record: Record, key: str) -> str:
    name = _name(record, key)
    if name is None:
        raise DataError(f'"{key}" is missing or empty.')
    return name


def _lang(record: Record) -> str | None:
    lang = _string(record, "lang")
    return _language(lang) or None if lang else None


def _flag(record: Record, key: str, *, default: bool) -> bool:
    value = record.get(key)
    if value is None or isinstance(value, bool):
        return default if value is None else value
    raise _wrong(key, "true or false", value)


def _strings(record: Record, key: str) -> tuple[str, ...]:
    values = record.get(key) or ()
    if isinstance(values, list | tuple) and all(isinstance(value, str) for value in values):
        return tuple(values)
    raise _wrong(key, "a list of strings", values)


def _each(record: Record, key: str, build: Callable[[Record], Item]) -> tuple[Item, ...]:
    values = record.get(key)
    if values is None:
        return ()
    if not isinstance(values, (list, tuple)):
        raise _wrong(key, "a list", values)
    items: list[Item] = []
    try:
        for value in values:
            if type(value) is not dict and not isinstance(value, Mapping):
                raise DataError(f"It must be a JSON object, not {shown(value)}.")
            items.append(build(value))
    except DataError as error:
        raise DataError(f'In item {len(items) + 1} of "{key}": {error}') from None
    return tuple(items)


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
        raise _wrong("field", '"text" or "title"', field)
    if type(start) is not int or type(end) is not int or not 0 <= start < end:
        raise DataError(f"A span needs whole numbers with 0 <= start < end, not {shown(start)} and {shown(end)}.")
    return Span(field, start, end, None if _SPAN_KEYS.issuperset(record) else _extra(record, _SPAN_KEYS))


def _keyphrase(value: Any) -> Keyphrase:
    if isinstance(value, str):
        return Keyphrase(value)
    if isinstance(value, Keyphrase):
        return value
    if isinstance(value, list | tuple) and len(value) == 2 and isinstance(value[1], Real):
        # Other tools give pairs. Their order is kept and their scores are not: YAKE's are better when lower.
        return _keyphrase({"text": value[0]})
    if type(value) is not dict and not isinstance(value, Mapping):
        raise DataError(f'A keyphrase must be a string or an object with a "text", not {shown(value)}.')
    score = value.get("score")
    if score is not None and not (type(score) is int or (isinstance(score, float) and isfinite(score))):
        raise _wrong("score", "a finite number", score)
    return Keyphrase(
        _required_string(value, "text"),
        _string(value, "key"),
        score,
        _each(value, "spans", _span),
        _string(value, "label"),
        _string(value, "uri"),
        _extra(value, _PHRASE_KEYS),
    )


def _keyphrases(record: Record) -> tuple[Keyphrase, ...]:
    values = record.get("keyphrases")
    if not isinstance(values, (list, tuple)):
        raise _wrong("keyphrases", "a list", values)
    return tuple([Keyphrase(value) if type(value) is str else _keyphrase(value) for value in values])


def _opinion(record: Record) -> Opinion:
    annotator = (_name(record, "annotator") or DEFAULT_ANNOTATOR).strip()
    return Opinion(annotator, _keyphrases(record), _extra(record, _OPINION_KEYS))


def _judged_run(record: Record) -> JudgedRun:
    run = JudgedRun(
        system=_required_name(record, "system"),
        keyphrases=_keyphrases(record),
        ranked=_flag(record, "ranked", default=True),
        judgements=_each(record, "judgements", _judgement),
        extra=_extra(record, _RUN_KEYS),
    )
    _check_unique([judgement.judge for judgement in run.judgements], "judgements by the judge")
    return run


def _judgement(record: Record) -> Judgement:
    return Judgement(
        judge=_required_name(record, "judge"),
        appropriateness=_each(record, "appropriateness", _appropriateness),
        silence=_each(record, "silence", _silence),
        extra=_extra(record, _JUDGEMENT_KEYS),
    )


def _grade(record: Record) -> int:
    score = record.get("score")
    if score is None or isinstance(score, bool) or score not in (0, 1, 2):
        raise _wrong("score", "0, 1 or 2", score)
    return int(score)


def _appropriateness(record: Record) -> Appropriateness:
    return Appropriateness(
        phrase=_required_string(record, "phrase"),
        score=_grade(record),
        preferred_form=_string(record, "preferred_form"),
        redundant=_flag(record, "redundant", default=False),
        references=_strings(record, "references"),
        comment=_string(record, "comment"),
        extra=_extra(record, _APPROPRIATENESS_KEYS),
    )


def _silence(record: Record) -> Silence:
    return Silence(
        reference=_string(record, "reference"),
        score=_grade(record),
        covered_by=_strings(record, "covered_by"),
        comment=_string(record, "comment"),
        extra=_extra(record, _SILENCE_KEYS),
    )
