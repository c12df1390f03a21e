"""Time the readers against `json.loads` on the same documents, and measure their memory.

usage: python benchmarks/reading.py DATA_FOLDER
"""

import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import keyquorum as kq

DOCUMENTS = 20_000
# VmHWM starts afresh in a new program, where ru_maxrss would inherit this process's peak.
STREAM = """
import sys, keyquorum
for _ in keyquorum.stream(sys.argv[1]): pass
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def collection(data: Path) -> Iterator[kq.Document]:
    """Real abstracts, each with five opinions of seven phrases drawn from its text."""
    generator = random.Random(0)
    abstracts = kq.read(data / "evaluation" / "inspec-train.jsonl.gz")
    for number, document in enumerate(islice(cycle(abstracts), DOCUMENTS)):
        words = document.text.split()
        pairs = [" ".join(words[start : start + 2]) for start in range(len(words))]
        opinions = [kq.Opinion(name, generator.choices(pairs, k=7)) for name in "abcde"]
        yield replace(document, id=str(number), opinions=opinions)


def seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def main(data: Path, scratch: Path) -> None:
    names = ("a.jsonl", "a.jsonl.gz", "a.json", "a.csv")
    for name in names:
        kq.write(collection(data), scratch / name)
    baseline = seconds(lambda: [json.loads(line) for line in (scratch / names[0]).read_bytes().splitlines()])
    print(f"json.loads alone: {baseline:.2f} s")
    for name in names:
        taken = seconds(lambda path=scratch / name: kq.read(path))
        peak = int(subprocess.check_output([sys.executable, "-c", STREAM, scratch / name])) / 1024
        print(f"{name[2:]:9} read {taken:.2f} s ({taken / baseline:.1f} times json.loads), stream {peak:.0f} MB")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
