"""`keyquorum correlate`."""

from pathlib import Path
from typing import Annotated

import typer

from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.judgements import Judged, Within
from keyquorum.cli.options import Lang, Seed
from keyquorum.cli.results import Destination, Format, Output, Resamples
from keyquorum.errors import UsageError
from keyquorum.evaluation.judging.correlations import RESAMPLES
from keyquorum.formats.registry import stem_of


@with_reading_options
def command(
    inputs: Judged,
    *,
    reader: Reader,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A match (chrf) or a measure (f1@5, ndcg:chrf). Repeat for more. Default: all."
        ),
    ] = None,
    scores: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Your own metric, named by the file's stem: JSON Lines or CSV with id, system, score, "
            "and perhaps phrase or reference. Repeat for more.",
        ),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show the tests against this metric. Default: stem.")
    ] = None,
    by: Within = "group",
    resamples: Resamples = RESAMPLES,
    lang: Lang = None,
    seed: Seed = 0,
    format: Format = None,
    output: Output = None,
) -> None:
    """Measure how well each metric tracks the judges."""
    from keyquorum.api.correlation import correlate

    own = {stem_of(path): path for path in scores or ()}
    if len(own) < len(scores or ()):
        raise UsageError("Two files of scores have the same name. A metric is named by its file, so rename one.")
    destination = Destination(output, format, [*inputs, *own.values()])
    result = correlate(
        reader.read(inputs),
        metrics=[name for names in metric for name in names.split(",")] if metric else None,
        scores=own,
        baseline=baseline,
        by=by,
        lang=lang,
        resamples=resamples,
        seed=seed,
    )
    destination.write(result)
