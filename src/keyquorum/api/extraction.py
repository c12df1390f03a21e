"""Extracting keyphrases."""

from collections.abc import Iterator
from dataclasses import replace

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.extraction.methods import make_method
from keyquorum.extraction.pipeline import Pipeline
from keyquorum.keyphrases import Keyphrase
from keyquorum.runs import Ranking, Run
from keyquorum.text.batches import batches, with_languages


class Extractor:
    def __init__(self, method: str = "default", *, lang: str | None = None, top: int = 10) -> None:
        self.name, self.lang = method, lang
        self._pipeline = Pipeline(
            scorer=make_method("positionrank" if method == "default" else method), pattern="noun-phrases", top=top
        )

    def pipe(self, documents: DocumentsLike, top: int | None = None) -> Iterator[list[Keyphrase]]:
        return (list(ranking.keyphrases) for ranking in self.run(documents, top=top))

    def run(self, documents: DocumentsLike, top: int | None = None) -> Run:
        pipeline = replace(self._pipeline, top=top or self._pipeline.top)
        return Run(
            self.name,
            [
                Ranking(document.id or "", phrases, lang=code, system=self.name)
                for batch in batches(with_languages(as_documents(documents), self.lang))
                for (document, code), phrases in zip(batch, pipeline(batch), strict=True)
            ],
        )


def extract(text: str, *, top: int = 10, lang: str | None = None) -> list[Keyphrase]:
    return next(Extractor(lang=lang, top=top).pipe([text]))
