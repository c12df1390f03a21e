"""An evaluation document by document."""

from dataclasses import dataclass
from typing import Any

from keyquorum.documents import Document
from keyquorum.evaluation.inspection import HitsAndMisses
from keyquorum.evaluation.scoreboard import Sheet
from keyquorum.reports.figures.canvas import shortened
from keyquorum.reports.model import Cell, Number, Report, Section, Table, count, decimal
from keyquorum.reports.result import Result
from keyquorum.reports.scoreboards import SCENARIO_TITLES
from keyquorum.wording import counted


@dataclass(frozen=True, repr=False, eq=False)
class DocumentScores(Result):
    """Each system's scores on each document, None where a document does not count."""

    signature: str
    _sheet: Sheet
    _scenarios: tuple[str, ...]

    def _rows(self) -> list[dict[str, Any]]:
        rows = {(id, name): {"id": id, "system": name} for id in self._sheet.ids for name in self._sheet.systems}
        for name, tallies in self._sheet.systems.items():
            for (scenario, metric), tally in tallies.items():
                for id, score, scored in zip(self._sheet.ids, tally.by_document.tolist(), tally.scored, strict=True):
                    row: dict[str, Any] = rows[id, name]
                    row.setdefault(scenario, {})[metric] = score if scored else None
        return list(rows.values())

    def to_dict(self) -> dict[str, Any]:
        return {"signature": self.signature, "scores": self._rows()}

    def _report(self) -> Report:
        rows, metrics = self._rows(), self._sheet.metrics
        tables = [
            Table(
                SCENARIO_TITLES[scenario],
                ["Document", "System", *(metric.label for metric in metrics)],
                [[row["id"], row["system"], *map(Number, row[scenario].values())] for row in rows],
                labels=2,
            )
            for scenario in self._scenarios
        ]
        return Report("Scores per document", [Section("", tables)], "Scores are in percent.", (), self.signature)


@dataclass(frozen=True, repr=False)
class DocumentView(Result):
    """Each system's hits and misses on one document, against its pooled references."""

    signature: str
    document: Document
    systems: tuple[HitsAndMisses, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "id": self.document.id,
            "annotators": len(self.document.opinions),
            "systems": [system.to_dict() for system in self.systems],
        }

    def _report(self) -> Report:
        document = self.document
        opening = shortened(" ".join((document.title or document.text[:400]).split()), 200)
        summary = f"Document {document.id}, with {counted(len(document.opinions), 'opinion')}: {opening}"
        sections = [Section(system.system, [_phrases(system), _misses(system)]) for system in self.systems]
        return Report("Hits and misses", sections, summary, (), self.signature)


def _verdict(credit: float, reference: str | None) -> str:
    if credit > 0:
        return "hit" if credit >= 1 - 1e-9 else "partial"
    return "wrong" if reference is None else "adds nothing"


def _phrases(system: HitsAndMisses) -> Table:
    rows: list[list[Cell]] = [
        [
            count(rank) if system.ranked else "",
            phrase.text,
            _verdict(phrase.credit, phrase.reference),
            decimal(phrase.credit, 2),
            phrase.reference or "",
            count(phrase.votes) if phrase.votes else "",
        ]
        for rank, phrase in enumerate(system.phrases, start=1)
    ]
    return Table("Phrases", ["Rank", "Phrase", "Verdict", "Credit", "Reference", "Votes"], rows, labels=2)


def _misses(system: HitsAndMisses) -> Table | str:
    rows: list[list[Cell]] = [
        [reference.text, count(reference.votes), decimal(reference.credit, 2), "yes" if reference.present else "no"]
        for reference in system.references
        if reference.credit < 1 - 1e-9
    ]
    columns = ["Reference", "Votes", "Credit", "In the text"]
    return Table("Missed references", columns, rows) if rows else "No reference was missed."
