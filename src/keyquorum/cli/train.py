"""`keyquorum train`."""

import json
from typing import Annotated

import typer

from keyquorum.api.extraction import as_background
from keyquorum.api.training import train_by_recipe
from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.options import BackgroundFile, CandidatePattern, Lang, Seed, Workers
from keyquorum.cli.outputs import check_archive_output, choose_format, open_output
from keyquorum.cli.terminal import progress, say
from keyquorum.training.recipe import Recipe


@with_reading_options
def command(
    reader: Reader,
    collection: Annotated[list[str], typer.Argument(metavar="COLLECTION...", help="Documents with keyphrases.")],
    output: Annotated[str, typer.Option("--output", "-o", metavar="FILE", help="Where to save the model.")],
    learner: Annotated[str, typer.Option(metavar="NAME", help="xgboost, svm or kea.")] = "xgboost",
    features: Annotated[
        str, typer.Option(metavar="SET", help="rich, which starts from the default model, or paper, the paper's nine.")
    ] = "rich",
    labels: Annotated[str, typer.Option(metavar="KIND", help="pooled, or votes to weight phrases by them.")] = "pooled",
    annotator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Learn from this person's opinions only.")
    ] = None,
    positive_unlabelled: Annotated[
        bool, typer.Option("--positive-unlabelled", help="Allow for good phrases that a single annotator passed over.")
    ] = False,
    candidates: CandidatePattern = None,
    background: BackgroundFile = None,
    lang: Lang = None,
    format: Annotated[
        str, typer.Option("--format", "-f", metavar="FORMAT", help="Of the report: table or json.")
    ] = "table",
    seed: Seed = 0,
    workers: Workers = 1,
) -> None:
    """Fit an extractor to people's opinions, and say how well it does."""
    format = choose_format(format, None, ("table", "json"), "table")
    check_archive_output(output, [*collection, background])
    recipe = Recipe(
        learner=learner.lower(),
        features=features,
        labels=labels,
        annotator=annotator,
        positive_unlabelled=positive_unlabelled,
        pattern=candidates,
        background=as_background(background),
        seed=seed,
        threads=workers,
    )
    extractor = train_by_recipe(
        reader.read(collection), recipe, lang, lambda fits: progress(fits, "Training", len(fits))
    )
    extractor.save(output)
    assert extractor.report
    with open_output(None) as stream:
        print(json.dumps(extractor.report.to_dict(), indent=2) if format == "json" else extractor.report, file=stream)
    say(
        f"Wrote {output}. Use it with: keyquorum extract INPUT --model {output}"
        + (f" --background {background}" if background else "")
    )
