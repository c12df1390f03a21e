import os
import subprocess
import sys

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


@pytest.mark.parametrize("workers", [1, 2])
def test_texts_too_short_to_tell_are_counted_in_the_language_of_the_rest(cli, example_texts, tmp_path, workers):
    kq.write(["", "Flood", "NASA", *example_texts["fr"] * 20, "Flood"], texts := tmp_path / "texts.jsonl")
    kq.background(texts, topics=2, lang="fr").save(tmp_path / "stated")
    result = cli("background", texts, "--topics", 2, "--workers", workers, "-o", tmp_path / "command")
    assert "too short to tell the language of as 'fr'" in result.err
    with pytest.warns(kq.KeyquorumWarning, match="too short"):
        kq.background(texts, topics=2, workers=workers).save(tmp_path / "function")
    assert len({(tmp_path / name).read_bytes() for name in ("stated", "command", "function")}) == 1


def test_topics_are_listed_in_utf_8_whatever_the_terminal(tmp_path):
    kq.background(["La fusée décolle.", "Le port ferme."] * 25, topics=1, lang="fr").save(tmp_path / "bg")
    command = [sys.executable, "-m", "keyquorum", "background", tmp_path / "bg", "--list-topics"]
    assert "fusée".encode() in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})


@pytest.mark.parametrize("command", ["background", "train"])
def test_a_dash_does_not_become_a_file(cli, articles, command):
    result = cli(command, articles, "--output", "-")
    assert (result.code, "standard output" in result.err) == (2, True)
