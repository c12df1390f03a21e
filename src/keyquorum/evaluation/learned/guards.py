"""Rules for what the judges never saw, and the trees so cannot have learned: runs made to flatter the metric."""

from collections.abc import Sequence

from keyquorum.evaluation.learned.passages import Passage, Word
from keyquorum.evaluation.learned.terms import MOST_WORDS, Likeness, Term, is_stop

_USUAL_WORDS = 4
_FREE_VARIANTS = 2
_FAIR = 0.5
_IN_A_CLAUSE = ("AUX", "PRON", "SCONJ", "CCONJ", "PUNCT", "VERB")


def is_reference(phrase: Term, references: Sequence[Term]) -> bool:
    return bool(phrase.stems) and any(phrase.stems == reference.stems for reference in references)


def form_of(phrase: Term, references: Sequence[Term], likenesses: Sequence[Likeness], passage: Passage) -> float:
    """From 0 to 1, how far a phrase is shaped like a keyphrase of this document. A reference always is."""
    if is_reference(phrase, references):
        return 1.0
    stops = [is_stop(word, passage.lang) for word in phrase.words]
    if all(stops) or len(phrase.words) == MOST_WORDS:
        return 0.0
    if found := passage.occurrences(phrase):
        return 0.5 ** min(_faults(passage.words[first : last + 1]) for first, last in found)
    repeats = stops.count(False) - len(phrase.content)
    faults = max(stops.count(False) - _USUAL_WORDS, 0) + stops[0] + stops[-1] + repeats
    return 0.5**faults * max((like.overlap for like in likenesses), default=0.0) ** 2


def _faults(span: Sequence[Word]) -> int:
    """Words past the usual number, stop words at an end, and signs that the words run across a clause."""
    tokens = list({word.token: word for word in span}.values())
    excess = max(sum(bool(word.stem) and not word.is_stop for word in tokens) - _USUAL_WORDS, 0)
    return excess + tokens[0].is_stop + tokens[-1].is_stop + sum(word.tag in _IN_A_CLAUSE for word in tokens[1:-1])


def without_variants(
    phrases: Sequence[Term], credits: Sequence[float], forms: Sequence[float], listed: Sequence[bool]
) -> list[float]:
    """Each phrase's credit, less what the variants before it were paid. `listed` marks those that are references.

    The same words in another form earn only what they add. Of phrases that share half their words, the ill-formed
    earn nothing after the first, and the others half as much again from the fourth on.
    """
    paid: dict[frozenset[str], float] = {}
    earned = []
    for phrase, credit, form, is_listed in zip(phrases, credits, forms, listed, strict=True):
        own = frozenset(phrase.content)
        variants = sum(_are_variants(own, other) for other in paid if other != own)
        if variants and not is_listed:
            credit *= 0.5 ** max(variants - _FREE_VARIANTS, 0) if form == 1 else 0.0
        earned.append(max(credit - paid.get(own, 0.0), 0.0))
        paid[own] = paid.get(own, 0.0) + earned[-1]
    return earned


def _are_variants(first: frozenset[str], second: frozenset[str]) -> bool:
    shared = len(first & second)
    return shared > 0 and (shared == min(len(first), len(second)) or 2 * shared >= max(len(first), len(second)))


def standing(credits: Sequence[float]) -> float:
    """Judges excuse a run for the references that no extractor could find. One with no fair phrase is not excused."""
    return min(max(credits, default=0.0) / _FAIR, 1.0) ** 2
