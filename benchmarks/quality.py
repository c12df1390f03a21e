"""F1 of every method beside the peers' runs: python benchmarks/quality.py DATA"""

import sys
from pathlib import Path
from statistics import mean

import keyquorum as kq

COLLECTIONS = ("inspec-dev", "semeval2017-dev", "duc2001", "wikinews-fr")
METRICS = ("f1@5", "f1@10")
METHODS = ("tfidf", "textrank", "singlerank", "topicrank", "positionrank", "multipartiterank")


def scores_on(data: Path, collection: str, systems: dict) -> dict[str, tuple[float, ...]]:
    result = kq.evaluate(data / "evaluation" / f"{collection}.jsonl.gz", systems, metrics=METRICS, resamples=0)
    return {system.name: tuple(100 * system.pooled[metric] for metric in METRICS) for system in result.systems}


def print_table(by_collection: dict[str, dict[str, tuple[float, ...]]]) -> None:
    print(f"| F1@5 / F1@10 | {' | '.join(by_collection)} | Mean |\n|---|{'--:|' * (len(by_collection) + 1)}")
    for system in next(iter(by_collection.values())):
        cells = [scores[system] for scores in by_collection.values()]
        cells.append(tuple(map(mean, zip(*cells, strict=True))))
        print(f"| {system} | {' | '.join(f'{at_5:.1f} / {at_10:.1f}' for at_5, at_10 in cells)} |")


def main(data: Path) -> None:
    ours = {"default": kq.Extractor()}
    ours |= {f"default, {style}": kq.Extractor(style=style) for style in ("tags", "terms")}
    ours |= {method: kq.Extractor(method) for method in METHODS}
    table = {}
    for collection in COLLECTIONS:
        peers = {path.stem: path for path in sorted((data / "peer-runs" / collection).glob("*.jsonl"))}
        table[collection] = scores_on(data, collection, ours | peers)
        table[collection]["best peer"] = tuple(map(max, zip(*(table[collection][peer] for peer in peers), strict=True)))
    print_table(table)


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
