"""A Word file (.docx), which is one document."""

import zipfile
from collections.abc import Iterator
from typing import Any

from keyquorum.documents import Document
from keyquorum.extras import require
from keyquorum.formats.extracted import document_of, parsing
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import FileError, Source

_MAX_UNPACKED_BYTES = 1 << 30
_MAX_XML_BYTES = 200 << 20
# A text box is stored a second time for older programs, and so is text that a tracked change moved.
_PARAGRAPHS = ".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document]]:
    require("documents", "docx")
    import docx

    with source.open_seekable() as stream, parsing("docx", "a .docx file without a password"):
        with zipfile.ZipFile(stream) as archive:
            parts = archive.infolist()
        xml_bytes = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        if xml_bytes > _MAX_XML_BYTES or sum(part.file_size for part in parts) > _MAX_UNPACKED_BYTES:
            raise FileError("The file unpacks to more than can be read. Save it as plain text.")
        file = docx.Document(stream)
        title_styles = {style.style_id for style in file.styles if style.name == "Title"}
        paragraphs = [
            (element.style, text) for element in file.element.body.xpath(_PARAGRAPHS) if (text := _text(element))
        ]
    if not paragraphs:
        raise FileError("The file has no text. If its pages are pictures, run OCR on them first.")
    style, opening = paragraphs[0]
    yield "", document_of((text for _, text in paragraphs), opening if style in title_styles else None)


def _text(paragraph: Any) -> str:
    """With tracked insertions and form fields, which python-docx's own `text` leaves out."""
    runs = [run for run in paragraph.xpath(_RUNS) if next(run.iterancestors(paragraph.tag)) is paragraph]
    return "".join(run.text for run in runs).strip()
