"""Spreading tasks over worker processes.

`concurrent.futures` cannot stop a task that is under way, and hangs if a worker dies while it sends a result.
Here each worker has a pipe of its own.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

from keyquorum.errors import KeyquorumError, UsageError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Result = TypeVar("Result")

# With its next task at hand, a worker never waits for the parent.
_TASKS_PER_WORKER = 2
_RESULTS_PER_WORKER = 4


def ordered_map(work: Callable[[Task], Result], tasks: Iterable[Task], workers: int) -> Generator[Result, None, None]:
    """Like `map`. Each worker receives `work` once, and only a few tasks are under way, so memory stays flat.

    A worker that dies raises ChildProcessError. No worker outlives the iteration or this process.
    """
    if workers < 1:
        raise UsageError(f"The number of workers must be at least 1, not {workers}.")
    remaining = iter(tasks)
    opening = list(islice(remaining, 2 if workers > 1 else 0))
    if len(opening) < 2:
        yield from map(work, chain(opening, remaining))
        return
    pool: list[_Worker] = []
    try:
        yield from _in_order(work, chain(opening, remaining), pool, workers)
    finally:
        for worker in pool:
            worker.stop()


def _in_order(work: Callable[[Any], Any], tasks: Iterator[Any], pool: list["_Worker"], size: int) -> Iterator[Any]:
    from multiprocessing.connection import wait

    # Whose reply comes next. Each worker answers in the order in which it was asked.
    turns: deque[_Worker] = deque()
    while True:
        room = _TASKS_PER_WORKER * size - sum(worker.unanswered for worker in pool)
        for task in islice(tasks, min(room, _RESULTS_PER_WORKER * size - len(turns))):
            idlest = min(pool, key=lambda worker: worker.unanswered, default=None)
            if idlest is None or (idlest.unanswered and len(pool) < size):
                pool.append(idlest := _Worker(work))
            idlest.ask(task)
            turns.append(idlest)
        if not turns:
            return
        ready = wait([worker.pipe for worker in pool], timeout=0 if turns[0].replies else None)
        for worker in pool:
            if worker.pipe in ready:
                worker.receive()
        if turns[0].replies:
            result, error = turns.popleft().replies.popleft()
            if error is not None:
                raise error
            yield result


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        from multiprocessing import Pipe, Process

        self.unanswered = 0
        self.replies: deque[tuple[Any, Exception | None]] = deque()
        self.pipe, far_end = Pipe()
        self._process = Process(target=_serve, args=(work, far_end), daemon=True)
        with far_end:
            self._process.start()

    def ask(self, task: Any) -> None:
        try:
            self.pipe.send(task)
        except ConnectionError:
            raise self._death() from None
        self.unanswered += 1

    def receive(self) -> None:
        try:
            self.replies.append(self.pipe.recv())
        except (EOFError, OSError):
            raise self._death() from None
        self.unanswered -= 1

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()

    def _death(self) -> ChildProcessError:
        self._process.join(timeout=5)
        code = self._process.exitcode or 0
        fate = f"was killed by signal {-code}" if code < 0 else f"stopped with exit code {code}"
        return ChildProcessError(f"A worker process {fate}. If memory ran out, use fewer workers.")


def _serve(work: Callable[[Any], Any], pipe: "Connection") -> None:
    """The life of a worker. Threads do the talking, so that the work goes on while the parent is busy."""
    import pickle
    from multiprocessing import parent_process
    from queue import SimpleQueue
    from threading import Thread
    from traceback import format_exc

    # Ctrl-C is the parent's to handle, and the parent's own handler of SIGTERM does not belong here.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    tasks: SimpleQueue[bytes] = SimpleQueue()
    replies: SimpleQueue[bytes] = SimpleQueue()
    parent = parent_process()
    assert parent is not None
    for step in (lambda: tasks.put(pipe.recv_bytes()), lambda: pipe.send_bytes(replies.get())):
        Thread(target=_exit_after, args=(_repeat, step), daemon=True).start()
    Thread(target=_exit_after, args=(parent.join,), daemon=True).start()
    while True:
        try:
            replies.put(pickle.dumps((work(pickle.loads(tasks.get())), None)))
        except Exception as error:
            if not isinstance(error, KeyquorumError):
                error.add_note(f"In a worker process:\n{format_exc()}")
            replies.put(pickle.dumps((None, error)))


def _repeat(step: Callable[[], None]) -> None:
    while True:
        step()


def _exit_after(action: Callable[..., None], *arguments: Any) -> None:
    try:
        action(*arguments)
    finally:
        os._exit(1)
