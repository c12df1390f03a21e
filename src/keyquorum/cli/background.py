"""`keyquorum background`."""

from typing import Annotated

import typer

from keyquorum.api.backgrounds import counting, in_main_language
from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.jobs import Checkpoint, Scheduler, job_of
from keyquorum.cli.options import Inputs, Lang, Seed, UnusableDocuments, Workers
from keyquorum.cli.outputs import check_archive_output, open_output
from keyquorum.cli.terminal import progress, say
from keyquorum.errors import UsageError
from keyquorum.extraction.background import Background
from keyquorum.text.display import printable
from keyquorum.training.backgrounds import gather_background


@with_reading_options
def command(
    context: typer.Context,
    reader: Reader,
    inputs: Inputs,
    output: Annotated[str | None, typer.Option("--output", "-o", metavar="FILE", help="Where to save it.")] = None,
    topics: Annotated[int, typer.Option(metavar="N", help="Also fit this many LDA topics, up to 1,000.")] = 0,
    list_topics: Annotated[
        bool,
        typer.Option(
            "--list-topics", help="Print each topic's top words. Without --output, INPUT is a saved background."
        ),
    ] = False,
    lang: Lang = None,
    seed: Seed = 0,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    checkpoint: Checkpoint = None,
) -> None:
    """Count document frequencies, and find topics, in unlabelled text."""
    if output is not None:
        check_archive_output(output, inputs)
        # The shards serve any number of topics and any seed.
        job = job_of(context, reader, topics=topics > 0, seed=None, list_topics=None)
        unusable = UnusableDocuments(reader.options.get("skip_errors", False))
        with job.entries(counting(lang, topics), unusable.on_error) as found:
            counts = unusable.reported_after(in_main_language(found, unusable.on_error))
            background = gather_background(progress(counts, "Counting"), topics=topics, seed=seed)
            background.save(output)
        say(f"Wrote {output}: {background.document_count:,} documents ({background.lang}), {topics} topics.")
    elif list_topics and len(inputs) == 1:
        background = Background.load(inputs[0])
    else:
        raise UsageError("Give --output FILE to make a background, or one saved background and --list-topics.")
    with open_output(None) as stream:
        for number, words in enumerate(background.topics() if list_topics else (), start=1):
            print(f"{number:>4}  {printable(', '.join(words)) or '(unused)'}", file=stream)
