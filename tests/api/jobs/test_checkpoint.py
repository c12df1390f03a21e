import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from keyquorum.api.jobs.checkpoint import Checkpoint
from keyquorum.api.jobs.reports import Replay, ShardWork
from keyquorum.formats.reading import Reading

KILLED_JOB = """
import os, sys, keyquorum.cli
from keyquorum.api.jobs import checkpoint, shards
shards.SHARD_BYTES = 1500
save = checkpoint.Checkpoint.save
def save_then_die(self, number, report):
    save(self, number, report)
    if number == 4:
        os.kill(os.getpid(), int(os.environ["SIGNAL"]))
checkpoint.Checkpoint.save = save_then_die
keyquorum.cli.main()
"""


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def interrupted(cli, monkeypatch):
    """Run a command until five shards are kept."""
    save = Checkpoint.save

    def save_then_stop(self, number, report):
        save(self, number, report)
        if number == 4:
            raise KeyboardInterrupt

    def interrupted(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(Checkpoint, "save", save_then_stop)
            assert cli(*arguments).code == 130

    return interrupted


@pytest.fixture
def job(corpus):
    return ["extract", corpus, "-o", "run.jsonl", "--checkpoint", "kept"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_killed_job_resumes_with_other_workers(cli, corpus, job, number):
    command = [sys.executable, "-c", KILLED_JOB, *job, "--workers", "2"]
    killed = subprocess.run(command, env={**os.environ, "SIGNAL": str(int(number))}, capture_output=True, timeout=120)
    assert (killed.returncode != 0, killed.stderr, Path("run.jsonl").exists()) == (True, b"", False)
    assert "in 5 shards" in cli(*job).err
    assert Path("run.jsonl").read_text() == cli("extract", corpus, "-f", "jsonl").out
    assert not Path("kept").exists()


def test_only_missing_and_damaged_shards_are_done_again(cli, interrupted, corpus, monkeypatch):
    command = ["background", corpus, "-o", "resumed", "--checkpoint", "kept"]
    done, perform = [], ShardWork.__call__
    monkeypatch.setattr(ShardWork, "__call__", lambda self, shard: done.append(shard) or perform(self, shard))
    cli("background", corpus, "-o", "whole", "--checkpoint", "other")
    total = len(done)
    interrupted(*command)
    Path("kept/00000003.shard").write_bytes(Path("kept/00000003.shard").read_bytes()[:-1])
    done.clear()
    assert cli(*command).code == 0
    assert len(done) == total - 3
    assert Path("resumed").read_bytes() == Path("whole").read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["--top", "3"], "it had another --top"),
        (["--format", "csv"], "it had another --format"),
        (["--id-column", "text"], "the reading options differ"),
    ],
)
def test_other_settings_are_refused(cli, interrupted, job, change, message):
    interrupted(*job)
    outcome = cli(*job, *change)
    assert (outcome.code, message in outcome.err) == (2, True)
    assert "in 5 shards" in cli(*job).err


def test_changed_files_are_refused(cli, interrupted, corpus, job):
    Path("block.txt").write_text("solar")
    interrupted(*job, "--block-file", "block.txt")
    Path("block.txt").write_text("storm")
    corpus.write_text(corpus.read_text().replace("river", "storm"))
    assert "the input files have changed; it had another --block-file" in cli(*job, "--block-file", "block.txt").err


def test_a_job_stopped_by_a_bad_record_goes_on_with_skip_errors(cli, corpus, job):
    with corpus.open("a") as file:
        file.write('{"id": 1, "text": "Again."}\n')
    assert cli(*job).code == 1
    resumed = cli(*job, "--skip-errors")
    assert "Resuming" in resumed.err and "line 121: The id '1' is repeated" in resumed.err
    assert len(Path("run.jsonl").read_text().splitlines()) == 120


def test_what_cannot_be_a_checkpoint_is_refused(cli, corpus, tmp_path):
    assert "neither a checkpoint nor an empty folder" in cli("extract", corpus, "--checkpoint", tmp_path).err
    assert "part of the input" in cli("extract", tmp_path, "--checkpoint", "kept").err
    assert "read only once" in cli("extract", "-", "--checkpoint", "kept", stdin=b"A text.").err
    assert list(tmp_path.iterdir()) == [corpus]


def test_version_1_still_reads_and_a_newer_one_is_refused(cli, job):
    shutil.copytree(Path(__file__).parents[2] / "fixtures" / "checkpoint-v1", "kept")
    (report,) = Checkpoint(Path("kept")).reports()
    assert [json.loads(line)["id"] for line in Replay(Reading(), None)(report)] == ["1", "2"]
    assert "the input files have changed" in cli(*job).err
    Path("kept/job.json").write_text('{"kind": "checkpoint", "version": 2}')
    assert "Upgrade Keyquorum" in cli(*job).err
