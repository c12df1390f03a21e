"""The part-of-speech tags of Universal Dependencies."""

import numpy as np

from keyquorum.arrays import Bools

TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
TAG_ID = {tag: number for number, tag in enumerate(TAGS)}


def tag_set(*tags: str) -> Bools:
    """A table to index with tag numbers: `tag_set("NOUN")[tags]`."""
    return np.array([tag in tags for tag in TAGS])


NOMINAL = tag_set("NOUN", "PROPN")
NOUN_OR_ADJECTIVE = tag_set("NOUN", "PROPN", "ADJ")
