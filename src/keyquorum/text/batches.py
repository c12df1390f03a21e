"""Working through a stream of documents in batches, each analysed in one language."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from keyquorum.documents import MAX_CHARACTERS, Document
from keyquorum.errors import DataError
from keyquorum.text.analysis import Analysis, analyse
from keyquorum.text.detection import document_language
from keyquorum.text.languages import LANGUAGES, can_analyse, what_is_supported
from keyquorum.text.languages.generic import without_tagger
from keyquorum.wording import warn

Item = TypeVar("Item")
Result = TypeVar("Result")
Batch = list[tuple[Document, str]]
"""Documents, each with the code of its language."""

BATCH_CHARACTERS = 400_000
BATCH_DOCUMENTS = 512


def describe(document: Document) -> str:
    return "The text" if document.id is None else f"Document {document.id!r}"


def with_languages(
    documents: Iterable[Document],
    lang: str | None = None,
    on_error: Callable[[DataError], None] | None = None,
    expected: str | None = None,
    *,
    fallback: bool = False,
    on_unsure: Callable[[Document], None] | None = None,
) -> Iterator[tuple[Document, str]]:
    """Each document with its language. One that cannot be analysed is an error, or goes to `on_error` if given.

    Where a language is `expected`, such as a model's, no other will do, and a text too short to tell is in it.
    Otherwise such a text gets its likeliest language, and a warning or a call of `on_unsure`.
    """
    warned = False
    for document in documents:
        code, certain = document_language(document, lang)
        if expected and not certain:
            code, certain = expected, True
        if expected not in (None, code):
            problem: str | None = (
                f"{describe(document)} is in {code!r}, but the model or background is for texts in {expected!r}."
            )
        else:
            problem = _problem(document, code, detected=not (lang or document.lang), fallback=fallback)
        if problem:
            if on_error is None:
                raise DataError(problem)
            on_error(DataError(problem))
            continue
        if not certain and on_unsure:
            on_unsure(document)
        elif not certain and not warned and (document.text.strip() or document.title):
            warned = True
            warn(
                f"{describe(document)} is too short or too mixed to tell its language, and is read as "
                f"{LANGUAGES[code].name}. Name the language with --lang (in Python, lang=)."
            )
        yield document, code


def _problem(document: Document, code: str, *, detected: bool, fallback: bool) -> str | None:
    if document.size > MAX_CHARACTERS:
        return f"{describe(document)} has {document.size:,} characters; the limit is {MAX_CHARACTERS:,}. Split it."
    if can_analyse(code, fallback=fallback):
        return None
    verdict, advice = ("seems to be", " If that is wrong, name its language with --lang.") if detected else ("is", "")
    return (
        f"{describe(document)} {verdict} in the language {code!r}, which is not supported. "
        f"{what_is_supported(code)}{advice}"
    )


def batches(documents: Iterable[tuple[Document, str]]) -> Iterator[Batch]:
    return in_chunks(documents, lambda located: located[0].size, BATCH_CHARACTERS, BATCH_DOCUMENTS)


def in_chunks(items: Iterable[Item], size_of: Callable[[Item], int], size: int, count: int) -> Iterator[list[Item]]:
    """Consecutive lists, each closed as soon as it reaches `size` in all or has `count` items."""
    chunk: list[Item] = []
    total = 0
    for item in items:
        chunk.append(item)
        total += size_of(item)
        if total >= size or len(chunk) >= count:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def map_batch(work: Callable[[Analysis], Sequence[Result]], batch: Batch) -> list[Result]:
    """`work` gives one result for each document of an analysis; these come back in the batch's order."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, (_, code) in enumerate(batch):
        places[code].append(place)
    results: dict[int, Result] = {}
    for code, group in places.items():
        analysis = analyse([batch[place][0] for place in group], LANGUAGES.get(code) or without_tagger(code))
        results.update(zip(group, work(analysis), strict=True))
    return [results[place] for place in range(len(batch))]


def in_one_language(documents: Iterable[tuple[Document, str]], purpose: str) -> Iterator[tuple[Document, str]]:
    first = None
    for document, code in documents:
        first = first or code
        if code != first:
            raise DataError(
                f"{purpose} is for one language. {describe(document)} is in "
                f"{code!r} and those before it are in {first!r}. Split the input, or read it all as one with --lang."
            )
        yield document, code
