"""The panel under load on loopback, killed halfway, and the cost of its requests as the collection grows.

    python benchmarks/panel_load.py DATA [--documents 7000] [--annotators 357] [--at-once 50] [--each 10]

`--each 140 --only load` is the whole campaign of Sterckx et al.: 49,980 opinions in 200,634 requests.

Texts are Papyrus abstracts from DATA/training. Nobody pauses to read: for each document an annotator fetches the
page, saves two drafts and finishes. Exits with 1 on any failed request outside the outage, a confirmed save that is
missing, a document over its target, or a cost that more than doubles with ten times the documents.
"""

import argparse
import json
import random
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

import keyquorum as kq

TARGET = 10
QUOTA = 140
COMMAND = [sys.executable, "-m", "keyquorum", "panel"]


def panel(*arguments: object) -> str:
    return subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def create(folder: Path, data: Path, documents: int, *options: str) -> None:
    texts = cycle(islice(kq.stream(data / "training" / "papyrus-en-train.jsonl.gz"), 1000))
    source = folder.with_suffix(".jsonl")
    kq.write((kq.Document(each.text, title=each.title, lang="en") for each in islice(texts, documents)), source)
    panel("create", folder, source, "--overlap", TARGET, *options)
    source.unlink()


class Server:
    def __init__(self, folder: Path) -> None:
        self.folder, self.up, self.kills = folder, threading.Event(), 0
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.start()

    def start(self) -> None:
        arguments = [*COMMAND, "serve", str(self.folder), "--port", str(self.port)]
        self.process = subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True)
        assert self.process.stderr.readline().startswith("Serving on")
        threading.Thread(target=sys.stderr.writelines, args=[self.process.stderr], daemon=True).start()
        self.up.set()

    def close(self) -> None:
        self.up.clear()
        self.kills += 1
        self.process.kill()
        self.process.wait()


class OutageError(Exception):
    """The request was cut off by the kill."""


class Annotator:
    def __init__(self, server: Server, link: str) -> None:
        self.server, self.link = server, link
        self.cookies: dict[str, str] = {}
        self.seconds: list[float] = []
        self.finished: list[list[str]] = []
        self.lost = self.sequence = 0

    def send(self, path: str, message: object = None) -> str:
        self.server.up.wait()
        kills, started = self.server.kills, time.perf_counter()
        token = next((value for name, value in self.cookies.items() if name.endswith("csrf")), "")
        cookies = "; ".join(map("=".join, self.cookies.items()))
        headers = {"Cookie": cookies, "X-CSRFToken": token, "Content-Type": "application/json"}
        try:
            with closing(HTTPConnection("127.0.0.1", self.server.port, timeout=60)) as connection:
                body = None if message is None else json.dumps(message)
                connection.request("GET" if body is None else "POST", path, body, headers)
                response = connection.getresponse()
                text = response.read().decode()
        except (OSError, HTTPException):
            if self.server.kills != kills or not self.server.up.is_set():
                raise OutageError from None
            raise
        if response.status >= 400:
            raise RuntimeError(f"{path} answered {response.status}")
        self.cookies |= (each.partition(";")[0].split("=", 1) for each in response.headers.get_all("Set-Cookie", ()))
        self.seconds.append(time.perf_counter() - started)
        return text

    def insist(self, path: str, message: object = None) -> str:
        try:
            return self.send(path, message)
        except OutageError:
            return self.insist(path, message)

    def join(self) -> None:
        self.insist("/join/" + self.link.rpartition("/")[2])
        self.insist("/briefing/", {})

    def annotate(self) -> None:
        page = self.insist("/work/annotate/")
        url = re.search(r"/save/\d+/\w+/", page)[0]
        words = {word.lower(): n for n, word in re.findall(r'"word" data-token="(\d+)"[^>]*>([A-Za-z]+)<', page)}
        chosen = random.Random(url.split("/")[2]).sample(sorted(words), min(3, len(words)))
        confirmed: set[str] = set()
        for word in chosen:
            self.sequence += 1
            name, action = f"{words[word]}-{words[word]}", "finish" if word == chosen[-1] else "draft"
            message = {"writer": "load", "sequence": self.sequence, "changes": {name: True}, "action": action}
            # Only the change is sent, so a draft that the server forgot stays missing.
            stored = json.loads(self.insist(url, message))["answers"]
            self.lost += len(confirmed - stored.keys())
            confirmed.add(name)
        self.finished.append(sorted(chosen))


def load(folder: Path, options: argparse.Namespace) -> bool:
    create(folder, options.data, options.documents, *(["--database", options.database] if options.database else []))
    links = panel("invite", folder, "--count", options.annotators).split()
    with closing(Server(folder)) as server, ThreadPoolExecutor(options.at_once) as pool:
        crowd = [Annotator(server, link) for link in links]

        def work(annotator: Annotator) -> None:
            annotator.join()
            for _ in range(options.each):
                annotator.annotate()

        started = time.perf_counter()
        futures = [pool.submit(work, annotator) for annotator in crowd]
        halfway = len(crowd) * options.each / 2
        while sum(len(each.finished) for each in crowd) < halfway and not all(each.done() for each in futures):
            time.sleep(0.05)
        server.close()
        server.start()
        errors = [error for each in futures if (error := each.exception())]
        elapsed = time.perf_counter() - started

    panel("export", folder, "--output", folder / "export.jsonl", "--surplus")
    documents = kq.read(folder / "export.jsonl")
    pseudonyms = [line.split("\t")[1] for line in panel("people", folder).splitlines()[1:]]
    sent = Counter((name, *words) for name, each in zip(pseudonyms, crowd, strict=True) for words in each.finished)
    opinions = [opinion for document in documents for opinion in document.opinions]
    kept = Counter((each.annotator, *sorted(phrase.text.lower() for phrase in each.keyphrases)) for each in opinions)
    lost = (sent - kept).total() + sum(each.lost for each in crowd)
    over = sum(len(document.opinions) > TARGET for document in documents)
    seconds = [each for annotator in crowd for each in annotator.seconds]
    print(f"{options.documents:,} documents, {len(crowd)} annotators, {options.at_once} at once, one SIGKILL")
    print(f"  {len(seconds):,} requests at {len(seconds) / elapsed:.0f} a second, {sent.total():,} opinions")
    print(
        f"  latency: median {1000 * median(seconds):.0f} ms, 99% within {1000 * quantiles(seconds, n=100)[-1]:.0f} ms"
    )
    print(f"  errors {len(errors)}, saves lost {lost}, stored twice {(kept - sent).total()}, over target {over}")
    for error in errors[:3]:
        print(f"  {error!r}")
    return not (errors or lost or over or kept - sent)


def fill_half(folder: Path, documents: int) -> None:
    """Give the first half of the documents all their opinions, since an empty panel would flatter every query."""
    panel("invite", folder, "--count", TARGET * (documents // 2 // QUOTA + 1))
    with closing(sqlite3.connect(folder / "panel.sqlite3")) as database, database:
        database.executemany(
            """INSERT INTO panel_assignment (job_id, person_id, kind, round, state, touched, seconds, writer, sequence,
                   flagged, comment, answers, plan, result)
               VALUES (?, ?, 'annotate', 1, 'done', datetime('now'), 60, '', 0, 0, '', '{}', '{}', '[]')""",
            ((job + 1, 2 + job // QUOTA * TARGET + n) for job in range(documents // 2) for n in range(TARGET)),
        )
        database.execute("UPDATE panel_job SET taken = ?1, done = ?1 WHERE id <= ?2", (TARGET, documents // 2))


def growth(home: Path, options: argparse.Namespace) -> bool:
    """The two panels take turns, so that whatever else the machine does slows both alike."""
    sizes = options.documents, 10 * options.documents
    seconds: dict[int, list[float]] = {size: [] for size in sizes}
    with ExitStack() as servers:
        crowds = {}
        for size in sizes:
            folder = home / str(size)
            create(folder, options.data, size)
            fill_half(folder, size)
            server = servers.enter_context(closing(Server(folder)))
            crowds[size] = [Annotator(server, link) for link in panel("invite", folder, "--count", TARGET).split()]
            for annotator in crowds[size]:
                annotator.join()
        for turn in range(200):
            for size, crowd in crowds.items():
                annotator = crowd[turn % TARGET]
                annotator.annotate()
                seconds[size].append(annotator.seconds[-4] + annotator.seconds[-1])
    small, large = (median(seconds[size]) for size in sizes)
    print("Finishing a document and fetching the next, in a half-finished panel (median of 200)")
    print(f"  {sizes[0]:,} documents: {1000 * small:.1f} ms; {sizes[1]:,}: {1000 * large:.1f} ms")
    print(f"  ratio {large / small:.2f}")
    return large <= 2 * small


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=7000)
    parser.add_argument("--annotators", type=int, default=357)
    parser.add_argument("--at-once", type=int, default=50)
    parser.add_argument("--each", type=int, default=10, help=f"documents per annotator; {QUOTA} is the paper's")
    parser.add_argument("--database", help="an empty PostgreSQL database for the load test")
    parser.add_argument("--only", choices=["load", "growth"])
    options = parser.parse_args()
    if not 1 <= options.each <= QUOTA:
        parser.error(f"--each must be from 1 to {QUOTA}, the quota of a round")
    if options.each * (options.annotators // TARGET + options.at_once // TARGET + 2) > options.documents:
        parser.error("the annotators could run out of documents: raise --documents, or lower --each")
    with tempfile.TemporaryDirectory() as home:
        results = [
            options.only == "growth" or load(Path(home, "load"), options),
            options.only == "load" or growth(Path(home), options),
        ]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
