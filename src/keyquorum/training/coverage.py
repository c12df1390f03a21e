"""Choosing the candidate pattern that suits a collection's annotations."""

from keyquorum.errors import DataError
from keyquorum.training.examples import Corpus, Examples

# Shares of the references. More candidates are harder to rank, so a wider pattern has to earn its place.
_NEGLIGIBLE_LOSS = 0.01
_WORTHWHILE_GAIN = 0.05


def best_examples(corpus: Corpus, *, nested: bool) -> Examples:
    """The wide pattern, unless a narrower one covers as many references or n-grams cover clearly more.

    Without features that tell a whole phrase from its parts, `nested` candidates cost more than they cover.
    """
    narrower = [corpus.examples(pattern) for pattern in ("noun-phrases", "sterckx")]
    if not nested:
        return max(narrower, key=lambda found: found.covered)
    total = int(corpus.reference_counts.sum())
    wide, ngrams = corpus.examples("wide"), corpus.examples("ngrams")
    if ngrams.covered > wide.covered + _WORTHWHILE_GAIN * total:
        return ngrams
    return next((found for found in narrower if found.covered >= wide.covered - _NEGLIGIBLE_LOSS * total), wide)


def absent_references(corpus: Corpus) -> int:
    """How many references are nowhere in their document, in any inflection."""
    texts = (
        f" {analysis.key(start, end)} "
        for analysis in corpus.analyses
        for start, end in zip(analysis.offsets[:-1], analysis.offsets[1:], strict=True)
    )
    return sum(f" {key} " not in text for text, keys in zip(texts, corpus.references, strict=True) for key in keys)


def check_learnable(examples: Examples) -> None:
    corpus = examples.corpus
    if len(set(examples.document[examples.votes > 0].tolist())) >= 2:
        return
    total = int(corpus.reference_counts.sum())
    if absent_references(corpus) == total:
        raise DataError(
            f"None of the {total:,} keyphrases occurs in its document's text, and an extractor can only learn phrases "
            "that do. Check that the labels belong to these texts and are in their language."
        )
    if not examples.covered:
        raise DataError(f"No keyphrase matches the candidates {examples.pattern!r}. Try --candidates ngrams.")
    raise DataError("Training needs at least two documents whose keyphrases occur in their text, and there is one.")
