"""Metrics by name: a measure and a cut, as in `f1@5`. A new measure is a file here and a line in `MEASURES`."""

from dataclasses import dataclass, replace

from keyquorum.errors import UsageError
from keyquorum.evaluation.metrics import ranks, redundancy, sets
from keyquorum.evaluation.metrics.base import Measure
from keyquorum.evaluation.metrics.cuts import ORDER_LOST, Cut, Selection, parse_cut

MEASURES = {
    "precision": Measure("P", sets.precision),
    "recall": Measure("R", sets.recall),
    "f1": Measure("F1", sets.f1),
    "map": Measure("MAP", ranks.average_precision, needs_ranks=True, has_micro=False),
    "ndcg": Measure("nDCG", ranks.ndcg, needs_ranks=True, has_micro=False),
    "redundancy": Measure("Redundancy", redundancy.redundancy, higher_is_better=False),
}
_ALIASES = {"p": "precision", "r": "recall", "f": "f1"}


@dataclass(frozen=True)
class Metric:
    name: str
    measure: Measure
    cut: Cut

    @property
    def label(self) -> str:
        """The name as papers write it."""
        return self.measure.label + "".join(self.name.partition("@")[1:])

    def checked(self, selection: Selection) -> Selection:
        """What its cut selected, with one more obstacle where the measure needs an order that is lost."""
        if not self.measure.needs_ranks:
            return selection
        cases, obstacles = selection.cases, selection.obstacles
        unordered = ~cases.extracted.ranked[cases.documents] & (cases.phrases.sizes > 1)
        return replace(selection, obstacles={**obstacles, ORDER_LOST: unordered | obstacles.get(ORDER_LOST, False)})


def parse_metric(text: str) -> Metric:
    name = text.strip().lower()
    measure_name, at, cut_name = name.partition("@")
    measure = MEASURES.get(_ALIASES.get(measure_name, measure_name))
    cut = parse_cut(cut_name if at else "all")
    if measure is None or cut is None:
        raise UsageError(
            f"There is no metric {text!r}. Write a measure ({', '.join(MEASURES)}), then @ and a cut "
            "(a number of phrases, all, refs, tuned, or score=0.4), as in f1@5."
        )
    return Metric(name, measure, cut)
