import pytest
from openpyxl import Workbook

import keyquorum as kq

TEXT = (
    "The town built flood barriers against storm surges. A levee protects the harbour, and the levee needs aid. "
    "The salt marshes lie behind the flood barrier."
)
ROWS = [
    ["URI", "Preferred label", "Alternative labels"],
    ["urn:x:1", "Flood barrier", "levee|dike"],
    ["urn:x:2", "Harbour (port)", ""],
    ["urn:x:3", "AIDS", ""],
]
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:x:0> a skos:ConceptScheme ; skos:prefLabel "Town"@en .
<urn:x:1> skos:prefLabel "Flood barrier"@en-GB, "Digue"@fr ; skos:altLabel "levee"@en, "town"@fr .
<urn:x:2> skos:prefLabel "Harbour (port)" .
"""
EXPECTED = {("Flood barrier", "urn:x:1", 4), ("Harbour (port)", "urn:x:2", 1)}


def found(vocabulary, text=TEXT, **options):
    return {
        (phrase.label, phrase.uri, len(phrase.spans)) for phrase in kq.extract(text, vocabulary=vocabulary, **options)
    }


@pytest.mark.parametrize(
    ("separator", "encoding", "above"), [(",", "utf-8", ""), (";", "utf-16", "Thésaurus\r\n\r\n"), ("\t", "cp1252", "")]
)
def test_a_table_with_variants(tmp_path, separator, encoding, above):
    (tmp_path / "terms.csv").write_bytes((above + "\r\n".join(map(separator.join, ROWS))).encode(encoding))
    assert found(tmp_path / "terms.csv") == EXPECTED


def test_a_workbook(tmp_path):
    workbook = Workbook()
    for row in ROWS:
        workbook.active.append(row)
    workbook.save(tmp_path / "terms.xlsx")
    assert found(tmp_path / "terms.xlsx") == EXPECTED


def test_skos_in_turtle_and_xml_by_language(tmp_path):
    from rdflib import Graph

    (tmp_path / "terms.ttl").write_text(TURTLE)
    Graph().parse(data=TURTLE).serialize(tmp_path / "terms.rdf", format="xml")
    assert found(tmp_path / "terms.ttl") == found(tmp_path / "terms.rdf") == EXPECTED
    assert found(tmp_path / "terms.ttl", "Les digues sont hautes.", lang="fr") == {("Digue", "urn:x:1", 1)}


@pytest.mark.parametrize("method", ["default", "tfidf", "singlerank", "topicrank", "multipartiterank"])
def test_a_list_restricts_any_method(tmp_path, method):
    (tmp_path / "terms.txt").write_text("salt marsh\n\n# a comment\nstorm surge\n")
    assert found(tmp_path / "terms.txt", method=method) == {("salt marsh", None, 1), ("storm surge", None, 1)}


def test_favouring_raises_terms_and_keeps_other_phrases():
    plain, favoured = (
        [phrase.text for phrase in kq.extract(TEXT, top=30, **options)]
        for options in ({}, {"vocabulary": ["harbour"], "vocabulary_mode": "favour"})
    )
    assert favoured.index("harbour") < plain.index("harbour")
    assert sorted(favoured) == sorted(plain)


def test_of_labels_with_one_stem_the_closest_spelling_wins():
    assert found(["universe", "university"], "The universities are closed.", lang="en") == {("university", None, 1)}


def test_blocking_holds_for_terms():
    assert found(["harbour", "levee"], block=["levee"]) == {("harbour", None, 1)}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n", "has no terms"),
        ("a.csv", "x,y\n1,2\n", "No column is called label"),
        ("a.csv", "label,uri\n,urn:x\n", "line 2: The column 'label' is empty"),
        ("a.ttl", "<a> <b", "not valid RDF"),
        ("a.pdf", "", "A vocabulary is"),
        (
            "a.ttl",
            '<urn:x> <http://www.w3.org/2004/02/skos/core#prefLabel> "Digue"@fr .',
            "no labels in 'en', only in: fr",
        ),
    ],
)
def test_bad_vocabularies(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(kq.DataError, match=message):
        found(tmp_path / name)


def test_a_comma_stays_inside_a_variant(tmp_path):
    (tmp_path / "terms.csv").write_text('prefLabel@en,synonyms\nDike,"Barriers, Flood"\nHarbour,\n')
    assert found(tmp_path / "terms.csv") == {("Harbour", None, 1)}


def test_a_dict_gives_variants_and_evaluation_scores_the_label():
    documents = [kq.Document(TEXT, opinions=[kq.Opinion("a", ["Dike"])])]
    result = kq.evaluate(documents, kq.Extractor(vocabulary={"Dike": ["levee"]}), metrics="f1@1")
    assert result.systems[0].pooled["f1@1"] == 1


def test_labels_too_long_to_match_are_counted():
    with pytest.warns(kq.KeyquorumWarning, match="over 8 words"):
        found(["United Nations Convention on the Law of the Sea"])
