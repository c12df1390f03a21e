"""A job in shards, from its paths to its entries."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from typing import Any

from keyquorum.api.jobs import Entry, Job, OnError, Work
from keyquorum.api.jobs.checkpoint import Checkpoint
from keyquorum.api.jobs.cluster import cluster_map
from keyquorum.api.jobs.reports import Replay, ShardWork
from keyquorum.api.jobs.shards import Shard, plan
from keyquorum.formats.collection import input_files
from keyquorum.formats.listing import list_files
from keyquorum.formats.reading import Reading
from keyquorum.parallel import ordered_map
from keyquorum.wording import counted


@contextmanager
def in_shards(job: Job, work: Work[Entry], on_error: OnError) -> Iterator[Iterator[Entry]]:
    reading = Reading(**job.options)
    with ExitStack() as stack:
        listed = list_files(job.inputs, reading, stack)
        shards = plan(*input_files(listed, reading), job.options)
        checkpoint = None if job.checkpoint is None else Checkpoint.open(job.checkpoint, job, listed)
        replay = stack.enter_context(closing(Replay(reading, on_error)))
        entries = _entries(job, ShardWork(work, job.options), shards, checkpoint, replay)
        # Closing stops the workers at once, whatever ended the block.
        yield stack.enter_context(closing(entries))
    if checkpoint:
        checkpoint.remove()


def _entries(
    job: Job, work: ShardWork, shards: Iterator[Shard], checkpoint: Checkpoint | None, replay: Replay
) -> Generator[Any, None, None]:
    done = 0
    for report in checkpoint.reports() if checkpoint else ():
        yield from replay(report)
        done += 1
    if done:
        job.notify(f"Resuming after {counted(replay.documents, 'document')} in {counted(done, 'shard')}.")
    left = islice(shards, done, None)
    if job.scheduler is None:
        reports = ordered_map(work, left, job.workers)
    else:
        reports = cluster_map(work, left, job.scheduler, job.notify)
    with closing(reports):
        for number, report in enumerate(reports, start=done):
            # A shard with bad data raises here, so it is never kept.
            yield from replay(report)
            if checkpoint:
                checkpoint.save(number, report)
    if not replay.documents:
        replay.reading.stop_if_skipped()
    replay.reading.report()
