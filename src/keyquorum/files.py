"""Writing a file so that it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from keyquorum.errors import DataError

PathLike = str | os.PathLike[str]


def check_writable(path: PathLike) -> None:
    """Fail now, not after the long job whose result is to go there."""
    if Path(path).is_dir():
        raise DataError(f"Cannot write {path}: it is a folder. Give a file name.")
    if not Path(path).resolve().parent.is_dir():
        raise DataError(f"Cannot write {path}: its folder does not exist.")


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` when the block ends without error. An earlier file stays whole until then."""
    check_writable(path)
    if Path(path).exists() and not Path(path).is_file():
        # A pipe or a device such as /dev/null must be written to, not replaced.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.partial")
    try:
        file = partial.open("xb")
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        with file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
