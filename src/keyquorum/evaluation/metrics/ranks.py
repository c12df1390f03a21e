"""Measures of the order of a run: average precision and nDCG."""

import numpy as np

from keyquorum.arrays import Floats
from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.lists import Lists
from keyquorum.evaluation.matches import Credits
from keyquorum.evaluation.tallies import Fraction


def _earned_from_references(credits: Credits) -> Floats:
    """The phrases' credits, where no reference pays more than 1 in all. Whatever the match, scores stay within 1."""
    linked = np.flatnonzero(credits.stands_for >= 0)
    linked = linked[np.argsort(credits.stands_for[linked], kind="stable")]
    claims = credits.phrases[linked]
    claimants = Lists.consecutive(np.bincount(credits.stands_for[linked]))
    earned = np.zeros(len(credits.phrases))
    earned[linked] = np.clip(1 - (claimants.running_total(claims) - claims), 0, claims)
    return earned


def average_precision(cases: Cases, credits: Credits) -> list[Fraction]:
    """Precision at the rank of each hit, over the number of references or the cut, whichever is smaller."""
    phrases, earned = cases.phrases, _earned_from_references(credits)
    precisions = phrases.running_total(earned) / (phrases.positions + 1)
    reachable = cases.references.sizes if cases.asked is None else np.minimum(cases.references.sizes, cases.asked)
    return [(phrases.total(earned * precisions), reachable)]


def ndcg(cases: Cases, credits: Credits) -> list[Fraction]:
    """The run's discounted gain over that of the references themselves, most important first."""
    phrases, references = cases.phrases, cases.references
    # Phrases that stand for no reference have -1, which finds the appended 0.
    gains = np.append(references.weights, 0.0)[credits.stands_for] * _earned_from_references(credits)
    ideal = references.sorted_by(-references.weights)
    if cases.asked is not None:
        ideal = ideal.keep(ideal.positions < cases.asked[ideal.owners])
    return [(_discounted(phrases, gains), _discounted(ideal, ideal.weights))]


def _discounted(lists: Lists, gains: Floats) -> Floats:
    return lists.total(gains / np.log2(lists.positions + 2))
