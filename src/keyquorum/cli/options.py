"""Options that the extracting and training commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from keyquorum.errors import DataError
from keyquorum.formats.reading import Reading

Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, or - for standard input.")]
Lang = Annotated[
    str | None,
    typer.Option(
        "--lang", "-l", metavar="CODE", help="The language of all documents. Default: their own, or detected."
    ),
]
BackgroundFile = Annotated[
    str | None, typer.Option("--background", metavar="FILE", help="Made by `keyquorum background` from your own texts.")
]
ModelFile = Annotated[str | None, typer.Option("--model", metavar="FILE", help="Made by `keyquorum train`.")]
CandidatePattern = Annotated[
    str | None,
    typer.Option(
        "--candidates",
        metavar="PATTERN",
        help="noun-phrases, sterckx, wide, ngrams, or a tag pattern such as '<ADJ>* <NOUN>+'.",
    ),
]
Workers = Annotated[int, typer.Option(metavar="N", min=1, max=256, help="How many cores to use.")]
Seed = Annotated[int, typer.Option(metavar="N", min=0, max=2**32 - 1, help="The same seed gives the same result.")]


@contextmanager
def unusable_documents(skip_errors: bool) -> Iterator[Callable[[DataError], None] | None]:
    """With --skip-errors, a function that counts documents such as those in an unsupported language."""
    tally = Reading()
    yield (lambda error: tally.note("Skipped", "document", "", str(error))) if skip_errors else None
    tally.report()
