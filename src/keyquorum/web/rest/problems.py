"""Every refusal as JSON: `{"detail": "the cause and the fix"}`."""

from collections.abc import Sequence

from django.http import HttpRequest, JsonResponse

from keyquorum.formats.fields import shown
from keyquorum.web.rest.schemas import Document, ExtractionRequest, Json

_FAULTS_SHOWN = 5
_SHAPE = 'The body must be a JSON object such as {"documents": [{"text": "Your text"}], "top": 5}.'
_WORDING = {
    "missing": "This key is required",
    "extra_forbidden": f"Unknown key. The keys are: {', '.join(ExtractionRequest.model_fields)}",
    "model_type": 'Input should be an object such as {"text": "Your text"}',
    "model_attributes_type": 'Input should be an object such as {"text": "Your text"}',
    "string_unicode": "The text has half of a surrogate pair, as when an emoji was cut in two",
}


def problem(status: int, detail: str) -> JsonResponse:
    return JsonResponse({"detail": detail}, status=status)


def describe_faults(errors: Sequence[Json]) -> str:
    """Pydantic's errors as sentences, one for each place in the body."""
    faults: dict[str, list[str]] = {}
    for error in errors:
        # The location starts with "body" and the name of the view's argument.
        faults.setdefault(_place(error["loc"][2:]), []).append(_WORDING.get(error["type"]) or error["msg"])
    if "" in faults:
        return _SHAPE
    sentences = [f"{place}: {_either(messages)}." for place, messages in faults.items()]
    more = [f"There are {len(sentences) - _FAULTS_SHOWN:,} more."] if len(sentences) > _FAULTS_SHOWN else []
    return " ".join(sentences[:_FAULTS_SHOWN] + more)


def _place(location: Sequence[str | int]) -> str:
    """Such as documents[2].text, without the name of a union's branch that may follow."""
    match location:
        case ["documents", int(index), str(key), *_] if key in Document.model_fields:
            return f"documents[{index}].{key}"
        case ["documents", int(index), *_]:
            return f"documents[{index}]"
        case [key, *_]:
            return str(key) if key in ExtractionRequest.model_fields else shown(key)
    return ""


def _either(messages: Sequence[str]) -> str:
    return ", or ".join([messages[0], *(message.removeprefix("Input should be ") for message in messages[1:])])


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    return problem(400, "The request is malformed.")


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return problem(404, "There is no such route. The routes are POST /v1/extract, GET /health and GET /openapi.json.")


def server_error(request: HttpRequest) -> JsonResponse:
    return problem(500, "The server failed on this request. Its log has the details.")
