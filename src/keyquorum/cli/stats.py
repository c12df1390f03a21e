"""`keyquorum stats`."""

from typing import Annotated

import typer

from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.options import Lang
from keyquorum.cli.results import By, Collection, Destination, Format, Output


@with_reading_options
def command(
    collection: Collection,
    *,
    reader: Reader,
    candidates: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="A named or tag pattern to measure before the named ones. Repeat for more. Default: sterckx first.",
        ),
    ] = None,
    by: By = None,
    lang: Lang = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Describe a collection: its annotators, its keyphrases, and what candidate patterns can reach."""
    from keyquorum.api.stats import stats

    destination = Destination(output, format, [collection])
    destination.write(stats(reader.read(collection), candidates=candidates or (), lang=lang, by=by))
