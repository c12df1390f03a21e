"""The arrays that several features share, each computed at most once for a batch."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.arrays import Bools, Floats, Ints, sum_by
from keyquorum.extraction.background import Background, topic_model
from keyquorum.extraction.graphs import earliness, word_pagerank
from keyquorum.extraction.lexicon import Lexicon
from keyquorum.extraction.rarity import phrase_idf, token_idf
from keyquorum.extraction.topics import DocumentTopics
from keyquorum.extraction.words import DocumentWords
from keyquorum.text.candidates import Candidates
from keyquorum.text.hashing import within
from keyquorum.text.tags import NOUN_OR_ADJECTIVE, TAG_ID

Values = NDArray[Any]


class Facts:
    """Arrays have one entry for each candidate, unless their name or description says otherwise."""

    def __init__(
        self, candidates: Candidates, background: Background | None, lexicon: Lexicon, own_lexicon: Lexicon
    ) -> None:
        self.candidates = candidates
        self.analysis = candidates.analysis
        self.types = candidates.analysis.types
        self.occurrences = candidates.occurrences
        self.background = background
        self.lexicon = lexicon
        self.own_lexicon = own_lexicon
        self.count = candidates.count
        self.size = candidates.end - candidates.first

    def over_tokens(self, combine: np.ufunc, by_token: Values) -> Values:
        """Combine a value over each candidate's content words, where it was first proposed."""
        combined = by_token[self.candidates.first]
        for longer, token in self._later_tokens:
            combined[longer] = combine(combined[longer], by_token[token])
        return combined

    @cached_property
    def _later_tokens(self) -> list[tuple[Ints, Ints]]:
        steps, longer = [], np.arange(len(self.size))
        for place in range(1, self.size.max(initial=0)):
            longer = longer[self.size[longer] > place]
            token = self.candidates.first[longer] + place
            content = self.analysis.is_content[token]
            steps.append((longer[content], token[content]))
        return steps

    def token_sum(self, by_token: Values) -> Floats:
        return self.over_tokens(np.add, by_token.astype(np.float64))

    def token_mean(self, by_token: Values) -> Floats:
        return self.token_sum(by_token) / self.content_size

    def occurrence_sum(self, by_occurrence: Values) -> Floats:
        return sum_by(self.occurrences.candidate, by_occurrence, len(self.candidates))

    def occurrence_share(self, by_occurrence: Values) -> Floats:
        return self.occurrence_sum(by_occurrence) / self.count

    def of_document(self, by_document: Values) -> Values:
        return by_document[self.candidates.document]

    def document_share(self, by_token: Bools) -> Floats:
        """The share of the document's tokens for which this holds."""
        total = sum_by(self.analysis.document, by_token, len(self.analysis.documents))
        return self.of_document(total) / self.document_size

    def against_best(self, values: Floats) -> Floats:
        """Each value as a share of the largest in its document, which makes documents comparable."""
        best = np.full(len(self.analysis.documents), 1e-12)
        np.maximum.at(best, self.candidates.document, values)
        return values / self.of_document(best)

    def before(self, by_token: Values, otherwise: Any = False) -> Values:
        """For each occurrence, the value of the token before it in its sentence."""
        first = self.occurrences.first
        return np.where(self.analysis.opens_sentence[first], otherwise, by_token[first - 1])

    def after(self, by_token: Values, otherwise: Any = False) -> Values:
        """For each occurrence, the value of the token after it in its sentence."""
        return np.where(self._ends_sentence, otherwise, by_token.take(self.occurrences.end, mode="clip"))

    @cached_property
    def _ends_sentence(self) -> Bools:
        return np.append(self.analysis.opens_sentence, True)[self.occurrences.end]

    def token_is(self, *forms: str) -> Bools:
        return self.types.among(frozenset(forms))[self.analysis.word]

    @cached_property
    def content_size(self) -> Floats:
        return self.token_sum(np.ones(len(self.analysis)))

    @cached_property
    def document_size(self) -> Ints:
        return self.of_document(np.diff(self.analysis.offsets))

    @cached_property
    def first_token(self) -> Ints:
        first = self.candidates.first.copy()
        np.minimum.at(first, self.occurrences.candidate, self.occurrences.first)
        return first

    @cached_property
    def last_token(self) -> Ints:
        last = self.candidates.first.copy()
        np.maximum.at(last, self.occurrences.candidate, self.occurrences.first)
        return last

    @cached_property
    def head(self) -> Ints:
        """The token of the word that the rest of the phrase qualifies."""
        if not self.analysis.language.head_first:
            return self.candidates.end - 1
        first = self.candidates.first
        return np.where((self.analysis.tag[first] == TAG_ID["ADJ"]) & (self.size > 1), first + 1, first)

    @cached_property
    def tag_before(self) -> Values:
        return self.before(self.analysis.tag, np.uint8(TAG_ID["PUNCT"]))

    @cached_property
    def tag_after(self) -> Values:
        return self.after(self.analysis.tag, np.uint8(TAG_ID["PUNCT"]))

    @cached_property
    def token_in_phrase(self) -> Bools:
        """Nouns and adjectives that could lengthen a noun phrase."""
        is_date = self.types.among(self.analysis.language.calendar_words)[self.analysis.word]
        return NOUN_OR_ADJECTIVE[self.analysis.tag] & ~is_date

    @cached_property
    def occurrence_is_free(self) -> Bools:
        """The occurrence is a whole noun phrase, not a part of one."""
        return ~NOUN_OR_ADJECTIVE[self.tag_before] & ~self.after(self.token_in_phrase)

    @cached_property
    def free_count(self) -> Floats:
        return self.occurrence_sum(self.occurrence_is_free)

    @cached_property
    def token_earliness(self) -> Floats:
        return 1 / np.sqrt(1 + self.analysis.position / 10)

    @cached_property
    def early_count(self) -> Floats:
        return self.occurrence_sum(self.token_earliness[self.occurrences.first])

    def commonest_neighbour(self, neighbour_hashes: Values) -> Floats:
        """How often one and the same word is beside the phrase, given the neighbour's hash (or 0) by occurrence."""
        beside = np.flatnonzero(neighbour_hashes)
        candidate = self.occurrences.candidate[beside]
        _, pair, counts = np.unique(
            within(candidate, neighbour_hashes[beside]), return_inverse=True, return_counts=True
        )
        most = np.zeros(len(self.candidates), dtype=np.int64)
        np.maximum.at(most, candidate, counts[pair])
        return most.astype(np.float64)

    @cached_property
    def words(self) -> DocumentWords:
        return DocumentWords(self.analysis, self.analysis.is_content)

    @cached_property
    def token_count(self) -> Floats:
        """How often each token's word occurs in its document."""
        return self.words.on_tokens(self.words.count.astype(np.float64))

    @cached_property
    def token_zipf(self) -> Floats:
        return self.types.zipf[self.analysis.word]

    @cached_property
    def token_weight(self) -> Floats:
        """A word's early and repeated use times its rarity, against the document's best word."""
        words = self.words
        weight = sum_by(words.of_token, self.token_earliness[words.tokens], len(words))
        weight *= token_idf(self.analysis, self.background)[words.first_token]
        best = np.full(words.document_count, 1e-12)
        np.maximum.at(best, words.document, weight)
        return words.on_tokens(weight / best[words.document])

    @cached_property
    def centrality(self) -> Floats:
        """PositionRank, stopped early: a few steps settle the order well enough for a feature."""
        words = DocumentWords(self.analysis)
        ranks = word_pagerank(words, window=10, damping=0.85, preference=earliness(words), steps=4)
        return self.token_sum(words.on_tokens(ranks))

    @cached_property
    def idf(self) -> Floats:
        return phrase_idf(self.candidates, self.background)

    @cached_property
    def token_tfidf(self) -> Floats:
        document_size = np.diff(self.analysis.offsets)[self.analysis.document]
        return self.token_count / document_size * token_idf(self.analysis, self.background)

    @cached_property
    def token_topical_importance(self) -> Floats:
        words = DocumentWords(self.analysis)
        return words.on_tokens(DocumentTopics(topic_model(self.background, "This model"), words).word_importance())

    @cached_property
    def phrase_tally(self) -> Floats:
        return self.lexicon.phrases.look_up(self.candidates.hash)

    @cached_property
    def token_lift(self) -> Floats:
        lift: Floats = self.lexicon.words.look_up(self.types.hash)[0][self.analysis.word]
        return lift
