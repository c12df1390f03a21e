"""The panel's tables. They are a stored format: every change needs a migration."""

import json
import secrets
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _


class JsonText(models.Field):
    """JSON as ASCII text. PostgreSQL's own JSON types refuse the NUL character and reorder keys."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str, *_context: object) -> Any:
        return json.loads(value)

    def get_prep_value(self, value: Any) -> str:
        return json.dumps(value, separators=(",", ":"))


class Role(models.TextChoices):
    ANNOTATOR = "annotator", _("Annotator")
    JUDGE = "judge", _("Judge")
    ORGANISER = "organiser", _("Organiser")


class Kind(models.TextChoices):
    ANNOTATE = "annotate", _("Mark keyphrases")
    JUDGE = "judge", _("Judge phrases")
    COMPARE = "compare", _("Compare side by side")


class State(models.TextChoices):
    OPEN = "open", _("In progress")
    DONE = "done", _("Done")
    SKIPPED = "skipped", _("Skipped")
    LAPSED = "lapsed", _("Abandoned")
    # Finished, but holding none of the document's places: they were taken meanwhile, or the person is excluded.
    SURPLUS = "surplus", _("Surplus")


FINISHED = (State.DONE, State.SURPLUS)


def new_secret() -> str:
    return secrets.token_urlsafe(48)


def default_milestones() -> list[int]:
    return [60, 100, 140]


class Panel(models.Model):
    """The one row of settings."""

    secret = models.CharField(max_length=100, default=new_secret)
    name = models.CharField(max_length=100)
    annotate_target = models.PositiveIntegerField(default=10)
    judge_target = models.PositiveIntegerField(default=3)
    compare_target = models.PositiveIntegerField(default=3)
    round = models.PositiveIntegerField(default=1)
    round_quota = models.PositiveIntegerField(null=True, blank=True, default=140)
    person_quota = models.PositiveIntegerField(null=True, blank=True)
    milestones = JsonText(default=default_milestones)
    hold_minutes = models.PositiveIntegerField(default=60)
    paused = models.BooleanField(default=False)
    briefings = JsonText(default=dict)

    @property
    def tag(self) -> str:
        """A public name that differs between panels."""
        return salted_hmac("tag", "", self.secret, algorithm="sha256").hexdigest()[:10]

    def target(self, kind: str) -> int:
        """How many people should do this task on each document."""
        return int(getattr(self, f"{kind}_target"))


class Person(AbstractBaseUser):
    """The organiser and the person know `name`. Exports show only `pseudonym`."""

    name = models.CharField(max_length=150, unique=True)
    pseudonym = models.CharField(max_length=30, unique=True)
    role = models.CharField(max_length=10, choices=Role.choices)
    link_hash = models.CharField(max_length=64, unique=True, null=True)
    quota = models.PositiveIntegerField(null=True, blank=True)
    briefed = models.BooleanField(default=False)
    excluded = models.BooleanField(default=False)
    revoked = models.BooleanField(default=False)

    objects = BaseUserManager["Person"]()

    USERNAME_FIELD = "name"

    @property
    def is_active(self) -> bool:  # type: ignore[override]
        return not self.revoked


class Text(models.Model):
    """A document. Its characters and tokens never change; `record` gains only runs."""

    id_hash = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=200)
    heading = models.CharField(max_length=200)
    lang = models.CharField(max_length=20)
    words = models.PositiveIntegerField()
    title_tokens = models.PositiveIntegerField()
    offsets = models.BinaryField()
    record = JsonText()


class Job(models.Model):
    """One task on one document. `taken` counts the assignments, open or done, that hold one of its places."""

    kind = models.CharField(max_length=10, choices=Kind.choices)
    text = models.ForeignKey(Text, models.PROTECT)
    systems = JsonText(default=list)
    taken = models.PositiveIntegerField(default=0)
    done = models.PositiveIntegerField(default=0)
    withdrawn = models.BooleanField(default=False)
    agreement = models.FloatField(null=True)

    text_id: int

    class Meta:
        indexes = (models.Index(fields=["kind", "-taken", "id"], condition=models.Q(withdrawn=False), name="next_job"),)


class Assignment(models.Model):
    """One person's go at a job: what they were asked (`plan`), what they said (`answers`), and what that means."""

    job = models.ForeignKey(Job, models.PROTECT)
    person = models.ForeignKey(Person, models.PROTECT, db_index=False)
    kind = models.CharField(max_length=10, choices=Kind.choices)
    round = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    touched = models.DateTimeField(default=timezone.now)
    seconds = models.FloatField(default=0)
    writer = models.CharField(max_length=40, default="")
    sequence = models.PositiveIntegerField(default=0)
    flagged = models.BooleanField(default=False)
    likeness = models.FloatField(null=True)
    comment = models.TextField(default="")
    answers = JsonText(default=dict)
    plan = JsonText(default=dict)
    result = JsonText(default=list)

    job_id: int
    person_id: int

    class Meta:
        constraints = (models.UniqueConstraint(fields=["person", "job"], name="once_each"),)
        # One index on all states would tempt SQLite to find a job's finished work by reading everyone's.
        indexes = (
            models.Index(fields=["touched"], condition=models.Q(state="open"), name="open_work"),
            models.Index(fields=["touched"], condition=models.Q(state="surplus"), name="surplus_work"),
        )
