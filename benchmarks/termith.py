"""Keyquorum's methods on TermITH-Eval, and attempts to game the judged metric: python benchmarks/termith.py DATA"""

import sys
import warnings
from collections import Counter
from pathlib import Path

import keyquorum as kq
from keyquorum.text.keys import words
from keyquorum.text.languages import LANGUAGES

FOLDS = 5
TOP = 10


def kea_cross_validated(documents: list[kq.Document], background: kq.Background) -> dict:
    """Each document's phrases come from a model that never saw its references."""
    found = {}
    for fold in range(FOLDS):
        others = [document for number, document in enumerate(documents) if number % FOLDS != fold]
        held_out = documents[fold::FOLDS]
        extracted = kq.train(others, learner="kea", background=background).pipe(held_out, top=TOP)
        found.update(zip([document.id for document in held_out], extracted, strict=True))
    return found


def print_f1(documents: list[kq.Document]) -> None:
    table = {}
    for domain in sorted({document.group for document in documents}):
        own = [document for document in documents if document.group == domain]
        background = kq.background(own, topics=0)
        systems = {
            "TF-IDF": kq.Extractor("tfidf", background=background),
            "KEA": kea_cross_validated(own, background),
            "TopicRank": kq.Extractor("topicrank"),
            "default": kq.Extractor(),
        }
        result = kq.evaluate(own, systems, preset="termith", resamples=0)
        table[domain] = {name: result[name].pooled["f1@10"] for name in systems}
    print(f"| F1@10 | {' | '.join(table)} |\n|---|{'--:|' * len(table)}")
    for name in systems:
        print(f"| {name} | {' | '.join(f'{100 * scores[name]:.1f}' for scores in table.values())} |")


def stored(document: kq.Document) -> list[str]:
    return [phrase.text for run in document.runs if run.system == "KEA" for phrase in run.keyphrases]


def windows(document: kq.Document, size: int) -> list[str]:
    tokens = f"{document.title} {document.text}".split()
    return [" ".join(tokens[at : at + size]) for at in range(0, len(tokens), size)]


def print_games(documents: list[kq.Document]) -> None:
    counts = Counter(word for document in documents for word in set(words(document.text)))
    common = [word for word, _ in counts.most_common(200) if len(word) > 2 and word not in LANGUAGES["fr"].stop_words]
    variants = (
        "{}",
        "le {}",
        "{} de",
        "{0} {0}",
        "{} général",
        "{} nouveau",
        "grand {}",
        "étude de {}",
        "{} et",
        "{}s",
    )
    by_id = {document.id: document for document in documents}
    games = {
        "KEA's stored run": stored,
        "Its first phrase alone": lambda document: stored(document)[:1],
        "Ten variants of that phrase": lambda document: [each.format(stored(document)[0]) for each in variants],
        "The text in pieces of 4 words": lambda document: windows(document, 4),
        "The text in pieces of 12 words": lambda document: windows(document, 12),
        "All references as one phrase": lambda document: [" ".join(map(str, document.opinions[0].keyphrases))],
        "The commonest words of the corpus": lambda _: [word for word, _ in counts.most_common(TOP)],
        "Its commonest content words": lambda _: common[:TOP],
    }
    runs = {name: {id: game(document) for id, document in by_id.items()} for name, game in games.items()}
    metrics = ["p@10", "r@10", "f1@10"]
    result = kq.evaluate(documents, runs, metrics=metrics, match="judged", resamples=0)
    print("\n| `--match judged` | P@10 | R@10 | F1@10 |\n|---|--:|--:|--:|")
    for name in games:
        print(f"| {name} | {' | '.join(f'{100 * result[name].pooled[metric]:.1f}' for metric in metrics)} |")


def main(data: Path) -> None:
    warnings.simplefilter("ignore", kq.KeyquorumWarning)
    documents = kq.read(data / "termith-eval")
    print_f1(documents)
    print_games(documents[::4])


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
