import json

import pytest


@pytest.fixture
def files(tmp_path):
    opinions = [{"annotator": "ann", "keyphrases": ["rockets", "orbit"]}, {"annotator": "bob", "keyphrases": ["orbit"]}]
    documents = [{"id": id, "lang": "en", "text": "The rocket reached its orbit.", "opinions": opinions} for id in "ab"]
    run = [{"id": id, "keyphrases": ["Rocket", "fuel"]} for id in "ab"]
    for name, lines in (("news", documents), ("mine", run)):
        (tmp_path / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return tmp_path / "news.jsonl", tmp_path / "mine.jsonl"


def test_json(cli, files):
    outcome = cli("evaluate", *files, "--metric", "f1@5", "--metric", "p@1,r@1", "--format", "json")
    result = json.loads(outcome.out)
    assert (outcome.code, outcome.err) == (0, "")
    assert result["signature"].startswith("keyquorum:")
    assert result["systems"][0]["name"] == "mine"
    assert result["systems"][0]["pooled"] == pytest.approx({"f1@5": 2 / 7, "p@1": 1, "r@1": 0.5})
    assert result["systems"][0]["per_annotator"]["f1@5"] == pytest.approx(1 / 7)


@pytest.mark.parametrize(
    ("name", "opening"),
    [("a.html", "<!DOCTYPE"), ("a.md", "# "), ("a.tex", "% "), ("a.csv", "section,"), ("a.json", "{")],
)
@pytest.mark.parametrize("view", [[], ["--per-document"], ["--document", "a"], ["--by", "lang"]])
def test_the_extension_chooses_the_format(cli, files, tmp_path, name, opening, view):
    assert cli("evaluate", *files, *view, "--output", tmp_path / name).code == 0
    assert (tmp_path / name).read_text().startswith(opening)


def test_runs_with_the_same_stem(cli, files, tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "mine.jsonl").write_bytes(files[1].read_bytes())
    result = json.loads(cli("evaluate", *files, tmp_path / "old" / "mine.jsonl", "--format", "json").out)
    assert [system["name"] for system in result["systems"]] == [f"{tmp_path.name}/mine", "old/mine"]
    result = json.loads(cli("evaluate", *files, files[1], "--format", "json").out)
    assert [system["name"] for system in result["systems"]] == ["mine", "mine (2)"]


def test_a_run_that_lacks_a_document_is_not_scored_in_silence(cli, files):
    files[1].write_text('{"id": "a", "keyphrases": ["rocket"]}\n')
    outcome = cli("evaluate", *files)
    assert outcome.code == 0
    assert "lacks 1 of 2 documents" in outcome.err


def test_repeated_ids_are_bad_data(cli, files):
    files[1].write_text('{"id": "a", "keyphrases": []}\n' * 2)
    assert cli("evaluate", *files).code == 1


@pytest.mark.parametrize(
    "options",
    [["--quorum", "most"], ["--quorum", "nan"], ["--metric", "bleu"], ["--average", "x"], ["--document", "z"]],
)
def test_bad_usage(cli, files, options):
    assert cli("evaluate", *files, *options).code == 2


def test_nothing_to_evaluate_and_nothing_overwritten(cli, files):
    assert "nothing to evaluate" in cli("evaluate", files[0]).err
    assert cli("evaluate", *files, "--format", "json", "--output", files[1]).code == 2


def test_agreement_json(cli, files):
    outcome = cli("agreement", *files, "--format", "json")
    result = json.loads(outcome.out)
    assert (outcome.code, outcome.err) == (0, "")
    assert result["pairwise_f1"] == pytest.approx(2 / 3)
    assert -1 <= result["fleiss_kappa"]["mean"] == result["fleiss_kappa"]["median"] <= 1
    assert [curve["name"] for curve in result["panel_size"]] == ["annotators", "mine"]


def test_stats_json(cli, files):
    result = json.loads(cli("stats", files[0], "--candidates", "wide", "--by", "lang", "--format", "json").out)
    assert (result["candidates"][0]["pattern"], result["candidates"][0]["recall"]) == ("wide", 1)
    assert result["groups"][0]["annotation"]["documents_by_opinions"] == {"2": 2}


@pytest.mark.parametrize("format", ["table", "csv", "markdown", "latex", "html"])
@pytest.mark.parametrize("command", [["agreement", "--by", "lang"], ["agreement", "--per-document"], ["stats"]])
def test_agreement_and_stats_in_every_format(cli, files, command, format):
    assert "candidates:sterckx" in cli(*command, files[0], "--format", format).out


@pytest.mark.parametrize("command", ["agreement", "stats"])
def test_an_unknown_pattern(cli, files, command):
    assert cli(command, files[0], "--candidates", "nouns").code == 2
