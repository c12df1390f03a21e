"""Describing a collection."""

from collections.abc import Sequence

import numpy as np

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.collector import without_collector
from keyquorum.errors import DataError
from keyquorum.evaluation.collection import split_by
from keyquorum.evaluation.references import References
from keyquorum.evaluation.statistics.summary import summarise
from keyquorum.evaluation.statistics.survey import Survey
from keyquorum.evaluation.tagging import remarks_on_untagged
from keyquorum.reports.stats import Stats
from keyquorum.text.candidates import PATTERNS, candidate_rule
from keyquorum.version import __version__


def stats(
    collection: DocumentsLike,
    *,
    candidates: str | Sequence[str] = (),
    lang: str | None = None,
    by: str | None = None,
) -> Stats:
    """Who annotated how much, what the keyphrases are like, and how many of them each candidate pattern can reach.

    Every named pattern is measured, after any `candidates` (names or tag patterns). The first of them all, by default
    `sterckx`, is the one described in full.
    """
    own = [candidates] if isinstance(candidates, str) else candidates
    patterns = list(dict.fromkeys([*(" ".join(pattern.split()) for pattern in own), "sterckx", *PATTERNS]))
    for pattern in patterns:
        candidate_rule(pattern)
    with without_collector():
        documents = list(as_documents(collection))
        if not documents:
            raise DataError("The collection has no documents.")
        references = References(documents, lang=lang)
    groups = split_by(by, documents, references.languages) if by else {}
    remarks = remarks_on_untagged(references, "the figures for words per document, entities and candidates")
    survey = Survey(references, patterns)
    return Stats(
        **vars(summarise(survey, np.arange(len(documents)))),
        signature=f"keyquorum:{__version__}|match:stem|stemmer:{references.stemmers}|candidates:{patterns[0]}",
        by=by,
        groups={name: summarise(survey, part) for name, part in groups.items()},
        warnings=remarks,
    )
