"""Storing what a browser sends.

A save is a set of changes to a flat map of answers, where null removes one. Sending it again changes nothing, and
two tabs add to each other's work instead of overwriting it.
"""

import json
from datetime import timedelta
from typing import Annotated, Any, Literal

from django.utils import timezone
from django.utils.crypto import salted_hmac
from pydantic import Field

from keyquorum.web.panel.assignment import move, reclaim, seat_surplus
from keyquorum.web.panel.models import FINISHED, Assignment, Person, State
from keyquorum.web.panel.tasks import TASKS
from keyquorum.web.panel.tasks.base import Message, Remark
from keyquorum.web.panel.transactions import writing

# A longer silence is a break, not reading.
_LONGEST_PAUSE = timedelta(minutes=10)


class Save(Message):
    """`writer` names the page that sends, and `sequence` counts what it has sent. A `comment` flags the document."""

    writer: Annotated[str, Field(pattern=r"^[\w-]{1,40}$")]
    sequence: Annotated[int, Field(ge=0, lt=2**31)]
    changes: Annotated[dict[str, Any], Field(max_length=5000)] = Field(default_factory=dict)
    action: Literal["draft", "finish", "skip"] = "draft"
    comment: Remark | None = None


class ClosedError(Exception):
    """The work was handed in, and the save would change it."""


def ticket_of(assignment: Assignment) -> str:
    """Names who was asked what. After a restore, an id that a browser still holds may stand for other questions."""
    asked = [assignment.person.pseudonym, assignment.kind, assignment.job.text.id_hash, assignment.plan]
    return salted_hmac("ticket", json.dumps(asked), algorithm="sha256").hexdigest()[:20]


def save(person: Person, assignment_id: int, ticket: str, message: Save) -> Assignment:
    """Return only once the save is on disk. Another person's assignment does not exist."""
    with writing() as panel:
        assignment = Assignment.objects.select_related("job__text", "person").get(pk=assignment_id, person=person)
        if ticket != ticket_of(assignment):
            raise Assignment.DoesNotExist
        answers = {key: value for key, value in (assignment.answers | message.changes).items() if value is not None}
        if assignment.state not in (State.OPEN, State.LAPSED):
            _accept_only_a_repeat(assignment, answers, message)
            return assignment
        if message.writer == assignment.writer and message.sequence < assignment.sequence:
            # It was held up on the way, and a later save from that page has said all that it says.
            return assignment
        task = TASKS[assignment.kind]
        assignment.answers = answers
        task.check(assignment)
        if message.action == "finish":
            assignment.result = task.conclude(assignment)
        _note(assignment, message)
        assignment.save()
        if assignment.state == State.LAPSED:
            reclaim(panel, assignment)
        if message.action == "finish":
            assignment.round = panel.round
            full = assignment.state == State.LAPSED or assignment.job.done >= panel.target(assignment.kind)
            move(assignment, State.SURPLUS if full else State.DONE)
        elif message.action == "skip":
            move(assignment, State.SKIPPED)
            seat_surplus(panel)
        return assignment


def _accept_only_a_repeat(assignment: Assignment, answers: dict[str, Any], message: Save) -> None:
    same_action = "finish" if assignment.state in FINISHED else "skip"
    same_comment = not message.comment or message.comment == assignment.comment
    if answers != assignment.answers or not same_comment or message.action not in ("draft", same_action):
        raise ClosedError


def _note(assignment: Assignment, message: Save) -> None:
    now = timezone.now()
    assignment.seconds += max(0, min(now - assignment.touched, _LONGEST_PAUSE).total_seconds())
    assignment.touched, assignment.writer, assignment.sequence = now, message.writer, message.sequence
    if message.comment:
        assignment.flagged, assignment.comment = True, message.comment
