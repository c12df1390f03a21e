"""The result of `stats`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from keyquorum.evaluation.statistics.summary import StatsSummary
from keyquorum.reports.figures import BarFigure, Bars, Histogram, Line, LineFigure
from keyquorum.reports.model import Block, Cell, Number, Report, Section, Table, count, decimal
from keyquorum.reports.result import Result, with_groups
from keyquorum.wording import counted

_Rows = Mapping[str, Callable[[StatsSummary], Number]]

_MISSES_IN_VIEW = 6
_MOST_COLUMNS = 40

_ANNOTATION: _Rows = {
    "Annotators": lambda part: count(part.annotation.annotators),
    "Documents with an opinion": lambda part: count(part.annotation.annotated_documents),
    "Opinions": lambda part: count(part.annotation.opinions),
    "Opinions per document, fewest": lambda part: count(part.annotation.min_opinions_per_document),
    "Opinions per document, most": lambda part: count(part.annotation.max_opinions_per_document),
    "Opinions per document, mean": lambda part: decimal(part.annotation.opinions_per_document),
    "Documents per annotator": lambda part: decimal(part.annotation.documents_per_annotator),
}
_TEXTS: _Rows = {
    "Documents": lambda part: count(part.documents),
    "Words per document": lambda part: decimal(part.words_per_document, 0),
    "Entities per document": lambda part: decimal(part.entities_per_document),
    "Candidates per document": lambda part: decimal(part.candidates[0].per_document),
    "Words per candidate": lambda part: decimal(part.candidates[0].words),
}
_KEYPHRASES: _Rows = {
    "Keyphrases": lambda part: count(part.keyphrases.total),
    "Keyphrases per opinion": lambda part: decimal(part.keyphrases.per_opinion),
    "Keyphrases per document": lambda part: decimal(part.keyphrases.per_document),
    "Words per keyphrase": lambda part: decimal(part.keyphrases.words),
    "Of one word (%)": lambda part: Number(part.keyphrases.lengths["1"]),
    "Of two words (%)": lambda part: Number(part.keyphrases.lengths["2"]),
    "Of three words (%)": lambda part: Number(part.keyphrases.lengths["3"]),
    "Longer (%)": lambda part: Number(part.keyphrases.lengths["4+"]),
    "Entities (%)": lambda part: Number(part.keyphrases.entities),
    "In the text (%)": lambda part: Number(part.keyphrases.present),
    "Among the candidates (%)": lambda part: Number(part.candidates[0].recall),
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Stats(Result, StatsSummary):
    """A collection's `annotation`, `keyphrases` and `candidates`. `groups` has the same for each sub-collection."""

    signature: str
    by: str | None
    groups: Mapping[str, StatsSummary]
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return with_groups(StatsSummary.to_dict(self), self.signature, self.by, self.groups, self.warnings)

    def _report(self) -> Report:
        parts = [("All", self), *self.groups.items()]
        annotated = self.annotation.opinions > 0
        note = f"Candidates are those of the pattern {self.candidates[0].pattern}."
        if annotated:
            note += " A keyphrase counts once for each document."
        rows = {**_TEXTS, **_KEYPHRASES} if annotated else _TEXTS
        sections = [Section("Collection", [_side_by_side("Texts and keyphrases", rows, parts, note)])]
        if annotated:
            sections.append(Section("Annotation", [_side_by_side("Annotators", _ANNOTATION, parts), *_workload(self)]))
        sections.append(Section("Candidates", [_ceilings(self), *_trade_off(self), *_tags(self), *_missed(self)]))
        sections += [
            Section(f"{self.by}: {name}", [_ceilings(part), *_missed(part)]) for name, part in self.groups.items()
        ]
        summary = f"{counted(self.documents, 'document')} with {counted(self.annotation.opinions, 'opinion')}."
        return Report("Collection statistics", sections, summary, self.warnings, self.signature)


def _side_by_side(title: str, rows: _Rows, parts: Sequence[tuple[str, StatsSummary]], note: str = "") -> Table:
    cells: list[list[Cell]] = [[name, *(figure(part) for _, part in parts)] for name, figure in rows.items()]
    return Table(title, ["Statistic", *(name for name, _ in parts)], cells, note)


def _workload(part: StatsSummary) -> list[Block]:
    by_opinions, by_annotator = part.annotation.documents_by_opinions, part.annotation.documents_by_annotator
    if len(by_annotator) < 2:
        return []
    sizes = range(min(by_opinions), max(by_opinions) + 1)
    few = len(by_annotator) <= _MOST_COLUMNS
    return [
        Histogram(
            title="Documents per annotator",
            bins=[name[:12] if few else str(rank) for rank, name in enumerate(by_annotator, start=1)],
            values=list(by_annotator.values()),
            x_label="Annotators, the most active first",
            y_label="Documents",
        ),
        Histogram(
            title="Opinions per document",
            bins=[str(size) for size in sizes],
            values=[by_opinions.get(size, 0) for size in sizes],
            x_label="Opinions",
            y_label="Documents",
        ),
    ]


def _ceilings(part: StatsSummary) -> Table:
    rows: list[list[Cell]] = [
        [
            each.pattern,
            decimal(each.per_document),
            decimal(each.words),
            *map(Number, (each.recall, each.recall_of_present)),
        ]
        for each in part.candidates
    ]
    return Table(
        "Recall ceiling of each candidate pattern",
        ["Pattern", "Per document", "Words each", "Recall (%)", "Recall of those in the text (%)"],
        rows,
        "No extractor that chooses among a pattern's candidates can have a higher recall.",
    )


def _trade_off(part: StatsSummary) -> list[Block]:
    figure = LineFigure(
        title="What recall costs in candidates",
        lines=[Line(each.pattern, [each.per_document], [each.recall]) for each in part.candidates if each.per_document],
        x_label="Candidates per document",
        y_label="Recall ceiling (%)",
        log_x=True,
    )
    return [figure] if part.keyphrases.total and figure.lines else []


def _tags(part: StatsSummary) -> list[Block]:
    shares, candidates = part.tag_patterns, f"Candidates of {part.candidates[0].pattern}"
    rows: list[list[Cell]] = [[each.tags, Number(each.keyphrases), Number(each.candidates)] for each in shares]
    figure = BarFigure(
        title="What annotators choose, and what the pattern proposes",
        categories=[each.tags for each in shares],
        series=[
            Bars("Keyphrases", [each.keyphrases for each in shares]),
            Bars(candidates, [each.candidates for each in shares]),
        ],
        label="Share (%)",
    )
    return [Table("Commonest tags", ["Tags", "Keyphrases (%)", f"{candidates} (%)"], rows), figure] if rows else []


def _missed(part: StatsSummary) -> list[Block]:
    return [
        Table(
            f"In the text, but missed by {each.pattern}",
            ["Tags", "Keyphrases", "Share (%)", "Example"],
            [
                [miss.tags, count(miss.keyphrases), Number(miss.share), miss.example]
                for miss in each.missed[:_MISSES_IN_VIEW]
            ],
        )
        for each in part.candidates
        if each.missed
    ]
