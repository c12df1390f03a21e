"""The result of `evaluate`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from keyquorum.errors import UsageError
from keyquorum.evaluation.alignment import Alignment
from keyquorum.evaluation.cases import SCENARIOS
from keyquorum.evaluation.inspection import hits_and_misses
from keyquorum.evaluation.metrics.cuts import Cut, Everything, Top
from keyquorum.evaluation.phrases import Phrases
from keyquorum.evaluation.scoreboard import Scoreboard, Sheet
from keyquorum.evaluation.scorer import Scorer
from keyquorum.reports.documents import DocumentScores, DocumentView
from keyquorum.reports.figures import Line, LineFigure
from keyquorum.reports.model import Report, Section
from keyquorum.reports.result import Result, with_groups
from keyquorum.reports.scoreboards import SCENARIO_TITLES, Layout
from keyquorum.wording import counted, examples

_LONGEST_CURVE = 15


@dataclass(frozen=True, kw_only=True)
class Workings:
    """What an evaluation was computed from, kept to answer questions about single documents."""

    scorer: Scorer
    sheet: Sheet
    alignments: Mapping[str, Alignment]
    phrases: Mapping[str, Phrases]


@dataclass(frozen=True)
class _Curves:
    """F1 against the number of phrases (figure 9 of Sterckx et al.), computed only if a page is drawn."""

    workings: Workings
    scenario: str
    title: str
    note: str = ""

    def svg(self) -> str:
        scorer, lines = self.workings.scorer, []
        for name, phrases in self.workings.phrases.items():
            cuts = range(1, min(_LONGEST_CURVE, int(phrases.by_document.sizes.max())) + 1)
            lines.append(Line(name, cuts, [scorer.tally(phrases, f"f1@{k}", self.scenario).score for k in cuts]))
        return LineFigure(title=self.title, lines=lines, x_label="Phrases per document", y_label="F1 (%)").svg()


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Evaluation(Result, Scoreboard):
    """Scores as fractions of 1: `result["mine"].pooled["f1@5"]`. `groups` has the same for each sub-collection."""

    signature: str
    resamples: int
    by: str | None
    groups: Mapping[str, Scoreboard]
    warnings: tuple[str, ...]
    baseline: str | None
    _workings: Workings

    def to_dict(self) -> dict[str, Any]:
        overall = Scoreboard.to_dict(self)
        for system in overall["systems"]:
            alignment = self._workings.alignments[system["name"]]
            system |= {"missing_documents": alignment.missing, "unknown_documents": alignment.unknown}
        return with_groups(overall | {"resamples": self.resamples}, self.signature, self.by, self.groups, self.warnings)

    def per_document(self) -> DocumentScores:
        """Each system's scores on each document."""
        return DocumentScores(self.signature, self._workings.sheet, self._scenarios)

    def document(self, id: str) -> DocumentView:
        """Each system's hits and misses on one document, down to the deepest cut among the metrics."""
        scorer = self._workings.scorer
        ids = scorer.references.ids
        if id not in ids:
            raise UsageError(f"No document with opinions has the id {id!r}. The ids are {examples(ids)}.")
        number, cut = ids.index(id), self._deepest_cut
        views = [hits_and_misses(scorer, name, found, number, cut) for name, found in self._workings.phrases.items()]
        return DocumentView(self.signature, scorer.references.documents[number], tuple(views))

    @property
    def _deepest_cut(self) -> Cut:
        cuts = [metric.cut for metric in self._workings.sheet.metrics]
        counts = [cut.count for cut in cuts if isinstance(cut, Top)]
        return Top(max(counts)) if len(counts) == len(cuts) else Everything()

    @property
    def _scenarios(self) -> tuple[str, ...]:
        """With one opinion on each document, the two scenarios are the same."""
        return tuple(SCENARIOS) if self._workings.scorer.has_several_opinions else ("pooled",)

    def _report(self) -> Report:
        scorer = self._workings.scorer
        layout = Layout(self._workings.sheet.metrics, self._scenarios, scorer.settings, self.baseline)
        curves = [
            _Curves(self._workings, scenario, f"F1 by number of phrases: {SCENARIO_TITLES[scenario].lower()}")
            for scenario in self._scenarios
            if all(phrases.ranked.all() for phrases in self._workings.phrases.values())
        ]
        sections = [Section("All documents" if self.groups else "", layout.blocks(self, curves))]
        if self.groups:
            sections.append(Section(f"By {self.by}", layout.overview(self.groups)))
        sections += [
            Section(f"{name} ({counted(board.documents, 'document')})", layout.blocks(board))
            for name, board in self.groups.items()
        ]
        opinions = len(scorer.references.opinions)
        summary = (
            f"{counted(len(self.systems), 'system')} on {counted(self.documents, 'document')} with "
            f"{counted(opinions, 'opinion')}. Scores are in percent"
        )
        if self.resamples and self.documents > 1:
            summary += f", with 95% intervals from {counted(self.resamples, 'resample')} of the documents"
        return Report("Evaluation", sections, f"{summary}.", self.warnings, self.signature)
