"""`keyquorum extract`."""

from contextlib import nullcontext
from typing import Annotated

import typer

from keyquorum.api.extraction import Extractor
from keyquorum.api.jobs import Extraction
from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.jobs import Checkpoint, Scheduler, job_of
from keyquorum.cli.options import (
    BackgroundFile,
    CandidatePattern,
    Lang,
    ModelFile,
    UnusableDocuments,
    VocabularyFile,
    VocabularyMode,
    Workers,
)
from keyquorum.cli.outputs import choose_format, open_output
from keyquorum.cli.terminal import progress
from keyquorum.documents import Document
from keyquorum.errors import UsageError
from keyquorum.extraction.methods import METHODS
from keyquorum.extraction.pipeline import Top
from keyquorum.formats.results import RESULT_FORMATS

_PHRASES = "Phrases"
_GRAPHS = "Graph methods"
_FILE_OPTIONS = ("model", "background", "block_file", "vocabulary")


@with_reading_options
def command(
    context: typer.Context,
    reader: Reader,
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")
    ] = None,
    text: Annotated[str | None, typer.Option(metavar="TEXT", help="A text to read instead of INPUT.")] = None,
    method: Annotated[
        str, typer.Option("--method", "-m", metavar="NAME", help=f"default, {', '.join(METHODS)}.")
    ] = "default",
    model: ModelFile = None,
    background: BackgroundFile = None,
    lang: Lang = None,
    top: Annotated[
        str, typer.Option("--top", "-k", metavar="K", help="How many phrases, or auto to let a model choose.")
    ] = "10",
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format", "-f", metavar="FORMAT", help=f"{', '.join(RESULT_FORMATS)}. Default: from --output, else table."
        ),
    ] = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    checkpoint: Checkpoint = None,
    candidates: CandidatePattern = None,
    style: Annotated[
        str | None,
        typer.Option(
            "--style",
            metavar="STYLE",
            help="For the default model: short tags, balanced, or whole terms.",
            rich_help_panel=_PHRASES,
        ),
    ] = None,
    diversity: Annotated[
        float | None,
        typer.Option(
            metavar="0..1", help="Demote phrases that share words with better ones.", rich_help_panel=_PHRASES
        ),
    ] = None,
    block: Annotated[
        list[str] | None,
        typer.Option(metavar="PHRASE", help="No phrase will contain this. Repeatable.", rich_help_panel=_PHRASES),
    ] = None,
    block_file: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Words and phrases to block, one on each line.", rich_help_panel=_PHRASES),
    ] = None,
    vocabulary: VocabularyFile = None,
    vocabulary_mode: VocabularyMode = "restrict",
    fallback: Annotated[
        bool, typer.Option("--fallback", help="Accept languages that have no tagger, with rougher phrases.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say why each phrase ranks where it does.", rich_help_panel=_PHRASES)
    ] = False,
    window: Annotated[
        int | None, typer.Option(metavar="N", help="Link words fewer than N tokens apart.", rich_help_panel=_GRAPHS)
    ] = None,
    damping: Annotated[
        float | None, typer.Option(metavar="0..1", help="The chance of following an edge.", rich_help_panel=_GRAPHS)
    ] = None,
    per_topic: Annotated[
        bool,
        typer.Option("--per-topic", help="Topical PageRank with one PageRank for each topic.", rich_help_panel=_GRAPHS),
    ] = False,
) -> None:
    """Rank the keyphrases of each document."""
    if bool(inputs) == (text is not None):
        raise UsageError("Give files, folders or - for standard input, or else a text with --text.")
    if text is not None and any("\udc80" <= character <= "\udcff" for character in text):
        raise UsageError("--text has bytes that are not in the locale's encoding. Give it as a file or with - instead.")
    format = choose_format(format, output, RESULT_FORMATS, "table")
    extractor = Extractor(
        method,
        model=model,
        lang=lang,
        top=_parse_top(top),
        background=background,
        style=style,
        candidates=candidates,
        block=[*(block or ()), *(_lines_of(block_file) if block_file else ())],
        diversity=diversity,
        vocabulary=vocabulary,
        vocabulary_mode=vocabulary_mode,
        explain=explain,
        fallback=fallback,
        window=window,
        damping=damping,
        per_topic=per_topic,
    )
    job = job_of(context, reader, files=_FILE_OPTIONS, format=format)
    work = Extraction(extractor, RESULT_FORMATS[format].render)
    unusable = UnusableDocuments(reader.options.get("skip_errors", False))
    with (
        job.entries(work, unusable.on_error)
        if text is None
        else nullcontext(work([Document(text, id="text")], unusable.on_error)) as found,
        open_output(output, inputs=[*job.inputs, *map(context.params.get, _FILE_OPTIONS)]) as stream,
    ):
        entries = unusable.reported_after(found)
        # Results that scroll past on the terminal are their own sign of progress.
        RESULT_FORMATS[format].write(entries if stream.isatty() else progress(entries, "Extracting"), stream)


def _parse_top(top: str) -> Top:
    if top.lower() == "auto":
        return "auto"
    if not top.isdecimal():
        raise UsageError(f"--top is a whole number from 1, or auto, not {top!r}.")
    return int(top)


def _lines_of(path: str) -> list[str]:
    from keyquorum.formats.vocabularies import read_lines

    return read_lines(path)
