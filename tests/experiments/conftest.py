import random

import pytest

from keyquorum import Document, Opinion
from keyquorum.training.learners import boosting

NOUNS = """rocket harbour engine garden village market library teacher farmer river bridge museum doctor hospital
factory island forest castle airport railway kitchen mountain newspaper computer festival stadium painter
council budget election vaccine satellite battery camera theatre ocean desert tunnel tower""".split()  # noqa: SIM905


def _document(number, opinions):
    """The first three nouns recur, and annotators mostly choose those."""
    chance = random.Random(number)
    nouns = chance.sample(NOUNS, 14)
    pairs = [(nouns[at % 3], other) for at, other in enumerate(nouns[3 : 9 + number % 6])]
    text = " ".join(f"The {topic} is near the {other}." for topic, other in pairs)
    chosen = [[*chance.sample(nouns[:3], 2), chance.choice(nouns[3:9])] for _ in range(opinions)]
    return Document(text, id=f"d{number}", lang="en", opinions=[Opinion(f"p{at}", c) for at, c in enumerate(chosen)])


@pytest.fixture(scope="session")
def collection():
    return lambda size, opinions=3: [_document(number, opinions) for number in range(size)]


@pytest.fixture(scope="module")
def few_trees():
    """A study fits models by the hundred."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(boosting, "_GRID", {2: (2, 6)})
        yield
