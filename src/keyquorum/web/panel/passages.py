"""A document's tokens, by number. Browsers speak of token numbers only; offsets come from here."""

import struct
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from keyquorum.keyphrases import Field, Keyphrase, Span
from keyquorum.text.languages import LANGUAGES
from keyquorum.text.tokens import tokenise

_OFFSETS = struct.Struct("<II")
# The page's script folds typed phrases in the same way.
_FOLDED = str.maketrans("’‘“”‐‑ς", "''\"\"--σ", "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")


def fold(text: str) -> str:
    """What two spellings share when they differ only in case, white space or typography."""
    return " ".join(unicodedata.normalize("NFC", text.lower().translate(_FOLDED)).split())


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


@dataclass(frozen=True)
class Passage:
    """The title's tokens come first, and the text's are numbered on from there."""

    title: str
    text: str
    title_tokens: int
    offsets: bytes

    @classmethod
    def tokenised(cls, title: str, text: str, lang: str) -> "Passage":
        # English has the fewest rules of its own, so it serves other languages best.
        fields = [tokenise(field, LANGUAGES.get(lang, LANGUAGES["en"])) for field in (title, text)]
        offsets = b"".join(b"".join(map(_OFFSETS.pack, each.starts.tolist(), each.ends.tolist())) for each in fields)
        return cls(title, text, len(fields[0].written), offsets)

    def __len__(self) -> int:
        return len(self.offsets) // _OFFSETS.size

    @cached_property
    def edges(self) -> list[tuple[int, int]]:
        return list(_OFFSETS.iter_unpack(self.offsets))

    @cached_property
    def written(self) -> list[str]:
        return [self.source(number)[start:end] for number, (start, end) in enumerate(self.edges)]

    @cached_property
    def forms(self) -> list[str]:
        folded = {token: fold(token).replace(" ", "") for token in set(self.written)}
        return [folded[token] for token in self.written]

    def field(self, number: int) -> Field:
        return "title" if number < self.title_tokens else "text"

    def source(self, number: int) -> str:
        return self.title if number < self.title_tokens else self.text

    def gap_before(self, number: int) -> str:
        if number in (0, self.title_tokens):
            return ""
        return self.source(number)[self.edges[number - 1][1] : self.edges[number][0]]

    def quote(self, first: int, last: int) -> str:
        start, _ = _OFFSETS.unpack_from(self.offsets, first * _OFFSETS.size)
        _, end = _OFFSETS.unpack_from(self.offsets, last * _OFFSETS.size)
        return self.source(first)[start:end]

    def is_phrase(self, first: int, last: int) -> bool:
        """Whether the tokens exist, lie in one field, and hold a letter or a digit."""
        return (
            0 <= first <= last < len(self)
            and self.field(first) == self.field(last)
            and is_word(self.quote(first, last))
        )

    def occurrences(self, first: int, last: int) -> Iterator[range]:
        """Every place where these tokens stand, in any case."""
        wanted = self.forms[first : last + 1]
        for start, form in enumerate(self.forms):
            end = start + len(wanted)
            if form == wanted[0] and self.forms[start:end] == wanted and self.field(start) == self.field(end - 1):
                yield range(start, end)

    def keyphrase(self, first: int, last: int) -> Keyphrase:
        spans = (
            Span(self.field(found[0]), self.edges[found[0]][0], self.edges[found[-1]][1])
            for found in self.occurrences(first, last)
        )
        return Keyphrase(" ".join(self.quote(first, last).split()), spans=tuple(spans))
