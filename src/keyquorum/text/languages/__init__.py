"""The supported languages."""

from keyquorum.errors import UsageError
from keyquorum.text.languages import de, en, es, fr, it, nl, pt
from keyquorum.text.languages.base import Language
from keyquorum.text.languages.generic import UNSPACED

LANGUAGES = {
    language.code: language
    for language in (en.ENGLISH, fr.FRENCH, nl.DUTCH, de.GERMAN, es.SPANISH, it.ITALIAN, pt.PORTUGUESE)
}

_OTHER_NAMES = {
    "en": "eng",
    "fr": "fra fre français",
    "nl": "nld dut nederlands",
    "de": "deu ger deutsch",
    "es": "spa español",
    "it": "ita italiano",
    "pt": "por português",
}
_ALIASES = {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}
_ALIASES |= {language.name.lower(): code for code, language in LANGUAGES.items()}

__all__ = [
    "LANGUAGES",
    "Language",
    "can_analyse",
    "language_code",
    "stated_language",
    "supported_languages",
    "what_is_supported",
]


def language_code(name: str) -> str:
    """The two-letter code for the ways people write a language: EN, en-GB, fr_BE, Dutch."""
    primary = name.strip().lower().replace("_", "-").partition("-")[0]
    return _ALIASES.get(primary, primary)


def supported_languages() -> str:
    return ", ".join(f"{code} ({language.name})" for code, language in LANGUAGES.items())


def _exists(code: str) -> bool:
    from langcodes import tag_is_valid

    return code.isalpha() and len(code) <= 3 and tag_is_valid(code)


def can_analyse(code: str, *, fallback: bool) -> bool:
    return code in LANGUAGES or (fallback and code not in UNSPACED and _exists(code))


def what_is_supported(code: str) -> str:
    if code in UNSPACED:
        return f"Keyquorum has {supported_languages()}. Its spaCy component can extract from this language."
    rougher = (
        " `extract --fallback` gives rougher phrases without a tagger."
        if can_analyse(code, fallback=True)
        else " Name another by its ISO 639 code, such as sv."
    )
    return f"Keyquorum has {supported_languages()}.{rougher}"


def stated_language(name: str | None, *, fallback: bool = False) -> str | None:
    """The code for a `--lang` option, which must name a supported language unless there is to be a `fallback`."""
    if name is not None and not can_analyse(language_code(name), fallback=fallback):
        raise UsageError(f"The language {name!r} is not supported. {what_is_supported(language_code(name))}")
    return name and language_code(name)
