"""A PDF file, which is one document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from keyquorum.documents import Document
from keyquorum.extras import require
from keyquorum.formats.extracted import document_of, parsing
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import FileError, Source

_SHORT_LINE = 0.6
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]++)[-\xad] ?\n([^\W\d_]++)")
_WORD = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*+")


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document]]:
    require("documents", "pypdf")
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    scanned: list[int] = []
    with source.open_seekable() as stream, parsing("pypdf", "a PDF file"):
        try:
            document = document_of(_page_texts(PdfReader(stream), scanned))
        except FileNotDecryptedError:
            raise FileError("The PDF has a password. Save a copy without it.") from None
        except DependencyError as error:
            raise FileError(
                f'The PDF is encrypted or packed in a way that needs more ({error}). Try: pip install "pypdf[crypto]"'
            ) from None
    if not document.text:
        raise FileError("The PDF has no text, so it is probably scanned. Run OCR on it first, such as ocrmypdf.")
    for number in scanned:
        reading.leave_out("PDF page", "with no text, perhaps scanned", source.at(f"page {number}"))
    yield "", replace(document, text=_with_whole_words(document.text))


def _page_texts(pdf: Any, scanned: list[int]) -> Iterator[str]:
    for number, page in enumerate(pdf.pages, start=1):
        text = page.extract_text()
        if not text.strip() and len(page.images):
            scanned.append(number)
        yield _with_paragraphs(_LIGATURE.sub(lambda match: normalize("NFKC", match[0]), text))


def _with_paragraphs(text: str) -> str:
    """A PDF has only lines. A short one, such as a heading, ends a paragraph unless the next goes on in lower case."""
    lines = text.split("\n")
    short = _SHORT_LINE * sorted(map(len, lines))[len(lines) * 4 // 5]
    return "\n".join(
        f"{line}\n" if len(line) < short and not (following[:1].islower() or line.endswith("-")) else line
        for line, following in pairwise([*lines, ""])
    )


def _with_whole_words(text: str) -> str:
    """Join words broken at a line's end. The hyphen stays before a capital, or if the text has it there elsewhere."""
    words = set(_WORD.findall(text.lower()))

    def joined(match: re.Match[str]) -> str:
        compound = f"{match[1]}-{match[2]}"
        is_compound = compound.lower() in words or (match[2][0].isupper() and not match[1].isupper())
        return compound if is_compound else match[1] + match[2]

    return _BROKEN_WORD.sub(joined, text)
