"""What can be said of a word without its context. It is worked out once for each distinct word of a batch."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from keyquorum.arrays import Bools, Floats, Ints, offsets_of
from keyquorum.text.frequencies import UNKNOWN_ZIPF, zipf_table
from keyquorum.text.hashing import join_hashes, word_hashes
from keyquorum.text.keys import folded_words, stems
from keyquorum.text.languages import Language
from keyquorum.text.tokens import ADDRESS, normal_form

# Longer tokens are hashes, encoded data or words run together.
_LONGEST_WORD = 64
# H5N1, p53, C++, AT&T, mRNA, Node.js, .NET, 5G and 's-Hertogenbosch.
_CODE = re.compile(r"[A-Za-z].*\d|[A-Z].*[+#&]|[a-z]+[A-Z]|[A-Z][a-z]+\.[a-z]{2}|\.[A-Z]{2}|\d[A-Z]$|'s-")


def _form(token: str, language: Language) -> str:
    """A hyphen before a line break goes if the whole word is commoner than a half: "govern-ment", not "long-term"."""
    form = normal_form(token)
    if len(token.split()) == 2 and form.count("-") == 1:
        table, halves = zipf_table(language.code), form.casefold().split("-")
        if table.get("".join(halves), 0) > min(table.get(half, 0) for half in halves):
            return form.replace("-", "")
    return form


class WordTypes:
    """Arrays with one entry for each distinct token as written."""

    def __init__(self, written: Iterable[str], language: Language) -> None:
        self.language = language
        self.forms = [token if token.isalpha() and token.isascii() else _form(token, language) for token in written]
        self.lower = [form.lower() for form in self.forms]
        self._words = [
            # Most words are plain, and take the short way.
            [lower]
            if form.isascii() and form.isalpha() and form[1:] == lower[1:]
            else folded_words(form, language.code)
            for form, lower in zip(self.forms, self.lower, strict=True)
        ]
        self.word_count: Ints = self._numbers(map(len, self._words))
        self.length: Ints = self._numbers(map(len, self.forms))
        self._stems = stems(list(chain.from_iterable(self._words)), language.code)
        self._stem_offsets: list[int] = offsets_of(self.word_count).tolist()
        self.hash = join_hashes(word_hashes(self._stems), self.word_count)

        self.is_stop = self.among(language.stop_words)
        self.is_capitalised = self.where(lambda form: form[0].isupper())
        self.is_upper = self.where(str.isupper)
        self.is_alphabetic = self.where(str.isalpha)
        self.has_letter = self.is_alphabetic.copy()
        self.is_noise = self.length > _LONGEST_WORD
        for index in np.flatnonzero(~self.is_alphabetic & ~self.is_noise).tolist():
            self.has_letter[index] = any(map(str.isalpha, self.forms[index]))
            self.is_noise[index] = ADDRESS.match(self.forms[index]) is not None

    def __len__(self) -> int:
        return len(self.forms)

    def _numbers(self, values: Iterable[int]) -> Ints:
        return np.fromiter(values, dtype=np.int64, count=len(self))

    def where(self, test: Callable[[str], bool]) -> Bools:
        return np.fromiter(map(test, self.forms), dtype=np.bool_, count=len(self))

    def among(self, lower_words: frozenset[str]) -> Bools:
        return np.fromiter(map(lower_words.__contains__, self.lower), dtype=np.bool_, count=len(self))

    def are_codes(self, indices: Ints) -> Bools:
        """Spelt as only a name or a term is."""
        distinct, place = np.unique(indices, return_inverse=True)
        matches = [bool(_CODE.match(self.forms[index])) for index in distinct.tolist()]
        is_code: Bools = np.array(matches, np.bool_)[place]
        return is_code

    def key(self, indices: Iterable[int]) -> str:
        """The key of the phrase made of these words."""
        offsets = self._stem_offsets
        return " ".join([stem for index in indices for stem in self._stems[offsets[index] : offsets[index + 1]]])

    @cached_property
    def lower_id(self) -> Ints:
        """Equal for words that differ only in case."""
        ids: dict[str, int] = {}
        return self._numbers(map(ids.setdefault, self.lower, range(len(self))))

    @cached_property
    def zipf(self) -> Floats:
        """General frequency on the Zipf scale. A compound counts as ten times rarer than its rarest part."""
        table = zipf_table(self.language.code)
        zipf = np.fromiter(
            map(table.get, map(str.casefold, self.lower), repeat(UNKNOWN_ZIPF)), dtype=np.float64, count=len(self)
        )
        for index in np.flatnonzero(~self.is_alphabetic & (zipf == UNKNOWN_ZIPF) & (self.word_count > 0)).tolist():
            # wordfreq folds all numbers into a few entries, so take them for fairly common words.
            rarest = min(5.0 if part.isdigit() else table.get(part, 0.0) for part in self._words[index])
            zipf[index] = max(rarest - (self.word_count[index] > 1), UNKNOWN_ZIPF)
        return zipf
