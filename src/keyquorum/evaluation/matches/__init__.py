"""Ways to credit a phrase for a reference. A new one is a file here and a line in `MATCHES`."""

from keyquorum.evaluation.matches import approximate, character_ngrams, r_precision, rouge
from keyquorum.evaluation.matches.base import Credits, Match
from keyquorum.evaluation.matches.graded import Graded
from keyquorum.evaluation.matches.judged import Judged
from keyquorum.evaluation.matches.same_key import SameKey
from keyquorum.evaluation.settings import check_choice

MATCHES: dict[str, Match] = {
    "exact": SameKey(stemmed=False),
    "stem": SameKey(stemmed=True),
    "approximate": Graded(approximate.includes),
    "r-precision": Graded(r_precision.r_precision),
    "modified-r-precision": Graded(r_precision.modified_r_precision),
    "rouge-1": Graded(rouge.rouge_1),
    "chrf": Graded(character_ngrams.character_f),
    "judged": Judged(),
}

__all__ = ["MATCHES", "Credits", "Match", "get_match"]


def get_match(name: str) -> Match:
    check_choice("match", name, MATCHES)
    return MATCHES[name]
