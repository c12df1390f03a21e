"""Who may see a page, and what every response carries."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase

from keyquorum.web.panel.models import Job, Kind, Panel, Person, Role
from keyquorum.web.panel.settings import INTERFACE_LANGUAGES
from keyquorum.web.panel.tasks import kinds_for
from keyquorum.web.panel.views.problems import logged_out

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
                return logged_out(request)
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


def tasks_on_offer(panel: Panel, person: Person) -> list[Kind]:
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
