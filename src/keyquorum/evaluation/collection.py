"""What must be settled about documents before anything is counted: their ids, languages and sub-collections."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.text.detection import document_language
from keyquorum.text.keys import has_stemmer
from keyquorum.wording import counted, examples, warn

UNGROUPED = "(none)"


def with_ids(documents: Iterable[Document]) -> list[Document]:
    """The documents, each with an id of its own. One that has none gets its number, from 1."""
    named = [
        document if document.id is not None else replace(document, id=str(number))
        for number, document in enumerate(documents, start=1)
    ]
    if twice := repeated(str(document.id) for document in named):
        raise DataError(f"The collection repeats {counted(len(twice), 'id')}: {examples(twice)}. Ids must be unique.")
    return named


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def with_opinions(documents: Sequence[Document]) -> list[Document]:
    """The documents that somebody annotated."""
    annotated = [document for document in documents if document.opinions]
    if not annotated:
        raise DataError(
            f"The collection has {counted(len(documents), 'document')} and no opinions. "
            'Give one whose documents have "opinions", or name their column or key with --keyphrase-column.'
        )
    return annotated


def remarks_on(documents: Sequence[Document], empty_opinions: str) -> tuple[str, ...]:
    """Warn of documents that nobody annotated, and of opinions with no phrase, saying what becomes of those."""
    bare = [str(document.id) for document in documents if not document.opinions]
    empty = [
        str(document.id)
        for document in documents
        for opinion in document.opinions
        if not any(letter.isalnum() for phrase in opinion.keyphrases for letter in phrase.text)
    ]
    names = {str(document.id): [opinion.annotator for opinion in document.opinions] for document in documents}
    twice = [id for id, annotators in names.items() if len(set(annotators)) < len(annotators)]
    remarks = []
    if bare:
        remarks.append(f"Left out {counted(len(bare), 'document')} with no opinion: {examples(bare)}.")
    if empty:
        remarks.append(f"Found {counted(len(empty), 'opinion')} with no phrase, in {examples(empty)}. {empty_opinions}")
    if twice:
        remarks.append(
            f"An annotator has several opinions on {counted(len(twice), 'document')}: {examples(twice)}. "
            "Each counts as a separate one."
        )
    for remark in remarks:
        warn(remark)
    return tuple(remarks)


def remarks_on_unstemmed(languages: Iterable[str]) -> tuple[str, ...]:
    """Warn of the languages in which a match by stems is a match by words."""
    others = sorted(lang for lang in set(languages) if not has_stemmer(lang))
    if not others:
        return ()
    remark = (
        f"There is no stemmer for {', '.join(others)}, so words are compared as they are written. "
        "Give --lang if the language is wrong."
    )
    warn(remark)
    return (remark,)


def languages_of(documents: Sequence[Document], stated: str | None = None) -> list[str]:
    """Each document's language. One too short to tell gets the commonest language of the others."""
    detections = [document_language(document, stated) for document in documents]
    unsure = [str(document.id) for document, found in zip(documents, detections, strict=True) if not found.certain]
    if not unsure:
        return [found.code for found in detections]
    votes = Counter(found.code for found in detections if found.certain) or Counter(found.code for found in detections)
    usual = max(sorted(votes), key=votes.__getitem__)
    warn(
        f"Took {counted(len(unsure), 'document')} too short to tell the language of as {usual!r}: "
        f"{examples(unsure)}. State the language with --lang."
    )
    return [found.code if found.certain else usual for found in detections]


def split_by(key: str, documents: Sequence[Document], languages: Sequence[str]) -> dict[str, Ints]:
    """The documents' numbers under each value of a key: `group`, `lang`, or any other key of their records."""
    fields = {"group": [document.group for document in documents], "lang": languages}
    values = fields.get(key) or [document.extra.get(key) for document in documents]
    if all(value is None for value in values):
        known = {name for document in documents for name in document.extra}
        known |= {name for name, found in fields.items() if any(found)}
        raise UsageError(f"No document has the key {key!r} to split by. They have: {', '.join(sorted(known))}.")
    members = defaultdict(list)
    for number, value in enumerate(values):
        members[UNGROUPED if value is None or value == "" else str(value)].append(number)
    return {name: np.array(members[name]) for name in sorted(members)}
