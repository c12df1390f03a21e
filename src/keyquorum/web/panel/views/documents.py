"""The organiser's pages about documents."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from keyquorum.text.display import printable
from keyquorum.web.panel import markup
from keyquorum.web.panel.assignment import withdraw
from keyquorum.web.panel.models import Assignment, Job, Kind, Person, Role, State, Text
from keyquorum.web.panel.overview import votes
from keyquorum.web.panel.tasks.base import passage, phrases_by_system, texts_of
from keyquorum.web.panel.views.access import allow
from keyquorum.web.panel.views.downloads import csv_download
from keyquorum.web.panel.views.pages import render

_ROWS_PER_PAGE = 50


@allow(Role.ORGANISER, methods=("GET", "HEAD"))
def listing(request: HttpRequest, _organiser: Person) -> HttpResponse:
    search = printable(request.GET.get("q", "").strip()[:200])
    texts = Text.objects.only("label", "heading", "lang", "words").order_by("pk")
    if search:
        texts = texts.filter(Q(label__icontains=search) | Q(heading__icontains=search))
    page = Paginator(texts, _ROWS_PER_PAGE).get_page(request.GET.get("page"))
    jobs: dict[int, dict[str, list[Job]]] = {text.pk: {} for text in page}
    for job in Job.objects.filter(text__in=list(jobs)):
        jobs[job.text_id].setdefault(job.kind, []).append(job)
    context = {"rows": [(text, jobs[text.pk]) for text in page], "pages": page, "search": search}
    has_runs = any(Kind.JUDGE in each for each in jobs.values())
    return render(request, "panel/documents.html", {**context, "has_runs": has_runs})


@allow(Role.ORGANISER)
def one(request: HttpRequest, _organiser: Person, text_id: int) -> HttpResponse:
    text = get_object_or_404(Text, pk=text_id)
    if request.method == "POST":
        withdraw(text.pk, request.POST.get("action") == "withdraw")
        messages.success(request, _("Saved."))
        return redirect("document", text.pk)
    tally = votes(text)
    context = {
        "text": text,
        "lang": text.lang,
        "passage": markup.shaded(passage(text), tally.by_token, tally.voters),
        "votes": tally,
        "work": Assignment.objects.filter(job__text=text).select_related("person").order_by("pk"),
        "references": [(each["annotator"], texts_of(each["keyphrases"])) for each in text.record.get("opinions", [])],
        "runs": list(phrases_by_system(text).items()),
        "withdrawn": Job.objects.filter(text=text, withdrawn=True).exists(),
    }
    return render(request, "panel/document.html", context)


def _flagged() -> QuerySet[Assignment]:
    flagged = Assignment.objects.filter(flagged=True).select_related("job__text", "person")
    return flagged.defer("job__text__record", "job__text__offsets").order_by("-touched")


@allow(Role.ORGANISER, methods=("GET", "HEAD"))
def flags(request: HttpRequest, _organiser: Person) -> HttpResponse:
    page = Paginator(_flagged(), _ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "panel/flags.html", {"pages": page})


@allow(Role.ORGANISER, methods=("GET",))
def flags_csv(request: HttpRequest, _organiser: Person) -> HttpResponse:
    rows = (
        (each.job.text.label, each.job.text.heading, each.person.pseudonym, each.state == State.SKIPPED, each.comment)
        for each in _flagged()
    )
    return csv_download("flags", ("id", "document", "by", "skipped", "comment"), rows)
