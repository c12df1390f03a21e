"""PageRank over the word graphs of a whole batch at once."""

from dataclasses import dataclass

import numpy as np

from keyquorum.arrays import Floats, Ints, sum_by
from keyquorum.errors import UsageError
from keyquorum.extraction.background import Background
from keyquorum.extraction.scoring import Reason
from keyquorum.extraction.words import DocumentWords, sum_over_tokens
from keyquorum.text.candidates import Candidates

_MAX_WINDOW = 50


def pagerank_steps(damping: float) -> int:
    """Enough to bring the error under 1%, and far under in practice. A fixed number keeps documents independent."""
    return int(np.ceil(np.log(0.01) / np.log(damping)))


def check_damping(damping: float) -> None:
    if not 0.01 <= damping <= 0.99:
        raise UsageError(f"The damping is the chance of following an edge: from 0.01 to 0.99, not {damping}.")


@dataclass(frozen=True)
class WordGraphMethod:
    """Rank nouns and adjectives, linked when fewer than `window` tokens apart; a phrase scores the sum of its words."""

    window: int = 10
    damping: float = 0.85

    def __post_init__(self) -> None:
        check_damping(self.damping)
        if not 2 <= self.window <= _MAX_WINDOW:
            raise UsageError(f"The window is from 2 to {_MAX_WINDOW} tokens, not {self.window}.")

    def rank_words(self, words: DocumentWords, background: Background | None) -> Floats:
        return word_pagerank(words, self.window, self.damping)

    def score(self, candidates: Candidates, background: Background | None) -> Floats:
        return sum_over_tokens(candidates, self._token_ranks(candidates, background))

    def explain(self, candidates: Candidates, background: Background | None, wanted: Ints) -> list[list[Reason]]:
        ranks = self._token_ranks(candidates, background)
        return [
            [Reason(f"centrality of “{candidates.analysis.text(at, at + 1)}”", ranks[at]) for at in range(first, end)]
            for first, end in zip(candidates.first[wanted], candidates.end[wanted], strict=True)
        ]

    def _token_ranks(self, candidates: Candidates, background: Background | None) -> Floats:
        words = DocumentWords(candidates.analysis)
        return words.on_tokens(self.rank_words(words, background))


def earliness(words: DocumentWords) -> Floats:
    """The sum of 1 / position over each word's tokens."""
    return sum_by(words.of_token, 1 / (words.analysis.position[words.tokens] + 1), len(words))


def word_pagerank(
    words: DocumentWords,
    window: int,
    damping: float,
    preference: Floats | None = None,
    *,
    weighted: bool = True,
    steps: int | None = None,
) -> Floats:
    """Equations 6 and 7 of Sterckx et al. Random jumps land on a word in proportion to its `preference`."""
    source, target, weight = _cooccurrences(words, window)
    if not weighted:
        weight = np.ones_like(weight)
    followed = damping * weight / sum_by(source, weight, len(words))[source]
    # The floor lets a document with no preferred word fall back on uniform jumps.
    preference = np.ones(len(words)) if preference is None else preference + 1e-12
    ranks: Floats = preference / sum_by(words.document, preference, words.document_count)[words.document]
    jumps = (1 - damping) * ranks
    starts = np.flatnonzero(np.diff(target, prepend=-1))
    linked = target[starts]
    for _ in range(steps or pagerank_steps(damping)):
        arriving = np.add.reduceat(followed * ranks.take(source), starts)
        ranks = jumps.copy()
        ranks[linked] += arriving
    return ranks


def _cooccurrences(words: DocumentWords, window: int) -> tuple[Ints, Ints, Floats]:
    """Each edge in both directions, sorted by target, with how often its two words fall within the window."""
    place = words.tokens + window * words.analysis.document[words.tokens]
    node, pairs = words.of_token, []
    for step in range(1, window):
        near = np.flatnonzero((place[step:] - place[:-step] < window) & (node[step:] != node[:-step]))
        pairs += [node[near] * len(words) + node[near + step], node[near + step] * len(words) + node[near]]
    edges, counts = np.unique(np.concatenate(pairs), return_counts=True)
    target, source = np.divmod(edges, max(len(words), 1))
    return source, target, counts.astype(np.float64)
