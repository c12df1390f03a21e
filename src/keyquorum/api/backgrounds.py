"""Making a background from unlabelled text."""

from collections.abc import Iterable, Iterator
from functools import partial

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.api.jobs import OnError, Work
from keyquorum.documents import Document
from keyquorum.extraction.background import Background
from keyquorum.text.batches import batches, with_languages
from keyquorum.text.languages import stated_language
from keyquorum.training.backgrounds import Counts, build_background, check_topics, count_batch

__all__ = ["Background", "background"]


def background(
    documents: DocumentsLike, *, topics: int = 0, lang: str | None = None, seed: int = 0, workers: int = 1
) -> Background:
    """Count document frequencies in texts of one language and, if `topics` is given, fit that many LDA topics.

    The documents are read once, in bounded memory.
    """
    located = with_languages(as_documents(documents), stated_language(lang))
    return build_background(located, topics=topics, seed=seed, workers=workers)


def counting(lang: str | None, topics: int) -> Work[Counts]:
    """The work of `keyquorum background`, whose entries go to `gather_background`."""
    check_topics(topics)
    return partial(_counts, stated_language(lang), topics > 0)


def _counts(lang: str | None, with_bags: bool, documents: Iterable[Document], on_error: OnError) -> Iterator[Counts]:
    for batch in batches(with_languages(documents, lang, on_error)):
        yield from count_batch(batch, with_bags=with_bags)
