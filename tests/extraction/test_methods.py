"""The batched methods against plain, slow statements of their papers."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import keyquorum as kq
from keyquorum.extraction.background import topic_model
from keyquorum.extraction.clusters import cluster
from keyquorum.extraction.methods import make_method
from keyquorum.extraction.topics import DocumentTopics
from keyquorum.extraction.words import DocumentWords
from keyquorum.text.analysis import analyse
from keyquorum.text.languages import LANGUAGES


@pytest.fixture(scope="module")
def words(example_texts):
    return DocumentWords(analyse([kq.Document(" ".join(example_texts["en"]))], LANGUAGES["en"]))


@pytest.fixture(scope="module")
def background(example_texts):
    return kq.background(example_texts["en"] * 10, topics=4)


def exact_pagerank(words, window, damping, preference, weighted=True):
    edges = np.zeros((len(words), len(words)))
    for (here, one), (there, other) in combinations(zip(words.tokens, words.of_token, strict=True), 2):
        if there - here < window and one != other:
            edges[one, other] = edges[other, one] = edges[one, other] * weighted + 1
    followed = edges / np.maximum(edges.sum(axis=0), 1)
    return np.linalg.solve(np.eye(len(words)) - damping * followed, (1 - damping) * preference / preference.sum())


def test_textrank_singlerank_and_positionrank(words):
    uniform = np.ones(len(words))
    early = np.array([sum(1 / (words.tokens[words.of_token == word] + 1)) for word in range(len(words))])
    expected = {
        "textrank": exact_pagerank(words, 2, 0.85, uniform, weighted=False),
        "singlerank": exact_pagerank(words, 10, 0.85, uniform),
        "positionrank": exact_pagerank(words, 10, 0.85, early),
    }
    for name, ranks in expected.items():
        assert make_method(name).rank_words(words, None) == pytest.approx(ranks, rel=0.01)


def test_topical_pagerank(words, background):
    model = topic_model(background, "")
    mixture = DocumentTopics(model, words).mixture[0]
    word_given_topic = np.zeros((len(words), model.topic_count))
    for word, word_hash in enumerate(words.hash):
        for row in np.flatnonzero(model.hashes == word_hash):
            entries = slice(*model.offsets[row : row + 2])
            word_given_topic[word, model.topics[entries]] = model.probabilities[entries]

    per_topic = sum(
        share * exact_pagerank(words, 10, 0.7, preference)
        for share, preference in zip(mixture, word_given_topic.T, strict=True)
        if preference.any()
    )
    cosine = word_given_topic @ mixture / np.maximum(np.linalg.norm(word_given_topic, axis=1), 1e-30)
    for settings, expected in (({"per_topic": True}, per_topic), ({}, exact_pagerank(words, 10, 0.7, cosine))):
        ranks = make_method("topical-pagerank", **settings).rank_words(words, background)
        assert ranks == pytest.approx(expected, rel=0.01)


@given(st.integers(0, 10_000), st.integers(2, 12))
def test_clusters_are_those_of_average_linkage(seed, size):
    similarity = squareform(np.random.default_rng(seed).random(size * (size - 1) // 2) ** 3)
    expected = fcluster(linkage(1 - squareform(similarity), "average"), 0.75, "distance")
    found = cluster(similarity)
    assert ((found[:, None] == found) == (expected[:, None] == expected)).all()


def test_topicrank_gives_one_phrase_for_each_topic():
    text = "A flood barrier protects the town. The steel flood barrier is tall. The town likes the barrier."
    assert {phrase.text for phrase in kq.extract(text, method="topicrank")} == {"flood barrier", "town"}
    assert len(kq.extract(text, method="multipartiterank")) == 4


def test_tfidf_follows_the_background():
    text = "The harbour is near the zeppelin."
    background = kq.background(["The zeppelin is here."] * 59 + [text], lang="en")
    assert kq.extract(text, method="tfidf", lang="en")[0].text == "zeppelin"
    harbour, zeppelin = kq.extract(text, method="tfidf", lang="en", background=background)
    assert (harbour.score, zeppelin.score) == pytest.approx((np.log(61), np.log(61 / 60)))


@pytest.mark.parametrize(
    ("method", "least"),
    [
        ("tfidf", 27.1),
        ("singlerank", 25.6),
        ("topicrank", 25.4),
        ("positionrank", 28.4),
        ("multipartiterank", 27.2),
        ("default", 35),
    ],
)
def test_quality_on_real_collections(data, method, least):
    names = ("inspec-dev", "semeval2017-dev", "duc2001", "wikinews-fr")
    results = [
        kq.evaluate(data / "evaluation" / f"{name}.jsonl.gz", kq.Extractor(method), metrics="f1@10", resamples=0)
        for name in names
    ]
    assert 100 * np.mean([result.systems[0].pooled["f1@10"] for result in results]) >= least
