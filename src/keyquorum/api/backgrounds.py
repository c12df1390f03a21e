"""Making a background from unlabelled text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.api.jobs import OnError, Work
from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.settings import check_count
from keyquorum.extraction.background import Background
from keyquorum.text.batches import batches, with_languages
from keyquorum.text.languages import stated_language
from keyquorum.training.backgrounds import Counts, build_background, check_topics, count_batch

__all__ = ["Background", "background"]

_LANGUAGE_VOTERS = 200


def background(
    documents: DocumentsLike, *, topics: int = 0, lang: str | None = None, seed: int = 0, workers: int = 1
) -> Background:
    """Count document frequencies in texts of one language and, if `topics` is given, fit that many LDA topics.

    The documents are read once, in bounded memory.
    """
    check_count("The number of topics", topics)
    check_count("The seed", seed, 2**32 - 1)
    located = with_languages(as_documents(documents), stated_language(lang))
    return build_background(located, topics=topics, seed=seed, workers=workers)


def counting(lang: str | None, topics: int) -> Work[Counts]:
    """The work of `keyquorum background`, whose entries go to `gather_background`."""
    check_topics(topics)
    return partial(_counts, stated_language(lang), topics > 0)


def in_main_language(counts: Iterator[Counts], on_error: OnError) -> Iterator[Counts]:
    """With `on_error`, only those in the commonest language of the opening: the very first may be the odd one."""
    if on_error is None:
        yield from counts
        return
    counts = map(Counts._make, counts)  # Those from workers arrive as lists.
    opening = list(islice(counts, _LANGUAGE_VOTERS))
    votes = Counter(each.lang for each in opening)
    main = max(votes, key=votes.__getitem__, default=None)
    for each in chain(opening, counts):
        if each.lang == main:
            yield each
        else:
            on_error(DataError(f"Document {each.id!r} is in {each.lang!r}, and the background is in {main!r}."))


def _counts(lang: str | None, with_bags: bool, documents: Iterable[Document], on_error: OnError) -> Iterator[Counts]:
    for batch in batches(with_languages(documents, lang, on_error)):
        yield from count_batch(batch, with_bags=with_bags)
