"""The rows of tables 5 and 6. A new one is a line in `plan_rows`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from keyquorum.extraction.background import Background
from keyquorum.extraction.features import PAPER, TFIDF, TOPICAL
from keyquorum.extraction.methods import METHODS, make_method
from keyquorum.extraction.pipeline import Pipeline
from keyquorum.training.learners import LEARNERS
from keyquorum.training.recipe import Recipe

NEEDS_TOPICS = "needs a background with topics"
_PAPER_METHODS = ("singlerank", "tfidf", "topical-pagerank")
_NAMES = {
    "singlerank": "SingleRank",
    "tfidf": "TF-IDF",
    "topical-pagerank": "Topical PageRank",
    "textrank": "TextRank",
    "topicrank": "TopicRank",
    "positionrank": "PositionRank",
    "multipartiterank": "MultipartiteRank",
}


@dataclass(frozen=True, kw_only=True)
class Row:
    """A method that needs no training has a `pipeline`, a model a `recipe`, and a user's own system neither."""

    key: str
    name: str
    background: str | None = None
    """"own" or "general"."""
    in_paper: bool = False
    pipeline: Pipeline | None = None
    recipe: Recipe | None = None
    missing: str | None = None
    """Why it cannot be run."""


def plan_rows(own: Background, general: Background | None, *, pattern: str, depth: int, seed: int) -> list[Row]:
    backgrounds = {None: None, "own": own, "general": general}

    def method(name: str, source: str | None = None) -> Row:
        in_paper, background = name in _PAPER_METHODS, backgrounds[source]
        return Row(
            key=name,
            name=_NAMES.get(name, name),
            background=source,
            in_paper=in_paper,
            pipeline=Pipeline(
                scorer=make_method(name), top=depth, pattern=pattern if in_paper else None, background=background
            ),
            missing=NEEDS_TOPICS if name == "topical-pagerank" and not _has_topics(background) else None,
        )

    def model(learner: str, source: str | None = None, *, topical: bool = False) -> Row:
        background = backgrounds[source]
        features = (*PAPER, *(TFIDF if source else ()), *(TOPICAL if topical else ()))
        return Row(
            key=learner + "+tfidf" * bool(source) + "+lda" * topical,
            name={"xgboost": "XGBoost", "svm": "SVM"}[learner] + " + TF-IDF" * bool(source) + ", LDA" * topical,
            background=source,
            in_paper=True,
            recipe=Recipe(learner=learner, features=features, pattern=pattern, background=background, seed=seed),
            missing=NEEDS_TOPICS if topical and not _has_topics(background) else None,
        )

    def with_stand_in(row: Row, learner: str) -> Iterator[Row]:
        yield row
        if row.missing:
            yield model(learner, row.background)

    with_general = [
        method("tfidf", "general"),
        method("topical-pagerank", "general"),
        *with_stand_in(model("xgboost", "general", topical=True), "xgboost"),
    ]
    kea = Recipe(learner="kea", pattern=LEARNERS["kea"].pattern, background=own, seed=seed)
    return [
        method("singlerank"),
        method("tfidf", "own"),
        method("topical-pagerank", "own"),
        model("xgboost"),
        model("xgboost", "own"),
        model("xgboost", "own", topical=True),
        *with_stand_in(model("svm", "own", topical=True), "svm"),
        *(replace(row, key=f"general/{row.key}") for row in with_general),
        *(method(name) for name in METHODS if name not in _PAPER_METHODS),
        Row(key="kea", name="KEA", background="own", recipe=kea),
        Row(key="default", name="Keyquorum's default model", pipeline=Pipeline(scorer=None, top=depth)),
        Row(key="trained", name="Keyquorum, trained", background="own", recipe=Recipe(background=own, seed=seed)),
    ]


def _has_topics(background: Background | None) -> bool:
    return bool(background and background.topic_count)


def fullest(learner: str, own: Background) -> str:
    """The key of the paper's model with all the features that the own background allows."""
    return f"{learner}+tfidf" + "+lda" * _has_topics(own)
