"""`keyquorum tags`."""

from pathlib import Path
from typing import Annotated

import typer

from keyquorum.api.files import read_run
from keyquorum.api.tags import tags
from keyquorum.cli.results import Destination, Format, Output


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The JSON Lines or CSV output of `extract`, or -.")],
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many tags; 0 for all.")] = 50,
    min_documents: Annotated[int, typer.Option(metavar="N", min=1, help="Leave out tags with fewer documents.")] = 1,
    output: Output = None,
    format: Format = None,
) -> None:
    """List a corpus's top phrases, merged by key, with the documents that carry each."""
    Destination(output, format, [run]).write(tags(read_run(run), limit=limit or None, min_documents=min_documents))
