"""Telling which language a document is in."""

import re
import unicodedata
from functools import cache
from typing import Any, NamedTuple

from keyquorum.documents import Document
from keyquorum.text.frequencies import zipf_table
from keyquorum.text.languages import LANGUAGES, language_code
from keyquorum.text.languages.base import word_set

_OPENING = 1000
_LETTERS = re.compile(r"[^\W\d_]+")
# Under this many letters the classifier mistakes names and terms for other languages.
_LETTERS_TO_TELL = 40
_CONFIDENT = 0.5
# The classifier takes English headlines for Nigerian Pidgin or Scots, and lists of names for no language.
_TAKEN_FOR_ENGLISH = ("pcm", "sco", "zxx")
# Of Catalan, Galician, Afrikaans and the Scandinavian languages, which share many words with ours.
_NEIGHBOURS_WORDS = word_set("els dels amb és més també unha nie vir hulle sal hierdie baie och att og ikke")
_COMMON_ZIPF = 3
_COMMON_SHARE = 0.7
# In words. It makes a short text pass only if nearly all of it is common.
_MARGIN = 1.5


class Detection(NamedTuple):
    """When not `certain`, the text was too short to tell and `code` is the likeliest supported language."""

    code: str
    certain: bool


def document_language(document: Document, stated: str | None = None) -> Detection:
    """The language that the user stated, else the document's own `lang`, else the one detected."""
    if name := stated or document.lang:
        return Detection(language_code(name), certain=True)
    found = detect(f"{(document.title or '')[:_OPENING]}\n{document.text[: 4 * _OPENING]}")
    middle = len(document.text) // 2
    if middle > _OPENING and not (found.certain and found.code in LANGUAGES):
        # A paper may open with a page of names and addresses.
        return detect(document.text[middle : middle + 4 * _OPENING])
    return found


def detect(text: str) -> Detection:
    """The language of the text's opening. A certain result may be a language that Keyquorum does not support."""
    clean = unicodedata.normalize("NFC", text.replace("\xad", ""))
    opening = " ".join(clean.split())[:_OPENING]
    words = _LETTERS.findall(opening.lower())
    if not words:
        return Detection("en", certain=False)
    if code := _by_vocabulary(words):
        return Detection(code, certain=True)
    ranked = _classifier().rank(opening.encode(errors="replace"))
    best, probability = ranked[0]
    if probability >= _CONFIDENT and (sum(map(len, words)) >= _LETTERS_TO_TELL or not _mostly_latin(words)):
        return Detection(best, certain=True)
    return Detection(next(code for code, _ in ranked if code in LANGUAGES), certain=False)


def _by_vocabulary(words: list[str]) -> str | None:
    """Settle plain cases without the classifier, which takes longer to load than the rest of a short extraction.

    Stop words name the language, and its word frequencies, which extraction loads anyway, must confirm it.
    """
    distinct = set(words)
    hits = sorted((len(distinct & language.stop_words), code) for code, language in LANGUAGES.items())
    (runner_up, _), (most, code) = hits[-2:]
    if most == runner_up or not distinct.isdisjoint(_NEIGHBOURS_WORDS):
        return None
    zipf = zipf_table(code)
    common = sum(zipf.get(word, 0) >= _COMMON_ZIPF for word in words)
    return code if common >= _COMMON_SHARE * len(words) + _MARGIN else None


def _mostly_latin(words: list[str]) -> bool:
    letters = "".join(words)
    return 2 * sum(letter < "\u0250" for letter in letters) >= len(letters)


@cache
def _classifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    classifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    classifier.set_languages([code for code in classifier.labels if code not in _TAKEN_FOR_ENGLISH])
    return classifier
