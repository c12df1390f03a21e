from math import log2
from statistics import mean, stdev

import numpy as np
import pytest
from pytest import approx

import keyquorum as kq
from keyquorum import Document, Keyphrase, Opinion, Ranking, Run
from keyquorum.evaluation.scorer import Scorer
from keyquorum.evaluation.settings import Settings

RUN = {"a": ["rocket", "Rockets", "fuel", "orbits", "pad"], "b": ["descent", "neural network"]}


def scores(documents, run, metric, **options):
    return kq.evaluate(documents, {"x": run}, metrics=metric, resamples=0, **options)["x"]


def single(references, phrases, metric, **options):
    document = Document("", id="d", lang="en", opinions=[Opinion("ann", references)])
    return scores([document], {"d": phrases}, metric, **options).pooled[metric]


@pytest.mark.parametrize(
    ("metric", "options", "expected"),
    [
        ("precision@3", {}, mean([2 / 3, 1 / 3])),
        ("P@3", {"denominator": "returned"}, mean([2 / 3, 1 / 2])),
        ("p@all", {"denominator": "listed"}, mean([2 / 5, 1 / 2])),
        ("recall@3", {}, mean([2 / 5, 1 / 2])),
        ("recall@3", {"average": "micro"}, 3 / 7),
        ("f1@3", {}, mean([4 / 8, 2 / 5])),
        ("f1@3", {"average": "micro"}, 6 / 13),
        ("f1@all", {}, mean([4 / 9, 2 / 4])),
        ("f1@refs", {}, mean([2 / 5, 1 / 2])),
        ("recall@all", {"match": "exact"}, mean([2 / 6, 1 / 3])),
        ("recall@all", {"quorum": 2}, 1),
        ("precision@all", {"quorum": 1.0}, mean([1 / 4, 1 / 2])),
        ("precision@all", {"quorum": 3}, 1 / 4),
        ("precision@all", {"quorum": 3, "empty": "zero"}, 1 / 8),
        ("recall@all", {"references": "present"}, mean([2 / 4, 1 / 2])),
        ("map", {}, mean([(1 + 2 / 3) / 5, 1 / 2 / 2])),
        ("map@1", {}, mean([1, 0])),
        ("ndcg@3", {}, mean([(3 + 2 / 2) / (3 + 2 / log2(3) + 1 / 2), (2 / log2(3)) / (2 + 1 / log2(3))])),
        ("redundancy@5", {}, mean([1 / 5, 0])),
    ],
)
def test_pooled_scores(panel, metric, options, expected):
    assert scores(panel, RUN, metric, **options).pooled[metric.lower()] == approx(expected)


def test_per_annotator_mean_and_deviation(panel):
    first, second = [4 / 5, 2 / 6, 4 / 6], [2 / 4, 2 / 5]
    found = scores(panel, RUN, "f1@3")
    assert found.per_annotator["f1@3"] == approx(mean([mean(first), mean(second)]))
    assert found.per_annotator_sd["f1@3"] == approx(mean([stdev(first), stdev(second)]))


def test_absent_references_meet_only_absent_phrases(panel):
    run = {"a": ["rocket", "orbit", "space travel"], "b": ["gradient"]}
    result = kq.evaluate(panel, {"x": run}, metrics="f1@1", references="absent")
    assert result["x"].pooled["f1@1"] == 1
    assert result.scored == {"pooled": 1, "per_annotator": 1}
    assert "Left out 1 document with no references" in str(result)


def test_a_phrase_is_present_only_as_whole_words_of_one_field():
    document = Document("cartoon network", title="The ocean", id="d", lang="en")
    document = Document(**{**document.to_dict(), "opinions": [Opinion("ann", ["art", "ocean cartoon", "networks"])]})
    assert scores([document], {"d": ["network"]}, "recall@all", references="present").pooled["recall@all"] == 1


def test_listed_denominators_count_repeats_on_both_sides():
    assert single(["cat", "cats", "dog"], ["cat", "Cats", "eel"], "f1@10", preset="termith") == approx(2 / 6)


def test_gains_from_weights_and_order():
    weighted = [Keyphrase("cat", score=1), Keyphrase("dog", score=4)]
    assert single(weighted, ["cat"], "ndcg@1", gains="weights") == approx(1 / 4)
    assert single(weighted, ["dog"], "ndcg@1", gains="order") == approx(1 / 2)
    assert single(weighted, ["big dog"], "ndcg@1", gains="weights", match="r-precision") == approx(1 / 2)
    with pytest.raises(kq.DataError, match="'cat' has none"):
        single(["cat"], ["cat"], "ndcg", gains="weights")


@pytest.mark.parametrize(
    ("match", "phrase", "expected"),
    [
        ("exact", "Red Wine-Cellars", 1),
        ("exact", "red wine cellar", 0),
        ("stem", "red wine cellar", 1),
        ("approximate", "old red wine cellar", 1),
        ("approximate", "wine cellar", 0),
        ("r-precision", "red wine", 2 / 3),
        ("modified-r-precision", "red wine", 5 / 11),
        ("modified-r-precision", "wine cellar", 9 / 11),
        ("rouge-1", "wine wine", 2 / 5),
        ("chrf", "wine", 2 * 9 / (9 + 42)),
        ("chrf", "wine wine", 2 * 9 / (24 + 42)),
        ("chrf", "poem", 0),
    ],
)
def test_matches(match, phrase, expected):
    assert single(["red wine cellars"], [phrase], "precision@1", match=match) == approx(expected)


@pytest.mark.parametrize("match", ["approximate", "r-precision", "modified-r-precision", "rouge-1", "chrf"])
@pytest.mark.parametrize("metric", ["recall@5", "f1@5", "precision@5", "ndcg@5", "map"])
def test_variants_of_one_phrase_gain_nothing(match, metric):
    references = ["neural network", "social network", "neural coding"]
    variants = ["neural network", "deep neural network", "neural network model", "a neural network"]
    assert single(references, variants, metric, match=match) == single(references, variants[:1], metric, match=match)


@pytest.mark.parametrize("match", ["approximate", "r-precision", "modified-r-precision", "rouge-1", "chrf"])
@pytest.mark.parametrize("step", [1, -1])
def test_padding_does_not_turn_a_variant_to_another_reference(match, step):
    references = ["wine", "red wine", "wine trade", "old red wine cellar doors", "old wine trade fair"]
    variants = [" ".join(["red wine", *["xyz"] * extra]) for extra in range(9)]
    assert single(references, variants[::step], "recall@all", match=match) == approx(1 / 5)


def test_a_phrase_stands_for_the_reference_with_its_head():
    references = ["grid architecture", "cloud computing"]
    assert single(references, ["grid computing"], "precision@1", match="modified-r-precision") == approx(2 / 3)


def test_a_near_miss_does_not_use_up_the_reference_of_a_later_hit():
    assert single(["neural network"], ["network", "neural network"], "recall@2", match="rouge-1") == approx(1)


def scored_run(generator, documents):
    return Run(
        "x",
        [
            Ranking(
                document.id,
                [
                    Keyphrase(f"w{word}", score=float(score))
                    for word, score in zip(
                        generator.permutation(12)[:6], sorted(generator.integers(20, size=6), reverse=True), strict=True
                    )
                ],
            )
            for document in documents
        ],
    )


@pytest.mark.parametrize("average", ["macro", "micro"])
@pytest.mark.parametrize("scenario", ["pooled", "per_annotator"])
def test_the_tuned_threshold_is_the_best_of_all(average, scenario):
    generator = np.random.default_rng(1)
    documents = [
        Document(
            "",
            id=str(number),
            lang="en",
            opinions=[
                Opinion(str(who), [f"w{word}" for word in generator.integers(12, size=3)])
                for who in range(1 + number % 3)
            ],
        )
        for number in range(15)
    ]
    run, scorer = scored_run(generator, documents), Scorer(documents, Settings(average=average))
    tuned = scorer.tally(run, "f1@tuned", scenario).threshold
    best = max(scorer.score(run, f"f1@score={lowest}", scenario) for lowest in range(20))
    assert scorer.score(run, f"f1@score={tuned}", scenario) == approx(best)


def test_a_document_never_tunes_its_own_threshold():
    documents = [Document("", id=id, lang="en", opinions=[Opinion("ann", ["cat"])]) for id in "ab"]
    run = {
        "a": [Keyphrase("cat", score=0.9), Keyphrase("dog", score=0.8)],
        "b": [Keyphrase("cat", score=0.2), Keyphrase("dog", score=0.1)],
    }
    assert scores(documents, run, "f1@tuned").pooled["f1@tuned"] == approx(mean([2 / 3, 0]))


@pytest.mark.parametrize(
    ("phrases", "reason"),
    [(["rocket", "fuel"], "no scores"), ([Keyphrase("rocket", score=0.1), Keyphrase("fuel", score=0.2)], "rise")],
)
def test_a_threshold_needs_scores_where_higher_is_better(panel, phrases, reason):
    with pytest.warns(kq.KeyquorumWarning, match=reason):
        assert scores(panel, {"a": phrases, "b": []}, "f1@tuned").pooled["f1@tuned"] is None


def test_the_human_row(panel):
    human = kq.evaluate(panel, {"x": RUN}, resamples=0).human
    assert human.annotators.pooled["precision"] == approx(mean([mean([1, 1 / 3, 2 / 3]), mean([1, 1 / 2])]))
    assert human.annotators.per_annotator["f1"] == approx(mean([mean([2 / 5, 4 / 5, 2 / 6]), 2 / 3]))
    # The system gives 2, 3 and 3 phrases on the first document, and 1 and 2 on the second.
    assert human.systems[0].pooled["precision"] == approx(mean([mean([1 / 2, 2 / 3, 2 / 3]), mean([0, 1 / 2])]))


@pytest.mark.parametrize("name", ["f2@5", "f1@0", "f1@", "f1@-1", "f1@five", "f1@score=nan", "f1@" + "9" * 30])
def test_unknown_metrics(panel, name):
    with pytest.raises(kq.UsageError, match="no metric"):
        scores(panel, RUN, name)
