"""The supported languages."""

from keyquorum.errors import DataError, UsageError
from keyquorum.text.languages import en, fr, nl
from keyquorum.text.languages.base import Language

LANGUAGES = {language.code: language for language in (en.ENGLISH, fr.FRENCH, nl.DUTCH)}

_ALIASES = {"eng": "en", "fra": "fr", "fre": "fr", "français": "fr", "nld": "nl", "dut": "nl", "nederlands": "nl"}
_ALIASES |= {language.name.lower(): code for code, language in LANGUAGES.items()}

__all__ = ["LANGUAGES", "Language", "get_language", "language_code", "stated_language", "supported_languages"]


def language_code(name: str) -> str:
    """The two-letter code for the ways people write a language: EN, en-GB, fr_BE, Dutch."""
    primary = name.strip().lower().replace("_", "-").partition("-")[0]
    return _ALIASES.get(primary, primary)


def supported_languages() -> str:
    return ", ".join(f"{code} ({language.name})" for code, language in LANGUAGES.items())


def stated_language(name: str | None) -> str | None:
    """The code for a `--lang` option, which must name a supported language."""
    if name is not None and language_code(name) not in LANGUAGES:
        raise UsageError(f"The language {name!r} is not supported. Keyquorum has {supported_languages()}.")
    return name and language_code(name)


def get_language(name: str) -> Language:
    code = language_code(name)
    if code not in LANGUAGES:
        raise DataError(f"The language {name!r} is not supported. Keyquorum has {supported_languages()}.")
    return LANGUAGES[code]
