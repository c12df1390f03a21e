"""The result of `agreement`."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from keyquorum.evaluation.agreement.annotators import Profile
from keyquorum.evaluation.agreement.panel_size import PanelCurve, PanelScore
from keyquorum.evaluation.agreement.summary import AgreementSummary, DocumentAgreement
from keyquorum.evaluation.metrics import parse_metric
from keyquorum.evaluation.records import as_record
from keyquorum.reports.figures import Histogram, Line, LineFigure
from keyquorum.reports.model import Block, Cell, Number, Report, Section, Table, count, decimal
from keyquorum.reports.result import Result, with_groups
from keyquorum.wording import counted

_ANNOTATORS_IN_VIEW = 20
_PROFILE_COLUMNS = ["Opinions", "Phrases each", "Words each", "F1 with the rest", "Confirmed (%)"]
_PANEL_FIGURES: list[tuple[str, str, Callable[[PanelScore], float | None]]] = [
    ("The pooled score depends on the size of the panel", "Pooled score (%)", lambda point: point.pooled),
    ("The spread of a document's score per annotator", "Standard deviation", lambda point: point.per_annotator_sd),
]


@dataclass(frozen=True, repr=False)
class DocumentAgreements(Result):
    """Each document's kappa and pairwise F1."""

    signature: str
    documents: tuple[DocumentAgreement, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"signature": self.signature, "documents": as_record(self.documents)}

    def _report(self) -> Report:
        rows: list[list[Cell]] = [
            [each.id, count(each.opinions), count(each.items), decimal(each.fleiss_kappa, 3), Number(each.pairwise_f1)]
            for each in self.documents
        ]
        table = Table("Agreement per document", ["Document", "Opinions", "Items", "Kappa", "Pairwise F1 (%)"], rows)
        return Report("Agreement per document", [Section("", [table])], signature=self.signature)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Agreement(Result, AgreementSummary):
    """`fleiss_kappa.mean`, `krippendorff_alpha`, `pairwise_f1` and more. `groups` has the same for each part."""

    signature: str
    by: str | None
    groups: Mapping[str, AgreementSummary]
    warnings: tuple[str, ...]
    _documents: tuple[DocumentAgreement, ...]
    _adds_outside: bool

    def per_document(self) -> DocumentAgreements:
        return DocumentAgreements(self.signature, self._documents)

    def to_dict(self) -> dict[str, Any]:
        return with_groups(AgreementSummary.to_dict(self), self.signature, self.by, self.groups, self.warnings)

    def _report(self) -> Report:
        parts = [("All documents", self), *self.groups.items()]
        sections = [Section("", [_measures(parts, self._kappa_note()), *self._kappa_histogram()])]
        if self.compared:
            sections += [
                Section("Overlap", _overlap(parts)),
                Section("How many annotators?", _panel_size(self.panel_size)),
                Section("Annotators", _annotators(self)),
            ]
            sections += [
                Section(f"{self.by}: {name}", [*_panel_size(part.panel_size, figures=False), *_annotators(part)])
                for name, part in self.groups.items()
            ]
        summary = (
            f"{counted(len(self.annotators), 'annotator')} on {counted(self.documents, 'document')}, "
            f"{self.compared:,} of them with several opinions."
        )
        if any(self.intervals.values()):
            summary += " Brackets hold 95% intervals over documents."
        return Report("Agreement", sections, summary, self.warnings, self.signature)

    def _kappa_note(self) -> str:
        kappa = self.fleiss_kappa
        if kappa.outside_candidates is None:
            return ""
        note = (
            "For kappa and alpha, each annotator rates each candidate of a document as a keyphrase or not. The "
            f"{kappa.outside_candidates:.0%} of annotated phrases that are no candidates "
            f"{'count as items too' if self._adds_outside else 'do not count'}."
        )
        if kappa.no_variance:
            note += f" Kappa leaves out {counted(kappa.no_variance, 'document')} where every rating is the same."
        return note

    def _kappa_histogram(self) -> list[Histogram]:
        kappas = [each.fleiss_kappa for each in self._documents if each.fleiss_kappa is not None]
        counts = Counter(min(math.floor(10 * kappa + 1e-9), 9) for kappa in kappas)
        tenths = range(min([*counts, 0]), 10)
        histogram = Histogram(
            title="Fleiss' kappa per document",
            bins=[f"{tenth / 10:.1f}" for tenth in tenths],
            values=[counts[tenth] for tenth in tenths],
            x_label="Kappa, from this value up to the next",
            y_label="Documents",
        )
        return [histogram] if kappas else []


def _measures(parts: Sequence[tuple[str, AgreementSummary]], note: str) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            count(part.compared),
            decimal(part.fleiss_kappa.mean, 3, part.intervals["fleiss_kappa"]),
            decimal(part.fleiss_kappa.median, 3),
            decimal(part.krippendorff_alpha, 3, part.intervals["krippendorff_alpha"]),
            Number(part.pairwise_f1, part.intervals["pairwise_f1"]),
        ]
        for name, part in parts
    ]
    columns = ["Part", "Documents", "Fleiss' kappa, mean", "Median", "Krippendorff's alpha", "Pairwise F1 (%)"]
    return Table("Agreement", columns, rows, note)


def _overlap(parts: Sequence[tuple[str, AgreementSummary]]) -> list[Block]:
    title = "Keyphrases (%) that at least this share of a document's annotators chose"
    shares = [point.annotators for point in parts[0][1].overlap]
    rows: list[list[Cell]] = [[name, *(Number(point.keyphrases) for point in part.overlap)] for name, part in parts]
    figure = LineFigure(
        title="What a quorum keeps",
        lines=[Line(name, shares, [point.keyphrases for point in part.overlap]) for name, part in parts],
        x_label="Chosen by at least this share of the annotators (%)",
        y_label="Keyphrases (%)",
        x_scale=100,
    )
    return [Table(title, ["Part", *(f"{share:.0%}" for share in shares)], rows), figure]


def _panel_size(curves: Sequence[PanelCurve], *, figures: bool = True) -> list[Block]:
    if not curves:
        return []
    names = ["(an annotator)", *(f"{curve.name}, {parse_metric(curve.metric).label}" for curve in curves[1:])]
    rows: list[list[Cell]] = [
        [
            name,
            count(point.opinions),
            decimal(point.references),
            Number(point.pooled, deviation=point.pooled_sd),
            Number(point.per_annotator, deviation=point.per_annotator_sd),
        ]
        for name, curve in zip(names, curves, strict=True)
        for point in curve.points
    ]
    documents = curves[0].documents
    note = (
        f"Random panels on the same {counted(documents, 'document')}; an annotator is scored by F1 against panels of "
        "the others. ± is how far one document's score moves with other people on the panel. Divide it by "
        f"{math.sqrt(documents):.1f}, the root of the number of documents, for the score of them all."
    )
    columns = ["System", "Opinions", "References", "Pooled (%)", "Per annotator (%)"]
    blocks: list[Block] = [Table("Scores by number of opinions", columns, rows, note, labels=2)]
    for title, label, figure in _PANEL_FIGURES if figures and len(rows) > 1 else ():
        lines = [
            Line(name, [point.opinions for point in curve.points], [figure(point) for point in curve.points])
            for name, curve in zip(names, curves, strict=True)
        ]
        blocks.append(LineFigure(title=title, lines=lines, x_label="Opinions per document", y_label=label))
    return blocks


def _profile(profile: Profile) -> list[Cell]:
    habits = decimal(profile.keyphrases_per_opinion), decimal(profile.words_per_keyphrase)
    return [count(profile.opinions), *habits, Number(profile.f1), Number(profile.confirmed)]


def _annotators(part: AgreementSummary) -> list[Block]:
    each = Table(
        "Each annotator",
        ["Annotator", *_PROFILE_COLUMNS],
        [[profile.name, *_profile(profile)] for profile in part.annotators],
        "Confirmed phrases are those that another annotator chose too.",
        preview=_ANNOTATORS_IN_VIEW,
    )
    if not part.halves:
        return ["All annotators are equally active.", each]
    rows = [
        [half.name, count(half.annotators), Number(half.share_of_opinions), *_profile(half)] for half in part.halves
    ]
    return [Table("By activity", ["Half", "Annotators", "Work (%)", *_PROFILE_COLUMNS], rows), each]
