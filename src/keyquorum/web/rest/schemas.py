"""What the API takes and gives. The OpenAPI document is made from these."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from pydantic_core import core_schema

from keyquorum.documents import MAX_CHARACTERS
from keyquorum.extraction.default import STYLES
from keyquorum.extraction.methods import METHODS
from keyquorum.text.languages import LANGUAGES

MAX_BODY_BYTES = 5_000_000
MAX_DOCUMENTS = 1000
MAX_LABEL_CHARACTERS = 10_000
MAX_TOP = 1000
# Explaining a phrase costs far more than finding it.
MAX_EXPLAINED = 10_000
DEFAULT_TOP = 10

_EXAMPLE = "Four tidal turbines now supply a third of the island's electricity, and diesel imports have halved."


def _one_of(*choices: str) -> GetPydanticSchema:
    """A Literal whose values come from a registry."""
    return GetPydanticSchema(lambda _type, _handler: core_schema.literal_schema(list(choices)))


Label = Annotated[str, Field(max_length=MAX_LABEL_CHARACTERS)]
Lang = Annotated[str, Field(max_length=35, examples=list(LANGUAGES))]


class Document(BaseModel):
    """Other keys are ignored, so a line of a collection can be sent as it is."""

    model_config = ConfigDict(strict=True)

    text: str = Field(max_length=MAX_CHARACTERS)
    title: Label | None = None
    id: Label | int | None = Field(None, description="Unique in the request. Default: the document's number from 1.")
    lang: Lang | None = Field(None, description="Default: detected.")


class ExtractionRequest(BaseModel):
    """An option that is null or left out has its default."""

    model_config = ConfigDict(
        strict=True, extra="forbid", json_schema_extra={"examples": [{"documents": [{"text": _EXAMPLE}], "top": 5}]}
    )

    documents: list[Document] = Field(max_length=MAX_DOCUMENTS)
    top: Annotated[int, Field(ge=1, le=MAX_TOP)] | Literal["auto"] | None = Field(
        None, description=f"How many phrases for each document, or auto to let a model choose. Default: {DEFAULT_TOP}."
    )
    lang: Lang | None = Field(None, description="The language of all documents. Default: their own, or detected.")
    method: Annotated[str, _one_of("default", *METHODS)] | None = Field(
        None, description="The default is the model that the server was started with, or else the shipped one."
    )
    style: Annotated[str, _one_of(*STYLES)] | None = Field(
        None, description="For the shipped model: short tags, balanced, or whole terms."
    )
    diversity: Annotated[float, Field(ge=0, le=1)] | None = Field(
        None, description="Demotes phrases that share words with better ones."
    )
    explain: bool | None = Field(None, description="Say why each phrase ranks where it does.")


class Span(BaseModel):
    """Code points (not bytes or UTF-16 units) of the title or text as sent. The end is exclusive."""

    field: Literal["title", "text"]
    start: int
    end: int


class Reason(BaseModel):
    reason: str
    effect: float


class Keyphrase(BaseModel):
    text: str = Field(description="One of its occurrences as written, with white space collapsed.")
    key: str = Field(description="The normalised form that its variants share, across documents too.")
    score: float
    spans: list[Span] = Field(description="One for each occurrence.")
    label: str | None = Field(None, description="The vocabulary's preferred label.")
    uri: str | None = Field(None, description="The vocabulary's URI for the concept.")
    explanation: list[Reason] | None = None


class Ranking(BaseModel):
    """A line of a run."""

    id: str
    lang: str
    system: str
    keyphrases: list[Keyphrase] = Field(description="Best first.")


class Extraction(BaseModel):
    results: list[Ranking] = Field(description="One for each document, in order.")
    warnings: list[str] | None = Field(None, description="Present only when there are any.")


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Problem(BaseModel):
    detail: str = Field(description="The cause and, where there is one, the fix.")


Json = dict[str, Any]
