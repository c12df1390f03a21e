"""Making a background from unlabelled text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.api.jobs import OnError, Work
from keyquorum.documents import Document
from keyquorum.errors import DataError
from keyquorum.evaluation.settings import check_count
from keyquorum.extraction.background import Background
from keyquorum.parallel import ordered_map
from keyquorum.text.batches import BATCH_CHARACTERS, BATCH_DOCUMENTS, batches, in_chunks, with_languages
from keyquorum.text.languages import stated_language
from keyquorum.training.backgrounds import Counts, check_topics, count_batch, gather_background
from keyquorum.wording import counted, warn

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
    chunks = in_chunks(as_documents(documents), lambda document: document.size, BATCH_CHARACTERS, BATCH_DOCUMENTS)
    with closing(ordered_map(partial(_listed, counting(lang, topics)), chunks, workers)) as parts:
        return gather_background(in_main_language(chain.from_iterable(parts), None), topics=topics, seed=seed)


def _listed(work: Work[Counts], documents: list[Document]) -> list[Counts]:
    return list(work(documents, None))


def counting(lang: str | None, topics: int) -> Work[Counts]:
    """The work of making a background, whose entries go through `in_main_language` to `gather_background`."""
    check_topics(topics)
    return partial(_counts, stated_language(lang), topics > 0)


def in_main_language(counts: Iterator[Counts], on_error: OnError) -> Iterator[Counts]:
    """Texts too short to tell are in the commonest language of the opening. With `on_error`, others are skipped."""
    counts = map(Counts._make, counts)  # Those from workers arrive as lists.
    opening = list(islice(counts, _LANGUAGE_VOTERS))
    votes = Counter(each.lang for each in opening if not each.unsure) or Counter(each.lang for each in opening)
    main, unsure = max(votes, key=votes.__getitem__, default=""), 0
    for each in chain(opening, counts):
        unsure += bool(each.unsure)
        if each.unsure and each.lang != main:
            title, text = each.unsure
            yield from count_batch([(Document(text, id=each.id, title=title), main)], with_bags=each.bag is not None)
        elif each.lang == main or on_error is None:
            yield each
        else:
            on_error(DataError(f"Document {each.id!r} is in {each.lang!r}, and the background is in {main!r}."))
    if unsure:
        warn(f"Took {counted(unsure, 'document')} too short to tell the language of as {main!r}. State it with --lang.")


def _counts(lang: str | None, with_bags: bool, documents: Iterable[Document], on_error: OnError) -> Iterator[Counts]:
    unsure: set[int] = set()
    for batch in batches(with_languages(documents, lang, on_error, on_unsure=lambda each: unsure.add(id(each)))):
        for (document, _), counts in zip(batch, count_batch(batch, with_bags=with_bags), strict=True):
            yield counts._replace(unsure=(document.title, document.text)) if id(document) in unsure else counts
        unsure.clear()
