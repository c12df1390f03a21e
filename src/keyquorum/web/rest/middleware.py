"""What holds for every route."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from keyquorum.web.rest.problems import problem
from keyquorum.web.rest.schemas import MAX_BODY_BYTES

View = Callable[[HttpRequest], HttpResponse]

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def strict_headers(view: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = view(request)
        # Without a length, waitress closes the connection after each answer.
        for name, value in {**_HEADERS, "Content-Length": str(len(response.content))}.items():
            response[name] = value
        return response

    return respond


def json_refusals(view: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        # Waitress sets the length of a chunked body too.
        size = int(request.META.get("CONTENT_LENGTH") or 0)
        if size > MAX_BODY_BYTES:
            return problem(413, f"The body has {size:,} bytes; the limit is {MAX_BODY_BYTES:,}. Send smaller batches.")
        response = view(request)
        if response.status_code != 405:
            return response
        refusal = problem(405, f"This route does not take {request.method}. Use {response['Allow']}.")
        refusal["Allow"] = response["Allow"]
        return refusal

    return respond
