from datetime import date
from pathlib import Path

import pytest

import keyquorum as kq

pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

FIXTURES = Path(__file__).parents[1] / "fixtures"
SPAN = {"field": "text", "start": 3, "end": 8}
COLLECTION = [
    {
        "id": "a7",
        "lang": "fr",
        "group": "espace",
        "title": "2024-01-02",
        "text": "La fusée décolle.",
        "opinions": [
            {"annotator": "p1", "keyphrases": ["SpaceX", {"text": "fusée", "spans": [SPAN], "type": "X"}], "ms": 3},
            {"annotator": "p2", "keyphrases": []},
        ],
        "runs": [{"system": "mine", "keyphrases": ["fusée"]}],
        "source": {"page": 4},
        "extra": "my own",
    },
    {"id": "8", "text": ""},
]
RUN = [
    {
        "id": "a7",
        "lang": "fr",
        "system": "s",
        "keyphrases": [{"text": "fusée", "key": "fus", "score": 0.1, "spans": [SPAN]}],
    },
    {"id": "8", "ranked": False, "keyphrases": [], "note": 1},
]


@pytest.fixture
def table(tmp_path):
    def table(**columns):
        pq.write_table(pa.table(columns), tmp_path / "table.parquet")
        return tmp_path / "table.parquet"

    return table


def test_a_collection_and_a_run_come_back_whole(save, tmp_path):
    kq.write(COLLECTION, tmp_path / "a.parquet")
    kq.write_run(RUN, tmp_path / "run.parquet")
    assert kq.read(tmp_path / "a.parquet") == kq.read(save("a.jsonl", COLLECTION))
    assert kq.read_run(tmp_path / "run.parquet") == kq.read_run(save("run.jsonl", RUN))
    assert pq.read_table(tmp_path / "run.parquet").to_pylist()[0]["keyphrases"][0]["spans"][0]["end"] == 8


def test_files_of_version_1_still_read(save):
    assert kq.read(FIXTURES / "collection-v1.parquet") == kq.read(save("a.jsonl", COLLECTION))
    assert kq.read_run(FIXTURES / "run-v1.parquet").rankings == kq.read_run(save("run.jsonl", RUN)).rankings


def test_half_a_surrogate_pair_is_replaced_in_place(tmp_path):
    kq.write(["a\ud83d b"], tmp_path / "a.parquet")
    assert kq.read(tmp_path / "a.parquet")[0].text == "a\ufffd b"


@pytest.mark.parametrize("phrases", [[["a b", "c"], None], ["a b; c", None]])
def test_another_programs_columns_are_found_by_name(table, opinions, phrases):
    moment = pa.array([1_000_000_001, None], pa.timestamp("ns"))
    path = table(
        ID=[7, 8], Headline=["T", None], Body=["One.", "Two."], Keywords=phrases, day=[date(2024, 1, 2), None],
        at=moment, share=[float("nan"), 0.5], __index_level_0__=[3, 9],
    )  # fmt: skip
    first, second = kq.read(path)
    assert (first.id, first.title, first.text, opinions(first)) == ("7", "T", "One.", {"annotator": ["a b", "c"]})
    assert first.extra == {"day": "2024-01-02", "at": "1970-01-01T00:00:01"}
    assert (second.opinions, second.extra) == ((), {"share": 0.5})


def test_a_named_column_displaces_the_usual_one(table):
    (document,) = kq.read(path := table(text=["short"], story=["long"]), text_column="story")
    assert (document.id, document.text, document.extra) == (path.stem, "long", {"original_text": "short"})


def test_rows_of_annotators_are_joined(table, opinions):
    path = table(id=[1, 1], text=["A b.", "A b."], annotator=["x", "y"], keyphrases=[["a"], ["b", "c"]])
    assert [opinions(document) for document in kq.read(path)] == [{"x": ["a"], "y": ["b", "c"]}]


def test_a_run_may_have_a_row_per_phrase(table):
    (ranking,) = kq.read_run(table(id=["d", "d"], keyphrase=["b", "a"], rank=[2, 1]))
    assert [phrase.text for phrase in ranking.keyphrases] == ["a", "b"]


def test_bad_files_are_named_with_the_cause(table, save, tmp_path):
    with pytest.raises(kq.DataError, match=r"No column is called text.*'story'.*--text-column"):
        kq.read(table(story=["a"]))
    with pytest.raises(kq.DataError, match='row 1: "text" must be a string'):
        kq.read(table(text=[1]))
    with pytest.raises(kq.DataError, match="looks like a run"):
        kq.read(FIXTURES / "run-v1.parquet")
    for content in (b"", b"text\nhello\n", table(text=["a"]).read_bytes()[:-9]):
        with pytest.raises(kq.DataError, match=r"cut\.parquet: This is not a Parquet file"):
            kq.read(save("cut.parquet", content))
    pq.write_table(pa.table({"text": ["a"]}, metadata={"keyquorum.version": "2"}), tmp_path / "new.parquet")
    with pytest.raises(kq.DataError, match="Upgrade"):
        kq.read(tmp_path / "new.parquet")


def test_extract_reads_it_from_a_pipe_and_writes_it(cli, table, tmp_path):
    data = table(text=["The solar wind shapes the magnetic field of the planet."], lang=["en"]).read_bytes()
    for name in ("run.parquet", "run.jsonl"):
        assert cli("extract", "-", "--input-format", "parquet", "-o", tmp_path / name, stdin=data).code == 0
    run = kq.read_run(tmp_path / "run.parquet")
    assert run == kq.read_run(tmp_path / "run.jsonl")
    assert "solar wind" in [phrase.text for phrase in run.rankings[0].keyphrases]


def test_a_column_for_each_annotator(table, opinions):
    path = table(text=["A b."], anna=[["a"]], ben=[["b", "c"]])
    assert opinions(kq.read(path, keyphrase_column="anna,ben")[0]) == {"anna": ["a"], "ben": ["b", "c"]}
