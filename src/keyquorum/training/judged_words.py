"""What the `judged` metric knows of words, counted on abstracts with their authors' keywords."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from keyquorum.documents import Document
from keyquorum.evaluation.learned.subjects import Subjects
from keyquorum.evaluation.learned.terms import is_stop, stem_of, term_of
from keyquorum.evaluation.learned.usage import Usage, key_of
from keyquorum.text.keys import words

_FEWEST_TEXTS = 2
_LONGEST = 3
_FEWEST_FOR_A_VECTOR = 4
_DIMENSIONS = 128
_LEVELS = 7


def count_usage(abstracts: Iterable[Document], lang: str) -> Usage:
    """Counts for the words of abstracts that have keywords, and for the phrases that are somebody's keyword."""
    documents = list(abstracts)
    keywords = [
        [term_of(phrase.text, lang) for opinion in each.opinions for phrase in opinion.keyphrases] for each in documents
    ]
    phrases = {key_of(term) for terms in keywords for term in terms}
    texts, in_keyword, as_keyword, titles = (Counter[str]() for _ in range(4))
    for document, terms in zip(documents, keywords, strict=True):
        title = _keys_in(document.title or "", lang, phrases)
        present = title | _keys_in(document.text, lang, phrases)
        texts.update(present)
        titles.update(title)
        as_keyword.update(set(map(key_of, terms)))
        in_keyword.update(present & {stem for term in terms for stem in term.content})
    keys = [key for key in texts.keys() | as_keyword.keys() if key and texts[key] + as_keyword[key] >= _FEWEST_TEXTS]
    return Usage(lang, {key: (texts[key], in_keyword[key], as_keyword[key], titles[key]) for key in keys})


def fit_subjects(abstracts: Sequence[Document], lang: str) -> Subjects:
    """Latent semantic analysis of the abstracts with their titles and keywords."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.utils.extmath import randomized_svd

    def stems_in(document: Document) -> list[str]:
        keywords = [phrase.text for opinion in document.opinions for phrase in opinion.keyphrases]
        found = words(" ".join([document.title or "", document.text, *keywords]))
        return [stem_of(word, lang) for word in found if not is_stop(word, lang)]

    counter = TfidfVectorizer(analyzer=stems_in, min_df=_FEWEST_FOR_A_VECTOR, sublinear_tf=True)
    matrix = counter.fit_transform(abstracts)
    _, strengths, axes = randomized_svd(matrix, min(_DIMENSIONS, *matrix.shape), n_iter=4, random_state=0)
    vectors = axes.T * strengths**0.5
    rounded = np.round(_LEVELS * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    return Subjects(lang, counter.get_feature_names_out().tolist(), rounded, (counter.idf_ - 1).astype(np.float16))


def _keys_in(text: str, lang: str, phrases: set[str]) -> set[str]:
    stems = [stem_of(word, lang) for word in words(text) if not is_stop(word, lang)]
    runs = {" ".join(stems[at : at + size]) for size in range(2, _LONGEST + 1) for at in range(len(stems))}
    return {*stems, *(runs & phrases)}
