import gzip
import json

import pytest

from keyquorum import UsageError
from keyquorum.cli.outputs import choose_format
from keyquorum.formats.registry import formats_that


@pytest.mark.parametrize(
    ("stdin", "expected"),
    [
        ("{Curly} café".encode("cp1252"), [{"id": "1", "text": "{Curly} café"}]),
        (b"[1] A note", [{"id": "1", "text": "[1] A note"}]),
        (gzip.compress(b'{"text": "a"}\n{"text": "b"}'), [{"id": "1", "text": "a"}, {"id": "2", "text": "b"}]),
        (b'{"id": 3, "keyphrases": ["a"], "seconds": 1}', [{"id": "3", "keyphrases": [{"text": "a"}], "seconds": 1}]),
    ],
)
def test_standard_input(cli, stdin, expected):
    outcome = cli("convert", "-", "-o", "-", stdin=stdin)
    assert (outcome.code, outcome.err) == (0, "")
    assert [json.loads(line) for line in outcome.out.splitlines()] == expected


def test_reading_options(cli):
    options = ["--input-format", "csv", "--delimiter", ":", "--text-column", "story", "--skip-errors"]
    outcome = cli("convert", "-", "-o", "-", "--format", "tsv", *options, stdin=b"id:story\n1:a\n2:b:c\n")
    assert outcome.out == "id\ttext\n1\ta\n"
    assert "Skipped 1 broken record:\n  standard input, line 3" in outcome.err


def test_what_the_target_cannot_hold_is_reported(cli, tmp_path):
    line = b'{"id": "a", "keyphrases": [{"text": "x", "spans": [{"start": 0, "end": 1}]}]}'
    outcome = cli("convert", "-", "-o", tmp_path / "run.csv", stdin=line)
    assert outcome.code == 0
    assert "cannot hold phrases' positions (1 document)" in outcome.err


@pytest.mark.parametrize("name", ["old.jsonl", "new.csv.gz", "new.xlsx", "folder"])
def test_a_failure_leaves_nothing_half_written(cli, tmp_path, name):
    (tmp_path / "old.jsonl").write_text("old")
    outcome = cli("convert", "-", "-o", tmp_path / name, stdin=b'{"text": "a"}\n{"text": 1}')
    assert outcome.code == 1 and "line 2" in outcome.err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.jsonl", "old")]


@pytest.mark.parametrize(
    ("input", "output", "message"),
    [
        ("in/a.txt", "in/a.txt", "also an input"),
        ("in", "in/a.txt", "in the input folder"),
        ("in/a.txt", "in", "not empty"),
        ("in", "a.pptx", "Give --format"),
        ("in", "a.md", "cannot be written as markdown"),
    ],
)
def test_bad_usage(cli, tmp_path, input, output, message):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("Text")
    outcome = cli("convert", tmp_path / input, "-o", tmp_path / output)
    assert outcome.code == 2 and message in outcome.err
    assert (tmp_path / "in/a.txt").read_text() == "Text"


def test_choose_format():
    choices = ("table", "csv", "html")
    assert choose_format("CSV", "a.html", choices, "table") == "csv"
    assert choose_format(None, "a.HTM.gz", choices, "table") == "html"
    assert choose_format(None, "a.out", choices, "table") == "table"
    for format, output in (("yaml", None), (None, "a.xlsx")):
        with pytest.raises(UsageError, match="table, csv, html"):
            choose_format(format, output, choices, "table")


def test_the_help_names_every_format_that_is_written(cli):
    options = cli("convert", "--help").out.partition("--input-format")[0]
    assert [name for name in formats_that("write").split(", ") if name not in options] == []


def test_skipping_every_record_is_a_failure(cli, tmp_path):
    outcome = cli("convert", "-", "-o", tmp_path / "a.csv", "--skip-errors", stdin=b'{"text": 3}\n{"text": []}\n')
    assert (outcome.code, "Skipped 2 broken records" in outcome.err, list(tmp_path.iterdir())) == (1, True, [])


def test_a_table_on_standard_input_is_noticed(cli):
    assert "--input-format csv" in cli("convert", "-", "-o", "-", stdin=b"id,text\n1,a\n").err
