"""Options that several commands share."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from keyquorum.errors import DataError
from keyquorum.formats.reading import Item, Reading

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
VocabularyFile = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A term list, a table with variants, or SKOS.", rich_help_panel="Vocabulary"),
]
VocabularyMode = Annotated[
    str, typer.Option(metavar="MODE", help="restrict to the vocabulary, or favour it.", rich_help_panel="Vocabulary")
]
Workers = Annotated[int, typer.Option(metavar="N", min=1, max=256, help="How many cores to use.")]
Seed = Annotated[int, typer.Option(metavar="N", min=0, max=2**32 - 1, help="The same seed gives the same result.")]


class UnusableDocuments:
    """With --skip-errors, counts documents such as those in an unsupported language, and reports them at the end."""

    def __init__(self, skip_errors: bool) -> None:
        self._tally = Reading()
        self.on_error = self._note if skip_errors else None

    def _note(self, error: DataError) -> None:
        self._tally.note("Skipped", "document", "", str(error))

    def reported_after(self, entries: Iterable[Item]) -> Iterator[Item]:
        yield from self._tally.unless_all_skipped(entries)
        self._tally.report()
