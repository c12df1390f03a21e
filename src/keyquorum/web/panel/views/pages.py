"""Templates as responses."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


def render(
    request: HttpRequest | None, template: str, context: Mapping[str, Any] | None = None, status: int = 200
) -> HttpResponse:
    """Like Django's, but half an emoji in an imported phrase, which JSON allows and UTF-8 does not, breaks no page."""
    return HttpResponse(render_to_string(template, context, request).encode(errors="replace"), status=status)
