"""Whatever the input, workers give what one process gives: the results, the warnings and the first error."""

import gzip
import json
import zipfile
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyquorum as kq
from keyquorum.formats.source import Source

FINNISH = {"text": "Tämä on suomenkielinen teksti.", "lang": "fi"}
BYTES = [b"{}", b"x", b" ", b"\n", b"\r", b"\r\n", b"\xc2\xa0", b"\xef\xbb\xbf", "été".encode(), b"\xe9t\xe9", b"\x81"]


def lines(records):
    return "".join((record if isinstance(record, str) else json.dumps(record)) + "\n" for record in records).encode()


@pytest.fixture
def same(cli):
    def same(*arguments, stdin=b""):
        one, two = (cli("extract", *arguments, "--workers", count, stdin=stdin) for count in (1, 2))
        assert (one.code, one.err) == (two.code, two.err)
        assert one.code or one.out == two.out
        return two

    return same


def ids(outcome):
    return [json.loads(line)["id"] for line in outcome.out.splitlines()]


@pytest.mark.parametrize("format", ["table", "jsonl", "json", "csv", "tsv", "html"])
def test_every_output_format(same, corpus, format):
    assert "solar" in same(corpus, "--format", format).out


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.json", "a.csv", "a.parquet"])
def test_every_input_format(same, records, tmp_path, name):
    kq.write(records(60), tmp_path / name)
    assert ids(same(tmp_path / name, "-f", "jsonl")) == [str(number) for number in range(1, 61)]


def test_a_mix_of_folders_archives_and_a_pipe(same, records, corpus, tmp_path):
    (tmp_path / "texts").mkdir()
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        for number, record in enumerate(records(12)):
            (tmp_path / "texts" / f"t{number}.txt").write_text(record["text"])
            archive.writestr(f"z{number}.txt", record["text"])
    (tmp_path / "texts" / "t0.key").write_text("solar wind")
    (tmp_path / "texts" / "empty.jsonl").write_text("\n" * 4000)
    (tmp_path / "texts" / "cut.jsonl.gz").write_bytes(gzip.compress(lines(records(900)))[:-99])
    inputs = (tmp_path / "texts", corpus, tmp_path / "more.zip", "-")
    outcome = same(*inputs, "-f", "jsonl", "-m", "tfidf", "--skip-errors", stdin=lines(records(9)))
    assert {"t11", "corpus:120", "z11", "stdin:9"} < set(ids(outcome))
    assert "Found no records in 1 file" in outcome.err and "1 broken file" in outcome.err


def test_skipped_records_keep_their_numbers_and_are_counted_once(same, records, tmp_path):
    good = records(60)
    odd = ["", "{broken", {"id": 3, **good[0]}, FINNISH, {"id": 4, **FINNISH}, {"text": "Zzz"}, " "]
    (tmp_path / "a.jsonl").write_bytes(lines([*good[:20], *odd, *good[20:40], *odd, *good[40:]]))
    outcome = same(tmp_path / "a.jsonl", "-f", "jsonl", "--skip-errors")
    assert ids(outcome) == [str(n) for n in range(1, 71) if n not in (21, 22, 23, 24, 46, 47, 48, 49)]
    assert "Skipped 6 broken records" in outcome.err and "Skipped 2 documents" in outcome.err
    assert outcome.err.count("too short") == 1


@pytest.mark.parametrize("suffix", [".jsonl", ".jsonl.gz"])
@pytest.mark.parametrize(
    ("first", "message"), [({"id": 2, "text": ""}, "line 31: The id '2' is repeated"), (FINNISH, "Document '31' is in")]
)
def test_the_first_error_is_the_one_reported(same, records, tmp_path, suffix, first, message):
    data = lines([*records(30), first, *records(8), "{broken"])
    (tmp_path / f"a{suffix}").write_bytes(gzip.compress(data) if suffix.endswith("gz") else data)
    outcome = same(tmp_path / f"a{suffix}", "-o", tmp_path / "run.jsonl")
    assert (outcome.code, message in outcome.err, (tmp_path / "run.jsonl").exists()) == (1, True, False)


def test_the_rest_of_a_damaged_file_is_skipped(same, records, corpus, tmp_path):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    pq.write_table(pa.Table.from_pylist(records(60)), path := tmp_path / "a.parquet", row_group_size=20)
    data, start = bytearray(path.read_bytes()), pq.read_metadata(path).row_group(1).column(0).dictionary_page_offset
    data[start : start + 40] = b"\xff" * 40
    path.write_bytes(data)
    assert ids(same(path, corpus, "-f", "jsonl", "--skip-errors"))[18:22] == ["a:19", "a:20", "corpus:1", "corpus:2"]


def test_a_pruned_background_with_sampled_topics_is_the_same(cli, corpus, tmp_path, monkeypatch):
    pytest.importorskip("sklearn")
    assert cli("background", corpus, "-o", tmp_path / "whole").code == 0
    monkeypatch.setattr("keyquorum.training.backgrounds.MAX_ENTRIES", 900)
    monkeypatch.setattr("keyquorum.training.topic_models.SAMPLE_SIZE", 20)
    for count in (1, 3):
        assert cli("background", corpus, "--topics", 3, "--workers", count, "-o", tmp_path / str(count)).code == 0
    monkeypatch.setattr("keyquorum.text.batches.BATCH_DOCUMENTS", 11)
    kq.background(corpus, topics=3, workers=2).save(tmp_path / "python")
    assert len({(tmp_path / name).read_bytes() for name in ("1", "3", "python")}) == 1
    assert len(kq.Background.load(tmp_path / "3")._hashes) < len(kq.Background.load(tmp_path / "whole")._hashes)


def test_a_background_names_the_first_document_in_another_language(cli, records, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(lines([*records(30), *[{"text": "La fusée.", "lang": "fr"}] * 99]))
    outcome = cli("background", tmp_path / "a.jsonl", "--workers", 2, "-o", tmp_path / "b")
    assert (outcome.code, "Document '31' is in 'fr'" in outcome.err) == (1, True)


@given(pieces=st.lists(st.sampled_from(BYTES), max_size=25), size=st.integers(1, 12))
def test_line_ranges_read_like_the_whole_file(tmp_path_factory, pieces, size):
    path = tmp_path_factory.getbasetemp() / "lines"
    path.write_bytes(b"".join(pieces))
    source = Source("lines", PurePath("lines"), lambda: path.open("rb"), file=path)
    whole = [(number, line, type(line)) for number, line in enumerate(source.lines(None), start=1) if line.strip()]
    found = []
    for part in source.line_ranges(None, size):
        assert part.filled_before == len(found)
        found += [
            (n, line, type(line)) for n, line in enumerate(source.lines_in(part), part.first_line) if line.strip()
        ]
    assert found == whole


@pytest.mark.parametrize("content", [["{broken", "[3"], [FINNISH, FINNISH], ["{broken", FINNISH]])
def test_a_job_that_skips_every_record_fails_and_writes_nothing(same, tmp_path, content):
    (tmp_path / "a.jsonl").write_bytes(lines(content))
    outcome = same(tmp_path / "a.jsonl", "--skip-errors", "-o", tmp_path / "run.jsonl")
    assert (outcome.code, (tmp_path / "run.jsonl").exists()) == (1, False)
    assert "Warning: Skipped" in outcome.err and "every record was skipped" in outcome.err


@pytest.mark.parametrize("workers", [1, 2])
def test_a_background_skips_other_languages_even_if_one_comes_first(cli, records, corpus, tmp_path, workers):
    french = {"text": "La digue protège la ville.", "lang": "fr"}
    (mixed := tmp_path / "mixed.jsonl").write_bytes(lines([french, *records(120), french]))
    assert cli("background", corpus, "-o", tmp_path / "clean").code == 0
    assert cli("background", mixed, "-o", tmp_path / "mixed", "--workers", workers).code == 1
    outcome = cli("background", mixed, "-o", tmp_path / "mixed", "--workers", workers, "--skip-errors")
    assert "Skipped 2 documents" in outcome.err and "'1' is in 'fr'" in outcome.err
    assert (tmp_path / "mixed").read_bytes() == (tmp_path / "clean").read_bytes()


@pytest.mark.parametrize("options", [{"seed": -1}, {"seed": 2**32}, {"seed": 0.5}, {"topics": "2"}, {"topics": 1.5}])
def test_a_backgrounds_seed_and_topics_are_checked(records, options):
    with pytest.raises(kq.UsageError, match="must be a whole number"):
        kq.background(records(3), **{"topics": 2, **options})
