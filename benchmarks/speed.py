"""Throughput, start-up and memory beside yake and yake-rust: python benchmarks/speed.py DATA

Every measurement is a fresh process on one core that sees each document once. Times are CPU time, the best of three.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

NEWS = "training/wikinews-en-unlabelled.jsonl.gz"
METHODS = (
    "default",
    "tfidf",
    "textrank",
    "singlerank",
    "topical-pagerank",
    "topicrank",
    "positionrank",
    "multipartiterank",
)
SHORT = "The river authority opened a flood barrier near the old harbour. It will protect the town from storm surges."
REPEATS = 5
ONE_CORE = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


def extractor(system: str, background: str) -> Callable[[list[str]], list]:
    if system == "yake":
        import yake

        peer = yake.KeywordExtractor(top=10)
        return lambda texts: [peer.extract_keywords(text) for text in texts]
    if system == "yake-rust":
        import yake_rust

        rust = yake_rust.Yake(language="en")
        return lambda texts: [rust.get_n_best(text, n=10) for text in texts]
    import keyquorum

    ours = keyquorum.Extractor(system, lang="en", background=background if system == "topical-pagerank" else None)
    return lambda texts: list(ours.pipe(texts))


def read_texts(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [f"{record['title']}\n\n{record['text']}" for record in map(json.loads, lines)]


def time_in_this_process(system: str, path: str, background: str) -> None:
    extract, texts = extractor(system, background), read_texts(Path(path))
    extract([SHORT])
    start = time.process_time()
    extract(texts)
    print(time.process_time() - start)


def cost(*arguments: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a whole Python process."""
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, env=ONE_CORE)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {arguments}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def least_cost(*arguments: object) -> tuple[float, float]:
    return min(cost(*arguments) for _ in range(REPEATS))


def throughput(news: Path, scratch: Path) -> None:
    background = scratch / "news.background"
    cost("-m", "keyquorum", "background", news, "--topics", 50, "--output", background)
    words = sum(len(text.split()) for text in read_texts(news))
    seconds = dict.fromkeys(("yake", "yake-rust", *METHODS), float("inf"))
    for _ in range(REPEATS):
        for system in seconds:
            output = subprocess.check_output([sys.executable, __file__, system, news, background], env=ONE_CORE)
            seconds[system] = min(seconds[system], float(output))
    print("| System | Words a second | Times yake |\n|---|--:|--:|")
    for system, taken in seconds.items():
        print(f"| {system} | {round(words / taken, -3):,.0f} | {seconds['yake'] / taken:.1f} |")


def start_up(scratch: Path) -> None:
    (scratch / "short.txt").write_text(SHORT)
    ours = least_cost("-m", "keyquorum", "extract", scratch / "short.txt")[0]
    peer = least_cost("-c", f"import yake; yake.KeywordExtractor().extract_keywords({SHORT!r})")[0]
    print(f"\nOne short document, start-up included: {ours:.2f} s, {ours / peer:.2f} times yake's {peer:.2f} s.")


def growth(news: Path, scratch: Path) -> None:
    texts = read_texts(news)
    with (scratch / "many.jsonl").open("w") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in texts * 34)
    megabytes = cost("-m", "keyquorum", "extract", scratch / "many.jsonl")[1]
    print(f"Peak memory on {34 * len(texts):,} articles: {megabytes:.0f} MB.")

    print(
        "\n| Method | Time, 4.9 million characters over 0.49 million | Memory likewise | Peak MB |\n|---|--:|--:|--:|"
    )
    long_text = "\n\n".join(texts * 5)
    for size in (490_000, 4_900_000):
        (scratch / f"{size}.txt").write_text(long_text[:size], encoding="utf-8")
    for method in ("default", "tfidf", "singlerank", "topicrank", "multipartiterank"):
        idle, small, large = (
            least_cost("-m", "keyquorum", "extract", scratch / f"{name}.txt", "--method", method)
            for name in ("short", 490_000, 4_900_000)
        )
        time_ratio, memory_ratio = ((large[part] - idle[part]) / (small[part] - idle[part]) for part in (0, 1))
        print(f"| {method} | {time_ratio:.1f} | {memory_ratio:.1f} | {large[1]:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) == 4:
        time_in_this_process(*sys.argv[1:])
    elif len(sys.argv) == 2:
        with tempfile.TemporaryDirectory() as folder:
            throughput(Path(sys.argv[1], NEWS), Path(folder))
            start_up(Path(folder))
            growth(Path(sys.argv[1], NEWS), Path(folder))
    else:
        sys.exit(__doc__)
