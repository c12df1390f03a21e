"""Languages that have no tagger here: tagged by a user's spaCy pipeline, or not at all."""

from functools import cache

from keyquorum.text.frequencies import zipf_table
from keyquorum.text.languages.base import ROMANCE_NOUN_PHRASE, Language, romance_wide_phrase

UNSPACED = frozenset(["bo", "dz", "ja", "km", "lo", "my", "th", "zh"])
"""These write no spaces between words, so our tokeniser cannot find them."""

_HEAD_FIRST = frozenset(["ar", "ca", "fa", "ga", "gl", "he", "id", "ms", "oc", "ro", "vi"])
# About the commonest 200 words, which are nearly all function words.
_STOP_WORD_ZIPF = 5.6


@cache
def tagged_elsewhere(code: str, stop_words: frozenset[str]) -> Language:
    head_first = code in _HEAD_FIRST
    noun_phrase = ROMANCE_NOUN_PHRASE if head_first else "<ADJ|NOUN|PROPN>* <NOUN|PROPN> <ADJ>?"
    return Language(
        code=code,
        name=code,
        stop_words=stop_words,
        head_first=head_first,
        noun_phrase=noun_phrase,
        wide_phrase=romance_wide_phrase("<ADP>") if head_first else f"{noun_phrase} | <VERB|ADJ>",
    )


@cache
def without_tagger(code: str) -> Language:
    """Every word that is not a very common one passes for a noun."""
    stop_words = frozenset(word for word, zipf in zipf_table(code).items() if zipf >= _STOP_WORD_ZIPF)
    pattern = "<NOUN|PROPN>{1,3}"
    return Language(
        code=code, name=code, stop_words=stop_words, has_tagger=False, noun_phrase=pattern, wide_phrase=pattern
    )
