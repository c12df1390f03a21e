"""Starting a panel and changing its settings."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Count, Q

from keyquorum.errors import DataError, UsageError
from keyquorum.text.display import printable
from keyquorum.web.panel import people
from keyquorum.web.panel.assignment import seat_surplus
from keyquorum.web.panel.forms import SettingsForm
from keyquorum.web.panel.models import FINISHED, Job, Kind, Panel, Person, Role, Text
from keyquorum.web.panel.transactions import writing


def found(name: str, changes: Mapping[str, Any]) -> people.Invitation:
    """Fill an empty database with its settings and its organiser."""
    Panel.objects.create(name=printable(name[:100]).strip() or "Keyquorum")
    change_settings(changes)
    return people.invite(Role.ORGANISER, names=[Role.ORGANISER.value], passwords=True)[0]


def refuse_empty() -> None:
    if not Text.objects.filter(words__gt=0).exists():
        raise DataError("The input has no document with any words, so there is nothing to put before a panel.")


def change_settings(changes: Mapping[str, Any]) -> Panel:
    """The command line goes through the same form as the settings page, and so through the same checks."""
    with writing() as panel:
        current = SettingsForm.values(panel)
        form = SettingsForm({**current, "milestones": ",".join(map(str, panel.milestones)), **changes})
        for name, errors in form.errors.items():
            raise UsageError(f"{form.fields[name].label}: {errors[0]}")
        for name, value in form.cleaned_data.items():
            setattr(panel, name, value)
        panel.save()
        seat_surplus(panel)
        return panel


def start_round(after: int | None = None) -> int:
    """Renew everyone's quota for the round. With `after`, a repeated click starts no second round."""
    with writing() as panel:
        if after in (None, panel.round):
            panel.round += 1
            panel.save(update_fields=["round"])
        return panel.round


def staffing_advice() -> str | None:
    has_runs = Job.objects.filter(kind=Kind.JUDGE).exists()
    has_judges = Person.objects.filter(role=Role.JUDGE).exists()
    if has_runs and not has_judges:
        return "This panel has runs, which only judges see. Invite some with --role judge."
    if has_judges and not has_runs:
        return "Judges have nothing to do yet. Give them runs with `keyquorum panel add DIR --run FILE`."
    return None


def roster() -> list[tuple[str, str, str, int, str]]:
    everyone = Person.objects.annotate(finished=Count("assignment", filter=Q(assignment__state__in=FINISHED)))
    rows = everyone.order_by("pk").values_list("name", "pseudonym", "role", "finished", "excluded", "revoked")
    return [
        (name, pseudonym, role, finished, ",".join(["excluded"] * excluded + ["revoked"] * revoked) or "active")
        for name, pseudonym, role, finished, excluded, revoked in rows
    ]
