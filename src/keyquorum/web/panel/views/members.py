"""The organiser's pages about people."""

from base64 import b64encode
from collections.abc import Callable

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from keyquorum.errors import UsageError
from keyquorum.web.panel import people
from keyquorum.web.panel.forms import InviteForm, PersonForm
from keyquorum.web.panel.models import FINISHED, Assignment, Kind, Panel, Person, Role
from keyquorum.web.panel.overview import workloads
from keyquorum.web.panel.progress import code
from keyquorum.web.panel.transactions import writing
from keyquorum.web.panel.views.access import PARTICIPANTS, allow, public_address
from keyquorum.web.panel.views.downloads import csv_download
from keyquorum.web.panel.views.pages import render

_ACTIONS: dict[str, Callable[[Person], None]] = {
    "exclude": lambda person: people.set_excluded(person, True),
    "include": lambda person: people.set_excluded(person, False),
    "revoke": lambda person: people.set_revoked(person, True),
    "readmit": lambda person: people.set_revoked(person, False),
}


@allow(Role.ORGANISER)
def everyone(request: HttpRequest, _organiser: Person) -> HttpResponse:
    form = InviteForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        wanted = form.cleaned_data
        try:
            return _show_links(request, people.invite(wanted["role"], wanted["count"], names=wanted["names"]))
        except UsageError:
            form.add_error("names", _("Each name must differ from all others, and have at most 150 characters."))
    return render(request, "panel/people.html", {"loads": workloads(Panel.objects.get()), "form": form})


def _show_links(request: HttpRequest, invitations: list[people.Invitation]) -> HttpResponse:
    links = [(invitation, invitation.link(public_address(request))) for invitation in invitations]
    # The server cannot give the links again, so the page carries their table within it.
    table = csv_download("links", ("name", "link"), ((invitation.name, link) for invitation, link in links))
    return render(request, "panel/links.html", {"links": links, "table": b64encode(table.content).decode()})


@allow(Role.ORGANISER)
def one(request: HttpRequest, _organiser: Person, person_id: int) -> HttpResponse:
    person = get_object_or_404(Person, pk=person_id, role__in=PARTICIPANTS)
    action = request.POST.get("action", "")
    form = PersonForm(request.POST if action == "quota" else None, initial={"quota": person.quota}, label_suffix="")
    if action == "reset":
        return _show_links(request, [people.reset(person)])
    if action in _ACTIONS:
        _ACTIONS[action](person)
    elif form.is_valid():
        with writing():
            Person.objects.filter(pk=person.pk).update(quota=form.cleaned_data["quota"])
    else:
        work = Assignment.objects.filter(person=person).select_related("job__text").order_by("-touched")
        recent = work.defer("job__text__record", "job__text__offsets", "answers", "plan")[:200]
        context = {"person": person, "form": form, "work": recent, "codes": _codes(Panel.objects.get(), person)}
        return render(request, "panel/person.html", context)
    messages.success(request, _("Saved."))
    return redirect("person", person.pk)


def _codes(panel: Panel, person: Person) -> list[tuple[int, str, int, list[str]]]:
    """For each round and task: how much was finished, and the codes of the milestones and of that count."""
    finished = Assignment.objects.filter(person=person, state__in=FINISHED).order_by("round", "kind")
    rows = []
    for round, kind, done in finished.values_list("round", "kind").annotate(Count("pk")):
        counts = [*(milestone for milestone in panel.milestones if milestone < done), done]
        rows.append((round, str(Kind(kind).label), done, [code(panel, person, kind, round, count) for count in counts]))
    return rows


@allow(Role.ORGANISER, methods=("GET",))
def as_csv(request: HttpRequest, _organiser: Person) -> HttpResponse:
    panel = Panel.objects.get()
    header = "name pseudonym role finished this_round skipped seconds_each agreement far fast excluded revoked codes"
    rows = (
        (
            *(load.person.name, load.person.pseudonym, load.person.role),
            *(load.finished, load.this_round, load.skipped, load.seconds_each and round(load.seconds_each)),
            *(load.likeness and round(load.likeness, 3), load.far, load.fast),
            *(load.person.excluded, load.person.revoked),
            " ".join(each for *_, codes in _codes(panel, load.person) for each in codes),
        )
        for load in workloads(panel)
    )
    return csv_download("people", header.split(), rows)
