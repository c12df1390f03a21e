"""The TEI stand-off format of TermITH-Eval: a record, systems' phrases as TBX entries, and judges' scores."""

from keyquorum.formats.tei.reader import read
from keyquorum.formats.tei.writer import write

__all__ = ["read", "recognises", "write"]


def recognises(opening: str) -> bool:
    return opening.startswith("<") and "http://www.tei-c.org/ns/1.0" in opening[:4000]
