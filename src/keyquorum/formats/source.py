"""One input file as bytes or as lines, whether it is on disk, compressed, in an archive or a pipe."""

import codecs
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path, PurePath
from typing import IO, Any

from keyquorum.documents import MAX_CHARACTERS
from keyquorum.errors import DataError
from keyquorum.formats.decoding import LEGACY, Undecodable, decoded, without_byte_order_mark
from keyquorum.formats.line_ranges import LineRange, cut

MAX_RECORD = 13 * MAX_CHARACTERS
"""The longest line or JSON record: JSON may spend twelve characters on one."""

TOO_LONG = f"The document is longer than the limit of {MAX_CHARACTERS:,} characters. Split it into parts."

_OPENING_BYTES = 1 << 16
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

    def __init__(self, taken: bytes, rest: IO[bytes]) -> None:
        self._taken, self._rest = io.BytesIO(taken), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._taken.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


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
                stream = stack.enter_context(self.opener())
            except OSError as error:
                raise FileError(f"The file cannot be opened ({error.strerror}).") from None
            head = stream.read(_OPENING_BYTES)
            if _is_packed(head):
                library = import_module("gzip" if head.startswith(_GZIP) else "bz2")
                stream = library.open(io.BufferedReader(_Replay(head, stream)))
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
        return cut(self._raw_lines(), encoding, size)

    def _raw_lines(self) -> Iterator[str]:
        with self.opener() as file, io.TextIOWrapper(file, "latin_1", newline="") as text:
            yield from _bounded_lines(text, MAX_RECORD)

    def lines_in(self, part: LineRange) -> Iterator[str]:
        """What `lines` gives for this part of the file."""
        with self.opener() as file:
            yield from part.lines(file)

    def lines(self, encoding: str | None, limit: int = MAX_RECORD) -> Iterator[str]:
        """The lines with their ends unchanged. One that cannot be decoded comes as an `Undecodable`."""
        return self._decode(encoding, partial(_bounded_lines, limit=limit))

    def pieces(self, encoding: str | None, legacy: str = LEGACY) -> Iterator[str]:
        """As `lines`, but a long line comes in parts."""
        return self._decode(encoding, _pieces, legacy)

    def _decode(
        self, encoding: str | None, split: Callable[[IO[str]], Iterator[str]], legacy: str = LEGACY
    ) -> Iterator[str]:
        head, stream, stack = self._open()
        with stack, _unpacking():
            if encoding is None and _is_utf16(head):
                encoding = "utf_16"
            elif encoding is None and _is_binary(head[:_OPENING_BYTES]):
                raise FileError("This is a binary file. Give its --input-format or, if it is text, its --encoding.")
            if encoding is None or encoding == "utf-8":
                lines = decoded(split(io.TextIOWrapper(stream, "latin_1", newline="")), encoding, legacy)
            else:
                lines = split(io.TextIOWrapper(stream, encoding, newline=""))
            try:
                if first := next(lines, ""):
                    yield without_byte_order_mark(first)
                yield from lines
            except UnicodeError:
                raise FileError(f"The file is not valid {encoding}. Give the right --encoding.") from None

    def text(self, encoding: str | None, *, is_document: bool = True) -> str:
        """The whole file. A document is refused as soon as it passes the limit."""
        text = io.StringIO(newline="")
        lines = self.lines(encoding, 4 * MAX_CHARACTERS + 4 if is_document else MAX_RECORD)
        size = 0
        for number, line in enumerate(lines, start=1):
            size += text.write(line)
            if is_document and size > MAX_CHARACTERS:
                raise FileError(TOO_LONG)
            if isinstance(line, Undecodable):
                raise FileError(Undecodable.PROBLEM, f"line {number}")
        return text.getvalue()


def _is_packed(head: bytes) -> bool:
    return head.startswith(_GZIP) or _BZIP2.match(head) is not None


def _is_binary(head: bytes) -> bool:
    """A stray control character, as PDF converters leave, does not make a file binary."""
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return head.startswith(_BINARY_STARTS) or controls > max(1, len(head) // 30)


def _is_utf16(head: bytes) -> bool:
    return head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and not head.startswith(codecs.BOM_UTF32_LE)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, OSError) as error:
        if getattr(error, "errno", None):  # gzip and bz2 report damage with no number, unlike a full disk.
            raise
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
