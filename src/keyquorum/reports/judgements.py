"""The result of `judgements`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from keyquorum.evaluation.judging.judges import JudgeAgreement
from keyquorum.evaluation.judging.shares import Reversal, SystemShares
from keyquorum.evaluation.records import as_record
from keyquorum.reports.figures import BarFigure, Bars
from keyquorum.reports.model import Block, Cell, Number, Report, Section, Table, count, decimal, p_value
from keyquorum.reports.result import Result
from keyquorum.wording import counted

_ALL = "All"
_LABELS = {
    "appropriateness": {"2": "2: right", "1": "1: poor form", "1_redundant": "1: redundant", "0": "0: wrong"},
    "silence": {"0": "0: none", "1": "1: minor", "2": "2: important"},
}
_TITLES = {"appropriateness": "Appropriateness of the extracted phrases", "silence": "Silence on the references"}
_NOTES = {
    "appropriateness": "A redundant phrase has a better form in the same run.",
    "silence": "How much a run lacks by missing the reference. 0 also counts references that the judge excused.",
}
# In both figures the worst score is red.
_COLOURS = {"appropriateness": (0, 1, 4, 3), "silence": (0, 1, 3)}
_PAIRS_IN_VIEW = 12


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Judgements(Result):
    """`groups` has a row for each group and system, and `overall` one for each system."""

    signature: str
    documents: int
    by: str
    groups: tuple[SystemShares, ...]
    overall: tuple[SystemShares, ...]
    reversals: tuple[Reversal, ...]
    agreement: tuple[JudgeAgreement, ...]
    resamples: int
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = as_record(self)
        return record

    def _report(self) -> Report:
        groups = {row.group for row in self.groups}
        rows = [*self.groups, *self.overall] if len(groups) > 1 else self.overall
        sections = [
            Section("Appropriateness", _shares("appropriateness", [row for row in rows if row.phrases])),
            Section("Silence", _shares("silence", [row for row in rows if row.references])),
            Section("Judges and the automatic score", [_beside_f1(rows), self._reversals()]),
            Section("Agreement between judges", _agreement(self.agreement)),
        ]
        summary = f"{counted(len(self.overall), 'system')} judged on {counted(self.documents, 'document')}."
        if self.resamples and self.documents > 1:
            summary += " In brackets: 95% intervals, by resampling documents."
        return Report("Judgements", sections, summary, self.warnings, self.signature)

    def _reversals(self) -> Block:
        if all(row.f1 is None for row in self.groups):
            return "There are no references, and so no F1."
        rows: list[list[Cell]] = [
            [
                *(each.group, each.aspect, each.f1_prefers, each.judges_prefer),
                *(
                    Number(each.f1_lead),
                    p_value(each.f1_p_value),
                    Number(each.judges_lead),
                    p_value(each.judges_p_value),
                ),
            ]
            for each in self.reversals
        ]
        columns = ["Group", "Aspect", "F1 prefers", "Judges prefer", "F1 lead", "F1 p", "Judges' lead", "Judges' p"]
        note = "Leads are in points. The p-values are from paired randomisation tests, not adjusted for their number."
        table = Table("Where they rank two systems differently", columns, rows, note, labels=4)
        return table if rows else "F1 and the judges put no two systems in opposite orders."


def _shares(aspect: str, rows: Sequence[SystemShares]) -> list[Block]:
    if not rows:
        return [f"Nobody scored {aspect}."]
    labels = _LABELS[aspect]
    cells: list[list[Cell]] = [
        [
            row.group or _ALL,
            row.system,
            *(Number(getattr(row, aspect)[kind], getattr(row.intervals, aspect)[kind]) for kind in labels),
        ]
        for row in rows
    ]
    figure = BarFigure(
        title=_TITLES[aspect],
        categories=[f"{row.group or _ALL}: {row.system}" for row in rows],
        series=[Bars(label, [getattr(row, aspect)[kind] for row in rows]) for kind, label in labels.items()],
        label="Share of the scores (%)",
        stacked=True,
        colours=_COLOURS[aspect],
    )
    return [Table(f"{_TITLES[aspect]} (%)", ["Group", "System", *labels.values()], cells, _NOTES[aspect], 2), figure]


def _beside_f1(rows: Sequence[SystemShares]) -> Table:
    def figure(row: SystemShares, name: str, sign: int) -> Number:
        value = getattr(row, name)
        rivals = [getattr(other, name) for other in rows if other.group == row.group and other is not row]
        beats = [value is not None and sign * value >= sign * rival for rival in rivals if rival is not None]
        return Number(value, getattr(row.intervals, name), best=bool(beats) and all(beats))

    signs = {"f1": 1, "mean_appropriateness": 1, "mean_silence": -1}
    return Table(
        "F1 beside the judges' mean scores (%)",
        ["Group", "System", "Documents", "F1", "Appropriateness", "Silence"],
        [
            [row.group or _ALL, row.system, count(row.documents), *(figure(row, *each) for each in signs.items())]
            for row in rows
        ],
        "F1 is the micro average over whole runs, matched by stems. A mean score of 2 is 100%; less silence is better.",
        labels=2,
    )


def _agreement(found: Sequence[JudgeAgreement]) -> list[Block]:
    if not found:
        return ["No phrase or reference was scored by two judges."]
    rows: list[list[Cell]] = [
        [
            each.group or _ALL,
            each.aspect,
            count(each.items),
            Number(each.identical),
            decimal(each.alpha, 2, each.alpha_interval),
        ]
        for each in found
    ]
    pairs: list[list[Cell]] = [
        [" and ".join(pair.judges), each.aspect, count(pair.items), Number(pair.identical), decimal(pair.kappa, 2)]
        for each in found
        if each.group is None
        for pair in each.pairs
    ]
    shared = ["Aspect", "Items", "Same score (%)"]
    return [
        Table("All judges", ["Group", *shared, "Alpha"], rows, "Krippendorff's alpha for ordinal scores.", 2),
        Table(
            "Each two", ["Judges", *shared, "Kappa"], pairs, "Cohen's kappa with quadratic weights.", 2, _PAIRS_IN_VIEW
        ),
    ]
