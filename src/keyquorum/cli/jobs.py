"""The options of the commands that work through a whole corpus."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from keyquorum.api.jobs import Job
from keyquorum.cli.inputs import Reader
from keyquorum.cli.terminal import say

Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use the workers of this Dask scheduler, such as tcp://127.0.0.1:8786."),
]
Checkpoint = Annotated[
    str | None,
    typer.Option(metavar="DIR", help="Keep finished shards here. After an interruption, the same command resumes."),
]

_NOT_SETTINGS = ("inputs", "output", "workers", "scheduler", "checkpoint")


def job_of(context: typer.Context, reader: Reader, *, files: Collection[str] = (), **settled: Any) -> Job:
    """Every option counts as a setting, unless `settled` replaces it. `files` are the options that name a file."""
    given = context.params
    settings = {
        name: Path(value) if name in files and value is not None else value
        for name, value in given.items()
        if name not in _NOT_SETTINGS and not name.startswith("reading_")
    }
    return Job(
        inputs=given["inputs"] or (),
        options=reader.options,
        workers=given["workers"],
        scheduler=given["scheduler"],
        checkpoint=given["checkpoint"],
        settings={"command": context.info_name, **settings, **settled},
        notify=say,
    )
