"""Extracting keyphrases."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from keyquorum.api.files import DocumentsLike, as_documents
from keyquorum.documents import Document
from keyquorum.errors import DataError, UsageError
from keyquorum.extraction.background import Background, topic_model
from keyquorum.extraction.default import STYLES
from keyquorum.extraction.methods import make_method
from keyquorum.extraction.model import Model
from keyquorum.extraction.pipeline import Pipeline, Top
from keyquorum.extraction.scoring import Scorer
from keyquorum.extraction.vocabulary import Vocabulary
from keyquorum.files import PathLike
from keyquorum.keyphrases import Keyphrase
from keyquorum.parallel import ordered_map
from keyquorum.runs import Ranking, Run
from keyquorum.text.batches import Batch, batches, with_languages
from keyquorum.text.languages import stated_language

if TYPE_CHECKING:
    from keyquorum.training.report import TrainingReport


class Extractor:
    """Ranks the keyphrases of documents with a method or a trained `model`. It keeps no state between calls.

    `lang` overrides each document's own language, which is otherwise detected. `top` is a number, or "auto" to let a
    model choose. `style` tilts the default model toward short "tags" or whole "terms". `candidates` is a named or tag
    pattern, and no phrase contains anything in `block`. `diversity`, from 0 to 1, demotes phrases that share words with
    better ones. `vocabulary` is a file, a list of terms or a dict of their variants, which `vocabulary_mode` says to
    "restrict" the phrases to or to "favour". `explain` adds reasons to each phrase's `extra`. `fallback` accepts
    languages that have no tagger. `window`, `damping` and `per_topic` are settings of the graph methods.
    """

    report: "TrainingReport | None" = None
    """On the result of `train`, how well it did in cross-validation."""

    def __init__(
        self,
        method: str = "default",
        *,
        model: PathLike | Model | None = None,
        lang: str | None = None,
        top: Top = 10,
        background: PathLike | Background | None = None,
        style: str | None = None,
        candidates: str | None = None,
        block: Iterable[str] = (),
        diversity: float | None = None,
        vocabulary: PathLike | Iterable[str] | None = None,
        vocabulary_mode: str = "restrict",
        explain: bool = False,
        fallback: bool = False,
        window: int | None = None,
        damping: float | None = None,
        per_topic: bool = False,
    ) -> None:
        method = str(method).lower()
        settings = {"window": window, "damping": damping, "per_topic": per_topic or None}
        scorer = _scorer(method, model, {name: value for name, value in settings.items() if value is not None})
        if style is not None and (scorer is not None or style not in STYLES):
            raise UsageError(f"Only the default model has styles, and they are: {', '.join(STYLES)}.")
        self.name = method if model is None else "trained" if isinstance(model, Model) else Path(model).stem
        self.lang = stated_language(lang, fallback=fallback)
        self._fallback = fallback
        self._pipeline = Pipeline(
            scorer=scorer,
            top=top,
            style=style or "balanced",
            pattern=candidates,
            diversity=diversity,
            block=(block,) if isinstance(block, str) else tuple(block),
            background=as_background(background),
            vocabulary=_vocabulary(vocabulary, vocabulary_mode),
            explain=explain,
        )
        if isinstance(scorer, Model):
            scorer.check_background(self._pipeline.background)
        if method == "topical-pagerank":
            topic_model(self._pipeline.background, "Topical PageRank")

    def __repr__(self) -> str:
        return f"Extractor({self.name!r}, lang={self.lang!r}, top={self._pipeline.top!r})"

    def extract(self, text: str | Document, *, title: str | None = None, top: Top | None = None) -> list[Keyphrase]:
        """The keyphrases of one text, best first. For many, `pipe` is several times faster."""
        if not isinstance(text, str | Document):
            raise TypeError(f"Give a str or a Document, not {type(text).__name__}. For many texts, use Extractor.pipe.")
        document = Document(text) if isinstance(text, str) else text
        batch = list(self._with_languages([document if title is None else replace(document, title=title)], None))
        return self._with_top(top)(batch)[0]

    __call__ = extract

    def pipe(self, documents: DocumentsLike, *, top: Top | None = None, workers: int = 1) -> Iterator[list[Keyphrase]]:
        """The keyphrases of each Document, text or record, in order and in flat memory."""
        return (list(ranking.keyphrases) for _, ranking in self._rank(as_documents(documents), top, workers))

    def run(self, documents: DocumentsLike, *, top: Top | None = None, workers: int = 1) -> Run:
        """The results of `pipe` with their documents' ids, to evaluate or to write."""
        return Run(self.name, [ranking for _, ranking in self._rank(as_documents(documents), top, workers)])

    def save(self, path: PathLike) -> None:
        """Write a trained model, whole or not at all. Load it with `Extractor(model=path)`."""
        if not isinstance(self._pipeline.scorer, Model):
            raise UsageError(
                f"Only a trained extractor can be saved. Make this one again with Extractor({self.name!r})."
            )
        self._pipeline.scorer.save(path)

    def _with_top(self, top: Top | None) -> Pipeline:
        return self._pipeline if top is None else replace(self._pipeline, top=top)

    def _with_languages(
        self, documents: Iterable[Document], on_error: Callable[[DataError], None] | None
    ) -> Iterator[tuple[Document, str]]:
        scorer, background = self._pipeline.scorer, self._pipeline.background
        expected = scorer.lang if isinstance(scorer, Model) else background.lang if background else None
        return with_languages(documents, self.lang, on_error, expected, fallback=self._fallback)

    def _rank(
        self,
        documents: Iterable[Document],
        top: Top | None = None,
        workers: int = 1,
        on_error: Callable[[DataError], None] | None = None,
    ) -> Iterator[tuple[Document, Ranking]]:
        under_way: deque[Batch] = deque()

        def remembered() -> Iterator[Batch]:
            for batch in batches(self._with_languages(documents, on_error)):
                under_way.append(batch)
                yield batch

        for results in ordered_map(self._with_top(top), remembered(), workers):
            for (document, lang), phrases in zip(under_way.popleft(), results, strict=True):
                yield document, Ranking(document.id or "", phrases, lang=lang, system=self.name)


def _scorer(method: str, model: PathLike | Model | None, settings: dict[str, float | bool]) -> Scorer | None:
    if method != "default":
        if model is not None:
            raise UsageError("Give a method or a model, not both.")
        return make_method(method, **settings)
    if settings:
        raise UsageError(
            f"The {min(settings).replace('_', '-')} setting belongs to the graph methods. Choose a method."
        )
    if not isinstance(model, str | os.PathLike | Model | None):
        raise UsageError(
            "A model is given by its path. The result of train is an Extractor already: call it, or save it."
        )
    return model if model is None or isinstance(model, Model) else Model.load(model)


def _vocabulary(source: PathLike | Iterable[str] | None, mode: str) -> Vocabulary | None:
    if source is None:
        if mode != "restrict":
            raise UsageError("A vocabulary mode needs a vocabulary.")
        return None
    from keyquorum.formats.vocabularies import as_concepts, read_vocabulary

    return Vocabulary(read_vocabulary(source) if isinstance(source, str | os.PathLike) else as_concepts(source), mode)


def as_background(background: PathLike | Background | None) -> Background | None:
    if not isinstance(background, str | os.PathLike | Background | None):
        raise UsageError("A background is a path or a Background. Make one from texts with keyquorum.background.")
    return background if background is None or isinstance(background, Background) else Background.load(background)


def extract(
    text: str | Document, *, title: str | None = None, method: str = "default", **options: Any
) -> list[Keyphrase]:
    """The keyphrases of one text, best first. The options, such as `top` and `lang`, are those of `Extractor`."""
    return Extractor(method, **options).extract(text, title=title)
