"""Analysing the documents whose language has a tagger."""

from collections.abc import Iterator

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.evaluation.references import References
from keyquorum.text.analysis import Analysis, analyse
from keyquorum.text.batches import batches
from keyquorum.text.languages import LANGUAGES, supported_languages
from keyquorum.wording import counted, warn


def analyses(references: References) -> Iterator[tuple[Ints, Analysis]]:
    """Batches of documents in one language, each with its documents' numbers in the collection."""
    for code, language in LANGUAGES.items():
        numbers = [number for number, lang in enumerate(references.languages) if lang == code]
        done = 0
        for batch in batches((references.documents[number], code) for number in numbers):
            yield np.array(numbers[done : done + len(batch)]), analyse([document for document, _ in batch], language)
            done += len(batch)


def remarks_on_untagged(references: References, what: str) -> tuple[str, ...]:
    """Warn of the documents that `analyses` passes over, and so that `what` leaves out."""
    others = [lang for lang in references.languages if lang not in LANGUAGES]
    if not others:
        return ()
    remark = (
        f"Left {counted(len(others), 'document')} in {', '.join(sorted(set(others)))} out of {what}, "
        f"as there are taggers only for {supported_languages()}."
    )
    warn(remark)
    return (remark,)
