"""On a real cluster: `dask scheduler` and `dask worker` processes on 127.0.0.1."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from keyquorum.api.jobs import cluster as cluster_module
from keyquorum.api.jobs import shards
from keyquorum.api.jobs.checkpoint import Checkpoint

distributed = pytest.importorskip("distributed")

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOCAL]
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    @property
    def address(self):
        for _ in range(1200):
            try:
                return json.loads((self.folder / "scheduler.json").read_text())["address"]
            except (OSError, ValueError):
                time.sleep(0.1)
        raise TimeoutError("The scheduler did not start.")

    def add_worker(self, threads=1):
        return self._start("worker", self.address, "--no-nanny", "--nthreads", str(threads), "--local-directory", ".")

    def wait_for(self, count):
        with distributed.Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def new_cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    yield cluster
    cluster.stop()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.add_worker(threads=2)
        cluster.wait_for(1)
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def after_shard(monkeypatch):
    """Do something in mid-job, once the shard with this number is kept."""
    save = Checkpoint.save

    def after_shard(wanted, action):
        monkeypatch.setattr(
            Checkpoint, "save", lambda self, n, report: (save(self, n, report), n == wanted and action())
        )

    return after_shard


def test_workers_read_their_own_shards(cli, cluster, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    expected = cli("extract", corpus, "-f", "jsonl")
    cli("background", corpus, "-o", "alone")
    # Parsing a record in this process would now fail.
    monkeypatch.setattr("keyquorum.formats.json_lines.records", None)
    assert cli("extract", corpus.name, "-f", "jsonl", "--scheduler", cluster.address) == expected
    assert cli("background", corpus.name, "-o", "together", "--scheduler", cluster.address).code == 0
    assert Path("alone").read_bytes() == Path("together").read_bytes()


def test_a_worker_that_cannot_see_the_input_is_never_skipped(cli, cluster, corpus, monkeypatch):
    monkeypatch.setattr(shards, "_length", lambda path: 99_999)
    outcome = cli("extract", corpus, "--skip-errors", "--scheduler", cluster.address)
    assert (outcome.code, "every machine needs it at that path" in outcome.err) == (1, True)


def test_another_version_on_a_worker_is_refused(cli, cluster, corpus, monkeypatch):
    monkeypatch.setattr(cluster_module, "__version__", "0.0.0")
    outcome = cli("extract", corpus, "--scheduler", cluster.address)
    assert (outcome.code, "Install the same on both" in outcome.err) == (2, True)


def test_a_killed_worker_loses_nothing_and_repeats_nothing(cli, new_cluster, corpus, tmp_path, after_shard):
    """The only worker dies, and with it the model and every result that was not yet fetched."""
    first = new_cluster.add_worker()
    new_cluster.wait_for(1)
    after_shard(3, lambda: (first.kill(), new_cluster.add_worker()))
    outcome = cli("extract", corpus, "-f", "jsonl", "--scheduler", new_cluster.address, "--checkpoint", tmp_path / "c")
    assert (outcome.code, first.poll()) == (0, -9)
    assert outcome.out == cli("extract", corpus, "-f", "jsonl").out


def test_a_job_that_lost_its_scheduler_resumes_here(cli, new_cluster, corpus, tmp_path, after_shard, monkeypatch):
    new_cluster.add_worker()
    new_cluster.wait_for(1)
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 3)
    after_shard(3, new_cluster.scheduler.kill)
    job = ["extract", corpus, "-f", "jsonl", "--checkpoint", tmp_path / "c"]
    outcome = cli(*job, "--scheduler", new_cluster.address)
    assert (outcome.code, "was lost" in outcome.err) == (1, True)
    assert cli(*job).out == cli("extract", corpus, "-f", "jsonl").out


def test_a_wrong_address_is_one_line(cli, corpus, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unanswered.getsockname()[1]}"
        assert cli("extract", corpus, "--scheduler", address).err.startswith("Error: No Dask scheduler answers")
        assert cli("extract", corpus, "--scheduler", f"nonsense://{address}").code == 2
        assert "not both" in cli("extract", corpus, "--scheduler", address, "--workers", 2).err
