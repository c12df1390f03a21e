"""Answering extraction requests with files that were loaded once."""

import re
import threading
import warnings
from dataclasses import replace

from keyquorum.api.extraction import Extractor
from keyquorum.errors import KeyquorumWarning, UsageError
from keyquorum.extraction.methods import METHODS
from keyquorum.extraction.model import Model
from keyquorum.text.languages import LANGUAGES
from keyquorum.web.rest.schemas import DEFAULT_TOP, MAX_EXPLAINED, ExtractionRequest, Json

_LANG_OPTION = re.compile(r"--lang( \(in Python, lang=\))?")
_FALLBACK_ADVICE = re.compile(r" `extract --fallback`[^.]*\.")


def for_clients(message: object) -> str:
    """The library's messages name command-line options, which a client does not have."""
    return _FALLBACK_ADVICE.sub("", _LANG_OPTION.sub('"lang"', str(message)))


class Service:
    """Lends the model, background and vocabulary of `extractor` to each request."""

    def __init__(self, extractor: Extractor) -> None:
        pipeline = extractor._pipeline
        self.name = extractor.name
        self.model = pipeline.scorer if isinstance(pipeline.scorer, Model) else None
        self._background = pipeline.background
        self._vocabulary = pipeline.vocabulary
        # Stemmers, the taggers' caches and the warning filters are not safe to share between threads.
        self._turn = threading.Lock()

    @property
    def languages(self) -> list[str]:
        own = (self.model and self.model.lang) or (self._background and self._background.lang)
        return [own] if own else list(LANGUAGES)

    @property
    def methods(self) -> list[str]:
        has_topics = self._background is not None and self._background._topics is not None
        return [name for name in METHODS if has_topics or name != "topical-pagerank"]

    def extract(self, request: ExtractionRequest) -> Json:
        _check_cost(request)
        extractor = self._extractor(request)
        records = [document.model_dump() for document in request.documents]
        with self._turn, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", KeyquorumWarning)
            run = extractor.run(records)
        answer: Json = {"results": [ranking.to_dict() for ranking in run]}
        if remarks := [for_clients(item.message) for item in caught if item.category is KeyquorumWarning]:
            answer["warnings"] = remarks
        return answer

    def _extractor(self, request: ExtractionRequest) -> Extractor:
        method = request.method or "default"
        extractor = Extractor(
            method,
            model=self.model if method == "default" else None,
            background=self._background,
            lang=request.lang or None,
            top=request.top or DEFAULT_TOP,
            style=request.style,
            diversity=request.diversity,
            explain=bool(request.explain),
        )
        extractor.name = self.name if method == "default" else method
        # A vocabulary keeps its index, which takes far longer to build than a request to answer.
        extractor._pipeline = replace(extractor._pipeline, vocabulary=self._vocabulary)
        return extractor


def _check_cost(request: ExtractionRequest) -> None:
    phrases = len(request.documents) * (request.top if isinstance(request.top, int) else DEFAULT_TOP)
    if request.explain and phrases > MAX_EXPLAINED:
        raise UsageError(
            f"This asks to explain {phrases:,} phrases; the limit is {MAX_EXPLAINED:,}. "
            'Lower "top", or send fewer documents.'
        )
