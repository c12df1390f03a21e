"""A phrase's key: the normalised form that its variants share."""

import re
import threading
import unicodedata
from collections.abc import Sequence

import Stemmer

from keyquorum.wording import warn

VOWEL_SIGNS = r"\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u0e31\u0e34-\u0e3a\u0e47-\u0e4e"
"""Of the Hebrew, Arabic, Indic and Thai scripts. They are no letters to `re`."""

_WORD = re.compile(rf"[^\W_]++(?:[{VOWEL_SIGNS}]++[^\W_]*+)*+(?:\+\+|#)?")
_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z]{2})s\b")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "œ": "oe", "Œ": "Oe", "\xad": ""})
# A French capital often lacks its accent ("Etats-Unis"), and a Dutch plural may have an apostrophe ("auto's").
_FOLDS = {"fr": (re.compile(r"\b[Éé]"), "e"), "nl": (re.compile(r"(?<=\w)['’][sS]\b"), "")}

# Snowball's newer `dutch` cuts too deep: "gemeenten" becomes "meen".
_ALGORITHMS = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek", "en": "english",
    "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish", "fr": "french",
    "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch_porter", "no": "norwegian", "pl": "polish",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil",
    "tr": "turkish",
}  # fmt: skip


class _Stemmers(threading.local):
    """A Snowball stemmer keeps state, so each thread has its own."""

    def __init__(self) -> None:
        self.by_language: dict[str, Stemmer.Stemmer] = {}


_stemmers = _Stemmers()


def has_stemmer(lang: str) -> bool:
    return lang in _ALGORITHMS


def stemmer_name(lang: str) -> str:
    """The algorithm and its version, as stored in models, backgrounds and signatures."""
    return f"{_ALGORITHMS[lang]}-{Stemmer.version()}" if lang in _ALGORITHMS else "none"


def check_stemmer(stored: str, lang: str, owner: str) -> None:
    """Warn when stored keys were made by a release of Snowball that may stem some words differently."""
    if stored.rpartition(".")[0] != stemmer_name(lang).rpartition(".")[0]:
        warn(
            f"{owner} was made with the stemmer {stored}, and {stemmer_name(lang)} is installed. "
            "A few words may go unrecognised until you make it again."
        )


def words(text: str) -> list[str]:
    """Runs of letters and digits in lower case. C++ and C# keep their signs."""
    return _WORD.findall(unicodedata.normalize("NFC", text).replace("\xad", "").lower())


def stems(lower_words: Sequence[str], lang: str) -> list[str]:
    """The words themselves in a language that has no stemmer."""
    if lang not in _ALGORITHMS:
        return list(lower_words)
    if lang not in _stemmers.by_language:
        # The stemmer's own cache is slower than stemming again.
        _stemmers.by_language[lang] = Stemmer.Stemmer(_ALGORITHMS[lang], 0)
    stemmed: list[str] = _stemmers.by_language[lang].stemWords(lower_words)
    return stemmed


def folded_words(text: str, lang: str) -> list[str]:
    """`words`, with the spellings evened out that stemming leaves apart. Evaluation keeps to plain `words`."""
    text = _ACRONYM_PLURAL.sub("", text if text.isascii() else unicodedata.normalize("NFC", text).translate(_LIGATURES))
    if lang in _FOLDS:
        pattern, replacement = _FOLDS[lang]
        text = pattern.sub(replacement, text)
    return words(text)


def phrase_key(text: str, lang: str) -> str:
    """The stems of the phrase's words, joined by spaces. Empty when it has no letter or digit."""
    return " ".join(stems(folded_words(text, lang), lang))
