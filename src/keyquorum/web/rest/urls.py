"""The routes. Django's settings must hold the service and the API key before this is imported."""

import hashlib
import hmac

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from keyquorum.errors import KeyquorumError
from keyquorum.version import __version__
from keyquorum.web.rest import page, problems
from keyquorum.web.rest.problems import problem
from keyquorum.web.rest.schemas import (
    MAX_BODY_BYTES,
    MAX_DOCUMENTS,
    Extraction,
    ExtractionRequest,
    Health,
    Problem,
)
from keyquorum.web.rest.service import for_clients


class ApiKey(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> bool:
        # Digests are all of one length, so the time taken does not give away the key's.
        given, wanted = (hashlib.sha256(key.encode()).digest() for key in (token, settings.REST_API_KEY))
        return hmac.compare_digest(given, wanted)


api = NinjaAPI(
    title="Keyquorum",
    version=__version__,
    description=f"A request has at most {MAX_BODY_BYTES:,} bytes and {MAX_DOCUMENTS:,} documents.",
    # Swagger's page needs a CDN or inline scripts.
    docs_url=None,
    docs_decorator=require_safe,
)
_REFUSALS = (400, 401, 413, 422) if settings.REST_API_KEY else (400, 413, 422)


@api.post(
    "/v1/extract",
    operation_id="extract",
    summary="Rank the keyphrases of each document",
    auth=ApiKey() if settings.REST_API_KEY else None,
    response={200: Extraction, **dict.fromkeys(_REFUSALS, Problem)},
)
def extract(request: HttpRequest, body: ExtractionRequest) -> HttpResponse:
    return JsonResponse(settings.REST_SERVICE.extract(body))


@api.get("/health", operation_id="health", summary="Whether the server is up", response=Health)
def health(request: HttpRequest) -> Health:
    return Health(status="ok", version=__version__)


api.api_operation(["HEAD"], "/health", response=Health, include_in_schema=False)(health)


@api.exception_handler(AuthenticationError)
def _unauthorised(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    response = problem(401, 'The API key is missing or wrong. Send it as the header "Authorization: Bearer KEY".')
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(HttpError)
def _unparsed(request: HttpRequest, error: HttpError) -> HttpResponse:
    cause = "It is nested too deeply" if isinstance(error.__cause__, RecursionError) else error.__cause__ or error
    return problem(error.status_code, f"The body is not valid JSON in UTF-8. {cause}.")


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return problem(422, problems.describe_faults(error.errors))


@api.exception_handler(KeyquorumError)
def _unusable(request: HttpRequest, error: KeyquorumError) -> HttpResponse:
    return problem(422, for_clients(error))


urlpatterns = [path("", page.home), path("static/<name>", page.asset), path("", api.urls)]
handler400 = problems.bad_request
handler404 = problems.not_found
handler500 = problems.server_error
