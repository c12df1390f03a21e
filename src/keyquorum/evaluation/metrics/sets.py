"""Precision, recall and F1."""

from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.matches import Credits
from keyquorum.evaluation.tallies import Fraction


def precision(cases: Cases, credits: Credits) -> list[Fraction]:
    return [(cases.phrases.total(credits.phrases), cases.precision_denominators)]


def recall(cases: Cases, credits: Credits) -> list[Fraction]:
    return [(cases.references.total(credits.references), cases.recall_denominators)]


def f1(cases: Cases, credits: Credits) -> list[Fraction]:
    return precision(cases, credits) + recall(cases, credits)
