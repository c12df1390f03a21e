"""What differs from one language to the next."""

from dataclasses import dataclass

NEVER = "(?!)"


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    code: str
    name: str

    stop_words: frozenset[str]
    """Words that never begin or end a phrase. Those that can also be nouns are left to the tagger."""
    abbreviations: frozenset[str] = frozenset()
    """Words whose full stop does not end the sentence."""
    calendar_words: frozenset[str] = frozenset()
    """Days and months: capitalised or frequent, but seldom a topic."""

    acronyms: frozenset[str] = frozenset()
    """Stop words that, in capitals, are names."""

    participle: str = NEVER
    """A regular expression for the endings of those verb forms that can qualify a noun."""
    clitics: str = NEVER
    """A regular expression for the tokens that are written against a word, such as l' or n't."""
    word_stops_before: str = NEVER
    """A regular expression for a hyphen or apostrophe, with what follows it, that does not continue a word."""

    has_tagger: bool = True
    capitalises_nouns: bool = False
    head_first: bool = False
    """A noun comes before the words that qualify it."""
    noun_phrase: str
    """The default candidates, as a tag pattern."""
    wide_phrase: str
    """The tag pattern whose every match, nested or not, is a wide candidate."""


ROMANCE_NOUN_PHRASE = "<ADJ>* <NOUN|PROPN> <NOUN|PROPN|ADJ>* | <NOUN|PROPN>* <PROPN> <NUM>"


def romance_wide_phrase(link: str) -> str:
    """Adjectives and a participle may follow the noun, and `link` is the pattern that joins two noun phrases."""
    return f"""
        <ADJ>? <NOUN|PROPN> <NOUN|PROPN|ADJ>* <VERB>?
        | <ADJ>? <NOUN|PROPN> <NOUN|PROPN|ADJ>* ({link}) <ADJ>? <NOUN|PROPN>+ <ADJ>*
        | <NOUN|PROPN>* <PROPN> <NUM>
        | <VERB|ADJ>
    """
