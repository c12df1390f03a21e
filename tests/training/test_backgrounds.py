import pytest

import keyquorum as kq

SEA = "The harbour has boats, sails, tides and anchors."
FARM = "The farm has cows, barley, tractors and barns."


def test_topics_separate_subjects_and_survive_saving(cli, tmp_path):
    kq.write([SEA, FARM] * 30, tmp_path / "texts.jsonl")
    assert cli("background", tmp_path / "texts.jsonl", "-o", tmp_path / "bg", "--topics", 2, "--lang", "en").code == 0
    topics = {frozenset(words) for words in kq.Background.load(tmp_path / "bg").topics(5)}
    assert topics == {
        frozenset(["harbour", "boats", "sails", "tides", "anchors"]),
        frozenset(["farm", "cows", "barley", "tractors", "barns"]),
    }
    assert cli("background", tmp_path / "bg", "--list-topics").out.count("\n") == 2


def test_a_background_of_another_language_is_refused():
    background = kq.background([SEA, FARM] * 30, lang="en")
    with pytest.raises(kq.DataError, match="is for texts in 'en'"):
        kq.extract("Le port est fermé.", lang="fr", background=background)
    with pytest.raises(kq.UsageError, match="--topics"):
        background.topics()


@pytest.mark.parametrize(
    ("texts", "options", "message"), [([SEA], {}, "at least two"), ([SEA] * 2, {"topics": 1001}, "1,000")]
)
def test_impossible_backgrounds(texts, options, message):
    with pytest.raises(kq.KeyquorumError, match=message):
        kq.background(texts, lang="en", **options)
