"""The result of `correlate`."""

from dataclasses import dataclass
from typing import Any

from keyquorum.evaluation.judging.correlations import (
    LEVELS,
    TESTED_LEVELS,
    Correlation,
    MetricComparison,
    MetricCorrelations,
)
from keyquorum.evaluation.judging.judges import ASPECTS
from keyquorum.evaluation.records import as_record
from keyquorum.reports.figures import BarFigure, Bars
from keyquorum.reports.model import Block, Cell, Number, Report, Section, Table, count, decimal, p_value
from keyquorum.reports.result import Result
from keyquorum.wording import counted

_COLUMNS = dict(zip(LEVELS, ("Phrase Spearman", "Run Kendall", "System Kendall"), strict=True))
_NOTE = (
    "Phrases are pooled. Runs and systems are correlated within each group, and the groups averaged. "
    "A metric leaves out the runs that it has no value for, such as those whose ranks it needs and are lost."
)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Correlations(Result):
    """`result["stem"].silence.run_kendall` is one figure. `comparisons` has every pair; tables show the baseline's."""

    signature: str
    documents: int
    runs: int
    metrics: tuple[MetricCorrelations, ...]
    comparisons: tuple[MetricComparison, ...]
    resamples: int
    baseline: str
    warnings: tuple[str, ...]

    __iter__ = None  # Or Python would iterate by looking up the metrics 0, 1, 2…

    def __getitem__(self, name: str) -> MetricCorrelations:
        return {metric.name: metric for metric in self.metrics}[name]

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = as_record(self)
        return record

    def _report(self) -> Report:
        summary = (
            f"{counted(self.runs, 'judged run')} on {counted(self.documents, 'document')}. "
            "Higher is closer to the judges."
        )
        if self.resamples:
            summary += " In brackets: 95% intervals, by resampling documents."
        if any(metric.name == "judged" for metric in self.metrics):
            summary += " The judged row comes from trees that never saw the document's domain."
        sections = [Section(aspect.capitalize(), self._blocks(aspect)) for aspect in ASPECTS]
        return Report("Metrics against the judges", sections, summary, self.warnings, self.signature)

    def _blocks(self, aspect: str) -> list[Block]:
        found: dict[str, Correlation] = {metric.name: getattr(metric, aspect) for metric in self.metrics}
        if not any(each.items for each in found.values()):
            return [f"Nothing has both a judge's {aspect} score and a metric's."]
        rows: list[list[Cell]] = [
            [name, count(each.runs), *(_figure(found, name, level) for level in LEVELS)] for name, each in found.items()
        ]
        series = [
            Bars(
                _COLUMNS[level],
                [getattr(each, level) for each in found.values()],
                [each.intervals[level] for each in found.values()],
            )
            for level in TESTED_LEVELS
        ]
        title = f"Correlation with {aspect}"
        return [
            Table(title, ["Metric", "Runs", *_COLUMNS.values()], rows, _NOTE),
            BarFigure(title=title, categories=list(found), series=series, label="Correlation", scale=1),
            *_by_group(found),
            *self._tests(aspect),
        ]

    def _tests(self, aspect: str) -> list[Block]:
        cells: dict[str, dict[str, list[Cell]]] = {}
        for test in self.comparisons:
            if test.aspect == aspect and self.baseline in (test.metric, test.other):
                name, sign = (test.metric, 1) if test.other == self.baseline else (test.other, -1)
                low, high = sorted(sign * edge for edge in test.interval or (0, 0))
                gain = Number(sign * test.difference, test.interval and (low, high), scale=1, digits=2, signed=True)
                cells.setdefault(name, {})[test.level] = [gain, p_value(test.adjusted_p_value)]
        blank: list[Cell] = [Number(None), Number(None)]
        rows: list[list[Cell]] = [
            [metric.name, *(cell for level in TESTED_LEVELS for cell in cells[metric.name].get(level, blank))]
            for metric in self.metrics
            if metric.name in cells
        ]
        columns = ["Metric", "Phrase Spearman", "Phrase p", "Run Kendall", "Run p"]
        note = "Paired bootstrap on what both metrics score, with Holm's adjustment over all pairs of metrics."
        return [Table(f"Gain over {self.baseline}", columns, rows, note)] if rows else []


def _figure(found: dict[str, Correlation], name: str, level: str) -> Number:
    value = getattr(found[name], level)
    known = [other for each in found.values() if (other := getattr(each, level)) is not None]
    return Number(
        value, found[name].intervals[level], best=len(set(known)) > 1 and value == max(known), scale=1, digits=2
    )


def _by_group(found: dict[str, Correlation]) -> list[Block]:
    groups = list(next(iter(found.values())).groups)
    rows: list[list[Cell]] = [
        [name, *(decimal(each.groups[group], 2) for group in groups)] for name, each in found.items()
    ]
    return [Table("Run Kendall in each group", ["Metric", *groups], rows)] if len(groups) > 1 else []
