"""A plain text file, which is one document."""

from collections.abc import Iterator

from keyquorum.documents import Document
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source
from keyquorum.formats.tables import DELIMITERS, header_fit


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document]]:
    text = source.text(reading.encoding)
    # Excel saves a table as .txt, and standard input has no name at all.
    first_line = text[:1000].partition("\n")[0]
    if reading.format is None and any(header_fit(first_line.split(mark), reading) > 1 for mark in DELIMITERS):
        reading.note("Read", "file", "with a table's header as one text (see --input-format csv)", source.name)
    yield "", Document(text)
