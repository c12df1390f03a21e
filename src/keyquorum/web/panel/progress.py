"""A person's progress toward the milestones, and the codes that prove it."""

from dataclasses import dataclass

from django.utils.crypto import salted_hmac

from keyquorum.web.panel.assignment import personal_quota, tally
from keyquorum.web.panel.models import Job, Panel, Person

# Without the letters and digits that are mistaken for each other.
ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
_FARTHEST_GOAL = 1000


@dataclass(frozen=True, slots=True)
class Milestone:
    documents: int
    code: str


@dataclass(frozen=True, slots=True)
class Progress:
    """Within this round. `goal` is the most that the person could finish, where that is within sight."""

    done: int
    goal: int | None
    reached: tuple[Milestone, ...]
    next_milestone: int | None


def code(panel: Panel, person: Person, kind: str, round: int, documents: int) -> str:
    """Says "this person finished so many documents in this round", in a way that only the panel can write."""
    digest = salted_hmac("code", f"{person.pk}/{kind}/{round}/{documents}", panel.secret, algorithm="sha256").digest()
    letters = "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest[:8]).upper()
    return f"{documents}-{letters[:4]}-{letters[4:]}"


def progress(panel: Panel, person: Person, kind: str) -> Progress:
    finished = tally(panel, person, kind)
    done, earlier = finished.this_round, finished.ever - finished.this_round
    # Counting no further than needed keeps the cost the same in a collection of any size.
    horizon = panel.round_quota or _FARTHEST_GOAL
    jobs = Job.objects.filter(kind=kind, withdrawn=False).values("pk")[: horizon + earlier + 1].count()
    quota = personal_quota(panel, person)
    limits = [
        jobs - earlier if jobs - earlier <= horizon else None,
        panel.round_quota,
        None if quota is None else quota - earlier,
    ]
    goal = min((max(limit, done) for limit in limits if limit is not None), default=None)
    reached = (Milestone(n, code(panel, person, kind, panel.round, n)) for n in panel.milestones if n <= done)
    ahead = (n for n in panel.milestones if n > done and (goal is None or n <= goal))
    return Progress(done, goal, tuple(reached), next(ahead, None))
