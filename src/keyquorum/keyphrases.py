"""A keyphrase and the places where it occurs."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Field = Literal["title", "text"]


def without_absent(**values: Any) -> dict[str, Any]:
    """The keys of a JSON record that have something to say."""
    return {name: value for name, value in values.items() if value is not None and value != []}


@dataclass(frozen=True, slots=True)
class Span:
    """Code points `start` to `end` (exclusive) of a document's unchanged title or text."""

    field: Field
    start: int
    end: int
    extra: Mapping[str, Any] | None = dataclasses.field(default=None, hash=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        record = {"field": self.field, "start": self.start, "end": self.end}
        return {**record, **self.extra} if self.extra else record


@dataclass(frozen=True, slots=True, init=False)
class Keyphrase:
    """A phrase that a system or a person chose.

    `key` is the normalised form that its variants share. In an opinion, `score` is the phrase's importance.
    `extra` holds any other keys of its JSON record.
    """

    text: str
    key: str | None
    score: float | None
    spans: tuple[Span, ...]
    label: str | None
    uri: str | None
    extra: Mapping[str, Any] = field(hash=False)

    def __init__(
        self,
        text: str,
        key: str | None = None,
        score: float | None = None,
        spans: tuple[Span, ...] = (),
        label: str | None = None,
        uri: str | None = None,
        extra: Mapping[str, Any] | None = None,
    ) -> None:
        _set_text(self, text)
        _set_key(self, key)
        _set_score(self, score)
        _set_spans(self, spans)
        _set_label(self, label)
        _set_uri(self, uri)
        _set_extra(self, extra or {})

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        score = "" if self.score is None else f", score={self.score:.4g}"
        label = "" if self.label is None else f", label={self.label!r}"
        return f"Keyphrase({self.text!r}{score}{label})"

    def to_dict(self) -> dict[str, Any]:
        spans = [span.to_dict() for span in self.spans]
        known = without_absent(
            text=self.text, key=self.key, score=self.score, spans=spans, label=self.label, uri=self.uri
        )
        return {**known, **self.extra}

    def to_json_value(self) -> str | dict[str, Any]:
        """The plain string where that says everything, else the record."""
        record = self.to_dict()
        return self.text if len(record) == 1 else record


# Phrases are made by the million, and a slot's own setter is much quicker than a frozen dataclass's way round it.
_set_text, _set_key, _set_score, _set_spans, _set_label, _set_uri, _set_extra = (
    vars(Keyphrase)[slot.name].__set__ for slot in dataclasses.fields(Keyphrase)
)


def as_keyphrases(phrases: Any) -> tuple[Keyphrase, ...]:
    """Let callers write plain strings for keyphrases."""
    if isinstance(phrases, str):
        raise TypeError(f"Keyphrases must be a list of phrases, not the one string {phrases[:40]!r}.")
    return tuple([Keyphrase(phrase) if isinstance(phrase, str) else phrase for phrase in phrases])
