"""Sentences, tokens and tags for a batch of documents, held as arrays with one entry for each token."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyquorum.arrays import Bools, Hashes, Ints, offsets_of
from keyquorum.documents import Document
from keyquorum.keyphrases import Span
from keyquorum.text.hashing import SpanHasher
from keyquorum.text.languages import Language
from keyquorum.text.tagger import shipped_tagger
from keyquorum.text.tags import NOMINAL, NOUN_OR_ADJECTIVE, TAG_ID, TAGS, tag_set
from keyquorum.text.tokens import Tokens, tokenise
from keyquorum.text.word_types import WordTypes

_BLANK_LINE = re.compile(r"[\n\r\f\u2029](?:(?<=[\f\u2029])|(?:(?<=\r)\n)?+[^\S\r\n]*+[\r\n])")
_ITEM_END = re.compile(r"[\r\n\t]+")
_PROSE_MARK = re.compile(r"[.!?…](?!\w)")
_LIST_LINES = 3
_ITEM_WORDS = 4
_SENTENCE_ENDS = frozenset([".", "!", "?", "…", "..."])
_CLOSERS = frozenset(["'", '"', ")", "]", "»"])
_NOT_A_WORD = tag_set("PUNCT", "SYM")
_TAG_AS_STOP_WORD = np.array(
    [TAG_ID[{"NOUN": "X", "PROPN": "X", "ADJ": "DET", "NUM": "DET", "VERB": "AUX"}.get(tag, tag)] for tag in TAGS],
    dtype=np.uint8,
)


@dataclass(frozen=True, eq=False)
class Analysis:
    """The tokens of several documents in one language, end to end, each title before its text."""

    documents: Sequence[Document]
    language: Language
    types: WordTypes
    offsets: Ints
    """Document `d` has the tokens from `offsets[d]` to `offsets[d + 1]`."""
    word: Ints
    """The token's index in `types`."""
    start: Ints
    end: Ints
    in_title: Bools
    opens_sentence: Bools
    tag: NDArray[np.uint8]
    is_stop: Bools

    def __len__(self) -> int:
        return len(self.word)

    @cached_property
    def document(self) -> Ints:
        return np.repeat(np.arange(len(self.documents)), np.diff(self.offsets))

    @cached_property
    def position(self) -> Ints:
        """The token's place in its document, from 0."""
        return np.arange(len(self)) - self.offsets[self.document]

    @cached_property
    def sentence(self) -> Ints:
        """The number of the token's sentence in the batch."""
        return np.cumsum(self.opens_sentence) - 1

    @cached_property
    def is_word(self) -> Bools:
        """Not punctuation, a symbol or an address."""
        is_word: Bools = ((self.types.word_count > 0) & ~self.types.is_noise)[self.word]
        return is_word

    @cached_property
    def is_content(self) -> Bools:
        return self.is_word & ~self.is_stop

    @cached_property
    def has_name_capital(self) -> Bools:
        """Capitalised, other than as German capitalises every noun."""
        capitalised = self.types.is_capitalised[self.word]
        return capitalised & (self.tag != TAG_ID["NOUN"]) if self.language.capitalises_nouns else capitalised

    @cached_property
    def is_entity(self) -> Bools:
        """A proper noun, or a content word capitalised in mid-sentence."""
        capitalised = self.has_name_capital & ~self.opens_sentence & self.is_content
        is_entity: Bools = (self.tag == TAG_ID["PROPN"]) | capitalised
        return is_entity

    @cached_property
    def content_hashes(self) -> Hashes:
        """The hash of each content word's key, and 0 for other tokens."""
        return np.where(self.is_content, self.types.hash[self.word], np.uint64(0))

    @cached_property
    def hash_spans(self) -> SpanHasher:
        """Call it with arrays of first tokens and of ends for the hashes of those phrases' keys."""
        return SpanHasher(self.types.hash[self.word], self.types.word_count[self.word])

    def span(self, first: int, end: int) -> Span:
        return Span("title" if self.in_title[first] else "text", int(self.start[first]), int(self.end[end - 1]))

    def text(self, first: int, end: int) -> str:
        """The tokens from `first` up to `end` as written, with white space collapsed."""
        return " ".join(self.documents[self.document[first]].quote(self.span(first, end)).split())

    def key(self, first: int, end: int) -> str:
        return self.types.key(self.word[first:end].tolist())


class Parsed(NamedTuple):
    """Another tool's tokens for each document's text, and for all tokens together its tags and sentences, if any."""

    tokens: Sequence[Tokens]
    tag: NDArray[np.uint8] | None
    opens_sentence: Bools | None


def analyse(documents: Sequence[Document], language: Language, parsed: Parsed | None = None) -> Analysis:
    """Tokenise and tag at least one document, as far as that is not `parsed` already."""
    texts = [text for document in documents for text in (document.title or "", document.text)]
    if parsed:
        fields = [field for tokens in parsed.tokens for field in (tokenise("", language), tokens)]
    else:
        fields = [tokenise(text, language) for text in texts]
    types, word = _number_words(fields, language)
    field_offsets = offsets_of(np.array([len(field.written) for field in fields]))
    start = np.concatenate([field.starts for field in fields])
    end = np.concatenate([field.ends for field in fields])

    opens_sentence = parsed.opens_sentence if parsed else None
    if opens_sentence is None:
        opens_sentence = _sentence_openings(types, word, start, end)
    paragraphs = np.concatenate([
        first + np.searchsorted(field.starts, list(_block_starts(text, language)))
        for text, field, first in zip(texts, fields, field_offsets, strict=False)
    ])  # fmt: skip
    opens_sentence[paragraphs[paragraphs < len(word)]] = True

    tag = parsed.tag if parsed and parsed.tag is not None else _tag(types, word, opens_sentence)
    tag, is_stop = _settle_tags(types, word, tag, opens_sentence)
    in_title = np.repeat(np.arange(len(fields)) % 2 == 0, np.diff(field_offsets))
    return Analysis(
        documents, language, types, field_offsets[::2], word, start, end, in_title, opens_sentence, tag, is_stop
    )


def _block_starts(text: str, language: Language) -> Iterator[int]:
    """Where each paragraph starts, and each item of a list or table that has only line breaks and tabs to part them."""
    for start, end in pairwise([0, *(blank.start() for blank in _BLANK_LINE.finditer(text)), len(text)]):
        yield start
        if not _PROSE_MARK.search(text, start, end) and _is_list(text[start:end].strip(), language):
            yield from (gap.start() for gap in _ITEM_END.finditer(text, start, end))


def _is_list(block: str, language: Language) -> bool:
    """A wrapped heading has no full stop either, but its lines are longer or fewer, or break at a stop word."""
    items = (item.split() for item in _ITEM_END.split(block))
    return len(block.splitlines()) >= _LIST_LINES and all(
        len(words) <= _ITEM_WORDS and language.stop_words.isdisjoint(words[:1] + words[-1:]) for words in items
    )


def _number_words(fields: Sequence[Tokens], language: Language) -> tuple[WordTypes, Ints]:
    """The distinct words, and each token's index among them."""
    first_seen: dict[str, int] = {}
    counter = count()
    first_token = np.concatenate([
        np.fromiter(map(first_seen.setdefault, field.written, counter), dtype=np.int64, count=len(field.written))
        for field in fields
    ])  # fmt: skip
    word = (np.cumsum(first_token == np.arange(len(first_token))) - 1)[first_token]
    return WordTypes(first_seen, language), word


def _sentence_openings(types: WordTypes, word: Ints, start: Ints, end: Ints) -> Bools:
    closes = types.among(_SENTENCE_ENDS)[word]
    # A quotation mark or bracket right after the full stop still belongs to the sentence.
    trails = closes[:-1] & types.among(_CLOSERS)[word[1:]] & (start[1:] == end[:-1])
    closes[:-1] &= ~trails
    closes[1:] |= trails
    # "… in the U.S. The …": an abbreviation's full stop can end the sentence as well.
    abbreviation = types.where(lambda form: form[-1] == ".") & types.has_letter
    opens = np.zeros(len(word), dtype=np.bool_)
    opens[1:] = closes[:-1] | (abbreviation[word[:-1]] & (types.is_stop & types.is_capitalised)[word[1:]])
    return opens


def _tag(types: WordTypes, word: Ints, opens_sentence: Bools) -> NDArray[np.uint8]:
    if types.language.has_tagger:
        return shipped_tagger(types.language.code).tag(types.forms, word, np.cumsum(opens_sentence) - 1)
    tag = np.where(types.is_capitalised[word] & ~opens_sentence, TAG_ID["PROPN"], TAG_ID["NOUN"]).astype(np.uint8)
    tag[((types.length <= 2) & ~types.is_upper)[word]] = TAG_ID["X"]
    tag[(types.word_count == 0)[word]] = TAG_ID["PUNCT"]
    return tag


def _settle_tags(
    types: WordTypes, word: Ints, tag: NDArray[np.uint8], opens_sentence: Bools
) -> tuple[NDArray[np.uint8], Bools]:
    """Overrule the tagger where a token's form decides, and say which tokens are stop words."""
    is_symbol = (types.word_count == 0)[word]
    tag = tag.copy()
    tag[is_symbol & ~_NOT_A_WORD[tag]] = TAG_ID["SYM"]
    tag[~is_symbol & ~types.has_letter[word]] = TAG_ID["NUM"]
    tag[(types.has_letter & (types.length > 2))[word] & _NOT_A_WORD[tag]] = TAG_ID["NOUN"]
    # The treebanks have few words like "H5N1" and "C++", which the tagger takes for numbers, verbs or anything else.
    doubtful = np.flatnonzero((types.has_letter & ~types.is_stop)[word] & ~NOUN_OR_ADJECTIVE[tag])
    tag[doubtful[types.are_codes(word[doubtful])]] = TAG_ID["PROPN"]
    tag[types.is_noise[word]] = TAG_ID["X"]

    # "WHO", "vitamin A" and "Le Pen" are spelt like stop words.
    in_capitals = np.pad((types.is_upper & (types.length > 1))[word], 1)
    stands_out = in_capitals[1:-1] & ~in_capitals[:-2] & ~in_capitals[2:]
    tag[stands_out & types.among(types.language.acronyms)[word] & ~NOMINAL[tag]] = TAG_ID["PROPN"]
    acronym = (types.is_upper & types.is_alphabetic)[word] & NOMINAL[tag]
    in_name = (types.is_capitalised & types.is_alphabetic)[word] & (tag == TAG_ID["PROPN"]) & ~opens_sentence
    is_stop = types.is_stop[word] & ~acronym & ~in_name
    return np.where(is_stop, _TAG_AS_STOP_WORD[tag], tag), is_stop
