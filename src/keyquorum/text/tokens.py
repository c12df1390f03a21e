"""Splitting text into tokens with exact offsets."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.text.keys import VOWEL_SIGNS
from keyquorum.text.languages import Language
from keyquorum.text.languages.base import NEVER

_INVISIBLE = "\xad\u200b-\u200f\u2060\ufeff"
_LINE_BREAK = r"[ \t]*+(?:\r\n|\r|\n)[ \t]*+"
# Decomposed accents and soft hyphens are no letters to `re`.
_MARKS = rf"\u0300-\u036f{VOWEL_SIGNS}"
_LETTERS = rf"[^\W_]++(?:(?:\xad{_LINE_BREAK}(?=\w)|[{_MARKS}\xad\u2060]++)[^\W_]*+)*+"
_JOINER = rf"[-‐‑](?:{_LINE_BREAK})?|[&_'’·]|\.(?=[a-z\d])|(?<=\d)[,:/](?=\d)|\.(?=NET\b)"
_ADDRESS = r"(?:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)\]'’”»]|[\w.+-]{1,64}+@\w[\w-]*+(?:\.\w[\w-]*+)+"
_CAPITAL = r"[A-ZÀ-Ý][\u0300-\u036f]?"
# "E. coli" and "by J. Smith", but after a longer word in lower case the sentence ends: "vitamin C. Doctors".
_NOT_AFTER_NOUN = "".join(rf"(?<!\s[a-zà-ÿ]{{{size}}}\s..)" for size in range(4, 13))
_INITIAL = rf"{_CAPITAL}\.(?:(?=\s+(?:[a-z]|{_CAPITAL}\.))|{_NOT_AFTER_NOUN}(?=\s+{_CAPITAL}))"

ADDRESS = re.compile(_ADDRESS)
_NOT_PART_OF_WORD = re.compile(rf"[\s{_INVISIBLE}]")
_PLAIN_PUNCTUATION = str.maketrans("’‘“”‐‑", "''\"\"--")


class Tokens(NamedTuple):
    """Token `i` is `text[starts[i]:ends[i]]`, which `written[i]` repeats."""

    written: list[str]
    starts: Ints
    ends: Ints


@cache
def _token_pattern(language: Language) -> re.Pattern[str]:
    abbreviations = "|".join(re.escape(word) for word in sorted(language.abbreviations)) or NEVER
    alternatives = (
        r"[^\W\d_]++(?=[ ,])",  # Most tokens end here, which doubles the speed.
        r"[,()]",
        _ADDRESS,
        language.clitics,
        rf"(?:(?:[A-Za-z]\.){{2,8}}+|(?:{abbreviations})\.|{_INITIAL})(?![-\w])",
        rf"{_LETTERS}(?:(?!{language.word_stops_before})(?:{_JOINER}){_LETTERS})*+(?:(?:\+\+?|#)(?![\w+#]))?",
        r"(?<![^\s(/“\"])\.[A-Za-z]{2,}+(?!\w)",
        rf"\.{{2,}}|-{{2,}}|[^\s{_INVISIBLE}]",
    )
    return re.compile(rf"(?! )({'|'.join(alternatives)})")


def tokenise(text: str, language: Language) -> Tokens:
    gaps_and_tokens = _token_pattern(language).split(text)
    edges = np.fromiter(map(len, gaps_and_tokens), dtype=np.int64, count=len(gaps_and_tokens)).cumsum()
    return Tokens(gaps_and_tokens[1::2], edges[:-1:2], edges[1::2])


def normal_form(token: str) -> str:
    """The token as it would be in a clean file: composed accents, plain quotes, no soft hyphen or line break."""
    if token.isascii() and token.isprintable():
        return token
    return unicodedata.normalize("NFC", _NOT_PART_OF_WORD.sub("", token)).translate(_PLAIN_PUNCTUATION) or token
