"""The cost of `keyquorum evaluate` on a large collection, against another scorer on the same files.

    python benchmarks/evaluation.py DATA [--documents 20000] [--peer SCRIPT]

Texts are Papyrus abstracts from DATA/training. Their five opinions and the run are drawn at random from the authors'
keyphrases and the text's word sequences. A peer is run as `python SCRIPT COLLECTION RUN`.
Exits with 1 if scoring is slower than the peer, or if resampling more than doubles its cost.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
from itertools import chain, islice
from pathlib import Path

import keyquorum as kq

OPINIONS = 5
RUN_LENGTH = 15
REPEATS = 3


def write_files(data: Path, documents: int, folder: Path) -> list[str]:
    generator = random.Random(0)
    sources = chain.from_iterable(
        kq.stream(data / "training" / f"papyrus-{lang}-train.jsonl.gz") for lang in ("en", "fr")
    )
    paths = folder / "collection.jsonl", folder / "run.jsonl"
    with paths[0].open("w") as collection, paths[1].open("w") as run:
        for number, document in enumerate(islice(sources, documents)):
            words = document.text.split()
            starts = generator.choices(range(len(words)), k=20)
            phrases = [" ".join(words[start : start + generator.randint(1, 3)]) for start in starts]
            phrases += [phrase.text for phrase in document.opinions[0].keyphrases]
            opinions = [
                {"annotator": f"p{annotator}", "keyphrases": generator.sample(phrases, generator.randint(3, 8))}
                for annotator in generator.sample(range(350), OPINIONS)
            ]
            record = {"id": str(number), "lang": document.lang, "text": document.text, "opinions": opinions}
            print(json.dumps(record), file=collection)
            print(json.dumps({"id": str(number), "keyphrases": generator.sample(phrases, RUN_LENGTH)}), file=run)
    return [str(path) for path in paths]


def cpu_seconds(arguments: list[str]) -> float:
    """The least CPU time of a few runs of Python, start-up and reading included."""
    times = []
    for _ in range(REPEATS):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=20_000)
    parser.add_argument("--peer", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        files = write_files(options.data, options.documents, Path(folder))
        evaluate = ["-m", "keyquorum", "evaluate", *files, "--format", "json", "--resamples"]
        peer = cpu_seconds([str(options.peer), *files]) if options.peer else None
        scoring, resampling = cpu_seconds([*evaluate, "0"]), cpu_seconds([*evaluate, "10000"])
    print(f"{'evaluate':<32}{scoring:6.1f} s")
    print(f"{'evaluate, 10,000 resamples':<32}{resampling:6.1f} s  {resampling / scoring:.2f} of that (at most 2)")
    if peer:
        print(f"{options.peer.name:<32}{peer:6.1f} s  evaluate takes {scoring / peer:.2f} of that (at most 1)")
    return int(scoring > (peer or scoring) or resampling > 2 * scoring)


if __name__ == "__main__":
    sys.exit(main())
