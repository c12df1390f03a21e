"""Where output goes: standard output, or a file or folder that appears whole or not at all."""

import gzip
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO

from keyquorum.errors import DataError, UsageError
from keyquorum.files import PathLike, atomic_write


def is_standard_output(path: PathLike | None) -> bool:
    return path is None or os.fspath(path) in ("-", "/dev/stdout")


@contextmanager
def open_bytes(path: PathLike | None) -> Iterator[IO[bytes]]:
    """Compressed if the name ends in .gz or .bz2, with no date, so the same content gives the same bytes."""
    if path is None or is_standard_output(path):
        sys.stdout.flush()
        yield sys.stdout.buffer
        return
    with atomic_write(path) as file:
        if Path(path).suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
                yield packed  # type: ignore[misc]
        elif Path(path).suffix.lower() == ".bz2":
            import bz2

            with bz2.BZ2File(file, "wb") as bzipped:
                yield bzipped
        else:
            yield file


@contextmanager
def open_text(path: PathLike | None) -> Iterator[TextIO]:
    """UTF-8 whatever the locale. Half a surrogate pair is written as its escape, which JSON reads back."""
    if is_standard_output(path) and not hasattr(sys.stdout, "buffer"):  # As in a notebook.
        yield sys.stdout
        return
    with open_bytes(path) as file:
        stream = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="", line_buffering=file.isatty())
        try:
            yield stream
        finally:
            stream.detach()


@contextmanager
def new_folder(path: PathLike | None) -> Iterator[Path]:
    """A folder to fill, which moves to `path` when the block ends without error. It never replaces files."""
    if path is None or is_standard_output(path):
        raise UsageError("This format is a folder of files. Name the folder with --output.")
    target = Path(path).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise UsageError(f"Cannot write the folder {path}: it exists and is not empty. Give a new name.")
    partial = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        partial.mkdir()
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        yield partial
        if target.exists():  # It may be someone's working directory, so it stays.
            for entry in partial.iterdir():
                entry.rename(target / entry.name)
        else:
            partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
