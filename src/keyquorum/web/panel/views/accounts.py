"""Getting in and out."""

import hashlib
import threading

from django.contrib import auth, messages
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django.views.i18n import set_language

from keyquorum.errors import UsageError
from keyquorum.web.panel import people
from keyquorum.web.panel.models import Panel, Person, Role
from keyquorum.web.panel.transactions import writing
from keyquorum.web.panel.views.access import allow, tasks_on_offer
from keyquorum.web.panel.views.pages import render
from keyquorum.web.panel.views.problems import problem

THROTTLE_SECONDS = 15 * 60
TRIES_PER_NAME = 5
TRIES_PER_ADDRESS = 30
_counting = threading.Lock()

choose_language = require_POST(set_language)


@allow(*Role)
def home(request: HttpRequest, person: Person) -> HttpResponse:
    if person.role == Role.ORGANISER:
        return redirect("dashboard")
    if not person.briefed:
        return redirect("briefing")
    return redirect("work", tasks_on_offer(Panel.objects.get(), person)[0].value)


@require_safe
def join(request: HttpRequest, token: str) -> HttpResponse:
    """A link is not used up, so a mail scanner that follows it does no harm. It is too long to guess."""
    person = people.by_link(token)
    if person is None:
        return problem(request, 404, _("This link is incomplete or no longer valid. Ask the organiser for a new one."))
    auth.login(request, person)
    return redirect("home")


@require_http_methods(["GET", "HEAD", "POST"])
def log_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "panel/login.html")
    name = request.POST.get("username", "").strip()[:150]
    try:
        name = people.named(name).name
    except UsageError:
        name = name.casefold() if name.isprintable() else ""
    limits = {
        f"name:{hashlib.sha256(name.encode()).hexdigest()}": TRIES_PER_NAME,
        f"address:{request.META.get('REMOTE_ADDR')}": TRIES_PER_ADDRESS,
    }
    if not _count_try(limits):
        error = _("Too many attempts. Wait 15 minutes, or use your personal link.")
        response = render(request, "panel/login.html", {"error": error, "name": name}, status=429)
        response["Retry-After"] = THROTTLE_SECONDS
        return response
    person = auth.authenticate(request, username=name, password=request.POST.get("password", ""))
    if person is None:
        return render(request, "panel/login.html", {"error": _("The name or the password is wrong."), "name": name})
    _forgive(*limits)
    auth.login(request, person)
    return redirect("home")


def _count_try(limits: dict[str, int]) -> bool:
    """Count before the password is checked, so that tries sent all at once are counted too."""
    with _counting:
        if any(cache.get(key, 0) >= limit for key, limit in limits.items()):
            return False
        for key in limits:
            cache.set(key, cache.get(key, 0) + 1, THROTTLE_SECONDS)
        return True


def _forgive(name_key: str, address_key: str) -> None:
    with _counting:
        cache.delete(name_key)
        cache.set(address_key, max(0, cache.get(address_key, 0) - 1), THROTTLE_SECONDS)


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("login")


@allow(*Role)
def account(request: HttpRequest, person: Person) -> HttpResponse:
    form_class = PasswordChangeForm if person.has_usable_password() else SetPasswordForm
    form = form_class(person, request.POST if request.method == "POST" else None, label_suffix="")
    form.fields["new_password1"].help_text = _("At least 10 characters.")
    form.fields["new_password2"].help_text = ""
    if form.is_valid():
        form.save(commit=False)
        with writing():
            person.save(update_fields=["password"])
        auth.update_session_auth_hash(request, person)
        messages.success(request, _("Your password is saved."))
        return redirect("account")
    return render(request, "panel/account.html", {"form": form})
