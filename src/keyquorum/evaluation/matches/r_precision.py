"""Kim, Baldwin and Kan, "Evaluating N-gram based Evaluation Metrics for Automatic Keyphrase Extraction" (2010)."""

from keyquorum.evaluation.matches.rouge import shared_places


def r_precision(phrase: str, reference: str) -> float:
    """The shared words as a share of the longer phrase."""
    shorter, longer = sorted((phrase.split(), reference.split()), key=len)
    return len(shared_places(longer, shorter)) / len(longer)


def modified_r_precision(phrase: str, reference: str) -> float:
    """The same, with the longer phrase's words weighing 1, 1/2, 1/3… from its last, which in English is the head."""
    shorter, longer = sorted((phrase.split(), reference.split()), key=len)
    places = shared_places(longer[::-1], shorter)
    return sum(1 / place for place in places) / sum(1 / (at + 1) for at in range(len(longer))) if places else 0.0
