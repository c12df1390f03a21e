"""Spreading tasks over the workers of a Dask cluster."""

import logging
import operator
import os
import pickle
import pkgutil
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from keyquorum.errors import UsageError
from keyquorum.extras import require
from keyquorum.version import __version__

Task = TypeVar("Task")
Result = TypeVar("Result")

_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 5
_TASKS_PER_THREAD = 4

# On a worker, the latest job's work by its token, so that a model is unpacked once and not for each task.
_unpacked: dict[str, Callable[[Any], Any]] = {}


def cluster_map(
    work: Callable[[Task], Result], tasks: Iterable[Task], address: str, notify: Callable[[str], None]
) -> Generator[Result, None, None]:
    """Like `ordered_map`. The scheduler can redo any step, so the tasks of a lost worker go to another."""
    require("dask", "distributed")
    token = f"keyquorum-{os.urandom(8).hex()}"
    with _connection(address) as client:
        # Found by name on the workers: the scheduler does not need Keyquorum.
        perform = client.submit(pkgutil.resolve_name, f"{__name__}:_perform", key=f"code-{token}")
        # A task and not `scatter`, whose data would be lost with its worker.
        packed = client.submit(bytes, pickle.dumps(work), key=f"work-{token}")
        submitted = (
            client.submit(operator.call, perform, __version__, token, packed, pickle.dumps(task), key=(token, number))
            for number, task in enumerate(tasks)
        )
        under_way: deque[Any] = deque()
        while True:
            # Workers come and go, so they are counted again for each round.
            window = _TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1)
            for _ in range(window):
                under_way.extend(islice(submitted, max(window - len(under_way), 0)))
                if not under_way:
                    return
                yield _result(client, under_way.popleft(), address, notify)


def _perform(version: str, token: str, work: bytes, task: bytes) -> Any:
    if version != __version__:
        raise UsageError(f"A worker has Keyquorum {__version__} and this is {version}. Install the same on both.")
    if (unpacked := _unpacked.get(token)) is None:
        _unpacked.clear()
        unpacked = _unpacked[token] = pickle.loads(work)
    return unpacked(pickle.loads(task))


def _result(client: Any, future: Any, address: str, notify: Callable[[str], None]) -> Any:
    has_told = False
    while True:
        try:
            return future.result(timeout=_PATIENCE_SECONDS)
        except TimeoutError:
            if not has_told and not client.nthreads():
                has_told = True
                notify(f"The cluster has no workers. Waiting for one: dask worker {address}")


@contextmanager
def _connection(address: str) -> Iterator[Any]:
    from concurrent.futures import CancelledError

    from distributed import Client, KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm.core import CommClosedError

    # Dask logs a traceback for each failure that is reported below.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise UsageError(f"{address!r} is not a scheduler's address, such as tcp://127.0.0.1:8786 ({error}).") from None
    except OSError:
        raise ConnectionError(f"No Dask scheduler answers at {address}. Start one with: dask scheduler") from None
    try:
        yield client
    except KilledWorker:
        raise ChildProcessError("Several workers in turn died on one shard. Give them more memory.") from None
    except ModuleNotFoundError as error:
        raise UsageError(f"A worker lacks {error.name}. Install the same packages on every machine.") from None
    except (CancelledError, ClosedClientError, CommClosedError):
        raise ConnectionError(f"The connection to the scheduler at {address} was lost.") from None
    finally:
        client.close()
