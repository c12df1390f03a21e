"""`keyquorum convert`."""

from typing import Annotated

import typer

from keyquorum.api.files import convert
from keyquorum.cli.inputs import Reader, with_reading_options
from keyquorum.cli.outputs import refuse_overwriting
from keyquorum.cli.terminal import say
from keyquorum.formats.target import is_standard_output
from keyquorum.wording import counted


@with_reading_options
def command(
    reader: Reader,
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")],
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="PATH", help="A file, a new folder, or - for standard output.")
    ],
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="FORMAT",
            help="jsonl, json, csv, tsv, xlsx, parquet, tei, key, brat, doccano or label-studio. "
            "Default: from the output's extension; with none, a folder: TEI if the documents came from TEI or "
            "carry runs, else .txt and .key files.",
        ),
    ] = None,
    run: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Store this run in the documents. Repeat for more.")
    ] = None,
) -> None:
    """Convert a collection or a run to another format."""
    refuse_overwriting(output, [*inputs, *(run or ())])
    count = convert(inputs, output, format, reader.options, [reader.read_run(path) for path in run or ()])
    if not is_standard_output(output):
        say(f"Wrote {counted(count, 'document')} to {output}.")
