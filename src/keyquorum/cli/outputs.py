"""Choosing an output's format, and opening it."""

from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TextIO

from keyquorum.errors import UsageError
from keyquorum.files import PathLike, check_writable
from keyquorum.formats.registry import extension_of, formats_with
from keyquorum.formats.target import is_standard_output, open_text

_FORMAT_OF_EXTENSION = {"htm": "html", "md": "markdown", "tex": "latex", "txt": "table", "ndjson": "jsonl"}
# Writing the default under one of these names would make a file that its program cannot open.
_TELLING_EXTENSIONS = {"csv", "docx", "html", "json", "jsonl", "latex", "parquet", "pdf", "tsv", "xls", "xlsx", "xml"}


def choose_format(format: str | None, output: PathLike | None, choices: Collection[str], default: str) -> str:
    """The format from --format, or else the output's extension, or else the default."""
    if format is not None:
        name = format.lower() if format.lower() in choices else _FORMAT_OF_EXTENSION.get(format.lower())
        if name is None or name not in choices:
            raise UsageError(f"There is no format {format!r} here. Choose from {', '.join(choices)}.")
        return name
    extension = extension_of(Path(output)).lstrip(".") if output is not None else ""
    name = extension if extension in choices else _FORMAT_OF_EXTENSION.get(extension, extension)
    if name not in choices and name in _TELLING_EXTENSIONS:
        raise UsageError(
            f"This command does not write .{extension} files. "
            f"Use another extension or give --format: {', '.join(choices)}."
        )
    return name if name in choices else default


def refuse_overwriting(output: PathLike | None, inputs: Iterable[PathLike | None]) -> None:
    """Stop before a result replaces the data that it is made from."""
    if output is None or is_standard_output(output) or not Path(output).is_file():
        return
    target = Path(output).resolve()
    for path in [Path(path) for path in inputs if path is not None and str(path) != "-"]:
        if path.is_file() and path.samefile(target):
            raise UsageError(f"The output {output} is also an input, which would be lost. Give another name.")
        if path.is_dir() and target.is_relative_to(path.resolve()) and _is_read(target):
            raise UsageError(f"The output {output} is in the input folder {path}, so it is an input. Put it elsewhere.")


def check_archive_output(output: PathLike, inputs: Iterable[PathLike | None]) -> None:
    """Before the long job that makes a model or background."""
    if is_standard_output(output):
        raise UsageError("A model or background cannot go to standard output. Give --output a file name.")
    refuse_overwriting(output, inputs)
    check_writable(output)


def _is_read(path: Path) -> bool:
    return bool(extension_of(path) and formats_with(extension_of(path)))


def open_output(path: PathLike | None, *, inputs: Iterable[PathLike | None] = ()) -> AbstractContextManager[TextIO]:
    """UTF-8 text to standard output, or to a file that appears whole or not at all and is none of `inputs`."""
    refuse_overwriting(path, inputs)
    return open_text(path)
