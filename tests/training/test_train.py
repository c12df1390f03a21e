import json
import random
from dataclasses import replace

import pytest

import keyquorum as kq

pytestmark = pytest.mark.filterwarnings("ignore:The paper's ninth feature")


def share_right(extractor, documents, annotator=0):
    best = [phrases[0].text for phrases in extractor.pipe(documents)]
    wanted = [document.opinions[annotator].keyphrases[0].text for document in documents]
    return sum(map(str.__eq__, best, wanted)) / len(documents)


@pytest.mark.parametrize(
    "options",
    [{}, {"learner": "svm"}, {"learner": "kea"}, {"features": "paper"}, {"positive_unlabelled": True}],
    ids=str,
)
def test_each_recipe_learns_what_the_default_gets_wrong_and_survives_saving(collection, tmp_path, options):
    test = collection(20, seed=1)
    trained = kq.train(collection(60), annotator="ada", **options)
    assert share_right(kq.Extractor(), test) < 0.3
    assert share_right(trained, test) > 0.9
    trained.save(tmp_path / "mine.model")
    assert list(kq.Extractor(model=tmp_path / "mine.model").pipe(test)) == list(trained.pipe(test))


def test_labels_follow_the_annotator_or_the_votes(collection):
    test = collection(20, seed=1)
    assert share_right(kq.train(collection(60), annotator="cy"), test, annotator=2) > 0.9
    by_votes = kq.train(collection(60), labels="votes", features="paper")
    assert share_right(by_votes, test) > 0.9


def test_the_threshold_returns_as_many_phrases_as_people_chose(collection):
    trained = kq.train(collection(60), features="paper")
    assert {len(phrases) for phrases in trained.pipe(collection(10, seed=1), top="auto")} == {2}


def test_the_report(collection):
    report = kq.train(collection(40)).report
    assert (report.documents, report.folds, report.references, report.uncovered, report.absent) == (40, 4, 120, 40, 40)
    assert report.candidates == "noun-phrases"
    assert report.scores.keys() == {"trained", "default", "tfidf"}
    assert "no candidate covers: 40 of 120" in str(report)


def test_cross_validation_cannot_see_the_labels_that_it_scores():
    """Each document has words of its own and random labels, so only a leak could beat chance, an F1@5 of 0.17."""
    draw, documents = random.Random(0), []
    for _ in range(60):
        words = ["".join(draw.choices("bdfgklmnprt", k=5)) + "ation" for _ in range(30)]
        text = " ".join(f"We saw the {word}." for word in words)
        documents.append(kq.Document(text, lang="en", opinions=[kq.Opinion("a", draw.sample(words, 5))]))
    assert kq.train(documents).report.scores["trained"]["f1@5"] < 0.25


def test_verbs_as_keyphrases_widen_the_candidates(collection):
    documents = [replace(document, opinions=[kq.Opinion("a", ["visited"])]) for document in collection(8)]
    assert kq.train(documents).report.candidates == "wide"


def test_the_same_seed_gives_the_same_file(collection, tmp_path):
    for name, workers in (("a", 1), ("b", 2)):
        kq.train(collection(12), workers=workers).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("opinions", "message"),
    [([], "No document has keyphrases"), ([kq.Opinion("a", ["économie"])], "None of the 5 keyphrases occurs")],
)
def test_labels_that_cannot_teach(collection, opinions, message):
    with pytest.raises(kq.DataError, match=message):
        kq.train([replace(document, opinions=opinions) for document in collection(5)])


def test_other_unusable_collections(collection):
    with pytest.raises(kq.DataError, match="at least two documents"):
        kq.train(collection(1))
    with pytest.raises(kq.DataError, match="include: ada, bo, cy"):
        kq.train(collection(4), annotator="dee")
    with pytest.raises(kq.DataError, match="for one language"):
        kq.train([*collection(4), replace(collection(1)[0], id="x", lang="fr")])


def test_the_command_and_its_interruption(cli, collection, tmp_path, monkeypatch):
    kq.write(collection(12), tmp_path / "labels.csv")
    model = tmp_path / "mine.model"
    assert json.loads(cli("train", tmp_path / "labels.csv", "-o", model, "-f", "json").out)["documents"] == 12
    assert '"system": "mine"' in cli("extract", tmp_path / "labels.csv", "--model", model, "-f", "jsonl").out

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    earlier = model.read_bytes()
    monkeypatch.setattr("numpy.lib.format.write_array", interrupt)
    assert cli("train", tmp_path / "labels.csv", "-o", model, "--learner", "kea").code != 0
    assert model.read_bytes() == earlier
    assert len(list(tmp_path.iterdir())) == 2


def test_a_few_real_documents_beat_the_default(data):
    train, test = (kq.read(data / "evaluation" / f"inspec-{part}.jsonl.gz") for part in ("train", "dev"))
    result = kq.evaluate(test, {"trained": kq.train(train[:25]), "default": kq.Extractor()}, metrics="f1@10")
    assert result["trained"].pooled["f1@10"] > result["default"].pooled["f1@10"] + 0.01


def test_a_text_too_short_to_tell_is_in_the_language_of_the_rest(collection):
    documents = [replace(document, lang=None) for document in collection(8)]
    short = kq.Document("Fietsen", id="short", opinions=[kq.Opinion("ada", ["Fietsen"])])
    with pytest.warns(kq.KeyquorumWarning, match="too short"):
        report = kq.train([short, *documents], learner="kea").report
    assert (report.documents, report.lang) == (9, "en")


def test_an_object_in_place_of_a_file_is_not_called_damaged():
    with pytest.raises(kq.UsageError, match="an Extractor already"):
        kq.Extractor(model=kq.Extractor())
    with pytest.raises(kq.UsageError, match="Make one from texts"):
        kq.Extractor(background=["A text."])
