"""What training gains and costs on Inspec: python benchmarks/training.py DATA"""

import random
import sys
import time
from pathlib import Path
from statistics import mean

import yake

import keyquorum as kq

DRAWS = 5
RECIPES = {
    "xgboost, rich features": ({}, (10, 25, 100, 300, 1000)),
    "xgboost, rich features, positive-unlabelled": ({"positive_unlabelled": True}, (25, 1000)),
    "svm, rich features": ({"learner": "svm"}, (25, 1000)),
    "xgboost, the paper's nine features": ({"features": "paper"}, (25, 300)),
    "kea": ({"learner": "kea"}, (25, 1000)),
}


def scores(test: list[kq.Document], system: object) -> tuple[float, float]:
    pooled = kq.evaluate(test, {"system": system}, metrics=["f1@5", "f1@10"], resamples=0).systems[0].pooled
    return 100 * pooled["f1@5"], 100 * pooled["f1@10"]


def cost(train: list[kq.Document]) -> None:
    start = time.process_time()
    kq.train(train)
    ours, peer = time.process_time() - start, yake.KeywordExtractor()
    start = time.process_time()
    for document in train:
        peer.extract_keywords(f"{document.title}\n\n{document.text}")
    theirs = time.process_time() - start
    print(f"Training on {len(train):,} abstracts: {ours:.1f} CPU seconds, {ours / theirs:.1f} times yake on them.\n")


def main(data: Path) -> None:
    train, test = (kq.read(data / "evaluation" / f"inspec-{part}.jsonl.gz") for part in ("train", "dev"))
    cost(train)
    # Only the texts of the training split go into it.
    background = kq.background(train, topics=50)
    print("| Model | Documents | F1@5 | F1@10 | Worst draw, F1@10 |\n|---|--:|--:|--:|--:|")
    print("| default, untrained | 0 | {:.1f} | {:.1f} | |".format(*scores(test, kq.Extractor())))
    for name, (options, sizes) in RECIPES.items():
        if "rich" not in name:
            options = options | {"background": background}
        for size in sizes:
            draws = [random.Random(seed).sample(train, size) for seed in range(DRAWS if size < len(train) else 1)]
            at_5, at_10 = zip(*(scores(test, kq.train(draw, **options)) for draw in draws), strict=True)
            print(f"| {name} | {size:,} | {mean(at_5):.1f} | {mean(at_10):.1f} | {min(at_10):.1f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
