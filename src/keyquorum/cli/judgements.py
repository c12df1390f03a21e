"""`keyquorum judgements`."""

from pathlib import Path
from typing import Annotated

import typer

from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.options import Lang, Seed
from keyquorum.cli.results import Destination, Format, Output, Resamples
from keyquorum.evaluation.significance import RESAMPLES

Judged = Annotated[
    list[Path],
    typer.Argument(
        metavar="INPUT...", help="Judged documents: TEI files or folders, JSON Lines, or -.", show_default=False
    ),
]
Within = Annotated[str, typer.Option("--by", metavar="KEY", help="What makes a group: group, lang or any other key.")]


@with_reading_options
def command(
    inputs: Judged,
    *,
    reader: Reader,
    by: Within = "group",
    resamples: Resamples = RESAMPLES,
    lang: Lang = None,
    seed: Seed = 0,
    format: Format = None,
    output: Output = None,
) -> None:
    """Show what judges said of each system: appropriateness and silence, beside the automatic F1."""
    from keyquorum.api.judgements import judgements

    destination = Destination(output, format, inputs)
    destination.write(judgements(reader.read(inputs), by=by, lang=lang, resamples=resamples, seed=seed))
