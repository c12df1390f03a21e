"""What a learned model may know of a candidate.

Models name their features, so a definition never changes once released: add a feature under a new name instead.
"""

from collections.abc import Sequence

import numpy as np

from keyquorum.extraction.features.definitions import FEATURES, LEXICAL, OWN_LEXICAL, PAPER, PORTABLE, TFIDF, TOPICAL
from keyquorum.extraction.features.facts import Facts
from keyquorum.trees import Table

__all__ = ["FEATURES", "LEXICAL", "OWN_LEXICAL", "PAPER", "PORTABLE", "TFIDF", "TOPICAL", "Facts", "feature_table"]


def feature_table(facts: Facts, names: Sequence[str]) -> Table:
    """A row for each feature and a column for each candidate."""
    table = np.empty((len(names), len(facts.candidates)), dtype=np.float32)
    if len(facts.candidates):
        for row, name in zip(table, names, strict=True):
            row[:] = FEATURES[name].compute(facts)
    return table
