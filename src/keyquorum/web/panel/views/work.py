"""The pages of annotators and judges."""

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page

from keyquorum.web.panel import briefings, markup, saving
from keyquorum.web.panel.assignment import NoWork, lost_a_draft, next_work
from keyquorum.web.panel.models import Assignment, Kind, Panel, Person, State
from keyquorum.web.panel.progress import code, progress
from keyquorum.web.panel.tasks import TASKS, kinds_for
from keyquorum.web.panel.tasks.base import RefusedError, passage
from keyquorum.web.panel.transactions import writing
from keyquorum.web.panel.views.access import PARTICIPANTS, allow
from keyquorum.web.panel.views.pages import render
from keyquorum.web.panel.views.problems import problem


@allow(*PARTICIPANTS)
def briefing(request: HttpRequest, person: Person) -> HttpResponse:
    if request.method == "POST":
        with writing():
            Person.objects.filter(pk=person.pk).update(briefed=True)
        return redirect("home")
    text, lang = briefings.for_reader(Panel.objects.get(), person.role, get_language() or "en")
    return render(request, "panel/briefing.html", {"briefing": briefings.as_html(text), "briefing_lang": lang})


@gzip_page
@allow(*PARTICIPANTS, methods=("GET",))
def work(request: HttpRequest, person: Person, kind: str) -> HttpResponse:
    if kind not in kinds_for(person.role):
        raise PermissionDenied
    if not person.briefed:
        return redirect("briefing")
    assignment = next_work(person, kind)
    panel = Panel.objects.get()
    context = {"kind": kind, "progress": (so_far := progress(panel, person, kind))}
    if isinstance(assignment, NoWork):
        is_over = assignment in (NoWork.FINISHED, NoWork.ROUND_DONE)
        completion = code(panel, person, kind, panel.round, so_far.done) if is_over and so_far.done else None
        outlook = {"reason": assignment.value, "is_over": is_over, "code": completion}
        return render(request, "panel/no_work.html", {**context, **outlook})
    context["lost_a_draft"] = lost_a_draft(assignment)
    text = assignment.job.text
    render_passage = markup.for_marking if kind == Kind.ANNOTATE else markup.shaded
    ticket = saving.ticket_of(assignment)
    state = {
        "url": reverse("save", args=[assignment.pk, ticket]),
        "storageKey": f"keyquorum-{ticket}",
        "csrfCookie": settings.CSRF_COOKIE_NAME,
        "answers": assignment.answers,
    }
    page = {"lang": text.lang, "passage": render_passage(passage(text)), "state": state, "comment": assignment.comment}
    return render(request, f"panel/{kind}.html", {**context, **page, **TASKS[kind].show(assignment)})


@allow(*PARTICIPANTS, methods=("POST",))
def save(request: HttpRequest, person: Person, assignment_id: int, ticket: str) -> HttpResponse:
    try:
        assignment = saving.save(person, assignment_id, ticket, saving.Save.model_validate_json(request.body))
    except Assignment.DoesNotExist:
        return problem(request, 404, _("This document is not yours. Someone else may have logged in on this browser."))
    except saving.ClosedError:
        return problem(request, 409, _("You already handed in this document, so it can no longer be changed."))
    except RefusedError as error:
        return problem(request, 422, str(error))
    except ValueError:
        return problem(request, 400, _("These answers do not fit this document."))
    closed = assignment.state not in (State.OPEN, State.LAPSED)
    return JsonResponse({"saved": True, "closed": closed, "answers": assignment.answers})
