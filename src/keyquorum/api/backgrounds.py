"""Making a background from unlabelled text."""

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.extraction.background import Background
from keyquorum.text.batches import with_languages
from keyquorum.text.languages import stated_language
from keyquorum.training.backgrounds import build_background

__all__ = ["Background", "background"]


def background(
    documents: DocumentsLike, *, topics: int = 0, lang: str | None = None, seed: int = 0, workers: int = 1
) -> Background:
    """Count document frequencies in texts of one language and, if `topics` is given, fit that many LDA topics.

    The documents are read once, in bounded memory.
    """
    located = with_languages(as_documents(documents), stated_language(lang))
    return build_background(located, topics=topics, seed=seed, workers=workers)
