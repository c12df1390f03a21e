"""From lines of bytes to text. The bytes come as Latin-1 strings, in which Python finds every kind of line end."""

from collections.abc import Iterable, Iterator

LEGACY = "cp1252"
"""The encoding of a file that is not Unicode and does not name its own."""


class Undecodable(str):
    """A line with bytes that its file's encoding does not have."""

    PROBLEM = "These bytes are not in the encoding of the rest of the file. Repair them, or give --encoding."


def encoding_of(raw_line: str, legacy: str = LEGACY) -> str | None:
    from charset_normalizer import from_bytes

    # Its own ranking is by how tidy the text looks, which garbles valid UTF-8 such as "4.7kΩ resistor".
    data, choices = raw_line.encode("latin_1"), ["utf_8", legacy]
    matches = from_bytes(data, cp_isolation=choices, threshold=float("inf"), preemptive_behaviour=False)
    return min((match.encoding for match in matches), key=choices.index, default=None)


def decoded(raw_lines: Iterable[str], encoding: str | None, legacy: str = LEGACY) -> Iterator[str]:
    """The first line that is not ASCII settles the encoding, however late in the stream it comes."""
    for line in raw_lines:
        if line.isascii():
            yield line
            continue
        encoding = encoding or encoding_of(line, legacy)
        data = line.encode("latin_1")
        try:
            yield data.decode(encoding or "utf_8")
        except UnicodeError:
            yield Undecodable(data.decode(encoding or "utf_8", "replace"))


def without_byte_order_mark(line: str) -> str:
    return type(line)(line.removeprefix("\ufeff"))
