"""What the kinds of work have in common."""

import random
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, Protocol, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from keyquorum.documents import Document
from keyquorum.text.display import printable
from keyquorum.web.panel.models import Assignment, Job, Person, Role, Text
from keyquorum.web.panel.passages import Passage, fold

Item = TypeVar("Item")
Json = dict[str, Any]


def _plain_lines(text: str) -> str:
    return "\n".join(map(printable, text.strip().splitlines()))


Remark = Annotated[str, Field(max_length=2000), AfterValidator(_plain_lines)]


class Message(BaseModel):
    """Something that a browser sent."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class RefusedError(Exception):
    """The answers cannot be stored. The message is for the person who gave them."""


class Task(Protocol):
    role: Role

    def plan(self, job: Job, person: Person) -> Json:
        """What this person will be asked, fixed when the work is handed out. It never reaches the browser."""

    def show(self, assignment: Assignment) -> Json:
        """The context of the task's template."""

    def check(self, assignment: Assignment) -> None:
        """Raise RefusedError or ValueError unless the answers, which may be incomplete, fit the plan."""

    def conclude(self, assignment: Assignment) -> list[Json]:
        """What the answers mean, in a form that needs no plan. Raise RefusedError if they are incomplete."""

    def review(self, job_id: int) -> None:
        """Update what is derived from a job's finished work, after that has changed."""

    def export(self, document: Document, assignment: Assignment) -> Document:
        """The document with this finished work added."""


def passage(text: Text) -> Passage:
    return Passage(text.record.get("title") or "", text.record["text"], text.title_tokens, bytes(text.offsets))


def shuffled(items: Iterable[Item]) -> list[Item]:
    order = list(items)
    random.shuffle(order)
    return order


def distinct(phrases: Iterable[str]) -> list[str]:
    """Without those that repeat an earlier one but for case, white space or typography."""
    first: dict[str, str] = {}
    for phrase in phrases:
        first.setdefault(fold(phrase), phrase)
    return list(first.values())


def anonymous_set(phrases: Iterable[str]) -> list[str]:
    """A system's phrases in alphabetical order, since some runs have a rank to show and others do not."""
    return sorted(distinct(phrases), key=fold)


def texts_of(records: Iterable[Json | str]) -> list[str]:
    return [record if isinstance(record, str) else record["text"] for record in records]


def phrases_by_system(text: Text) -> dict[str, list[str]]:
    return {run["system"]: texts_of(run["keyphrases"]) for run in text.record.get("runs", [])}


def provenance(assignment: Assignment) -> Json:
    return {"source": "panel", "round": assignment.round, "seconds": round(assignment.seconds)}


def with_notes(document: Document, name: str, notes: list[Json]) -> Document:
    """Add to one of the lists under the document's `panel` key, keeping whatever was imported there."""
    key = "panel"
    while not isinstance(ours := document.extra.get(key, {}), dict) or not isinstance(ours.get(name, []), list):
        key += "_"
    return replace(document, extra={**document.extra, key: {**ours, name: [*ours.get(name, []), *notes]}})
