"""Serving the open panel."""

from collections.abc import Callable

from django.core.handlers.wsgi import WSGIHandler

from keyquorum.web import server
from keyquorum.web.panel import settings


def serve(host: str, port: int, base_url: str | None, proxy: str, on_ready: Callable[[str], None]) -> None:
    address = settings.Address.parse(base_url) if base_url else None
    settings.use_address(host, address)
    server.run(
        WSGIHandler(),
        host=host,
        port=port,
        max_request_bytes=settings.MAX_REQUEST_BYTES,
        on_ready=on_ready,
        url_prefix=address.prefix if address else "",
        proxy=proxy if address else None,
    )
