import json
import subprocess
import sys
from pathlib import Path

import pytest

import keyquorum as kq

POLISH = "Rada miasta zdecydowała wczoraj o budowie nowej zapory przeciwpowodziowej w pobliżu starego portu rzecznego."


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_folder_gives_a_run_in_order(cli, articles, tmp_path):
    assert cli("extract", articles, "--top", 3, "--output", tmp_path / "run.jsonl").code == 0
    run = lines((tmp_path / "run.jsonl").read_text(encoding="utf-8"))
    assert [(line["id"], line["lang"], line["system"], len(line["keyphrases"])) for line in run] == [
        ("flood-barrier", "en", "default", 3),
        ("train-de-nuit", "fr", "default", 3),
        ("warmtenet", "nl", "default", 3),
    ]
    assert run[0]["keyphrases"][0].keys() == {"text", "key", "score", "spans"}


def test_a_string_and_standard_input(cli):
    text = "The council says that the flood barrier is closed."
    assert "flood barrier" in cli("extract", "--text", text).out
    assert "flood barrier" in cli("extract", "-", stdin=text.encode("utf-16")).out


def test_blocking_by_option_and_file(cli, articles, tmp_path):
    (tmp_path / "block.txt").write_text("fleet\n", encoding="utf-8-sig")
    path = articles / "flood-barrier.md"
    before = cli("extract", path, "-f", "csv").out
    after = cli("extract", path, "-f", "csv", "--block", "barriers", "--block-file", tmp_path / "block.txt").out
    assert ["fleet" in before, "flood barrier" in before, "fleet" in after, "flood barrier" in after] == [
        True,
        True,
        False,
        False,
    ]


def test_an_unsupported_document_stops_the_job_or_is_counted(cli, tmp_path):
    texts = ["The harbour plan is not cheap.", POLISH, "They say that the gates are closed."]
    (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    stopped = cli("extract", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl")
    assert (stopped.code, "'pl'" in stopped.err, [path.name for path in tmp_path.iterdir()]) == (1, True, ["in.jsonl"])
    skipped = cli("extract", tmp_path / "in.jsonl", "-f", "jsonl", "--skip-errors")
    assert [line["id"] for line in lines(skipped.out)] == ["1", "3"]
    assert "Skipped 1 document" in skipped.err


@pytest.mark.parametrize(
    "options",
    [
        ["--method", "rake"],
        ["--top", "-1"],
        ["--lang", "xx"],
        ["--format", "pdf"],
        ["--method", "tfidf", "--model", "m"],
    ],
)
def test_bad_usage_exits_with_2(cli, articles, options):
    outcome = cli("extract", articles, *options)
    assert (outcome.code, outcome.out) == (2, "")


def test_tags_merge_a_run_by_key(cli):
    texts = ["The flood barriers are shut.", "The harbour has a flood barrier.", "They say the flood barrier is old."]
    collection = "\n".join(json.dumps({"text": text, "lang": "en"}) for text in texts)
    run = cli("extract", "-", "-f", "jsonl", "-m", "tfidf", stdin=collection.encode()).out
    (tag,) = json.loads(cli("tags", "-", "--min-documents", 2, "--format", "json", stdin=run.encode()).out)["tags"]
    assert (tag["text"], tag["documents"]) == ("flood barrier", ["1", "2", "3"])


def test_extracting_imports_nothing_heavy(articles):
    command = [sys.executable, "-X", "importtime", "-m", "keyquorum", "extract", articles]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "numpy" in imported
    assert not imported & {
        "django",
        "openpyxl",
        "py3langid",
        "pydantic",
        "rich",
        "scipy",
        "sklearn",
        "wordfreq",
        "xgboost",
    }


def test_skipping_covers_documents_in_another_language_than_the_backgrounds(cli, articles):
    background = Path(__file__).parents[1] / "fixtures" / "version-1.background"
    outcome = cli("extract", articles, "--background", background, "--skip-errors", "-f", "jsonl", "--top", 10**30)
    assert [line["id"] for line in lines(outcome.out)] == ["flood-barrier"]
    assert "Skipped 2 documents" in outcome.err


@pytest.mark.parametrize("name", ["run.json", "run.tsv", "run.xlsx"])
def test_every_format_of_a_run_can_be_the_output(cli, articles, tmp_path, name):
    def phrases(path):
        assert cli("extract", articles, "-o", path).code == 0
        return [(each.id, [(p.text, p.key, p.score) for p in each.keyphrases]) for each in kq.read_run(path)]

    assert phrases(tmp_path / name) == phrases(tmp_path / "run.jsonl")


def test_a_text_argument_in_another_encoding_is_refused(cli):
    result = cli("extract", "--text", "La fus\udce9e")
    assert (result.code, "encoding" in result.err) == (2, True)
