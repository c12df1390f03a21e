"""`keyquorum agreement`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.options import Lang, Seed
from keyquorum.cli.results import By, Collection, Destination, Format, Output, Resamples, read_runs
from keyquorum.evaluation.significance import RESAMPLES


@with_reading_options
def command(
    collection: Collection,
    runs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="RUN", help="Runs to score against panels of each size.", show_default=False),
    ] = None,
    *,
    reader: Reader,
    match: Annotated[Literal["stem", "exact"], typer.Option(help="When two phrases are the same.")] = "stem",
    candidates: Annotated[
        str, typer.Option(metavar="PATTERN", help="The items for kappa and alpha: a named or tag pattern.")
    ] = "sterckx",
    outside: Annotated[
        Literal["add", "ignore"], typer.Option(help="What to do with annotated phrases that are no candidates.")
    ] = "add",
    metric: Annotated[str, typer.Option(metavar="NAME", help="What the runs are scored by.")] = "f1@5",
    by: By = None,
    per_document: Annotated[bool, typer.Option("--per-document", help="Give each document's figures instead.")] = False,
    resamples: Resamples = RESAMPLES,
    lang: Lang = None,
    seed: Seed = 0,
    format: Format = None,
    output: Output = None,
) -> None:
    """Measure how far a collection's annotators agree, and how many it needs."""
    from keyquorum.api.agreement import agreement

    destination = Destination(output, format, [collection, *(runs or ())])
    result = agreement(
        reader.read(collection),
        read_runs(runs, reader) if runs else None,
        match=match,
        candidates=candidates,
        outside=outside,
        metric=metric,
        lang=lang,
        by=by,
        resamples=resamples,
        seed=seed,
    )
    destination.write(result.per_document() if per_document else result)
