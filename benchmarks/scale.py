"""Measure `extract` and `background` on large corpora. Linux only.

usage: python benchmarks/scale.py DATA_FOLDER [workers] [growth] [million] [table] [pruning]

    workers   one worker against two on 20,000 abstracts; it needs two idle cores
    growth    time and memory from 10,000 to 100,000 generated documents
    million   document frequencies of a million generated documents
    table     memory and errors of a table that overflows, against exact counts
    pruning   what a table that is too small costs TF-IDF on real abstracts
"""

import filecmp
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from wordfreq import top_n_list

import keyquorum as kq
from keyquorum.api.backgrounds import counting
from keyquorum.arrays import find
from keyquorum.training.backgrounds import MAX_ENTRIES, DocumentFrequencies, gather_background

# VmHWM starts afresh in a new program, where ru_maxrss would inherit this process's peak.
MEASURED_COMMAND = """
import atexit, os, keyquorum.cli
def report():
    peak = next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
    print(sum(os.times()[:2]), sum(os.times()[2:4]), int(peak) / 1024)
atexit.register(report)
keyquorum.cli.main()
"""
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = 40
SAMPLED_HASHES = 64


class Cost(NamedTuple):
    wall: float
    own_cpu: float
    workers_cpu: float
    megabytes: float


def cost_of(*arguments: object) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, "-c", MEASURED_COMMAND, *map(str, arguments)]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    if finished.returncode:
        sys.exit(finished.stderr)
    return Cost(time.perf_counter() - start, *map(float, finished.stdout.split()))


def made_up_word(rank: int) -> str:
    word = ""
    while rank:
        rank, digit = divmod(rank, len(SYLLABLES))
        word += SYLLABLES[digit]
    return word


def generated(count: int) -> Iterator[dict[str, str]]:
    """Words drawn by Zipf's law with no last rank, so new ones never stop coming. Past 50,000 they are made up."""
    real = [word for word in top_n_list("en", 55_000) if word.isalpha()][:50_000]
    random = np.random.default_rng(0)
    for _ in range(count):
        ranks = (random.pareto(0.35, WORDS) * 8).clip(max=1e15).astype(np.int64).tolist()
        words = [real[rank] if rank < len(real) else made_up_word(rank) for rank in ranks]
        sentences = (" ".join(words[start : start + 20]).capitalize() for start in range(0, WORDS, 20))
        yield {"lang": "en", "text": ". ".join(sentences) + "."}


def saved(records: Iterable[dict[str, str]], path: Path) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def workers(data: Path, scratch: Path) -> None:
    names = ("papyrus-en-train", "papyrus-en-dev", "elife", "elife-digests", "digitalgov", "18f-blog")
    real = chain.from_iterable(kq.stream(data / "training" / f"{name}.jsonl.gz") for name in names)
    records = ({"title": document.title or "", "text": document.text} for document in cycle(real))
    corpus = saved(islice(records, 20_000), scratch / "abstracts.jsonl")
    for command, options in (("extract", ("--format", "jsonl")), ("background", ())):
        one, two = (
            cost_of(command, corpus, "--lang", "en", *options, "--workers", count, "--output", scratch / str(count))
            for count in (1, 2)
        )
        is_same = filecmp.cmp(scratch / "1", scratch / "2", shallow=False)
        total = two.own_cpu + two.workers_cpu
        print(
            f"{command}: {one.wall:.1f} s, and {two.wall:.1f} s with two workers: {one.wall / two.wall:.2f} times. "
            f"CPU {one.own_cpu:.1f} s and {total:.1f} s, of which the parent {two.own_cpu / total:.1%}. "
            f"Same bytes: {is_same}"
        )


def growth(_: Path, scratch: Path) -> None:
    corpora = [saved(generated(count), scratch / f"{count}.jsonl") for count in (100, 10_000, 100_000)]
    for command in ("extract --format jsonl", "background --topics 20"):
        tiny, small, large = (cost_of(*command.split(), corpus, "--output", scratch / "result") for corpus in corpora)
        net = (large.own_cpu - tiny.own_cpu) / (small.own_cpu - tiny.own_cpu)
        print(
            f"{command}: CPU {small.own_cpu:.1f} s and {large.own_cpu:.1f} s, "
            f"{large.own_cpu / small.own_cpu:.1f} times ({net:.1f} less the time for 100 documents), "
            f"peak {small.megabytes:.0f} MB and {large.megabytes:.0f} MB"
        )


def million(_: Path, scratch: Path) -> None:
    corpus = saved(generated(1_000_000), scratch / "million.jsonl")
    cost = cost_of("background", corpus, "--output", scratch / "million.background")
    print(
        f"{kq.Background.load(scratch / 'million.background')}: CPU {cost.own_cpu:.0f} s, peak {cost.megabytes:.0f} MB"
    )


def table(_: Path, __: Path) -> None:
    """Ranks with a tail so long that over a third of all draws are new stand in for the phrases of longer texts."""
    random, frequencies, sampled = np.random.default_rng(0), DocumentFrequencies(), []
    for _million in range(200):
        hashes = np.floor(random.pareto(0.05, 1_000_000)).view(np.uint64)
        hashes = (hashes ^ (hashes >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
        frequencies.add(hashes)
        sampled.append(hashes[hashes < 2**64 // SAMPLED_HASHES])
    kept, counts = frequencies.repeated()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    hashes, exact = np.unique(np.concatenate(sampled), return_counts=True)
    print(f"About {len(hashes) * SAMPLED_HASHES:,} distinct for a table of {MAX_ENTRIES:,}, peak {peak:.0f} MB")
    place = find(kept, hashes)
    counted = np.where(place >= 0, counts[place], 1)
    for low, high in ((2, 4), (5, 9), (10, 99), (100, 10**9)):
        band = (low <= exact) & (exact <= high)
        print(
            f"Seen {low} to {high:,} times: {np.mean(counted[band] == exact[band]):.1%} exact, "
            f"{np.mean(place[band] < 0):.1%} lost, most missed {np.max(exact[band] - counted[band])}, "
            f"mean IDF error {np.mean(np.log(exact[band] / counted[band])):.3f}"
        )


def pruning(data: Path, _: Path) -> None:
    counted = list(counting("en", 0)(kq.stream(data / "training" / "papyrus-en-train.jsonl.gz"), None))
    streams = [np.frombuffer(counts.hashes, dtype=np.uint64) for counts in counted]
    distinct = len(np.unique(np.concatenate(streams)))
    exact = gather_background(counted, topics=0, seed=0)
    test = kq.read(data / "training" / "papyrus-en-dev.jsonl.gz")
    print(f"{len(counted):,} documents, {distinct:,} distinct phrases; TF-IDF on {len(test):,} others")
    wanted: list[set[str | None]] = []
    for overflow in (1, 4, 16, 64):
        frequencies = DocumentFrequencies(distinct // overflow)
        for hashes in streams:
            frequencies.add(hashes)
        hashes, counts = frequencies.repeated()
        run = kq.Extractor("tfidf", lang="en", background=replace(exact, _hashes=hashes, _counts=counts)).run(test)
        keys = [{phrase.key for phrase in ranking.keyphrases} for ranking in run]
        wanted = wanted or keys
        same = sum(len(one & other) for one, other in zip(keys, wanted, strict=True)) / sum(map(len, wanted))
        score = kq.evaluate(test, {"tfidf": run}, metrics=["f1@10"]).to_dict()["systems"][0]["pooled"]["f1@10"]
        print(f"{overflow:>3} times the table: {len(hashes):>7,} kept, {same:.1%} of top 10 same, F1@10 {score:.4f}")


PARTS = {part.__name__: part for part in (table, workers, growth, million, pruning)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not PARTS.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    # `table` comes first because it reports this process's own peak.
    for name in [name for name in PARTS if name in (sys.argv[2:] or PARTS)]:
        print(f"== {name}", flush=True)
        with TemporaryDirectory() as folder:
            PARTS[name](Path(sys.argv[1]), Path(folder))
