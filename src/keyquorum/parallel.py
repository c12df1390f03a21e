"""Spreading batches over worker processes."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from keyquorum.errors import UsageError

Task = TypeVar("Task")
Result = TypeVar("Result")

_work_of_this_process: list[Callable[[Any], Any]] = []


def ordered_map(work: Callable[[Task], Result], tasks: Iterable[Task], workers: int) -> Iterator[Result]:
    """Like `map`. Each worker receives `work` once, and only a few tasks are under way, so memory stays flat."""
    if workers < 1:
        raise UsageError(f"The number of workers must be at least 1, not {workers}.")
    remaining = iter(tasks)
    opening = list(islice(remaining, 2 if workers > 1 else 0))
    if len(opening) < 2:
        yield from map(work, chain(opening, remaining))
        return

    from concurrent.futures import Future, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(work,))
    under_way: deque[Future[Result]] = deque()
    try:
        for task in chain(opening, remaining):
            under_way.append(pool.submit(_do, task))
            if len(under_way) > 2 * workers:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _work_of_this_process.append(work)


def _do(task: Any) -> Any:
    return _work_of_this_process[-1](task)
