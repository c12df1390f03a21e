"""ROUGE-1: the F1 of two phrases' words."""


def shared_places(words: list[str], others: list[str]) -> list[int]:
    """The places, from 1, of the words that are also among `others`, each of which serves once."""
    unused = others.copy()
    places = []
    for place, word in enumerate(words, start=1):
        if word in unused:
            unused.remove(word)
            places.append(place)
    return places


def rouge_1(phrase: str, reference: str) -> float:
    ours, theirs = phrase.split(), reference.split()
    return 2 * len(shared_places(ours, theirs)) / (len(ours) + len(theirs))
