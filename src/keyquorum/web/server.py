"""Running a WSGI application on a production server."""

import logging
from collections.abc import Callable
from typing import Any

from keyquorum.errors import UsageError

# Django's own settings show errors only when debugging, and otherwise try to mail them.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR", "formatter": "dated"}},
    "loggers": {"django": {"handlers": ["stderr"], "propagate": False}},
}

Application = Callable[..., Any]


def _without_body_on_head(application: Application) -> Application:
    """Django leaves this to the server, and waitress to the application."""

    def respond(environ: dict[str, Any], start_response: Callable[..., Any]) -> Any:
        body = application(environ, start_response)
        if environ["REQUEST_METHOD"] != "HEAD":
            return body
        body.close()
        return []

    return respond


def run(
    application: Application,
    *,
    host: str,
    port: int,
    max_request_bytes: int,
    on_ready: Callable[[str], None],
    url_prefix: str = "",
    proxy: str | None = None,
) -> None:
    """Serve until interrupted. Only a `proxy` at that address is believed about a request's scheme and client."""
    from waitress.server import create_server

    # A queue is how a burst of requests is meant to be absorbed, and not worth a warning for each.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    forwarding = {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"} if proxy else {}
    try:
        server = create_server(
            _without_body_on_head(application),
            host=host,
            port=port,
            url_prefix=url_prefix,
            threads=4,
            connection_limit=900,
            asyncore_use_poll=True,
            max_request_body_size=max_request_bytes,
            max_request_header_size=32_768,
            ident="keyquorum",
            **forwarding,
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise UsageError(f"Cannot listen on {host}, port {port}: {cause}. Give another --host or --port.") from error
    # A host name with several addresses gets a server for each.
    address, bound_port = (
        getattr(server, "effective_listen", None) or [(server.effective_host, server.effective_port)]
    )[0]
    on_ready(f"http://{f'[{address}]' if ':' in address else address}:{bound_port}")
    server.run()
