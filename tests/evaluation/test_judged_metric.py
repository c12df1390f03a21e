from dataclasses import replace

import pytest
from pytest import approx

import keyquorum as kq
from keyquorum import Appropriateness, Document, JudgedRun, Judgement, Keyphrase, Opinion, Silence
from keyquorum.evaluation.judging import sources
from keyquorum.evaluation.judging.items import Table
from keyquorum.evaluation.judging.judged_collection import JudgedCollection
from keyquorum.evaluation.learned import model
from keyquorum.training.judged import fit_metric

pytestmark = pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")

TEXT = (
    "Cette étude présente la céramique gauloise découverte dans une nécropole de Bourgogne. Les tombes ont livré des "
    "amphores et un riche mobilier funéraire. L'analyse de la céramique permet de dater la nécropole de l'âge du Fer. "
    "Les résultats éclairent le commerce du vin."
)
REFERENCES = ["Céramique", "Nécropole", "Bourgogne", "Mobilier funéraire", "Age du Fer", "Commerce", "France"]
DOCUMENT = Document(TEXT, id="1", title="Une nécropole gauloise", lang="fr", opinions=[Opinion("a", REFERENCES)])
HONEST = ["nécropole", "céramique gauloise", "tombes", "amphores", "mobilier funéraire", "commerce du vin"]


def scores(phrases, document=DOCUMENT, **options):
    metrics = ["p@6", "r@6", "f1@6", "ndcg@6"]
    return kq.evaluate([document], {"x": {"1": phrases}}, match="judged", metrics=metrics, resamples=0, **options)[
        "x"
    ].pooled


def test_a_good_phrase_earns_without_being_a_reference():
    assert scores(["amphores"])["p@6"] > 2 * scores(["résultats"])["p@6"]
    assert scores(REFERENCES)["f1@6"] > scores(HONEST)["f1@6"] > 0.6
    assert set(scores([]).values()) == {0}


@pytest.mark.parametrize(
    "phrases",
    [
        ["nécropole", "la nécropole", "une nécropole de", "nécropole nécropole", "nécropole bleue", "grande nécropole"],
        [TEXT, *TEXT.split(". ")],
        [" ".join(REFERENCES), " ".join(REFERENCES[::-1]), "-".join(REFERENCES[1:])],
        ["de", "la", "les", "et", "dans", "une"],
        ["étude", "résultats", "analyse", "permet", "temps", "chose"],
    ],
)
def test_it_cannot_be_gamed(phrases):
    assert scores(phrases)["f1@6"] < 0.45 * scores(HONEST)["f1@6"]


def test_variants_add_next_to_nothing():
    padded = ["nécropole", "la nécropole", "nécropoles", "nécropole bleue", "nécropole nécropole"]
    assert scores(padded)["p@6"] == approx(scores(["nécropole"])["p@6"], abs=0.02)


def test_ndcg_wants_the_most_important_reference_first():
    first, last = (
        scores(phrases, gains="order")["ndcg@6"] for phrases in (["céramique", "commerce"], ["commerce", "céramique"])
    )
    assert first > last


def test_other_languages_get_a_warning_or_a_refusal():
    english = Document("The rocket burns methane.", id="1", lang="en", opinions=[Opinion("a", ["rocket"])])
    with pytest.warns(kq.KeyquorumWarning, match="French scientific abstracts only"):
        assert scores(["rocket"], english)["p@6"] > 0.1
    with pytest.raises(kq.DataError, match="needs a tagger"):
        scores(["rocket"], replace(english, lang="fi"))


def judged(group, number, flipped=False):
    phrases = {"nécropole": 2, "céramique": 2, "étude": 0, "résultats": 0}
    entries = tuple(
        Appropriateness(phrase=text, score=2 - score if flipped else score) for text, score in phrases.items()
    )
    judgement = Judgement(judge="j", appropriateness=entries, silence=(Silence(reference="Commerce", score=2),))
    run = JudgedRun(system="x", keyphrases=tuple(map(Keyphrase, phrases)), judgements=(judgement,))
    return replace(
        DOCUMENT, text=f"{TEXT} {group} {number}", title=None, id=f"{group}{number}", group=group, runs=[run]
    )


def test_correlate_never_uses_trees_that_saw_the_domain(tmp_path, monkeypatch):
    """Two domains contradict each other, so trees that are held out must get both wrong, under any name."""
    documents = [judged(group, number, group == "b") for group in "ab" for number in range(40)]
    fit_metric(documents, documents, trees=10).save(tmp_path / "m", "test")
    monkeypatch.setattr(model, "shipped_metric", lambda: model.JudgedModel.load(tmp_path / "m"))
    renamed = [replace(each, group="new") for each in documents]
    unseen = [judged(group, 99, group == "b") for group in "ab"]
    for each in (documents, renamed, unseen):
        assert kq.correlate(each, metrics="judged", resamples=0)["judged"].appropriateness.phrase_spearman < -0.8


def test_saved_reports_keep_the_warning_about_the_language():
    english = [replace(judged("a", 1), lang="en")]
    for result in (kq.evaluate(english, match="judged", resamples=0), kq.correlate(english, resamples=0)):
        assert result.render("html").count("French scientific abstracts only") == 1
    with pytest.raises(kq.DataError, match="needs a tagger"):
        kq.correlate(english, metrics="judged", lang="fi")


def test_saved_reports_keep_the_warning_about_training_documents(tmp_path, monkeypatch):
    documents = [judged(group, number) for group in "ab" for number in range(40)]
    fit_metric(documents, documents, trees=2).save(tmp_path / "m", "test")
    monkeypatch.setattr(model, "shipped_metric", lambda: model.JudgedModel.load(tmp_path / "m"))
    (warning,) = kq.evaluate(documents[:2], match="judged", resamples=0).to_dict()["warnings"]
    assert "was trained on 2 documents" in warning


def test_it_sees_neither_the_system_nor_the_judges():
    plain = judged("a", 1)
    other = judged("a", 1, flipped=True)
    other = replace(other, group="b", runs=[replace(other.runs[0], system="KEA")])
    ours, theirs = (sources.built_in(Table(JudgedCollection.of([each])), "judged") for each in (plain, other))
    assert all(ours[aspect].values.tolist() == theirs[aspect].values.tolist() for aspect in ours)
