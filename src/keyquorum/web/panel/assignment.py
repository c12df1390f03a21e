"""Who works on what. Every function that changes something runs inside `transactions.writing`."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from keyquorum.web.panel.models import FINISHED, Assignment, Job, Panel, Person, State
from keyquorum.web.panel.tasks import TASKS
from keyquorum.web.panel.transactions import writing

_HOLDS_A_PLACE = (State.OPEN, State.DONE)


class NoWork(StrEnum):
    WAITING = "waiting"
    """What is left for this person is in other hands, and may come free."""
    NOT_BEGUN = "not_begun"
    """The task has no documents yet, as when judges are invited before their runs are added."""
    PAUSED = "paused"
    ROUND_DONE = "round_done"
    FINISHED = "finished"


@dataclass(frozen=True, slots=True)
class Tally:
    """How many documents a person has finished in one task."""

    this_round: int
    ever: int


def next_work(person: Person, kind: str) -> Assignment | NoWork:
    """The person's unfinished document, or else the one nearest to its target that they have never had."""
    with writing() as panel:
        person.refresh_from_db(fields=["excluded", "revoked", "quota"])
        now = timezone.now()
        release(panel, Assignment.objects.filter(touched__lt=now - timedelta(minutes=panel.hold_minutes)))
        unfinished = Assignment.objects.filter(person=person, kind=kind, state__in=(State.OPEN, State.LAPSED))
        for assignment in sorted(unfinished, key=lambda each: (each.state != State.OPEN, each.pk)):
            if assignment.state == State.OPEN or reclaim(panel, assignment):
                assignment.touched = now
                assignment.save(update_fields=["touched"])
                return assignment
        if reason := _bar_to_more(panel, person, kind):
            return reason
        job = free_jobs(panel, person, kind).first()
        if job is None:
            if not Job.objects.filter(kind=kind).exists():
                return NoWork.NOT_BEGUN
            return NoWork.WAITING if _may_come_free(panel, person, kind) else NoWork.FINISHED
        Job.objects.filter(pk=job.pk).update(taken=F("taken") + 1)
        plan = TASKS[kind].plan(job, person)
        return Assignment.objects.create(job=job, person=person, kind=kind, round=panel.round, plan=plan)


def free_jobs(panel: Panel, person: Person, kind: str) -> QuerySet[Job]:
    """In the order of the `next_job` index, so that the first is found without reading the rest."""
    had = Assignment.objects.filter(person=person, job=OuterRef("pk"))
    jobs = Job.objects.filter(~Exists(had), kind=kind, withdrawn=False, taken__lt=panel.target(kind))
    return jobs.order_by("-taken", "id")


def _may_come_free(panel: Panel, person: Person, kind: str) -> bool:
    closed = Assignment.objects.filter(person=person, job=OuterRef("job")).exclude(state=State.LAPSED)
    held = Assignment.objects.filter(~Exists(closed), state=State.OPEN, kind=kind)
    return held.filter(job__done__lt=panel.target(kind)).exists()


def tally(panel: Panel, person: Person, kind: str, states: tuple[State, ...] = FINISHED) -> Tally:
    work = Assignment.objects.filter(person=person, kind=kind, state__in=states)
    return Tally(**work.aggregate(this_round=Count("pk", filter=Q(round=panel.round)), ever=Count("pk")))


def personal_quota(panel: Panel, person: Person) -> int | None:
    return panel.person_quota if person.quota is None else person.quota


def _bar_to_more(panel: Panel, person: Person, kind: str) -> NoWork | None:
    had = tally(panel, person, kind, (*FINISHED, State.OPEN))
    quota = personal_quota(panel, person)
    if person.excluded or person.revoked or (quota is not None and had.ever >= quota):
        return NoWork.FINISHED
    if panel.round_quota is not None and had.this_round >= panel.round_quota:
        return NoWork.ROUND_DONE
    return NoWork.PAUSED if panel.paused else None


def _has_room(panel: Panel, assignment: Assignment) -> bool:
    return Job.objects.filter(pk=assignment.job_id, withdrawn=False, taken__lt=panel.target(assignment.kind)).exists()


def reclaim(panel: Panel, assignment: Assignment) -> bool:
    """Give abandoned work back to the person who has returned to it, if its place is still free."""
    if not _has_room(panel, assignment):
        return False
    if _bar_to_more(panel, assignment.person, assignment.kind) not in (None, NoWork.PAUSED):
        return False
    assignment.round = panel.round
    move(assignment, State.OPEN)
    return True


def release(panel: Panel, assignments: QuerySet[Assignment]) -> None:
    """Offer the places of those that are open to other people. Their drafts are kept."""
    held = list(assignments.filter(state=State.OPEN))
    for assignment in held:
        move(assignment, State.LAPSED)
    if held:
        seat_surplus(panel)


def seat_surplus(panel: Panel) -> None:
    """Places that have come free go first to work that is already finished."""
    for assignment in Assignment.objects.filter(state=State.SURPLUS, person__excluded=False).order_by("touched"):
        if _has_room(panel, assignment):
            move(assignment, State.DONE)


def lost_a_draft(assignment: Assignment) -> bool:
    """Whether the person is starting this one because the document that they had begun went to someone else."""
    others = Assignment.objects.filter(person=assignment.person_id, kind=assignment.kind).exclude(pk=assignment.pk)
    previous = None if assignment.answers else others.order_by("-touched").values("state", "answers").first()
    return previous is not None and previous["state"] == State.LAPSED and bool(previous["answers"])


def move(assignment: Assignment, state: State) -> None:
    """The one place where a state changes, so that the job's counts always follow."""
    taken = (state in _HOLDS_A_PLACE) - (assignment.state in _HOLDS_A_PLACE)
    done = (state == State.DONE) - (assignment.state == State.DONE)
    assignment.state = state
    assignment.save(update_fields=["state", "round"])
    Job.objects.filter(pk=assignment.job_id).update(taken=F("taken") + taken, done=F("done") + done)
    if done:
        TASKS[assignment.kind].review(assignment.job_id)


def withdraw(text_id: int, withdrawn: bool) -> None:
    """Stop handing out a document, or start again."""
    with writing() as panel:
        Job.objects.filter(text_id=text_id).update(withdrawn=withdrawn)
        if withdrawn:
            release(panel, Assignment.objects.filter(job__text_id=text_id))
        seat_surplus(panel)
