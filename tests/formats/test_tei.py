import shutil
import subprocess
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyquorum as kq
from keyquorum import Appropriateness, Document, JudgedRun, Judgement, Keyphrase, Opinion, Silence

pytestmark = pytest.mark.filterwarnings("ignore::keyquorum.KeyquorumWarning")

SAMPLE = Path(__file__).parents[1] / "fixtures" / "chimie_00-1_tei.xml"
XML = SAMPLE.read_text(encoding="utf-8")


def bare(value):
    """Records without what only TEI needs."""
    if isinstance(value, Document):
        value = value.to_dict()
    if isinstance(value, dict):
        kept = {key: bare(item) for key, item in value.items() if key != "tei"}
        return kept["text"] if kept.keys() == {"text"} else kept
    return [bare(item) for item in value] if isinstance(value, list) else value


def awkward():
    judgement = Judgement(
        judge="Zoé <2>",
        appropriateness=(
            Appropriateness(phrase="a & b", score=1, preferred_form="not extracted", comment=" as\r\ntyped "),
            Appropriateness(phrase="c", score=1, preferred_form="a & b", redundant=True, references=("x", "removed")),
        ),
        silence=(Silence(reference="removed", score=0, covered_by=("c",)), Silence(reference=None, score=2)),
    )
    judgements = (judgement, Judgement(judge="idle"))
    runs = [
        JudgedRun(system="my system: v2", keyphrases=(Keyphrase("a & b"), Keyphrase("c")), judgements=judgements),
        JudgedRun(system="empty", keyphrases=(), ranked=False),
        JudgedRun(system="sorted by chance", keyphrases=tuple(map(Keyphrase, "abcdefgh"))),
    ]
    opinions = [Opinion("ann", ["x", "y"]), Opinion("bob", []), Opinion("indexer", ["x"])]
    return [
        Document("One.\n\nTwo  <b>.", id="../a_b", title="T", lang="nl", group="g_h", opinions=opinions, runs=runs),
        Document("Nothing else.", id="z_plain"),
    ]


def test_a_record_with_every_irregularity():
    with pytest.warns(kq.KeyquorumWarning) as caught:
        [document] = kq.read(SAMPLE)
    assert (document.id, document.group, document.lang) == ("chimie_00-1", "chimie", "fr")
    assert (document.title, document.text) == ("Dosage du CO2", "Le dosage du CO2 dans une eau salée.")
    assert list(map(str, document.opinions[0].keyphrases)) == ["Dosage", "Carbone, dioxyde", "Dosage"]
    [run] = document.runs
    assert (run.system, run.ranked, list(map(str, run.keyphrases))) == ("TF-IDF", False, ["dosage", "eau", "eau salée"])
    assert bare(run.judgements[0].to_dict()) == {
        "judge": "Jury",
        "appropriateness": [
            {"phrase": "dosage", "score": 2, "references": ["Dosage"]},
            {"phrase": "eau", "score": 1, "preferred_form": "eau salée", "redundant": True, "comment": "(P) Court. "},
            {"phrase": "eau salée", "score": 1, "preferred_form": "eau salée", "redundant": True},
        ],
        "silence": [
            {"reference": "Dosage", "score": 0, "covered_by": ["dosage"]},
            {"reference": None, "score": 2},
            {"reference": "Dosage", "score": 0},
        ],
    }
    report = str(caught[0].message)
    for kind in ("repeated xml:id", "repeated reference", "score for an unknown", "link to an unknown", "run whose"):
        assert f"1 × {kind}" in report


def test_tei_to_json_lines_and_back(cli, tmp_path):
    assert cli("convert", SAMPLE, "-o", tmp_path / "a.jsonl").code == 0
    assert cli("convert", tmp_path / "a.jsonl", "-o", tmp_path / "back").code == 0
    written = (tmp_path / "back" / "corpus_chimie" / SAMPLE.name).read_text(encoding="utf-8")
    for kept in ('from="#ikwfr3"', 'target="#NotFound"', 'from="#NotFound"', ">2</hi>", "Assay", "lina-1:", "CHIMIE"):
        assert kept in written
    assert bare(kq.read(tmp_path / "back")) == bare(kq.read(SAMPLE))


def test_an_edit_wins_over_the_kept_headers(tmp_path):
    [old] = kq.read(SAMPLE)
    new = replace(
        old, title="Neuf", text="Autre.", group="eau", runs=[replace(old.runs[0], system="mine", ranked=True)]
    )
    kq.write([new], tmp_path / "a.xml")
    assert bare(kq.read(tmp_path / "a.xml")) == bare([new])


@pytest.mark.parametrize("name", ["folder", "one.xml", "one.xml.gz"])
def test_documents_from_elsewhere_come_back(tmp_path, name):
    kq.write(awkward(), tmp_path / name)
    assert bare(kq.read(tmp_path / name)) == bare(awkward())


texts = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from("\n\r\t <&"), min_size=1)


@given(texts, texts, texts)
def test_any_text_comes_back(tmp_path_factory, text, phrase, comment):
    judgement = Judgement(judge="j", appropriateness=(Appropriateness(phrase=phrase, score=2, comment=comment),))
    run = JudgedRun(system="s", keyphrases=(Keyphrase(phrase),), judgements=(judgement,))
    document = Document(text, id="1", title=comment, opinions=[Opinion("a", [phrase])], runs=[run])
    path = tmp_path_factory.mktemp("tei") / "a.xml"
    kq.write([document], path)
    assert bare(kq.read(path)) == bare([document])


def test_convert_stores_a_new_run(cli, tmp_path):
    kq.write_run({"chimie_00-1": ["CO2"]}, tmp_path / "mine.jsonl")
    assert cli("convert", SAMPLE, "--run", tmp_path / "mine.jsonl", "-o", tmp_path / "a.xml").code == 0
    assert [run.system for run in kq.read(tmp_path / "a.xml")[0].runs] == ["TF-IDF", "mine"]
    assert "already has a run" in cli("convert", tmp_path / "a.xml", "--run", tmp_path / "mine.jsonl", "-o", "-").err


def test_a_corpus_readme_is_no_document(tmp_path):
    shutil.copy(SAMPLE, tmp_path)
    (tmp_path / "README.md").write_text("About this corpus.")
    assert [document.id for document in kq.read(tmp_path)] == ["chimie_00-1"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<TEI", '<!DOCTYPE TEI [<!ENTITY e "x">]><TEI', "entities are never expanded"),
        ("<TEI", '<!DOCTYPE TEI [<!ENTITY e SYSTEM "other.txt">]><TEI', "entities are never expanded"),
        ("Court.", "&nbsp;", "undefined entity"),
        ("</note>", "</nota>", "mismatched tag"),
        ('<numeric value="2"/>', '<numeric value="3"/>', "must be 0, 1 or 2"),
        ('<numeric value="2"/>', "", "has no score"),
        ('xml:id="p3mi1kw2"', 'xml:id="p3mi1kw1"', "Two terms have the id"),
        ("Court.", "<hi>" * 200, "nested more than"),
        ("UTF-8", "klingon", "encoding cannot be read"),
    ],
)
def test_a_broken_file_is_named_with_its_line(cli, tmp_path, old, new, message):
    (tmp_path / "bad.xml").write_text(XML.replace(old, new, 1), encoding="utf-8")
    outcome = cli("judgements", tmp_path / "bad.xml")
    assert outcome.code == 1
    assert f"bad.xml, line {XML[: XML.index(old)].count(chr(10)) + 1}: " in outcome.err
    assert message in outcome.err


def test_the_real_corpus_survives_and_passes_its_schema(data, tmp_path):
    if not shutil.which("jing"):
        pytest.skip("install Jing")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        documents = kq.read(data / "termith-eval")
    assert "200 × run whose ranks are lost" in str(caught[-1].message)
    judgements = [judgement for document in documents for run in document.runs for judgement in run.judgements]
    assert (len(documents), len(judgements)) == (399, 1197)
    assert sum(len(each.appropriateness) for each in judgements) == 11930
    assert sum(len(each.silence) for each in judgements) == 14139
    kq.write(documents, tmp_path / "all.jsonl")
    kq.write(tmp_path / "all.jsonl", tmp_path / "tei")
    assert bare(kq.read(tmp_path / "tei")) == bare(documents)
    kq.write([*awkward(), *documents[:3]], tmp_path / "one.xml")
    kq.write(awkward(), tmp_path / "own")
    command = ["jing", "-c", data / "termith-eval" / "termithEval.rnc", *tmp_path.rglob("*.xml")]
    checked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (checked.returncode, checked.stdout[:500]) == (0, "")


@pytest.mark.parametrize(
    ("body", "paragraphs"),
    [
        ("<p>A flood<note>See below.</note> barrier</p>", ["A flood barrier", "See below."]),
        ("<p><choice><sic>teh</sic> <corr>the</corr></choice> <hi>s</hi><hi>ea</hi></p>", ["the sea"]),
        (
            "<lg><l>one</l><l>two</l></lg><table><row><cell>a</cell><cell>b</cell></row></table>",
            ["one", "two", "a", "b"],
        ),
        (
            "<div><opener>Dear</opener><quote>all</quote><p>Of<list><item>x</item></list></p></div>",
            ["Dear", "all", "Of", "x"],
        ),
    ],
)
def test_the_parts_of_a_body_are_not_glued_together(save, body, paragraphs):
    xml = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body>{body}</body></text></TEI>'
    assert kq.read(save("a.xml", xml))[0].text.split("\n\n") == paragraphs


def test_a_phrase_across_a_line_break_is_spelt_as_in_the_text(tmp_path):
    phrases = tuple(map(kq.Keyphrase, ["flood barrier", "town’s harbour", "volcano"]))
    run = kq.JudgedRun(system="x", keyphrases=phrases)
    kq.write([kq.Document("A flood\nbarrier shuts the town’s harbour.", id="a", runs=[run])], tmp_path / "a.xml")
    with pytest.warns(kq.KeyquorumWarning, match="1 × phrase not spelt"):
        kq.read(tmp_path / "a.xml")
