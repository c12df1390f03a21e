"""Lists of keyphrases as other tools write them."""

import pytest

import keyquorum as kq


def test_a_numpy_array_in_a_cell(tmp_path):
    (tmp_path / "a.csv").write_text("text,Author Keywords\nCows give milk.,['cow' 'milk']\n")
    assert [phrase.text for phrase in kq.read(tmp_path / "a.csv")[0].opinions[0].keyphrases] == ["cow", "milk"]


def test_phrase_and_score_pairs_keep_their_order():
    documents = [kq.Document("Cows give milk.", id="a", lang="en", opinions=[kq.Opinion("p", ["cow"])])]
    result = kq.evaluate(documents, {"yake": {"a": [("cows", 0.1), ("milk", 0.9)]}}, metrics="f1@1")
    assert result.systems[0].pooled["f1@1"] == 1


def test_a_collection_given_as_a_run_is_named(articles):
    with pytest.raises(kq.DataError, match="a collection, not a run"):
        kq.read_run(articles.parent / "opinions.csv")


def test_a_file_of_one_record_gives_it_its_stem(tmp_path):
    (tmp_path / "solo.jsonl").write_text('{"text": "Cows."}\n\n')
    (tmp_path / "duo.jsonl").write_text('{"text": "Cows."}\n{"text": "Milk."}\n')
    assert [document.id for name in ("solo", "duo") for document in kq.read(tmp_path / f"{name}.jsonl")] == [
        "solo",
        "1",
        "2",
    ]
