"""An HTML page, which is one document: its title and main text, without menus, footers and comments."""

import warnings
from collections.abc import Iterator

from charset_normalizer.utils import any_specified_encoding

from keyquorum.documents import Document
from keyquorum.extras import require
from keyquorum.formats.decoding import LEGACY, Undecodable
from keyquorum.formats.extracted import document_of, parsing
from keyquorum.formats.reading import Reading
from keyquorum.formats.source import FileError, Source

_MAX_CHARACTERS = 20_000_000
_BLOCKS = ("p", "head", "item", "cell", "quote", "lb", "div", "list", "row")


def read(source: Source, reading: Reading) -> Iterator[tuple[str, Document]]:
    require("documents", "trafilatura")
    # Its downloader, which is never used here, warns about proxies as it loads.
    with warnings.catch_warnings(action="ignore"):
        from trafilatura import bare_extraction, extract_metadata, load_html
        from trafilatura.settings import Extractor

    markup = _markup(source, reading)
    options = Extractor(comments=False)
    if "articleBody" not in markup:
        # In place of a short main text it takes the article from the metadata, or else every word, menus included.
        options.min_extracted_size = 1
    with parsing("trafilatura", "an HTML page"):
        # A fragment, as a content management system stores, is refused without the outer element.
        tree = load_html(markup if "<html" in markup.lower() else f"<html><body>{markup}</body></html>")
        title = None if tree is None else extract_metadata(tree, extensive=False).title
        page = None if tree is None else bare_extraction(tree, options=options)
    if page is None or isinstance(page, dict):
        raise FileError("The page has no text. If scripts fill it in, save it from a browser once it has loaded.")
    for block in page.body.iter(*_BLOCKS):
        block.text, block.tail = f"\u2029{block.text or ''}", f"\u2029{block.tail or ''}"
    paragraphs = "".join(map(str, page.body.itertext())).split("\u2029")
    yield "", document_of((" ".join(paragraph.split()) for paragraph in paragraphs), title)


def _declared_encoding(source: Source) -> str:
    """For a page that is not Unicode. As in browsers, one that claims Latin-1 or ASCII is Windows-1252."""
    declared = any_specified_encoding(source.opening(None).encode())
    return declared if declared and not declared.startswith(("utf", "latin_1", "ascii")) else LEGACY


def _markup(source: Source, reading: Reading) -> str:
    pieces: list[str] = []
    size = 0
    for piece in source.pieces(reading.encoding, _declared_encoding(source)):
        if isinstance(piece, Undecodable):
            raise FileError(Undecodable.PROBLEM)
        pieces.append(piece)
        if (size := size + len(piece)) > _MAX_CHARACTERS:
            raise FileError(f"The page is longer than the limit of {_MAX_CHARACTERS:,} characters of HTML.")
    return "".join(pieces)
