"""`keyquorum evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.options import Lang, Seed
from keyquorum.cli.results import By, Collection, Destination, Format, Output, Resamples, parse_quorum, read_runs
from keyquorum.collector import without_collector
from keyquorum.errors import UsageError
from keyquorum.evaluation.matches import MATCHES
from keyquorum.evaluation.metrics import MEASURES
from keyquorum.evaluation.settings import PRESETS, Average, Denominator, Empty, Gains, Presence
from keyquorum.evaluation.significance import RESAMPLES


def _scoring(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Scoring", show_default=False)


@with_reading_options
@without_collector()
def command(
    collection: Collection,
    runs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="RUN", help="Systems' output. Default: the runs stored in the collection."),
    ] = None,
    *,
    reader: Reader,
    metric: Annotated[
        list[str] | None,
        _scoring(
            "NAME",
            f"A measure ({', '.join(MEASURES)}) @ a cut (5, all, refs, tuned, score=0.4). "
            "Repeat for more. Default: f1@5 and f1@10.",
        ),
    ] = None,
    preset: Annotated[str, _scoring("NAME", f"A paper's choices: {', '.join(PRESETS)}.")] = "default",
    match: Annotated[str | None, _scoring("NAME", f"{', '.join(MATCHES)}. Default: stem.")] = None,
    average: Annotated[Average | None, _scoring("NAME", "macro (default) or micro.")] = None,
    denominator: Annotated[
        Denominator | None, _scoring("NAME", "What precision divides by: k (default), returned or listed.")
    ] = None,
    references: Annotated[
        Presence | None, _scoring("WHICH", "all (default), or only the phrases present in or absent from the text.")
    ] = None,
    quorum: Annotated[
        str | None, _scoring("N", "Pool only what this many annotators chose (2), or this share of them (50%).")
    ] = None,
    gains: Annotated[Gains | None, _scoring("NAME", "For nDCG: votes (default), weights or order.")] = None,
    empty: Annotated[
        Empty | None, _scoring("RULE", "An empty set of references: zero, or skip (default with a filter or quorum).")
    ] = None,
    by: By = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show the tests against this run. Default: the best.")
    ] = None,
    resamples: Resamples = RESAMPLES,
    per_document: Annotated[bool, typer.Option("--per-document", help="Give each document's scores instead.")] = False,
    document: Annotated[
        str | None, typer.Option(metavar="ID", help="Give this document's hits and misses instead.")
    ] = None,
    lang: Lang = None,
    seed: Seed = 0,
    format: Format = None,
    output: Output = None,
) -> None:
    """Score runs against a collection's opinions, and compare them."""
    from keyquorum.api.evaluation import evaluate

    if per_document and document is not None:
        raise UsageError("Give --per-document or --document, not both.")
    destination = Destination(output, format, [collection, *(runs or ())])
    result = evaluate(
        reader.read(collection),
        read_runs(runs, reader) if runs else None,
        metrics=[name for names in metric or () for name in names.split(",")],
        preset=preset,
        match=match,
        average=average,
        denominator=denominator,
        references=references,
        quorum=parse_quorum(quorum),
        gains=gains,
        empty=empty,
        lang=lang,
        by=by,
        baseline=baseline,
        resamples=0 if per_document or document is not None else resamples,
        seed=seed,
    )
    if document is not None:
        destination.write(result.document(document))
    else:
        destination.write(result.per_document() if per_document else result)
