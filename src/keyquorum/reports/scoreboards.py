"""A scoreboard as tables and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from keyquorum.evaluation.metrics import Metric, parse_metric
from keyquorum.evaluation.scoreboard import Comparison, HumanRow, Scoreboard, SystemScores
from keyquorum.evaluation.scorer import HUMAN_MEASURES
from keyquorum.evaluation.settings import Settings
from keyquorum.reports.figures import BarFigure, Bars
from keyquorum.reports.model import Block, Cell, Figure, Number, Table, count, p_value
from keyquorum.wording import counted

SCENARIO_TITLES = {"pooled": "Pooled references", "per_annotator": "Per annotator"}


def leaders(systems: Sequence[SystemScores], scenario: str, metric: Metric) -> list[str]:
    """The systems with the best score."""
    sign = 1 if metric.measure.higher_is_better else -1
    scores = {system.name: system.scores(scenario)[metric.name] for system in systems}
    signed = {name: round(sign * score, 12) for name, score in scores.items() if score is not None}
    return [name for name, score in signed.items() if score == max(signed.values())]


@dataclass(frozen=True)
class Layout:
    metrics: Sequence[Metric]
    scenarios: Sequence[str]
    settings: Settings
    baseline: str | None

    def blocks(self, board: Scoreboard, more_figures: Sequence[Figure] = ()) -> list[Block]:
        blocks: list[Block] = []
        for scenario in self.scenarios:
            blocks += [self._scores(board, scenario), self._bars(board, scenario)]
        blocks += more_figures
        if board.human:
            blocks.append(_human_table(board.human))
        tests = [self._tests(board, scenario) for scenario in self.scenarios]
        return blocks + [table for table in tests if table.rows]

    def overview(self, groups: Mapping[str, Scoreboard]) -> list[Block]:
        """The sub-collections side by side."""
        boards = list(groups.values())
        return [
            Table(
                f"{metric.label}: {SCENARIO_TITLES[scenario].lower()}",
                ["System", *groups],
                [
                    [system.name, *(_brief(board, system.name, scenario, metric) for board in boards)]
                    for system in boards[0].systems
                ],
            )
            for scenario in self.scenarios
            for metric in self.metrics
        ]

    def _scores(self, board: Scoreboard, scenario: str) -> Table:
        best = {metric: leaders(board.systems, scenario, metric) for metric in self.metrics}
        rows: list[list[Cell]] = []
        for system in board.systems:
            marks = {metric: system.name in names and len(names) < len(board.systems) for metric, names in best.items()}
            rows.append([system.name, *(_score(system, scenario, metric.name, marks[metric]) for metric in marks)])
        columns = ["System", *(metric.label for metric in self.metrics)]
        return Table(SCENARIO_TITLES[scenario], columns, rows, " ".join(self._remarks(board, scenario)))

    def _remarks(self, board: Scoreboard, scenario: str) -> list[str]:
        remarks = []
        quorum = self.settings.quorum
        if scenario == "pooled" and self.settings.has_quorum:
            enough = f"{100 * quorum:g}% of a document's" if isinstance(quorum, float) else str(quorum)
            remarks.append(f"References are the phrases that at least {enough} annotators chose.")
        if scenario == "per_annotator":
            remarks.append("± is the standard deviation over a document's annotators, averaged over documents.")
        if skipped := board.documents - board.scored[scenario]:
            remarks.append(f"Left out {counted(skipped, 'document')} with no references.")
        for system in board.systems:
            for reason in dict.fromkeys(system.undefined[scenario].values()):
                remarks.append(f"n/a for {system.name}: {reason}.")
        return remarks

    def _bars(self, board: Scoreboard, scenario: str) -> BarFigure:
        series = [
            Bars(
                metric.label,
                [system.scores(scenario)[metric.name] for system in board.systems],
                [system.intervals[scenario][metric.name] for system in board.systems],
            )
            for metric in self.metrics
        ]
        return BarFigure(
            title=f"Scores and their intervals: {SCENARIO_TITLES[scenario].lower()}",
            categories=[system.name for system in board.systems],
            series=series,
            label=f"{series[0].name if len(series) == 1 else 'Score'} (%)",
        )

    def _tests(self, board: Scoreboard, scenario: str) -> Table:
        rows: list[list[Cell]] = []
        for metric in self.metrics:
            anchor = self.baseline or next(iter(leaders(board.systems, scenario, metric)), None)
            rows += [
                _test_row(metric, test if test.other == anchor else test.reversed())
                for test in board.comparisons
                if (test.scenario, test.metric) == (scenario, metric.name) and anchor in (test.system, test.other)
            ]
        return Table(
            f"Against the {'baseline' if self.baseline else 'best system'}: {SCENARIO_TITLES[scenario].lower()}",
            ["Metric", "System", "Against", "Difference", "Wins", "Ties", "Losses", "p", "Significant"],
            rows,
            "Wins, ties and losses count documents. p is from a two-sided paired randomisation test, with Holm's "
            "correction over all pairs of systems; significant means below 0.05.",
            labels=3,
        )


def _score(system: SystemScores, scenario: str, metric: str, best: bool = False) -> Number:
    deviation = system.per_annotator_sd[metric] if scenario == "per_annotator" else None
    return Number(system.scores(scenario)[metric], system.intervals[scenario][metric], deviation, best)


def _brief(board: Scoreboard, system: str, scenario: str, metric: Metric) -> Number:
    best = leaders(board.systems, scenario, metric)
    return Number(board[system].scores(scenario)[metric.name], best=system in best and len(best) < len(board.systems))


def _test_row(metric: Metric, test: Comparison) -> list[Cell]:
    verdict = "" if test.adjusted_p_value is None else "yes" if test.significant else "no"
    outcomes = map(count, (test.wins, test.ties, test.losses))
    difference = Number(test.difference, signed=True)
    return [metric.label, test.system, test.other, difference, *outcomes, p_value(test.adjusted_p_value), verdict]


def _human_table(human: HumanRow) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            *(Number(scores.pooled[measure]) for measure in HUMAN_MEASURES[:2]),
            _score(scores, "pooled", "f1"),
            Number(scores.per_annotator["f1"], scores.intervals["per_annotator"]["f1"]),
        ]
        for name, scores in [("(annotators)", human.annotators), *((system.name, system) for system in human.systems)]
    ]
    return Table(
        "In an annotator's place",
        ["System", *(f"{parse_metric(name).label}, others pooled" for name in HUMAN_MEASURES), "F1, each other"],
        rows,
        f"On the {counted(human.documents, 'document')} with several opinions, each annotator is scored against the "
        "others. A system gives as many phrases as that annotator did, and is scored against the same others.",
    )
