import multiprocessing
import os
import signal
import subprocess
import sys
import time
from itertools import count, islice

import pytest

from keyquorum import DataError
from keyquorum.parallel import ordered_map

psutil = pytest.importorskip("psutil")

BUSY_PARENT = """
import time
from keyquorum.parallel import ordered_map
for _ in ordered_map(time.sleep, [0, 0, 600, 600], 2):
    print(flush=True)
"""


def uneven(number):
    time.sleep(0.02 * (number % 3 == 0))
    return number, os.getpid()


def fails_at_three(number):
    if number == 3:
        raise DataError("three")
    return number


def dies_at_three(number):
    if number == 3:
        os.kill(os.getpid(), signal.SIGKILL)


def test_results_come_in_order_from_every_worker():
    numbers, processes = zip(*ordered_map(uneven, range(30), 3), strict=True)
    assert numbers == tuple(range(30))
    assert len(set(processes) - {os.getpid()}) == 3


def test_large_tasks_and_results_do_not_block_each_other():
    assert list(ordered_map(bytes, [bytes(3_000_000)] * 8, 2)) == [bytes(3_000_000)] * 8


def test_only_a_few_tasks_are_taken_ahead():
    tasks = count()
    results = ordered_map(abs, tasks, 2)
    assert list(islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert next(tasks) <= 13
    assert not multiprocessing.active_children()


def test_an_error_comes_in_its_turn():
    results = ordered_map(fails_at_three, range(9), 2)
    assert list(islice(results, 3)) == [0, 1, 2]
    with pytest.raises(DataError, match=r"^three$"):
        next(results)


def test_a_killed_worker_is_an_error():
    with pytest.raises(ChildProcessError, match="killed by signal 9"):
        list(ordered_map(dies_at_three, range(9), 2))
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_busy_workers_end_with_their_parent(name):
    with subprocess.Popen(
        [sys.executable, "-c", BUSY_PARENT], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        assert len(psutil.Process(parent.pid).children(recursive=True)) >= 2
        parent.send_signal(getattr(signal, name))
        # The workers inherited these pipes, which close when the last of them is gone.
        parent.communicate(timeout=30)
