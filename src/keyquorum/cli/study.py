"""`keyquorum study`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from keyquorum.api.extraction import as_background
from keyquorum.api.study import Design, study_by_design
from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.options import BackgroundFile, Lang, Seed, Workers
from keyquorum.cli.outputs import open_output, refuse_overwriting
from keyquorum.cli.terminal import progress, say
from keyquorum.evaluation.settings import PRESETS, Average
from keyquorum.reports.study import FILES, in_brief
from keyquorum.wording import counted


@with_reading_options
def command(
    reader: Reader,
    collection: Annotated[list[str], typer.Argument(metavar="COLLECTION...", help="Documents with keyphrases.")],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="DIR", help="The folder for report.html and report.json.")
    ],
    background: BackgroundFile = None,
    general_background: Annotated[
        str | None, typer.Option(metavar="FILE", help="Made by `keyquorum background` from general texts.")
    ] = None,
    run: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Your own system's run, as one more row. May be repeated.")
    ] = None,
    opinions: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Keep documents with this many opinions. Default: 5, or as many as half of the documents have.",
        ),
    ] = None,
    test_size: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help="Documents to hold out. Default: 500, or cross-validation if there are under 750."
        ),
    ] = None,
    candidates: Annotated[
        str, typer.Option(metavar="PATTERN", help="For the paper's rows: sterckx, noun-phrases, or a tag pattern.")
    ] = "sterckx",
    match: Annotated[str, typer.Option(metavar="NAME", help="exact, stem, or another match of `evaluate`.")] = "exact",
    average: Annotated[str, typer.Option(metavar="KIND", help="micro or macro.")] = "micro",
    lang: Lang = None,
    seed: Seed = 0,
    workers: Workers = 1,
) -> None:
    """Run the experiment of Sterckx et al. on a collection, and write it up as one report."""
    paths = [Path(output, name) for name in FILES.values()]
    for path in paths:
        refuse_overwriting(path, [*collection, *(run or ()), background, general_background])
    design = Design(
        background=as_background(background),
        general_background=as_background(general_background),
        opinions=opinions,
        test_size=test_size,
        pattern=candidates,
        settings=replace(
            PRESETS["sterckx"].settings, match=match, average=cast(Average, average), lang=lang, seed=seed
        ),
        workers=workers,
    )
    documents, runs = reader.read(collection), [reader.read_run(path) for path in run or ()]
    say(f"Analysing {counted(len(documents), 'document')}.")
    result = study_by_design(documents, runs or None, design, output, _announced)
    with open_output(None) as stream:
        stream.write(in_brief(result))
    say(f"Wrote {' and '.join(map(str, paths))}.")


def _announced(results: Iterable[Any], stage: str, total: int) -> Iterable[Any]:
    """A log file gets no progress bar, so each stage also has a line."""
    say(f"{stage}: {total:,} jobs.")
    return progress(results, stage, total)
