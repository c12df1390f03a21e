"""Inverse document frequencies: counted in a background, or else estimated from general word frequencies."""

import numpy as np

from keyquorum.arrays import Floats
from keyquorum.extraction.background import Background, inverse_document_frequency
from keyquorum.extraction.words import sum_over_tokens
from keyquorum.text.analysis import Analysis
from keyquorum.text.candidates import Candidates

# The general background is imagined as this many documents, each with this many independent draws of a word.
_GENERAL_DOCUMENTS = 10_000
_DRAWS_PER_DOCUMENT = 300


def token_idf(analysis: Analysis, background: Background | None) -> Floats:
    """The IDF of each token's word; 0 for stop words and punctuation."""
    types = analysis.types
    if background:
        by_type = inverse_document_frequency(background, types.hash)
    else:
        share_of_documents = -np.expm1(-_DRAWS_PER_DOCUMENT * 10 ** (types.zipf - 9))
        by_type = -np.log(share_of_documents + 1 / _GENERAL_DOCUMENTS).clip(max=-0.01)
    return np.where(analysis.is_content, by_type[analysis.word], 0)


def phrase_idf(candidates: Candidates, background: Background | None) -> Floats:
    if background:
        return inverse_document_frequency(background, candidates.hash)
    independent_words = sum_over_tokens(candidates, token_idf(candidates.analysis, None))
    return np.minimum(independent_words, np.log(_GENERAL_DOCUMENTS))
