"""The figures of the organiser's dashboard."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import sqrt
from statistics import NormalDist, fmean, median

from django.db.models import Avg, Count, F, Max, Q, QuerySet, Sum
from django.db.models.functions import Least
from django.utils import timezone

from keyquorum.web.panel.models import FINISHED, Assignment, Job, Kind, Panel, Person, Role, State, Text
from keyquorum.web.panel.tasks.annotating import marked_ranges
from keyquorum.web.panel.tasks.base import passage

# About four times the pace of an ordinary reader.
FASTEST_WORDS_PER_MINUTE = 1000
_FEWEST_TO_TELL = 2
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class TaskProgress:
    kind: Kind
    target: int
    documents: int
    complete: int
    done: int
    in_progress: int
    documents_by_count: dict[int, int]

    @property
    def wanted(self) -> int:
        return self.target * self.documents

    @property
    def share(self) -> float:
        return self.done / self.wanted if self.wanted else 0


def task_progress(panel: Panel, kind: Kind) -> TaskProgress:
    jobs, target = Job.objects.filter(kind=kind, withdrawn=False), panel.target(kind)
    counts = dict(jobs.values_list("done").annotate(Count("pk")))
    recently = timezone.now() - timedelta(minutes=panel.hold_minutes)
    return TaskProgress(
        kind=kind,
        target=target,
        documents=sum(counts.values()),
        complete=sum(documents for done, documents in counts.items() if done >= target),
        done=jobs.aggregate(done=Sum(Least("done", target), default=0))["done"],
        in_progress=Assignment.objects.filter(kind=kind, state=State.OPEN, touched__gte=recently).count(),
        documents_by_count={done: counts.get(done, 0) for done in range(max([target, *counts]) + 1)},
    )


def pairwise_f1() -> tuple[float | None, int]:
    """The mean over documents with two opinions or more, and how many those are."""
    figures = Job.objects.aggregate(mean=Avg("agreement"), documents=Count("agreement"))
    return figures["mean"], figures["documents"]


@dataclass(slots=True)
class Workload:
    person: Person
    finished: int = 0
    this_round: int = 0
    skipped: int = 0
    timed: int = 0
    hurried: int = 0
    compared: int = 0
    seconds_each: float | None = None
    likeness: float | None = None
    last_seen: datetime | None = None
    far: bool = False

    @property
    def fast(self) -> bool:
        return self.timed >= _FEWEST_TO_TELL and 2 * self.hurried > self.timed


def workloads(panel: Panel) -> list[Workload]:
    """Someone is far from the rest with under half the agreement of the median annotator."""
    finished = Q(state__in=FINISHED)
    # Whoever compares has often read the document already, while judging it.
    timed = finished & ~Q(kind=Kind.COMPARE)
    rows = Assignment.objects.values("person").annotate(
        finished=Count("pk", filter=finished),
        this_round=Count("pk", filter=finished & Q(round=panel.round)),
        skipped=Count("pk", filter=Q(state=State.SKIPPED)),
        timed=Count("pk", filter=timed),
        hurried=Count("pk", filter=timed & Q(seconds__lt=F("job__text__words") * 60.0 / FASTEST_WORDS_PER_MINUTE)),
        compared=Count("likeness"),
        seconds_each=Avg("seconds", filter=timed),
        mean_likeness=Avg("likeness"),
        last_seen=Max("touched"),
    )
    figures = {row.pop("person"): {"likeness": row.pop("mean_likeness"), **row} for row in map(dict, rows)}
    people = Person.objects.exclude(role=Role.ORGANISER).order_by("pk")
    loads = [Workload(person, **figures.get(person.pk, {})) for person in people]
    compared = [(load, load.likeness or 0) for load in loads if load.compared >= _FEWEST_TO_TELL]
    usual = median([likeness for load, likeness in compared if not load.person.excluded] or [0])
    for load, likeness in compared:
        load.far = likeness < usual / 2
    return loads


@dataclass(frozen=True, slots=True)
class WinRate:
    """How often `system` was preferred to `rival`, a tie being half a win, with a 95% interval."""

    system: str
    rival: str
    wins: int
    ties: int
    losses: int
    documents: int
    rate: float
    low: float
    high: float


def win_rates() -> list[WinRate]:
    """Each document counts once, with its judges' mean, because their verdicts on it are not independent."""
    points: dict[tuple[str, str], dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for text_id, verdicts in _done(Kind.COMPARE).values_list("job__text", "result"):
        for verdict in verdicts:
            one, other = sorted(verdict["systems"])
            points[one, other][text_id].append({one: 1, None: 0.5, other: 0}[verdict["winner"]])
    rates = []
    for (one, other), by_text in sorted(points.items()):
        rate = fmean(map(fmean, by_text.values()))
        count = Counter(point for verdicts in by_text.values() for point in verdicts)
        if rate < 0.5:
            one, other, rate, count[1], count[0] = other, one, 1 - rate, count[0], count[1]
        interval = wilson_interval(rate, len(by_text))
        rates.append(WinRate(one, other, count[1], count[0.5], count[0], len(by_text), rate, *interval))
    return rates


def wilson_interval(rate: float, trials: int) -> tuple[float, float]:
    weight = _Z**2 / trials
    centre = (rate + weight / 2) / (1 + weight)
    reach = sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return max(0, centre - reach), min(1, centre + reach)


@dataclass(frozen=True, slots=True)
class SystemScores:
    """The shares of the scores 2, 1 and 0."""

    system: str
    judgements: int
    appropriateness: list[float | None]
    silence: list[float | None]


def system_scores() -> list[SystemScores]:
    counts: dict[str, Counter[object]] = defaultdict(Counter)
    for results in _done(Kind.JUDGE).values_list("result", flat=True).iterator():
        for result in results:
            counts[result["system"]]["judgements"] += 1
            for aspect in ("appropriateness", "silence"):
                counts[result["system"]].update((aspect, entry["score"]) for entry in result[aspect])

    def shares(count: Counter[object], aspect: str) -> list[float | None]:
        scores = [count[aspect, score] for score in (2, 1, 0)]
        return [each / sum(scores) if any(scores) else None for each in scores]

    return [
        SystemScores(system, count["judgements"], shares(count, "appropriateness"), shares(count, "silence"))
        for system, count in sorted(counts.items())
    ]


@dataclass(frozen=True, slots=True)
class Votes:
    voters: int
    by_token: list[int]
    by_phrase: list[tuple[str, int]]


def votes(text: Text) -> Votes:
    tokens, opinions = passage(text), list(_done(Kind.ANNOTATE).filter(job__text=text).order_by("pk"))
    by_token: Counter[int] = Counter()
    by_key: Counter[str] = Counter()
    wording: dict[str, str] = {}
    for opinion in opinions:
        places = (found for marked in marked_ranges(opinion) for found in tokens.occurrences(*marked))
        by_token.update({number for found in places for number in found})
        by_key.update(list(dict.fromkeys(phrase["key"] for phrase in opinion.result)))
        wording = {phrase["key"]: phrase["text"] for phrase in opinion.result} | wording
    by_phrase = [(wording[key], count) for key, count in by_key.most_common()]
    return Votes(len(opinions), [by_token[number] for number in range(len(tokens))], by_phrase)


def _done(kind: Kind) -> QuerySet[Assignment]:
    return Assignment.objects.filter(kind=kind, state=State.DONE)
