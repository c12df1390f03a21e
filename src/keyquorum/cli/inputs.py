"""The reading options that every command shares."""

import functools
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, cast

import typer

from keyquorum.api import files
from keyquorum.documents import Document
from keyquorum.files import PathLike
from keyquorum.formats.reading import ReadOptions
from keyquorum.formats.registry import FORMATS
from keyquorum.runs import Run

_FORMAT_NAMES = ", ".join(format.name for format in FORMATS)

# Each option's flag, metavar (none for a switch) and help.
_OPTIONS = {
    "format": ("--input-format", "FORMAT", f"One of {_FORMAT_NAMES}. Default: found from the file."),
    "encoding": ("--encoding", "NAME", "Default: UTF-8, UTF-16 or Windows-1252, found from the file."),
    "text_column": ("--text-column", "NAME", "The column or JSON key of the text."),
    "title_column": ("--title-column", "NAME", "The column or JSON key of the title."),
    "id_column": ("--id-column", "NAME", "The column or JSON key of the id."),
    "keyphrase_column": (
        "--keyphrase-column",
        "NAME",
        "The column or JSON key of the keyphrases. Repeat it for a column per annotator.",
    ),
    "annotator_column": ("--annotator-column", "NAME", "The column or JSON key of the annotator."),
    "delimiter": ("--delimiter", "CHAR", "What separates the columns. Default: found from the header."),
    "keyphrase_separator": ("--keyphrase-separator", "TEXT", "What separates the keyphrases in one cell."),
    "sheet": ("--sheet", "NAME", "The sheet of a workbook. Default: the first that has the columns."),
    "keep_empty_opinions": ("--keep-empty-opinions", None, "In doccano and brat, count a text with no marks as seen."),
    "skip_errors": ("--skip-errors", None, "Go on after a broken record, and count those skipped."),
}


@dataclass(frozen=True, slots=True)
class Reader:
    """Reads with the user's options. What it skips or leaves out becomes a warning on standard error."""

    options: ReadOptions

    def stream(self, paths: files.Paths) -> Iterator[Document]:
        return files.stream(paths, **self.options)

    def read(self, paths: files.Paths) -> list[Document]:
        return files.read(paths, **self.options)

    def read_run(self, path: PathLike, *, name: str | None = None) -> Run:
        """Formats and columns describe the collection, so of the options only --skip-errors applies to a run."""
        return files.read_run(path, name=name, skip_errors=self.options.get("skip_errors", False))


def _parameter(name: str) -> inspect.Parameter:
    flag, metavar, help = _OPTIONS[name]
    option = typer.Option(flag, metavar=metavar, help=help, rich_help_panel="Reading", show_default=False)
    annotation: Any = Annotated[str | None, option] if metavar else Annotated[bool, option]
    if name == "keyphrase_column":
        annotation = Annotated[list[str] | None, option]
    default = None if metavar else False
    return inspect.Parameter(f"reading_{name}", inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's `reader: Reader` parameter with the reading options, and pass it the Reader they make."""

    @functools.wraps(command)
    def with_reader(*arguments: Any, **values: Any) -> None:
        values["reading_keyphrase_column"] = ",".join(values["reading_keyphrase_column"] or ()) or None
        options = cast(ReadOptions, {name: values.pop(f"reading_{name}") for name in _OPTIONS})
        command(*arguments, reader=Reader(options), **values)

    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [parameter for parameter in own if parameter.name != "reader"] + list(map(_parameter, _OPTIONS))
    with_reader.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_reader.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_reader
