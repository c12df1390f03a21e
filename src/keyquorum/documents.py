"""Documents and the opinions that people gave on them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from keyquorum.judged import JudgedRun
from keyquorum.keyphrases import Keyphrase, Span, as_keyphrases, without_absent

MAX_CHARACTERS = 5_000_000
"""The longest document, title and text together, that is read or analysed."""


@dataclass(frozen=True, slots=True, init=False)
class Opinion:
    """The keyphrases that one annotator chose for one document."""

    annotator: str
    keyphrases: tuple[Keyphrase, ...]
    extra: Mapping[str, Any] = field(hash=False, repr=False)

    def __init__(
        self, annotator: str, keyphrases: Iterable[Keyphrase | str], extra: Mapping[str, Any] | None = None
    ) -> None:
        object.__setattr__(self, "annotator", annotator)
        object.__setattr__(self, "keyphrases", as_keyphrases(keyphrases))
        object.__setattr__(self, "extra", extra or {})

    def to_dict(self) -> dict[str, Any]:
        phrases = [phrase.to_json_value() for phrase in self.keyphrases]
        return {"annotator": self.annotator, "keyphrases": phrases, **self.extra}


@dataclass(frozen=True, slots=True)
class Document:
    """A text with what is known about it. `runs` are systems' phrases with their judgements; `extra` is other keys."""

    text: str
    id: str | None = field(default=None, kw_only=True)
    title: str | None = field(default=None, kw_only=True)
    lang: str | None = field(default=None, kw_only=True)
    group: str | None = field(default=None, kw_only=True)
    opinions: Sequence[Opinion] = field(default=(), kw_only=True)
    runs: Sequence[JudgedRun] = field(default=(), kw_only=True)
    extra: Mapping[str, Any] = field(default_factory=dict, kw_only=True, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "opinions", tuple(self.opinions))
        object.__setattr__(self, "runs", tuple(self.runs))

    def __repr__(self) -> str:
        opening = (self.title or self.text)[:50]
        return f"Document({opening + '…'!r}, id={self.id!r}, lang={self.lang!r}, opinions={len(self.opinions)})"

    @property
    def size(self) -> int:
        """Characters in the title and the text."""
        return len(self.title or "") + len(self.text)

    def quote(self, span: Span) -> str:
        """The characters that a span covers."""
        source = self.text if span.field == "text" else self.title or ""
        return source[span.start : span.end]

    def to_dict(self) -> dict[str, Any]:
        known = without_absent(
            id=self.id,
            lang=self.lang,
            group=self.group,
            title=self.title,
            text=self.text,
            opinions=[opinion.to_dict() for opinion in self.opinions],
            runs=[run.to_dict() for run in self.runs],
        )
        return {**known, **self.extra}
