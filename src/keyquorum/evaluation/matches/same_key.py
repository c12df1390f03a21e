"""All or nothing: a phrase is right when a reference has the same words, or the same stems."""

from dataclasses import dataclass

import numpy as np

from keyquorum.evaluation.cases import Cases
from keyquorum.evaluation.matches.base import Credits


@dataclass(frozen=True)
class SameKey:
    stemmed: bool

    def credit(self, cases: Cases) -> Credits:
        return Credits.paid_by_references(cases, (cases.same_key >= 0).astype(np.float64), cases.same_key)
