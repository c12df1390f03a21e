"""Every feature, under the reason that an explanation gives for it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from keyquorum.extraction.features.facts import Facts, Values
from keyquorum.text.tags import NOMINAL, NOUN_OR_ADJECTIVE, TAG_ID, tag_set

Compute = Callable[[Facts], Values]


class Feature(NamedTuple):
    reason: str
    compute: Compute


def _has_tag(facts: Facts, *tags: str) -> Values:
    """Stop words count here, unlike in `Facts.over_tokens`."""
    seen = np.append(0, np.cumsum(tag_set(*tags)[facts.analysis.tag]))
    return seen[facts.candidates.end] > seen[facts.candidates.first]


def _word_count(facts: Facts) -> Values:
    return facts.token_sum(facts.types.word_count[facts.analysis.word])


def _sentence_number(facts: Facts) -> Values:
    analysis = facts.analysis
    return analysis.sentence[facts.first_token] - analysis.sentence[facts.of_document(analysis.offsets)]


def _in_title(facts: Facts) -> Values:
    """-1 where there is no title to be in."""
    has_title = facts.analysis.in_title[facts.of_document(facts.analysis.offsets)]
    return np.where(has_title, facts.analysis.in_title[facts.first_token], -1)


def _capitalised(facts: Facts) -> Values:
    """Over the occurrences where a capital means something; 0.5 if there is none."""
    analysis, last = facts.analysis, facts.occurrences.end - 1
    telling = ~analysis.opens_sentence[last] & ~analysis.in_title[last]
    capitals = facts.occurrence_sum(telling & analysis.has_name_capital[last])
    return (capitals + 0.05) / (facts.occurrence_sum(telling) + 0.1)


def _before_acronym(facts: Facts) -> Values:
    is_acronym = facts.types.is_upper[facts.analysis.word]
    opens_acronym = facts.token_is("(") & np.append(is_acronym[1:] & ~facts.analysis.opens_sentence[1:], False)
    return facts.occurrence_sum(facts.after(opens_acronym)) > 0


def _between(facts: Facts, openers: tuple[str, ...], closers: tuple[str, ...]) -> Values:
    return facts.occurrence_share(facts.before(facts.token_is(*openers)) & facts.after(facts.token_is(*closers)))


def _neighbour_share(facts: Facts, side: Callable[[Values, np.uint64], Values]) -> Values:
    """Near 1 for a fragment of a longer phrase that recurs."""
    return facts.commonest_neighbour(side(facts.analysis.content_hashes, np.uint64(0))) / (facts.count + 1)


def _cuts_name(facts: Facts) -> Values:
    is_name = facts.analysis.tag == TAG_ID["PROPN"]
    occurrences = facts.occurrences
    return facts.occurrence_share(
        (facts.before(is_name) & is_name[occurrences.first]) | (facts.after(is_name) & is_name[occurrences.end - 1])
    )


def _bland_adjective(facts: Facts) -> Values:
    """How common, above Zipf 4.5, a lower-case adjective at either end is: "new barrier", but not "New York"."""
    analysis = facts.analysis
    is_plain = (analysis.tag == TAG_ID["ADJ"]) & ~(analysis.has_name_capital & ~analysis.opens_sentence)
    blandness: Values = is_plain * (facts.token_zipf - 4.5).clip(min=0)
    at_ends: Values = np.maximum(blandness[facts.candidates.first], blandness[facts.candidates.end - 1])
    return at_ends


def _rarer_than_best_in_long_text(facts: Facts) -> Values:
    """0 up to 1,000 tokens. Beyond, trees that learned on short texts cannot tell five occurrences from fifty."""
    shortfall: Values = -np.log(facts.against_best(facts.count * facts.idf).clip(min=1e-3))
    shortfall *= np.log(facts.document_size / 1000).clip(0, 2)
    return shortfall


def _noun_head(facts: Facts) -> Values:
    occurrences = facts.occurrences
    place = (facts.head - facts.candidates.first)[occurrences.candidate]
    # Variants can differ in their number of tokens: "high tech", "high-tech".
    head = np.minimum(occurrences.first + place, occurrences.end - 1)
    return facts.occurrence_share(NOMINAL[facts.analysis.tag[head]])


_BY_REASON: dict[str, dict[str, Compute]] = {
    "frequency": {
        "count": lambda f: f.count,
        "count_against_best": lambda f: f.against_best(f.count.astype(np.float64)),
        "rarer_than_best_in_long_text": _rarer_than_best_in_long_text,
        "early_count": lambda f: f.early_count,
        "tfidf": lambda f: f.count / f.document_size * f.idf,
        "tfidf_against_best": lambda f: f.against_best(f.count * f.idf),
        "early_tfidf_against_best": lambda f: f.against_best(f.early_count * f.idf),
        "free_tfidf_against_best": lambda f: f.against_best(f.free_count * f.idf),
    },
    "position": {
        "first_position": lambda f: f.analysis.position[f.first_token] / f.document_size,
        "last_position": lambda f: f.analysis.position[f.last_token] / f.document_size,
        "spread": lambda f: (f.last_token - f.first_token) / f.document_size,
        "first_token": lambda f: f.analysis.position[f.first_token],
        "first_sentence": _sentence_number,
        "in_title": _in_title,
        "words_in_title": lambda f: f.token_mean(f.words.on_tokens(f.analysis.in_title[f.words.first_token] * 1.0)),
    },
    "importance of its words": {
        "word_count_least": lambda f: f.over_tokens(np.minimum, f.token_count),
        "word_count_most": lambda f: f.over_tokens(np.maximum, f.token_count),
        "word_weight_least": lambda f: f.over_tokens(np.minimum, f.token_weight),
        "word_weight_most": lambda f: f.over_tokens(np.maximum, f.token_weight),
        "word_weight_sum": lambda f: f.token_sum(f.token_weight),
        "word_weight_head": lambda f: f.token_weight[f.head],
        "word_tfidf_sum": lambda f: f.token_sum(f.token_tfidf),
        "word_tfidf_mean": lambda f: f.token_mean(f.token_tfidf),
        "centrality_sum": lambda f: f.against_best(f.centrality),
        "centrality_mean": lambda f: f.against_best(f.centrality / f.content_size),
    },
    "fit with the document's topics": {
        "topical_importance_sum": lambda f: f.token_sum(f.token_topical_importance),
        "topical_importance_mean": lambda f: f.token_mean(f.token_topical_importance),
    },
    "rarity": {
        "idf": lambda f: f.idf,
        "zipf_least": lambda f: f.over_tokens(np.minimum, f.token_zipf),
        "zipf_most": lambda f: f.over_tokens(np.maximum, f.token_zipf),
        "zipf_head": lambda f: f.token_zipf[f.head],
    },
    "length": {
        "tokens": lambda f: f.size,
        "words": _word_count,
        "letters": lambda f: f.token_sum(f.types.length[f.analysis.word]),
        "longest_word": lambda f: f.over_tokens(np.maximum, f.types.length[f.analysis.word]),
        "log_words": lambda f: np.log(_word_count(f).clip(1, 3)),
    },
    "being a whole phrase": {
        "free_count": lambda f: f.free_count,
        "free_share": lambda f: f.free_count / f.count,
        "continues_left": lambda f: f.occurrence_share(NOUN_OR_ADJECTIVE[f.tag_before]),
        "continues_right": lambda f: f.occurrence_share(f.after(f.token_in_phrase)),
        "after_noun": lambda f: f.occurrence_share(NOMINAL[f.tag_before]),
        "same_word_before": lambda f: _neighbour_share(f, f.before),
        "same_word_after": lambda f: _neighbour_share(f, f.after),
        "cuts_name": _cuts_name,
        "cohesion": lambda f: f.count / np.maximum(f.token_mean(f.token_count), 1),
    },
    "word classes": {
        "noun_head": _noun_head,
        "adjective_share": lambda f: f.token_mean(f.analysis.tag == TAG_ID["ADJ"]),
        "starts_with_adjective": lambda f: f.analysis.tag[f.candidates.first] == TAG_ID["ADJ"],
        "bland_adjective": _bland_adjective,
        "has_verb": lambda f: _has_tag(f, "VERB"),
        "has_number": lambda f: _has_tag(f, "NUM"),
        "stop_words": lambda f: f.size - f.content_size,
        "has_date": lambda f: f.token_sum(f.types.among(f.analysis.language.calendar_words)[f.analysis.word]) > 0,
    },
    "being a name": {
        "has_entity": lambda f: f.token_sum(f.analysis.is_entity) > 0,
        "proper_noun_share": lambda f: f.token_mean(f.analysis.tag == TAG_ID["PROPN"]),
        "capitalised": _capitalised,
        "acronym_share": lambda f: f.token_mean(f.types.is_upper[f.analysis.word]),
        "before_acronym": _before_acronym,
    },
    "the words around it": {
        "after_determiner": lambda f: f.occurrence_share(f.tag_before == TAG_ID["DET"]),
        "after_preposition": lambda f: f.occurrence_share(f.tag_before == TAG_ID["ADP"]),
        "after_number": lambda f: f.occurrence_share(f.tag_before == TAG_ID["NUM"]),
        "before_preposition": lambda f: f.occurrence_share(f.tag_after == TAG_ID["ADP"]),
        "before_verb": lambda f: f.occurrence_share(tag_set("VERB", "AUX")[f.tag_after]),
        "before_punctuation": lambda f: f.occurrence_share(f.tag_after == TAG_ID["PUNCT"]),
        "quoted": lambda f: _between(f, ('"', "'", "«"), ('"', "'", "»")),
        "bracketed": lambda f: _between(f, ("(",), (")",)),
    },
    "how often it was chosen in your documents": {
        "own_phrase_lift": lambda f: f.own_lexicon.phrases.look_up(f.candidates.hash)[0],
        "own_word_lift": lambda f: f.token_mean(f.own_lexicon.words.look_up(f.types.hash)[0][f.analysis.word]),
    },
    "how often people chose it elsewhere": {
        "phrase_lift": lambda f: f.phrase_tally[0],
        "phrase_documents": lambda f: f.phrase_tally[1],
        "word_lift_least": lambda f: f.over_tokens(np.minimum, f.token_lift),
        "word_lift_most": lambda f: f.over_tokens(np.maximum, f.token_lift),
        "word_lift_first": lambda f: f.token_lift[f.candidates.first],
        "word_lift_last": lambda f: f.token_lift[f.candidates.end - 1],
    },
    "the kind of document": {
        "document_tokens": lambda f: f.document_size,
        "document_names": lambda f: f.document_share((f.analysis.tag == TAG_ID["PROPN"]) & ~f.analysis.in_title),
    },
}

FEATURES = {name: Feature(reason, compute) for reason, group in _BY_REASON.items() for name, compute in group.items()}

PAPER = ("count", "tokens", "longest_word", "has_entity", "first_position", "last_position", "spread")
"""Features (i) to (vii) of Sterckx et al., section 3.3.2. TFIDF is their (viii) and TOPICAL their (ix)."""
TFIDF = ("tfidf", "word_tfidf_sum", "word_tfidf_mean")
TOPICAL = tuple(_BY_REASON["fit with the document's topics"])
LEXICAL = tuple(_BY_REASON["how often people chose it elsewhere"])
OWN_LEXICAL = tuple(_BY_REASON["how often it was chosen in your documents"])
PORTABLE = tuple(name for name in FEATURES if name not in (*TFIDF, "idf", *TOPICAL, *LEXICAL, *OWN_LEXICAL))
"""Those that mean the same in any language and with any background."""
