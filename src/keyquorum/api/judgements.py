"""What experts said of systems."""

from dataclasses import replace

import numpy as np

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.evaluation.judging.judged_collection import JudgedCollection
from keyquorum.evaluation.judging.judges import agreement_of
from keyquorum.evaluation.judging.shares import Shares
from keyquorum.evaluation.settings import PRESETS, check_count
from keyquorum.evaluation.significance import MOST_RESAMPLES, RESAMPLES
from keyquorum.reports.judgements import Judgements
from keyquorum.version import __version__


def judgements(
    collection: DocumentsLike, *, by: str = "group", lang: str | None = None, resamples: int = RESAMPLES, seed: int = 0
) -> Judgements:
    """Each system's appropriateness and silence in each group, beside its automatic F1, and how far judges agree.

    `by` is the key that splits the collection: `group`, `lang`, or any other key of the documents.
    """
    check_count("The number of resamples", resamples, MOST_RESAMPLES)
    check_count("The seed", seed)
    judged = JudgedCollection.of(as_documents(collection), lang=lang, by=by)
    scorer = judged.scorer(replace(PRESETS["termith"].settings, seed=seed))
    shares = Shares(judged, scorer, resamples=resamples, seed=seed)
    everything = np.arange(len(judged.documents))
    parts = [(None, everything), *(judged.groups.items() if len(judged.groups) > 1 else ())]
    return Judgements(
        signature=scorer.signature if scorer else f"keyquorum:{__version__}|seed:{seed}",
        documents=len(everything),
        by=by,
        groups=tuple(row for name, part in judged.groups.items() for row in shares.of(name, part)),
        overall=tuple(shares.of(None, everything)),
        reversals=tuple(found for name, part in judged.groups.items() for found in shares.reversals(name, part)),
        agreement=tuple(
            found for name, part in parts for found in agreement_of(judged, name, part, resamples=resamples, seed=seed)
        ),
        resamples=resamples,
        warnings=judged.remarks,
    )
