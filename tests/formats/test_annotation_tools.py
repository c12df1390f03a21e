import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import keyquorum as kq
from keyquorum import DataError, Document, Keyphrase, KeyquorumWarning, Opinion, Span, UsageError

TEXT = "🚀 The rocket\r\nengine fired."


def read_with_report(path, **options):
    with pytest.warns(KeyquorumWarning) as caught:
        documents = kq.read(path, **options)
    return documents, "\n".join(str(warning.message) for warning in caught)


def quotes(document):
    return [document.quote(span) for o in document.opinions for phrase in o.keyphrases for span in phrase.spans]


def test_brat(save, opinions):
    marks = [
        "T1\tTerm 6 12;14 20\trocket engine",
        "T2\tTerm 6 12;21 26\trocket fired",
        "T3\tTerm 20 25\tfired",  # Counted with a CRLF as one.
        "T4\tTerm 9 12\tThe",
        "T5\tTerm 0 4\tmoon",
        "R1\tPart Arg1:T1 Arg2:T2",
    ]
    for annotator, lines in (("p", marks), ("q", [])):
        save(f"in/{annotator}/a.ann", "\n".join(lines))
        folder = save(f"in/{annotator}/a.txt", TEXT).parent.parent
    [document], report = read_with_report(folder)
    assert opinions(document) == {"p": ["rocket engine", "rocket fired", "fired", "The"]}
    assert quotes(document) == ["rocket\r\nengine", "fired"]
    for part in ("1 position", "1 mark whose quote", "1 brat annotation", "1 empty opinion"):
        assert f"Left out {part}" in report


def test_doccano_counts_utf16_units_and_joins_annotators(save, opinions):
    save("in/p.jsonl", [{"id": 1, "text": TEXT, "label": [[6, 13, "Term"]], "Comments": []}])
    entity = {"id": 4, "label": "Term", "start_offset": 22, "end_offset": 27}
    save("in/q.jsonl", [{"id": 1, "text": TEXT, "entities": [entity], "relations": []}])
    folder = save("in/r.jsonl", [{"id": 1, "text": TEXT, "label": [], "Comments": []}]).parent
    [document], report = read_with_report(folder)
    assert opinions(document) == {"p": ["rocket"], "q": ["fired"]}
    assert quotes(document) == ["rocket", "fired"]
    assert "1 empty opinion that may mean never seen" in report
    assert opinions(kq.read(folder, keep_empty_opinions=True)[0])["r"] == []


def test_doccano_file_of_unmarked_texts_joins_the_others(save, opinions):
    save("in/p.jsonl", [{"id": 1, "data": "ab cd", "label": [[0, 2, "Term"]]}])
    folder = save("in/unknown.jsonl", [{"id": 2, "data": "ef", "label": []}]).parent
    assert [opinions(document) for document in kq.read(folder)] == [{"p": ["ab"]}, {}]


def test_doccano_label_outside_the_text(save):
    with pytest.raises(DataError, match=r"line 1: The label .* is outside"):
        kq.read(save("p.jsonl", [{"text": "abc", "label": [[0, 9, "Term"]]}]))


def labelled(start, end, text):
    return {"type": "labels", "to_name": "text", "value": {"start": start, "end": end, "text": text, "labels": ["K"]}}


def test_label_studio_counts_only_submitted_work(save, opinions):
    typed = {"type": "textarea", "value": {"text": ["space flight"]}}
    task = {
        "id": 5,
        "annotations": [
            {"completed_by": 1, "updated_at": "2024-02", "result": [labelled(6, 12, "rocket"), typed]},
            {"completed_by": 1, "updated_at": "2024-01", "result": [labelled(2, 5, "The")]},
            {"completed_by": {"id": 2, "email": "q@example.org"}, "result": [labelled(22, 27, "fired")]},
            {"completed_by": 3, "was_cancelled": True, "result": []},
            {"completed_by": 4, "result": [labelled(0, 4, "moon")]},
        ],
        "drafts": [{"result": [labelled(2, 5, "The")]}],
        "predictions": [7, 8],
        "data": {"story": TEXT},
    }
    [document], report = read_with_report(save("export.json", json.dumps([task])))
    assert (document.id, document.text) == ("5", TEXT)
    assert opinions(document) == {"1": ["rocket", "space flight"], "q@example.org": ["fired"], "4": []}
    assert sorted(quotes(document)) == ["fired", "rocket"]
    for part in ("1 draft", "2 predictions", "1 cancelled", "1 earlier", "1 mark whose quote"):
        assert f"Left out {part}" in report


def test_label_studio_minimal_export(save, opinions):
    records = [
        {"text": TEXT, "id": 5, "label": [labelled(6, 12, "rocket")["value"]], "annotator": n, "annotation_id": n}
        for n in (1, 2)
    ]
    [document] = kq.read(save("export.json", json.dumps(records)))
    assert opinions(document) == {"1": ["rocket"], "2": ["rocket"]}


@pytest.mark.parametrize(("format", "name"), [("brat", "out"), ("doccano", "out"), ("label-studio", "out.json")])
@settings(max_examples=20)
@given(before=st.text("a😀é \r\n", max_size=8), gap=st.sampled_from([" ", "\n", " \r\n"]))
def test_marks_round_trip(tmp_path_factory, format, name, before, gap):
    text = f"{before} b😀{gap}c d"
    phrase = Keyphrase("b😀 c", spans=(Span("text", len(before) + 1, len(text) - 2),), extra={"type": "Term"})
    documents = [Document(text, id="a", opinions=[Opinion("p", [phrase]), Opinion("q", [phrase])])]
    path = tmp_path_factory.mktemp("marks") / name
    kq.write(documents, path, format=format)
    assert kq.read(path) == documents


def test_phrases_without_spans_are_placed_or_reported(tmp_path):
    documents = [Document("Rockets and a rocket.", id="a", opinions=[Opinion("p", ["rocket", "moon"])])]
    with pytest.warns(KeyquorumWarning, match="1 phrase that the text does not have"):
        kq.write(documents, tmp_path / "out", format="brat")
    assert (tmp_path / "out/p/a.ann").read_text() == "T1\tKeyphrase 14 20\trocket\n"


def test_one_doccano_file_cannot_hold_two_annotators(tmp_path):
    documents = [Document("a", opinions=[Opinion("p", ["a"]), Opinion("q", ["a"])])]
    with pytest.raises(UsageError, match="folder"):
        kq.write(documents, tmp_path / "out.jsonl", format="doccano")


def test_key_folder_round_trip(tmp_path):
    opinions = [Opinion("annotator", ["a; b"]), Opinion("p", ["x", "y, z"]), Opinion("q", [])]
    documents = [Document(TEXT, id="a.1", opinions=opinions), Document("b", id="b")]
    kq.write(documents, tmp_path / "out")
    assert kq.read(tmp_path / "out") == documents


def test_names_cannot_leave_the_folder(tmp_path):
    with pytest.warns(KeyquorumWarning, match="Changed 2 names"):
        kq.write([Document("a", id="../x", opinions=[Opinion("..", ["a"])])], tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len(kq.read(tmp_path / "out")[0].opinions) == 1


def test_label_studio_is_given_no_member_that_it_would_refuse(tmp_path):
    documents = [Document("a", id="1", opinions=[Opinion("p12", ["a"]), Opinion("q@example.org", [])])]
    kq.write(documents, tmp_path / "out.json", format="label-studio")
    [task] = json.loads((tmp_path / "out.json").read_text())
    written = [(annotation.get("completed_by"), annotation["ground_truth"]) for annotation in task["annotations"]]
    assert written == [(None, False), ({"email": "q@example.org"}, False)]
    assert kq.read(tmp_path / "out.json") == documents


@pytest.mark.parametrize("own", [{"entities": [[0, 2, "ORG"]]}, {"annotations": [], "data": {"page": 1}}])
def test_own_keys_named_like_a_tools_survive(save, own):
    record = {"id": "a", "text": "Ab cd", **own}
    assert [document.to_dict() for document in kq.read(save("a.jsonl", [record]))] == [record]
