"""Measuring how far annotators agree."""

from typing import Literal, get_args

import numpy as np

from keyquorum.api.evaluation import Systems, runs_of
from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.collector import without_collector
from keyquorum.evaluation.agreement.chance import Outside, rate
from keyquorum.evaluation.agreement.summary import AgreementSheet, AgreementSummary
from keyquorum.evaluation.collection import remarks_on, remarks_on_unstemmed, split_by
from keyquorum.evaluation.metrics import parse_metric
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.settings import Settings, check_choice, check_count
from keyquorum.evaluation.significance import MOST_RESAMPLES, RESAMPLES
from keyquorum.evaluation.tagging import remarks_on_untagged
from keyquorum.reports.agreement import Agreement
from keyquorum.text.candidates import candidate_rule
from keyquorum.version import __version__
from keyquorum.wording import counted, warn


def agreement(
    collection: DocumentsLike,
    systems: Systems | None = None,
    *,
    match: Literal["stem", "exact"] = "stem",
    candidates: str = "sterckx",
    outside: Outside = "add",
    metric: str = "f1@5",
    lang: str | None = None,
    by: str | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Agreement:
    """Fleiss' kappa, Krippendorff's alpha, pairwise F1, and agreement by annotator and by size of panel.

    Kappa and alpha rate each document's `candidates` (a named or tag pattern). An annotated phrase `outside` them is
    added as one more item, or ignored. Any `systems`, as for `evaluate`, are scored by `metric` for each size of panel.
    """
    check_choice("match for agreement", match, ("stem", "exact"))
    check_choice("rule for phrases outside the candidates", outside, get_args(Outside))
    check_count("The number of resamples", resamples, MOST_RESAMPLES)
    candidate_rule(candidates)
    parsed = parse_metric(metric)
    with without_collector():
        documents = list(as_documents(collection))
        scorer = Scorer(documents, Settings(match=match, lang=lang, seed=seed))
    references = scorer.references
    remarks = remarks_on(documents, "An empty opinion rates every phrase as no keyphrase.")
    remarks += remarks_on_unstemmed(references.languages) if references.stemmed else ()
    remarks += remarks_on_untagged(references, "kappa and alpha")
    groups = split_by(by, references.documents, references.languages) if by else {}
    runs = [] if systems is None else runs_of(systems, scorer, parsed.cut.depth(references))
    alignments = {run.name: scorer.align(run) for run in runs}
    phrases = {name: references.phrases_of(alignment.rankings) for name, alignment in alignments.items()}
    sheet = AgreementSheet(scorer, rate(references, candidates, outside), phrases, parsed)
    overall = sheet.summary(np.arange(len(references)), resamples=resamples)
    own = _remarks(overall) + [
        f"Run {name!r} has no {parsed.name}: {obstacle}."
        for name in phrases
        if (obstacle := scorer.tally(phrases[name], metric, "per_annotator").obstacle)
    ]
    for remark in own:
        warn(remark)
    return Agreement(
        **vars(overall),
        signature=(
            f"keyquorum:{__version__}|match:{match}|stemmer:{references.stemmers}"
            f"|candidates:{' '.join(candidates.split())}|outside:{outside}|seed:{seed}"
        ),
        by=by,
        groups={name: sheet.summary(part, resamples=resamples) for name, part in groups.items()},
        warnings=(*remarks, *(remark for found in alignments.values() for remark in found.remarks), *own),
        _documents=sheet.per_document(),
        _adds_outside=outside == "add",
    )


def _remarks(summary: AgreementSummary) -> list[str]:
    remarks = []
    if not summary.compared:
        remarks.append("No document has more than one opinion, so there is no agreement to measure.")
    elif lone := summary.documents - summary.compared:
        remarks.append(f"Left out {counted(lone, 'document')} with only one opinion.")
    if uniform := summary.fleiss_kappa.no_variance:
        remarks.append(f"Kappa is undefined for {counted(uniform, 'document')} where every rating is the same.")
    if summary.fleiss_kappa.outside_candidates == 1:
        remarks.append(
            "No annotated phrase is a candidate, so kappa and alpha say little. Check the texts and --candidates."
        )
    return remarks
