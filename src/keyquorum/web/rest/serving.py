"""Starting the server. It has no database, no sessions and no cookies."""

import re
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from keyquorum.api.extraction import Extractor
from keyquorum.errors import UsageError
from keyquorum.web import server
from keyquorum.web.rest.schemas import MAX_BODY_BYTES
from keyquorum.web.rest.service import Service
from keyquorum.wording import warn

# Past this, waitress hangs up without reading the body, and a client that is still sending may never see the 413.
HANG_UP_BYTES = 128_000_000


def serve(extractor: Extractor, *, host: str, port: int, api_key: str | None, on_ready: Callable[[str], None]) -> None:
    """Serve until interrupted."""
    if api_key is not None and not re.fullmatch(r"[!-~]+", api_key):
        raise UsageError("The API key must be one or more ASCII letters, digits or signs, with no spaces.")
    _configure(Service(extractor), api_key)

    def announce(url: str) -> None:
        if api_key is None and not url.startswith(("http://127.", "http://[::1]")):
            warn("Anyone who can reach this address can use the server. Set KEYQUORUM_API_KEY to require a key.")
        on_ready(url)

    server.run(get_wsgi_application(), host=host, port=port, max_request_bytes=HANG_UP_BYTES, on_ready=announce)


def _configure(service: Service, api_key: str | None) -> None:
    settings.configure(
        REST_SERVICE=service,
        REST_API_KEY=api_key,
        ROOT_URLCONF="keyquorum.web.rest.urls",
        MIDDLEWARE=["keyquorum.web.rest.middleware.strict_headers", "keyquorum.web.rest.middleware.json_refusals"],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [Path(__file__).parent / "templates"],
            }
        ],
        # Links are relative and nothing reads the Host header, so any proxy may stand in front.
        ALLOWED_HOSTS=["*"],
        DATA_UPLOAD_MAX_MEMORY_SIZE=MAX_BODY_BYTES,
        USE_I18N=False,
        TIME_ZONE="UTC",
        LOGGING=server.LOGGING,
    )
