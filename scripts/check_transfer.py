"""How well the model for any language carries over: python scripts/check_transfer.py DATA

Trains it on one language's sources alone and scores it on both languages, beside TF-IDF.
"""

import sys
from dataclasses import replace
from pathlib import Path

from train_default import SOURCES, train

import keyquorum as kq
from keyquorum.archive import SHIPPED

COLLECTIONS = ("inspec-dev", "semeval2017-dev", "duc2001", "wikinews-fr")


def main(data: Path) -> None:
    systems = {"tfidf": kq.Extractor("tfidf")}
    for lang in ("en", "fr"):
        sources = [replace(source, documents=min(source.documents, 3000)) for source in SOURCES if source.lang == lang]
        systems[f"trained on {lang} only"] = kq.Extractor(model=train(data, sources)["any"])
    systems["trained on both"] = kq.Extractor(model=SHIPPED / "any.model")
    results = [
        kq.evaluate(data / "evaluation" / f"{name}.jsonl.gz", systems, metrics="f1@5", resamples=0)
        for name in COLLECTIONS
    ]
    print(f"| F1@5 | {' | '.join(COLLECTIONS)} |\n|---|{'--:|' * len(COLLECTIONS)}")
    for name in systems:
        cells = [f"{100 * result[name].pooled['f1@5']:.1f}" for result in results]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
