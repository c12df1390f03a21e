from dataclasses import replace

import pytest
from pytest import approx

import keyquorum as kq
from keyquorum import Document, JudgedRun, Keyphrase, Opinion, Ranking, Run

RUN = {"a": ["rocket", "fuel", "orbit"], "b": ["neural network"]}
FRENCH = ["le gouvernement français", "élection présidentielle", "la grève des cheminots", "les syndicats de la poste"]


def test_the_signature_names_every_choice(panel):
    result = kq.evaluate(panel, {"x": RUN}, preset="sterckx", metrics="p@5", quorum=0.5, seed=7)
    assert result.signature == (
        f"keyquorum:{kq.__version__}|match:exact|stemmer:none|average:micro|denominator:returned|references:all"
        "|quorum:50%|gains:votes|empty:skip|seed:7"
    )
    assert "|match:stem|stemmer:english-" in kq.evaluate(panel, {"x": RUN}).signature


def test_every_kind_of_system_scores_the_same_and_none_sees_the_answers(panel, tmp_path):
    seen = []

    def function(document):
        seen.append(document)
        return RUN[document.id]

    class Piped:
        def pipe(self, documents):
            return map(function, documents)

    kq.write_run(RUN, tmp_path / "file.jsonl")
    stored = JudgedRun(system="old", keyphrases=(Keyphrase("rocket"),))
    documents = [replace(document, runs=[stored], extra={"tags": ["rocket"]}) for document in panel]
    systems = {"mapping": RUN, "path": tmp_path / "file.jsonl", "function": function, "pipe": Piped()}
    result = kq.evaluate(documents, systems | {"run": kq.read_run(tmp_path / "file.jsonl")})
    assert [system.pooled["f1@5"] for system in result.systems] == approx([(4 / 10 + 2 / 7) / 2] * 5)
    assert len(seen) == 4
    assert not any(document.opinions or document.runs or document.extra for document in seen)
    assert [system.name for system in kq.evaluate(panel, [tmp_path / "file.jsonl", function]).systems] == [
        "file",
        "function",
    ]


def test_an_extractor_gives_enough_for_each_cut_and_its_own_number_for_all():
    nouns = [f"{start}{end}" for start in ("rail", "water", "farm", "road") for end in ("house", "yard", "gate")]
    text = " ".join(f"We saw the {noun}." for noun in nouns)
    document = Document(text, id="d", lang="en", opinions=[Opinion("ann", nouns[:7]), Opinion("bob", nouns[7:])])
    result = kq.evaluate([document], {"x": kq.Extractor("textrank", top=3)}, metrics=["recall@20", "recall@all"])
    assert result["x"].pooled == approx({"recall@20": 1, "recall@all": 3 / 12})


def test_a_pipe_that_skips_a_document(panel):
    class Short:
        def pipe(self, documents):
            return [["rocket"]]

    with pytest.raises(kq.DataError, match="one list of phrases for each of 2 documents"):
        kq.evaluate(panel, {"x": Short()})


def test_stored_runs_whose_order_is_lost(panel):
    lost = JudgedRun(system="old", keyphrases=(Keyphrase("fuel"), Keyphrase("rocket")), ranked=False)
    documents = [replace(panel[0], runs=[lost]), replace(panel[1], runs=[replace(lost, ranked=True)])]
    with pytest.warns(kq.KeyquorumWarning, match="no f1@1, map, ndcg@5: the order of its phrases is lost"):
        result = kq.evaluate(documents, metrics=["f1@1", "f1@2", "map", "ndcg@5"], by="group")
    assert result["old"].pooled == {"f1@1": None, "f1@2": approx(1 / 7), "map": None, "ndcg@5": None}
    assert result.groups["learning"]["old"].pooled["map"] == 0
    assert "n/a for old: the order of its phrases is lost" in str(result)


def test_missing_documents_score_0_and_unknown_ones_are_ignored(panel):
    with pytest.warns(kq.KeyquorumWarning) as caught:
        result = kq.evaluate(panel, {"x": {"a": RUN["a"], "z": ["eel"]}})
    assert [str(warning.message) for warning in caught] == list(result.warnings)
    assert "lacks 1 of 2 documents, which score 0: 'b'" in result.warnings[0]
    assert "1 unknown id" in result.warnings[1]
    assert result["x"].pooled["f1@5"] == approx(0.2)
    assert result.to_dict()["systems"][0]["missing_documents"] == 1


@pytest.mark.parametrize(
    ("rankings", "message"),
    [
        ([Ranking("a", []), Ranking("b", []), Ranking("a", [])], "'a'"),
        ([Ranking("1", []), Ranking("2", [])], "none of the collection's documents"),
        ([], "empty"),
        ([Ranking("a", [], lang="fr"), Ranking("b", [], lang="French")], "another language"),
    ],
)
def test_runs_that_are_refused(panel, rankings, message):
    with pytest.raises(kq.DataError, match=message):
        kq.evaluate(panel, Run("x", rankings))


def test_a_run_in_another_language_that_does_not_say_so(panel):
    with pytest.warns(kq.KeyquorumWarning, match=r"another language \('fr'\)"):
        kq.evaluate(panel, {"x": {"a": FRENCH, "b": FRENCH}})


@pytest.mark.parametrize(("empty", "expected"), [(None, 0.5), ("skip", 1)])
@pytest.mark.parametrize("nothing", [[], ["-"]])
def test_an_empty_opinion(empty, expected, nothing):
    document = Document("cat", id="d", lang="en", opinions=[Opinion("ann", ["cat"]), Opinion("bob", nothing)])
    with pytest.warns(kq.KeyquorumWarning, match="1 opinion with no phrase"):
        result = kq.evaluate([document], {"x": {"d": ["cat"]}}, metrics="f1@1", empty=empty)
    assert (result["x"].pooled["f1@1"], result["x"].per_annotator["f1@1"]) == (1, expected)


def test_a_lone_annotator_and_a_document_with_no_opinion(panel):
    documents = [replace(panel[0], opinions=panel[0].opinions[:1]), replace(panel[1], opinions=[])]
    with pytest.warns(kq.KeyquorumWarning, match="Left out 1 document with no opinion") as caught:
        result = kq.evaluate(documents, {"x": RUN})
    assert len(caught) == 1
    assert result.human is None
    assert result["x"].pooled == result["x"].per_annotator
    assert result["x"].per_annotator_sd["f1@5"] is None
    assert "Per annotator" not in str(result)


@pytest.mark.parametrize(("match", "expected"), [("stem", 1 / 2), ("rouge-1", (1 + 2 / 3) / 2)])
def test_a_language_with_no_stemmer_is_matched_by_its_words(match, expected):
    documents = [Document("paka mbwa mkubwa", id="d", lang="sw", opinions=[Opinion("ann", ["paka", "mbwa"])])]
    with pytest.warns(kq.KeyquorumWarning, match="no stemmer for sw"):
        result = kq.evaluate(documents, {"x": {"d": ["Paka", "mbwa mkubwa"]}}, match=match, metrics="f1@2")
    assert result["x"].pooled["f1@2"] == approx(expected)
    assert "stemmer:none" in result.signature


@pytest.mark.parametrize(
    "phrase",
    [
        Keyphrase("rocket", label="PRODUCT"),
        Keyphrase("launcher", label="Rockets", uri="urn:rocket"),
        Keyphrase("launcher", label="Rockets", key="rocket"),
    ],
)
def test_only_a_vocabularys_label_stands_for_a_phrase(panel, phrase):
    assert kq.evaluate(panel[:1], {"x": {"a": [phrase]}}, metrics="p@1")["x"].pooled["p@1"] == 1


def test_a_run_with_no_phrase_is_not_scored_in_silence(panel):
    with pytest.warns(kq.KeyquorumWarning, match="no phrase for any document"):
        assert kq.evaluate(panel, {"x": {"a": [], "b": []}})["x"].pooled["f1@5"] == 0


@pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")
@pytest.mark.parametrize(("resamples", "enough"), [(59, False), (60, True)])
def test_too_few_resamples_for_any_finding(resamples, enough):
    documents = [Document("cat dog", id=str(id), lang="en", opinions=[Opinion("ann", ["cat"])]) for id in range(40)]
    systems = {"good": lambda _: ["cat"], "bad": lambda _: ["dog"], "same": lambda _: ["cat"]}
    result = kq.evaluate(documents, systems, resamples=resamples)
    assert result.comparisons[0].significant == enough
    assert any("can be significant" in warning for warning in result.warnings) != enough


def test_groups_score_as_they_would_alone(panel):
    result = kq.evaluate(panel, {"x": RUN}, by="group")
    assert list(result.groups) == ["learning", "space"]
    assert result.groups["space"]["x"].pooled == kq.evaluate(panel[:1], {"x": {"a": RUN["a"]}})["x"].pooled
    with pytest.raises(kq.UsageError, match="They have: group, lang"):
        kq.evaluate(panel, {"x": RUN}, by="year")


def test_a_clear_lead_is_significant_and_less_redundancy_wins():
    documents = [Document("cat dog", id=str(id), lang="en", opinions=[Opinion("ann", ["cat"])]) for id in range(12)]
    systems = {"good": lambda _: ["cat", "dog"], "bad": lambda _: ["dog", "dogs"], "same": lambda _: ["cat", "dog"]}
    tests = kq.evaluate(documents, systems, metrics=["f1@5", "redundancy"]).comparisons
    assert [(test.other, test.wins, test.significant) for test in tests[:2]] == [("bad", 12, True), ("same", 0, False)]
    assert tests[0].adjusted_p_value == approx(3 * min(tests[0].p_value, tests[2].p_value))
    assert (tests[3].metric, tests[3].difference, tests[3].wins) == ("redundancy", -0.5, 12)


def test_one_document_at_a_time(panel):
    result = kq.evaluate(panel, {"x": RUN}, metrics="f1@2")
    assert [row["pooled"]["f1@2"] for row in result.per_document().to_dict()["scores"]] == approx([2 / 7, 2 / 4])
    view = result.document("a").systems[0]
    assert [(phrase.text, phrase.credit, phrase.votes) for phrase in view.phrases] == [("rocket", 1, 3), ("fuel", 0, 0)]
    missed = [(reference.text, reference.present) for reference in view.references if not reference.credit]
    assert missed == [("orbit", True), ("launch pad", True), ("satellite", True), ("space travel", False)]


@pytest.mark.parametrize(
    "options",
    [
        {"quorum": 0},
        {"quorum": 1.5},
        {"match": "fuzzy"},
        {"preset": "x"},
        {"average": "mean"},
        {"resamples": -1},
        {"resamples": 10**9},
        {"seed": -1},
        {"baseline": "y"},
    ],
)
def test_bad_options(panel, options):
    with pytest.raises(kq.UsageError):
        kq.evaluate(panel, {"x": RUN}, **options)


@pytest.mark.parametrize(
    ("collection", "run", "expected"),
    [("wikinews-fr", "pke-kea", [0.353, 0.395]), ("duc2001", "patternrank", [0.281, 0.304])],
)
def test_real_runs_score_as_an_independent_scorer_has_them(data, collection, run, expected):
    result = kq.evaluate(
        data / "evaluation" / f"{collection}.jsonl.gz", data / "peer-runs" / collection / f"{run}.jsonl", resamples=0
    )
    assert list(result[run].pooled.values()) == approx(expected, abs=0.0005)
