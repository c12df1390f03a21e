"""From the paths that a user gave to the files to read, each with its format."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO

from keyquorum.errors import DataError, UsageError
from keyquorum.files import PathLike
from keyquorum.formats.reading import Reading
from keyquorum.formats.registry import FORMATS, Format, extension_of, format_named, formats_with
from keyquorum.formats.source import FileError, Source

_NOT_DATA = ("~$", "__MACOSX")
_NOTICE = re.compile(r"readme|lisez-?moi|licen[cs]e|copying|notice\.|changelog", re.IGNORECASE)
_ORIGINALS = ("html", "pdf", "docx")
_BRAT_SETTINGS = ("annotation.conf", "kb_shortcuts.conf", "tools.conf", "visual.conf")


@dataclass(slots=True)
class Entry:
    """A file to read. `location` is its whole path, and is None for standard input."""

    source: Source
    format: Format
    location: PurePath | None


def list_files(paths: Sequence[PathLike], reading: Reading, stack: ExitStack) -> list[Entry]:
    """Files in the order given, a folder's or archive's in natural order. `stack` keeps archives open."""
    if not paths:
        raise UsageError("Give a file, a folder, or - for standard input.")
    if sum(os.fspath(path) == "-" for path in paths) > 1:
        raise UsageError("Standard input (-) can be read only once.")
    entries: list[Entry] = []
    for given in paths:
        path = Path(given)
        if os.fspath(given) == "-":
            source = Source("standard input", None, lambda: nullcontext(sys.stdin.buffer), is_pipe=True)
            entries += _entry(source, None, reading)
        elif not _exists(given):
            raise DataError(f"There is no file or folder {os.fspath(given)[:200]!r}.")
        elif path.is_dir():
            entries += _supported(_folder(path, path, reading, set()), path, reading)
        elif extension_of(path) == ".zip":
            entries += _supported(_archive(path, reading, stack), path, reading)
        else:
            entries += _entry(_file(path, PurePath(path.name)), path, reading)
    return entries + _opinions_beside(entries, paths)


def keep_pipes(entries: list[Entry], stack: ExitStack) -> None:
    """Copy pipes to temporary files, so that they can be read twice."""
    from tempfile import TemporaryFile

    def rewound(file: IO[bytes]) -> nullcontext[IO[bytes]]:
        file.seek(0)
        return nullcontext(file)

    for entry in entries:
        if entry.source.is_pipe:
            copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
            with entry.source.open_bytes() as stream:
                shutil.copyfileobj(stream, copy)
            entry.source = Source(entry.source.name, entry.source.path, partial(rewound, copy))


def _exists(path: PathLike) -> bool:
    # Unlike Path.exists, this is also false for an empty or overlong name, as when a text is given for a path.
    return os.path.exists(path)  # noqa: PTH110


def _file(path: Path, relative: PurePath) -> Source:
    whole = path.absolute()
    file = whole if whole.is_file() else None
    return Source(str(path), relative, partial(_open, whole), is_pipe=file is None, file=file)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _natural(name: str) -> tuple[list[str | int], str]:
    """Sorts 2.txt before 10.txt."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name.casefold()))], name


def _is_hidden(name: str) -> bool:
    return name.startswith((".", *_NOT_DATA))


def _folder(folder: Path, root: Path, reading: Reading, above: set[Path]) -> Iterator[Source]:
    above = above | {folder.resolve()}
    for path in sorted(folder.iterdir(), key=lambda path: _natural(path.name)):
        if _is_hidden(path.name):
            reading.leave_out("hidden file", "", str(path))
        elif path.is_file():
            yield _file(path, path.relative_to(root))
        elif path.is_dir() and path.resolve() not in above:
            yield from _folder(path, root, reading, above)
        else:
            reading.leave_out("broken link or special file", "", str(path))


def _archive(path: Path, reading: Reading, stack: ExitStack) -> Iterator[Source]:
    from keyquorum.formats.zip_archive import members

    for source in sorted(members(path, stack), key=lambda source: _natural(source.name)):
        if source.path and any(map(_is_hidden, source.path.parts)):
            reading.leave_out("hidden file", "", source.name)
        else:
            yield source


def _supported(sources: Iterator[Source], root: Path, reading: Reading) -> list[Entry]:
    """In a folder, `--input-format` settles what an extension leaves open, and names the format of unknown ones."""
    forced = format_named(reading.format) if reading.format else None
    found = [(source, extension_of(source.path), source.path) for source in sources if source.path]
    has_own = forced is not None and any(extension in forced.extensions for _, extension, _ in found if extension)
    entries: list[Entry] = []
    for source, extension, relative in found:
        usual = formats_with(extension) if extension else []
        texts_with_opinions = {usual[-1].holds, forced.holds} == {"document", "opinion"} if usual and forced else False
        if usual and (forced is None or texts_with_opinions):
            entries += _entry(source, root / relative, reading, usual)
        elif forced and forced.holds != "opinion" and (forced in usual or not has_own):
            entries.append(Entry(source, forced, root / relative))
        elif relative.name not in _BRAT_SETTINGS:
            reading.leave_out("file", "in a format that is not read here", source.name)
    if not entries and not reading.skip_errors:
        reading.report()
        raise DataError(f"{root} has no file to read. Keyquorum looks for {_extensions()}; see also --input-format.")
    return _without_originals(_without_notices(entries, reading), reading)


def _without_originals(entries: list[Entry], reading: Reading) -> list[Entry]:
    """Collections often keep report.pdf beside the report.txt that was made from it."""
    texts = {entry.location.with_suffix("") for entry in entries if entry.location and entry.format.name == "text"}
    documents = []
    for entry in entries:
        if entry.format.name in _ORIGINALS and entry.location and entry.location.with_suffix("") in texts:
            reading.leave_out("file", "with a .txt file of the same name", entry.source.name)
        else:
            documents.append(entry)
    return documents


def _without_notices(entries: list[Entry], reading: Reading) -> list[Entry]:
    """A corpus in TEI comes with its README and licence, which are not among its documents."""
    if not any(entry.format.name == "tei" for entry in entries):
        return entries
    documents = []
    for entry in entries:
        if entry.format.holds == "document" and entry.location and _NOTICE.match(entry.location.name):
            reading.leave_out("file", "that describes the corpus", entry.source.name)
        else:
            documents.append(entry)
    return documents


def _extensions() -> str:
    return ", ".join(sorted({format.extensions[0] for format in FORMATS}))


def _entry(source: Source, location: Path | None, reading: Reading, usual: Sequence[Format] = ()) -> list[Entry]:
    """The file with its format, or nothing if it is broken and may be skipped."""
    extension = extension_of(location) if location else ""
    forced = format_named(reading.format) if reading.format and not usual else None
    if forced and (forced.holds != "opinion" or extension in forced.extensions):
        return [Entry(source, forced, location)]
    candidates = usual or formats_with(extension)
    if not candidates:
        raise DataError(
            f"{source.name}: Keyquorum does not read {extension} files, only {_extensions()}. "
            "Save it as one of those or, if it is one, give --input-format."
        )
    try:
        opening = source.opening(reading.encoding) if len(candidates) > 1 else ""
    except FileError as error:
        reading.broken(source.name, error)
        return []
    format = next((format for format in candidates[:-1] if format.part("recognises")(opening)), candidates[-1])
    return [Entry(source, format, location)]


def _opinions_beside(entries: list[Entry], paths: Sequence[PathLike]) -> list[Entry]:
    """The opinion files next to texts that were named one by one."""
    named = {Path(path) for path in paths}
    listed = {entry.location for entry in entries}
    texts = [Path(entry.location) for entry in entries if entry.location in named and entry.format.holds == "document"]
    return [
        Entry(_file(path, PurePath(path.name)), format, path)
        for text in texts
        for format in FORMATS
        if format.holds == "opinion" and (path := text.with_suffix(format.extensions[0])) not in listed
        if path.is_file()
    ]
