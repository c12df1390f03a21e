"""A folder of finished shards, from which an interrupted job resumes.

`job.json` has the format version and says which job this is. `00000000.shard` and so on each hold a worker's report
after its CRC-32, and appear whole or not at all.
"""

import json
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import blake2b
from itertools import count
from pathlib import Path
from typing import Any

from keyquorum.api.jobs import Job
from keyquorum.errors import DataError, UsageError
from keyquorum.files import PathLike, atomic_write
from keyquorum.formats.listing import Entry
from keyquorum.version import __version__

_FORMAT_VERSION = 1
_DESCRIPTION = "job.json"
_LEFTOVERS = ".*.partial"
_START_AGAIN = "To start again, delete the folder or name another."


@dataclass(frozen=True, slots=True)
class Checkpoint:
    folder: Path

    @classmethod
    def open(cls, path: PathLike, job: Job, listed: Sequence[Entry]) -> "Checkpoint":
        """A new checkpoint, or the one that this same job left."""
        checkpoint = cls(Path(path))
        _check_place(checkpoint.folder, job, listed)
        description = _describe(job, listed)
        stored = checkpoint._stored_description()
        if stored and checkpoint._shard(0).exists() and (changes := _changes(stored, description)):
            raise UsageError(f"The checkpoint {path} is of another job: {'; '.join(changes)}. {_START_AGAIN}")
        checkpoint.folder.mkdir(parents=True, exist_ok=True)
        if not checkpoint._shard(0).exists():
            checkpoint._remove_shards()
        with atomic_write(checkpoint.folder / _DESCRIPTION) as file:
            file.write(json.dumps(description, indent=1).encode())
        return checkpoint

    def reports(self) -> Iterator[bytes]:
        """Those of the first shards, up to one that is missing or damaged and must be done again."""
        for number in count():
            data = self._shard(number).read_bytes() if self._shard(number).exists() else b""
            if not data[4:] or data[:4] != _checksum(data[4:]):
                return
            yield data[4:]

    def save(self, number: int, report: bytes) -> None:
        with atomic_write(self._shard(number)) as file:
            file.writelines([_checksum(report), report])

    def remove(self) -> None:
        self._remove_shards()
        (self.folder / _DESCRIPTION).unlink(missing_ok=True)
        with suppress(OSError):  # It stays if it has other files, such as the output.
            self.folder.rmdir()

    def _shard(self, number: int) -> Path:
        return self.folder / f"{number:08}.shard"

    def _remove_shards(self) -> None:
        for path in [*self.folder.glob("*.shard"), *self.folder.glob(".*.shard.*.partial")]:
            path.unlink(missing_ok=True)

    def _stored_description(self) -> dict[str, Any] | None:
        if not self.folder.exists() or (
            self.folder.is_dir() and all(p.match(_LEFTOVERS) for p in self.folder.iterdir())
        ):
            return None
        try:
            stored: dict[str, Any] = json.loads((self.folder / _DESCRIPTION).read_bytes())
            is_ours, is_newer = stored["kind"] == "checkpoint", stored["version"] > _FORMAT_VERSION
        except (OSError, ValueError, LookupError, TypeError):
            is_ours = is_newer = False
        if not is_ours:
            raise UsageError(
                f"{self.folder} is neither a checkpoint nor an empty folder. Give --checkpoint a new name."
            )
        if is_newer:
            raise DataError(f"A newer Keyquorum made the checkpoint {self.folder}. Upgrade Keyquorum to resume it.")
        return stored


def _check_place(folder: Path, job: Job, listed: Sequence[Entry]) -> None:
    for entry in listed:
        if entry.source.is_pipe:
            raise UsageError(f"A job cannot resume from {entry.source.name}, which is read only once. Give files.")
    for path in map(Path, job.inputs):
        if folder.resolve().is_relative_to(path.resolve()):
            raise UsageError(f"The checkpoint {folder} would be part of the input {path}. Put it elsewhere.")


def _checksum(report: bytes) -> bytes:
    return zlib.crc32(report).to_bytes(4)


def _stamp(path: PathLike) -> list[int]:
    status = Path(path).stat()
    return [status.st_size, status.st_mtime_ns]


def _describe(job: Job, listed: Sequence[Entry]) -> dict[str, Any]:
    """A file counts as the same while its name, size and time of change are."""
    archives = [(os.fspath(path), path) for path in job.inputs if Path(path).is_file()]
    files = [(entry.source.name, entry.source.file) for entry in listed]
    inputs = blake2b(digest_size=16)
    for name, path in archives + files:
        inputs.update(json.dumps([name, path and _stamp(path)]).encode())
    settings = {
        name: [os.fspath(value), *_stamp(value)] if isinstance(value, os.PathLike) else value
        for name, value in job.settings.items()
    }
    description = {
        "kind": "checkpoint",
        "version": _FORMAT_VERSION,
        "keyquorum": __version__,
        "inputs": inputs.hexdigest(),
        "reading": {name: value for name, value in job.options.items() if value and name != "skip_errors"},
        "skip_errors": job.options.get("skip_errors", False),
        "settings": settings,
    }
    return dict(json.loads(json.dumps(description)))


def _changes(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    before, now = old.get("settings", {}), new["settings"]
    options = [f"--{name.replace('_', '-')}" for name in before | now if before.get(name) != now.get(name)]
    found = {
        f"Keyquorum {old.get('keyquorum')} made it": old.get("keyquorum") != new["keyquorum"],
        "the input files have changed": old.get("inputs") != new["inputs"],
        "the reading options differ": old.get("reading") != new["reading"],
        # The other way is safe: a shard in which there was anything to skip was not kept.
        "it had --skip-errors": old.get("skip_errors") and not new["skip_errors"],
        "it was of another command": before.get("command") != now.get("command"),
        f"it had another {', '.join(options)}": options and before.get("command") == now.get("command"),
    }
    return [change for change, holds in found.items() if holds]
