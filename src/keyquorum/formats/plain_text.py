"""A plain text file, which is one document."""

from collections.abc import Iterator

from keyquorum.documents import Document
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import Source
from keyquorum.formats.tables import header_fit


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document]]:
    text = source.text(reading.encoding)
    # Excel saves "Unicode text" with tabs, as .txt.
    if reading.format is None and header_fit(text[:1000].partition("\n")[0].split("\t"), reading) > 1:
        reading.note("Read", "file", "with a table's header as one text (see --input-format tsv)", source.name)
    yield "", Document(text)
