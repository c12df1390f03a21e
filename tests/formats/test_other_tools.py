"""Lists of keyphrases as other tools write them."""

import numpy as np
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


@pytest.mark.parametrize("score", ["0.5", "np.float64(0.5)"])
def test_pairs_in_a_cell_as_pandas_saves_them(save, score):
    path = save("r.csv", f"id,keywords\n1,\"[('cow milk', {score}), ('hay', 2)]\"\n")
    assert kq.read_run(path) == kq.Run("r", [kq.Ranking("1", ["cow milk", "hay"])])


def test_the_keys_of_a_run_in_json_can_be_named(cli, save):
    path = save("r.jsonl", [{"url": "u", "keywords": [["cow", 0.5]]}])
    assert kq.read_run(path, id_column="url", keyphrase_column="keywords") == kq.Run("r", [kq.Ranking("u", ["cow"])])
    outcome = cli("convert", path, "-o", "-", "--id-column", "url", "--keyphrase-column", "keywords")
    assert outcome.out == '{"id": "u", "keyphrases": [{"text": "cow"}]}\n'


@pytest.mark.parametrize("name", ["r.jsonl", "r.json"])
def test_a_run_may_call_its_phrases_keywords(cli, save, name):
    record = '{"id": "u", "keywords": [["cow", 0.5], "hay"]}'
    path = save(name, record if name.endswith("l") else f"[{record}]")
    assert kq.read_run(path) == kq.Run("r", [kq.Ranking("u", ["cow", "hay"])])
    assert cli("convert", path, "-o", "-").out == '{"id": "u", "keyphrases": [{"text": "cow"}, {"text": "hay"}]}\n'


def test_keywords_beside_keyphrases_or_a_text_are_not_a_run(save):
    (ranking,) = kq.read_run(save("r.jsonl", [{"id": "u", "keyphrases": ["cow"], "keywords": ["hay"]}]))
    assert ranking.to_dict() == {"id": "u", "keyphrases": [{"text": "cow"}], "keywords": ["hay"]}
    with pytest.raises(kq.DataError, match="a collection, not a run"):
        kq.read_run(save("c.jsonl", [{"id": "u", "text": "Cows.", "keywords": ["cow"]}]))
    with pytest.raises(kq.DataError, match='no "text" among'):
        kq.read(save("c.jsonl", [{"id": "u", "story": "Cows.", "keywords": ["cow"]}]))


def test_the_rows_of_a_data_frame(tmp_path):
    import pandas as pd

    frame = pd.DataFrame({"title": ["T", None], "text": ["a", "b"], "pages": [None, 2], "day": pd.Timestamp(0)})
    kq.write(frame.to_dict("records"), tmp_path / "a.jsonl")
    assert (tmp_path / "a.jsonl").read_text().splitlines() == [
        '{"id": "1", "title": "T", "text": "a", "pages": null, "day": "1970-01-01T00:00:00"}',
        '{"id": "2", "text": "b", "pages": 2.0, "day": "1970-01-01T00:00:00"}',
    ]


def test_numpy_scores(tmp_path):
    kq.write_run({"a": [{"text": "cow", "score": np.float32(0.5)}]}, tmp_path / "r.jsonl")
    assert '"score": 0.5}' in (tmp_path / "r.jsonl").read_text()


def test_a_zotero_export(save, opinions):
    [document] = kq.read(save("a.csv", "Key,Title,Abstract Note,Manual Tags\nK,T,Cows.,cow; milk\n"))
    assert (document.text, opinions(document)) == ("Cows.", {"annotator": ["cow", "milk"]})
