"""A study's own and general backgrounds, and what stands in for one that was not given."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from keyquorum.documents import Document
from keyquorum.errors import DataError, KeyquorumWarning
from keyquorum.experiments.results import BackgroundUsed
from keyquorum.extraction.background import Background
from keyquorum.training.backgrounds import build_background

_MOST_TOPICS = 100
_DOCUMENTS_PER_TOPIC = 5
_MAKE_ONE = "keyquorum background TEXTS --topics 100 --output FILE"


@dataclass(frozen=True)
class Backgrounds:
    own: Background
    general: Background | None
    own_is_given: bool

    def described(self) -> dict[str, BackgroundUsed]:
        return {
            "own": _described(self.own, "given" if self.own_is_given else "collection"),
            "general": _described(self.general, "given") if self.general else BackgroundUsed(source="word frequencies"),
        }

    def notes(self) -> list[str]:
        notes = []
        if not self.own_is_given:
            notes.append(
                f"The own background was made from the collection's {self.own.document_count:,} texts, without their "
                f"keyphrases, and has {self.own.topic_count} topics. The paper's come from far more texts of the same "
                f"source. Give one as --background, made with: {_MAKE_ONE}"
            )
        if not self.general:
            notes.append(
                "There is no general background, so the general rows use general word frequencies, and those that "
                "need topics are empty. Give one as --general-background."
            )
        given = {"own": self.own if self.own_is_given else None, "general": self.general}
        return notes + [
            f"The {name} background has no topics, so the rows that need them are empty. Make one with: {_MAKE_ONE}"
            for name, background in given.items()
            if background and not background.topic_count
        ]


def _described(background: Background, source: str) -> BackgroundUsed:
    return BackgroundUsed(source=source, documents=background.document_count, topics=background.topic_count)


def check_languages(own: Background | None, general: Background | None, lang: str) -> None:
    for option, background in {"--background": own, "--general-background": general}.items():
        if background and background.lang != lang:
            raise DataError(f"The collection is in {lang!r}, but {option} was made from texts in {background.lang!r}.")


def background_of(documents: Sequence[Document], lang: str, *, seed: int, workers: int) -> Background:
    texts = [(document, lang) for document in documents]
    topics = min(max(len(texts) // _DOCUMENTS_PER_TOPIC, 2), _MOST_TOPICS)
    with warnings.catch_warnings():
        # The study's own note says how small it is.
        warnings.simplefilter("ignore", KeyquorumWarning)
        try:
            return build_background(texts, topics=topics, seed=seed, workers=workers)
        except DataError:
            # The texts have no words in common to make topics of.
            return build_background(texts, seed=seed, workers=workers)
