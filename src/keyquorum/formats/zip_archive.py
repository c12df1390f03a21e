"""A zip archive, which is read as a folder. doccano exports one."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from keyquorum.errors import DataError
from keyquorum.formats.source import FileError, Source


def members(path: Path, stack: ExitStack) -> list[Source]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except zipfile.BadZipFile:
        raise DataError(f"{path}: This is not a zip archive, or it is cut short.") from None
    return [
        Source(f"{path}/{member.filename}", PurePosixPath(member.filename.lstrip("/")), partial(_open, archive, member))
        for member in archive.infolist()
        if not member.is_dir()
    ]


@contextmanager
def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    if member.flag_bits & 1:
        raise FileError("The archive has a password. Unpack it first.")
    try:
        with archive.open(member) as stream:
            yield stream
    except (zipfile.BadZipFile, NotImplementedError) as error:
        raise FileError(f"The archive cannot be unpacked ({error}).") from None
