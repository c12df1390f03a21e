import random

import pytest

import keyquorum as kq

THINGS = [
    "harbour",
    "bridge",
    "museum",
    "library",
    "railway",
    "factory",
    "hospital",
    "stadium",
    "orchard",
    "airport",
    "tunnel",
    "market",
    "garden",
    "castle",
]


@pytest.fixture(scope="session")
def collection():
    """Makes documents whose annotators want the thing that is mentioned last and once, as no shipped method does."""

    def make(count, seed=0):
        draw, documents = random.Random(seed), []
        for number in range(count):
            first, second, third, last = draw.sample(THINGS, 4)
            text = (
                f"The {first} is near the {second}. People like the {first} and the {third}. "
                f"The {second} was built before the {first}. Nobody has visited the {last}."
            )
            opinions = [kq.Opinion("ada", [last]), kq.Opinion("bo", [last, "tourism"]), kq.Opinion("cy", [third])]
            documents.append(kq.Document(text, id=str(number), lang="en", opinions=opinions))
        return documents

    return make
