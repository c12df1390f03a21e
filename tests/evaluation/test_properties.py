from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import keyquorum as kq
from keyquorum import Document, Keyphrase, Opinion
from keyquorum.evaluation.matches import MATCHES, Credits

pytestmark = pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")

METRICS = ["p@3", "r@all", "f1@2", "f1@refs", "f1@tuned", "map", "map@2", "ndcg@3", "ndcg", "redundancy@3"]

words = st.sampled_from(["cat", "cats", "dog", "red", "wine", "!"])
phrases = st.lists(st.lists(words, min_size=1, max_size=3).map(" ".join), max_size=5)
samples = st.lists(st.tuples(st.lists(phrases, min_size=1, max_size=4), phrases, phrases), min_size=1, max_size=5)
options = st.fixed_dictionaries(
    {
        "match": st.sampled_from(sorted(MATCHES)),
        "average": st.sampled_from(["macro", "micro"]),
        "denominator": st.sampled_from(["k", "returned", "listed"]),
        "references": st.sampled_from(["all", "present", "absent"]),
        "quorum": st.sampled_from([1, 2, 0.5]),
        "gains": st.sampled_from(["votes", "order"]),
        "empty": st.just("zero"),
    }
)


def build(sample):
    documents = [
        Document("red wine cat", id=str(id), lang="en", opinions=[Opinion(str(at), it) for at, it in enumerate(panel)])
        for id, (panel, _, _) in enumerate(sample)
    ]
    runs = {
        name: {
            str(id): [Keyphrase(text, score=1 / rank) for rank, text in enumerate(row[column], start=1)]
            for id, row in enumerate(sample)
        }
        for name, column in (("x", 1), ("y", 2))
    }
    return documents, runs


def numbers(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(item, (*path, key))
    elif not isinstance(value, str):
        yield path, value


@given(samples, options)
def test_results_ignore_the_order_of_documents_and_annotators(sample, options):
    documents, runs = build(sample)
    turned = [replace(document, opinions=document.opinions[::-1]) for document in documents[::-1]]
    first, second = (kq.evaluate(each, runs, metrics=METRICS, resamples=40, **options) for each in (documents, turned))
    assert dict(numbers(first.to_dict())) == approx(dict(numbers(second.to_dict())), abs=1e-9)


@given(samples, options)
def test_scores_stay_within_0_and_1_and_every_format_renders(sample, options):
    result = kq.evaluate(*build(sample), metrics=METRICS, resamples=20, **options)
    for system in [*result.systems, *([result.human.annotators, *result.human.systems] if result.human else [])]:
        found = system.to_dict()
        values = numbers([found["pooled"], found["per_annotator"], found["per_annotator_sd"], found["intervals"]])
        assert all(value is None or 0 <= value <= 1 for _, value in values)
    for format in ("json", "table", "html"):
        assert "nan" not in result.render(format).lower().split()


@given(samples, options)
def test_a_run_against_itself_is_never_significant(sample, options):
    documents, runs = build(sample)
    result = kq.evaluate(documents, {"x": runs["x"], "again": runs["x"]}, metrics=METRICS, resamples=50, **options)
    assert result.comparisons
    assert all((test.p_value, test.wins, test.losses) == (1, 0, 0) for test in result.comparisons)


@given(samples, st.sampled_from(["approximate", "r-precision", "modified-r-precision", "rouge-1", "chrf"]))
def test_a_graded_match_never_gives_less_than_stems(sample, match):
    documents, runs = build(sample)
    stem, graded = (kq.evaluate(documents, runs, match=name, resamples=0)["x"] for name in ("stem", match))
    assert graded.pooled["f1@5"] >= stem.pooled["f1@5"] - 1e-12


@given(phrases, phrases, st.sampled_from(["approximate", "r-precision", "modified-r-precision", "rouge-1", "chrf"]))
def test_graded_recall_ignores_order_and_padded_variants_and_grows_with_the_run(opinion, run, match):
    documents, _ = build([([[*opinion, "red wine"]], [], [])])
    padded = [f"{phrase} xyz xyz" for phrase in run]
    runs = {"run": run, "turned": run[::-1], "padded": padded + run, "part": run[1:]}
    result = kq.evaluate(
        documents, {name: {"0": each} for name, each in runs.items()}, metrics="recall", match=match, resamples=0
    )
    recall = {system.name: system.pooled["recall"] for system in result.systems}
    assert recall["turned"] == approx(recall["run"])
    assert recall["part"] <= recall["run"] + 1e-12
    # Padding moves the head, which the modified R-precision weighs.
    assert match == "modified-r-precision" or recall["padded"] == approx(recall["run"])


@given(phrases, st.sampled_from(["stem", "approximate", "rouge-1", "chrf"]))
def test_an_opinion_as_a_run_is_perfect(opinion, match):
    opinion = [*opinion, "dog"]
    documents, _ = build([([opinion], [], [])])
    metrics = ["f1@all", "map", "ndcg"]
    result = kq.evaluate(documents, {"x": {"0": opinion}}, metrics=metrics, match=match, gains="order", resamples=0)
    assert result["x"].pooled == approx(dict.fromkeys(metrics, 1))


class Generous:
    """Reads each case whole and credits the two sides apart, as a learned match does."""

    stemmed = True

    def credit(self, cases):
        earned = [float(phrase.text in case.document.text) for case in cases for phrase in case.phrases]
        first_references = cases.references.offsets[cases.phrases.owners]
        return Credits(np.array(earned), np.full(len(cases.references.rows), 0.5), first_references)


def test_a_match_may_read_the_document_and_credit_each_side_apart(monkeypatch):
    monkeypatch.setitem(MATCHES, "generous", Generous())
    documents, runs = build([([["dog"]], ["red", "wine", "eel", "cat"], [])])
    result = kq.evaluate(documents, runs, metrics=["p@4", "r@4", "ndcg", "map"], match="generous")
    assert result["x"].pooled == {"p@4": 0.75, "r@4": 0.5, "ndcg": 1, "map": 1}
