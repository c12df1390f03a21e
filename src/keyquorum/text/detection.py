"""Telling which language a document is in."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

from keyquorum.documents import Document
from keyquorum.text.languages import LANGUAGES, language_code

_OPENING = 1000
_LETTERS = re.compile(r"[^\W\d_]+")
# Under this many letters the classifier mistakes names and terms for other languages.
_LETTERS_TO_TELL = 40
_CONFIDENT = 0.5


class Detection(NamedTuple):
    """When not `certain`, the text was too short to tell and `code` is the likeliest supported language."""

    code: str
    certain: bool


def document_language(document: Document, stated: str | None = None) -> Detection:
    """The language that the user stated, else the document's own `lang`, else the one detected."""
    if name := stated or document.lang:
        return Detection(language_code(name), certain=True)
    return detect(f"{(document.title or '')[:_OPENING]}\n{document.text[: 4 * _OPENING]}")


def detect(text: str) -> Detection:
    """The language of the text's opening. A certain result may be a language that Keyquorum does not support."""
    clean = unicodedata.normalize("NFC", text.replace("\xad", ""))
    opening = " ".join(clean.split())[:_OPENING]
    words = _LETTERS.findall(opening.lower())
    if not words:
        return Detection("en", certain=False)
    if code := _by_telltale_words(words):
        return Detection(code, certain=True)
    ranked = _classifier().rank(opening.encode(errors="replace"))
    best, probability = ranked[0]
    if probability >= _CONFIDENT and (sum(map(len, words)) >= _LETTERS_TO_TELL or not _mostly_latin(words)):
        return Detection(best, certain=True)
    return Detection(next(code for code, _ in ranked if code in LANGUAGES), certain=False)


def _by_telltale_words(words: list[str]) -> str | None:
    """Settle plain cases without the classifier, which takes longer to load than the rest of a short extraction."""
    distinct = set(words)
    for code, language in LANGUAGES.items():
        telltales = language.telltale_words
        if len(distinct & telltales) >= min(2 + len(words) // 30, 6):
            share = sum(map(telltales.__contains__, words)) / len(words)
            if share >= 0.1:
                return code
    return None


def _mostly_latin(words: list[str]) -> bool:
    letters = "".join(words)
    return 2 * sum(letter < "\u0250" for letter in letters) >= len(letters)


@cache
def _classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
