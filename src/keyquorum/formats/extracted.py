"""What the readers of HTML, PDF, Word and Excel files share."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from keyquorum.documents import MAX_CHARACTERS, Document
from keyquorum.errors import KeyquorumError
from keyquorum.formats.source import TOO_LONG, FileError

_SILENCE = logging.NullHandler()


@contextmanager
def parsing(library: str, kind: str) -> Iterator[None]:
    """These libraries meet a damaged file with any exception at all, and log each flaw that they get past."""
    logging.getLogger(library).addHandler(_SILENCE)
    try:
        yield
    except (KeyquorumError, MemoryError):
        raise
    except Exception as error:
        raise FileError(f"This is not {kind}, or it is damaged ({str(error)[:200]}).") from None


def document_of(paragraphs: Iterable[str], title: str | None = None) -> Document:
    """Blank lines part the paragraphs, so that no phrase runs from one into the next."""
    kept: list[str] = []
    size = len(title or "")
    for paragraph in filter(None, map(str.strip, paragraphs)):
        if kept or paragraph != title:
            kept.append(paragraph)
            size += len(paragraph) + 2
        if size > MAX_CHARACTERS:
            raise FileError(TOO_LONG)
    return Document("\n\n".join(kept), title=title or None)
