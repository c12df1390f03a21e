"""One input file as bytes or as lines, whether it is on disk, compressed, in an archive or a pipe."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any

from keyquorum.documents import MAX_CHARACTERS
from keyquorum.errors import DataError

MAX_RECORD = 13 * MAX_CHARACTERS
"""The longest line or JSON record: JSON may spend twelve characters on one."""

TOO_LONG = f"The document is longer than the limit of {MAX_CHARACTERS:,} characters. Split it into parts."

_OPENING_BYTES = 1 << 16
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1b"))
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff")
_GZIP = b"\x1f\x8b"
_BZIP2 = re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")


class FileError(DataError):
    """The rest of a file cannot be read. The message does not name the file; `place` is where in it."""

    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__(problem)
        self.place = place


class _Replay(io.RawIOBase):
    """A stream with the bytes already taken from it put back in front."""

    def __init__(self, taken: bytes, rest: IO[bytes] | io.BufferedIOBase) -> None:
        self._taken, self._rest = io.BytesIO(taken), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._taken.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class _Bzip2(io.BufferedIOBase):
    """bz2 reports damage as a bare OSError, which further up could not be told from a full disk."""

    def __init__(self, packed: _Replay) -> None:
        import bz2

        self._file = bz2.BZ2File(io.BufferedReader(packed))

    def read(self, size: int | None = -1) -> bytes:
        return self._checked(self._file.read, size)

    def readline(self, size: int | None = -1) -> bytes:
        return self._checked(self._file.readline, size)

    @staticmethod
    def _checked(read: Callable[[Any], bytes], size: int | None) -> bytes:
        try:
            return read(size)
        except OSError as error:
            raise (error if error.errno else EOFError(error)) from None


@dataclass(frozen=True, slots=True)
class LineRange:
    """Whole lines of a file, with what a reader needs to know of those before them."""

    start: int
    size: int
    first_line: int
    filled_before: int
    """How many earlier lines are not blank."""
    encoding: str | None


@dataclass(slots=True)
class Source:
    """`name` is for messages. `path` is relative to the folder that was given, and is None for standard input.

    `file` is the absolute path of a regular file, which another process can open too.
    """

    name: str
    path: PurePath | None
    opener: Callable[[], AbstractContextManager[IO[bytes]]]
    is_pipe: bool = False
    file: Path | None = None
    _opened: tuple[bytes, IO[bytes], ExitStack] | None = None

    def at(self, place: str) -> str:
        return f"{self.name}, {place}" if place else self.name

    def _open(self) -> tuple[bytes, IO[bytes], ExitStack]:
        """The first whole lines and a stream from the start. A pipe opens only once, so `opening` keeps it open."""
        if self._opened:
            opened, self._opened = self._opened, None
            return opened
        with ExitStack() as stack, _unpacking():
            try:
                stream: IO[bytes] | io.BufferedIOBase = stack.enter_context(self.opener())
            except OSError as error:
                raise FileError(f"The file cannot be opened ({error.strerror}).") from None
            head = stream.read(_OPENING_BYTES)
            if _is_packed(head):
                packed = _Replay(head, stream)
                stream = gzip.GzipFile(fileobj=packed) if head.startswith(_GZIP) else _Bzip2(packed)
                head = stream.read(_OPENING_BYTES)
            head += stream.readline(MAX_CHARACTERS)
            return head, io.BufferedReader(_Replay(head, stream), _OPENING_BYTES), stack.pop_all()

    def opening(self, encoding: str | None) -> str:
        """The start of the file, decoded well enough to tell its format."""
        head, _, stack = opened = self._open()
        if self.is_pipe:
            self._opened = opened
        else:
            stack.close()
        return head.decode(encoding or ("utf_16" if _is_utf16(head) else "utf_8"), "replace").lstrip("\ufeff \t\r\n")

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        _, stream, stack = self._open()
        with stack, _unpacking():
            yield stream

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """For formats that are read from their end. Anything but a plain file is copied to a temporary one."""
        from shutil import copyfileobj
        from tempfile import TemporaryFile

        with self.open_bytes() as stream:
            if self.plain_head() is not None:
                with self.opener() as file:
                    yield file
                return
            with TemporaryFile() as copy:
                copyfileobj(stream, copy)
                copy.seek(0)
                yield copy

    def plain_head(self) -> bytes | None:
        """The first bytes, if this is a regular file that can be opened and is not compressed."""
        if self.file is None:
            return None
        try:
            with self.opener() as file:
                head = file.read(_OPENING_BYTES)
        except OSError:
            return None
        return None if _is_packed(head) else head

    def line_ranges(self, encoding: str | None, size: int) -> Iterator[LineRange] | None:
        """Ranges of about `size` bytes, each with a line that is not blank. None if the file cannot be cut."""
        head = self.plain_head()
        if head is None or encoding not in (None, "utf-8") or _is_utf16(head) or _is_binary(head):
            return None
        return _line_ranges(self, encoding, size)

    def lines_in(self, part: LineRange) -> Iterator[str]:
        """What `lines` gives for this part of the file."""
        with self.opener() as file:
            file.seek(part.start)
            raw = io.StringIO(file.read(part.size).decode("latin_1"), newline="")
        for number, line in enumerate(_decoded(raw, part.encoding), start=part.first_line):
            yield _without_mark(line) if number == 1 else line

    def lines(self, encoding: str | None, limit: int = MAX_RECORD) -> Iterator[str]:
        """The lines with their ends unchanged. One that cannot be decoded comes as an `Undecodable`."""
        return self._decode(encoding, partial(_bounded_lines, limit=limit))

    def pieces(self, encoding: str | None) -> Iterator[str]:
        """As `lines`, but a long line comes in parts."""
        return self._decode(encoding, _pieces)

    def _decode(self, encoding: str | None, split: Callable[[IO[str]], Iterator[str]]) -> Iterator[str]:
        head, stream, stack = self._open()
        with stack, _unpacking():
            if encoding is None and _is_utf16(head):
                encoding = "utf_16"
            elif encoding is None and _is_binary(head[:_OPENING_BYTES]):
                raise FileError("This is a binary file, not text. Save it as text, or name its --encoding if it is.")
            if encoding is None or encoding == "utf-8":
                lines = _decoded(split(io.TextIOWrapper(stream, "latin_1", newline="")), encoding)
            else:
                lines = split(io.TextIOWrapper(stream, encoding, newline=""))
            try:
                if first := next(lines, ""):
                    yield _without_mark(first)
                yield from lines
            except UnicodeError:
                raise FileError(f"The file is not valid {encoding}. Give the right --encoding.") from None

    def text(self, encoding: str | None) -> str:
        """The whole of a file that is no longer than a document may be."""
        text = io.StringIO(newline="")
        size = 0
        for number, line in enumerate(self.lines(encoding, 4 * MAX_CHARACTERS + 4), start=1):
            size += text.write(line)
            if size > MAX_CHARACTERS:
                raise FileError(TOO_LONG)
            if isinstance(line, Undecodable):
                raise FileError(Undecodable.PROBLEM, f"line {number}")
        return text.getvalue()


class Undecodable(str):
    """A line with bytes that its file's encoding does not have."""

    PROBLEM = "These bytes are not in the encoding of the rest of the file. Repair them, or give --encoding."


def _without_mark(line: str) -> str:
    return type(line)(line.removeprefix("\ufeff"))


def _line_ranges(source: Source, encoding: str | None, size: int) -> Iterator[LineRange]:
    part = LineRange(0, 0, 1, 0, encoding)
    taken = filled = 0
    problem = None
    with source.opener() as file, io.TextIOWrapper(file, "latin_1", newline="") as text:
        try:
            for number, raw in enumerate(_bounded_lines(text, MAX_RECORD), start=1):
                if encoding is None and not raw.isascii():
                    encoding = _encoding_of(raw.encode("latin_1"))
                taken += len(raw)
                filled += raw.startswith("{") or _is_filled(raw, number, encoding)
                if taken >= size and filled:
                    yield replace(part, size=taken)
                    part = LineRange(part.start + taken, 0, number + 1, part.filled_before + filled, encoding)
                    taken = filled = 0
        except FileError as error:
            problem = error
    if filled:
        yield replace(part, size=taken)
    if problem:
        raise problem


def _is_filled(raw: str, number: int, encoding: str | None) -> bool:
    line = next(_decoded(iter([raw]), encoding))
    return bool((_without_mark(line) if number == 1 else line).strip())


def _is_packed(head: bytes) -> bool:
    return head.startswith(_GZIP) or _BZIP2.match(head) is not None


def _is_binary(head: bytes) -> bool:
    """A stray control character, as PDF converters leave, does not make a file binary."""
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return head.startswith(_BINARY_STARTS) or controls > max(1, len(head) // 30)


def _is_utf16(head: bytes) -> bool:
    return head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise FileError(f"The compressed file is damaged or cut short ({error}).") from None


def _bounded_lines(text: IO[str], limit: int) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, limit), ""), start=1):
        if len(line) == limit:
            raise FileError(TOO_LONG, f"line {number}")
        yield line


def _pieces(text: IO[str]) -> Iterator[str]:
    while piece := text.readline(_OPENING_BYTES):
        parts = [piece]
        # Ending on an ASCII byte, a piece never ends inside a character.
        while parts[-1][-1:] > "\x7f":
            parts.append(text.readline(1024))
            if len(parts) * 1024 > MAX_RECORD:
                raise FileError(TOO_LONG)
        yield "".join(parts)


def _decoded(raw_lines: Iterator[str], encoding: str | None) -> Iterator[str]:
    """Decode lines read byte for byte. The first that is not ASCII settles the encoding, however late it comes."""
    for line in raw_lines:
        if line.isascii():
            yield line
            continue
        data = line.encode("latin_1")
        encoding = encoding or _encoding_of(data)
        try:
            yield data.decode(encoding or "utf_8")
        except UnicodeError:
            yield Undecodable(data.decode(encoding or "utf_8", "replace"))


def _encoding_of(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # No limit on how messy text may look: formulas and tables are messy in the right encoding too.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    return min((match.encoding for match in matches), key=_ENCODINGS.index, default=None)
