"""Character n-gram F, which sees the parts of compounds and small differences in spelling."""

from collections import Counter
from functools import lru_cache

# Single letters and pairs are shared by unrelated phrases, which would earn credit by chance.
_ORDERS = (3, 4, 5)


@lru_cache(maxsize=1 << 12)
def _ngrams(key: str) -> frozenset[str]:
    """The n-grams of the key between two spaces. Repeats are numbered, so that each can be matched once."""
    padded = f" {key} "
    ngrams = [padded[at : at + order] for order in _ORDERS for at in range(len(padded) - order + 1)]
    if len(distinct := frozenset(ngrams)) == len(ngrams):
        return distinct
    return distinct | {f"{ngram}/{copy}" for ngram, count in Counter(ngrams).items() for copy in range(1, count)}


def character_f(phrase: str, reference: str) -> float:
    ours, theirs = _ngrams(phrase), _ngrams(reference)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))
