"""Proposing the phrases that could be keyphrases, with variants merged and every occurrence found."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from keyquorum.arrays import Bools, Hashes, Ints, find, number_by_first_appearance, offsets_of
from keyquorum.errors import UsageError
from keyquorum.text.analysis import Analysis
from keyquorum.text.hashing import key_hashes, within
from keyquorum.text.keys import phrase_key
from keyquorum.text.languages import Language
from keyquorum.text.patterns import MAX_TOKENS, compile_pattern, leftmost_longest
from keyquorum.text.tags import NOMINAL, TAG_ID, tag_set

_EQUATION_5 = "(<ADJ|NUM>* <NOUN|PROPN>+ <ADP|SCONJ>)? <ADJ|NUM>* <NOUN|PROPN>+"
# By whether the noun comes first.
_BEFORE_PARTICIPLE = {False: tag_set("DET", "ADP", "ADJ", "NUM", "VERB", "PUNCT"), True: tag_set("NOUN", "ADJ")}
_EVERYDAY_ZIPF = 5


@dataclass(frozen=True)
class CandidateRule:
    source: Callable[[Language], str]
    nested: bool = False
    """Propose every match, not only the longest."""
    max_tokens: int = MAX_TOKENS
    tidy: bool = True
    """Leave out dates, lone letters and phrases with a stop word at either end, and never leave a text without any."""
    participles_only: bool = False
    """A verb in a longer phrase must be a participle that qualifies its noun."""


PATTERNS = {
    "noun-phrases": CandidateRule(lambda language: language.noun_phrase),
    "sterckx": CandidateRule(lambda _: _EQUATION_5, tidy=False),
    "wide": CandidateRule(lambda language: language.wide_phrase, nested=True, max_tokens=5, participles_only=True),
    "ngrams": CandidateRule(lambda _: "<*>+", nested=True, max_tokens=3),
}


def candidate_rule(pattern: str) -> CandidateRule:
    """The rule with this name, or the longest matches of a user's own tag pattern."""
    if pattern in PATTERNS:
        return PATTERNS[pattern]
    if "<" not in pattern:
        raise UsageError(
            f"Unknown candidates {pattern!r}. Choose {', '.join(PATTERNS)}, or a pattern such as '<ADJ>* <NOUN>+'."
        )
    compile_pattern(pattern)
    return CandidateRule(lambda _: pattern, tidy=False)


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Runs of tokens in text order, the shorter first where two start together."""

    candidate: Ints
    first: Ints
    end: Ints
    proposed: Bools
    """False where the pattern did not propose the phrase here, as when it is part of a longer one."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """One entry for each distinct key in each document, in order of the first place where it was proposed."""

    analysis: Analysis
    first: Ints
    end: Ints
    hash: Hashes
    occurrences: Occurrences

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def document(self) -> Ints:
        return self.analysis.document[self.first]

    @cached_property
    def offsets(self) -> Ints:
        """Document `d` has the candidates from `offsets[d]` to `offsets[d + 1]`."""
        return np.searchsorted(self.first, self.analysis.offsets)

    @cached_property
    def count(self) -> Ints:
        return np.bincount(self.occurrences.candidate, minlength=len(self))

    @cached_property
    def proposed_count(self) -> Ints:
        return np.bincount(self.occurrences.candidate[self.occurrences.proposed], minlength=len(self))

    def keys(self) -> list[list[str]]:
        """The candidates' keys, by document."""
        keys = [self.analysis.key(*span) for span in zip(self.first.tolist(), self.end.tolist(), strict=True)]
        return [keys[start:end] for start, end in zip(self.offsets[:-1], self.offsets[1:], strict=True)]


class Known(NamedTuple):
    """Spans that are candidates whatever the pattern says, each with the hash that it is to be merged under."""

    first: Ints
    end: Ints
    hash: Hashes


def propose(
    analysis: Analysis, pattern: str = "noun-phrases", block: Collection[str] = (), known: Known | None = None
) -> Candidates:
    """The candidates of a named or tag pattern. None contains a word or phrase in `block`, in any inflection."""
    rule = candidate_rule(pattern)
    blocked = _blocked(analysis, block)
    usable = analysis.is_word & ~blocked
    first, end = compile_pattern(rule.source(analysis.language)).matches(analysis, usable, rule.max_tokens)
    if rule.tidy:
        keep = analysis.is_content[first] & analysis.is_content[end - 1]
        if rule.participles_only:
            keep &= (end - first == 1) | _without_clause_verb(analysis, first, end)
        first, end = first[keep], end[keep]
    if not rule.nested:
        first, end = leftmost_longest(first, end, len(analysis))
    if rule.tidy:
        first, end = _meaningful(analysis, first, end, usable)
    spans = Known(first, end, analysis.hash_spans(first, end))
    return _merge_variants(analysis, spans if known is None else _with_known(spans, known, blocked), usable)


def _span_codes(first: Ints, end: Ints) -> Ints:
    """Numbers that sort spans into text order."""
    return first * (MAX_TOKENS + 1) + (end - first)


def _with_known(spans: Known, known: Known, blocked: Bools) -> Known:
    blocked_before = offsets_of(blocked.astype(np.int64))
    allowed = blocked_before[known.end] == blocked_before[known.first]
    others = ~np.isin(_span_codes(spans.first, spans.end), _span_codes(known.first, known.end))
    return Known(
        np.append(spans.first[others], known.first[allowed]),
        np.append(spans.end[others], known.end[allowed]),
        np.append(spans.hash[others], known.hash[allowed]),
    )


def windows(analysis: Analysis, usable: Bools, edge: Bools, max_tokens: int) -> Iterator[tuple[Ints, int]]:
    """For each size, the starts of the runs of usable tokens within a sentence that begin and end on an `edge`."""
    continues = np.append(usable & ~analysis.opens_sentence, False)
    starts = np.flatnonzero(usable & edge)
    for size in range(1, max_tokens + 1):
        yield starts[edge[starts + size - 1]], size
        starts = starts[continues[starts + size]]


def _blocked(analysis: Analysis, block: Collection[str]) -> Bools:
    blocked = np.zeros(len(analysis), dtype=np.bool_)
    keys = [key for phrase in block if (key := phrase_key(phrase, analysis.language.code))]
    if keys:
        hashes = np.sort(key_hashes(keys))
        # Punctuation inside a blocked phrase takes up tokens but adds no words.
        longest = 2 * max(key.count(" ") for key in keys) + 1
        for starts, size in windows(analysis, ~blocked, analysis.is_word, longest):
            found = starts[find(hashes, analysis.hash_spans(starts, starts + size)) >= 0]
            blocked[(found[:, None] + np.arange(size)).ravel()] = True
    return blocked


def _without_clause_verb(analysis: Analysis, first: Ints, end: Ints) -> Bools:
    """Tells "the feared virus" from "teachers feared COVID-19" by the verb's ending and the word before it."""
    language, verbs = analysis.language, np.flatnonzero(analysis.tag == TAG_ID["VERB"])
    ending = re.compile(f"(?:{language.participle})$")
    has_ending = np.array([bool(ending.search(analysis.types.lower[word])) for word in analysis.word[verbs].tolist()])
    before = _BEFORE_PARTICIPLE[language.head_first][analysis.tag[verbs - 1]] | analysis.opens_sentence[verbs]
    clause_verbs = verbs[~(has_ending.astype(np.bool_) & before)]
    without: Bools = np.searchsorted(clause_verbs, first) == np.searchsorted(clause_verbs, end)
    return without


def _meaningful(analysis: Analysis, first: Ints, end: Ints, usable: Bools) -> tuple[Ints, Ints]:
    types = analysis.types
    telling = types.has_letter & (types.length > 1) & ~types.among(analysis.language.calendar_words)
    is_telling = telling[analysis.word] & analysis.is_content & usable
    is_telling &= ~_fillers(analysis)
    telling_before = offsets_of(is_telling.astype(np.int64))
    keep = telling_before[end] > telling_before[first]
    first, end = first[keep], end[keep]
    # With only a word or two to go on the tagger may see no noun: then any content word will do.
    has_none = np.bincount(analysis.document[first], minlength=len(analysis.documents)) == 0
    stand_ins = np.flatnonzero(is_telling & has_none[analysis.document])
    return np.concatenate([first, stand_ins]), np.concatenate([end, stand_ins + 1])


def _fillers(analysis: Analysis) -> Bools:
    """In a text of several words and no noun, the adverbs and everyday words: those that the stop list lacks."""
    documents = len(analysis.documents)
    nouns = np.bincount(analysis.document[NOMINAL[analysis.tag]], minlength=documents)
    words = np.bincount(analysis.document[analysis.is_word], minlength=documents)
    fillers: Bools = ((nouns == 0) & (words > 2))[analysis.document]
    if fillers.any():  # The graph methods have no other need to load the word frequencies.
        fillers &= (analysis.types.zipf[analysis.word] >= _EVERYDAY_ZIPF) | (analysis.tag == TAG_ID["ADV"])
    return fillers


def _merge_variants(analysis: Analysis, spans: Known, usable: Bools) -> Candidates:
    """Make one candidate of the spans that share a key in a document, and add its other occurrences."""
    order = np.argsort(_span_codes(spans.first, spans.end), kind="stable")
    first, end, hashes = spans.first[order], spans.end[order], spans.hash[order]
    local_hashes = within(analysis.document[first], hashes)
    candidate, earliest = number_by_first_appearance(local_hashes)

    other, other_first, other_end = _unproposed(analysis, first, end, local_hashes[earliest], usable)
    # A shared stem is not enough to make a verb an occurrence of a noun: "organised", "organisation".
    last_word = analysis.word[other_end - 1]
    same_word = analysis.types.lower_id[last_word] == analysis.types.lower_id[analysis.word[end[earliest[other]] - 1]]
    keep = NOMINAL[analysis.tag[other_end - 1]] | same_word

    all_first, all_end = np.concatenate([first, other_first[keep]]), np.concatenate([end, other_end[keep]])
    order = np.argsort(_span_codes(all_first, all_end), kind="stable")
    all_candidates = np.concatenate([candidate, other[keep]])
    occurrences = Occurrences(all_candidates[order], all_first[order], all_end[order], order < len(first))
    return Candidates(analysis, first[earliest], end[earliest], hashes[earliest], occurrences)


def _unproposed(
    analysis: Analysis, first: Ints, end: Ints, local_hashes: Hashes, usable: Bools
) -> tuple[Ints, Ints, Ints]:
    """The candidate, first token and end of each span that has a candidate's key but was not proposed."""
    proposed = np.zeros((MAX_TOKENS + 1, len(analysis)), dtype=np.bool_)
    proposed[end - first, first] = True
    spans = [
        (starts[~proposed[size, starts]], size)
        for starts, size in windows(analysis, usable, analysis.is_content, MAX_TOKENS)
    ]
    starts = np.concatenate([of_size for of_size, _ in spans])
    ends = np.concatenate([of_size + size for of_size, size in spans])
    wanted = within(analysis.document[starts], analysis.hash_spans(starts, ends))

    # Few spans match, so a table of the hashes' leading bits spares most of the binary searches.
    bits = max(len(local_hashes), 1).bit_length() + 4
    shift = np.uint64(64 - bits)
    possible = np.zeros(2**bits, dtype=np.bool_)
    possible[local_hashes >> shift] = True
    suspects = np.flatnonzero(possible[wanted >> shift])
    order = np.argsort(local_hashes)
    place = find(local_hashes[order], wanted[suspects])
    found = suspects[place >= 0]
    return order[place[place >= 0]], starts[found], ends[found]
