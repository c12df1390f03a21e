"""A corpus's own top phrases, merged by key."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from keyquorum.reports.model import Report, Section, Table, count
from keyquorum.reports.renderers import RENDERERS
from keyquorum.reports.result import Result
from keyquorum.runs import Ranking
from keyquorum.text.keys import phrase_key, words

_IDS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Tag:
    """`text` is the vocabulary's label or the commonest wording. `documents` are ids, where it ranks best first."""

    text: str
    key: str
    lang: str | None
    uri: str | None
    documents: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "key": self.key, "lang": self.lang, "uri": self.uri, "documents": [*self.documents]}


@dataclass(frozen=True, repr=False)
class Tags(Result):
    documents: int
    tags: tuple[Tag, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"documents": self.documents, "tags": [tag.to_dict() for tag in self.tags]}

    def render(self, format: str = "table") -> str:
        """As table, json, csv, markdown, latex or html. JSON and CSV list every document."""
        return RENDERERS["csv"](self._table(ids_shown=None)) if format == "csv" else super().render(format)

    def _report(self) -> Report:
        return self._table(_IDS_SHOWN)

    def _table(self, ids_shown: int | None) -> Report:
        def ids(tag: Tag) -> str:
            shown = tag.documents[:ids_shown]
            return "; ".join(shown) + ("; …" if len(shown) < len(tag.documents) else "")

        rows = [(tag.text, count(len(tag.documents)), ids(tag)) for tag in self.tags]
        table = Table(f"The commonest keyphrases of {self.documents:,} documents", ("Tag", "Documents", "Ids"), rows)
        return Report("Tags", [Section("", [table])])


@dataclass
class _Uses:
    wordings: Counter[str] = field(default_factory=Counter)
    ranks: dict[str, int] = field(default_factory=dict)


def collect_tags(rankings: Iterable[Ranking], limit: int | None, min_documents: int) -> Tags:
    uses: dict[tuple[str, str | None, str | None], _Uses] = defaultdict(_Uses)
    documents = 0
    for ranking in rankings:
        documents += 1
        for rank, phrase in enumerate(ranking.keyphrases):
            key = phrase.key or (
                phrase_key(phrase.text, ranking.lang) if ranking.lang else " ".join(words(phrase.text))
            )
            of_tag = uses[key, ranking.lang, phrase.uri]
            of_tag.wordings[phrase.label or phrase.text] += 1
            of_tag.ranks.setdefault(ranking.id, rank)
    common = [(tag, found) for tag, found in uses.items() if tag[0] and len(found.ranks) >= min_documents]
    common.sort(key=lambda pair: (-len(pair[1].ranks), sum(pair[1].ranks.values())))
    tags = [
        Tag(found.wordings.most_common(1)[0][0], *tag, tuple(sorted(found.ranks, key=found.ranks.__getitem__)))
        for tag, found in common[:limit]
    ]
    return Tags(documents, tuple(tags))
