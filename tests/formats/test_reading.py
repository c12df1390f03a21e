import bz2
import gzip
import json
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyquorum as kq
from keyquorum import DataError, KeyquorumWarning, UsageError
from keyquorum.formats import source, spool

FRENCH = "L’œuvre a coûté 5 €.\r\nÉté"
# In a process of its own and after a first pass, so that neither imports nor other tests' threads are counted.
PEAK = """
import sys, tracemalloc, keyquorum
keyquorum.read(sys.argv[1])
tracemalloc.start()
print(sum(document.size for document in keyquorum.stream(sys.argv[1])), tracemalloc.get_traced_memory()[1])
"""


def ids(documents):
    return [document.id for document in documents]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [FRENCH, "é", "plain\n" * 20_000 + FRENCH], ids=["french", "tiny", "late"])
def test_text_is_unchanged_in_any_encoding(save, encoding, text):
    assert kq.read(save("a.txt", text.encode(encoding)))[0].text == text
    assert kq.read(save("a.txt.gz", gzip.compress(text.encode(encoding))))[0].text == text


@given(st.text(st.characters(min_codepoint=32, exclude_categories=["Cs"])))
def test_utf8_is_never_taken_for_another_encoding(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_bytes(f"a{text}".encode())
    assert kq.read(path)[0].text == f"a{text}"


def test_encoding_option(save):
    path = save("a.txt", "Łódź".encode("cp1250"))
    assert kq.read(path, encoding="cp1250")[0].text == "Łódź"
    with pytest.raises(DataError, match=r"line 1.*--encoding"):
        kq.read(path, encoding="utf8")
    with pytest.raises(UsageError, match="no encoding"):
        kq.read(path, encoding="zip")


def test_broken_records_are_named_or_counted(save):
    path = save("a.jsonl", '{"text": "é"}\n\n{"text": \nnull\n'.encode() + b'{"text": "\xe9"}\n{"text": "last"}')
    with pytest.raises(DataError, match=r"a\.jsonl, line 3: This is not valid JSON"):
        kq.read(path)
    with pytest.warns(KeyquorumWarning, match="Skipped 3 broken records"):
        assert ids(kq.read(path, skip_errors=True)) == ["1", "5"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", bytes(range(256)), "binary"),
        ("a.txt", "café".encode("utf-32"), "--encoding"),
        ("a.txt.bz2", bz2.compress(b"text")[:12] + bytes(40), "damaged"),
        ("a.csv", b"%PDF-1.7 text", "binary"),
        ("a.pptx", b"PK", "does not read .pptx"),
        ("a.xlsx", b"id,text", "not an .xlsx"),
        ("a.zip", b"text", "not a zip"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "a"}\n' * 99)[:-9], "cut short"),
        ("a.jsonl", b"[" * 100_000, "nested too deeply"),
        ("a.json", b'[{"text": "a"},\n{"text": "b"}', "line 2.*closing ]"),
        ("a.key", b"phrase", "only keyphrases"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(save, name, content, message):
    with pytest.raises(DataError, match=message):
        kq.read(save(name, content))


@pytest.mark.parametrize(
    ("name", "start"), [("a.txt", ""), ("a.csv", 'text\n"'), ("a.jsonl", '{"text": "'), ("a.json", '["')]
)
def test_an_inflating_file_is_refused_before_its_end(save, name, start):
    # The damaged end would give another message if reading got that far.
    packed = gzip.compress(start.encode()) + gzip.compress(b"word " * 2_000_000, 1) * 30 + b"damaged"
    with pytest.raises(DataError, match="limit of 5,000,000"):
        kq.read(save(f"{name}.gz", packed))


def test_a_document_at_the_limit_is_read(save):
    assert kq.read(save("a.txt", "é" * 5_000_000))[0].size == 5_000_000


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.csv", "a.json"])
def test_memory_stays_flat(tmp_path, name):
    opinion = {"annotator": "p", "keyphrases": ["word"]}
    kq.write(({"text": "word " * 2000, "opinions": [opinion]} for _ in range(600)), tmp_path / name)
    size, peak = map(int, subprocess.check_output([sys.executable, "-c", PEAK, tmp_path / name]).split())
    assert (size, peak < 4_000_000) == (6_000_000, True)


def test_repeated_ids_are_found_past_those_kept_in_memory(save, monkeypatch):
    monkeypatch.setattr(spool, "_IDS_IN_MEMORY", 2)
    with pytest.raises(DataError, match="line 5: The id 'c' is repeated"):
        kq.read(save("a.jsonl", [{"id": id, "text": ""} for id in "abcdc"]))


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read_across_pieces(save, monkeypatch, indent):
    monkeypatch.setattr(source, "_OPENING_BYTES", 101)
    records = [{"id": str(n), "text": "日本é" * (n * 37), "n": [True, None, 1e-9]} for n in range(90)]
    path = save("a.json", json.dumps(records, ensure_ascii=False, indent=indent))
    assert [document.to_dict() for document in kq.read(path)] == records


def test_json_keys_can_be_named(save, opinions):
    path = save("a.jsonl", [{"body": "b", "text": "teaser", "url": "u", "tags": ["x"]}])
    [document] = kq.read(path, text_column="body", id_column="url", keyphrase_column="tags")
    assert (document.id, document.text, document.extra) == ("u", "b", {"original_text": "teaser"})
    assert opinions(document) == {"annotator": ["x"]}


def test_ids_of_files_are_unique(save, tmp_path):
    for name in ("10.txt", "2.txt", "x/a.txt", "y/a.txt", "b.txt", "b.md"):
        save(f"in/{name}", name)
    save("in/c.json", '{"text": "one"}')
    path = save("in/news.jsonl", [{"text": "a"}, {"text": "b"}])
    assert ids(kq.read(tmp_path / "in")) == ["2", "10", "b.md", "b.txt", "c", "news:1", "news:2", "x/a", "y/a"]
    assert ids(kq.read(path)) == ["1", "2"]


def test_a_folder_reports_what_it_does_not_read(save, tmp_path):
    for name in ("a.txt", ".DS_Store", "photo.jpg"):
        save(f"in/{name}", "text")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    with pytest.warns(KeyquorumWarning) as caught:
        assert ids(kq.read(tmp_path / "in")) == ["a"]
    assert [str(warning.message).rpartition("/")[2] for warning in caught] == [".DS_Store", "loop", "photo.jpg"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.txt": "T", "a.key": "x\r\ny z\r\n\r\n"}, {"annotator": ["x", "y z"]}),
        ({"a.txt": "T", "a.key": "x; y\n\tz; w"}, {"annotator": ["x", "y z", "w"]}),
        ({"docs/a.txt": "T", "teams/p/a.key": "x", "teams/q/a.key": ""}, {"p": ["x"], "q": []}),
        ({"p/a.txt": "T", "p/a.key": "x", "q/a.txt": "T\n", "q/a.key": "y"}, {"p": ["x"], "q": ["y"]}),
    ],
)
def test_key_folders_plain_and_zipped(save, tmp_path, opinions, files, expected):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name, content in files.items():
            archive.write(save(f"in/{name}", content), name)
    for path in ("in", "in.zip"):
        [document] = kq.read(tmp_path / path)
        assert (document.id, opinions(document)) == ("a", expected)


def test_a_named_text_brings_its_key_file(save, opinions):
    save("a.key", "x")
    assert opinions(kq.read(save("a.txt", "T"))[0]) == {"annotator": ["x"]}


def test_a_key_file_without_a_text_is_reported(save):
    save("in/b.key", "x")
    with pytest.warns(KeyquorumWarning, match="1 opinion file with no text"):
        kq.read(save("in/a.txt", "T").parent)


def test_a_run_is_named_by_its_stem(save):
    path = save("my.run.jsonl.gz", gzip.compress(b'{"id": 1, "keyphrases": ["a"]}'))
    assert kq.read_run(path) == kq.Run("my.run", [kq.Ranking("1", ["a"])])


def test_real_collections_survive_tables(data, tmp_path):
    for name in ("wikinews-fr", "wiki20", "overheid-dev-nl"):
        documents = kq.read(data / "evaluation" / f"{name}.jsonl.gz")
        kq.write(documents, tmp_path / "a.csv")
        assert kq.read(tmp_path / "a.csv") == documents


def test_json_files_of_one_record_are_named_apart(save):
    save("in/x/a.json", '{"text": "one"}')
    assert ids(kq.read(save("in/y/a.json", '[{"text": "two"}]').parent.parent)) == ["x/a", "y/a"]


def test_a_named_key_that_records_lack_is_reported(save):
    with pytest.warns(KeyquorumWarning, match="1 record with no key 'headlin' for --title-column"):
        kq.read(save("a.jsonl", [{"headline": "h", "text": "t"}]), title_column="headlin")


@pytest.mark.parametrize("text", ["4.7kΩ resistor", "charset=windows-1252 été"])
def test_utf8_that_looks_like_another_encoding(save, text):
    assert kq.read(save("a.txt", text))[0].text == text
