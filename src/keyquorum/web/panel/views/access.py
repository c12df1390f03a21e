"""Who may see a page, and what every response carries."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from keyquorum.web.panel.models import Job, Panel, Person, Role
from keyquorum.web.panel.settings import INTERFACE_LANGUAGES
from keyquorum.web.panel.tasks import kinds_for
from keyquorum.web.panel.views.pages import render

Rest = ParamSpec("Rest")
View = Callable[..., HttpResponseBase]

PARTICIPANTS = (Role.ANNOTATOR, Role.JUDGE)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def allow(
    *roles: Role, methods: tuple[str, ...] = ("GET", "HEAD", "POST")
) -> Callable[[Callable[Concatenate[HttpRequest, Person, Rest], HttpResponseBase]], View]:
    """Open a view to these roles alone, and pass it the person."""

    def guard(view: Callable[Concatenate[HttpRequest, Person, Rest], HttpResponseBase]) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, /, *arguments: Rest.args, **named: Rest.kwargs) -> HttpResponseBase:
            person = visitor(request)
            if person is None:
                return problem(request, 401, _logged_out()) if _wants_json(request) else redirect("login")
            if person.role not in roles:
                raise PermissionDenied
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            return view(request, person, *arguments, **named)

        return guarded

    return guard


def visitor(request: HttpRequest) -> Person | None:
    user = getattr(request, "user", None)
    return user if isinstance(user, Person) else None


def strict_headers(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def with_headers(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response["Content-Security-Policy"] = _POLICY
        response["X-Frame-Options"] = "DENY"
        response["Cache-Control"] = "no-store"
        return response

    return with_headers


def tasks_on_offer(panel: Panel, person: Person) -> list[Any]:
    """The tasks of the person's role that have documents, and always at least one."""
    kinds = kinds_for(person.role)
    if len(kinds) < 2:
        return kinds
    return [
        kind for kind in kinds if panel.target(kind) and Job.objects.filter(kind=kind, withdrawn=False).exists()
    ] or kinds[:1]


def page_frame(request: HttpRequest) -> dict[str, Any]:
    panel, person = Panel.objects.get(), visitor(request)
    return {
        "panel": panel,
        "me": person,
        "tasks": tasks_on_offer(panel, person) if person else [],
        "languages": INTERFACE_LANGUAGES,
        "page": request.resolver_match.url_name if request.resolver_match else "",
        "here": request.get_full_path(),
    }


def public_address(request: HttpRequest) -> str:
    return getattr(settings, "PANEL_ADDRESS", None) or request.build_absolute_uri("/").rstrip("/")


def _wants_json(request: HttpRequest) -> bool:
    return request.content_type == "application/json"


def _logged_out() -> str:
    return _("You are no longer logged in. Open your personal link again; your work is kept on this device.")


def problem(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"error": message}, status=status)
    return render(request, "panel/problem.html", {"message": message}, status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, 403, _("This page is out of date, or cookies are blocked. Reload it and try again."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, _("This page is not for your role."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, _("There is no such page."))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _bare(400, _("The request was too large, or was sent to an address that this panel does not answer to."))


def server_error(request: HttpRequest) -> HttpResponse:
    return _bare(500, _("Something went wrong on the server. Try again in a moment."))


def _bare(status: int, message: str) -> HttpResponse:
    """Without the database or the session, either of which may be what failed."""
    return render(None, "panel/problem.html", {"message": message}, status=status)
