"""Models and backgrounds: the files of every format version still open, and bad ones are named."""

import json
import zipfile
from pathlib import Path

import pytest

import keyquorum as kq

FIXTURES = Path(__file__).parents[1] / "fixtures"
MODEL, BACKGROUND = FIXTURES / "version-1.model", FIXTURES / "version-1.background"
EXPECTED = json.loads((FIXTURES / "version-1.json").read_text(encoding="utf-8"))


def test_version_1_gives_the_scores_it_gave_when_stored():
    """The model uses every feature, so this also fails if a feature's definition changes."""
    for name, options in {"model": {"model": MODEL}, "topical-pagerank": {"method": "topical-pagerank"}}.items():
        phrases = kq.extract(EXPECTED["text"], title=EXPECTED["title"], background=BACKGROUND, **options)
        assert {phrase.text: phrase.score for phrase in phrases} == pytest.approx(EXPECTED[name], rel=1e-4)


def with_header(path, **changes):
    with zipfile.ZipFile(MODEL) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            content = source.read(name)
            copy.writestr(name, json.dumps(json.loads(content) | changes) if name.endswith(".json") else content)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(MODEL.read_bytes()[:3000]), "is truncated"),
        (lambda path: path.write_bytes(b"\x80\x04a pickle"), "is not a Keyquorum model"),
        (lambda path: path.write_bytes(b""), "is not a Keyquorum model"),
        (lambda path: path.write_bytes(BACKGROUND.read_bytes()), "is a background, not a model"),
        (
            lambda path: path.write_bytes(MODEL.read_bytes()[:3000] + bytes(40) + MODEL.read_bytes()[3040:]),
            "is damaged",
        ),
        (lambda path: with_header(path, version=2), "newer Keyquorum"),
        (lambda path: with_header(path, features=["telepathy"]), "newer Keyquorum"),
        (lambda path: with_header(path, features=["count"]), "is damaged"),
        (lambda path: None, "No such file"),
    ],
)
def test_a_bad_model_file(cli, tmp_path, spoil, message):
    spoil(tmp_path / "bad.model")
    outcome = cli("extract", "--text", "The harbour.", "--model", tmp_path / "bad.model")
    assert outcome.code == 1
    assert message in outcome.err


def test_a_model_needs_its_language_and_background():
    with pytest.raises(kq.DataError, match="none was given"):
        kq.Extractor(model=MODEL)
    with pytest.raises(kq.DataError, match="this is another"):
        kq.Extractor(model=MODEL, background=kq.background(["The harbour."] * 50, lang="en"))
    with pytest.raises(kq.DataError, match=r"is in 'fr', but .* in 'en'"):
        kq.extract("Le port de la ville est fermé pour les bateaux.", model=MODEL, background=BACKGROUND)


def test_another_stemmer_is_pointed_out(tmp_path):
    with_header(tmp_path / "old.model", stemmer="english-1.0.0")
    with pytest.warns(kq.KeyquorumWarning, match="english-1.0.0"):
        kq.Extractor(model=tmp_path / "old.model", background=BACKGROUND)
