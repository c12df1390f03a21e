"""Inviting people, and letting them in or keeping them out."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, islice

from django.contrib.auth.hashers import make_password

from keyquorum.errors import UsageError
from keyquorum.web.panel.assignment import move, release, seat_surplus
from keyquorum.web.panel.models import Assignment, Person, State
from keyquorum.web.panel.progress import ALPHABET
from keyquorum.web.panel.transactions import writing

PSEUDONYM_PREFIX = "panel-"
MOST_INVITATIONS = 10_000
LARGEST_QUOTA = 1_000_000


@dataclass(frozen=True, slots=True)
class Invitation:
    """The only time that the token and the password are known: the database keeps their hashes."""

    name: str
    token: str
    password: str | None

    def link(self, address: str) -> str:
        return f"{address}/join/{self.token}"


def _random(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def _new_password() -> str:
    return "-".join(_random(4) for _ in range(4))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def by_link(token: str) -> Person | None:
    return Person.objects.filter(link_hash=_hash(token), revoked=False).first()


def named(name: str) -> Person:
    """The person with this name, in any case, or this pseudonym."""
    if name.isprintable():
        for match in ({"name": name}, {"name__iexact": name}, {"pseudonym": name}):
            if person := Person.objects.filter(**match).first():
                return person
    raise UsageError(f"Nobody in this panel is called {name!r}. `keyquorum panel people` lists the names.")


def invite(
    role: str, number: int = 0, *, names: Sequence[str] = (), quota: int | None = None, passwords: bool = False
) -> list[Invitation]:
    """Add `number` people, the first with the given names and the rest numbered."""
    names = [Person.normalize_username(" ".join(name.split())) for name in names]
    number = max(number, len(names))
    if number > MOST_INVITATIONS:
        raise UsageError(f"Invite at most {MOST_INVITATIONS:,} people at a time.")
    if quota is not None and quota > LARGEST_QUOTA:
        raise UsageError(f"A quota is at most {LARGEST_QUOTA:,} documents.")
    # Hashing a password is slow on purpose, so it is done before anyone has to wait for the lock.
    plain = [_new_password() if passwords else None for _ in range(number)]
    hashed = [make_password(password) for password in plain]
    with writing():
        names = _complete(names, role, number)
        invitations = [Invitation(name, _random(28), password) for name, password in zip(names, plain, strict=True)]
        Person.objects.bulk_create(
            Person(
                name=invitation.name,
                pseudonym=PSEUDONYM_PREFIX + _random(8),
                role=role,
                link_hash=_hash(invitation.token),
                password=password,
                quota=quota,
            )
            for invitation, password in zip(invitations, hashed, strict=True)
        )
    return invitations


def _complete(names: list[str], role: str, number: int) -> list[str]:
    taken = {name.casefold() for name in Person.objects.values_list("name", flat=True)}
    for name in names:
        if not 0 < len(name) <= 150 or not name.isprintable():
            raise UsageError(f"{name[:40]!r} cannot be a name: use 1 to 150 printable characters.")
        if name.casefold() in taken:
            raise UsageError(f"There is already someone called {name!r}. Choose another name, or reset their access.")
        taken.add(name.casefold())
    numbered = (name for n in count(1) if (name := f"{role}{n}") not in taken)
    return [*names, *islice(numbered, number - len(names))]


def reset(person: Person, *, password: bool = True) -> Invitation:
    """Let a person back in. Their earlier link, password and sessions stop working, and their work stays theirs."""
    invitation = Invitation(person.name, _random(28), _new_password() if password else None)
    hashed = make_password(invitation.password)
    with writing():
        Person.objects.filter(pk=person.pk).update(link_hash=_hash(invitation.token), password=hashed, revoked=False)
    return invitation


def set_revoked(person: Person, revoked: bool) -> None:
    with writing() as panel:
        Person.objects.filter(pk=person.pk).update(revoked=revoked)
        if revoked:
            release(panel, Assignment.objects.filter(person=person))


def set_excluded(person: Person, excluded: bool) -> None:
    """Leave a person out of exports and offer their documents to others, or undo that where there is still room."""
    with writing() as panel:
        Person.objects.filter(pk=person.pk).update(excluded=excluded)
        if excluded:
            release(panel, Assignment.objects.filter(person=person))
            for assignment in Assignment.objects.filter(person=person, state=State.DONE):
                move(assignment, State.SURPLUS)
        seat_surplus(panel)
