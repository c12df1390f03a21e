"""The learners. Each fits every setting that it has, the simplest first, and tuning chooses among them."""

from collections.abc import Callable
from typing import NamedTuple

from keyquorum.training.learners import kea
from keyquorum.training.learners.boosting import fit_boosted_trees
from keyquorum.training.learners.problem import Fit, Problem
from keyquorum.training.learners.svm import fit_svm


class Learner(NamedTuple):
    fit: Callable[[Problem], list[Fit]]
    needs: tuple[str, ...] = ()
    """Modules of the `train` extra."""
    features: tuple[str, ...] | None = None
    """Its own features, if it is defined by them."""
    pattern: str | None = None


LEARNERS = {
    "xgboost": Learner(fit_boosted_trees, needs=("xgboost",)),
    "svm": Learner(fit_svm, needs=("sklearn",)),
    "kea": Learner(kea.fit_kea, features=kea.FEATURES, pattern="noun-phrases"),
}
