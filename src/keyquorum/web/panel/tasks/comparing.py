"""Choosing the better of two systems' sets. The answer `"c0": {"choice": 1}` prefers the first set of pair 0."""

from itertools import combinations
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import Field

from keyquorum.documents import Document
from keyquorum.web.panel.models import Assignment, Job, Person, Role
from keyquorum.web.panel.tasks.base import (
    Json,
    Message,
    RefusedError,
    anonymous_set,
    phrases_by_system,
    shuffled,
    with_notes,
)

MOST_PAIRS = 6


class _Choice(Message):
    """0 is a tie."""

    choice: Annotated[int, Field(ge=0, le=2)]


class Comparing:
    role = Role.JUDGE

    def plan(self, job: Job, person: Person) -> Json:
        """The job's systems meet each other, and those that the document had before them."""
        systems = list(phrases_by_system(job.text))
        rivals = systems[: 1 + max(map(systems.index, job.systems))]
        pairs = [shuffled(pair) for pair in combinations(rivals, 2) if set(pair) & set(job.systems)]
        return {"pairs": shuffled(pairs)[:MOST_PAIRS]}

    def show(self, assignment: Assignment) -> Json:
        phrases = phrases_by_system(assignment.job.text)
        return {"pairs": [[anonymous_set(phrases[system]) for system in pair] for pair in assignment.plan["pairs"]]}

    def check(self, assignment: Assignment) -> None:
        asked = {f"c{number}" for number in range(len(assignment.plan["pairs"]))}
        if assignment.answers.keys() - asked:
            raise ValueError("no such question")
        for answer in assignment.answers.values():
            _Choice.model_validate(answer)

    def conclude(self, assignment: Assignment) -> list[Json]:
        pairs = assignment.plan["pairs"]
        if len(assignment.answers) < len(pairs):
            raise RefusedError(_("Some questions have no answer yet."))
        return [
            {"systems": pair, "winner": [None, *pair][assignment.answers[f"c{number}"]["choice"]]}
            for number, pair in enumerate(pairs)
        ]

    def review(self, job_id: int) -> None:
        """Win rates are cheap enough to count when they are shown."""

    def export(self, document: Document, assignment: Assignment) -> Document:
        verdicts = [{"judge": assignment.person.pseudonym, **verdict} for verdict in assignment.result]
        return with_notes(document, "comparisons", verdicts)
