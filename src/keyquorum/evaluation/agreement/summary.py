"""Every measure of agreement for a collection or a part of it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from keyquorum.arrays import Ints
from keyquorum.evaluation.agreement.annotators import Annotators, Profile
from keyquorum.evaluation.agreement.chance import Ratings
from keyquorum.evaluation.agreement.pairs import Overlap, Pairs, overlap_curve
from keyquorum.evaluation.agreement.panel_size import PanelCurve, panel_curves
from keyquorum.evaluation.lists import mean_of
from keyquorum.evaluation.metrics import Metric
from keyquorum.evaluation.phrases import Phrases
from keyquorum.evaluation.records import as_record
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.significance import Interval, bootstrap_counts, intervals, percentile_interval


@dataclass(frozen=True, kw_only=True)
class Kappa:
    """Fleiss' kappa over the `documents` where it is defined. `no_variance` counts those left out for having none."""

    mean: float | None
    median: float | None
    documents: int
    no_variance: int
    outside_candidates: float | None
    """The share of the annotated phrases that are no candidates."""


@dataclass(frozen=True, kw_only=True)
class DocumentAgreement:
    id: str
    opinions: int
    items: int
    fleiss_kappa: float | None
    pairwise_f1: float | None


@dataclass(frozen=True, kw_only=True, eq=False)
class AgreementSummary:
    """`compared` of the documents have several opinions. A figure is None when no document defines it."""

    documents: int
    compared: int
    fleiss_kappa: Kappa
    krippendorff_alpha: float | None
    pairwise_f1: float | None
    intervals: Mapping[str, Interval | None]
    overlap: tuple[Overlap, ...]
    annotators: tuple[Profile, ...]
    halves: tuple[Profile, ...]
    panel_size: tuple[PanelCurve, ...]

    def to_dict(self) -> dict[str, Any]:
        return {field.name: as_record(getattr(self, field.name)) for field in fields(AgreementSummary)}


class AgreementSheet:
    """What is known of each document, from which the summary of any of them follows."""

    def __init__(self, scorer: Scorer, ratings: Ratings, systems: Mapping[str, Phrases], metric: Metric) -> None:
        self._scorer, self._ratings, self._systems, self._metric = scorer, ratings, systems, metric
        self._pairs = Pairs.of(scorer.references)
        self._f1 = self._pairs.tally()
        self._kappa, self._has_kappa = ratings.kappa()

    def summary(self, documents: Ints, *, resamples: int) -> AgreementSummary:
        references, ratings, seed = self._scorer.references, self._ratings, self._scorer.settings.seed
        # In order of id, the draws fall on the same documents however the collection is ordered.
        documents = np.array(sorted(documents.tolist(), key=references.ids.__getitem__))
        compared = documents[references.panels.sizes[documents] > 1]
        kappas = self._kappa[documents[self._has_kappa[documents]]]
        kappa_interval = None
        if resamples and len(kappas) > 1:
            means = [counts @ kappas / len(kappas) for counts in bootstrap_counts(len(kappas), resamples, seed)]
            kappa_interval = percentile_interval(np.concatenate(means))
        alpha, alpha_interval = ratings.alpha(documents, resamples=resamples, seed=seed)
        f1, annotators = self._f1.take(documents), Annotators(self._pairs, documents)
        annotated = ratings.annotated[compared].sum()
        return AgreementSummary(
            documents=len(documents),
            compared=len(compared),
            fleiss_kappa=Kappa(
                mean=mean_of(kappas),
                median=float(np.median(kappas)) if len(kappas) else None,
                documents=len(kappas),
                no_variance=int(ratings.rated[documents].sum()) - len(kappas),
                outside_candidates=float(ratings.outside[compared].sum() / annotated) if annotated else None,
            ),
            krippendorff_alpha=alpha,
            pairwise_f1=f1.score,
            intervals={
                "fleiss_kappa": kappa_interval,
                "krippendorff_alpha": alpha_interval,
                "pairwise_f1": intervals([f1], resamples=resamples, seed=seed)[0],
            },
            overlap=overlap_curve(references, documents),
            annotators=annotators.each(),
            halves=annotators.halves(),
            panel_size=tuple(panel_curves(self._scorer, documents, self._systems, self._metric)),
        )

    def per_document(self) -> tuple[DocumentAgreement, ...]:
        references, f1 = self._scorer.references, self._f1.by_document
        return tuple(
            DocumentAgreement(
                id=id,
                opinions=int(references.panels.sizes[number]),
                items=int(self._ratings.items[number]),
                fleiss_kappa=float(self._kappa[number]) if self._has_kappa[number] else None,
                pairwise_f1=float(f1[number]) if self._f1.cases[number] else None,
            )
            for number, id in enumerate(references.ids)
        )
