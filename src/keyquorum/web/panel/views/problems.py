"""Every refusal in words: a page for a person, and JSON for a page's script."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from keyquorum.web.panel.views.pages import render


def _wants_json(request: HttpRequest) -> bool:
    return request.content_type == "application/json"


def problem(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"error": message}, status=status)
    return render(request, "panel/problem.html", {"message": message}, status=status)


def logged_out(request: HttpRequest) -> HttpResponse:
    message = _("You are no longer logged in. Open your personal link again; your work is kept on this device.")
    return problem(request, 401, message) if _wants_json(request) else redirect("login")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, 403, _("This page is out of date, or cookies are blocked. Reload it and try again."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, _("This page is not for your role."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, _("There is no such page."))


def wrong_methods(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware, since Django has no handler for 405 and leaves its page empty."""

    def in_words(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        if response.status_code != 405:
            return response
        refusal = problem(request, 405, _("This address cannot be opened in that way. Nothing was changed."))
        refusal["Allow"] = response["Allow"]
        return refusal

    return in_words


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _bare(400, _("The request was too large, or was sent to an address that this panel does not answer to."))


def server_error(request: HttpRequest) -> HttpResponse:
    return _bare(500, _("Something went wrong on the server. Try again in a moment."))


def _bare(status: int, message: str) -> HttpResponse:
    """Without the database or the session, either of which may be what failed."""
    return render(None, "panel/problem.html", {"message": message}, status=status)
