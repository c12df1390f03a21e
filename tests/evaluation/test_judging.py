import json
import random
from dataclasses import replace
from functools import partial

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import kendalltau, spearmanr
from sklearn.metrics import cohen_kappa_score

import keyquorum as kq
from keyquorum import Appropriateness, Document, JudgedRun, Judgement, Keyphrase, Opinion, Silence
from keyquorum.evaluation.judging import ranks

pytestmark = pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning", "ignore:An input array is constant")


def run(system, *scores, silence=None):
    """`scores` has a mapping of phrases to scores for each judge."""
    missed = tuple(Silence(reference=text, score=score) for text, score in (silence or {}).items())
    judgements = tuple(
        Judgement(
            judge=f"j{number}",
            appropriateness=tuple(Appropriateness(phrase=text, score=score) for text, score in own.items()),
            silence=missed,
        )
        for number, own in enumerate(scores)
    )
    return JudgedRun(system=system, keyphrases=tuple(map(Keyphrase, scores[0])), judgements=judgements)


def document(id, *runs, group=None):
    opinions = [Opinion("a", ["eau", "sel"])]
    return Document(
        "L'eau, le sel, le fer et le zinc.", id=str(id), lang="fr", group=group, opinions=opinions, runs=runs
    )


def collection(size=24, judges=1):
    draw = random.Random(1)

    def drawn(system):
        phrases = draw.sample(["eau", "sel", "fer", "zinc", "eau douce"], 3)
        scores = [{text: draw.randint(text in ("eau", "sel"), 2) for text in phrases} for _ in range(judges)]
        return run(
            system, *scores, silence={text: 0 if text in phrases else draw.randint(0, 2) for text in ("eau", "sel")}
        )

    return [document(number, *map(drawn, "xyz"), group="ab"[number % 2]) for number in range(size)]


def test_shares_pool_the_scores_and_reversals_are_found():
    first = run("literal", {"eau": 1, "fer": 0}, silence={"eau": 0, "sel": 2})
    [judgement] = first.judgements
    redundant = (replace(judgement.appropriateness[0], redundant=True), judgement.appropriateness[1])
    first = replace(first, judgements=(replace(judgement, appropriateness=redundant),))
    documents = [
        document(1, first, run("free", {"zinc": 2})),
        document(2, run("literal", {"sel": 2, "fer": 1, "zinc": 1}, silence={"eau": 1, "sel": 0})),
        document(3),
    ]
    result = kq.judgements(documents)
    free, literal = result.groups
    assert literal.appropriateness == {"2": 0.2, "1": 0.4, "1_redundant": 0.2, "0": 0.2}
    assert literal.silence == {"2": 0.25, "1": 0.25, "0": 0.5}
    assert (literal.f1, literal.intervals.appropriateness["0"]) == (approx(4 / 9), (0, 0.5))
    assert (free.documents, free.f1, free.silence["2"]) == (1, 0, None)
    [reversal] = result.reversals
    assert (reversal.f1_prefers, reversal.judges_prefer, reversal.judges_lead) == ("literal", "free", 0.75)
    assert "1 document with no judgement" in result.warnings[0]


def test_agreement_between_judges_matches_other_libraries():
    documents = collection(judges=3)
    scores = [
        [entry.score for each in documents for own in each.runs for entry in own.judgements[judge].appropriateness]
        for judge in range(3)
    ]
    found = kq.judgements(documents, resamples=100).agreement[0]
    assert found.alpha == approx(krippendorff.alpha(scores, level_of_measurement="ordinal"))
    assert found.alpha_interval[0] < found.alpha < found.alpha_interval[1]
    assert found.pairs[0].kappa == approx(cohen_kappa_score(scores[0], scores[1], weights="quadratic"))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2), st.integers(1, 3)), min_size=2, max_size=20))
def test_weighted_correlations_are_scipys_on_repeated_items(rows):
    x, y, counts = np.array(rows).T
    repeated, weights = (x.repeat(counts), y.repeat(counts)), counts[:, None] * 1.0
    assert ranks.spearman(x, y, np.arange(len(x)), weights)[0] == approx(spearmanr(*repeated)[0], nan_ok=True)
    assert ranks.kendall(x, y, weights)[0] == approx(kendalltau(*repeated)[0], nan_ok=True)


def test_spearman_with_many_distinct_values():
    x, y = np.random.default_rng(0).random((2, 3000))
    assert ranks.spearman(x, x + y, np.arange(3000), np.ones((3000, 2))) == approx([spearmanr(x, x + y)[0]] * 2)


def test_phrases_are_pooled_and_runs_compared_within_groups():
    documents = collection()
    pairs = [
        (each.group, [(entry.phrase in ("eau", "sel"), entry.score) for entry in own.judgements[0].appropriateness])
        for each in documents
        for own in each.runs
    ]
    result = kq.correlate(documents, resamples=200)
    found = result["stem"].appropriateness
    assert found.phrase_spearman == approx(spearmanr([pair for _, own in pairs for pair in own])[0])
    means = [np.array([np.mean(own, axis=0) for group, own in pairs if group == name]).T for name in "ab"]
    assert found.run_kendall == approx(np.mean([kendalltau(*each)[0] for each in means]))
    assert found.intervals["run_kendall"][0] < found.run_kendall < found.intervals["run_kendall"][1]
    assert result["stem"].silence.phrase_spearman > 0.5
    assert result["judged"].silence.phrase_spearman > 0.5
    same = next(test for test in result.comparisons if (test.metric, test.other) == ("exact", "stem"))
    assert (same.difference, same.p_value) == (0, 1)


def test_results_ignore_the_order_of_documents():
    documents = collection(judges=2)
    for measure in (kq.judgements, partial(kq.correlate, metrics=["stem", "f1"])):
        assert measure(documents, resamples=20).to_dict() == measure(documents[::-1], resamples=20).to_dict()


def test_lost_ranks_are_a_warning_only_for_a_metric_that_was_asked_for():
    documents = collection(4)
    documents[0] = replace(documents[0], runs=[replace(each, ranked=False) for each in documents[0].runs])
    result = kq.correlate(documents, resamples=0)
    assert (result.warnings, result["map"].silence.runs, result["recall"].silence.runs) == ((), 9, 12)
    assert "map has no value for 3 of 12 runs" in kq.correlate(documents, metrics="map", resamples=0).warnings[0]


def test_a_language_with_no_stemmer_can_be_judged():
    result = kq.judgements([document(1, run("x", {"eau": 2, "fer": 0}))], lang="sw")
    assert result.overall[0].f1 == 0.5
    assert "no stemmer for sw" in result.warnings[0]


def test_guessing_the_group_earns_nothing_for_runs():
    documents = [document(n, run("x", {"eau": n % 2 + (n > 3)}), group="ab"[n > 3]) for n in range(8)]
    result = kq.correlate(documents, metrics=[], scores={"guess": lambda each, *_: int(each.id) > 3})
    assert result["guess"].appropriateness.run_kendall is None


@pytest.mark.parametrize("name", ["oracle.jsonl", "oracle.csv"])
def test_own_scores_from_a_file(cli, tmp_path, name):
    documents = collection()
    kq.write(documents, tmp_path / "judged.jsonl")
    rows = [
        {"id": each.id, "system": own.system, "phrase": entry.phrase, "score": entry.score / 4}
        for each in documents[2:]
        for own in each.runs
        for entry in own.judgements[0].appropriateness
    ]
    table = ["ID;System;Phrase;Score", *(";".join(map(str, row.values())).replace(".", ",") for row in rows)]
    (tmp_path / name).write_text("\n".join(table if name.endswith("csv") else map(json.dumps, rows)))
    outcome = cli(
        "correlate", tmp_path / "judged.jsonl", "--metric", "stem", "--scores", tmp_path / name, "--format", "json"
    )
    result = json.loads(outcome.out)
    oracle = result["metrics"][1]
    assert (oracle["name"], oracle["silence"]["run_kendall"]) == ("oracle", None)
    assert [
        oracle["appropriateness"][level] for level in ("phrase_spearman", "run_kendall", "system_kendall")
    ] == approx([1] * 3)
    assert "no value for 18 of 216 phrases" in outcome.err
    stem = kq.correlate(documents[2:], metrics="stem", resamples=0)["stem"].appropriateness.phrase_spearman
    assert result["comparisons"][0]["difference"] == approx(stem - 1)
    assert result["comparisons"][0]["adjusted_p_value"] < 0.001


def test_own_scores_may_have_decomposed_accents():
    documents = [document(1, run("x", {"eau salée": 2, "fer": 0}))]
    rows = [{"id": "1", "system": "x", "phrase": text, "score": len(text)} for text in ("eau  sale\u0301e", "fer")]
    assert kq.correlate(documents, metrics=[], scores={"mine": rows})["mine"].appropriateness.phrase_spearman == 1


def test_own_functions_see_no_answers():
    def equal(each, phrases, references):
        assert (each.group, each.runs) == (None, ())
        return [text in references for text in phrases], [text in phrases for text in references]

    result = kq.correlate(
        collection(), metrics="exact", scores={"f": equal}, similarities={"s": str.__eq__}, resamples=0
    )
    assert result["exact"].silence == result["f"].silence == result["s"].silence


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": "bleu"}, "no metric 'bleu'"),
        ({"metrics": "f1:judged"}, "saw these domains"),
        ({"scores": {"stem": []}}, "name of its own"),
        ({"scores": {"mine": [{"id": "?", "system": "x", "score": 1}]}}, "None of the scores"),
        ({"scores": {"mine": [{"id": "1", "system": "x", "score": score} for score in (1, 2)]}}, "two scores"),
        ({"scores": {"mine": lambda *_: ([1], [1])}}, "two lists"),
        ({"scores": {"mine": lambda *_: "high"}}, "finite number"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(kq.KeyquorumError, match=message):
        kq.correlate(collection(4), **options)


@pytest.mark.parametrize("size", [1, 6])
def test_every_format_renders(size):
    documents = collection(size, judges=2)
    for result in (kq.judgements(documents, resamples=20), kq.correlate(documents, resamples=20)):
        assert all(
            "silence" in result.render(format).lower() for format in ("table", "json", "csv", "markdown", "latex")
        )
        assert result.render("html").count("<svg") == 2


def test_the_real_corpus(data):
    documents = kq.read(data / "termith-eval")
    rows = {(row.group, row.system): row for row in kq.judgements(documents, resamples=0).groups}
    printed = rows["chimie", "KEA"]
    assert printed.appropriateness == approx({"2": 0.54, "1": 0.241, "1_redundant": 0.057, "0": 0.163}, abs=0.002)
    assert printed.silence == approx({"2": 0.171, "1": 0.322, "0": 0.507}, abs=0.002)
    assert rows["linguistique", "TF-IDF"].silence == approx({"2": 0.21366, "1": 0.45714, "0": 0.32919}, abs=0.001)
    assert rows["linguistique", "TF-IDF"].f1 == approx(0.15734, abs=0.005)
    result = kq.correlate(documents, metrics=["stem", "judged"], resamples=0)
    stem, judged = (
        [
            getattr(getattr(result[name], aspect), level)
            for aspect in ("appropriateness", "silence")
            for level in ("phrase_spearman", "run_kendall")
        ]
        for name in ("stem", "judged")
    )
    assert stem == approx([0.42, 0.28, 0.42, 0.22], abs=0.01)
    assert all(np.array(judged) >= [0.65, 0.40, 0.70, 0.54])
