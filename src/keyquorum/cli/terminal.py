"""Messages and progress on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from keyquorum.text.display import printable

Item = TypeVar("Item")

_QUIET_SECONDS = 1.0


def say(message: str) -> None:
    """Print to standard error. Messages quote users' text, which must not steer the terminal."""
    print("\n".join(printable(line) for line in message.split("\n")), file=sys.stderr)


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Pass the items through, with a progress bar once the work proves long and standard error is a terminal."""
    remaining = iter(items)
    deadline = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
    for done, item in enumerate(remaining, start=1):
        yield item
        if time.monotonic() > deadline:
            yield from _with_bar(remaining, label, done, total)


def _with_bar(items: Iterator[Item], label: str, done: int, total: int | None) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total, completed=done)
        for item in items:
            yield item
            bar.advance(task)
