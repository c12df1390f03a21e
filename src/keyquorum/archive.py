"""The container of models, backgrounds and taggers: a zip of NumPy arrays and a JSON header. Loading runs no code."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyquorum.errors import DataError, KeyquorumError
from keyquorum.files import PathLike, atomic_write

SHIPPED = Path(__file__).parent / "data"

_HEADER = "keyquorum.json"
_MAX_UNPACKED_BYTES = 4 * 2**30

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Archive:
    settings: Mapping[str, Any]
    arrays: Arrays


def save_archive(path: PathLike, kind: str, version: int, archive: Archive) -> None:
    """Write the file whole or not at all. Equal content gives equal bytes."""
    header = {"kind": kind, "version": version, **archive.settings}
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as members:
        members.writestr(_entry(_HEADER), json.dumps(header, indent=1))
        for name, array in archive.arrays.items():
            with members.open(_entry(f"{name}.npy", packed=array.dtype != np.uint64), "w") as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def _entry(name: str, *, packed: bool = True) -> zipfile.ZipInfo:
    """Hashes are not `packed`: it would take long and save little."""
    entry = zipfile.ZipInfo(name)
    entry.compress_type = zipfile.ZIP_DEFLATED if packed else zipfile.ZIP_STORED
    return entry


@contextmanager
def open_archive(path: PathLike, kind: str, newest_version: int) -> Iterator[Archive]:
    """Read a file of this kind. Whatever proves missing or malformed inside the block is reported as damage."""
    try:
        with Path(path).open("rb") as file:
            if not zipfile.is_zipfile(file):
                file.seek(0)
                if _HEADER.encode() in file.read(64):
                    raise DataError(f"{path} is truncated: the end of the {kind} is missing. Copy or make it again.")
                raise DataError(f"{path} is not a Keyquorum {kind}.")
            with zipfile.ZipFile(file) as members:
                settings = _read_header(members, path, kind, newest_version)
                arrays = {
                    name.removesuffix(".npy"): np.lib.format.read_array(members.open(name), allow_pickle=False)
                    for name in members.namelist()
                    if name.endswith(".npy")
                }
        yield Archive(settings, arrays)
    except KeyquorumError:
        raise
    except OSError as error:
        raise DataError(f"Cannot read the {kind} {path}: {error.strerror or error}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise DataError(f"The {kind} {path} is damaged ({error}). Copy or make it again.") from error


def _read_header(members: zipfile.ZipFile, path: PathLike, kind: str, newest_version: int) -> dict[str, Any]:
    if _HEADER not in members.namelist():
        raise DataError(f"{path} is not a Keyquorum {kind}.")
    if sum(entry.file_size for entry in members.infolist()) > _MAX_UNPACKED_BYTES:
        raise DataError(f"{path} unpacks to more than the limit of {_MAX_UNPACKED_BYTES // 2**30} GB.")
    header: dict[str, Any] = json.loads(members.read(_HEADER))
    if header["kind"] != kind:
        raise DataError(f"{path} is a {header['kind']}, not a {kind}.")
    if header["version"] > newest_version:
        raise DataError(
            f"{path} was made by a newer Keyquorum: it has {kind} format {header['version']}, "
            f"and this version reads up to {newest_version}. Upgrade Keyquorum."
        )
    return header


def pack_words(words: Sequence[str]) -> NDArray[np.uint8]:
    """Strings without line breaks, as one array of bytes."""
    return np.frombuffer("".join(f"{word}\n" for word in words).encode(errors="replace"), dtype=np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]
