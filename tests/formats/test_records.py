import pytest

from keyquorum import DataError, Keyphrase, Ranking, Run, UsageError
from keyquorum.api.files import as_documents, as_run
from keyquorum.formats.records import document_from_record, ranking_from_record

VERSION_1 = {
    "id": "a7",
    "lang": "fr",
    "group": "espace",
    "title": "SpaceX",
    "text": "La fusée décolle.",
    "opinions": [
        {
            "annotator": "p12",
            "keyphrases": [
                "fusée",
                {"text": "SpaceX", "spans": [{"field": "title", "start": 0, "end": 6, "x": 1}], "x": 2},
            ],
            "x": 3,
        }
    ],
    "runs": [
        {
            "system": "kea",
            "keyphrases": [{"text": "fusée", "key": "fus", "score": 0.5, "label": "Fusée", "uri": "urn:x"}],
            "ranked": False,
            "judgements": [
                {
                    "judge": "j",
                    "appropriateness": [
                        {
                            "phrase": "fusée",
                            "score": 1,
                            "preferred_form": "f",
                            "redundant": True,
                            "references": ["f"],
                            "x": 4,
                        }
                    ],
                    "silence": [{"reference": None, "score": 2, "covered_by": ["fusée"], "comment": "c", "x": 5}],
                    "x": 6,
                }
            ],
            "x": 7,
        }
    ],
    "x": {"deep": [8]},
}


def judged(score):
    judgement = {"judge": "j", "appropriateness": [{"phrase": "a", "score": score}]}
    return {"text": "a", "runs": [{"system": "s", "keyphrases": ["a"], "judgements": [judgement]}]}


def with_phrase(phrase):
    return {"text": "abc", "opinions": [{"annotator": "a", "keyphrases": [phrase]}]}


def test_unknown_keys_survive_at_every_level():
    assert document_from_record(VERSION_1).to_dict() == VERSION_1
    line = {"id": "1", "system": "s", "keyphrases": [{"text": "a", "x": 1}], "x": 2}
    assert ranking_from_record(line).to_dict() == line


def test_ids_and_languages_are_normalised():
    document = document_from_record({"id": 0, "lang": "fr_BE", "text": "", "title": None, "version": 1})
    assert document.to_dict() == {"id": "0", "lang": "fr", "text": ""}
    assert ranking_from_record({"id": 7.0, "keyphrases": []}).id == "7"


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ([], "must be a JSON object"),
        ({"body": "a"}, "--text-column"),
        ({"text": None}, '"text" must be a string'),
        ({"text": "a", "id": True}, '"id" must be'),
        ({"text": "a", "version": 2}, "Upgrade Keyquorum"),
        ({"text": "a" * 5_000_001}, "5,000,000"),
        ({"id": "a", "keyphrases": []}, "looks like a run"),
        ({"text": "a", "opinions": [{"keyphrases": "a, b"}]}, 'item 1 of "opinions".*must be a list'),
        ({"text": "a", "opinions": [{"annotator": "p", "keyphrases": []}] * 2}, "two opinions"),
        (with_phrase(3), "A keyphrase must be"),
        (with_phrase({"text": "a", "score": float("nan")}), "finite"),
        (with_phrase({"text": "a", "spans": [{"start": 2, "end": 1}]}), "start < end"),
        (with_phrase({"text": "a", "spans": [{"start": 2, "end": 4}]}), "past the 3 characters"),
        (judged(3), "0, 1 or 2"),
        (judged(True), "0, 1 or 2"),
    ],
)
def test_a_bad_record_is_explained(record, message):
    with pytest.raises(DataError, match=message):
        document_from_record(record)


def test_as_documents_numbers_lazily_and_refuses_repeats():
    found = as_documents(iter(["one", {"text": "two"}, {"id": 1, "text": "three"}]))
    assert [next(found).id, next(found).id] == ["1", "2"]
    with pytest.raises(DataError, match="Document 3: The id '1' is repeated"):
        next(found)


def test_a_data_frame_is_not_read_as_its_column_names():
    frame = type("Frame", (list,), {"columns": ["text"]})(["text"])
    with pytest.raises(UsageError, match="data frame"):
        as_documents(frame)


@pytest.mark.parametrize(
    "value",
    [{1: ["a"]}, {"1": iter([Keyphrase("a")])}, [{"id": 1, "keyphrases": ["a"]}], Run("old", [Ranking("1", ["a"])])],
)
def test_as_run(value):
    assert as_run(value, "mine") == Run("mine", [Ranking("1", ["a"])])


def test_a_set_of_phrases_is_not_taken_for_a_ranking():
    with pytest.raises(DataError, match="no order"):
        as_run({"1": {"a", "b"}}, "mine")
