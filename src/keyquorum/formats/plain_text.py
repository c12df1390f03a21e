"""A plain text file, which is one document."""

from collections.abc import Iterator

from keyquorum.documents import Document
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document]]:
    yield "", Document(source.text(reading.encoding))
