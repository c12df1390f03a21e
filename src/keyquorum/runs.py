"""What a system extracted from a collection."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from keyquorum.keyphrases import Keyphrase, as_keyphrases, without_absent


@dataclass(frozen=True, slots=True, init=False)
class Ranking:
    """One line of a run: a system's phrases for one document, best first unless `ranked` is false."""

    id: str
    keyphrases: tuple[Keyphrase, ...]
    lang: str | None
    system: str | None
    ranked: bool
    extra: Mapping[str, Any] = field(hash=False, repr=False)

    def __init__(
        self,
        id: str,
        keyphrases: Iterable[Keyphrase | str],
        *,
        lang: str | None = None,
        system: str | None = None,
        ranked: bool = True,
        extra: Mapping[str, Any] | None = None,
    ) -> None:
        object.__setattr__(self, "id", id)
        object.__setattr__(self, "keyphrases", as_keyphrases(keyphrases))
        object.__setattr__(self, "lang", lang)
        object.__setattr__(self, "system", system)
        object.__setattr__(self, "ranked", ranked)
        object.__setattr__(self, "extra", extra or {})

    def to_dict(self) -> dict[str, Any]:
        known = without_absent(id=self.id, lang=self.lang, system=self.system, ranked=None if self.ranked else False)
        return {**known, "keyphrases": [phrase.to_dict() for phrase in self.keyphrases], **self.extra}


@dataclass(frozen=True, slots=True)
class Run:
    """One system's rankings for a collection."""

    name: str
    rankings: Sequence[Ranking]

    def __post_init__(self) -> None:
        object.__setattr__(self, "rankings", tuple(self.rankings))

    def __iter__(self) -> Iterator[Ranking]:
        return iter(self.rankings)

    def __len__(self) -> int:
        return len(self.rankings)

    def __repr__(self) -> str:
        return f"Run({self.name!r}, {len(self)} documents)"

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "rankings": [ranking.to_dict() for ranking in self.rankings]}
