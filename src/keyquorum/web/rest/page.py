"""The page on which to paste a text. It is a client of the API like any other."""

from pathlib import Path

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from keyquorum.extraction.default import STYLES
from keyquorum.text.languages import LANGUAGES
from keyquorum.version import __version__

_OWN = Path(__file__).parent / "static"
_PANEL = Path(__file__).parent.parent / "panel" / "static" / "panel"
_ASSETS = {
    "base.css": (_PANEL, "text/css"),
    "icon.svg": (_PANEL, "image/svg+xml"),
    "try.css": (_OWN, "text/css"),
    "try.js": (_OWN, "text/javascript"),
}


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    service = settings.REST_SERVICE
    context = {
        "languages": {code: LANGUAGES[code].name for code in service.languages},
        "methods": service.methods,
        "styles": () if service.model else STYLES,
        "needs_key": bool(settings.REST_API_KEY),
        "version": __version__,
    }
    return render(request, "try.html", context)


@require_safe
def asset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _ASSETS:
        raise Http404
    folder, media_type = _ASSETS[name]
    return HttpResponse((folder / name).read_bytes(), content_type=f"{media_type}; charset=utf-8")
